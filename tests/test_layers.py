"""The lower folders of the C core include nothing from those above them."""

import re
from pathlib import Path

import pytest

CORE = Path(__file__).parents[1] / "csrc"
MAY_INCLUDE = {"base": set(), "math": {"base"}, "scene": {"base", "math"}, "gpu": {"base"}, "bindings": set()}


@pytest.mark.parametrize("folder", MAY_INCLUDE)
def test_includes_point_down(folder):
    includes = {
        (path.name, used)
        for path in (CORE / folder).rglob("*.[ch]")
        for used in re.findall(r'#include "(\w+)/', path.read_text(encoding="utf-8"))
    }
    assert includes
    assert {(name, used) for name, used in includes if used not in {folder, *MAY_INCLUDE[folder]}} == set()
