"""The options of screen-space effects. Every argument is also a property."""

from ._part import Field, Part


class SSR(Part):
    """Screen-space reflections, for `ssr=`. Where they are confident they replace the probe, sky or ambient light.

    Attributes:
        intensity: scales the confidence, from 0 to 1.
        thickness: how far surfaces are taken to reach behind what is seen of them, in scene units. None is a few
            pixels' width at their depth. More fills gaps in reflections, and smears them.
        max_roughness: reflections fade out over the last quarter of the way to this roughness.
        max_distance: the same for the length of the reflected ray, in scene units. None is unlimited.
        max_depth: the same for the reflecting surface's depth, in scene units. None is unlimited.
        edge_fade: the border in which hits fade out, as a share of the picture's shorter side.
        facing_fade: rays fade out as the cosine of their angle to the eye rises from 1 - facing_fade to 1.
        steps: the most cells of the depth pyramid that a ray visits.
    """

    _kind = "ssr"
    intensity = Field[float]()
    thickness = Field[float | None]()
    max_roughness = Field[float]()
    max_distance = Field[float | None]()
    max_depth = Field[float | None]()
    edge_fade = Field[float]()
    facing_fade = Field[float]()
    steps = Field[int]()

    def __init__(
        self,
        *,
        intensity: float = 1.0,
        thickness: float | None = None,
        max_roughness: float = 0.8,
        max_distance: float | None = None,
        max_depth: float | None = None,
        edge_fade: float = 0.05,
        facing_fade: float = 0.25,
        steps: int = 256,
    ) -> None:
        self._initialise(locals())

    def __repr__(self) -> str:
        return self._describe(*self._field_names())


class SSAO(Part):
    """Ground-truth ambient occlusion (GTAO), for `ssao=`. It dims indirect light only.

    Attributes:
        intensity: the power that the result is raised to; 1 is the true share of open sky, weighted by the cosine.
        radius: how far away a surface still occludes, in scene units. None is 15% of the view's height at each
            pixel's depth.
        slices: directions searched from each point.
        steps: depth samples along each direction, on each side.
    """

    _kind = "ssao"
    intensity = Field[float]()
    radius = Field[float | None]()
    slices = Field[int]()
    steps = Field[int]()

    def __init__(self, *, intensity: float = 1.0, radius: float | None = None, slices: int = 2, steps: int = 4) -> None:
        self._initialise(locals())

    def __repr__(self) -> str:
        return self._describe(*self._field_names())


class Bloom(Part):
    """A glow around bright pixels, for `bloom=`. It is added to `hdr`.

    Attributes:
        intensity: the share of the light above the threshold that is added as glow.
        threshold: the radiance, after exposure, above which a pixel glows; 1 is the display's white.
        radius: the standard deviation of the glow's widest part, as a share of the picture's height.
    """

    _kind = "bloom"
    intensity = Field[float]()
    threshold = Field[float]()
    radius = Field[float]()

    def __init__(self, intensity: float = 0.25, threshold: float = 1.0, radius: float = 0.04) -> None:
        self._initialise(locals())

    def __repr__(self) -> str:
        return self._describe(*self._field_names())
