"""The manual's pyrender script and its port draw the same thing."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "migrating.md").read_text(encoding="utf-8")


def run(language, folder):
    script = re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)[0]
    save = f"import numpy; numpy.savez('{language}', color=color, depth=depth)"
    subprocess.run([sys.executable, "-c", script + save], cwd=folder, check=True)
    with np.load(folder / f"{language}.npz") as saved:
        return saved["color"].astype(int), saved["depth"]


@pytest.mark.skipif(find_spec("pyrender") is None, reason="pyrender is not installed")
def test_the_port_matches_pyrender(tmp_path):
    (their_color, their_depth), (color, depth) = run("text", tmp_path), run("python", tmp_path)
    both, either = (their_depth > 0) & (depth > 0), (their_depth > 0) | (depth > 0)
    assert both.sum() > 0.99 * either.sum()
    assert np.median(np.abs(their_depth - depth)[both]) < 2e-3
    assert np.abs(their_color - color)[both].mean() < 5
