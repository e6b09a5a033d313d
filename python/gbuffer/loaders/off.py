"""Geomview OFF files as scenes, with normals (NOFF), colours (COFF) and texture coordinates (STOFF)."""

import re

import numpy as np

from .._convert import Array
from ..scene import Scene
from .appearance import srgb_bytes
from .arrays import checked_indices, ranges, starts_of, whole
from .clouds import cloud_scene
from .polygons import Triangulation
from .source import Source
from .surface import Attribute, Surface
from .text import padded, tables, text_start

# The keyword is optional, and ModelNet's files have no space between it and the counts.
_KEYWORD = re.compile(rb"(?:\s|#[^\r\n]*[\r\n])*(?:(?P<uvs>ST)?(?P<colors>C)?(?P<normals>N)?(?P<other>4?n?)(?i:OFF))?")


def read(source: Source, smooth: bool) -> Scene:
    """The scene in an OFF file: a mesh or, without faces, a point cloud."""
    keyword = _KEYWORD.match(source.data, text_start(source.data))
    if not keyword or keyword["other"] or source.data[keyword.end() :][:16].lstrip().startswith(b"BINARY"):
        raise ValueError("only three-dimensional OFF files in ASCII are supported")
    (vertex_numbers, vertex_lengths), (face_numbers, face_lengths) = _sections(source.data, keyword.end())
    if not len(vertex_lengths):
        return Scene()
    color_start, uv_columns = 6 if keyword["normals"] else 3, 2 if keyword["uvs"] else 0
    if vertex_lengths.min() < color_start + uv_columns:
        raise ValueError(f"vertex {vertex_lengths.argmin()} has fewer than {color_start + uv_columns} numbers")
    vertices = padded(vertex_numbers, vertex_lengths, 3, 12)
    colors = vertices[:, color_start : vertices.shape[1] - uv_columns][:, :4]
    vertex_colors = srgb_bytes(colors) if keyword["colors"] and colors.shape[1] >= 3 else None
    if not len(face_lengths):
        return cloud_scene(vertices[:, :3], vertex_colors, source)
    faces, face_colors = _faces(face_numbers, face_lengths, vertices[:, :3], source)
    surface = Surface(
        vertices[:, :3],
        faces,
        normals=Attribute(vertices[:, 3:6]) if keyword["normals"] else None,
        uvs=Attribute(vertices[:, -2:]) if keyword["uvs"] else None,
        colors=face_colors if vertex_colors is None else Attribute(vertex_colors),
    )
    scene = Scene()
    scene.add(surface.mesh(smooth), surface.plain_material(), name=source.name)
    return scene


def _sections(data: bytes, start: int) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
    """For the vertices and then the faces: their numbers end to end, and how many are on each line."""
    blocks = [(table.numbers(), table.counts) for table in tables(data, start)]
    if not any(len(lengths) for _, lengths in blocks):
        raise ValueError("the file is truncated before its counts")
    numbers, lengths = map(np.concatenate, zip(*blocks, strict=True))
    if lengths[0] < 2 or (numbers[:2] < 0).any():
        raise ValueError("it does not begin with the numbers of its vertices and faces")
    vertices, faces = whole(numbers[:2], "a count").tolist()
    if vertices + faces >= len(lengths):
        raise ValueError(
            f"the file is truncated: it declares {vertices} vertices and {faces} faces, in {len(lengths) - 1} lines"
        )
    ends = np.cumsum(lengths)
    return (
        (numbers[ends[0] : ends[vertices]], lengths[1 : 1 + vertices]),
        (numbers[ends[vertices] : ends[vertices + faces]], lengths[1 + vertices : 1 + vertices + faces]),
    )


def _faces(numbers: Array, lengths: Array, positions: Array, source: Source) -> tuple[Array, Attribute | None]:
    """A face's line holds its number of corners, their indices, and perhaps a colour."""
    starts = starts_of(lengths)
    counts = whole(numbers[starts], "a face's number of corners")
    if (wrong := (counts < 0) | (counts >= lengths)).any():
        row = wrong.argmax()
        raise ValueError(f"face {row} declares {counts[row]} corners, and lists {lengths[row] - 1}")
    indices = checked_indices(numbers[ranges(starts + 1, counts)], len(positions))
    triangulation = Triangulation(positions, counts, indices, source)
    faces, extra = triangulation.of_corners(indices), lengths - counts - 1
    extra[extra < 3] = 0  # an index into a colour map, which is not in the file
    if not extra.any():
        return faces, None
    colors = srgb_bytes(padded(numbers[ranges(starts + 1 + counts, extra)], extra, 3, 4))
    return faces, Attribute.of_triangles(triangulation.of_polygons(colors))
