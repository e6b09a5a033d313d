"""The `render` command's cameras: an orbit, one given pose, or a transforms.json."""

import argparse
import os
import re
from pathlib import Path

import gbuffer as gb
from gbuffer import _convert
from gbuffer.transforms import read_transforms

UP_AXES = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1), "-x": (-1, 0, 0), "-y": (0, -1, 0), "-z": (0, 0, -1)}
MOST_VIEWS = 1_000_000
# The options that belong to each way of placing cameras. The first of each selects it, and the orbit is the default.
WAYS = (("cameras",), ("eye", "target", "fov", "up"), ("views", "azimuth", "elevation", "up"))


def parse_size(text: str) -> dict[str, int]:
    """WIDTHxHEIGHT as keyword arguments."""
    match = re.fullmatch(r"(\d+) *[xX×,] *(\d+)", text)
    if not match:
        raise argparse.ArgumentTypeError(f"expected WIDTHxHEIGHT, such as 640x480, not {text!r}")
    return {"width": int(match[1]), "height": int(match[2])}


def parse_path(text: str) -> Path:
    """A shell leaves the ~ in --out=~/views alone."""
    return Path(os.path.expanduser(text))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the camera options."""
    add = parser.add_argument_group(
        "cameras", "An orbit that frames the model, unless --eye or --cameras."
    ).add_argument
    add("--size", type=parse_size, default={}, metavar="WxH", help="in pixels (default: 640x480)")
    add("--up", type=str.lower, choices=UP_AXES, help="the model's up axis (default: y); write --up=-y for down")
    add("--views", type=int, metavar="N", help="evenly spaced views around the orbit (default: 1)")
    add("--azimuth", type=float, metavar="DEGREES", help="where the orbit starts (default: 30)")
    add("--elevation", type=float, metavar="DEGREES", help="the orbit's angle above the horizon (default: 20)")
    add("--eye", type=float, nargs=3, metavar=("X", "Y", "Z"), help="render one view, from here")
    add(
        "--target", type=float, nargs=3, metavar=("X", "Y", "Z"), help="where --eye looks (default: the model's centre)"
    )
    add("--fov", type=float, metavar="DEGREES", help="the vertical field of view from --eye (default: 60)")
    add("--cameras", type=parse_path, metavar="FILE", help="a NeRF-style transforms.json")


def _refuse_unused(arguments: argparse.Namespace) -> None:
    given = [name for way in WAYS for name in way if getattr(arguments, name) is not None]
    way = next((way for way in WAYS if way[0] in given), WAYS[-1])
    if unused := [name for name in given if name not in way]:
        reason = f"does not go with --{way[0]}" if way[0] in given else "needs --eye"
        raise ValueError(f"--{unused[0]} {reason}")


def cameras(arguments: argparse.Namespace, scene: gb.Scene) -> list[gb.Camera]:
    """The cameras that the options describe."""
    _refuse_unused(arguments)
    if arguments.cameras:
        return read_transforms(arguments.cameras, **arguments.size)
    options = _convert.given(up=UP_AXES.get(arguments.up), **arguments.size)
    if arguments.eye:
        target = arguments.target or scene.bounds.mean(axis=0)
        return [gb.Camera.look_at(arguments.eye, target, **options, **_convert.given(fov_y_degrees=arguments.fov))]
    orbit = {"count": 1, "start": 30} | _convert.given(count=arguments.views, start=arguments.azimuth)
    if not 1 <= orbit["count"] <= MOST_VIEWS:
        raise ValueError(f"--views must be from 1 to {MOST_VIEWS:,}")
    options |= _convert.given(elevation_degrees=arguments.elevation)
    azimuths = [orbit["start"] + 360 * index / orbit["count"] for index in range(orbit["count"])]
    return [gb.Camera.framing(scene, azimuth_degrees=azimuth, **options) for azimuth in azimuths]
