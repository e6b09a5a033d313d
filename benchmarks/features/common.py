"""A scene and a moving camera for cases to share."""

import itertools
from typing import Any

import numpy as np

import gbuffer as gb
from benchmarks.description import FOV_Y_DEGREES, SUN_DIRECTION, orbit_views, translation
from benchmarks.features import Size


def still_life(*, shadows: bool = False) -> gb.Scene:
    """A ball, a ring and a box, together about 3 units wide, on a glossy 20x20 floor at y = 0, under one sun."""
    scene = gb.Scene(ambient=(0.1, 0.1, 0.1))
    floor = gb.Mesh([(-10, 0, -10), (-10, 0, 10), (10, 0, 10), (10, 0, -10)], [(0, 1, 2), (0, 2, 3)])
    scene.add(floor, gb.Material(color=(0.5, 0.5, 0.5), roughness=0.2))
    shapes = [(gb.shapes.sphere(), "#d9593d"), (gb.shapes.torus(), "#e8b84a"), (gb.shapes.box(), "#3d7fd9")]
    for x, (mesh, color) in zip((-1.1, 0.0, 1.1), shapes, strict=True):
        scale = 1 / np.ptp(mesh.vertices, axis=0).max()
        placement = translation((x, -scale * mesh.vertices[:, 1].min(), 0)) @ np.diag([scale, scale, scale, 1])
        scene.add(mesh, gb.Material(color=color), placement)
    scene.add(gb.DirectionalLight(direction=SUN_DIRECTION, shadows=shadows))
    return scene


def cameras(size: Size, count: int = 16) -> list[gb.Camera]:
    """Cameras on a circle around the origin."""
    return [
        gb.Camera.look_at(view.eye, view.target, fov_y_degrees=FOV_Y_DEGREES, width=size.width, height=size.height)
        for view in orbit_views(count)
    ]


class Orbit:
    """Each call is one `gb.render` from the next camera. A case that returns one can take any other entry point too."""

    def __init__(self, scene: gb.Scene, cameras: list[gb.Camera], **settings: Any) -> None:
        self.scene, self.cameras, self.settings = scene, cameras, settings
        self.poses = itertools.cycle(cameras)

    def __call__(self) -> gb.Frame:
        return gb.render(self.scene, next(self.poses), **self.settings)


def orbit(scene: gb.Scene, size: Size, **settings: Any) -> Orbit:
    """`scene` from all around; `settings` may hold `outputs`."""
    return Orbit(scene, cameras(size), **settings)
