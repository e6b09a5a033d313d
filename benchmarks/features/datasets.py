"""Whole data sets, from Python and from launching the command to its exit, beside rendering alone."""

import subprocess
import sys
from collections import deque
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import trimesh

import gbuffer as gb
from benchmarks.bytecode import compile_package
from benchmarks.features import LARGE, SMALL, Run, Size, case
from benchmarks.features.common import cameras, still_life
from gbuffer.storage.array_files import FORMATS
from gbuffer.transforms import read_transforms, write_transforms

OUTPUTS = ("color", "depth", "normal", "object_id")
VIEWS = {SMALL: 200, LARGE: 8}
MANY = "200 small or 8 large views"


@case(f"datasets/{MANY}, not saved")
def unsaved(size: Size) -> Run:
    """The floor under the next three."""
    scene, views = still_life(), cameras(size, VIEWS[size])
    return lambda: deque(gb.render_stream(scene, views, OUTPUTS), maxlen=0)


def saved(size: Size, *, format: str) -> Run:
    """Colour as PNG, and three more buffers in `format`."""
    scene, views, folder = still_life(), cameras(size, VIEWS[size]), TemporaryDirectory()
    return lambda: gb.render_dataset(scene, views, folder.name, OUTPUTS, format=format, overwrite=True)


for format in FORMATS:
    case(f"datasets/{MANY} as {format}")(partial(saved, format=format))


@case("datasets/read 1,000 cameras", size=SMALL)
def read_cameras(size: Size) -> Run:
    """From a transforms.json."""
    folder = TemporaryDirectory()
    write_transforms(Path(folder.name, "transforms.json"), cameras(size, 1000), ["view.png"] * 1000)
    return lambda: read_transforms(Path(folder.name, "transforms.json"))


def command(size: Size, *, options: str) -> Run:
    """A new process that loads 20,480 triangles."""
    compile_package()
    folder = TemporaryDirectory()
    trimesh.creation.icosphere(5).export(Path(folder.name, "ball.ply"))
    words = f"-m gbuffer render ball.ply --size {size} --overwrite --quiet {options.format(views=VIEWS[size])}".split()
    return lambda: subprocess.run([sys.executable, *words], cwd=folder.name, check=True)


COMMANDS = {
    "one view": "",
    "one view of all outputs": "--outputs all",
    "one view with effects": "--set ssao ssr bloom antialias=fxaa",
    MANY: "--views {views}",
    f"{MANY}, 2 workers": "--views {views} --workers 2",
}
for name, options in COMMANDS.items():
    case(f"command/{name}")(partial(command, options=options))
