"""Integrals of the glTF BRDF, worked out by quadrature."""

import numpy as np


def split_sum(nv, roughness, steps=96):
    """(A, B) such that single scattering reflects F0 A + B of a uniform environment."""
    alpha2 = max(roughness, 1e-3) ** 4
    cells = (np.arange(steps) + 0.5) / steps
    u, phi = np.meshgrid(1 - cells**2, cells * np.pi)  # finer in the lobe's long tail
    weight = 2 * np.sqrt(1 - u)
    nh = np.sqrt((1 - u) / (1 + (alpha2 - 1) * u))
    vh = np.sqrt(1 - nh**2) * np.cos(phi) * np.sqrt(1 - nv**2) + nh * nv
    nl = np.maximum(2 * vh * nh - nv, 0)
    visibility = 0.5 / (nl * np.sqrt(nv**2 * (1 - alpha2) + alpha2) + nv * np.sqrt(nl**2 * (1 - alpha2) + alpha2))
    reflected = weight * 4 * visibility * nl * vh / nh
    fresnel = (1 - vh) ** 5
    return np.mean(reflected * (1 - fresnel)), np.mean(reflected * fresnel)


def specular_albedo(f0, nv, roughness):
    """With the energy that single scattering loses put back."""
    a, b = split_sum(nv, roughness)
    return (f0 * a + b) * (1 + f0 * (1 / (a + b) - 1))
