"""render the built-in scene, or a model, and write its picture and a sheet of its buffers"""

import argparse
import itertools
import os
from pathlib import Path

from PIL import Image

import gbuffer as gb
from gbuffer import demo
from gbuffer.cli.views import parse_path, parse_size
from gbuffer.storage.atomic import replacing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument(
        "model", nargs="?", type=parse_path, metavar="MODEL", help="a glTF, GLB, OBJ, PLY, STL or OFF file"
    )
    parser.add_argument(
        "--out", type=parse_path, default=Path("demo-output"), metavar="DIR", help="default: %(default)s"
    )
    parser.add_argument("--size", type=parse_size, default={}, metavar="WxH", help="in pixels")


def _unused_paths(folder: Path, stem: str) -> tuple[Path, Path]:
    """Names for the picture and the sheet, numbered if an earlier run's are there."""
    stems = itertools.chain([stem], (f"{stem}-{count}" for count in itertools.count(2)))
    pairs = ((folder / f"{each}.png", folder / f"{each}-buffers.png") for each in stems)
    return next(pair for pair in pairs if not any(map(os.path.lexists, pair)))


def run(arguments: argparse.Namespace) -> None:
    """Render, write the two pictures, and say where they are."""
    model, size = arguments.model, arguments.size
    scene, camera, settings = demo.present(gb.load(model), **size) if model else demo.showcase(**size)
    arguments.out.mkdir(parents=True, exist_ok=True)
    with gb.Renderer() as renderer:
        print(f"Rendering on {renderer.device.name} ...", flush=True)
        frame = renderer.render(scene, camera, outputs="all", **settings)
    picture, sheet = _unused_paths(arguments.out, model.stem if model else "showcase")
    for path, image in ((picture, Image.fromarray(frame["color"])), (sheet, frame.sheet())):
        with replacing(path) as partial:
            image.save(partial, "PNG")
    print(f"The picture: {picture}\nIts {len(frame)} buffers: {sheet}")
