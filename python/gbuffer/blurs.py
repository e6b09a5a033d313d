"""Blurring arrays."""

from typing import Literal, TypeAlias

from numpy.typing import ArrayLike

from . import _core
from ._convert import Array

BlurMethod: TypeAlias = Literal["gaussian", "box", "mip", "kawase"]


def blur_on(renderer: "_core.RendererHandle", image: ArrayLike, sigma: float, method: BlurMethod) -> Array:
    raise NotImplementedError
