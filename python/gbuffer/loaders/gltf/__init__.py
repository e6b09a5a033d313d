"""glTF 2.0 and GLB files as scenes."""

from ...scene import Scene
from ..source import Source
from .animations import attach_animations, attach_skins
from .buffers import Buffers
from .container import open_document
from .materials import Materials
from .meshes import Meshes
from .nodes import Tree


def read(source: Source, smooth: bool) -> Scene:
    """The default scene of a glTF file, set to play its first animation."""
    document, binary = open_document(source)
    buffers = Buffers(document, binary, source)
    meshes = Meshes(document, buffers, Materials(document, buffers, source), source, smooth)
    tree = Tree(document, buffers, meshes, source)
    attach_skins(document, buffers, tree)
    attach_animations(document, buffers, tree)
    return tree.scene
