"""glTF materials, with their textures, samplers and images."""

import math
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any

import msgspec
import numpy as np

from ...material import Material
from ...texture import Texture, Wrap
from ..images import ImageFiles, decode
from ..source import Source, about
from . import schema
from .buffers import Buffers, embedded, file_name
from .schema import item, meaning

_WRAPS: dict[int, Wrap] = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
_NEAREST, _LINEAR = 9728, 9729


class Materials:
    """Converts a document's materials, on first use."""

    def __init__(self, document: schema.Document, buffers: Buffers, source: Source) -> None:
        self._document, self._buffers, self._source = document, buffers, source
        self._files = ImageFiles(source)
        self._embedded: dict[schema.Image, Future[Texture]] = {}
        self._materials: dict[tuple[int | None, bool], Material] = {}
        self._uv_sets: dict[int | None, list[int]] = {}

    def prepare(self, index: int | None) -> None:
        """Begin to decode a material's images."""
        if index in self._uv_sets:
            return
        definition = self._definition(index)
        with about(f"material {index}"):
            infos = list(_texture_infos(definition))
            for info in infos:
                if (image := self._image_index(info)) is not None:
                    self._start(image)
        used = sorted({_uv_set(info) for info in infos})
        if len(used) > 2:
            self._source.warn(f"material {index} uses {len(used)} sets of texture coordinates; only two are kept")
        self._uv_sets[index] = [0, 1] if max(used, default=0) <= 1 else used[:2]

    def uv_sets(self, index: int | None) -> list[int]:
        """The numbers of the `TEXCOORD_n` attributes that become `uvs` and `uvs2` under a prepared material."""
        return self._uv_sets[index]

    def material(self, index: int | None, *, unlit: bool) -> Material:
        """A prepared material, or glTF's default one. `unlit` is for points and lines."""
        if (index, unlit) not in self._materials:
            with about(f"material {index}"):
                self._materials[index, unlit] = self._convert(self._definition(index), self._uv_sets[index], unlit)
        return self._materials[index, unlit]

    def _definition(self, index: int | None) -> schema.Material:
        return schema.Material() if index is None else item(self._document.materials, index, "material")

    def _convert(self, definition: schema.Material, uv_sets: list[int], unlit: bool) -> Material:
        extensions, normal, occlusion = definition.extensions, definition.normal_texture, definition.occlusion_texture
        emission = np.multiply(definition.emissive_factor, extensions.KHR_materials_emissive_strength.emissive_strength)
        arguments: dict[str, Any] = _reflectance(definition) | {
            "normal_texture": normal,
            "normal_scale": normal.scale if normal else 1,
            "occlusion_texture": occlusion,
            "occlusion_strength": _fraction(occlusion.strength) if occlusion else 1,
            "emission": emission.clip(0),
            "emission_texture": definition.emissive_texture,
        }
        if extensions.KHR_materials_unlit is not None:
            unlit, arguments = True, {key: arguments[key] for key in ("color", "alpha", "color_texture")}
        for key, value in arguments.items():
            if isinstance(value, schema.TextureInfo):
                arguments[key] = self._texture(value, uv_sets)
        if definition.emissive_texture and arguments.get("emission_texture") is None:
            arguments["emission"] = (0, 0, 0)  # without its map, the whole surface would glow
        arguments["alpha_mode"] = definition.alpha_mode.lower()
        return Material(
            name=definition.name,
            alpha_cutoff=definition.alpha_cutoff,
            double_sided=definition.double_sided,
            unlit=unlit,
            **arguments,
        )

    def _texture(self, info: schema.TextureInfo, uv_sets: list[int]) -> Texture | None:
        index = self._image_index(info)
        if index is None or (image := self._image(index)) is None:
            return None
        choice = self._document.textures[info.index].sampler
        sampler = schema.Sampler() if choice is None else item(self._document.samplers, choice, "sampler")
        return Texture(
            image,
            wrap=(meaning(_WRAPS, sampler.wrap_s, "wrapS"), meaning(_WRAPS, sampler.wrap_t, "wrapT")),
            filter="nearest" if sampler.mag_filter == _NEAREST else "linear",
            mipmaps=sampler.min_filter not in (_NEAREST, _LINEAR),
            uv_set=uv_sets.index(_uv_set(info)) if _uv_set(info) in uv_sets else 0,
            transform=_uv_transform(info.extensions.KHR_texture_transform),
        )

    def _image_index(self, info: schema.TextureInfo) -> int | None:
        texture = item(self._document.textures, info.index, "texture")
        webp = texture.extensions.EXT_texture_webp.source
        return texture.source if webp is None else webp

    def _start(self, index: int) -> None:
        image = item(self._document.images, index, "image")
        if image in self._embedded:
            return
        with about(f"image {index}"):
            if image.buffer_view is not None:
                self._embedded[image] = self._source.pool.submit(decode, self._buffers.view(image.buffer_view))
            elif image.uri is None:
                raise ValueError("it has neither a URI nor a buffer view")
            elif (data := embedded(image.uri)) is not None:
                self._embedded[image] = self._source.pool.submit(decode, data)
            else:
                self._files.start(file_name(image.uri, self._source))

    def _image(self, index: int) -> Texture | None:
        """A damaged image inside the model is an error in it. One outside gives a warning, as a missing one does."""
        image = self._document.images[index]
        if image not in self._embedded:
            return self._files.get(file_name(image.uri or "", self._source))
        with about(f"image {index}"):
            return self._embedded[image].result()


