"""Wavefront MTL files as materials, with the common physically based extension (Pr, Pm, Ke, norm)."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .._convert import Array
from ..material import Material
from ..texture import Texture
from .appearance import phong_roughness
from .images import ImageFiles, channel_of, is_grey, merge_channels
from .source import BadReferenceError, Source, about
from .text import tables

_NUMBERS = ("kd", "ks", "ke", "ns", "d", "tr", "pr", "pm")
_MAPS = ("map_kd", "map_ks", "map_ke", "map_d", "map_pr", "map_pm", "norm", "map_bump", "bump")
_NUMBER = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"
_SWITCHES = "blendu|blendv|boost|cc|clamp|colorspace|imfchan|texres|type"
_OPTION = re.compile(
    rf"-(?:(o|s|t|mm|bm)((?:\s+{_NUMBER}){{1,3}})|({_SWITCHES})\s+(\S+))\s+",
    re.IGNORECASE,
)
_LATE_STRENGTH = re.compile(rf"\s-bm\s+({_NUMBER})$")
_TRAILING_COMMENT = re.compile(rb"\s#(?:\s.*)?$")
_LIBRARY_NAME = re.compile(r'"([^"]+)"|((?:\\ |\S)+)')


class _Map(NamedTuple):
    name: str
    folder: Path
    options: dict[str, str]


@dataclass
class _Definition:
    numbers: dict[str, Array] = field(default_factory=dict)
    maps: dict[str, _Map] = field(default_factory=dict)

    def color(self, keyword: str, default: float) -> Array:
        """A colour, which may be written as one grey. Black under a map is how Maya says "use the map"."""
        color = np.resize(self.numbers.get(keyword, np.array([default])), 3).clip(0)
        return np.ones(3) if f"map_{keyword}" in self.maps and not color.any() else color

    def fraction(self, keyword: str, default: float) -> float:
        return float(np.clip(self.numbers.get(keyword, [default])[0], 0, 1))

    def roughness(self) -> float:
        return self.fraction("pr", phong_roughness(self.numbers["ns"][0]) if "ns" in self.numbers else 0.5)

    def alpha(self) -> float:
        """`Tr` is 1 - `d`, except that MeshLab writes `Tr 1` for opaque materials."""
        return self.fraction("d", 1 - self.fraction("tr", 0) or 1)


class Library:
    """The materials of all the MTL files that a model names."""

    def __init__(self, source: Source) -> None:
        self._source, self._images = source, ImageFiles(source)
        self._statements: set[bytes] = set()
        self._files: set[Path] = set()
        self._definitions: dict[bytes, _Definition] = {}
        self._materials: dict[bytes, Material] = {}
        self._complete = True

    def read(self, statement: bytes) -> None:
        """Read the files of an `mtllib` statement: one name that may hold spaces, or else several names."""
        if statement in self._statements:
            return
        self._statements.add(statement)
        text = os.fsdecode(_TRAILING_COMMENT.sub(b"", statement).strip())
        try:
            self._read_file(self._source.find_asset(text.strip('"')))
        except BadReferenceError:
            names = [(quoted or plain).replace("\\ ", " ") for quoted, plain in _LIBRARY_NAME.findall(text)]
            for name in names if all(name.lower().endswith(".mtl") for name in names) else [text]:
                self._read_named(name)

    def material(self, name: bytes, *, vertex_colors: bool = False) -> Material | None:
        """The material that `usemtl` names, if it is defined. Vertex colours replace an untextured diffuse colour."""
        name = _clean(name)
        if name not in self._definitions:
            if name and name != b"(null)" and self._files and self._complete:
                self._source.warn(f"the material {name.decode(errors='replace')!r} is in none of its MTL files")
            return None
        if name not in self._materials:
            shown = name.decode(errors="replace")
            with about(f"material {shown!r}"):
                self._materials[name] = self._convert(self._definitions[name], shown, vertex_colors)
        return self._materials[name]

    def _read_named(self, name: str) -> None:
        try:
            self._read_file(self._source.find_asset(name))
        except BadReferenceError as error:
            self._complete = False
            self._source.warn(f"the material file {error}")

    def _read_file(self, path: Path) -> None:
        if path in self._files:
            return
        self._files.add(path)
        try:
            self._parse(path.read_bytes(), path.parent)
        except (OSError, ValueError) as error:
            self._complete = False
            self._source.warn(f"the material file {path.name!r} cannot be read in full: {error}")

    def _parse(self, data: bytes, folder: Path) -> None:
        definition = _Definition()
        for table in tables(data):
            keywords = ("newmtl", *_NUMBERS, *_MAPS)
            for row, keyword in sorted((r, k) for k in keywords for r in np.flatnonzero(table.starting(k)).tolist()):
                text = table.rest(row)
                if keyword == "newmtl":
                    definition = self._definitions[_clean(text)] = _Definition()
                elif keyword in _MAPS and (texture := _parse_map(text, folder)).name:
                    definition.maps[keyword] = texture
                    self._images.start(texture.name, folder)
                elif keyword in _NUMBERS:
                    try:
                        definition.numbers |= _parse_numbers(keyword, text)
                    except ValueError as error:
                        self._source.warn(f"in a material file, {table.error(row, str(error))}")

    def _convert(self, definition: _Definition, name: str, vertex_colors: bool) -> Material:
        maps = {keyword: self._texture(texture) for keyword, texture in definition.maps.items()}
        color = definition.color("kd", 1 if maps.get("map_kd") else 0.8).clip(0, 1)
        roughness, metallic = maps.get("map_pr"), maps.get("map_pm")
        return Material(
            name=name,
            color=(1, 1, 1) if vertex_colors and not (maps.get("map_kd") or maps.get("map_d")) else color,
            roughness=1 if roughness else definition.roughness(),
            metallic=1 if metallic else definition.fraction("pm", 0),
            metallic_roughness_texture=merge_channels(None, {1: roughness, 2: metallic}),
            # As in Blender, Ks 0.5 is the usual 4%. Read as F0, the common Ks 1 would leave no diffuse light.
            specular_tint=(2 * definition.color("ks", 0.5)).clip(0, 1),
            specular_tint_texture=maps.get("map_ks"),
            emission=definition.color("ke", 0) if maps.get("map_ke", True) else (0, 0, 0),
            emission_texture=maps.get("map_ke"),
            **_coverage(definition.alpha(), maps.get("map_kd"), maps.get("map_d")),
            **_normal_map(definition, maps),
        )

    def _texture(self, texture: _Map) -> Texture | None:
        image = self._images.get(texture.name, texture.folder)
        if image is None:
            return None
        scale_u, scale_v, *_ = [*map(float, texture.options.get("s", "").split()), 1, 1]
        shift_u, shift_v, *_ = [*map(float, texture.options.get("o", "").split()), 0, 0]
        # The options apply with v pointing up, and ours points down.
        transform = np.array([[scale_u, 0, shift_u], [0, scale_v, 1 - scale_v - shift_v]])
        return Texture(
            image,
            wrap="clamp" if texture.options.get("clamp") == "on" else "repeat",
            transform=None if np.array_equal(transform, np.eye(2, 3)) else transform,
        )


def _clean(name: bytes) -> bytes:
    """A material's name without a comment after it. 3ds Max calls materials `Material #25`."""
    return b" ".join(_TRAILING_COMMENT.sub(b"", name).split())


