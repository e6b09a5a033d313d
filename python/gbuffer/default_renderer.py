"""The module-level functions, and the renderer behind them, which is made on first use."""

import contextlib
import inspect
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from numpy.typing import ArrayLike

from ._convert import Array
from .batch import Destinations, Frames, each_camera
from .camera import Camera
from .commands import BlurMethod
from .debugger import Capture
from .errors import DeviceError
from .frame import Frame
from .job import Job, Outputs
from .renderer import DEFAULT_OUTPUTS, Renderer
from .scene import Scene
from .settings import CoreSettings, Settings
from .texture import ImageLike

if TYPE_CHECKING:
    from typing_extensions import Unpack

Function = TypeVar("Function", bound=Callable[..., Any])

_defaults: dict[int, Renderer] = {}
_nesting = threading.local()


def _with_method_docstring(function: Function) -> Function:
    """So that `help(gb.render)` says all that `help(gb.Renderer.render)` does."""
    function.__doc__ = f"{inspect.getdoc(getattr(Renderer, function.__name__))}\n\nThis is {function.__doc__}"
    return function


@contextlib.contextmanager
def default_renderer() -> Iterator[Renderer]:
    """The renderer of the module-level functions. Inside `cmd.edit` it is another one, since the first is busy."""
    depth = getattr(_nesting, "depth", 0)
    renderer = _defaults.get(depth) or _defaults.setdefault(depth, Renderer())
    _nesting.depth = depth + 1
    try:
        yield renderer
    except DeviceError:
        _defaults.pop(depth, None)  # its context may be lost
        raise
    finally:
        _nesting.depth = depth


@_with_method_docstring
def render(scene: Scene, camera: Camera, outputs: Outputs = DEFAULT_OUTPUTS, **settings: "Unpack[Settings]") -> Frame:
    """`Renderer.render` on the default renderer."""
    with default_renderer() as renderer:
        return renderer.render(scene, camera, outputs, **settings)


@_with_method_docstring
def render_batch(
    scene: Scene,
    cameras: Iterable[Camera],
    outputs: Outputs = DEFAULT_OUTPUTS,
    *,
    out: Destinations | None = None,
    **settings: "Unpack[Settings]",
) -> Frames:
    """`Renderer.render_batch` on the default renderer."""
    with default_renderer() as renderer:
        return renderer.render_batch(scene, cameras, outputs, out=out, **settings)


@_with_method_docstring
def render_stream(
    scene: Scene, cameras: Iterable[Camera], outputs: Outputs = DEFAULT_OUTPUTS, **settings: "Unpack[Settings]"
) -> Iterator[Frame]:
    """`Renderer.render_stream` on the default renderer."""
    job = Job(scene, outputs, CoreSettings(settings))

    def draw(camera: Camera) -> Frame:
        with default_renderer() as renderer:
            return job.render(renderer._handle, camera)

    return map(draw, each_camera(cameras))


@_with_method_docstring
def blur(image: ArrayLike, sigma: float, method: BlurMethod = "gaussian") -> Array:
    """`Renderer.blur` on the default renderer."""
    with default_renderer() as renderer:
        return renderer.blur(image, sigma, method)


@_with_method_docstring
def relight(
    scene: Scene,
    camera: Camera,
    *,
    depth: ArrayLike,
    normal: ArrayLike,
    albedo: ArrayLike,
    specular: ArrayLike | None = None,
    roughness: ArrayLike | None = None,
    emission: ArrayLike | None = None,
    occlusion: ArrayLike | None = None,
    outputs: Outputs = DEFAULT_OUTPUTS,
    **settings: "Unpack[Settings]",
) -> Frame:
    """`Renderer.relight` on the default renderer."""
    with default_renderer() as renderer:
        return renderer.relight(
            scene,
            camera,
            depth=depth,
            normal=normal,
            albedo=albedo,
            specular=specular,
            roughness=roughness,
            emission=emission,
            occlusion=occlusion,
            outputs=outputs,
            **settings,
        )


@_with_method_docstring
def shadertoy(glsl: str, *, width: int, height: int, time: float = 0.0, channels: Sequence[ImageLike] = ()) -> Array:
    """`Renderer.shadertoy` on the default renderer."""
    with default_renderer() as renderer:
        return renderer.shadertoy(glsl, width=width, height=height, time=time, channels=channels)


@_with_method_docstring
def capture(scene: Scene, camera: Camera, **settings: "Unpack[Settings]") -> Capture:
    """`Renderer.capture` on the default renderer."""
    with default_renderer() as renderer:
        return renderer.capture(scene, camera, **settings)
