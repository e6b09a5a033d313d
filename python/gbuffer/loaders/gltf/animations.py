"""glTF skins and animations, attached to the nodes of a built tree."""

from collections import defaultdict
from typing import Any

import numpy as np

from ...animation import Track
from ...geometry import Mesh
from ...node import Node, Skin
from ..arrays import normalized
from ..source import about
from . import schema
from .buffers import Buffers
from .nodes import Tree
from .schema import item

_MATRIX_BYTES = 128
_TYPES = {"translation": "VEC3", "rotation": "VEC4", "scale": "VEC3", "weights": "SCALAR"}
_INTERPOLATIONS: dict[str, Any] = {"LINEAR": "linear", "STEP": "step", "CUBICSPLINE": "cubic"}


def attach_skins(document: schema.Document, buffers: Buffers, tree: Tree) -> None:
    """Give each skinned node its skin."""
    skins: dict[int, Skin] = {}
    for index, nodes in tree.drawn.items():
        if (choice := document.nodes[index].skin) is None:
            continue
        definition = item(document.skins, choice, "skin")
        with about(f"skin {choice}"):
            if choice not in skins:
                skins[choice] = _skin(definition, buffers, tree)
            buffers.spend(len(nodes) * len(definition.joints) * _MATRIX_BYTES)
            for node in nodes:
                if isinstance(node.geometry, Mesh) and (joints := node.geometry.joints) is not None:
                    if joints.max() >= len(definition.joints):
                        raise ValueError(f"node {index} uses joint {joints.max()}; there are {len(definition.joints)}")
                    node.skin = skins[choice]


def _skin(definition: schema.Skin, buffers: Buffers, tree: Tree) -> Skin:
    if strays := [joint for joint in definition.joints if joint not in tree.nodes]:
        raise ValueError(f"its joint, node {strays[0]}, is not in the scene")
    count = len(definition.joints)
    if definition.inverse_bind_matrices is None:
        matrices = np.tile(np.eye(4), (count, 1, 1))
    else:
        matrices = buffers.accessor(definition.inverse_bind_matrices, "MAT4").reshape(-1, 4, 4).transpose(0, 2, 1)
    if len(matrices) < count:
        raise ValueError(f"it has {count} joints, but {len(matrices)} inverse bind matrices")
    return Skin(joints=[tree.nodes[joint] for joint in definition.joints], inverse_binds=matrices[:count])


def attach_animations(document: schema.Document, buffers: Buffers, tree: Tree) -> None:
    """Give each node its tracks, and play the first animation that has any."""
    tracks: dict[Node, list[Track]] = defaultdict(list)
    names: dict[str, None] = {}
    for index, animation in enumerate(document.animations):
        name = animation.name or f"animation {index}"
        while name in names:
            name = f"{name} ({index})"
        with about(f"animation {index}"):
            for node, track in _tracks(document, buffers, tree, animation, name):
                tracks[node].append(track)
                names[name] = None
    for node, its_tracks in tracks.items():
        node.tracks = its_tracks
    tree.scene.animation = next(iter(names), None)


def _tracks(
    document: schema.Document, buffers: Buffers, tree: Tree, animation: schema.Animation, name: str
) -> list[tuple[Node, Track]]:
    tracks = []
    moved: dict[int, set[str]] = defaultdict(set)
    for number, channel in enumerate(animation.channels):
        index, path = channel.target.node, channel.target.path
        if index is None or path not in _TYPES:
            continue  # an extension's kind of target
        with about(f"channel {number}"):
            item(document.nodes, index, "node")
            if index in tree.nodes and path not in moved[index]:
                track = _track(buffers, item(animation.samplers, channel.sampler, "sampler"), name, path)
                tracks += [
                    (node, track) for node in (tree.morphed(index) if path == "weights" else [tree.nodes[index]])
                ]
                moved[index].add(path)
    for index, paths in moved.items():
        tracks += [(tree.nodes[index], track) for track in _rest_tracks(document.nodes[index], paths, name)]
    return tracks


def _track(buffers: Buffers, keyframes: schema.Keyframes, name: str, path: Any) -> Track:
    times = buffers.accessor(keyframes.input, "SCALAR")[:, 0]
    values = buffers.accessor(keyframes.output, _TYPES[path])
    buffers.spend(4 * (times.size + values.size))
    rows = len(times) * (3 if keyframes.interpolation == "CUBICSPLINE" else 1)
    if not rows or (len(values) % rows if path == "weights" else len(values) != rows):
        raise ValueError(f"its {len(values)} values do not match its {len(times)} times")
    return Track(
        animation=name,
        path=path,
        times=times,
        values=(normalized(values) if path == "rotation" else values).reshape(rows, -1),
        interpolation=_INTERPOLATIONS[keyframes.interpolation],
    )


def _rest_tracks(node: schema.Node, moved: set[str], name: str) -> list[Track]:
    """Constant tracks for what does not move. A mirrored or flattened matrix no longer tells rotation from scale."""
    if min(node.scale) > 0 or moved <= {"weights"}:
        return []
    rest: dict[Any, tuple[float, ...]] = {"rotation": node.rotation, "scale": node.scale}
    return [Track(animation=name, path=path, times=[0], values=[rest[path]]) for path in rest if path not in moved]
