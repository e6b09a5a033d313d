"""Which colour map and range suit each buffer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from gbuffer.display.colormaps import DUSK, GREY, SEA, Array, along, distinct, hue, srgb

LOGARITHMIC_RATIO = 10  # distances that span more than this factor are shown on a log scale


@dataclass(frozen=True)
class Picture:
    """A buffer made visible: `pixels` is (H, W, 3) uint8 sRGB, and `legend` says what its colours mean.

    Where one number became a colour, `ramp` holds the (N, 3) colours from the legend's first value to its last.
    """

    pixels: Array
    legend: str
    ramp: Array | None = None


def _picture(colors: Array, legend: str, *, shown: Array | None = None, ramp: Array | None = None) -> Picture:
    """Colours in 0..1 as a Picture that is black where they are NaN or not `shown`."""
    pixels = np.rint(255 * np.clip(np.nan_to_num(colors), 0, 1)).astype(np.uint8)
    if shown is not None:
        pixels[~shown] = 0
    return Picture(pixels, legend, ramp)


def _rgb(values: Array) -> Array:
    """The first three channels, with zeros for any that are missing."""
    return np.pad(values[..., :3], ((0, 0), (0, 0), (0, max(0, 3 - values.shape[2]))))


def _short(value: float) -> str:
    return f"{value:.0f}" if 100 <= abs(value) < 1e7 else f"{value:.3g}"


def _span(low: float, high: float) -> str:
    return f"{_short(low)} to {_short(high)}"


def _fractions(values: Array, low: float | Array, high: float | Array) -> Array:
    """Where `values` lie between `low` and `high`; the middle, if those are equal."""
    return np.where(high > low, (values - low) / (high - low), 0.5)


def _unit(values: Array) -> Picture:
    return _picture(along(GREY, values), "0 to 1", ramp=GREY)


def _scalar(values: Array) -> Picture:
    finite = np.isfinite(values)
    if not finite.any():
        return _picture(along(SEA, values), "empty", shown=finite)
    low, high = values[finite].min(), values[finite].max()
    return _picture(along(SEA, _fractions(values, low, high)), _span(low, high), shown=finite, ramp=SEA)


def _distance(values: Array) -> Picture:
    covered = np.isfinite(values) & (values > 0)
    if not covered.any():
        return _picture(along(DUSK, values), "empty", shown=covered)
    low, high = values[covered].min(), np.percentile(values[covered], 99)  # a horizon must not use up the ramp
    legend = _span(low, high)
    if high > LOGARITHMIC_RATIO * low:
        values, low, high, legend = np.log(values), np.log(low), np.log(high), f"{legend}, log"
    return _picture(along(DUSK, _fractions(values, low, high)), legend, shown=covered, ramp=DUSK)


def _raw_depth(values: Array) -> Picture:
    picture = _distance(values)
    return picture if picture.ramp is None else replace(picture, legend=f"{picture.legend}, reversed")


def _vectors(values: Array) -> Picture:
    """Each channel stretched over its own range, but for outliers."""
    values = _rgb(values)
    finite = np.asarray(np.isfinite(values).all(axis=-1))
    if not finite.any():
        return _picture(values, "empty", shown=finite)
    low, high = np.percentile(values[finite], (2, 98), axis=0)
    high = np.maximum(high, low + 1e-4 * (high - low).max())  # or rounding noise in a flat axis would be stretched
    return _picture(_fractions(values, low, high), f"each channel, within {_span(low.min(), high.max())}", shown=finite)


def _normal(values: Array) -> Picture:
    return _picture(_rgb(values) / 2 + 0.5, "xyz, -1 to 1", shown=(values != 0).any(axis=-1))


def _stored(values: Array) -> Picture:
    return _picture(_rgb(values), "0 to 1")


def _bytes(values: Array) -> Picture:
    return _picture(_rgb(values) / 255, "0 to 255")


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
    covered = values != empty
    return _picture(distinct(values), f"{len(np.unique(values[covered]))} distinct", shown=covered)


Style = Callable[[Array], Picture]

SCALAR_STYLES: dict[str, Style] = {
    **dict.fromkeys(("alpha", "roughness", "occlusion", "shadow", "ambient_occlusion"), _unit),
    **dict.fromkeys(("depth", "distance"), _distance),
    **dict.fromkeys(("object_id", "stencil"), partial(_ids, empty=0)),
    "triangle_id": partial(_ids, empty=-1),
    "raw_depth": _raw_depth,
}
VECTOR_STYLES: dict[str, Style] = {
    **dict.fromkeys(("hdr", "albedo", "specular", "emission", "indirect_specular", "rt0", "rt1", "rt3"), _light),
    **dict.fromkeys(("normal", "view_normal", "opencv_normal", "face_normal"), _normal),
    **dict.fromkeys(("position", "local_position"), _vectors),
    **dict.fromkeys(("barycentric", "rt2"), _stored),
    "color": lambda values: replace(_bytes(values), legend="sRGB"),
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
        return _style(name, array)(array.astype(np.float64))
