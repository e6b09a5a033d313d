"""Files that appear whole or not at all."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def partial_path(folder: Path) -> Path:
    """An unused hidden name in `folder`, of the kind that `remove_partial_files` clears away."""
    return folder / f".gbuffer-{uuid.uuid4().hex}.partial"


def remove_partial_files(folder: Path) -> None:
    """Delete what killed processes were in the middle of writing."""
    for path in folder.glob(".gbuffer-*.partial"):
        path.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path to write to, and rename it to `path` if the block succeeds."""
    partial = partial_path(path.parent)
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, document: object) -> None:
    """Write strict, indented JSON."""
    with replacing(path) as partial:
        partial.write_text(json.dumps(document, indent=2, allow_nan=False) + "\n", encoding="ascii")
