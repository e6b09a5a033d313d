"""Puts a checkout on the same footing as the installed peers, for the figures that include a process's start."""

import compileall
import importlib.util
from pathlib import Path


def compile_package() -> None:
    """As pip does. Under PYTHONDONTWRITEBYTECODE, every new process would otherwise compile gbuffer's sources again."""
    if (spec := importlib.util.find_spec("gbuffer")) and spec.origin:
        compileall.compile_dir(Path(spec.origin).parent, quiet=1)
