"""Cameras. They are immutable."""

import math
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _convert, _core, _intrinsics
from ._convert import Array
from ._part import Part
from .scene import Scene

if TYPE_CHECKING:
    from typing_extensions import Self

Model: TypeAlias = Literal["pinhole", "fisheye", "orthographic", "equirectangular"]

_FLIP_Y_AND_Z = np.array([1.0, -1.0, -1.0, 1.0])  # between view axes and OpenCV's
_FRAMING_FOV_DEGREES = 40.0
_FRAMING_FILL = 0.9


def _point(value: object, name: str) -> list[float]:
    if isinstance(value, tuple | list) and len(value) == 3 and all(isinstance(each, int | float) for each in value):
        return [_convert.number(each, name) for each in value]
    return list(_convert.shaped(value, name, (3,)).tolist())


def _aim(eye: ArrayLike, target: ArrayLike, up: ArrayLike) -> Array:
    return _core.look_at(_point(eye, "eye"), _point(target, "target"), _point(up, "up"))


def _pose(value: object, name: str) -> Array:
    return _convert.placed(_convert.numeric(value, name), name)


class Camera(Part):
    """A view of a scene: make one with `look_at`, `orthographic`, `from_opencv`, `from_pose`, `framing` or
    `equirectangular`.

    Points are (3,), in the world. `width` and `height` are in pixels, whose centres have integer coordinates. `near`
    and `far` are depths in scene units; left as None they clip nothing, at any scale.
    """

    _kind = "camera"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        raise TypeError(
            "make a camera with Camera.look_at, orthographic, from_opencv, from_pose, framing or equirectangular"
        )

    @classmethod
    def _make(
        cls, pose: Array, lens: dict[str, object], width: int, height: int, near: float | None, far: float | None
    ) -> "Self":
        camera = cls.__new__(cls)
        frame = {"width": width, "height": height, "near": near, "far": far}
        camera._set({**{name: _convert.plain(value, name) for name, value in frame.items()}, "pose": pose, **lens})
        return camera

    def _with(self, **fields: object) -> "Self":
        camera = self.__copy__()
        camera._set(fields)
        return camera

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        target: ArrayLike,
        up: ArrayLike = (0, 1, 0),
        *,
        fov_y_degrees: float = 60,
        width: int = 640,
        height: int = 480,
        near: float | None = None,
        far: float | None = None,
    ) -> "Self":
        """A perspective camera at `eye` that looks at `target`. `fov_y_degrees` spans the image's height."""
        return cls._make(
            _aim(eye, target, up), _intrinsics.from_fov(fov_y_degrees, width, height), width, height, near, far
        )

    @classmethod
    def orthographic(
        cls,
        eye: ArrayLike,
        target: ArrayLike,
        up: ArrayLike = (0, 1, 0),
        *,
        view_height: float,
        width: int = 640,
        height: int = 480,
        near: float | None = None,
        far: float | None = None,
    ) -> "Self":
        """A parallel camera whose image is `view_height` scene units high. Depth counts from `eye`'s plane."""
        if not _convert.number(view_height, "view_height") > 0:
            raise ValueError(f"view_height must be above 0, not {view_height}")
        lens = {**_intrinsics.centred(float(view_height), width, height), "is_orthographic": True}
        return cls._make(_aim(eye, target, up), lens, width, height, near, far)

    @classmethod
    def from_opencv(
        cls,
        K: ArrayLike,
        world_to_camera: ArrayLike,
        *,
        width: int,
        height: int,
        pixel_center: float = 0.0,
        distortion: ArrayLike | None = None,
        fisheye: bool = False,
        near: float | None = None,
        far: float | None = None,
    ) -> "Self":
        """A camera from (3, 3) intrinsics and a (4, 4) or (3, 4) matrix to OpenCV's axes: x right, y down, z forward.

        `pixel_center` is where K puts the first pixel's centre: 0 in OpenCV, 0.5 in COLMAP, nerfstudio and pyrender.
        `distortion` is OpenCV's (k1, k2, p1, p2[, k3[, k4, k5, k6]]), or with `fisheye` cv2.fisheye's (k1, k2, k3, k4).
        """
        extrinsics = _pose(world_to_camera, "world_to_camera")
        if abs(np.linalg.det(extrinsics)) < 1e-12:
            raise ValueError("world_to_camera must be rigid: a rotation and a translation")
        pose = np.linalg.inv(extrinsics) * _FLIP_Y_AND_Z
        lens = _intrinsics.from_matrix(K, pixel_center) | _intrinsics.from_coefficients(distortion, fisheye)
        return cls._make(pose, lens, width, height, near, far)

    @classmethod
    def equirectangular(
        cls,
        eye: ArrayLike,
        target: ArrayLike | None = None,
        up: ArrayLike = (0, 1, 0),
        *,
        width: int = 1024,
        height: int = 512,
        near: float | None = None,
        far: float | None = None,
    ) -> "Self":
        """A 360° by 180° panorama with `target` in the middle; without one, the direction -Z. Its depth is distance."""
        if target is None:
            pose = _aim((0, 0, 0), (0, 0, -1), up)
            pose[:3, 3] = _point(eye, "eye")
        else:
            pose = _aim(eye, target, up)
        return cls._make(pose, _intrinsics.all_around(width, height), width, height, near, far)

    @classmethod
    def from_pose(
        cls,
        camera_to_world: ArrayLike,
        *,
        width: int,
        height: int,
        fov_y_degrees: float | None = None,
        K: ArrayLike | None = None,
        pixel_center: float = 0.0,
        near: float | None = None,
        far: float | None = None,
    ) -> "Self":
        """A camera from a (4, 4) or (3, 4) pose with y up and z backward, as in pyrender and NeRF.

        Give either `fov_y_degrees`, or (3, 3) intrinsics `K` with their `pixel_center` (see `from_opencv`).
        """
        if fov_y_degrees is not None and K is None:
            lens = _intrinsics.from_fov(fov_y_degrees, width, height)
        elif K is not None and fov_y_degrees is None:
            lens = _intrinsics.from_matrix(K, pixel_center)
        else:
            raise ValueError("give either fov_y_degrees or K")
        return cls._make(_pose(camera_to_world, "camera_to_world"), lens, width, height, near, far)

    @classmethod
    def framing(
        cls,
        scene: Scene,
        *,
        azimuth_degrees: float = 30,
        elevation_degrees: float = 20,
        up: ArrayLike = (0, 1, 0),
        width: int = 640,
        height: int = 480,
        K: ArrayLike | None = None,
        pixel_center: float = 0.0,
    ) -> "Self":
        """A perspective camera that looks at the centre of a scene's bounds, from where it just sees them all.

        Azimuth 0 looks from +Z (from -Y if `up` is +Z), and turns counter-clockwise as seen from above. It sees 40°
        from top to bottom, unless given (3, 3) intrinsics `K` with their `pixel_center` (see `from_opencv`).
        """
        if K is None:
            lens = _intrinsics.from_fov(_FRAMING_FOV_DEGREES, width, height)
        else:
            lens = _intrinsics.from_matrix(K, pixel_center)
        turn = _orbit(azimuth_degrees, elevation_degrees, up)
        camera = cls._make(turn, lens, width, height, None, None)
        bounds = _convert.instance(scene, Scene, "scene").bounds
        center = bounds.mean(axis=0)
        corners = (np.stack(np.meshgrid(*bounds.T), axis=-1).reshape(-1, 3) - center) @ turn[:3, :3]
        fitting = _distance_to_see(corners, camera)
        turn[:3, 3] = center + turn[:3, 2] * (max(fitting, 1.1 * corners[:, 2].max()) or 1.0)
        return camera._with(pose=turn)

    @property
    def width(self) -> int:
        """Columns of pixels."""
        return int(self._get("width"))

    @property
    def height(self) -> int:
        """Rows of pixels."""
        return int(self._get("height"))

    @property
    def near(self) -> float | None:
        """The depth of the near plane, or None if it is automatic."""
        return self._get("near")  # type: ignore[no-any-return]

    @property
    def far(self) -> float | None:
        """The depth of the far plane, or None if it is automatic."""
        return self._get("far")  # type: ignore[no-any-return]

    @property
    def is_orthographic(self) -> bool:
        """Whether its rays are parallel."""
        return bool(self._get("is_orthographic"))

    @property
    def model(self) -> Model:
        """One of "pinhole" (with or without distortion), "fisheye", "orthographic" or "equirectangular"."""
        if self._get("lens") in ("fisheye", "equirectangular"):
            return self._get("lens")  # type: ignore[no-any-return]
        return "orthographic" if self.is_orthographic else "pinhole"

    @property
    def distortion(self) -> Array | None:
        """OpenCV's coefficients: (8,) for a distorted pinhole, (4,) for a fisheye, and otherwise None."""
        count = {"distorted": 8, "fisheye": 4}.get(self._get("lens"))
        return self._get("distortion")[:count] if count else None

    @property
    def pose(self) -> Array:
        """(4, 4) camera to world. View space has +X right and +Y up, and looks down -Z."""
        return self._get("pose")  # type: ignore[no-any-return]

    @property
    def position(self) -> Array:
        """(3,) the eye, in the world."""
        return self.pose[:3, 3]

    @property
    def view(self) -> Array:
        """(4, 4) world to view space."""
        pose, view = self.pose, np.eye(4)
        view[:3, :3] = pose[:3, :3].T
        view[:3, 3] = -pose[:3, 3] @ pose[:3, :3]
        return _convert.read_only(view)

    @property
    def projection(self) -> Array:
        """(4, 4) view space to clip space, reversed-Z: depth 1 at the near plane and 0 at the far one, +Y up."""
        return _convert.read_only(_core.projection(self))

    def to_opencv(self) -> tuple[Array, Array]:
        """Returns (K, world_to_camera), (3, 3) and (4, 4), with pixel centres at integers. See `distortion` too."""
        if self.model in ("orthographic", "equirectangular"):
            raise ValueError(f"OpenCV has no {self.model} camera; use camera.view and camera.project")
        return intrinsics_of(self), _FLIP_Y_AND_Z[:, None] * self.view

    def resized(self, *, width: int | None = None, height: int | None = None) -> "Self":
        """The same view in other numbers of pixels, as if its picture were resized. One side alone keeps the shape."""
        if width is None and height is None:
            raise TypeError("resized needs a width, a height or both")
        if width is None:
            width = max(1, round(self.width * _convert.number(height, "height") / self.height))
        if height is None:
            height = max(1, round(self.height * _convert.number(width, "width") / self.width))
        camera = self._with(width=_convert.plain(width, "width"), height=_convert.plain(height, "height"))
        across, down = camera.width / self.width, camera.height / self.height
        (fx, skew, cx), (_, fy, cy), _ = intrinsics_of(self).tolist()
        center = {"cx": (cx + 0.5) * across - 0.5, "cy": (cy + 0.5) * down - 0.5}
        return camera._with(fx=fx * across, fy=fy * down, skew=skew * across, **center)

    def update(self, **properties: Any) -> None:
        """Raises TypeError: a camera is immutable."""
        raise TypeError("a camera is immutable; make another, or use camera.resized(width=...)")

    def stereo(self, baseline: float) -> tuple["Self", "Self"]:
        """The (left, right) cameras of a rectified pair around this one, `baseline` scene units apart along its X."""
        if not _convert.number(baseline, "baseline") > 0:
            raise ValueError(f"baseline must be above 0, not {baseline}")
        shift = np.outer(self.pose[:, 0], (0, 0, 0, float(baseline) / 2))
        return self._with(pose=self.pose - shift), self._with(pose=self.pose + shift)

    def project(self, points: ArrayLike) -> Array:
        """(..., 3) world points to (..., 3) float64: column, row and depth.

        Depth is negative behind the camera, except that at 180° or wider it is distance.
        """
        world = _convert.contiguous(points, "points", np.float64)
        if world.shape[-1:] != (3,):
            raise ValueError(f"points must have shape (..., 3), not {world.shape}")
        projected = np.empty_like(world)
        _core.project(self, world, projected)
        return projected

    def __repr__(self) -> str:
        extras = [name for name in ("distortion", "near", "far") if getattr(self, name) is not None]
        return self._describe("position", "width", "height", *["model"] * (self.model != "pinhole"), *extras)


