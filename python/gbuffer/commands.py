"""Users' own work inside a frame."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _convert
from ._convert import Array
from ._part import Field, Part
from .geometry import Geometry
from .material import Material
from .node import Node
from .shader import Shader

if TYPE_CHECKING:
    from typing_extensions import Unpack

Visitor = Callable[[int, str, dict[str, Array]], object]
Names: TypeAlias = str | Iterable[str] | None
BlurMethod: TypeAlias = Literal["gaussian", "box", "mip", "kawase"]
DepthTest: TypeAlias = Literal[
    "nearer_or_equal", "nearer", "equal", "not_equal", "farther", "farther_or_equal", "always", "never"
]


class State(TypedDict, total=False):
    """How a draw or blit meets what is already there.

    Attributes:
        blend: None replaces it.
        stencil: the value, from 0 to 255, that is written or tested.
        stencil_test: how that value must compare with the stored one. The default is "always".
        stencil_read_mask: the bits that are compared; all by default.
        stencil_write_mask: the bits that are written; by default all, or none if there is a test.
    """

    blend: Literal["alpha", "premultiplied", "add", "multiply"] | None
    stencil: int | None
    stencil_test: Literal[
        "always", "never", "equal", "not_equal", "less", "less_or_equal", "greater", "greater_or_equal"
    ]
    stencil_read_mask: int
    stencil_write_mask: int | None


def _names(given: Names, argument: str) -> tuple[str, ...]:
    if given is None:
        return ()
    names = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"{argument} must name buffers or textures, but has a {type(name).__name__}")
        if not re.fullmatch(r"(?!gb_|gl_)[A-Za-z_]\w*", name, re.ASCII):
            raise ValueError(f"{argument} has {name!r}; a name must be a GLSL identifier, without gb_ or gl_ in front")
    return names


def _checked(state: Mapping[str, object]) -> Mapping[str, object]:
    for name in state.keys() - State.__annotations__.keys():
        raise TypeError(f"unknown argument {name!r}; the state arguments are: {', '.join(State.__annotations__)}")
    return state


class _Command(Part):
    _kind = "command"
    _function: Callable[..., object] | None = None

    def __init__(self, operation: str, sources: Sequence[str], targets: Sequence[str], **fields: Any) -> None:
        if len(set(targets)) < len(targets):
            raise ValueError(f"a command cannot write one buffer twice, but names {', '.join(targets)}")
        names = {"operation": operation, "sources": " ".join(sources), "targets": " ".join(targets)}
        self._write(names | {name: _convert.plain(value, name) for name, value in fields.items()})

    def call(self, arrays: dict[str, Array]) -> None:
        assert self._function
        for name in self._get("sources").split():
            arrays[name].flags.writeable = False
        self._function(**arrays)

    def __repr__(self) -> str:
        operation, sources, targets = (self._get(name) for name in ("operation", "sources", "targets"))
        return " ".join(filter(None, (operation, sources, targets and f"-> {targets}")))


class CommandBuffer(Part):
    """Commands that run, in order, at one point of every frame that is rendered with `commands=`.

    Args:
        event: "before_" or "after_", and one of the stages "gbuffer", "lighting", "opaque", "skybox", "reflections",
            "transparent" and "effects". The forward pipeline lacks the first two.
    """

    _kind = "command_buffer"
    event = Field[str]()

    def __init__(self, event: str) -> None:
        self._initialise(locals())

    def draw(
        self,
        geometry: Geometry,
        material: Material | Shader | None = None,
        transform: ArrayLike | None = None,
        *,
        targets: Names = None,
        scale: float = 1.0,
        mipmaps: bool = False,
        id: int | None = None,
        depth_test: DepthTest = "nearer_or_equal",
        depth_write: bool | None = None,
        own_depth: bool = False,
        cull: Literal["back", "front"] | None = None,
        **state: "Unpack[State]",
    ) -> None:
        """Draws a geometry with a material or a Shader. It casts no shadow.

        Args:
            transform: (4, 4), to the world.
            targets: without them a material goes into the G-buffer before lighting and into "hdr" after it, and a
                Shader writes the buffers that its outputs are named after. A new name makes a texture of zeros.
            scale, mipmaps: of the textures that it makes; the scale is relative to the frame.
            id: for `object_id`; by default above any of the scene's.
            depth_write: by default on, unless it blends, or draws only into textures against the frame's depth.
            own_depth: use an empty depth buffer instead of the frame's, as a scaled texture always does.
            state: `blend`, `stencil`, `stencil_test`, `stencil_read_mask` and `stencil_write_mask`.
        """
        if not isinstance(material, Material | Shader | None):
            raise TypeError(f"material must be a gb.Material or a gb.Shader, not {type(material).__name__}")
        if not isinstance(depth_write, bool | np.bool_ | None):
            raise TypeError(f"depth_write must be True, False or None, not {depth_write!r}")
        node = Node()
        node.update(geometry=_convert.instance(geometry, Geometry, "geometry"), transform=transform)
        if isinstance(material, Material):
            node.material = material
        self._add(
            _Command(
                "draw",
                (),
                _names(targets, "targets"),
                node=node,
                shader=material if isinstance(material, Shader) else None,
                scale=scale,
                mipmaps=mipmaps,
                id=id,
                depth_test=depth_test,
                depth_write=None if depth_write is None else int(depth_write),
                own_depth=own_depth,
                cull=cull,
                **_checked(state),
            )
        )

    def blit(
        self,
        source: Names,
        destination: Names,
        shader: Shader | None = None,
        scale: float = 1.0,
        *,
        mipmaps: bool = False,
        depth_test: DepthTest = "always",
        **state: "Unpack[State]",
    ) -> None:
        """Copies an output or texture, or runs a Shader at every pixel. It may read its own destination.

        Args:
            source: the shader's `source` and `iChannel0`. Several names are `iChannel0` to `iChannel3`. It may be None.
            destination: one name or several; None for those of the shader's outputs. A new name makes an (H, W, 4)
                float32 texture.
            scale, mipmaps: of the textures that it makes; the scale is relative to the frame.
            depth_test: of the shader's depth, or else of an infinitely far one, against the frame's.
            state: as in `draw`.
        """
        if shader is not None:
            _convert.instance(shader, Shader, "shader")
        sources, targets = _names(source, "source"), _names(destination, "destination")
        fields = {"shader": shader, "scale": scale, "mipmaps": mipmaps, "depth_test": depth_test, **_checked(state)}
        self._add(_Command("blit", sources, targets, **fields))

    def blur(
        self, source: str, destination: str, sigma: float, method: BlurMethod = "gaussian", *, mipmaps: bool = False
    ) -> None:
        """Blurs by `sigma` of the source's pixels, as `gb.blur` does. A new texture has the source's size."""
        sources, targets = _names(source, "source"), _names(destination, "destination")
        self._add(_Command("blur", sources, targets, sigma=sigma, method=method, mipmaps=mipmaps))

    def edit(
        self, function: Callable[..., object], buffers: Names = ("albedo", "normal"), *, inputs: Names = None
    ) -> None:
        """Calls `function(**arrays)`, which changes `buffers` in place; the rest of the frame sees the change.

        The arrays are those of the outputs of the same names. `inputs` are passed too, read-only, so they may be
        derived ones such as "position".
        """
        if not callable(function):
            raise TypeError(f"function must be callable, not {type(function).__name__}")
        targets = _names(buffers, "buffers")
        command = _Command("edit", [name for name in _names(inputs, "inputs") if name not in targets], targets)
        command._function = function
        self._add(command)

    def _commands(self) -> Sequence[_Command]:
        return tuple(self._links.get("commands", ()))

    def _add(self, command: _Command) -> None:
        self._append("commands", command)
        self._links["commands"] = (*self._commands(), command)

    def __repr__(self) -> str:
        return f"CommandBuffer({self.event!r}: {', '.join(map(repr, self._commands())) or 'empty'})"


def visitor_of(command_buffers: Sequence[CommandBuffer]) -> Visitor | None:
    """What the core calls to run these buffers' Python functions. Its token counts the commands."""
    commands = [command for buffer in command_buffers for command in buffer._commands()]
    if not any(command._function is not None for command in commands):
        return None
    return lambda token, step, arrays: commands[token].call(arrays)
