"""PLY files as scenes: a mesh, line segments or, with neither, a point cloud."""

import os
import re

import numpy as np

from .._convert import Array
from ..geometry import Lines
from ..scene import Scene
from ..texture import Texture
from .appearance import is_uniform, srgb_bytes
from .arrays import checked_indices, groups, ranges, starts_of, whole
from .clouds import cloud_scene
from .images import ImageFiles
from .ply_elements import Element, Header, Lists, read_elements
from .polygons import Triangulation, strip_triangles
from .source import Source
from .surface import Attribute, Surface, usable_normals

_TEXTURE_FILE = re.compile(rb"texturefile\s+(.+)", re.IGNORECASE)
_COLOR_NAMES = ("red green blue alpha", "diffuse_red diffuse_green diffuse_blue diffuse_alpha", "r g b a")
_SH_CONSTANT = 0.5 / np.sqrt(np.pi)


def read(source: Source, smooth: bool) -> Scene:
    """The scene in a PLY file."""
    header, images = Header(source.data), ImageFiles(source)
    names = [os.fsdecode(m[1].strip()).strip('"') for m in map(_TEXTURE_FILE.match, header.comments) if m]
    for name in names:
        images.start(name)
    elements = read_elements(source.data, header)
    if "vertex" not in elements:
        raise ValueError("it has no `vertex` element")
    vertex, face, strips, edge = (elements.get(name, Element(0)) for name in ("vertex", "face", "tristrips", "edge"))
    if (positions := vertex.columns("x y z") if vertex.count else np.empty((0, 3))) is None:
        raise ValueError("its vertices lack the properties x, y and z")
    if not (face.count or strips.count or edge.count):
        return cloud_scene(positions, _colors(vertex), source)
    scene = Scene()
    if face.count or strips.count:
        surface, numbers = _surface(positions, vertex, face, strips, source)
        textures = [images.get(name) for name in names] if surface.uvs else []
        for part, texture in _parts(surface, numbers, textures):
            scene.add(part.mesh(smooth), part.plain_material(texture), name=source.name)
    if edge.count:
        scene.add(_lines(positions, _colors(vertex), edge), name=source.name)
    return scene


def _colors(element: Element) -> Array | None:
    for names in _COLOR_NAMES:
        if (colors := element.columns(names, names.rpartition(" ")[0])) is not None:
            declared = element.types[names.split()[0]]
            if declared.kind == "f":
                return srgb_bytes(colors)
            return srgb_bytes(colors, 65535 if declared.itemsize == 2 and colors.max() > 255 else 255)
    splats = element.columns("f_dc_0 f_dc_1 f_dc_2")
    return None if splats is None else srgb_bytes(0.5 + _SH_CONSTANT * splats, 1)


def _index_lists(element: Element) -> Lists:
    for name in ("vertex_indices", "vertex_index"):
        if name in element.lists:
            return element.lists[name]
    raise ValueError("its faces lack the list property `vertex_indices`")


def _strip_faces(strips: Element, vertex_count: int) -> Array:
    """A strip ends with its list, or at a -1. Triangles that only join two strips are left out."""
    counts, values = _index_lists(strips)
    values = np.insert(whole(values, "a vertex index").astype(np.int64), np.cumsum(counts), -1)
    ends = np.flatnonzero(values == -1)
    faces = strip_triangles(checked_indices(values[values != -1], vertex_count), np.diff(ends, prepend=-1) - 1)
    proper: Array = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    return proper


def _surface(
    positions: Array, vertex: Element, face: Element, strips: Element, source: Source
) -> tuple[Surface, Array]:
    """The triangles, and the number of each one's texture."""
    uvs = vertex.columns("texture_u texture_v", "s t", "u v", "texture_s texture_t")
    normals = vertex.columns("nx ny nz", "normal_x normal_y normal_z")
    colors = _colors(vertex)
    attributes = {
        "normals": Attribute(normals) if normals is not None and usable_normals(normals).any() else None,
        "uvs": None if uvs is None else Attribute(uvs),
        "colors": None if colors is None else Attribute(colors),
    }
    faces, numbers = np.empty((0, 3), np.int32), np.empty(0, np.int32)
    if face.count:
        counts, indices = _index_lists(face)
        indices = checked_indices(indices, len(positions))
        triangulation = Triangulation(positions, counts, indices, source)
        faces = triangulation.of_corners(indices)
        numbers = triangulation.of_polygons(face.scalars.get("texnumber", np.zeros(face.count, np.int8)))
        if not strips.count:
            attributes |= _face_attributes(face, counts, triangulation, colors)
    if strips.count:
        faces = np.concatenate([faces, _strip_faces(strips, len(positions))])
        numbers = np.pad(numbers, (0, len(faces) - len(numbers)))
    return Surface(positions, faces, **attributes), whole(numbers, "a texture number")


def _face_attributes(
    face: Element, counts: Array, triangulation: Triangulation, vertex_colors: Array | None
) -> dict[str, Attribute]:
    attributes = {}
    if (texcoord := face.lists.get("texcoord")) and len(texcoord.values):
        textured = texcoord.counts > 0
        if (texcoord.counts != 2 * counts)[textured].any():
            raise ValueError("a face's `texcoord` list does not have two numbers for each corner")
        uvs = np.zeros((counts.sum(), 2), np.float32)
        uvs[ranges(starts_of(counts)[textured], counts[textured])] = texcoord.values.reshape(-1, 2)
        attributes["uvs"] = Attribute.of_corners(uvs[triangulation.of_corners(np.arange(len(uvs)))])
    # MeshLab writes both kinds of colour, and fills the unused kind with one grey.
    colors = _colors(face)
    if colors is not None and (vertex_colors is None or (is_uniform(vertex_colors) and not is_uniform(colors))):
        attributes["colors"] = Attribute.of_triangles(triangulation.of_polygons(colors))
    return attributes


def _parts(surface: Surface, numbers: Array, textures: list[Texture | None]) -> list[tuple[Surface, Texture | None]]:
    """One part for each texture. A texture replaces colours, which would otherwise darken it with a copy of itself."""
    if not textures:
        return [(surface, None)]
    parts = []
    for triangles in groups(np.clip(numbers, -1, len(textures))):
        number = int(numbers[triangles[0]])
        texture = textures[number] if 0 <= number < len(textures) else None
        parts.append(((surface.with_colors(None) if texture else surface).part(triangles), texture))
    return parts


def _lines(positions: Array, vertex_colors: Array | None, edge: Element) -> Lines:
    if (ends := edge.columns("vertex1 vertex2", "v1 v2")) is None:
        raise ValueError("its edges lack the properties vertex1 and vertex2")
    ends, colors = checked_indices(ends, len(positions)), _colors(edge)
    return Lines(
        positions[ends], colors=vertex_colors[ends] if colors is None and vertex_colors is not None else colors
    )
