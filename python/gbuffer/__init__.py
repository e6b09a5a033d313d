"""A headless renderer that returns every buffer as a NumPy array."""

import importlib
from typing import TYPE_CHECKING, Any

from . import shapes
from .animation import Track
from .camera import Camera
from .commands import CommandBuffer
from .depth import decode_depth_normals, encode_depth_normals, linearize_depth, normals_from_depth, unproject
from .device import Device, devices
from .environment import Environment, ReflectionProbe
from .errors import DeviceError, Error, LoadError, ShaderError
from .frame import Frame
from .geometry import Geometry, Lines, Mesh, Points, Spheres
from .lights import DirectionalLight, Light, PointLight, SpotLight
from .material import Material
from .node import Node, Skin
from .renderer import Renderer, blur, render
from .scene import Scene
from .screen_effects import SSAO, SSR, Bloom
from .sdf import SDF
from .texture import Texture

if TYPE_CHECKING:
    from .dataset import render_dataset
    from .loaders import load
    from .storage import load_frame

# These bring in other libraries, so they are imported on first use.
_LAZY = {
    "load": "loaders",
    "load_frame": "storage",
    "render_dataset": "dataset",
    "light_tiers": "tiers",
    "Shader": "shader",
    "relight": "renderer",
    "shadertoy": "renderer",
    "capture": "renderer",
    "render_batch": "renderer",
    "render_stream": "renderer",
}


def __getattr__(name: str) -> Any:
    if name == "effects":
        return importlib.import_module(".effects", __name__)
    if name not in _LAZY:
        raise AttributeError(f"module 'gbuffer' has no attribute {name!r}")
    return getattr(importlib.import_module(f".{_LAZY[name]}", __name__), name)


def __dir__() -> list[str]:
    return [*globals(), *_LAZY]
