"""What surfaces are made of."""

from collections.abc import Mapping
from typing import Any, Literal

from . import _convert
from ._convert import Array, Color
from ._part import Field, Part
from .texture import ImageLike, Texture, texture_of
from .uniforms import UniformsField


def _slot() -> Field[Texture | None]:
    return Field(texture_of, optional=True)


def _lightmap(value: Any, name: str) -> Texture:
    return value if isinstance(value, Texture) else Texture(texture_of(value, name), wrap="clamp")


class Material(Part):
    """A glTF 2.0 metallic-roughness surface. Every argument is also a property.

    Colours are linear floats, "#rrggbb" or uint8 sRGB. Each texture multiplies its factor.

    Args:
        color: base colour, or the diffuse colour when `specular` is given.
        metallic, roughness, occlusion: from 0 to 1. Occlusion scales indirect light only.
        emission: emitted radiance; it may exceed 1.
        alpha: below 1 it blends.
        specular: F0. It replaces `metallic`, `ior`, `specular_factor` and `specular_tint`.
        color_texture: RGB and alpha.
        metallic_roughness_texture: G is roughness, B metallic.
        normal_texture, normal_scale: a tangent-space normal map with +Y up the image, and its strength.
        occlusion_texture, occlusion_strength: R, and how much of it applies.
        emission_texture: RGB.
        specular_texture: with `specular`, RGB multiplies F0 and A multiplies smoothness (1 - roughness).
        lightmap_texture, lightmap_intensity: baked light, read through the mesh's `uvs2`. It adds diffuse colour × it.
        ior, specular_factor, specular_tint: a dielectric's F0 is ((ior - 1) / (ior + 1))² × tint × factor.
        specular_factor_texture, specular_tint_texture: A and RGB.
        transmission, transmission_texture: how much of the diffuse light is replaced by what lies behind; R.
        alpha_mode: "auto" blends if `alpha` is below 1, and otherwise masks if the colour texture has cut-outs or the
            surface hook uses alpha. "add" adds light without hiding what is behind.
        alpha_cutoff: masked surfaces vanish below it, from depth, ids and shadows too.
        write_geometry: a blended surface writes depth, normals and ids instead of leaving them to what is behind it.
        queue: lower queues are drawn first, among opaque and among blended surfaces.
        unlit: shows `color` as it is.
        double_sided: False culls back faces.
        forward: drawn forward inside a deferred frame.
        vertex_lit: all its lighting is computed per vertex.
        surface, vertex, geometry, lighting: GLSL hooks; see docs/shaders.md.
        uniforms: values for the hooks' uniforms.
        displacement: how far the hooks move a vertex at most, in world units. With None the node is never culled.
        name: for your own use.
    """

    _kind = "material"
    name: str | None = None
    color = Field[Array](_convert.color)
    metallic = Field[float]()
    roughness = Field[float]()
    emission = Field[Array](_convert.radiance)
    alpha = Field[float]()
    specular = Field[Array | None](_convert.color, optional=True)
    occlusion = Field[float]()
    color_texture = _slot()
    metallic_roughness_texture = _slot()
    normal_texture = _slot()
    normal_scale = Field[float]()
    occlusion_texture = _slot()
    occlusion_strength = Field[float]()
    emission_texture = _slot()
    specular_texture = _slot()
    lightmap_texture = Field[Texture | None](_lightmap, optional=True)
    lightmap_intensity = Field[float]()
    ior = Field[float]()
    specular_factor = Field[float]()
    specular_tint = Field[Array](_convert.radiance)
    specular_factor_texture = _slot()
    specular_tint_texture = _slot()
    transmission = Field[float]()
    transmission_texture = _slot()
    alpha_mode = Field[str]()
    alpha_cutoff = Field[float]()
    write_geometry = Field[bool]()
    queue = Field[int]()
    unlit = Field[bool]()
    double_sided = Field[bool]()
    forward = Field[bool]()
    vertex_lit = Field[bool]()
    surface = Field[str | None]()
    vertex = Field[str | None]()
    geometry = Field[str | None]()
    lighting = Field[str | None]()
    uniforms = UniformsField()
    displacement = Field[float | None]()

    def __init__(
        self,
        *,
        color: Color = (0.8, 0.8, 0.8),
        metallic: float = 0.0,
        roughness: float = 0.5,
        emission: Color = (0, 0, 0),
        alpha: float = 1.0,
        specular: Color | None = None,
        occlusion: float = 1.0,
        color_texture: ImageLike | None = None,
        metallic_roughness_texture: ImageLike | None = None,
        normal_texture: ImageLike | None = None,
        normal_scale: float = 1.0,
        occlusion_texture: ImageLike | None = None,
        occlusion_strength: float = 1.0,
        emission_texture: ImageLike | None = None,
        specular_texture: ImageLike | None = None,
        lightmap_texture: ImageLike | None = None,
        lightmap_intensity: float = 1.0,
        ior: float = 1.5,
        specular_factor: float = 1.0,
        specular_tint: Color = (1, 1, 1),
        specular_factor_texture: ImageLike | None = None,
        specular_tint_texture: ImageLike | None = None,
        transmission: float = 0.0,
        transmission_texture: ImageLike | None = None,
        alpha_mode: Literal["auto", "opaque", "mask", "blend", "add"] = "auto",
        alpha_cutoff: float = 0.5,
        write_geometry: bool = False,
        queue: int = 0,
        unlit: bool = False,
        double_sided: bool = True,
        forward: bool = False,
        vertex_lit: bool = False,
        surface: str | None = None,
        vertex: str | None = None,
        geometry: str | None = None,
        lighting: str | None = None,
        uniforms: Mapping[str, Any] | None = None,
        displacement: float | None = None,
        name: str | None = None,
    ) -> None:
        self._initialise(locals())

    def __repr__(self) -> str:
        return self._describe("color", "metallic", "roughness", *self._unusual())
