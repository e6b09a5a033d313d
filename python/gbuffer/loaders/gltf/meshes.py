"""glTF primitives as meshes, lines and points."""

from __future__ import annotations

import itertools
from collections import Counter
from typing import Any

import msgspec
import numpy as np

from ..._convert import Array
from ...geometry import Lines, Mesh, Points
from ...material import Material
from ..arrays import checked_indices, compact, finite, normalized
from ..polygons import polyline_segments, strip_triangles
from ..source import Source, about
from . import schema
from .buffers import Buffers
from .compression import decode_draco
from .materials import Materials
from .schema import item

Geometry = Mesh | Lines | Points

_POINTS, _LINES, _LINE_LOOP, _LINE_STRIP, _TRIANGLES, _TRIANGLE_STRIP, _TRIANGLE_FAN = range(7)
_MORPHS = {"POSITION": "morph_vertices", "NORMAL": "morph_normals", "TANGENT": "morph_tangents"}


class Meshes:
    """Converts a document's meshes, on first use. Primitives with the same data share one geometry."""

    def __init__(
        self, document: schema.Document, buffers: Buffers, materials: Materials, source: Source, smooth: bool
    ) -> None:
        self._document, self._buffers, self._materials = document, buffers, materials
        self._source, self._smooth = source, smooth
        self._geometries: dict[bytes, Geometry | None] = {}
        self._prepared: dict[int, list[tuple[Geometry, int | None]]] = {}
        # Exporters often put a whole model in one vertex buffer. Each primitive then keeps only what it uses.
        pairs = {(p.attributes.get("POSITION"), p.indices) for mesh in document.meshes for p in mesh.primitives}
        self._users = Counter(position for position, _ in pairs)

    def prepare(self, indices: list[int]) -> None:
        """Read these meshes' geometry while their images decode."""
        meshes = {index: item(self._document.meshes, index, "mesh") for index in indices}
        for mesh in meshes.values():
            for primitive in mesh.primitives:
                self._materials.prepare(primitive.material)
        for index, mesh in meshes.items():
            self._prepared[index] = []
            for number, primitive in enumerate(mesh.primitives):
                with about(f"mesh {index}, primitive {number}"):
                    if (geometry := self._geometry(primitive)) is not None:
                        self._prepared[index].append((geometry, primitive.material))

    def parts(self, index: int) -> list[tuple[Geometry, Material]]:
        """The geometry and material of each primitive of a prepared mesh."""
        return [
            (geometry, self._materials.material(material, unlit=not isinstance(geometry, Mesh)))
            for geometry, material in self._prepared[index]
        ]

    def _geometry(self, primitive: schema.Primitive) -> Geometry | None:
        if "POSITION" not in primitive.attributes:
            return None
        uv_sets = self._materials.uv_sets(primitive.material)
        key = msgspec.json.encode([msgspec.structs.replace(primitive, material=None), uv_sets])
        if key not in self._geometries:
            shared = self._users[primitive.attributes["POSITION"]] > 1
            data = _Vertices(self._document, self._buffers, primitive, shared)
            self._geometries[key] = self._mesh(data, uv_sets) if primitive.mode >= _TRIANGLES else self._marks(data)
        return self._geometries[key]

    def _mesh(self, data: _Vertices, uv_sets: list[int]) -> Mesh | None:
        faces = _faces(data.indices, data.primitive.mode)
        if not len(faces):
            return None
        normals = data.get("NORMAL", "VEC3")
        # The specification has tangents ignored where there are no normals.
        tangents = None if normals is None else data.get("TANGENT", "VEC4")
        uvs, uvs2 = [*(data.get(f"TEXCOORD_{number}", "VEC2") for number in uv_sets), None][:2]
        morphed = ["POSITION", "NORMAL", "TANGENT"][: 1 + (normals is not None) + (tangents is not None)]
        return Mesh(
            data.positions,
            faces,
            normals=("smooth" if self._smooth else None) if normals is None else normals,
            tangents=tangents,
            uvs=uvs,
            uvs2=uvs2,
            colors=data.colors(),
            **data.skin_weights(),
            **{_MORPHS[name]: data.morphs(name) for name in morphed},
        )

    def _marks(self, data: _Vertices) -> Lines | Points | None:
        mode, colors = data.primitive.mode, data.colors()
        if data.primitive.targets or "JOINTS_0" in data.primitive.attributes:
            self._source.warn("points and lines are drawn without their skins and morph targets")
        rows = data.indices if mode == _POINTS else _segments(data.indices, mode)
        kind = Points if mode == _POINTS else Lines
        return kind(data.positions[rows], colors=None if colors is None else colors[rows]) if len(rows) else None


