"""A camera whose pixels are easy to predict, and short ways to draw with it."""

import numpy as np

import gbuffer as gb
from helpers import quad

SIDE = 64
# It sees x and y from -2 to 2, so a unit is 16 pixels.
FRONT = gb.Camera.orthographic((0, 0, 5), (0, 0, 0), view_height=4, width=SIDE, height=SIDE)
X, Y = np.meshgrid((np.arange(SIDE) + 0.5) / 16 - 2, 2 - (np.arange(SIDE) + 0.5) / 16)
CENTRE = (SIDE // 2, SIDE // 2)


def square(x=0.0, y=0.0, half=1.0):
    """The pixels that a square covers."""
    return (abs(X - x) < half) & (abs(Y - y) < half)


def scene_of(material, geometry=None, transform=None, ambient=(0, 0, 0)):
    scene = gb.Scene(ambient=ambient)
    scene.add(quad() if geometry is None else geometry, material, transform)
    return scene


def showing(expression, declarations="", **properties):
    """An unlit material whose radiance is a GLSL expression."""
    hook = f"{declarations}\nvoid surface(inout Surface s) {{ s.color = vec3(0); s.emission = vec3({expression}); }}"
    return gb.Material(unlit=True, surface=hook, **properties)
