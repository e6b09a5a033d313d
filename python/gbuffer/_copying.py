"""Copies of a scene's parts that refer to each other as the originals do."""

import copy
from collections.abc import Callable, Iterable, Sequence

from ._part import Part
from .lights import Light
from .node import Node, Skin
from .texture import Pixels


def copy_hierarchy(
    nodes: Sequence[Node],
    lights: Sequence[Light],
    adopt: Callable[[str, Part], None],
    root: Node | None,
    *,
    renew_identities: bool,
) -> Iterable[Node]:
    """`adopt` puts each copy in a scene's "nodes" or "lights". Those without a parent go under `root`."""
    twins = {node: copy.copy(node) for node in nodes}
    for twin in twins.values():
        if renew_identities:
            twin._renew_identity()
        adopt("nodes", twin)
    for node, twin in twins.items():
        twin.parent = root if node.parent is None else twins[node.parent]
        if node.skin:
            twin.skin = Skin([twins.get(joint, joint) for joint in node.skin.joints], node.skin.inverse_binds)
    for light in lights:
        twin_light = copy.copy(light)
        twin_light.parent = root if light.parent is None else twins.get(light.parent, light.parent)
        adopt("lights", twin_light)
    return twins.values()


def unshare(part: Part, copies: dict[Part, Part]) -> None:
    """Points a part at copies of all that can be edited through it. What was shared is shared among the copies."""

    def twin(original: Part) -> Part:
        if original not in copies:
            copies[original] = copy.copy(original)
            unshare(copies[original], copies)
        return copies[original]

    links = {name: link for name, link in part._links.items() if link and not isinstance(link, Node | Pixels)}
    if links:
        part._write(
            {name: twin(link) if isinstance(link, Part) else tuple(map(twin, link)) for name, link in links.items()}
        )
