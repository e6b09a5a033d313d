"""Lights a G-buffer that comes as arrays: a command writes them, and the rest of the frame runs as usual."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import _convert, _core
from .._convert import Array
from ..camera import Camera
from ..commands import CommandBuffer
from ..frame import Frame
from ..job import Job, Outputs
from ..scene import Scene
from ..settings import CoreSettings
from ..shader import Shader

_DEFAULTS = {"specular": 0.04, "roughness": 0.5, "emission": 0.0, "occlusion": 1.0}
_COLORS = ("albedo", "specular", "emission")
_LIT = 128
_WRITE_GBUFFER = """
uniform sampler2D my_depth, my_normal, my_albedo, my_specular, my_roughness, my_emission, my_occlusion;
out float depth, roughness, occlusion;
out vec3 normal, albedo, specular, emission;
vec3 at(sampler2D image) { return texelFetch(image, ivec2(gb_uv * textureSize(image, 0)), 0).rgb; }
void main() {
    depth = at(my_depth).x;
    normal = at(my_normal);
    albedo = gb_saturate(at(my_albedo));
    specular = gb_saturate(at(my_specular));
    roughness = gb_saturate(at(my_roughness).x);
    emission = at(my_emission);
    occlusion = at(my_occlusion).x;
    if (depth == 0.0) discard;
}"""


def _image(name: str, value: object, covered: Array) -> Array:
    """An image of the frame's size, or of one pixel for a value that holds everywhere."""
    given = _convert.radiance(value, name) if name in _COLORS else _convert.numeric(value, name)
    if name != "normal":
        _convert.refuse_ambiguous_integers(given, name)
    pixel = (3,) if name in (*_COLORS, "normal") else ()
    if given.shape not in (pixel, covered.shape + pixel):
        raise ValueError(f"{name} must have shape {covered.shape + pixel} or {pixel}, not {given.shape}")
    image = _convert.contiguous(given, name, np.float32)
    if not np.isfinite(image).all() and (image.shape == pixel or not np.isfinite(image[covered]).all()):
        raise ValueError(f"{name} holds NaN or infinity where depth says that there is a surface")
    return image.reshape(1, 1, -1) if image.shape == pixel else image


def _enclosing(camera: Camera, depth: Array) -> Camera:
    """An orthographic camera would fit its planes to the scene, which need not hold these surfaces."""
    if not camera.is_orthographic or not depth.any():
        return camera
    near = 0.99 * float(depth[depth > 0].min()) if camera.near is None else camera.near
    return camera._with(near=near, far=1.01 * max(float(depth.max()), near) if camera.far is None else camera.far)


def relight_on(
    renderer: "_core.RendererHandle",
    scene: Scene,
    camera: Camera,
    buffers: Mapping[str, ArrayLike | None],
    outputs: Outputs,
    settings: Mapping[str, Any],
) -> Frame:
    """`Renderer.relight`, with its arrays by name."""
    shape = _convert.instance(camera, Camera, "camera").height, camera.width
    if camera.distortion is not None or camera.model == "equirectangular":
        raise ValueError("relight needs a plain pinhole or orthographic camera; undistort the arrays first")
    if settings.get("pipeline") == "forward":
        raise ValueError('relight is deferred lighting; leave out pipeline="forward"')
    depth = _convert.contiguous(buffers["depth"], "depth", np.float32)
    if depth.shape != shape:
        raise ValueError(f"depth must have the camera's shape {shape}, not {depth.shape}")
    covered = np.isfinite(depth) & (depth > 0)
    depth = np.where(covered, depth, np.float32(0))
    given = {name: _DEFAULTS.get(name) if value is None else value for name, value in buffers.items()}
    images = {f"my_{name}": _image(name, value, covered) for name, value in given.items() if name != "depth"}
    fill = CommandBuffer("before_gbuffer")
    shader = Shader(_WRITE_GBUFFER, uniforms=images | {"my_depth": depth})
    fill.blit(None, None, shader, stencil=_LIT)
    core_settings = CoreSettings(settings)
    core_settings._write({"hides_geometry": True, "commands": (fill, *(core_settings.commands or ()))})
    return Job(scene, outputs, core_settings).render(renderer, _enclosing(camera, depth))