def intrinsics_of(camera: Camera) -> Array:
    """K, for any model: focal lengths are pixels per unit if it is orthographic, and per radian in a panorama."""
    fx, fy, cx, cy, skew = (camera._get(name) for name in ("fx", "fy", "cx", "cy", "skew"))
    return np.array([[fx, skew, cx], [0, fy, cy], [0, 0, 1]])


def camera_of(
    model: Model,
    pose: ArrayLike,
    K: ArrayLike | None,
    distortion: ArrayLike | None,
    *,
    width: int,
    height: int,
    near: float | None,
    far: float | None,
) -> Camera:
    """A camera of any model, from what its properties and `intrinsics_of` give. A panorama needs no `K`."""
    if model == "equirectangular":
        lens = _intrinsics.all_around(width, height)
    elif K is None:
        raise ValueError(f"a {model} camera needs K")
    else:
        lens = _intrinsics.from_matrix(K, 0) | _intrinsics.from_coefficients(distortion, model == "fisheye")
    lens["is_orthographic"] = model == "orthographic"
    return Camera._make(_pose(pose, "pose"), lens, width, height, near, far)


def _distance_to_see(points: Array, camera: Camera) -> float:
    """How far back along its +Z a camera must stand to see these (N, 3) points, which are in its own axes."""
    (fx, skew, cx), (_, fy, cy), _ = intrinsics_of(camera)
    before = np.array([cx, cy]) + 0.5  # pixels to the left of the principal point, and above it
    after = (camera.width, camera.height) - before
    if min(*before, *after) <= 0:
        raise ValueError(
            f"K's principal point ({cx:g}, {cy:g}) is outside the {camera.width}×{camera.height} image; "
            "give the width and height that K belongs to"
        )
    x, y, z = points.T
    offsets = np.column_stack([x - skew / fx * y, -y])
    slopes = _FRAMING_FILL * np.where(offsets < 0, before, after) / (fx, fy)
    return float((np.abs(offsets) / slopes + z[:, None]).max())


def _orbit(azimuth_degrees: float, elevation_degrees: float, up: ArrayLike) -> Array:
    """The pose at the origin of a camera that looks from these angles."""
    azimuth = math.radians(_convert.number(azimuth_degrees, "azimuth_degrees"))
    elevation = math.radians(_convert.number(elevation_degrees, "elevation_degrees"))
    above = _convert.direction(up, "up")
    front = np.cross((1, 0, 0), above) if abs(above[0]) < 0.9 else np.array([0.0, 0.0, 1.0]) - above * above[2]
    front /= np.linalg.norm(front)
    level = front * math.cos(azimuth) + np.cross(above, front) * math.sin(azimuth)
    cosine, sine = math.cos(elevation), math.sin(elevation)
    return _aim((0, 0, 0), -(level * cosine + above * sine), above * cosine - level * sine)
