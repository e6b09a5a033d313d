"""PyVista with VTK's PBR shading, no multisampling, and pixels read straight from the window."""

import numpy as np
import pyvista as pv
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkFloatArray, vtkUnsignedCharArray

from benchmarks import description as d
from benchmarks.adapters import BaseAdapter, Images


def _mapper(shape: d.Shape) -> pv.DataSetMapper:
    mesh = pv.PolyData.from_regular_faces(shape.vertices, shape.faces)
    mesh.point_data.active_normals = shape.normals
    if shape.uvs is not None:
        mesh.active_texture_coordinates = shape.uvs * (1, -1) + (0, 1)
    mapper = pv.DataSetMapper(mesh)
    mapper.scalar_visibility = False
    return mapper


def _actor(part: d.Part, double_sided: bool) -> pv.Actor:
    actor = pv.Actor(_mapper(part.shape))
    actor.position = part.position
    actor.prop.interpolation, actor.prop.roughness, actor.prop.metallic = "pbr", d.ROUGHNESS, 0.0
    actor.prop.SetColor(part.color)
    actor.prop.SetBackfaceCulling(not double_sided)
    if part.texture is not None:
        texture = pv.Texture(part.texture)
        texture.mipmap = texture.interpolate = texture.repeat = True
        texture.UseSRGBColorSpaceOn()
        actor.prop.SetBaseColorTexture(texture)
    return actor


class Adapter(BaseAdapter):
    """Draws through an off-screen `Plotter` on EGL."""

    def __init__(self, workload: d.Workload) -> None:
        if workload.labels or any(lamp.range for lamp in workload.lamps):
            raise d.CannotError("no image of ids, and lights have no range")
        self.width, self.height = workload.width, workload.height
        self.plotter = pv.Plotter(off_screen=True, window_size=[self.width, self.height], lighting="none")
        self.plotter.disable_anti_aliasing()
        self.plotter.set_background("black")
        self.actors = [_actor(part, workload.double_sided) for part in workload.parts]
        for actor in self.actors:
            self.plotter.renderer.AddActor(actor)
        self.plotter.add_light(pv.Light(np.multiply(d.SUN_DIRECTION, -workload.radius()), intensity=d.SUN_INTENSITY))
        for lamp in workload.lamps:
            light = pv.Light(lamp.position, color=lamp.color, intensity=lamp.intensity, positional=True, cone_angle=90)
            light.attenuation_values = (0, 0, 1)
            self.plotter.add_light(light)
        if workload.shadow:
            self.plotter.enable_shadows()
            baker = self.plotter.renderer._render_passes._shadow_map_pass.GetShadowMapBakerPass()
            baker.SetResolution(d.SHADOW_MAP_SIZE)
            baker.SetExponentialConstant(80)  # at the default, shadows this near their casters fade to nothing
        self.plotter.camera.view_angle, self.plotter.camera.up = d.FOV_Y_DEGREES, (0, 1, 0)

    def draw(self, view: d.View) -> Images:
        camera, window = self.plotter.camera, self.plotter.render_window
        camera.SetPosition(view.eye)
        camera.SetFocalPoint(view.target)
        camera.SetClippingRange(d.NEAR, d.FAR)
        window.Render()
        pixels, z = vtkUnsignedCharArray(), vtkFloatArray()
        window.GetRGBACharPixelData(0, 0, self.width - 1, self.height - 1, 0, pixels)
        window.GetZbufferData(0, 0, self.width - 1, self.height - 1, z)
        color = vtk_to_numpy(pixels).reshape(self.height, self.width, 4)
        depth = d.NEAR * d.FAR / (d.FAR - vtk_to_numpy(z).reshape(self.height, self.width) * (d.FAR - d.NEAR))
        return color[::-1, :, :3], depth[::-1]

    def move(self, positions: d.Array) -> None:
        for actor, position in zip(self.actors, positions.tolist(), strict=True):
            actor.SetPosition(position)
