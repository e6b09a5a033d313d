"""Files that hold vertices and nothing else, as point clouds."""

import numpy as np

from .._convert import Array
from ..geometry import Points
from ..scene import Scene
from .source import Source


def cloud_scene(positions: Array, colors: Array | None, source: Source) -> Scene:
    """A scene of one point cloud. Depth cameras write NaN for the pixels in which they saw nothing."""
    if not np.isfinite(positions).all():
        seen = np.isfinite(positions).all(axis=1)
        source.warn(f"{np.count_nonzero(~seen)} points whose coordinates are not finite are left out")
        positions, colors = positions[seen], None if colors is None else colors[seen]
    scene = Scene()
    if len(positions):
        scene.add(Points(positions, colors=colors), name=source.name)
    return scene
