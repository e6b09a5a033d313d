"""The nodes of a scene's hierarchy."""

import itertools
import os
import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _convert, _core
from ._convert import Array
from ._describe import counted
from ._part import Field, Part, part_of, parts
from .animation import Track
from .geometry import Geometry
from .material import Material

if TYPE_CHECKING:
    from typing_extensions import Self

# The random start keeps apart the nodes of scenes that were pickled by different processes.
_identities = itertools.count(int.from_bytes(os.urandom(8), "little") >> 12)


class Roster:
    """The ids that a scene has given out or been given. Its nodes refer to it, and so know their scene."""

    def __init__(self) -> None:
        self.free_id = 1
        self._taken_beyond: set[int] = set()

    def take(self, id: int) -> None:
        if id >= self.free_id:
            self._taken_beyond.add(id)
        while self.free_id in self._taken_beyond:
            self._taken_beyond.remove(self.free_id)
            self.free_id += 1


@dataclass(frozen=True, eq=False)
class Skin:
    """The joints that bend a mesh, as in glTF. A skinned mesh follows them and ignores its own node's transform.

    Args:
        joints: the nodes that the mesh's `joints` index.
        inverse_binds: (J, 4, 4), from the mesh to each joint at rest. None is the identity.
    """

    joints: Sequence["Node"]
    inverse_binds: ArrayLike | None = None

    def __repr__(self) -> str:
        return f"Skin({counted(len(self.joints), 'joint')})"


class _GeometryField(Field[Geometry | None]):
    def encode(self, part: Part, value: Any) -> dict[str, object]:
        values = super().encode(part, value)
        if isinstance(value, Geometry) and part._read("material") is None:
            values["material"] = value._default_material()
        return values


class _ParentField(Field["Node | None"]):
    def encode(self, part: Part, value: Any) -> dict[str, object]:
        assert isinstance(part, Member)
        roster = part._roster()
        is_free = roster is None and not isinstance(part, Node)  # a light may get its parent before it is added
        if value is not None and _convert.instance(value, Node, "parent")._roster() is not roster and not is_free:
            raise ValueError("parent must be a node of the same scene")
        return {"parent": value}


class _TracksField(Field[tuple[Track, ...]]):
    def decode(self, part: Part) -> Any:
        return part._read("tracks") or ()


def _no_scene() -> None:
    return None


class Member(Part):
    """A part that has one place, in one scene."""

    _roster: Any = staticmethod(_no_scene)
    name: str | None = None
    parent = _ParentField()

    def _join(self, roster: Roster | None) -> None:
        self._roster = _no_scene if roster is None else weakref.ref(roster)

    def _python_state(self) -> dict[str, Any]:
        return {name: value for name, value in super()._python_state().items() if name != "_roster"}

    def __copy__(self) -> "Self":
        twin = super().__copy__()
        twin._join(None)
        return twin


class Node(Member):
    """A geometry and its material at a place in the hierarchy. `Scene.add` makes one.

    Attributes:
        id: what `object_id` shows; 1 or more, and may be shared.
        name: for your own use.
        transform: (4, 4), relative to the parent.
        geometry: None in a pure group.
        material, parent: may be reassigned.
        color: multiplies the material's colour, so that instances of one mesh and material can differ.
        visible: False hides it and its descendants.
        cast_shadows, receive_shadows: for this node alone.
        tracks: the `gb.Track`s that animate it.
        morph_weights: (T,), one for each of its mesh's morph targets.
    """

    _kind = "node"
    _skin: Skin | None = None
    id = Field[int]()
    transform = Field[Array](_convert.matrix)
    geometry = _GeometryField(part_of(Geometry), optional=True)
    material = Field[Material | None](part_of(Material), optional=True)
    color = Field[Array](_convert.color)
    visible = Field[bool]()
    cast_shadows = Field[bool]()
    receive_shadows = Field[bool]()
    tracks = _TracksField(parts(Track))
    morph_weights = Field[Array | None](_convert.array, optional=True)

    def __init__(self) -> None:
        self._renew_identity()

    def _renew_identity(self) -> None:
        self._set({"identity": float(next(_identities))})

    def _write(self, values: dict[str, object]) -> None:
        super()._write(values)
        if "id" in values and (roster := self._roster()):
            roster.take(values["id"])

    @property
    def world_transform(self) -> Array:
        """(4, 4): its transform and its ancestors', without animation."""
        return _convert.read_only(_core.world_transform(self))

    @property
    def skin(self) -> Skin | None:
        """The joints that its mesh follows."""
        return self._skin

    @skin.setter
    def skin(self, skin: Skin | None) -> None:
        if skin is None:
            self._set({"joints": None, "inverse_binds": None})
            self._skin = None
            return
        joints = [
            _convert.instance(joint, Node, "each joint") for joint in _convert.instance(skin, Skin, "skin").joints
        ]
        binds = None if skin.inverse_binds is None else _convert.array(skin.inverse_binds, "inverse_binds")
        self._set({"joints": np.array([joint._get("identity") for joint in joints], float), "inverse_binds": binds})
        self._skin = Skin(tuple(joints), self._get("inverse_binds"))

    def __repr__(self) -> str:
        return self._describe("id", *["name"] * (self.name is not None), "geometry")
