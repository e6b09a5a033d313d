"""Cameras in NeRF-style transforms.json files: camera-to-world matrices in OpenGL axes, pixel centres at 0.5."""

import json
import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
from PIL import Image

from gbuffer import _convert
from gbuffer.camera import Camera, Model
from gbuffer.errors import LoadError
from gbuffer.storage.atomic import write_json
from gbuffer.storage.camera_record import CameraRecord, camera_from, record_of

ANGLES = {"camera_angle_x", "camera_angle_y"}
PIXEL_CENTER = 0.5
# COLMAP's and nerfstudio's names, the one that we write first.
MODEL_NAMES: dict[Model, tuple[str, ...]] = {
    "pinhole": ("OPENCV", "FULL_OPENCV", "PINHOLE", "SIMPLE_PINHOLE", "RADIAL", "SIMPLE_RADIAL"),
    "fisheye": ("OPENCV_FISHEYE",),
    "orthographic": ("ORTHOPHOTO",),
    "equirectangular": ("EQUIRECTANGULAR",),
}
COEFFICIENTS = {"pinhole": ("k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"), "fisheye": ("k1", "k2", "k3", "k4")}

Positive = Annotated[float, msgspec.Meta(gt=0)]
Radians = Annotated[float, msgspec.Meta(gt=0, lt=math.pi)]


class _Entry(msgspec.Struct):
    """One frame's keys, with those at the top of the file filling in for any that it lacks."""

    transform_matrix: list[list[float]]
    file_path: str = ""
    camera_model: str = "OPENCV"
    is_fisheye: bool = False
    w: Annotated[int, msgspec.Meta(gt=0)] | None = None
    h: Annotated[int, msgspec.Meta(gt=0)] | None = None
    fl_x: Positive | None = None
    fl_y: Positive | None = None
    camera_angle_x: Radians | None = None
    camera_angle_y: Radians | None = None
    cx: float | None = None
    cy: float | None = None
    skew: float = 0.0
    k1: float = 0.0
    k2: float = 0.0
    k3: float = 0.0
    k4: float = 0.0
    k5: float = 0.0
    k6: float = 0.0
    p1: float = 0.0
    p2: float = 0.0

    def __post_init__(self) -> None:
        self.camera_model = self.camera_model.strip().upper()


def _entry(shared: dict[str, Any], frame: dict[str, Any]) -> _Entry:
    """A null counts as absent. A frame's own angle replaces the shared focal lengths of both axes."""
    shared, frame = _convert.given(**shared), _convert.given(**frame)
    if frame.keys() & ANGLES:
        shared = {key: value for key, value in shared.items() if key not in {"fl_x", "fl_y", *ANGLES}}
    return msgspec.convert(shared | frame, _Entry, strict=False)


def _model(entry: _Entry) -> Model:
    for model, names in MODEL_NAMES.items():
        if entry.camera_model in names:
            return "fisheye" if entry.is_fisheye else model
    known = ", ".join(name for names in MODEL_NAMES.values() for name in names)
    raise ValueError(f"camera_model is {entry.camera_model!r}, which is not one of {known}")


def _stated_size(entry: _Entry, folder: Path) -> tuple[int, int] | None:
    """The size that the entry gives, or else that of its picture. The first NeRF data sets leave out ".png"."""
    if entry.w and entry.h:
        return entry.w, entry.h
    relative = entry.file_path.replace("\\", "/")
    for path in filter(Path.is_file, (folder / relative, folder / f"{relative}.png")):
        with Image.open(path) as image:
            return image.size
    return None


def _intrinsics(entry: _Entry, stated: tuple[int, int], size: tuple[int, int]) -> list[list[float]]:
    """OpenCV's K at `size`, from an entry that describes an image of the `stated` size."""

    def focal(length: float | None, angle: float | None, pixels: int) -> float | None:
        return length or (angle and pixels / 2 / math.tan(angle / 2))

    fx, fy = focal(entry.fl_x, entry.camera_angle_x, stated[0]), focal(entry.fl_y, entry.camera_angle_y, stated[1])
    either = fx or fy
    if not either:
        raise ValueError("it has no focal length: give fl_x or camera_angle_x")
    cx, cy = stated[0] / 2 if entry.cx is None else entry.cx, stated[1] / 2 if entry.cy is None else entry.cy
    x, y = size[0] / stated[0], size[1] / stated[1]
    return [
        [x * (fx or either), x * entry.skew, x * cx - PIXEL_CENTER],
        [0.0, y * (fy or either), y * cy - PIXEL_CENTER],
        [0.0, 0.0, 1.0],
    ]


