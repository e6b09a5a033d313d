"""A flattering way to show any model."""

from typing import Any

import numpy as np

from gbuffer import shapes
from gbuffer.camera import Camera
from gbuffer.material import Material
from gbuffer.scene import Scene

SetUp = tuple[Scene, Camera, dict[str, Any]]


def present(model: Scene, *, width: int = 1280, height: int = 720) -> SetUp:
    """A copy of `model` on a polished slab, framed and ready to render. It keeps its own lights, if it has any."""
    scene, (low, high) = model.copy(), model.bounds
    reach = np.linalg.norm(high - low) or 1.0
    placement = np.eye(4)
    placement[:3, 3] = (low + high) / 2
    placement[1, 3] = low[1] - 0.0101 * reach
    slab = shapes.box((high - low) * (1, 0, 1) + reach * np.array([0.2, 0.02, 0.2]))
    scene.add(slab, Material(color="#4a4e58", roughness=0.12), placement, name="slab")
    scene.background = "#23262e"
    settings = {"ssr": True, "ssao": True, "antialias": 4, "tonemap": "neutral"}
    return scene, Camera.framing(scene, width=width, height=height), settings
