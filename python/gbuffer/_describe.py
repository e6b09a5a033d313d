"""Values as the few words that a repr has room for."""

from typing import Any

import numpy as np

_LONGEST_TEXT = 60


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 node" or "1,200 nodes"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def brief(value: Any) -> str:
    if getattr(value, "ndim", 0):
        return f"({', '.join(map(brief, value))})"
    if isinstance(value, str) and len(value) > _LONGEST_TEXT:
        return repr(" ".join(value.split())[: _LONGEST_TEXT - 3] + "...")
    return f"{value:.4g}" if isinstance(value, float | np.floating) else repr(value)
