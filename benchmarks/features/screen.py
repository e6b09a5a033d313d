"""What reflections, ambient occlusion, bloom and FXAA add to the plain frame."""

import gbuffer as gb
from benchmarks.features import Run, Size, case
from benchmarks.features.common import orbit, still_life


def _reflecting(floor_roughness: float, size: Size) -> Run:
    scene = still_life()
    scene.nodes[0].material = gb.Material(color=(0.5, 0.5, 0.5), roughness=floor_roughness)
    return orbit(scene, size, ssr=True)


@case("screen/ssr, mirror floor")
def mirror_floor(size: Size) -> Run:
    """A ray from every pixel of the floor."""
    return _reflecting(0.0, size)


@case("screen/ssr, glossy floor")
def glossy_floor(size: Size) -> Run:
    """The same, then averaged."""
    return _reflecting(0.2, size)


@case("screen/ssr, rough floor")
def rough_floor(size: Size) -> Run:
    """The default roughness, traced on the coarse lattice."""
    return _reflecting(0.5, size)


@case("screen/ssao")
def ssao(size: Size) -> Run:
    """Ambient occlusion."""
    return orbit(still_life(), size, ssao=True)


@case("screen/bloom")
def bloom(size: Size) -> Run:
    """Bloom, which also separates lighting from tone mapping."""
    return orbit(still_life(), size, bloom=True)


@case("screen/fxaa")
def fxaa(size: Size) -> Run:
    """FXAA."""
    return orbit(still_life(), size, antialias="fxaa")
