"""Every argument of everything public takes a wrong value with one of the promised errors, or makes something of it."""

import inspect

import numpy as np
import pytest

import gbuffer as gb
from robustness.public_api import ODD_OBJECTS, calls, try_each_argument

SCALARS = [None, True, -1, 0, 3, 0.5, 2**31, 10**400, 1e30, np.nan, "", "a\0", "\ud800"]
CONTAINERS = [[], [None], [[1], [1, 2]], [10**400] * 3, {1: 2}, {"a": np.nan}]
ARRAYS = [np.array(2), np.ones(3), np.ones((4, 4)), np.zeros((0, 3)), np.ones((3, 3), "c8"), np.array(["a"])]
# Users are handed these, or only name them in annotations.
NOT_CALLED = {"Camera", "Device", "Frame", "Frames", "Geometry", "Light", "Node", "Settings"}


def public_names():
    for name in dir(gb):
        thing = getattr(gb, name)
        if inspect.ismodule(thing):
            yield from (f"{name}.{member}" for member in thing.__all__)
        elif name not in NOT_CALLED and not name.endswith("Error"):
            yield name
        if inspect.isclass(thing) and name != "Settings":
            members = (member for member in vars(thing) if callable(getattr(thing, member)) and member[0] != "_")
            yield from (f"{name}.{member}" for member in members)


# These have no argument to get wrong, and no result to use.
NAMES = sorted(set(public_names()) - {"Renderer.close", "Viewer.refresh", "Camera.update"})


@pytest.fixture(scope="module")
def renderer():
    with gb.Renderer() as renderer:
        yield renderer


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_table_has_everything_public(renderer):
    assert sorted(calls(renderer, gb.Scene())) == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_wrong_values_are_refused_or_used(renderer, name):
    for value in *SCALARS, *CONTAINERS, *ARRAYS, *ODD_OBJECTS:
        try_each_argument(name, value, renderer, gb.Scene())
