"""Scenes: what there is to draw."""

import copy
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _convert, _core
from ._convert import Array, Color
from ._copying import copy_hierarchy, unshare
from ._describe import counted
from ._part import Field, Part, parts
from .environment import Environment, ReflectionProbe, environment_of
from .geometry import Geometry
from .lights import Light
from .material import Material
from .node import Member, Node, Roster
from .texture import ImageLike

if TYPE_CHECKING:
    from .camera import Camera

Fixture = TypeVar("Fixture", bound=Light | ReflectionProbe)
_LISTS = ("nodes", "lights", "probes")


class _AnimationField(Field[str | None]):
    def encode(self, part: Part, value: Any) -> dict[str, object]:
        assert isinstance(part, Scene)
        if isinstance(value, str) and value not in part.animations:
            raise ValueError(f"animation must be None or one of {list(part.animations)}, not {value!r}")
        return super().encode(part, value)


class Scene(Part):
    """Nodes, lights and probes. With no light, ambient or environment, it is lit by a studio that follows the camera.

    In Jupyter it shows itself as a picture, with a table of its nodes.

    Args:
        background: the colour of empty pixels: linear floats, "#rrggbb" or uint8 sRGB.
        ambient: linear RGB radiance, or one grey level, that arrives equally from all directions.
        environment: an equirectangular image, a Radiance .hdr file or a `gb.Environment`, as sky and light.

    Attributes:
        cameras: a list of the cameras that came with a file.
        animation: the name of the animation that a render's `time` plays, or None.
    """

    _kind = "scene"
    cameras: list["Camera"] = []  # noqa: RUF012 - declares the name; each scene has its own list
    background = Field[Array](_convert.color)
    ambient = Field[Array | None](_convert.radiance, optional=True)
    environment = Field[Environment | None](environment_of, optional=True)
    animation = _AnimationField()

    def __init__(
        self,
        background: Color = (0, 0, 0),
        ambient: Color | None = None,
        environment: ImageLike | Environment | None = None,
    ) -> None:
        self._initialise(locals())
        self.cameras = []
        self._roster = Roster()
        self._replace(nodes=(), lights=(), probes=())

    @property
    def nodes(self) -> list[Node]:
        """Every node, nested ones too, in the order of adding."""
        return list(self._links["nodes"])

    @property
    def lights(self) -> list[Light]:
        """Every light, in the order of adding."""
        return list(self._links["lights"])

    @property
    def probes(self) -> list[ReflectionProbe]:
        """Every reflection probe, in the order of adding."""
        return list(self._links["probes"])

    @property
    def bounds(self) -> Array:
        """(2, 3): the lowest and highest corner of everything visible at time 0; zeros if there is nothing."""
        return _convert.read_only(_core.scene_bounds(self, 0.0))

    @property
    def animations(self) -> dict[str, float]:
        """The length of each animation, in seconds."""
        lengths: dict[str, float] = {}
        for track in (track for node in self._links["nodes"] for track in node.tracks):
            lengths[track.animation] = max(lengths.get(track.animation, 0.0), float(track.times[-1]))
        return lengths

    @overload
    def add(  # type: ignore[overload-overlap]
        self, geometry: Fixture, *, transform: ArrayLike | None = ..., name: str | None = ..., parent: Node | None = ...
    ) -> Fixture: ...
    @overload
    def add(
        self,
        geometry: object,
        material: Material | None = ...,
        transform: ArrayLike | None = ...,
        *,
        name: str | None = ...,
        id: int | None = ...,
        parent: Node | None = ...,
    ) -> Node: ...
    def add(
        self,
        geometry: object,
        material: Material | None = None,
        transform: ArrayLike | None = None,
        *,
        name: str | None = None,
        id: int | None = None,
        parent: Node | None = None,
    ) -> Any:
        """Adds a geometry, a group (None), a light, a probe, another scene or a trimesh object; returns it as added.

        Another scene's nodes are copied under one group and share their meshes. `material` and `id` then apply to
        every one of them; without `id` they get fresh ones. `transform` is (4, 4), relative to `parent`. A light that
        is already in a scene is added as a copy.
        """
        if parent is not None and _convert.instance(parent, Node, "parent")._roster() is not self._roster:
            raise ValueError("parent must be a node of this scene")
        if isinstance(geometry, Light | ReflectionProbe):
            if material is not None or id is not None:
                raise TypeError(f"a {type(geometry).__name__} takes no material or id")
            return self._add_fixture(geometry, transform, name, parent)
        if geometry is None or isinstance(geometry, Geometry):
            return self._add_node(geometry, material, transform, name, id, parent)
        other = geometry if isinstance(geometry, Scene) else _from_trimesh(geometry)
        nodes, lights, probes = other.nodes, other.lights, other.probes  # before the group is added: it may be self
        if other is not geometry and len(nodes) == 1 and not lights:
            (single,) = nodes
            placed = _convert.placed(transform, "transform") @ single.transform
            return self._add_node(single.geometry, material or single.material, placed, name or single.name, id, parent)
        group = self._add_node(None, material, transform, name, id, parent)
        self._graft(nodes, lights, probes, group, _convert.given(id=id, material=material))
        self._set({"animation": self.animation or other.animation})
        return group

    def _add_node(
        self,
        geometry: Geometry | None,
        material: Material | None,
        transform: ArrayLike | None,
        name: str | None,
        id: int | None,
        parent: Node | None,
    ) -> Node:
        node = Node()
        node._join(self._roster)
        node.name = name
        properties = _convert.given(material=material, transform=transform, parent=parent)
        node.update(geometry=geometry, id=self._roster.free_id if id is None else id, **properties)
        self._extend("nodes", node)
        return node

    def _add_fixture(
        self, fixture: Light | ReflectionProbe, transform: ArrayLike | None, name: str | None, parent: Node | None
    ) -> Light | ReflectionProbe:
        if isinstance(fixture, ReflectionProbe):
            if transform is not None or parent is not None:
                above = np.eye(4) if parent is None else parent.world_transform
                fixture = fixture._moved(above @ _convert.placed(transform, "transform"))
            fixture.name = name or fixture.name
            self._extend("probes", fixture)
            return fixture
        # A light has one place, so one that already has a place is added as a copy.
        foreign_parent = fixture.parent if fixture.parent and fixture.parent._roster() is not self._roster else None
        if fixture._roster() or foreign_parent:
            fixture = copy.copy(fixture)
        if foreign_parent:
            fixture.update(transform=foreign_parent.world_transform @ fixture.transform, parent=None)
        fixture.update(**_convert.given(transform=transform, parent=parent))
        fixture.name = name or fixture.name
        self._extend("lights", fixture)
        return fixture

    def _graft(
        self,
        nodes: Sequence[Node],
        lights: Sequence[Light],
        probes: Sequence[ReflectionProbe],
        group: Node,
        overrides: dict[str, Any],
    ) -> None:
        for twin in copy_hierarchy(nodes, lights, self._extend, group, renew_identities=True):
            twin.update(**{"id": self._roster.free_id} | overrides)
        for probe in probes:
            self._extend("probes", probe._moved(group.world_transform))

    def remove(self, *items: Node | Light | ReflectionProbe) -> None:
        """Removes lights, probes, and nodes with their descendants and their lights.

        A call takes time in proportion to the scene, so pass many items at once.
        """
        for item in items:
            if not (
                item._roster() is self._roster if isinstance(item, Member) else any(item is p for p in self.probes)
            ):
                raise ValueError(f"{item!r} is not in this scene")
        gone = set(self._with_descendants(items))
        for member in gone:
            if isinstance(member, Member):
                member._join(None)
        self._replace(**{name: [kept for kept in self._links[name] if kept not in gone] for name in _LISTS})

    def _with_descendants(self, tops: Iterable[Part]) -> list[Part]:
        """Parents come before their children."""
        children: dict[Part, list[Part]] = {}
        for member in (*self._links["nodes"], *self._links["lights"]):
            if parent := member._links.get("parent"):
                children.setdefault(parent, []).append(member)
        found = list(tops)
        for member in found:
            found.extend(children.pop(member, ()))
        return found

    def set_transforms(self, nodes: Iterable[Node], transforms: ArrayLike) -> None:
        """Assigns (N, 4, 4) matrices to N nodes at once."""
        chosen = parts(Node)(nodes, "nodes")
        assert isinstance(chosen, tuple)
        _core.set_transforms(chosen, _convert.shaped(transforms, "transforms", (len(chosen), 4, 4)))

    def copy(self) -> "Scene":
        """An independent scene with the same ids. Arrays are shared, since nothing can change them in place."""
        twin = Scene(self.background, self.ambient, copy.copy(self.environment))
        twin._set({"animation": self.animation})
        twin.cameras = list(self.cameras)
        twin._roster = copy.deepcopy(self._roster)
        twin._replace(probes=[copy.copy(probe) for probe in self.probes])
        copies: dict[Part, Part] = {}
        for node in copy_hierarchy(self.nodes, self.lights, twin._extend, None, renew_identities=False):
            unshare(node, copies)
        return twin

    __copy__ = copy

    def _extend(self, name: str, member: Part) -> None:
        self._append(name, member)
        self._links[name].append(member)
        if isinstance(member, Member):
            member._join(self._roster)

    def _replace(self, **lists: Sequence[Part]) -> None:
        self._set({name: tuple(members) for name, members in lists.items()})
        self._links.update({name: list(members) for name, members in lists.items()})

    def __reduce__(self) -> tuple[Any, ...]:
        make, arguments, state = super().__reduce__()
        # Pickle would recurse up a chain of parents that it had not met yet.
        top_down = self._with_descendants(node for node in self._links["nodes"] if node.parent is None)
        return make, arguments, (top_down, state)

    def __setstate__(self, state: tuple[Any, Any]) -> None:
        super().__setstate__(state[1])
        self._replace(**{name: self._links[name] for name in _LISTS})
        for member in (*self._links["nodes"], *self._links["lights"]):
            member._join(self._roster)

    def __repr__(self) -> str:
        triangles = sum(len(getattr(node.geometry, "faces", ())) for node in self._links["nodes"])
        counts = {"node": len(self.nodes), "triangle": triangles, "light": len(self.lights)}
        return f"Scene({', '.join(counted(count, noun) for noun, count in counts.items())})"

    def _repr_html_(self) -> str:
        from .display.scene_card import scene_card

        return scene_card(self)


def _from_trimesh(value: object) -> Scene:
    if not any(kind.__module__.split(".")[0] == "trimesh" for kind in type(value).__mro__):
        raise TypeError(
            "geometry must be a gb.Mesh, Points, Lines, Spheres or SDF, a light, a probe, a Scene, a trimesh object or "
            f"None, not {type(value).__name__}; open files with gb.load"
        )
    from .loaders import from_trimesh

    return from_trimesh(value)