def _faces(indices: Array, mode: int) -> Array:
    if mode == _TRIANGLE_STRIP:
        return strip_triangles(indices, np.array([len(indices)]))
    if mode == _TRIANGLE_FAN:
        return np.column_stack([indices[1:-1], indices[2:], np.repeat(indices[:1], len(indices[2:]))])
    if len(indices) % 3:
        raise ValueError(f"its {len(indices)} corners do not make whole triangles")
    return indices.reshape(-1, 3)


def _segments(indices: Array, mode: int) -> Array:
    if mode == _LINES:
        if len(indices) % 2:
            raise ValueError(f"its {len(indices)} ends do not make whole lines")
        return indices.reshape(-1, 2)
    if mode == _LINE_LOOP:
        indices = np.concatenate([indices, indices[:1]])
    return polyline_segments(indices, np.array([len(indices)]))


class _Vertices:
    """One primitive's indices and attributes, from accessors or from Draco."""

    def __init__(self, document: schema.Document, buffers: Buffers, primitive: schema.Primitive, shared: bool) -> None:
        self._document, self._buffers, self.primitive = document, buffers, primitive
        self._decoded: dict[str, Array] = {}
        indices = None
        if draco := primitive.extensions.KHR_draco_mesh_compression:
            self._decoded, indices = decode_draco(buffers.view(draco.buffer_view), draco)
        elif primitive.indices is not None:
            indices = buffers.accessor(primitive.indices, "SCALAR")
        self._count = len(self._read("POSITION", "VEC3"))
        buffers.spend(4 * (self._count if indices is None else indices.size))
        self.indices = np.arange(self._count) if indices is None else checked_indices(indices.ravel(), self._count)
        self._rows: Array | slice = slice(None)
        if shared:
            self._rows, self.indices = compact(self.indices, self._count)
        self.positions = self._kept("POSITION", self._read("POSITION", "VEC3"))

    def get(self, name: str, *types: str) -> Array | None:
        """An attribute, if the primitive has it."""
        return finite(self._kept(name, self._read(name, *types))) if name in self.primitive.attributes else None

    def colors(self) -> Array | None:
        """`COLOR_0` as floats, as it is linear whatever its type."""
        colors = self.get("COLOR_0", "VEC3", "VEC4")
        return None if colors is None else normalized(colors).clip(0, 1)

    def skin_weights(self) -> dict[str, Any]:
        """`Mesh` arguments from all `JOINTS_n` and `WEIGHTS_n`."""
        joints, weights = [], []
        for number in itertools.count():
            if (some_joints := self.get(f"JOINTS_{number}", "VEC4")) is None:
                break
            if (some_weights := self.get(f"WEIGHTS_{number}", "VEC4")) is None:
                raise ValueError(f"it has JOINTS_{number} but no WEIGHTS_{number}")
            weights.append(normalized(some_weights))
            joints.append(np.where(some_weights == 0, 0, some_joints))  # an unused slot may hold anything
        return {"joints": np.hstack(joints), "joint_weights": np.hstack(weights)} if joints else {}

    def morphs(self, name: str) -> Array | None:
        """The (T, N, 3) offsets of an attribute. `POSITION` has them whenever there are targets at all."""
        targets = self.primitive.targets
        if not any(name in target or name == "POSITION" for target in targets):
            return None
        self._buffers.spend(len(targets) * len(self.positions) * 12)
        offsets = np.zeros((len(targets), len(self.positions), 3), np.float32)
        for number, target in enumerate(targets):
            if name in target:
                offsets[number] = self._kept(f"target {number}", self._buffers.accessor(target[name], "VEC3"), cost=0)
        return offsets

    def _read(self, name: str, *types: str) -> Array:
        index = self.primitive.attributes[name]
        with about(name):
            if name not in self._decoded:
                return self._buffers.accessor(index, *types)
            accessor = item(self._document.accessors, index, "accessor")
            if f"VEC{self._decoded[name].shape[1]}" not in types:
                raise ValueError(f"its Draco data is not {' or '.join(types)}")
            return normalized(self._decoded[name]) if accessor.normalized else self._decoded[name]

    def _kept(self, name: str, values: Array, cost: int = 4) -> Array:
        if len(values) != self._count:
            raise ValueError(f"{name} has {len(values)} elements, but POSITION has {self._count}")
        values = values[self._rows]
        self._buffers.spend(cost * values.size)
        return values
