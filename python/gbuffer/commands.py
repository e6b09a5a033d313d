"""Users' own work inside a frame."""

from collections.abc import Callable, Sequence

from ._convert import Array
from ._part import Part

Visitor = Callable[[int, str, dict[str, Array]], object]


class CommandBuffer(Part):
    _kind = "command_buffer"


def visitor_of(command_buffers: Sequence[CommandBuffer]) -> Visitor | None:
    """What the core calls to run these buffers' Python functions."""
    return None