def _fraction(value: Any) -> Any:
    """Exporters' rounding often leaves a factor just outside 0 to 1."""
    return np.clip(value, 0, 1).tolist()


def _reflectance(definition: schema.Material) -> dict[str, Any]:
    """Arguments for `Material` in either workflow, with textures still as `TextureInfo`."""
    extensions = definition.extensions
    if glossy := extensions.KHR_materials_pbrSpecularGlossiness:
        return {
            "color": _fraction(glossy.diffuse_factor[:3]),
            "alpha": _fraction(glossy.diffuse_factor[3]),
            "color_texture": glossy.diffuse_texture,
            "specular": _fraction(glossy.specular_factor),
            "roughness": _fraction(1 - glossy.glossiness_factor),
            "specular_texture": glossy.specular_glossiness_texture,
        }
    base, specular = definition.pbr_metallic_roughness, extensions.KHR_materials_specular
    return {
        "color": _fraction(base.base_color_factor[:3]),
        "alpha": _fraction(base.base_color_factor[3]),
        "color_texture": base.base_color_texture,
        "metallic": _fraction(base.metallic_factor),
        "roughness": _fraction(base.roughness_factor),
        "metallic_roughness_texture": base.metallic_roughness_texture,
        "ior": extensions.KHR_materials_ior.ior,
        "specular_factor": _fraction(specular.specular_factor),
        "specular_factor_texture": specular.specular_texture,
        "specular_tint": specular.specular_color_factor,
        "specular_tint_texture": specular.specular_color_texture,
        "transmission": _fraction(extensions.KHR_materials_transmission.transmission_factor),
        "transmission_texture": extensions.KHR_materials_transmission.transmission_texture,
    }


def _texture_infos(part: msgspec.Struct) -> Iterator[schema.TextureInfo]:
    for value in msgspec.structs.astuple(part):
        if isinstance(value, schema.TextureInfo):
            yield value
        elif isinstance(value, msgspec.Struct):
            yield from _texture_infos(value)


def _uv_set(info: schema.TextureInfo) -> int:
    transform = info.extensions.KHR_texture_transform
    return info.tex_coord if transform is None or transform.tex_coord is None else transform.tex_coord


def _uv_transform(transform: schema.TextureTransform | None) -> list[list[float]] | None:
    """Scale, then turn counter-clockwise as seen with v pointing down, then shift."""
    if transform is None:
        return None
    cos, sin, (u, v) = math.cos(transform.rotation), math.sin(transform.rotation), transform.scale
    return [[cos * u, sin * v, transform.offset[0]], [-sin * u, cos * v, transform.offset[1]]]
