"""A scene as Jupyter shows it: a picture beside a table of its nodes."""

from html import escape

from PIL import Image

from gbuffer._describe import brief, counted
from gbuffer.camera import Camera
from gbuffer.default_renderer import render
from gbuffer.display.gallery import FLOWING_BOX, image_tag
from gbuffer.errors import Error
from gbuffer.node import Node
from gbuffer.scene import Scene

WIDTH, HEIGHT = 400, 300
MOST_ROWS = 10
LONGEST_NAME = 60


def _picture(scene: Scene) -> str:
    """Looking at a scene must not raise, so a render that fails leaves its message in the picture's place."""
    try:
        frame = render(scene, Camera.framing(scene, width=WIDTH, height=HEIGHT), "color", antialias="fxaa")
    except (Error, MemoryError, ValueError) as error:
        return f'<pre style="max-width:{WIDTH}px;white-space:pre-wrap">No picture: {escape(str(error))}</pre>'
    return image_tag(Image.fromarray(frame.color), "the scene")


def _row(tag: str, *cells: object) -> str:
    return "<tr>" + "".join(f'<{tag} style="text-align:left">{escape(str(cell))}</{tag}>' for cell in cells) + "</tr>"


def _table(nodes: list[Node]) -> str:
    rows = (_row("td", node.id, str(node.name or "")[:LONGEST_NAME], node.geometry) for node in nodes[:MOST_ROWS])
    rest = f"and {counted(len(nodes) - MOST_ROWS, 'more node')}" if len(nodes) > MOST_ROWS else ""
    return f"<table>{_row('th', 'id', 'name', 'geometry')}{''.join(rows)}</table>{rest}"


def scene_card(scene: Scene) -> str:
    """An HTML fragment. A scene with no geometry gets no picture, and so opens no device."""
    title = f"<b>{escape(repr(scene))}</b>"
    nodes = [node for node in scene.nodes if node.geometry is not None]
    if not nodes:
        return f"<div {FLOWING_BOX}>{title}</div>"
    low, high = map(brief, scene.bounds)
    return f"<div {FLOWING_BOX}><div>{_picture(scene)}</div><div>{title}<br>{low} to {high}{_table(nodes)}</div></div>"
