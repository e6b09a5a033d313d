"""Values for the uniforms of users' GLSL."""

import os
from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

from . import _convert
from ._describe import brief
from ._part import Field, Part
from .texture import Texture, texture_of


class Uniform(Part):
    _kind = "uniform"

    def __init__(self, name: str, value: Any) -> None:
        label = f"uniforms[{name!r}]"
        if isinstance(value, Texture | os.PathLike) or hasattr(value, "getbands"):
            self._write({"name": name, "texture": texture_of(value, label)})
        else:
            numbers = _convert.radiance(value, label) if isinstance(value, str) else _convert.array(value, label)
            self._write({"name": name, "value": numbers})

    def read(self) -> Any:
        value = self._get("value")
        return self._read("texture") if value is None else value if value.ndim else value.item()


def _summary(value: Any) -> str:
    return f"<array of {value.shape}>" if getattr(value, "size", 0) > 16 else brief(value)


class Uniforms(MutableMapping[str, Any]):
    """An object's uniforms. Assigning to a key changes the next render, with no recompiling."""

    def __init__(self, owner: Part) -> None:
        self._owner = owner

    def _by_name(self) -> dict[str, Uniform]:
        return {uniform._get("name"): uniform for uniform in self._owner._read("uniforms") or ()}

    def __getitem__(self, name: str) -> Any:
        return self._by_name()[name].read()

    def __setitem__(self, name: str, value: Any) -> None:
        self._owner._write({"uniforms": tuple({**self._by_name(), name: Uniform(name, value)}.values())})

    def __delitem__(self, name: str) -> None:
        remaining = self._by_name()
        del remaining[name]
        self._owner._write({"uniforms": tuple(remaining.values())})

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name())

    def __len__(self) -> int:
        return len(self._by_name())

    def __repr__(self) -> str:
        shown = (f"{name!r}: {_summary(value)}" for name, value in self.items())
        return f"{{{', '.join(shown)}}}"


class UniformsField(Field[Uniforms]):
    def encode(self, part: Part, value: Any) -> dict[str, object]:
        if not isinstance(value, Mapping | None):
            raise TypeError(f"uniforms must be a dict from GLSL name to value, not {type(value).__name__}")
        return {"uniforms": tuple(Uniform(*item) for item in (value or {}).items())}

    def decode(self, part: Part) -> Any:
        return Uniforms(part)
