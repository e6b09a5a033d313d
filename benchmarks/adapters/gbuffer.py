"""gbuffer, with default settings."""

from collections.abc import Sequence

import numpy as np

import gbuffer as gb
from benchmarks import description as d
from benchmarks.adapters import BaseAdapter, Images


def point_light(lamp: d.Lamp) -> gb.PointLight:
    """A lamp as a light of ours."""
    return gb.PointLight(position=lamp.position, color=lamp.color, intensity=lamp.intensity, range=lamp.range)


class Adapter(BaseAdapter):
    """Draws through one `gb.Renderer`."""

    def __init__(self, workload: d.Workload) -> None:
        self.workload = workload
        self.outputs = ("object_id" if workload.labels else "color", "depth")
        self.renderer = gb.Renderer()
        self.scene = gb.Scene(ambient=(d.AMBIENT,) * 3)
        meshes = {s: gb.Mesh(s.vertices, s.faces, normals=s.normals, uvs=s.uvs) for s in workload.shapes()}
        self.nodes = [
            self.scene.add(meshes[part.shape], self._material(part), d.translation(part.position))
            for part in workload.parts
        ]
        self.transforms = np.tile(np.eye(4), (len(self.nodes), 1, 1))
        sun = gb.DirectionalLight(direction=d.SUN_DIRECTION, intensity=d.SUN_INTENSITY, shadows=workload.shadow)
        self.scene.add(sun)
        for lamp in workload.lamps:
            self.scene.add(point_light(lamp))

    def _material(self, part: d.Part) -> gb.Material:
        two_sided = self.workload.double_sided
        return gb.Material(color=part.color, color_texture=part.texture, roughness=d.ROUGHNESS, double_sided=two_sided)

    def camera(self, view: d.View) -> gb.Camera:
        width, height = self.workload.width, self.workload.height
        return gb.Camera.look_at(view.eye, view.target, fov_y_degrees=d.FOV_Y_DEGREES, width=width, height=height)

    def draw(self, view: d.View) -> Images:
        frame = self.renderer.render(self.scene, self.camera(view), outputs=self.outputs)
        return frame[self.outputs[0]], frame["depth"]

    def draw_many(self, views: Sequence[d.View]) -> Sequence[Images]:
        frames = self.renderer.render_batch(self.scene, [self.camera(view) for view in views], outputs=self.outputs)
        return list(zip(getattr(frames, self.outputs[0]), frames.depth, strict=True))

    def move(self, positions: d.Array) -> None:
        self.transforms[:, :3, 3] = positions
        self.scene.set_transforms(self.nodes, self.transforms)
