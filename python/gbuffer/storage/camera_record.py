"""A camera as plain values that JSON holds exactly."""

import math
from typing import Literal

import msgspec

from gbuffer.camera import Camera, Model, camera_of, intrinsics_of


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
        K=None if camera.model == "equirectangular" else intrinsics_of(camera).tolist(),
        distortion=None if camera.distortion is None else camera.distortion.tolist(),
        near=camera.near,
        far="inf" if camera.far == math.inf else camera.far,
    )


def camera_from(record: CameraRecord) -> Camera:
    """The camera that `record` describes; ValueError if there is none."""
    far = math.inf if record.far == "inf" else record.far
    model, pose, K, distortion = record.model, record.pose, record.K, record.distortion
    return camera_of(model, pose, K, distortion, width=record.width, height=record.height, near=record.near, far=far)
