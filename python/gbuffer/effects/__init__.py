"""Ready-made effects. They use only hooks and commands, so each is also an example to copy."""

from .decal import Decal, decals
from .faceted import flat_shading
from .grabbing import forward_reflection, frosted_glass, grab
from .matcaps import matcap
from .particles import soft_particles

__all__ = ["Decal", "decals", "flat_shading", "forward_reflection", "frosted_glass", "grab", "matcap", "soft_particles"]
