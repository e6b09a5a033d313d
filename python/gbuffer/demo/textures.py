"""Procedural images, as linear float32 RGB."""

import numpy as np
from numpy.typing import ArrayLike

from gbuffer._convert import Array


def _noise(shape: tuple[int, int], seed: int, *, stretch: float = 1.0, falloff: float = 1.8) -> Array:
    """Fractal noise that tiles, with mean 0 and deviation 1. `stretch` draws it out along the rows."""
    frequency = np.hypot(np.fft.fftfreq(shape[0])[:, None], stretch * np.fft.rfftfreq(shape[1]))
    frequency[0, 0] = np.inf
    spectrum = np.fft.rfft2(np.random.default_rng(seed).standard_normal(shape)) / frequency**falloff
    noise = np.fft.irfft2(spectrum, shape)
    scaled: Array = noise / noise.std()
    return scaled


def _mix(first: ArrayLike, second: ArrayLike, amount: Array) -> Array:
    weight = np.clip(amount, 0, 1)[..., None]
    mixed: Array = (np.asarray(first) * (1 - weight) + np.asarray(second) * weight).astype(np.float32)
    return mixed


def _gradient(values: Array, stops: dict[float, tuple[float, float, float]]) -> Array:
    """Colours that pass through `stops`, blended in the logarithm, as light thins out."""
    channels = np.log(list(stops.values())).T
    return np.stack([np.exp(np.interp(values, list(stops), channel)) for channel in channels], axis=-1)


def marble(stone: ArrayLike, vein: ArrayLike, seed: int, size: int = 512) -> Array:
    """Cloudy stone crossed by thin veins."""
    clouds, bends = _noise((size, size), seed, falloff=1.5), _noise((size, size), seed + 1)
    slant = 2 * np.pi * np.indices((size, size)).sum(axis=0) / size
    veins = np.exp(-9 * np.abs(np.sin(slant + 1.6 * bends))) + 0.5 * np.exp(-14 * np.abs(clouds))
    return _mix(stone, vein, 0.8 * veins + 0.06 * clouds + 0.06)


def chequer(first: Array, second: Array) -> Array:
    """Two square textures as four tiles."""
    return np.vstack([np.hstack([first, second]), np.hstack([second[::-1], first[::-1]])])


def overcast_sky(height: int = 64) -> Array:
    """An equirectangular sky with no colour of its own to speak of, brightest overhead."""
    degrees = np.linspace(90, -90, height)[:, None].repeat(2 * height, axis=1)
    return _gradient(degrees, {-30: (0.15, 0.16, 0.18), 0: (0.3, 0.32, 0.37), 70: (1.0, 1.0, 1.05)})


def dusk_sky(sun: ArrayLike, height: int = 768) -> Array:
    """An equirectangular evening sky that glows toward `sun`, a direction. -Z is in the middle and +X right of it."""
    elevation = np.pi * (0.5 - (np.arange(height)[:, None] + 0.5) / height)
    azimuth = np.pi * ((np.arange(2 * height) + 0.5) / height - 1)
    x, y, z = np.asarray(sun) / np.linalg.norm(sun)
    nearness = np.cos(elevation) * (x * np.sin(azimuth) - z * np.cos(azimuth)) + y * np.sin(elevation)
    degrees = np.degrees(elevation)

    ground = {-90.0: (0.1, 0.08, 0.08), -15.0: (0.16, 0.11, 0.11)}
    zenith = {22.0: (0.06, 0.08, 0.22), 45.0: (0.4, 0.3, 0.36), 90.0: (0.62, 0.48, 0.48)}
    warm = ground | {0: (1.5, 0.72, 0.3), 4: (1.1, 0.48, 0.27), 8: (0.42, 0.27, 0.33), 14: (0.08, 0.14, 0.32)} | zenith
    cool = ground | {0: (1.2, 0.6, 0.3), 4: (0.7, 0.33, 0.27), 8: (0.2, 0.18, 0.3), 14: (0.03, 0.07, 0.2)} | zenith
    sky = _mix(_gradient(degrees, cool), _gradient(degrees, warm), ((nearness + 1) / 2) ** 3)

    wisps = np.clip(_noise((height, 2 * height), 3, stretch=12, falloff=1.6) - 0.2, 0, 2) ** 1.5
    sky = _mix(sky, (1.1, 0.5, 0.36), 0.3 * wisps * np.exp(-(((degrees - 7) / 4) ** 2)))
    glow = 5 * np.exp(60 * (nearness - 1)) + 0.5 * np.exp(9 * (nearness - 1))
    lit: Array = (sky + glow[..., None] * (1.0, 0.6, 0.3)).astype(np.float32)
    return lit
