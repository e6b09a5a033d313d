"""Array helpers that the readers share."""

import numpy as np

from .._convert import Array


def starts_of(counts: Array) -> Array:
    """Where each run begins, when runs of these lengths lie end to end."""
    starts: Array = np.cumsum(counts, dtype=np.int64) - counts
    return starts


def ranges(starts: Array, counts: Array, step: int = 1) -> Array:
    """`counts[i]` numbers from each `starts[i]`, end to end."""
    result: Array = np.repeat(starts - starts_of(counts) * step, counts)
    result += np.arange(0, len(result) * step, step)
    return result


def groups(keys: Array) -> list[Array]:
    """The positions at which each distinct key stands, in order of first appearance."""
    order = np.argsort(keys, kind="stable")
    members = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []
    return sorted(members, key=lambda positions: positions[0])


def compact(indices: Array, count: int) -> tuple[Array, Array]:
    """Which of `count` items `indices` uses, in ascending order, and `indices` renumbered to match."""
    low, high = (int(indices.min()), int(indices.max())) if indices.size else (0, count)
    if high - low > 8 * indices.size:
        used, renumbered = np.unique(indices, return_inverse=True)
        return used, renumbered.reshape(indices.shape)
    present = np.zeros(high - low + 1, bool)
    present[indices - low] = True
    return np.flatnonzero(present) + low, (np.cumsum(present, dtype=np.int32) - 1)[indices - low]


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """The distinct rows of a table, and which of them each row is. Many times faster than `np.unique(axis=0)`."""
    order = np.lexsort(rows.T)
    ordered = rows[order]
    first = np.ones(len(rows), bool)
    first[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    index = np.empty(len(rows), np.int32)
    index[order] = np.cumsum(first, dtype=np.int32) - 1
    return ordered[first], index


def normalized(values: Array) -> Array:
    """Normalised integers as floats from -1 or 0 to 1."""
    if values.dtype.kind == "f":
        return values
    floats: Array = np.maximum(values.astype(np.float32) / np.iinfo(values.dtype).max, -1)
    return floats


def finite(values: Array) -> Array:
    """`values` with zero for NaN and infinity, which exporters leave in the attributes of degenerate triangles."""
    return values if (known := np.isfinite(values)).all() else np.where(known, values, 0)


def whole(numbers: Array, what: str) -> Array:
    """`numbers` as integers. Raises ValueError if one of them is not."""
    if numbers.dtype.kind != "f":
        return numbers
    integers = numbers.astype(np.int64)
    if (wrong := integers != numbers).any():
        raise ValueError(f"{what} must be a whole number, not {numbers[wrong][0]}")
    return integers


def checked_indices(indices: Array, count: int) -> Array:
    """`indices` as int32. Raises ValueError unless each names one of `count` vertices."""
    indices = whole(indices, "a vertex index")
    for extreme in (indices.min(), indices.max()) if indices.size else ():
        if not 0 <= extreme < count:
            raise ValueError(f"vertex index {extreme} is out of range: there are {count} vertices")
    return indices.astype(np.int32, copy=False)
