"""Wavefront OBJ files as scenes: one node for each object and material."""

import numpy as np

from .._convert import Array
from ..geometry import Lines, Points
from ..material import Material
from ..scene import Scene
from .appearance import is_uniform, srgb_bytes
from .arrays import distinct_rows, groups
from .clouds import cloud_scene
from .mtl import Library
from .obj_statements import Elements, Statements
from .polygons import Triangulation, polyline_segments
from .source import Source
from .surface import MISSING, Attribute, Surface, usable_normals


def read(source: Source, smooth: bool) -> Scene:
    """The scene in an OBJ file."""
    library = Library(source)
    statements = Statements(source, library.read)
    return _Builder(source, statements, library).build(smooth)


class _Builder:
    def __init__(self, source: Source, statements: Statements, library: Library) -> None:
        self._source, self._statements, self._library = source, statements, library
        vertices = statements.values("v")
        self._scene, self._positions = Scene(), vertices[:, :3]
        self._colors = srgb_bytes(vertices[:, 3:]) if vertices.shape[1] >= 6 else None
        self._names, self._materials, self._part_of_state = statements.parts()

    def build(self, smooth: bool) -> Scene:
        faces, lines, points = map(self._statements.elements, "flp")
        if not (faces or lines or points):
            return cloud_scene(self._positions, self._colors, self._source)
        if faces:
            self._add_faces(faces, smooth)
        if lines:
            segments = polyline_segments(lines.corners[:, 0], lines.counts)
            self._add_marks(Lines, segments, np.repeat(lines.states, np.maximum(lines.counts - 1, 0)))
        if points:
            self._add_marks(Points, points.corners[:, 0], np.repeat(points.states, points.counts))
        return self._scene

    def _add_faces(self, faces: Elements, smooth: bool) -> None:
        triangulation = Triangulation(self._positions, faces.counts, faces.corners[:, 0], self._source)
        vertices, uvs, normals = ([*map(triangulation.of_corners, faces.corners.T), None, None])[:3]
        surface = Surface(
            self._positions,
            np.ascontiguousarray(vertices),
            normals=None if normals is None else self._normals(normals),
            uvs=None if uvs is None else Attribute(self._statements.values("vt"), uvs),
        )
        states = triangulation.of_polygons(faces.states)
        smoothing = self._statements.smoothing_groups()
        parts = groups(self._part_of_state[states])
        if smooth and (normals is not None or len(parts) > 1):  # so that parts meet without a crease
            surface = surface.smoothed(np.ones_like(states), distinct_rows(self._positions)[1][vertices])
        elif smoothing.any() and not smooth:
            surface = surface.smoothed(smoothing[states], surface.faces)
        colored = surface.with_colors(self._colors)
        # Exporters that write colours for every vertex fill in one grey where a material is meant to show.
        # Beside a texture, they are a coarse copy of it.
        plain = self._colors is None or is_uniform(self._colors)
        for triangles in parts:
            part = self._part_of_state[states[triangles[0]]]
            material = self._library.material(self._materials[part], vertex_colors=not plain)
            mesh = (surface if material and (plain or material.color_texture) else colored).part(triangles).mesh(smooth)
            self._scene.add(mesh, material or colored.plain_material(), name=self._names[part])

    def _normals(self, index: Array) -> Attribute:
        values = self._statements.values("vn")
        usable = usable_normals(values)
        return Attribute(values, index if usable.all() else np.where(usable[index], index, MISSING))

    def _add_marks(self, kind: type[Lines | Points], indices: Array, states: Array) -> None:
        for rows in groups(self._part_of_state[states]):
            part, used = self._part_of_state[states[rows[0]]], indices[rows]
            colors = None if self._colors is None else self._colors[used]
            material = self._library.material(self._materials[part]) if colors is None else None
            unlit = material and Material(color=material.color, unlit=True, name=material.name)
            self._scene.add(kind(self._positions[used], colors=colors), unlit, name=self._names[part])
