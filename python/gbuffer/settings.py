"""The keyword arguments of a render."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypedDict

import numpy as np

from . import _convert
from ._convert import Color
from ._part import Field, Part, parts
from .camera import Camera
from .commands import CommandBuffer
from .node import Node
from .scene import Scene
from .screen_effects import SSAO, SSR, Bloom
from .texture import ImageLike, pixels_of


class Settings(TypedDict, total=False):
    """What every rendering function takes as keywords. The first value given for each is its default.

    Attributes:
        pipeline: "deferred" or "forward".
        depth_prepass: "auto", True or False. It changes time, not results.
        only: None, or nodes to draw with their descendants and nothing else.
        background: the scene's, a colour, or an (H, W, 3) image. It hides the sky.
        pixel_lights: None for all, or how many lights the forward pipeline works out per pixel.
        ssr, ssao, bloom: False, True, or `gb.SSR(...)`, `gb.SSAO(...)` and `gb.Bloom(...)`.
        antialias: None, "fxaa", or 1 to 256 samples. It changes `color`, `hdr` and `alpha` only.
        tonemap: None, which clamps, "neutral" or "aces".
        exposure: 1. It multiplies radiance before tone mapping.
        gbuffer_format: "precise", "unity" or "unity_ldr".
        time: 0, in seconds. It plays the scene's animation, and is `gb_time` in GLSL.
        commands: (), or `gb.CommandBuffer`s to run inside the frame.
        flow_to: None, or where `flow` leads: a camera, (scene, camera) or (scene, camera, time).
        profile: False, or True to fill `frame.passes`.
        fast_paths: True, or False to draw without shortcuts and so check that they change nothing.
    """

    pipeline: Literal["deferred", "forward"]
    depth_prepass: bool | Literal["auto"]
    only: Node | Iterable[Node] | None
    background: Color | ImageLike | None
    pixel_lights: int | None
    ssr: bool | SSR
    ssao: bool | SSAO
    bloom: bool | Bloom
    antialias: int | Literal["fxaa"] | None
    tonemap: Literal["neutral", "aces"] | None
    exposure: float
    gbuffer_format: Literal["precise", "unity", "unity_ldr"]
    time: float
    commands: CommandBuffer | Iterable[CommandBuffer]
    flow_to: Camera | tuple[Scene, Camera] | tuple[Scene, Camera, float] | None
    profile: bool
    fast_paths: bool


class _Effect(Field[Any]):
    def __init__(self, options: type[Part]) -> None:
        super().__init__()
        self.options = options

    def encode(self, part: Part, value: Any) -> dict[str, object]:
        if isinstance(value, bool | np.bool_ | None):
            value = self.options() if value else None
        elif not isinstance(value, self.options):
            raise TypeError(f"{self.name} must be True, False or gb.{self.options.__name__}(...), not {value!r}")
        return {self.name: value}


class _Only(Field[Any]):
    def encode(self, part: Part, value: Any) -> dict[str, object]:
        return {} if value is None else {"restricted": True, "only": parts(Node)(value, "only")}


class _Background(Field[Any]):
    def encode(self, part: Part, value: Any) -> dict[str, object]:
        if value is None:
            return {}
        if isinstance(value, str) or (
            not hasattr(value, "__fspath__") and _convert.numeric(value, "background").ndim < 2
        ):
            return {"background": _convert.color(value, "background")}
        return {"background_image": pixels_of(value, "background")}


class _Antialias(Field[Any]):
    def encode(self, part: Part, value: Any) -> dict[str, object]:
        if isinstance(value, str) and value == "fxaa":
            return {"fxaa": True}
        if isinstance(value, str) or value is True:
            raise ValueError(f'antialias must be None, "fxaa" or a number of samples, not {value!r}')
        return {} if value is None or value is False else super().encode(part, value)


class _FlowTo(Field[Any]):
    def encode(self, part: Part, value: Any) -> dict[str, object]:
        if isinstance(value, Camera | None):
            return {"flow_camera": value}
        kinds = [type(item) for item in value[:2]] if isinstance(value, tuple | list) and len(value) <= 3 else []
        if len(kinds) < 2 or not (issubclass(kinds[0], Scene) and issubclass(kinds[1], Camera)):
            raise TypeError("flow_to must be a Camera, (scene, camera) or (scene, camera, time)")
        time = _convert.number(value[2], "flow_to's time") if len(value) == 3 else None
        return {"flow_scene": value[0], "flow_camera": value[1], "flow_time": time}


def _prepass(value: object, name: str) -> object:
    return str(value) if isinstance(value, bool | np.bool_) else value


class CoreSettings(Part):
    """Settings as the C core has them."""

    _kind = "settings"
    pipeline = Field[str]()
    depth_prepass = Field[str](_prepass)
    only = _Only()
    background = _Background()
    pixel_lights = Field[int | None]()
    ssr = _Effect(SSR)
    ssao = _Effect(SSAO)
    bloom = _Effect(Bloom)
    antialias = _Antialias()
    tonemap = Field[str | None]()
    exposure = Field[float]()
    gbuffer_format = Field[str]()
    time = Field[float]()
    commands = Field[tuple[CommandBuffer, ...] | None](parts(CommandBuffer))
    flow_to = _FlowTo()
    profile = Field[bool]()
    fast_paths = Field[bool]()

    def __init__(self, settings: Mapping[str, Any]) -> None:
        known = Settings.__annotations__
        for name in settings.keys() - known.keys():
            guess = "".join(f"; did you mean {match!r}?" for match in difflib.get_close_matches(name, known, 1))
            if name in ("width", "height"):
                guess = f"; the size is the camera's, so give it there or use camera.resized({name}=...)."
            raise TypeError(f"unknown setting {name!r}{guess or '.'} The settings are: {', '.join(known)}")
        if settings:
            self.update(**settings)
