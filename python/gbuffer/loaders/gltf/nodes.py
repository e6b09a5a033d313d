"""glTF's node tree, with the meshes, instances, lights and cameras that hang on it."""

import numpy as np

from ..._convert import Array
from ...geometry import Mesh
from ...node import Node
from ...scene import Scene
from ..arrays import normalized
from ..source import Source, about
from . import schema
from .attachments import camera_at, light_of
from .buffers import Buffers
from .meshes import Meshes
from .schema import item

_NODE_BYTES = 1024  # about what a node costs, for the limit on how far a file may expand


class Tree:
    """Builds the default scene. `nodes` has the counterpart of each glTF node, and `drawn` the nodes with its mesh."""

    def __init__(self, document: schema.Document, buffers: Buffers, meshes: Meshes, source: Source) -> None:
        self._document, self._buffers, self._meshes, self._source = document, buffers, meshes, source
        self.scene = Scene()
        self.nodes: dict[int, Node] = {}
        self.drawn: dict[int, list[Node]] = {}
        parents = _parents(document.nodes)
        order = _descend(document.nodes, _roots(document, parents))
        meshes.prepare([mesh for index in order if (mesh := document.nodes[index].mesh) is not None])
        transforms = _transforms(document.nodes)
        for index in order:
            with about(f"node {index}"):
                self._add(index, transforms[index], self.nodes[parents[index]] if index in parents else None)
        self._add_cameras()
        if document.meshes and not order:
            source.warn("its scene has no nodes, so none of its meshes is drawn")

    def _add(self, index: int, transform: Array, parent: Node | None) -> None:
        definition = self._document.nodes[index]
        parts, name = [], definition.name
        if definition.mesh is not None:
            parts, name = self._meshes.parts(definition.mesh), name or self._document.meshes[definition.mesh].name
        instancing = definition.extensions.EXT_mesh_gpu_instancing
        if len(parts) == 1 and not instancing:
            node = self.scene.add(*parts[0], transform, name=name, parent=parent)
            self.drawn[index] = [node]
        else:
            node = self.scene.add(None, None, transform, name=name, parent=parent)
            instances = self._instances(instancing) if instancing and parts else np.eye(4)[None]
            self._buffers.spend(len(instances) * len(parts) * _NODE_BYTES)
            self.drawn[index] = [self.scene.add(*part, m, name=name, parent=node) for m in instances for part in parts]
        self.nodes[index] = node
        if definition.mesh is not None and (
            weights := definition.weights or self._document.meshes[definition.mesh].weights
        ):
            for morphed in self.morphed(index):
                morphed.morph_weights = weights
        if choice := definition.extensions.KHR_lights_punctual:
            light = item(self._document.extensions.KHR_lights_punctual.lights, choice.light, "light")
            self.scene.add(light_of(light), parent=node)

    def morphed(self, index: int) -> list[Node]:
        """Those of `drawn[index]` that have morph targets."""
        drawn = self.drawn[index]
        return [node for node in drawn if isinstance(node.geometry, Mesh) and node.geometry.morph_vertices is not None]

    def _instances(self, instancing: schema.Instancing) -> Array:
        kinds = {"TRANSLATION": ("VEC3", (0, 0, 0)), "ROTATION": ("VEC4", (0, 0, 0, 1)), "SCALE": ("VEC3", (1, 1, 1))}
        counts = {item(self._document.accessors, index, "accessor").count for index in instancing.attributes.values()}
        if len(counts) != 1:
            raise ValueError(f"its instance attributes must have one length, not {sorted(counts)}")
        count = counts.pop()
        self._buffers.spend(count * 256)
        translations, rotations, scales = (
            self._buffers.accessor(instancing.attributes[name], kind)
            if name in instancing.attributes
            else np.tile(np.array(default, float), (count, 1))
            for name, (kind, default) in kinds.items()
        )
        return _compose(translations, normalized(rotations), scales)

    def _add_cameras(self) -> None:
        placed = sorted((c, index) for index in self.nodes if (c := self._document.nodes[index].camera) is not None)
        for camera, index in placed:
            definition = item(self._document.cameras, camera, "camera")
            try:
                self.scene.cameras.append(camera_at(definition, self.nodes[index].world_transform))
            except (ValueError, ArithmeticError) as error:
                self._source.warn(f"camera {camera} is left out: {error}")


def _parents(nodes: list[schema.Node]) -> dict[int, int]:
    """Each node's parent. Raises ValueError unless the nodes form trees."""
    parents: dict[int, int] = {}
    for index, node in enumerate(nodes):
        for child in dict.fromkeys(node.children):
            item(nodes, child, "node")
            if parents.setdefault(child, index) != index:
                raise ValueError(f"node {child} is a child of both {parents[child]} and {index}, or is in a cycle")
    reached = _descend(nodes, [index for index in range(len(nodes)) if index not in parents])
    if len(reached) < len(nodes):
        raise ValueError(f"node {min(parents.keys() - reached)} is in or below a cycle of nodes")
    return parents


def _roots(document: schema.Document, parents: dict[int, int]) -> list[int]:
    if not document.scenes:
        return [index for index in range(len(document.nodes)) if index not in parents]
    listed = dict.fromkeys(item(document.scenes, document.scene, "scene").nodes)
    for index in listed:
        item(document.nodes, index, "node")
    roots = [index for index in listed if index not in parents]
    # Some exporters list descendants as well as roots, which is harmless.
    if strays := listed.keys() - _descend(document.nodes, roots):
        raise ValueError(
            f"node {min(strays)} is a root of the scene, but is also a child of node {parents[min(strays)]}"
        )
    return roots


def _descend(nodes: list[schema.Node], roots: list[int]) -> list[int]:
    """The roots and their descendants, depth first."""
    order, stack = [], roots[::-1]
    while stack:
        order.append(stack.pop())
        stack.extend(reversed(dict.fromkeys(nodes[order[-1]].children)))
    return order


def _transforms(nodes: list[schema.Node]) -> Array:
    parts = np.array([node.translation + node.rotation + node.scale for node in nodes], float).reshape(-1, 10)
    transforms = _compose(parts[:, :3], parts[:, 3:7], parts[:, 7:])
    for transform, node in zip(transforms, nodes, strict=True):
        if node.matrix:
            transform[:3] = np.reshape(node.matrix, (4, 4)).T[:3]
    return transforms


def _compose(translations: Array, rotations: Array, scales: Array) -> Array:
    """(N, 4, 4) matrices that scale, turn by xyzw quaternions and move. A zero quaternion does not turn."""
    rotations = rotations.astype(np.float64)
    lengths = np.linalg.norm(rotations, axis=1)
    x, y, z, w = rotations.T / np.where(lengths > 0, lengths, 1)
    turns = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    matrices = np.tile(np.eye(4), (len(rotations), 1, 1))
    matrices[:, :3, :3] = np.transpose(turns, (2, 0, 1)) * scales[:, None, :]
    matrices[:, :3, 3] = translations
    return matrices
