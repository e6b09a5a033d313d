"""Open3D's OffscreenRenderer (Filament), without post-processing, so colours are linear. Depth is a second render."""

import numpy as np
import open3d as o3d
from open3d.visualization import rendering

from benchmarks import description as d
from benchmarks.adapters import BaseAdapter, Images

LUX = 40_000  # what Filament's fixed exposure shows as our unit of light


def _mesh(shape: d.Shape) -> o3d.t.geometry.TriangleMesh:
    mesh = o3d.t.geometry.TriangleMesh(o3d.core.Tensor(shape.vertices), o3d.core.Tensor(shape.faces))
    mesh.vertex.normals = o3d.core.Tensor(shape.normals)
    if shape.uvs is not None:
        mesh.vertex.texture_uvs = o3d.core.Tensor((shape.uvs * (1, -1) + (0, 1)).astype(np.float32))
    return mesh


def _material(part: d.Part) -> rendering.MaterialRecord:
    material = rendering.MaterialRecord()
    material.shader, material.base_roughness = "defaultLit", d.ROUGHNESS
    material.base_color = (*np.power(part.color, 1 / 2.2), 1)
    if part.texture is not None:
        material.albedo_img = o3d.geometry.Image(part.texture)
    return material


class Adapter(BaseAdapter):
    """Draws through `OffscreenRenderer`, whose lit material is always two-sided."""

    def __init__(self, workload: d.Workload) -> None:
        if workload.labels:
            raise d.CannotError("no image of ids")
        self.renderer = rendering.OffscreenRenderer(workload.width, workload.height)
        self.scene = self.renderer.scene.scene
        self.renderer.scene.set_background((0, 0, 0, 1))
        view = self.renderer.scene.view
        view.set_antialiasing(False)
        view.set_ambient_occlusion(False)
        view.set_post_processing(False)
        view.set_shadowing(workload.shadow)
        for index, part in enumerate(workload.parts):
            self.renderer.scene.add_geometry(str(index), _mesh(part.shape), _material(part), False)
            self.scene.geometry_shadows(str(index), workload.shadow, workload.shadow)
        self.move(np.array([part.position for part in workload.parts]))
        self.scene.enable_indirect_light(False)
        self.scene.set_sun_light(d.SUN_DIRECTION, (1, 1, 1), LUX * d.SUN_INTENSITY)
        self.scene.enable_sun_light(True)
        for index, lamp in enumerate(workload.lamps):
            lumens = 4 * np.pi * LUX * lamp.intensity
            self.scene.add_point_light(f"lamp {index}", lamp.color, lamp.position, lumens, lamp.range or d.FAR, False)
        vertical, aspect = rendering.Camera.FovType.Vertical, workload.width / workload.height
        self.renderer.scene.camera.set_projection(d.FOV_Y_DEGREES, aspect, d.NEAR, d.FAR, vertical)

    def draw(self, view: d.View) -> Images:
        self.renderer.scene.camera.look_at(view.target, view.eye, (0, 1, 0))
        color = np.asarray(self.renderer.render_to_image())
        return color, np.asarray(self.renderer.render_to_depth_image(z_in_view_space=True))

    def move(self, positions: d.Array) -> None:
        for index, position in enumerate(positions):
            self.renderer.scene.set_geometry_transform(str(index), d.translation(position))
