"""Runs a Shadertoy shader, as the one command of an empty frame."""

from collections.abc import Sequence

import numpy as np

from .. import _core
from .._convert import Array
from ..camera import Camera
from ..commands import CommandBuffer
from ..job import Job
from ..scene import Scene
from ..settings import CoreSettings
from ..shader import Shader
from ..texture import ImageLike, texture_of

_MOST_CHANNELS = 4


def shadertoy_on(
    renderer: "_core.RendererHandle", glsl: str, width: int, height: int, time: float, channels: Sequence[ImageLike]
) -> Array:
    """`Renderer.shadertoy`."""
    if isinstance(channels, str | np.ndarray) or not isinstance(channels, Sequence):
        raise TypeError("channels must be a list of images; write channels=[image] for one")
    if len(channels) > _MOST_CHANNELS:
        raise ValueError(f"channels may hold {_MOST_CHANNELS} images, not {len(channels)}")
    uniforms = {f"iChannel{i}": texture_of(image, f"channels[{i}]") for i, image in enumerate(channels)}
    paint = CommandBuffer("before_gbuffer")
    paint.blit(None, "image", Shader(glsl, uniforms=uniforms))
    camera = Camera.look_at((0, 0, 0), (0, 0, -1), width=width, height=height)
    return Job(Scene(), "image", CoreSettings({"commands": paint, "time": time})).render(renderer, camera).image
