"""A model file being read, and the files that it may refer to."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+://")
_TEXTURE_FOLDERS: Sequence[list[str]] = ([], ["textures"], ["..", "textures"])
_MOST_FOLDERS = 64


class BadReferenceError(ValueError):
    """A file that the model names is missing or out of bounds."""


@contextmanager
def about(subject: str) -> Iterator[None]:
    """Prefix the errors raised inside with the part of the file that they concern."""
    try:
        yield
    except (ValueError, TypeError, OverflowError) as error:
        raise ValueError(f"{subject}: {error}") from error


class Source:
    """The bytes of a model, the warnings about it, and the threads that decode its images."""

    def __init__(self, path: Path, root: str | os.PathLike[str] | None) -> None:
        if path.exists() and not path.is_file():
            raise ValueError("it is not a regular file")
        self.data = path.read_bytes()
        if not self.data:
            raise ValueError("the file is empty")
        if self.data.startswith(b"version https://git-lfs"):
            raise ValueError("it is a Git LFS pointer, not the model; run `git lfs pull`")
        self.name = path.stem.encode(errors="replace").decode()
        self.folder = path.parent.resolve()
        self.warnings: dict[str, None] = {}
        self.pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
        self._roots = [] if root is None else [Path(root).expanduser().resolve()]
        self._listings: dict[Path, dict[str, str]] = {}

    def __enter__(self) -> Source:
        return self

    def __exit__(self, *_: object) -> None:
        self.pool.shutdown(cancel_futures=True)

    def warn(self, message: str) -> None:
        """Note something for the caller to hear, once, when the model has loaded."""
        self.warnings[message] = None

    def find_buffer(self, name: str) -> Path:
        """The file called `name`, in the tree of the model's folder."""
        return self._find(name, self.folder, self.folder, ())

    def find_asset(self, name: str, beside: Path | None = None) -> Path:
        """The image or MTL file called `name`, in the tree of the parent of the model's folder.

        Exporters often write a path on the author's machine, so the usual places are tried for its last part too.
        """
        return self._find(name, beside or self.folder, self.folder.parent, _TEXTURE_FOLDERS)

    def _find(self, name: str, base: Path, tree: Path, fallbacks: Sequence[list[str]]) -> Path:
        if _URL.match(name) and not name.startswith("file://"):
            raise BadReferenceError(f"{name!r} is a URL, and nothing is downloaded; save it beside the model")
        spelling = name.removeprefix("file://").replace("\\", "/")
        parts = list(Path(spelling).parts)
        if not 0 < len(parts) <= _MOST_FOLDERS or "\0" in name:
            raise BadReferenceError(f"{name[:200]!r} is not a file name")
        candidates = [parts, *([parts[-2:]] if fallbacks else []), *([*folder, parts[-1]] for folder in fallbacks)]
        problem = "is missing"
        for candidate in candidates:
            path = self._follow(base, candidate)
            if not any(path.is_relative_to(root) for root in (tree, *self._roots)):
                if candidate is parts:
                    problem = f"lies outside {tree}; pass root= to allow a wider folder"
            elif os.path.isfile(path):
                return path
        raise BadReferenceError(f"{name!r} {problem}")

    def _follow(self, path: Path, parts: list[str]) -> Path:
        """Walk down `parts` as Windows and macOS do, ignoring case and Unicode form where nothing matches exactly."""
        for part in parts:
            path /= part if os.path.lexists(path / part) else self._listing(path).get(_folded(part), part)
        return Path(os.path.realpath(path))

    def _listing(self, folder: Path) -> dict[str, str]:
        if folder not in self._listings:
            try:
                names = sorted(os.listdir(folder))
            except OSError:
                names = []
            self._listings[folder] = {_folded(name): name for name in names}
        return self._listings[folder]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
