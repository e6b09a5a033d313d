"""pyrender. It always multisamples 4x, and returns ids as colours."""

import numpy as np
import pyrender

from benchmarks import description as d
from benchmarks.adapters import BaseAdapter, Images

vars(np)["infty"] = np.inf  # pyrender uses this name, which NumPy 2 dropped


def _mesh(part: d.Part, double_sided: bool) -> pyrender.Mesh:
    material = pyrender.MetallicRoughnessMaterial(
        baseColorFactor=(*part.color, 1.0),
        baseColorTexture=part.texture,
        metallicFactor=0.0,
        roughnessFactor=d.ROUGHNESS,
        doubleSided=double_sided,
    )
    shape = part.shape
    uvs = None if shape.uvs is None else shape.uvs * (1, -1) + (0, 1)
    primitive = pyrender.Primitive(
        shape.vertices, shape.normals, texcoord_0=uvs, indices=shape.faces, material=material
    )
    return pyrender.Mesh([primitive])


class Adapter(BaseAdapter):
    """Draws through `OffscreenRenderer` on EGL."""

    def __init__(self, workload: d.Workload) -> None:
        if any(lamp.range for lamp in workload.lamps):
            raise d.CannotError("lights have no range")
        self.renderer = pyrender.OffscreenRenderer(workload.width, workload.height)
        self.scene = pyrender.Scene(bg_color=(0.0, 0.0, 0.0), ambient_light=(d.AMBIENT,) * 3)
        self.nodes = [
            self.scene.add(_mesh(part, workload.double_sided), pose=d.translation(part.position))
            for part in workload.parts
        ]
        sun_pose = d.View((0, 0, 0), d.SUN_DIRECTION).pose()
        self.scene.add(pyrender.DirectionalLight(intensity=d.SUN_INTENSITY), pose=sun_pose)
        for lamp in workload.lamps:
            self.scene.add(pyrender.PointLight(lamp.color, lamp.intensity), pose=d.translation(lamp.position))
        self.camera = self.scene.add(pyrender.PerspectiveCamera(np.radians(d.FOV_Y_DEGREES), d.NEAR, d.FAR))
        self.flags = pyrender.RenderFlags.SHADOWS_DIRECTIONAL if workload.shadow else pyrender.RenderFlags.NONE
        self.id_colors = None
        if workload.labels:
            self.flags = pyrender.RenderFlags.SEG
            self.id_colors = {node: (index % 256, index // 256, 128) for index, node in enumerate(self.nodes, 1)}

    def draw(self, view: d.View) -> Images:
        self.scene.set_pose(self.camera, view.pose())
        color, depth = self.renderer.render(self.scene, self.flags, self.id_colors)
        return color, depth

    def move(self, positions: d.Array) -> None:
        for node, position in zip(self.nodes, positions, strict=True):
            self.scene.set_pose(node, d.translation(position))
