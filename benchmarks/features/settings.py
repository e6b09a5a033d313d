"""The settings, outputs and kinds of material and camera that no other topic times, each on the still life."""

from functools import partial
from typing import Any

import numpy as np

import gbuffer as gb
from benchmarks.features import Run, Size, case
from benchmarks.features.common import Orbit, cameras, orbit, still_life

SETTINGS: dict[str, dict[str, Any]] = {
    "tonemap": {"tonemap": "aces", "exposure": 2},
    "depth_prepass": {"depth_prepass": True},
    "unity formats": {"gbuffer_format": "unity"},
    "profile": {"profile": True},
    "hdr": {"outputs": ("hdr", "alpha")},
    "normal and position": {"outputs": ("normal", "position")},
    "G-buffer": {"outputs": ("rt0", "rt1", "rt2", "rt3", "raw_depth", "stencil")},
}


def _with(settings: dict[str, Any], size: Size) -> Run:
    return orbit(still_life(), size, **settings)


for name, settings in SETTINGS.items():
    case(f"settings/{name}")(partial(_with, settings))


def _noise(width: int, height: int) -> Any:
    return np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)


@case("settings/background photo")
def background(size: Size) -> Run:
    """An overlay; the photo is converted and uploaded at each call."""
    return orbit(still_life(), size, background=_noise(*size))


@case("settings/only")
def only(size: Size) -> Run:
    """One object's amodal mask."""
    scene = still_life()
    return orbit(scene, size, outputs=("mask",), only=scene.nodes[2])


@case("settings/three textures")
def textures(size: Size) -> Run:
    """Colour, normal and emission maps of 1024x1024 on every object."""
    scene, image = still_life(), gb.Texture(_noise(1024, 1024))
    for node in scene.nodes[1:]:
        node.material = gb.Material(color_texture=image, normal_texture=image, emission_texture=image)
    return orbit(scene, size)


@case("settings/orthographic")
def orthographic(size: Size) -> Run:
    """Its planes are fitted to the scene at each render."""
    view = partial(gb.Camera.orthographic, target=(0, 0, 0), view_height=4, width=size.width, height=size.height)
    return Orbit(still_life(), [view(camera.position) for camera in cameras(size)])


@case("settings/capture")
def capture(size: Size) -> Run:
    """The frame debugger: every buffer after every step."""
    return partial(gb.capture, still_life(), cameras(size)[0])
