"""Digests of what a scene and its settings hold, the same in every process that builds the same ones."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from gbuffer._part import Part
from gbuffer.node import Node
from gbuffer.scene import Scene
from gbuffer.settings import CoreSettings


def short_digest(data: bytes) -> str:
    """The form that digests have in dataset.json."""
    return hashlib.sha256(data).hexdigest()[:16]


def _digest(plain: object) -> str:
    return short_digest(ascii(plain).encode())


class _Digester:
    """Walks the core's fields, so it sees all that a render does, and no names or other Python attributes."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self._parts: dict[Part, str] = {}
        self._defaults: dict[type[Part], dict[str, object]] = {}
        self._ranks = {node._get("identity"): rank for rank, node in enumerate(nodes)}

    def of(self, value: object) -> object:
        """Plain values as they are, and digests in place of parts and large arrays."""
        if isinstance(value, Part):
            if value not in self._parts:
                self._parts[value] = self._of_part(value)
            return self._parts[value]
        if isinstance(value, np.ndarray):
            data = value.tobytes() if value.size <= 16 else hashlib.sha256(value.data).digest()
            return value.dtype.kind, value.shape, data
        return [self.of(item) for item in value] if isinstance(value, list | tuple) else value

    def _of_part(self, part: Part) -> str:
        """Fields at their defaults are left out, so a release that adds one can still resume older runs."""
        kind = type(part)
        if kind not in self._defaults:
            blank = kind.__new__(kind)
            self._defaults[kind] = {name: self.of(blank._read(name)) for name in blank._field_names()}
        defaults = self._defaults[kind]
        fields = {name: self.of(self._field(part, name)) for name in defaults}
        return _digest([part._kind, sorted(item for item in fields.items() if item[1] != defaults[item[0]])])

    def _field(self, part: Part, name: str) -> object:
        """Nodes' identities are random, so a node is referred to by its rank."""
        value = part._read(name)
        if value is None or (isinstance(value, list | tuple) and not value):
            return None
        if name == "parent":
            return self._rank(value._get("identity"))
        if name == "only":
            return sorted(self._rank(node._get("identity")) for node in value)
        if isinstance(part, Node) and name in ("identity", "joints"):
            return [self._rank(identity) for identity in np.ravel(value).tolist()]
        return value

    def _rank(self, identity: float) -> int:
        return self._ranks.setdefault(identity, len(self._ranks))


def digests_of(scene: Scene, settings: Mapping[str, Any]) -> dict[str, str]:
    """One digest for each aspect, from the narrowest to the widest, so that the first to differ names the change."""
    nodes = scene.nodes
    aspects = {
        "geometry": [node.geometry for node in nodes],
        "materials": [node.material for node in nodes],
        "nodes": nodes,
        "lights": scene.lights,
        "surroundings or animation": scene,
        "settings": CoreSettings(settings),
    }
    digester = _Digester(nodes)
    return {name: _digest(digester.of(value)) for name, value in aspects.items()}
