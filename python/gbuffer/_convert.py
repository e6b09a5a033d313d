"""Turns what users pass into the few types that the C core takes. The core checks shapes and ranges."""

import re
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]
Color: TypeAlias = ArrayLike
T = TypeVar("T")

# The core's limits, so that an array past them is refused before it is copied.
MAX_ROWS = 100_000_000
MAX_IMAGE_SIDE = 16384

_CORE_DTYPES = frozenset(map(np.dtype, (np.float32, np.float64, np.int32, np.int64, np.uint8)))


def numeric(value: object, name: str) -> Array:
    """Any array of real numbers, with its own dtype and strides."""
    if getattr(value, "requires_grad", False):  # PyTorch lends its values only without their history
        value = value.detach()  # type: ignore[attr-defined]
    try:
        only_dlpack = hasattr(value, "__dlpack__") and not hasattr(value, "__array__")
        result = np.from_dlpack(value) if only_dlpack else np.asarray(value)  # type: ignore[arg-type]
    except ValueError as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None
    except (TypeError, RuntimeError, BufferError) as error:  # a tensor on a GPU, or of a type that NumPy lacks
        raise TypeError(f"{name} cannot be read as a NumPy array: {error}") from error
    if result.dtype.kind not in "biuf":
        found = f"an array of {result.dtype}" if result.ndim else type(value).__name__
        raise TypeError(f"{name} must be real numbers, not {found}")
    return result


def contiguous(value: object, name: str, dtype: DTypeLike) -> Array:
    result = numeric(value, name)
    if result.dtype == dtype and result.flags.c_contiguous and result.flags.aligned:
        return result
    with np.errstate(over="ignore"):
        return result.astype(dtype, order="C")


def array(value: object, name: str) -> Array:
    result = numeric(value, name)
    if result.ndim > 4:
        raise ValueError(f"{name} has too many dimensions: its shape is {result.shape}")
    if max(result.shape, default=0) > MAX_ROWS:
        raise ValueError(f"{name} has shape {result.shape}, past the limit of {MAX_ROWS:,} rows; split it")
    return contiguous(result, name, result.dtype if result.dtype in _CORE_DTYPES else np.float64)


def shaped(value: object, name: str, shape: tuple[int, ...]) -> Array:
    """Finite float64 numbers, for arguments that Python computes with before the core sees them."""
    result = contiguous(value, name, np.float64)
    if result.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {result.shape}")
    if not np.isfinite(result).all():
        raise ValueError(f"{name} must be finite, but holds NaN or infinity")
    return result


def one_or_each(value: object, name: str, count: int) -> Array:
    """`count` finite numbers, from that many or from one for all."""
    values = numeric(value, name)
    return shaped(np.full(count, values) if values.ndim == 0 else values, name, (count,))


def number(value: object, name: str) -> float:
    if isinstance(value, int | float) and abs(value) < 1e18:  # NumPy would take ten times as long
        return float(value)
    return float(shaped(value, name, ()))


def plain(value: object, name: str) -> object:
    """NumPy's scalars, and arrays with no axes, become Python's."""
    if isinstance(value, str) or not hasattr(value, "ndim"):
        return value
    return array(value, name) if value.ndim else numeric(value, name).item()


def matrix(value: object, name: str) -> Array:
    """A (4, 4) matrix from that, a (3, 4) one, or None for the identity."""
    if value is None:
        return np.eye(4)
    result = contiguous(value, name, np.float64)
    if result.shape == (3,):
        raise ValueError(f"{name} must have shape (4, 4), not (3,); gb.place(position) makes one from a position")
    return np.vstack([result, (0.0, 0.0, 0.0, 1.0)]) if result.shape == (3, 4) else result


def placed(value: object, name: str) -> Array:
    """As `matrix`, but checked at once, for arguments that Python computes with."""
    return shaped(matrix(value, name), name, (4, 4))


def direction(value: object, name: str) -> Array:
    """A (3,) unit vector."""
    vector = shaped(value, name, (3,))
    if not vector.any():
        raise ValueError(f"{name} must not be zero")
    unit: Array = vector / np.linalg.norm(vector)
    return unit


def given(**arguments: object) -> dict[str, Any]:
    """Those that are not None."""
    return {name: value for name, value in arguments.items() if value is not None}


def read_only(values: Array) -> Array:
    values.flags.writeable = False
    return values


def instance(value: object, kind: type[T], name: str) -> T:
    if not isinstance(value, kind):
        prefix = "" if kind.__module__ == "builtins" else "gb."
        raise TypeError(f"{name} must be a {prefix}{kind.__name__}, not {type(value).__name__}")
    return value


def srgb_to_linear(encoded: Array) -> Array:
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


_LINEAR_OF_BYTE = srgb_to_linear(np.arange(256) / 255)
_LINEAR_OF_BYTE[255] = 1.0


def radiance(value: object, name: str) -> Array:
    """Linear RGB of any strength, from floats, one grey level, "#rrggbb" or a uint8 array."""
    if isinstance(value, str):
        if not re.fullmatch(r"#[0-9a-fA-F]{6}", value):
            raise ValueError(f'{name} must be "#rrggbb" or three linear floats, not {value!r}')
        value = np.frombuffer(bytes.fromhex(value[1:]), np.uint8)
    rgb = array(value, name)
    rgb = np.full(3, rgb) if rgb.ndim == 0 else rgb
    return _LINEAR_OF_BYTE[rgb] if rgb.dtype == np.uint8 else rgb


def color(value: object, name: str) -> Array:
    """As `radiance`, but at most 1."""
    rgb = radiance(value, name)
    if rgb.shape == (4,):
        raise ValueError(f"{name} must have shape (3), not (4); opacity is set by a material's alpha")
    if rgb.shape == (3,) and 1 < max(rgb.tolist()) < np.inf:
        as_bytes = np.clip(np.nan_to_num(rgb), 0, 255).round().astype(np.uint8)
        linear = tuple(_LINEAR_OF_BYTE[as_bytes].round(3).tolist())
        raise ValueError(
            f"{name} {tuple(rgb.tolist())} is out of range: sequences are linear, from 0 to 1. "
            f'For sRGB bytes write "#{as_bytes.tobytes().hex()}", or in linear floats {linear}'
        )
    return rgb


def colors(value: object, name: str) -> Array:
    """Linear RGB or RGBA rows. uint8 is sRGB, with linear alpha."""
    rows = array(value, name)
    if rows.dtype == np.uint8 and rows.ndim:
        linear = _LINEAR_OF_BYTE.astype(np.float32)[rows]
        linear[..., 3:] = rows[..., 3:] / 255
        return linear
    refuse_ambiguous_integers(numeric(value, name), name)
    return rows


def refuse_ambiguous_integers(values: Array, name: str) -> None:
    if values.dtype.kind in "iu" and values.size and values.max() > 1:
        raise ValueError(
            f"{name} holds {values.dtype} values up to {values.max()}; "
            "pass sRGB bytes as np.uint8, or linear values as floats from 0 to 1"
        )
