"""From a frame to the eye and to disk and back."""

from functools import partial
from tempfile import TemporaryDirectory

import gbuffer as gb
from benchmarks.features import Run, Size, case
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


def load(size: Size, *, format: str) -> Run:
    """The same four, as a training loop reads them."""
    folder = TemporaryDirectory()
    _frame(size).save(folder.name, format=format, sheet=False)
    return lambda: gb.load_frame(folder.name)


for format in FORMATS:
    case(f"files/save 4 as {format}")(partial(save, format=format))
    case(f"files/load 4 from {format}")(partial(load, format=format))
