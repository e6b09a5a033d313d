"""Turning polygons, strips and polylines into triangles and segments, in the file's order."""

import numpy as np

from .._convert import Array
from .arrays import ranges, starts_of
from .source import Source

MOST_CONCAVE_CORNERS = 50_000  # ear clipping is quadratic at worst
_BLOCK_POLYGONS = 1 << 15


class Triangulation:
    """The n - 2 triangles of each n-gon. They cover it exactly, concave or not, and keep its winding."""

    def __init__(self, positions: Array, counts: Array, indices: Array, source: Source) -> None:
        """`indices` lists the rows of `positions` at the corners of all polygons, which have `counts` corners each."""
        self._triangles = self._corners = None
        if (counts != 3).any():
            if (counts < 3).any():
                source.warn(f"{np.count_nonzero(counts < 3)} faces with fewer than three corners are left out")
            counts = counts.astype(np.int64)
            starts = starts_of(counts)
            blocks = (slice(i, i + _BLOCK_POLYGONS) for i in range(0, len(counts), _BLOCK_POLYGONS))
            self._corners = np.concatenate([_triangulate(positions, indices, starts[b], counts[b]) for b in blocks])
            self._triangles = np.maximum(counts - 2, 0)

    def of_corners(self, values: Array) -> Array:
        """Values given for each polygon's corners, (C,), as values for each triangle's corners, (T, 3)."""
        return values.reshape(-1, 3) if self._corners is None else values[self._corners]

    def of_polygons(self, values: Array) -> Array:
        """Values given for each polygon as values for each triangle."""
        return values if self._triangles is None else np.repeat(values, self._triangles, axis=0)


def _triangulate(positions: Array, indices: Array, starts: Array, counts: Array) -> Array:
    """Fans, except for the polygons in which a fan would fold over."""
    starts, counts = starts[counts >= 3], counts[counts >= 3]
    second = ranges(starts + 1, counts - 2)
    corners = np.column_stack([np.repeat(starts, counts - 2), second, second + 1])
    if not len(corners):
        return corners
    a, b, c = (positions[indices[column]].astype(np.float64) for column in corners.T)
    areas = np.cross(b - a, c - a)
    firsts = starts_of(counts - 2)
    normals = np.add.reduceat(areas, firsts)
    facing = np.einsum("ij,ij->i", areas, np.repeat(normals, counts - 2, axis=0))
    folded = (np.minimum.reduceat(facing, firsts) < 0) & np.isfinite(normals).all(axis=1)

    quads = folded & (counts == 4)
    corners[firsts[quads]] = starts[quads, None] + (0, 1, 3)
    corners[firsts[quads] + 1] = starts[quads, None] + (1, 2, 3)
    for i in np.flatnonzero(folded & (counts > 4)):
        outline = positions[indices[starts[i] : starts[i] + counts[i]]]
        corners[firsts[i] : firsts[i] + counts[i] - 2] = starts[i] + _clip_ears(outline, normals[i])
    return corners


def _clip_ears(outline: Array, normal: Array) -> Array:
    import mapbox_earcut

    if len(outline) > MOST_CONCAVE_CORNERS:
        raise ValueError(
            f"a concave polygon has {len(outline)} corners, and the limit is {MOST_CONCAVE_CORNERS}; "
            "export the model as triangles"
        )
    axis = int(np.argmax(np.abs(normal)))
    flat = np.ascontiguousarray(outline[:, [(axis + 1) % 3, (axis + 2) % 3]], np.float64)
    ears = mapbox_earcut.triangulate_float64(flat, np.array([len(flat)], np.uint32)).reshape(-1, 3)
    u, v = flat[ears[:, 1]] - flat[ears[:, 0]], flat[ears[:, 2]] - flat[ears[:, 0]]
    backwards = np.sum(u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0]) * normal[axis] < 0
    # Earcut passes over collinear corners. Empty triangles make up the number, so that ids stay predictable.
    triangles = np.zeros((len(outline) - 2, 3), np.int64)
    triangles[: len(ears)] = ears[:, ::-1] if backwards else ears
    return triangles


def strip_triangles(indices: Array, counts: Array) -> Array:
    """The (T, 3) triangles of strips that have `counts` of the `indices` each, all wound like their strip's first."""
    triangles = np.maximum(counts - 2, 0)
    first = ranges(starts_of(counts), triangles)
    odd = ranges(np.zeros_like(counts), triangles) % 2
    faces: Array = indices[np.column_stack([first, first + 1 + odd, first + 2 - odd])]
    return faces


def polyline_segments(indices: Array, counts: Array) -> Array:
    """The (S, 2) segments of polylines that have `counts` of the `indices` each."""
    first = ranges(starts_of(counts), np.maximum(counts - 1, 0))
    segments: Array = indices[np.column_stack([first, first + 1])]
    return segments
