"""All of a frame's buffers as an HTML fragment that flows to a notebook's width and takes its theme."""

import base64
import io
from collections.abc import Mapping
from html import escape

import numpy as np
from PIL.Image import Image

from gbuffer._convert import Array
from gbuffer.display.pictures import colorize
from gbuffer.display.tiles import fit

# JupyterLab typesets $...$ in HTML outputs, unless these classes tell it not to.
FLOWING_BOX = 'class="tex2jax_ignore mathjax_ignore" style="display:flex;flex-wrap:wrap;gap:12px;font:12px sans-serif"'


def image_tag(image: Image, description: str) -> str:
    """An <img> that holds its own pixels."""
    file = io.BytesIO()
    image.save(file, "JPEG", quality=90, subsampling=0)
    source = "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()
    return f'<img src="{source}" alt="{escape(description)}" style="display:block;margin:0;max-width:100%">'


def _ramp_bar(ramp: Array | None) -> str:
    stops = "" if ramp is None else ",".join("#" + bytes(stop).hex() for stop in np.rint(255 * ramp).astype(np.uint8))
    background = stops and f"background:linear-gradient(to right,{stops})"
    return f'<div style="height:4px;margin:2px 0;{background}"></div>'


def _figure(name: str, buffer: Array, size: int) -> str:
    picture = colorize(name, buffer)
    return (
        f'<figure style="margin:0;width:{size}px;max-width:100%">'
        f"{image_tag(fit(picture, size, size), name)}{_ramp_bar(picture.ramp)}"
        f'<figcaption style="text-align:left;overflow-wrap:anywhere"><b>{escape(name)}</b> {escape(picture.legend)}'
        f'<br><span style="opacity:0.6">{buffer.dtype} {buffer.shape}</span></figcaption></figure>'
    )


def html(frame: Mapping[str, Array]) -> str:
    """Every buffer in `frame` as a picture with its name, range, type and shape. It holds no script and no link."""
    size = 400 if len(frame) <= 2 else 260
    figures = "".join(_figure(name, np.asarray(buffer), size) for name, buffer in frame.items())
    return f"<div {FLOWING_BOX}>{figures}</div>"
