"""Plain GLSL programs for commands."""

from collections.abc import Mapping
from typing import Any

from ._part import Field, Part
from .uniforms import UniformsField


class Shader(Part):
    """GLSL 4.5 for `CommandBuffer.draw` and `CommandBuffer.blit`. docs/commands.md lists what it is given.

    `uniform sampler2D depth;` binds the output or texture of that name, and `out vec3 albedo;` writes that buffer.

    Args:
        fragment: has `main`, or Shadertoy's `mainImage`.
        vertex: has `main`, and sets `gl_Position`. None places the geometry as a material would.
        geometry: a geometry stage, which needs a vertex stage too.
        uniforms: numbers, arrays and textures by GLSL name. Changing a value compiles nothing.
    """

    _kind = "shader"
    fragment = Field[str]()
    vertex = Field[str | None]()
    geometry = Field[str | None]()
    uniforms = UniformsField()

    def __init__(
        self,
        fragment: str,
        *,
        vertex: str | None = None,
        geometry: str | None = None,
        uniforms: Mapping[str, Any] | None = None,
    ) -> None:
        self._initialise(locals())

    def __repr__(self) -> str:
        stages = [stage for stage in ("vertex", "geometry", "fragment") if getattr(self, stage)]
        return f"Shader({', '.join(stages)}; uniforms={self.uniforms!r})"
