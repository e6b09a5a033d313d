"""A flattering way to show any model."""

from typing import Any

import numpy as np

from gbuffer import shapes
from gbuffer.camera import Camera
from gbuffer.demo.textures import overcast_sky
from gbuffer.lights import DirectionalLight
from gbuffer.material import Material
from gbuffer.placement import place
from gbuffer.scene import Scene

SetUp = tuple[Scene, Camera, dict[str, Any]]


def present(model: Scene, *, width: int = 1024, height: int = 768) -> SetUp:
    """A copy of `model` on a polished floor in daylight, with a camera of this size in pixels that frames it."""
    scene, (low, high) = model.copy(), model.bounds
    reach = float(np.linalg.norm(high - low)) or 1.0
    x, _, z = (low + high) / 2
    placement = place((x, low[1] - 1e-3 * reach, z))  # clear of any floor that the model has
    scene.add(shapes.plane(40 * reach), Material(color="#6c7380", roughness=0.1), placement, name="floor")
    scene.add(DirectionalLight(direction=(0.45, -0.75, -0.5), color=(1.0, 0.95, 0.88), intensity=2.5, shadows=True))
    scene.environment = scene.environment or overcast_sky()
    settings = {"ssr": True, "ssao": True, "antialias": 4, "tonemap": "neutral"}
    return scene, Camera.framing(model, elevation_degrees=25, width=width, height=height), settings