def _distortion(entry: _Entry, model: Model) -> list[float] | None:
    if model == "pinhole" and entry.k4 and entry.camera_model != "FULL_OPENCV":
        raise ValueError(
            'k4 means different things to different tools: set camera_model to "FULL_OPENCV" if it is '
            'OpenCV\'s rational coefficient, or to "OPENCV_FISHEYE"'
        )
    coefficients = [getattr(entry, name) for name in COEFFICIENTS.get(model, ())]
    return coefficients if any(coefficients) or model == "fisheye" else None


def _camera(entry: _Entry, folder: Path, size: tuple[int, int] | None) -> Camera:
    stated = _stated_size(entry, folder) or size
    if stated is None:
        raise ValueError("it has no w and h, and its picture is not there; give width and height (--size)")
    model, size = _model(entry), size or stated
    intrinsics = None if model == "equirectangular" else _intrinsics(entry, stated, size)
    return camera_from(CameraRecord(model, *size, entry.transform_matrix, intrinsics, _distortion(entry, model)))


def read_transforms(
    path: str | os.PathLike[str], *, width: int | None = None, height: int | None = None
) -> list[Camera]:
    """The cameras of a transforms.json as NeRF, instant-ngp and nerfstudio write it, in the file's order.

    Their size in pixels is the file's `w` and `h`, or else that of each frame's picture. With `width` and `height`,
    they have that size, and intrinsics scaled to keep the same field of view.
    """
    path = Path(path)
    if (width is None) != (height is None):
        raise ValueError("give both width and height, or neither")
    size = None if width is None or height is None else (width, height)
    try:
        # Python's own parser, since scripts leave NaN under keys that are not read here.
        shared = msgspec.convert(json.loads(path.read_bytes()), dict[str, Any])
        frames = msgspec.convert(
            shared.pop("frames", None), Annotated[list[dict[str, Any]], msgspec.Meta(min_length=1)]
        )
    except (msgspec.ValidationError, ValueError, RecursionError) as error:
        raise LoadError(f'{path} must be JSON with a list of "frames": {error}') from error
    shared = {key: shared[key] for key in _Entry.__struct_fields__ if key in shared}
    cameras = []
    for index, frame in enumerate(frames):
        try:
            cameras.append(_camera(_entry(shared, frame), path.parent, size))
        except (msgspec.ValidationError, ValueError, OSError) as error:
            raise LoadError(f"{path}, frame {index}: {error}") from error
    return cameras


def _lens(record: CameraRecord) -> dict[str, object]:
    """Every key of a frame but its pose and its picture."""
    keys: dict[str, object] = {"camera_model": MODEL_NAMES[record.model][0], "w": record.width, "h": record.height}
    if record.K:
        (fx, skew, cx), (_, fy, cy), _ = record.K
        keys |= {"fl_x": fx, "fl_y": fy, "cx": cx + PIXEL_CENTER, "cy": cy + PIXEL_CENTER}
        keys |= {"skew": skew} if skew else {}
        keys |= {"camera_angle_x": 2 * math.atan(record.width / 2 / fx)} if record.model == "pinhole" else {}
    coefficients = record.distortion or []
    if any(coefficients[5:]):
        keys["camera_model"] = "FULL_OPENCV"
    return keys | dict(zip(COEFFICIENTS.get(record.model, ()), coefficients, strict=False))


def write_transforms(
    path: str | os.PathLike[str], cameras: Sequence[Camera], file_paths: Sequence[str], *, overwrite: bool = False
) -> None:
    """Write `cameras`, each with the path of its picture relative to the file.

    Intrinsics stand once at the top if all cameras share them, and otherwise in each frame.
    """
    if len(cameras) != len(file_paths) or not cameras:
        raise ValueError(
            f"give one or more cameras, and a file path for each; got {len(cameras)} and {len(file_paths)}"
        )
    if not overwrite and os.path.lexists(path):
        raise FileExistsError(f"{path} exists; choose another name, or pass overwrite=True")
    records = [record_of(camera) for camera in cameras]
    lenses = [_lens(record) for record in records]
    shared = {
        key: value
        for key, value in lenses[0].items()
        if key == "camera_model" or lenses.count(lenses[0]) == len(lenses)
    }
    frames = [
        {"file_path": file_path, "transform_matrix": record.pose}
        | dict(item for item in lens.items() if item not in shared.items())
        for file_path, record, lens in zip(file_paths, records, lenses, strict=True)
    ]
    write_json(Path(path), shared | {"frames": frames})
