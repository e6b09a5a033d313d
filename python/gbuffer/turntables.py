"""A film of one turn around a scene."""

import os
from collections.abc import Iterable, Iterator
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from . import _convert, orbit
from ._convert import Array
from .camera import Camera
from .default_renderer import render_stream
from .display import colorize
from .scene import Scene
from .settings import Settings
from .storage.atomic import replacing

if TYPE_CHECKING:
    from typing_extensions import Unpack

MOST_FRAMES = 3600
MOST_FPS = {".gif": 50, ".mp4": 240}  # browsers slow down a GIF whose frames last under 20 ms


def _write_gif(path: Path, pictures: Iterable[Array], fps: float) -> None:
    images = map(Image.fromarray, pictures)
    next(images).save(path, "GIF", save_all=True, append_images=images, duration=10 * round(100 / fps), loop=0)


def _write_mp4(path: Path, pictures: Iterable[Array], fps: float) -> None:
    import av

    with path.open("wb") as file, av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", Fraction(fps).limit_denominator(1001), options={"crf": "18"})
        codec = stream.codec_context
        codec.pix_fmt = "yuv420p"  # what browsers play; it needs even sides
        for index, picture in enumerate(pictures):
            even = np.pad(picture, [(0, picture.shape[0] % 2), (0, picture.shape[1] % 2), (0, 0)], mode="edge")
            if index == 0:
                codec.height, codec.width = even.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(even, format="rgb24")))
        container.mux(stream.encode())


def _check_file(path: Path, fps: float, overwrite: bool) -> None:
    suffix = path.suffix.lower()
    if suffix not in MOST_FPS:
        raise ValueError(f"path must end in .gif or .mp4, not {path.name!r}")
    if not 0.1 <= fps <= MOST_FPS[suffix]:
        raise ValueError(f"fps must be from 0.1 to {MOST_FPS[suffix]} for a {suffix} file, not {fps}")
    if suffix == ".mp4" and find_spec("av") is None:
        raise ImportError('MP4 files need the av package: pip install "gbuffer[video]"')
    if path.exists() and not overwrite:
        raise FileExistsError(f"{path} exists; pass overwrite=True to replace it")
    if not path.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {path.parent} to write {path.name} in")


def _framing_every_side(scene: Scene, center: Array, up: Array) -> Camera:
    """The usual framing, from as far as the widest side needs."""
    first = Camera.framing(scene, up=up)
    sides = (Camera.framing(scene, azimuth_degrees=azimuth, up=up) for azimuth in range(0, 360, 10))
    distance = max(float(np.linalg.norm(side.position - center)) for side in sides)
    return orbit.moved(first, center + distance * first.pose[:3, 2] - first.position)


def _pictures(output: str, buffers: Iterator[Array]) -> Iterable[Array]:
    if output == "color":
        return buffers
    stack = list(buffers)  # coloured as one image, so that the range holds still
    return np.split(colorize(output, np.concatenate(stack)).pixels, len(stack))


def turntable(
    scene: Scene,
    path: str | os.PathLike[str],
    camera: Camera | None = None,
    *,
    output: str = "color",
    frames: int = 60,
    fps: float = 20,
    up: ArrayLike = (0, 1, 0),
    overwrite: bool = False,
    **settings: "Unpack[Settings]",
) -> Path:
    """Films one turn around the centre of the scene's bounds, counter-clockwise about `up`, and returns the path.

    `path` ends in .gif or .mp4. `camera` is the first view; the default, 640×480, sees the whole scene from every side.
    `output` is the buffer to show, with one colour range for the whole film. `settings` are those of `gb.render`.
    """
    path, axis, fps = Path(path), _convert.direction(up, "up"), _convert.number(fps, "fps")
    _check_file(path, fps, overwrite)
    if not isinstance(frames, int | np.integer) or not 1 <= frames <= MOST_FRAMES:
        raise ValueError(f"frames must be a whole number from 1 to {MOST_FRAMES}, not {frames!r}")
    if _convert.instance(output, str, "output") == "all":
        raise ValueError('output must name one buffer, such as "depth", not "all"')

    center = _convert.instance(scene, Scene, "scene").bounds.mean(axis=0)
    first = _framing_every_side(scene, center, axis) if camera is None else _convert.instance(camera, Camera, "camera")
    cameras = (orbit.turned(first, center, axis, 360 * index / frames) for index in range(frames))
    buffers = (frame[output] for frame in render_stream(scene, cameras, output, **settings))
    write = _write_gif if path.suffix.lower() == ".gif" else _write_mp4
    with replacing(path) as partial:
        write(partial, _pictures(output, buffers), fps)
    return path
