"""Reading scenes from model files and from trimesh objects."""

import importlib
import os
import warnings
from pathlib import Path

import numpy as np

from ..errors import LoadError
from ..scene import Scene
from .source import Source
from .trimeshes import from_trimesh

__all__ = ["from_trimesh", "load"]

# Each of these modules has `read(source, smooth) -> Scene`, and raises ValueError with the cause of a failure.
_READERS = {".gltf": "gltf", ".glb": "gltf", ".obj": "obj", ".ply": "ply", ".stl": "stl", ".off": "off"}


def load(path: str | os.PathLike[str], smooth: bool = False, *, root: str | os.PathLike[str] | None = None) -> Scene:
    """Read a glTF, GLB, OBJ, PLY, STL or OFF file, in its own axes and units.

    Args:
        path: The model. Its extension, in any letter case, chooses the format.
        smooth: Give smooth normals to meshes that have none. Otherwise they are shaded flat.
        root: A folder whose tree the model may also refer to. Without it, glTF buffers must lie in the tree of the
            model's folder, and images and MTL files in that of its parent.

    Raises:
        LoadError: The file is damaged, or needs something that is not supported.
        OSError: The file cannot be opened.

    A texture or MTL file that cannot be read gives a warning, and the model loads without it.
    """
    path = Path(path).expanduser()
    if path.suffix.lower() not in _READERS:
        raise LoadError(f"{path}: the name must end in one of {', '.join(_READERS)}; convert other formats to glTF")
    reader = importlib.import_module(f"{__name__}.{_READERS[path.suffix.lower()]}")
    try:
        # Damaged files hold any bits; what is not finite is refused where it would matter.
        with Source(path, root) as source, np.errstate(all="ignore"):
            scene: Scene = reader.read(source, smooth)
    except ValueError as error:
        raise LoadError(f"{path}: {error}") from error
    for message in source.warnings:
        warnings.warn(f"{path}: {message}", stacklevel=2)
    return scene
