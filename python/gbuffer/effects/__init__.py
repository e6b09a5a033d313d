"""Ready-made effects. They use only hooks and commands, so each is also an example to copy."""

from .faceted import flat_shading
from .matcaps import matcap

__all__ = ["flat_shading", "matcap"]
