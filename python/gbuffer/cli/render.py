"""render views of a model into a folder: every buffer without loss, and a transforms.json"""

import argparse
import ast
import inspect
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import gbuffer as gb
from gbuffer.cli import views, workers
from gbuffer.cli.views import parse_path
from gbuffer.dataset import render_dataset
from gbuffer.storage.array_files import FORMATS

WORDS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False, "none": None}
QUIET_SECONDS = 1.0  # shorter runs show no progress bar


def _setting(text: str) -> tuple[str, Any]:
    """NAME=VALUE, where the value is a Python literal, a background's file or else a string. NAME alone is True."""
    name, equals, value = text.partition("=")
    if name != "settings" and name in inspect.signature(render_dataset).parameters:
        raise argparse.ArgumentTypeError(f"{name!r} is not a render setting; see the other options")
    if not equals or value.lower() in WORDS:
        return name, WORDS.get(value.lower(), True)
    try:
        return name, ast.literal_eval(value)
    except (ValueError, SyntaxError):
        return name, parse_path(value) if name == "background" and Path(value).suffix else value


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    add = parser.add_argument
    add("model", type=parse_path, metavar="MODEL", help="a glTF, GLB, OBJ, PLY, STL or OFF file")
    add("--out", type=parse_path, default=Path("renders"), metavar="DIR", help="where to write (default: %(default)s)")
    add(
        "--outputs",
        nargs="+",
        default=["color", "depth"],
        metavar="NAME",
        help="buffers, or all (default: color depth)",
    )
    add(
        "--format",
        type=str.lower,
        choices=FORMATS,
        default="npz",
        help="for buffers that PNG cannot hold (default: %(default)s)",
    )
    again = parser.add_mutually_exclusive_group().add_argument
    again("--resume", action="store_true", help="finish an interrupted run")
    again("--overwrite", action="store_true", help="replace the data set that is in DIR")
    add("--quiet", action="store_true", help="print only warnings and errors")
    views.add_arguments(parser)

    add = parser.add_argument_group("appearance").add_argument
    add("--smooth", action="store_true", help="smooth the normals of a model that has none")
    add("--environment", type=parse_path, metavar="FILE", help="an equirectangular image that lights the scene")
    add("--set", type=_setting, nargs="+", action="extend", default=[], metavar="NAME=VALUE", dest="settings",
        help="render settings, such as: ssao antialias=4 tonemap=aces 'background=#ffffff'")  # fmt: skip
    workers.add_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    """Render the data set that the options describe."""
    from tqdm import tqdm

    scene = gb.load(arguments.model, smooth=arguments.smooth)
    if arguments.environment:
        scene.environment = arguments.environment
    cameras = views.cameras(arguments, scene)
    outputs = [name for names in arguments.outputs for name in names.replace(",", " ").split()]
    with ExitStack() as stack:
        bar = stack.enter_context(
            tqdm(total=len(cameras), unit="view", delay=QUIET_SECONDS, disable=arguments.quiet or None)
        )
        render_dataset(
            scene,
            cameras,
            arguments.out,
            outputs="all" if outputs == ["all"] else outputs,
            executor=stack.enter_context(workers.executor(arguments)),
            device=arguments.device,
            format=arguments.format,
            resume=arguments.resume,
            overwrite=arguments.overwrite,
            progress=bar.update,
            **dict(arguments.settings),
        )
    if not arguments.quiet:
        print(f"{len(cameras)} view{'s' * (len(cameras) != 1)} and transforms.json are in {arguments.out}")
