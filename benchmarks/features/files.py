"""From a frame to the eye and to disk, and the command line from launch to exit."""

import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import trimesh

import gbuffer as gb
from benchmarks.features import SMALL, Run, Size, case
from benchmarks.features.common import cameras, still_life
from gbuffer.storage.array_files import FORMATS


def _frame(size: Size) -> gb.Frame:
    return gb.render(still_life(), cameras(size)[0], outputs=("color", "depth", "normal", "object_id"))


@case("files/sheet of 4")
def sheet(size: Size) -> Run:
    """What a notebook shows."""
    return _frame(size).sheet


def save(size: Size, *, format: str) -> Run:
    """Four buffers, as a data set stores each view."""
    frame, folder = _frame(size), TemporaryDirectory()
    return lambda: frame.save(folder.name, format=format, overwrite=True, sheet=False)


for format in FORMATS:
    case(f"files/save 4 as {format}")(partial(save, format=format))


@case("files/command line, 16 views", size=SMALL)
def command_line(size: Size) -> Run:
    """A new process that loads 20,480 triangles and writes colour and depth."""
    folder = TemporaryDirectory()
    trimesh.creation.icosphere(5).export(Path(folder.name, "ball.ply"))
    command = [sys.executable, *f"-m gbuffer render ball.ply --views 16 --size {size} --overwrite --quiet".split()]
    return lambda: subprocess.run(command, cwd=folder.name, check=True)
