"""A device, and all that it can be asked to draw."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from . import _convert, _core
from ._convert import Array
from .arrays.blur import blur_on
from .arrays.relight import relight_on
from .arrays.shadertoy import shadertoy_on
from .batch import Destinations, Frames, draw_batch, each_camera
from .camera import Camera
from .commands import BlurMethod
from .debugger import Capture, capture_on
from .device import Device, open_device
from .environment import ReflectionProbe
from .frame import Frame
from .job import Job, Outputs
from .lights import Light
from .scene import Scene
from .settings import CoreSettings, Settings
from .texture import ImageLike

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

DEFAULT_OUTPUTS = ("color", "depth")


class Renderer:
    """One device, with the meshes, textures, shaders and shadow maps that it has been given.

    Any thread may use it, and calls take turns. Renderers never affect one another.

    Args:
        device: "auto" (a GPU if one works), "gpu", "cpu", "cuda:N" in CUDA's own numbering, or one of `gb.devices()`.

    Attributes:
        device: the `gb.Device` that it opened.
    """

    def __init__(self, device: str | Device = "auto") -> None:
        self._handle, self.device = open_device(device)

    def render(
        self, scene: Scene, camera: Camera, outputs: Outputs = DEFAULT_OUTPUTS, **settings: "Unpack[Settings]"
    ) -> Frame:
        """Draws a scene, and returns a Frame of arrays with the camera's (height, width).

        Args:
            outputs: a name, several, or "all". `help(gb.Frame)` lists them, with their units and shapes.
            settings: such as `ssr=True` or `antialias=4`. `help(gb.Settings)` lists them.
        """
        return Job(scene, outputs, CoreSettings(settings)).render(self._handle, camera)

    def render_batch(
        self,
        scene: Scene,
        cameras: Iterable[Camera],
        outputs: Outputs = DEFAULT_OUTPUTS,
        *,
        out: Destinations | None = None,
        **settings: "Unpack[Settings]",
    ) -> Frames:
        """Draws one snapshot from N cameras of one size. `frames[i]` is a Frame, and `frames.depth` is (N, H, W).

        `out` maps outputs to (N, ...) arrays to fill, or is an earlier batch. A batch has at most 100,000 views and
        allocates at most 8 GiB; `render_stream` has no limit.
        """
        return draw_batch(self._handle, Job(scene, outputs, CoreSettings(settings)), cameras, out)

    def render_stream(
        self,
        scene: Scene,
        cameras: Iterable[Camera],
        outputs: Outputs = DEFAULT_OUTPUTS,
        **settings: "Unpack[Settings]",
    ) -> Iterator[Frame]:
        """Takes a snapshot now, and draws each camera when its Frame is asked for. Cameras may differ in size."""
        job = Job(scene, outputs, CoreSettings(settings))
        return (job.render(self._handle, camera) for camera in each_camera(cameras))

    def shadow_maps(self, scene: Scene, camera: Camera, light: Light, **settings: "Unpack[Settings]") -> Array:
        """A light's shadow maps for this view: (layers, size, size) float32 depth from the light, 0 where empty.

        A directional light has one layer for each cascade, coarsest first, with depth from just before the nearest
        caster; those that the view does not need are empty. A point light, or a spot light wider than 60°, has six:
        +X, -X, +Y, -Y, +Z, -Z. Any other spot light has one.
        """
        return self._inspect(scene, camera, "shadow_maps", _convert.instance(light, Light, "light"), settings)

    def probe_faces(self, scene: Scene, probe: ReflectionProbe, **settings: "Unpack[Settings]") -> Array:
        """What a probe captured: (6, size, size, 3) float32 radiance, in the order +X, -X, +Y, -Y, +Z, -Z."""
        camera = Camera.look_at((0, 0, 0), (0, 0, -1), width=1, height=1)
        return self._inspect(scene, camera, "probe_faces", _convert.instance(probe, ReflectionProbe, "probe"), settings)

    def blur(self, image: ArrayLike, sigma: float, method: BlurMethod = "gaussian") -> Array:
        """Blurs an (H, W) or (H, W, 1 to 4) image by `sigma` pixels. It filters the stored values, and edges repeat.

        uint8 comes back as uint8, and everything else as float32. `method` is "gaussian", "box", "mip" or "kawase".
        """
        return blur_on(self._handle, image, sigma, method)

    def relight(
        self,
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
        """Lights a G-buffer of your own with a scene's lights. The scene's objects cast shadows, but are not drawn.

        The arrays have the units and shapes of the outputs of the same names; pixels are empty where `depth` is 0 or
        not finite. Any but `depth` may be one value for all pixels. The defaults are those of `gb.Material`.
        """
        buffers = {"depth": depth, "normal": normal, "albedo": albedo, "specular": specular, "roughness": roughness}
        buffers |= {"emission": emission, "occlusion": occlusion}
        return relight_on(self._handle, scene, camera, buffers, outputs, settings)

    def shadertoy(
        self, glsl: str, *, width: int, height: int, time: float = 0.0, channels: Sequence[ImageLike] = ()
    ) -> Array:
        """Runs a single-pass Shadertoy shader, and returns (H, W, 4) float32 with row 0 on top.

        `channels` are up to four images or `gb.Texture`s, for `iChannel0` to `iChannel3`.
        """
        return shadertoy_on(self._handle, glsl, width, height, time, channels)

    def capture(self, scene: Scene, camera: Camera, **settings: "Unpack[Settings]") -> Capture:
        """Renders every output, and keeps each step's time and the buffers as they stood after it."""
        return capture_on(self._handle, scene, camera, settings)

    def _inspect(self, scene: Scene, camera: Camera, output: str, subject: object, settings: Settings) -> Array:
        core_settings = CoreSettings(settings)
        core_settings._write({"inspect": subject})
        return Job(scene, output, core_settings).render(self._handle, camera)[output]

    def close(self) -> None:
        """Frees the device. Later calls raise `gb.Error`; closing again is harmless."""
        _core.close_renderer(self._handle)

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        raise TypeError("a Renderer cannot be pickled; send the scene, and make a Renderer in the other process")

    def __repr__(self) -> str:
        return f"Renderer({self.device.name!r})"
