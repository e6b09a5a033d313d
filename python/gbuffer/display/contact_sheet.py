"""All of a frame's buffers on one labelled image."""

import itertools
import math
from collections.abc import Iterator, Mapping

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from gbuffer._convert import Array
from gbuffer.display.colormaps import along
from gbuffer.display.pictures import Picture, colorize
from gbuffer.display.tiles import fit

PAPER, INK, FAINT_INK = "#17191f", "#eceef2", "#939aa8"
MARGIN, GAP, LABEL_HEIGHT, RAMP_HEIGHT = 24, 14, 30, 4
TILE_WIDTH, WIDE_TILE_WIDTH, MOST_COLUMNS = 320, 480, 6
LONGEST_LABEL = 100


def _cells(columns: int, featured: bool) -> Iterator[tuple[int, int, int]]:
    """The column, row and span of each tile in turn. A featured first tile takes 2x2 cells."""
    if featured:
        yield 0, 0, 2
    for row in itertools.count():
        for column in range(2 if featured and row < 2 else 0, columns):
            yield column, row, 1


def _column_count(cells: int) -> int:
    """A grid a little wider than tall, with as few holes as possible."""
    fewest = min(math.ceil(math.sqrt(cells)), MOST_COLUMNS - 1)
    return cells if cells <= 3 else min(fewest, fewest + 1, key=lambda columns: -cells % columns)


def _shorten(text: str, font: ImageFont.ImageFont | ImageFont.FreeTypeFont, room: float) -> str:
    """`text` on one line of at most `room` pixels."""
    text = " ".join(text.split())[:LONGEST_LABEL]
    while len(text) > 3 and font.getlength(text) > room:
        text = text[:-4] + "..."
    return text


def _tile(name: str, picture: Picture, width: int, height: int) -> Image.Image:
    """A picture above its colour ramp, name and legend."""
    tile = Image.new("RGB", (width, height + LABEL_HEIGHT), PAPER)
    image = fit(picture, width, height)
    tile.paste(image, ((width - image.width) // 2, (height - image.height) // 2))
    if picture.ramp is not None:
        bar = np.rint(255 * along(picture.ramp, np.linspace(0, 1, width))).astype(np.uint8)
        tile.paste(Image.fromarray(np.tile(bar, (RAMP_HEIGHT, 1, 1))), (0, height + 2))
    name_font, legend_font = ImageFont.load_default(16), ImageFont.load_default(12)
    name = _shorten(name, name_font, width - legend_font.getlength(picture.legend) - GAP)
    draw, baseline = ImageDraw.Draw(tile), height + LABEL_HEIGHT - 7
    draw.text((0, baseline), name, INK, name_font, anchor="ls")
    draw.text((width, baseline), picture.legend, FAINT_INK, legend_font, anchor="rs")
    return tile


def sheet(frame: Mapping[str, Array]) -> Image.Image:
    """An RGB image of every (H, W) or (H, W, C) buffer in `frame`, each with its name and range."""
    if not frame:
        raise ValueError("there is nothing to show: the frame has no buffers")
    names = sorted(frame, key=lambda name: name != "color")
    pictures = [colorize(name, frame[name]) for name in names]
    featured = names[0] == "color" and len(names) >= 6
    columns = _column_count(len(names) + 3 * featured)
    width = TILE_WIDTH if len(names) > 4 else WIDE_TILE_WIDTH
    aspect = pictures[0].pixels.shape[0] / pictures[0].pixels.shape[1]
    height = round(width * min(max(aspect, 0.25), 1.5))
    step_x, step_y = width + GAP, height + LABEL_HEIGHT + GAP

    cells = list(itertools.islice(_cells(columns, featured), len(names)))
    rows = max(row + span for _, row, span in cells)
    page = Image.new("RGB", (2 * MARGIN + columns * step_x - GAP, 2 * MARGIN + rows * step_y - GAP), PAPER)
    for name, picture, (column, row, span) in zip(names, pictures, cells, strict=True):
        tile = _tile(name, picture, width + (span - 1) * step_x, height + (span - 1) * step_y)
        page.paste(tile, (MARGIN + column * step_x, MARGIN + row * step_y))
    return page
