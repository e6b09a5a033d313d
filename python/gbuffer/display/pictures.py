"""Which colour map and range suit each buffer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from gbuffer._convert import Array
from gbuffer.display.colormaps import DUSK, GREY, SEA, along, distinct, hue, srgb

RAMP_STEPS = 4 * 255  # finer than bytes, with every grey among them
LOGARITHMIC_RATIO = 10  # distances that span more than this factor are shown on a log scale


@dataclass(frozen=True)
class Picture:
    """A buffer made visible: `pixels` is (H, W, 3) uint8 sRGB, and `legend` says what its colours mean.

    Where one number became a colour, `ramp` holds the (N, 3) colours from the legend's first value to its last.
    """

    pixels: Array
    legend: str
    ramp: Array | None = None

    def __repr__(self) -> str:
        return f"Picture({self.pixels.shape[1]}×{self.pixels.shape[0]}: {self.legend})"


def _picture(colors: Array, legend: str, *, shown: Array | None = None) -> Picture:
    """Colours in 0..1 as a Picture that is black where they are NaN or not `shown`."""
    pixels = _to_bytes(colors)
    return Picture(pixels if shown is None else pixels * shown[..., None], legend)


def _to_bytes(colors: Array) -> Array:
    """NaN becomes 0."""
    scaled = np.fmax(colors, 0)
    np.minimum(scaled, 1, out=scaled)
    scaled *= 255
    return np.rint(scaled, out=scaled).astype(np.uint8)


def _ramped(fractions: Array, ramp: Array, legend: str, shown: Array | bool = True) -> Picture:
    """Fractions of the way along a ramp as a Picture that is black where they are NaN or not `shown`."""
    palette = _to_bytes(np.vstack([along(ramp, np.linspace(0, 1, RAMP_STEPS + 1)), (0, 0, 0)]))
    steps = np.where(shown & ~np.isnan(fractions), np.rint(RAMP_STEPS * np.clip(fractions, 0, 1)), -1)
    return Picture(palette.take(steps.astype(np.intp), axis=0), legend, ramp)


def _empty(values: Array) -> Picture:
    return Picture(np.zeros((*values.shape[:2], 3), np.uint8), "empty")


def _rgb(values: Array) -> Array:
    """The first three channels, with zeros for any that are missing."""
    missing = 3 - values.shape[2]
    return np.pad(values, ((0, 0), (0, 0), (0, missing))) if missing > 0 else values[..., :3]


def _short(value: float) -> str:
    return f"{value:.0f}" if 100 <= abs(value) < 1e7 else f"{value + 0.0:.3g}"  # never "-0"


def _span(low: float, high: float) -> str:
    return f"{_short(low)} to {_short(high)}"


def _fractions(values: Array, low: float | Array, high: float | Array) -> Array:
    """Where `values` lie between `low` and `high`; the middle, if those are equal."""
    low, high = np.asarray(low, float), np.asarray(high, float)  # their difference may overflow float32
    return np.where(high > low, (values - low) / (high - low), 0.5)


def _unit(values: Array) -> Picture:
    return _ramped(values, GREY, "0 to 1")


def _scalar(values: Array) -> Picture:
    finite = np.isfinite(values)
    if not finite.any():
        return _empty(values)
    low, high = values[finite].min(), values[finite].max()
    return _ramped(_fractions(values, low, high), SEA, _span(low, high), finite)


def _distance(values: Array, ramp: Array = DUSK) -> Picture:
    covered = np.isfinite(values) & (values > 0)
    if not covered.any():
        return _empty(values)
    low, high = values[covered].min(), np.percentile(values[covered], 99)  # a horizon must not use up the ramp
    legend = _span(low, high)
    if high > LOGARITHMIC_RATIO * low:
        values, low, high, legend = np.log(values), np.log(low), np.log(high), f"{legend}, log"
    return _ramped(_fractions(values, low, high), ramp, legend, covered)


def _raw_depth(values: Array) -> Picture:
    picture = _distance(values)
    return picture if picture.ramp is None else replace(picture, legend=f"{picture.legend}, reversed")


def _vectors(values: Array) -> Picture:
    """Each channel stretched over its own range, but for outliers."""
    values = _rgb(values)
    finite = np.asarray(np.isfinite(values).all(axis=-1))
    if not finite.any():
        return _empty(values)
    low, high = np.percentile(values[finite], (2, 98), axis=0)
    high = np.maximum(high, low + 1e-4 * (high - low).max())  # or rounding noise in a flat axis would be stretched
    return _picture(_fractions(values, low, high), f"each channel, within {_span(low.min(), high.max())}", shown=finite)


def _normal(values: Array) -> Picture:
    return _picture(_rgb(values) / 2 + 0.5, "xyz, -1 to 1", shown=(values != 0).any(axis=-1))


def _stored(values: Array) -> Picture:
    return _picture(_rgb(values), "0 to 1")


def _bytes(values: Array, legend: str = "sRGB") -> Picture:
    return _picture(_rgb(values) / 255, legend)


def _light(values: Array) -> Picture:
    values = _rgb(values)
    peak = values.max(initial=0, where=np.isfinite(values))
    return _picture(srgb(values), f"linear, peak {_short(peak)}")


def _reflection(values: Array) -> Picture:
    return replace(_light(values[..., :3] * values[..., -1:]), legend="radiance x confidence")


def _uv(values: Array) -> Picture:
    return _picture(_rgb(np.where((values < 0) | (values > 1), values % 1, values)), "0 to 1, repeating")


def _hit(values: Array) -> Picture:
    height, width, _ = values.shape
    return _picture(_rgb(values[..., :2] / (width, height)), "column, row")


def _flow(values: Array) -> Picture:
    dx, dy = values[..., 0], values[..., 1]
    speed = np.hypot(dx, dy)
    fastest = speed.max(initial=0, where=np.isfinite(speed))
    colors = hue(np.arctan2(dy, dx) / (2 * np.pi)) * np.sqrt(speed / (fastest or 1))[..., None]
    return _picture(colors, f"hue is direction; up to {_short(fastest)} px")


def _ids(values: Array, *, empty: int) -> Picture:
    ids = np.unique(values)
    palette = _to_bytes(distinct(ids.astype(float))) * (ids != empty)[:, None]
    return Picture(palette.take(np.searchsorted(ids, values), axis=0), f"{np.count_nonzero(ids != empty)} distinct")


Style = Callable[[Array], Picture]

SCALAR_STYLES: dict[str, Style] = {
    **dict.fromkeys(("alpha", "roughness", "occlusion", "shadow", "ambient_occlusion"), _unit),
    **dict.fromkeys(("depth", "distance"), _distance),
    **dict.fromkeys(("object_id", "stencil"), partial(_ids, empty=0)),
    "triangle_id": partial(_ids, empty=-1),
    "raw_depth": _raw_depth,
    "march_steps": partial(_distance, ramp=SEA),
}
VECTOR_STYLES: dict[str, Style] = {
    **dict.fromkeys(("hdr", "albedo", "specular", "emission", "indirect_specular", "rt0", "rt1", "rt3"), _light),
    **dict.fromkeys(("normal", "view_normal", "opencv_normal", "face_normal"), _normal),
    **dict.fromkeys(("position", "local_position"), _vectors),
    **dict.fromkeys(("barycentric", "rt2"), _stored),
    "color": _bytes,
    "depth_normals": partial(_bytes, legend="packed bytes"),
    "uv": _uv,
    "flow": _flow,
    "reflection": _reflection,
    "reflection_hit": _hit,
}


def _style(name: str, array: Array) -> Style:
    """The style of a known buffer, or else one guessed from the array."""
    if array.ndim == 2:
        return SCALAR_STYLES.get(name, _unit if array.dtype == bool else _scalar)
    if name in VECTOR_STYLES:
        return VECTOR_STYLES[name]
    if array.dtype == np.uint8:
        return _bytes
    return _light if array.dtype.kind == "f" and array.shape[2] > 2 and not (array < 0).any() else _vectors


def colorize(name: str, buffer: ArrayLike) -> Picture:
    """Show an (H, W) or (H, W, C) buffer in the way that suits its `name`, with empty and NaN pixels black.

    Under an unknown name, scalars and signed vectors are stretched over their range, uint8 colours are shown as they
    are, and other colours are taken as linear light.
    """
    array = np.asarray(buffer)
    if array.ndim not in (2, 3) or array.size == 0 or array.dtype.kind not in "biuf":
        raise ValueError(f"{name!r} must hold numbers of shape (H, W) or (H, W, C), not {array.dtype} {array.shape}")
    if array.shape[2:] == (1,):
        array = array[..., 0]
    with np.errstate(all="ignore"):  # NaN and infinity are ordinary in buffers
        return _style(name, array)(array.astype(np.promote_types(array.dtype, np.float32), copy=False))
