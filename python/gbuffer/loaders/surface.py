"""Triangles as mesh files describe them, with values at corners, and their conversion to a `Mesh`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .._convert import Array
from ..geometry import Mesh
from ..material import Material
from ..texture import Texture
from .arrays import compact, distinct_rows, finite

MISSING = -1


class Attribute(NamedTuple):
    """Values for each vertex or, with a (T, 3) `rows` into them, for each corner of each triangle."""

    values: Array
    rows: Array | None = None

    @staticmethod
    def of_corners(values: Array) -> Attribute:
        """From (T, 3, C) values. Equal ones get one index, so that their vertices stay shared."""
        distinct, index = distinct_rows(values.reshape(-1, values.shape[2]))
        return Attribute(distinct, index.reshape(-1, 3))

    @staticmethod
    def of_triangles(values: Array) -> Attribute:
        """From (T, C) values."""
        distinct, index = distinct_rows(values)
        return Attribute(distinct, np.repeat(index[:, None], 3, axis=1))


def face_areas(positions: Array, faces: Array) -> Array:
    """Each triangle's normal, as long as twice its area."""
    a, b, c = (positions[column].astype(np.float64, copy=False) for column in faces.T)
    return np.cross(b - a, c - a)


def unit(vectors: Array) -> Array:
    """`vectors` at length 1. One that has no direction becomes zero."""
    with np.errstate(all="ignore"):
        return finite(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def usable_normals(normals: Array) -> Array:
    """Which normals have a direction. Exporters write zeros or NaN for those that they do not know."""
    squares = np.einsum("ij,ij->i", normals, normals)
    usable: Array = np.isfinite(squares) & (squares > 0)
    return usable


@dataclass(frozen=True)
class Surface:
    """Triangles with optional normals, texture coordinates (origin bottom left) and colours.

    An index of normals or texture coordinates may be `MISSING`. Such corners are flat, and at the texture's origin.
    """

    positions: Array
    faces: Array
    normals: Attribute | None = None
    uvs: Attribute | None = None
    colors: Attribute | None = None

    def with_colors(self, colors: Array | None) -> Surface:
        """With these colours for its vertices, or with none."""
        return replace(self, colors=None if colors is None else Attribute(colors))

    def part(self, triangles: Array) -> Surface:
        """Some of the triangles, with the vertices that they use, in the same order. A whole keeps unused vertices."""
        if len(triangles) == len(self.faces):
            return self
        used, faces = compact(self.faces[triangles], len(self.positions))

        def cut(attribute: Attribute | None) -> Attribute | None:
            if attribute is None:
                return None
            values, index = attribute
            return Attribute(values[used]) if index is None else Attribute(values, index[triangles])

        return Surface(self.positions[used], faces, cut(self.normals), cut(self.uvs), cut(self.colors))

    def smoothed(self, groups: Array, joins: Array) -> Surface:
        """With missing normals averaged over the corners that agree in (T,) `groups` and (T, 3) `joins`.

        Group 0 stays flat.
        """
        values, index = self.normals or (np.empty((0, 3)), None)
        index = np.full(self.faces.shape, MISSING, np.int32) if index is None else index.copy()
        wanted = (index == MISSING) & (groups != 0)[:, None]
        triangles = np.nonzero(wanted)[0]
        if not len(triangles):
            return self
        shared = distinct_rows(np.column_stack([groups[triangles], joins[wanted]]))[1]
        areas = face_areas(self.positions, self.faces)
        sums = np.column_stack([np.bincount(shared, axis[triangles]) for axis in areas.T])
        index[wanted] = len(values) + shared
        return replace(self, normals=Attribute(np.concatenate([values, unit(sums)]), index))

    def mesh(self, smooth: bool) -> Mesh:
        """The file's vertices and faces in their order. Copies of the vertices on seams follow the others."""
        attributes = (self._complete_normals(), _unless_missing(self.uvs), self.colors)
        indices = [a.rows.ravel() for a in attributes if a and a.rows is not None]
        faces, origins, corners = _split_seams(self.faces.ravel(), len(self.positions), indices)

        def per_vertex(attribute: Attribute | None) -> Array | None:
            if attribute is None:
                return None
            values, index = attribute
            rows = origins if index is None else index.ravel()[corners]
            return values[rows] if index is None else np.where(np.asarray(rows)[:, None] == MISSING, 0, values[rows])

        normals, uvs, colors = map(per_vertex, attributes)
        return Mesh(
            self._finite_positions()[origins],
            faces.reshape(-1, 3),
            normals=("smooth" if smooth else None) if normals is None else unit(normals),
            uvs=None if uvs is None else finite(uvs) * (1, -1) + (0, 1),
            colors=colors,
        )

    def plain_material(self, texture: Texture | None = None) -> Material | None:
        """The material that shows its colours, or a texture, as they are. With neither, None: the default one."""
        if self.colors is None and texture is None:
            return None
        blends = self.colors is not None and self.colors.values.shape[1] == 4
        return Material(color=(1, 1, 1), color_texture=texture, alpha_mode="blend" if blends else "auto")

    def _finite_positions(self) -> Array:
        """Meshes of depth images keep a NaN vertex, which no face uses, for each pixel that saw nothing."""
        if np.isfinite(self.positions).all():
            return self.positions
        known = np.asarray(np.isfinite(self.positions).all(axis=1))
        if not known[self.faces].all():
            raise ValueError(f"a face has a corner at {self.positions[self.faces[~known[self.faces]][0]].tolist()}")
        return np.where(known[:, None], self.positions, self.positions[known.argmax()])

    def _complete_normals(self) -> Attribute | None:
        normals = _unless_missing(self.normals)
        if normals is None or normals.rows is None or MISSING not in normals.rows:
            return normals
        flat: Array = normals.rows == MISSING
        triangles = np.flatnonzero(flat.any(axis=1))
        used, index = compact(normals.rows, len(normals.values))
        index[flat] = len(used) + np.nonzero(flat[triangles])[0]
        own = face_areas(self.positions, self.faces[triangles])
        return Attribute(np.concatenate([normals.values[used], own]), index)


def _unless_missing(attribute: Attribute | None) -> Attribute | None:
    return None if attribute and attribute.rows is not None and (attribute.rows == MISSING).all() else attribute


def _split_seams(vertices: Array, count: int, indices: list[Array]) -> tuple[Array, Array | slice, Array]:
    """Give corners that share a vertex, but differ in one of `indices`, vertices of their own.

    Returns each corner's vertex, and for each vertex the one that it is a copy of and a corner that uses it.
    """
    if not indices:
        return vertices, slice(None), vertices
    first = np.zeros(count, np.int64)
    first[vertices[::-1]] = np.arange(len(vertices))[::-1]
    differs = np.zeros(len(vertices), bool)
    for index in indices:
        differs |= index != index[first][vertices]
    others = np.flatnonzero(differs)
    copies, which = distinct_rows(np.column_stack([column[others] for column in (*indices, vertices)]))
    users = np.empty(len(copies), np.int64)
    users[which] = others
    vertices = vertices.copy()
    vertices[others] = count + which
    return vertices, np.concatenate([np.arange(count), copies[:, -1]]), np.concatenate([first, users])
