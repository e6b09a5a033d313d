"""The module-level functions, and the renderer behind them, which is made on first use."""

import contextlib
import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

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

_defaults: dict[int, Renderer] = {}
_nesting = threading.local()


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


def render(scene: Scene, camera: Camera, outputs: Outputs = DEFAULT_OUTPUTS, **settings: "Unpack[Settings]") -> Frame:
    """`Renderer.render` on a default renderer, which is made on first use."""
    with default_renderer() as renderer:
        return renderer.render(scene, camera, outputs, **settings)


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


def render_stream(
    scene: Scene, cameras: Iterable[Camera], outputs: Outputs = DEFAULT_OUTPUTS, **settings: "Unpack[Settings]"
) -> Iterator[Frame]:
    """`Renderer.render_stream` on the default renderer."""
    job = Job(scene, outputs, CoreSettings(settings))

    def draw(camera: Camera) -> Frame:
        with default_renderer() as renderer:
            return job.render(renderer._handle, camera)

    return map(draw, each_camera(cameras))


def blur(image: ArrayLike, sigma: float, method: BlurMethod = "gaussian") -> Array:
    """`Renderer.blur` on the default renderer."""
    with default_renderer() as renderer:
        return renderer.blur(image, sigma, method)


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


def shadertoy(glsl: str, *, width: int, height: int, time: float = 0.0, channels: Sequence[ImageLike] = ()) -> Array:
    """`Renderer.shadertoy` on the default renderer."""
    with default_renderer() as renderer:
        return renderer.shadertoy(glsl, width=width, height=height, time=time, channels=channels)


def capture(scene: Scene, camera: Camera, **settings: "Unpack[Settings]") -> Capture:
    """`Renderer.capture` on the default renderer."""
    with default_renderer() as renderer:
        return renderer.capture(scene, camera, **settings)