def _parse_numbers(keyword: str, text: bytes) -> dict[str, Array]:
    words = text.partition(b"#")[0].removeprefix(b"-halo").split()[:3]
    try:
        numbers = np.array([float(word) for word in words])
    except ValueError:
        raise ValueError(f"{text[:60].decode(errors='replace')!r} is ignored, as it is not plain numbers") from None
    return {keyword: numbers} if len(numbers) and np.isfinite(numbers).all() else {}


def _parse_map(statement: bytes, folder: Path) -> _Map:
    text, options, start = os.fsdecode(_TRAILING_COMMENT.sub(b"", statement).strip()), {}, 0
    while match := _OPTION.match(text, start):
        options[(match[1] or match[3]).lower()] = (match[2] or match[4]).lower()
        start = match.end()
    if late := _LATE_STRENGTH.search(text, start):  # some exporters put this option after the name
        text, options["bm"] = text[: late.start()], late[1]
    return _Map(text[start:].strip().strip('"'), folder, options)


def _coverage(alpha: float, color: Texture | None, opacity: Texture | None) -> dict[str, Any]:
    """An opacity map becomes the colour texture's alpha. It cuts out unless most of what it leaves is translucent."""
    if opacity is None:
        return {"alpha": alpha, "color_texture": color}
    texels = channel_of(opacity, alpha=True)
    translucent = np.count_nonzero((texels > 12) & (texels < 243)) > np.count_nonzero(texels >= 243)
    alpha = alpha or 1
    mode = "blend" if translucent or alpha < 1 else "mask"
    return {"alpha": alpha, "color_texture": merge_channels(color, {3: opacity}), "alpha_mode": mode}


def _normal_map(definition: _Definition, maps: dict[str, Texture | None]) -> dict[str, Any]:
    """Blender writes normal maps as bump maps. A grey one holds heights, in no stated unit, and is left out."""
    for keyword in ("norm", "map_bump", "bump"):
        if (texture := maps.get(keyword)) and not is_grey(texture):
            return {
                "normal_texture": texture,
                "normal_scale": float(definition.maps[keyword].options.get("bm", "1").split()[0]),
            }
    return {}
