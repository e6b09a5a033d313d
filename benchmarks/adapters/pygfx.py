"""pygfx, without its anti-aliasing or its final copy to a canvas. It returns no depth, and its shadow map is 1024²."""

import numpy as np
import pygfx as gfx

from benchmarks import description as d
from benchmarks.adapters import BaseAdapter, Images


def _srgb(color: d.Vector) -> gfx.Color:
    return gfx.Color.from_physical(*color)


def _geometry(shape: d.Shape) -> gfx.Geometry:
    uvs = {} if shape.uvs is None else {"texcoords": shape.uvs}
    return gfx.Geometry(positions=shape.vertices, indices=shape.faces, normals=shape.normals, **uvs)


def _sun(workload: d.Workload) -> gfx.DirectionalLight:
    sun = gfx.DirectionalLight(intensity=d.SUN_INTENSITY, cast_shadow=workload.shadow)
    radius = workload.radius()
    sun.local.position = np.multiply(d.SUN_DIRECTION, -radius)
    sun.shadow.camera.width = sun.shadow.camera.height = 2 * radius
    sun.shadow.camera.depth_range = (0, 2 * radius)
    sun.shadow.bias = 0.001
    return sun


class Adapter(BaseAdapter):
    """Draws into a texture through `WgpuRenderer`."""

    def __init__(self, workload: d.Workload) -> None:
        if workload.labels:
            raise d.CannotError("no image of ids")
        target = gfx.Texture(dim=2, size=(workload.width, workload.height, 1), format="rgba8unorm")
        self.renderer = gfx.WgpuRenderer(target, pixel_ratio=1, ppaa="none", enable_events=False)
        geometries = {shape: _geometry(shape) for shape in workload.shapes()}
        self.meshes = [self._mesh(geometries[part.shape], part, workload) for part in workload.parts]
        self.scene = gfx.Scene().add(*self.meshes, gfx.AmbientLight(intensity=np.pi * d.AMBIENT), _sun(workload))
        for lamp in workload.lamps:
            light = gfx.PointLight(_srgb(lamp.color), lamp.intensity, distance=lamp.range or 0, decay=2)
            light.local.position = lamp.position
            self.scene.add(light)
        # pygfx's field of view spans the mean of the width and the height.
        aspect = workload.width / workload.height
        fov = 2 * np.degrees(np.arctan(np.tan(np.radians(d.FOV_Y_DEGREES / 2)) * (1 + aspect) / 2))
        self.camera = gfx.PerspectiveCamera(fov, aspect, depth_range=(d.NEAR, d.FAR))

    @staticmethod
    def _mesh(geometry: gfx.Geometry, part: d.Part, workload: d.Workload) -> gfx.Mesh:
        side = "both" if workload.double_sided else "front"
        material = gfx.MeshStandardMaterial(color=_srgb(part.color), roughness=d.ROUGHNESS, metalness=0, side=side)
        if part.texture is not None:
            material.map = gfx.Texture(part.texture, dim=2, generate_mipmaps=True)
        mesh = gfx.Mesh(geometry, material)
        mesh.local.position = part.position
        mesh.cast_shadow = mesh.receive_shadow = workload.shadow
        return mesh

    def draw(self, view: d.View) -> Images:
        self.camera.local.matrix = view.pose()
        self.renderer.render(self.scene, self.camera, clear=True, flush=False)
        return self.renderer.snapshot()[..., :3], None

    def move(self, positions: d.Array) -> None:
        for mesh, position in zip(self.meshes, positions, strict=True):
            mesh.local.position = position
