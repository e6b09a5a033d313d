"""A camera as plain values that JSON holds exactly."""

import math
from typing import Literal

import msgspec

from gbuffer.camera import Camera, _all_around, _from_coefficients, _pose
from gbuffer.camera import Model as Model


class CameraRecord(msgspec.Struct):
    """`pose` is camera-to-world in view axes. `K` and `distortion` are OpenCV's, with pixel centres at integers."""

    model: Model
    width: int
    height: int
    pose: list[list[float]]
    K: list[list[float]] | None = None
    distortion: list[float] | None = None
    near: float | None = None
    far: float | Literal["inf"] | None = None


def record_of(camera: Camera) -> CameraRecord:
    """Everything that defines `camera`."""
    return CameraRecord(
        model=camera.model,
        width=camera.width,
        height=camera.height,
        pose=camera.pose.tolist(),
        K=None if camera.model == "equirectangular" else camera._intrinsics.tolist(),
        distortion=None if camera.distortion is None else camera.distortion.tolist(),
        near=camera.near,
        far="inf" if camera.far == math.inf else camera.far,
    )


def camera_from(record: CameraRecord) -> Camera:
    """The camera that `record` describes; ValueError if there is none."""
    far = math.inf if record.far == "inf" else record.far
    if record.model == "equirectangular":
        lens = _all_around(record.width, record.height)
        return Camera._make(_pose(record.pose, "pose"), lens, record.width, record.height, record.near, far)
    camera = Camera.from_pose(
        record.pose, width=record.width, height=record.height, K=record.K, near=record.near, far=far
    )
    return camera._with(
        is_orthographic=record.model == "orthographic",
        **_from_coefficients(record.distortion, record.model == "fisheye"),
    )
