"""A headless renderer that returns every buffer as a NumPy array."""

import importlib
from typing import TYPE_CHECKING, Any

from . import shapes
from .animation import Track
from .arrays.depth import decode_depth_normals, encode_depth_normals, linearize_depth, normals_from_depth, unproject
from .batch import Frames
from .camera import Camera
from .commands import CommandBuffer
from .default_renderer import blur, capture, relight, render, render_batch, render_stream, shadertoy
from .device import Device, devices
from .environment import Environment, ReflectionProbe
from .errors import DeviceError, Error, LoadError, ShaderError
from .frame import Frame
from .geometry import Geometry, Lines, Mesh, Points, Spheres
from .lights import DirectionalLight, Light, PointLight, SpotLight
from .material import Material
from .node import Node, Skin
from .placement import place
from .renderer import Renderer
from .scene import Scene
from .screen_effects import SSAO, SSR, Bloom
from .sdf import SDF
from .settings import Settings
from .shader import Shader
from .texture import Texture
from .tiers import light_tiers

if TYPE_CHECKING:
    from . import effects
    from .dataset import render_dataset
    from .loaders import load
    from .storage import load_frame
    from .turntables import turntable
    from .viewer import Viewer as Viewer  # not in __all__, since it needs an extra

__all__ = [
    "SDF",
    "SSAO",
    "SSR",
    "Bloom",
    "Camera",
    "CommandBuffer",
    "Device",
    "DeviceError",
    "DirectionalLight",
    "Environment",
    "Error",
    "Frame",
    "Frames",
    "Geometry",
    "Light",
    "Lines",
    "LoadError",
    "Material",
    "Mesh",
    "Node",
    "PointLight",
    "Points",
    "ReflectionProbe",
    "Renderer",
    "Scene",
    "Settings",
    "Shader",
    "ShaderError",
    "Skin",
    "Spheres",
    "SpotLight",
    "Texture",
    "Track",
    "blur",
    "capture",
    "decode_depth_normals",
    "devices",
    "effects",
    "encode_depth_normals",
    "light_tiers",
    "linearize_depth",
    "load",
    "load_frame",
    "normals_from_depth",
    "place",
    "relight",
    "render",
    "render_batch",
    "render_dataset",
    "render_stream",
    "shadertoy",
    "shapes",
    "turntable",
    "unproject",
]

# These bring in other libraries, so their modules are imported on first use.
_LAZY = {
    "effects": "effects",
    "load": "loaders",
    "load_frame": "storage",
    "render_dataset": "dataset",
    "turntable": "turntables",
    "Viewer": "viewer",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'gbuffer' has no attribute {name!r}")
    module = importlib.import_module(f".{_LAZY[name]}", __name__)
    return module if name == _LAZY[name] else getattr(module, name)


def __dir__() -> list[str]:
    return sorted({*__all__, *_LAZY})
