"""Python's signatures agree with the core's tables, and every argument is a property."""

import inspect
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import gbuffer as gb
from gbuffer import _convert
from gbuffer._part import Field, Part
from gbuffer.settings import CoreSettings, Settings

POINTS = np.eye(3)
REQUIRED = {
    gb.Scene: {},
    gb.Material: {},
    gb.Mesh: {"vertices": POINTS, "faces": [(0, 1, 2)]},
    gb.Points: {"positions": POINTS},
    gb.Lines: {"segments": [POINTS[:2]]},
    gb.Spheres: {"centers": POINTS, "radii": (1, 2, 3)},
    gb.SDF: {"glsl": "float sdf(vec3 p) { return length(p) - 0.5; }"},
    gb.Texture: {"image": np.ones((2, 2, 4))},
    gb.DirectionalLight: {"direction": (0, -1, 0)},
    gb.PointLight: {"position": (1, 2, 3)},
    gb.SpotLight: {"position": (1, 2, 3), "direction": (0, -1, 0)},
    gb.ReflectionProbe: {"position": (0, 0, 0), "bounds": [(-1, -1, -1), (1, 1, 1)]},
    gb.Environment: {"image": np.ones((2, 4, 4))},
    gb.Track: {"animation": "a", "path": "scale", "times": (0, 1, 2), "values": POINTS},
    gb.SSR: {},
    gb.SSAO: {},
    gb.Bloom: {},
}
each_class = pytest.mark.parametrize("kind", REQUIRED, ids=lambda kind: kind.__name__)


def defaults(kind):
    parameters = inspect.signature(kind.__init__).parameters.values()
    return {p.name: p.default for p in parameters if p.default is not p.empty}


def alike(read, given):
    if given is None and getattr(read, "shape", None) == (4, 4):
        return np.array_equal(read, np.eye(4))
    return not read if given is None and hasattr(read, "keys") else np.array_equal(read, given)


@each_class
def test_defaults_agree_with_the_core(kind):
    bare = kind.__new__(kind)
    assert [name for name, value in defaults(kind).items() if not alike(getattr(bare, name), value)] == []


@each_class
def test_every_argument_reads_back_takes_assignment_and_pickles(kind):
    part = kind(**REQUIRED[kind])
    for name, value in {**defaults(kind), **REQUIRED[kind]}.items():
        assert alike(getattr(part, name), value), name
        setattr(part, name, getattr(part, name))
        if isinstance(value, bool | float):
            value = not value if isinstance(value, bool) else value * 0.75 or 0.125
            assert getattr(kind(**REQUIRED[kind], **{name: value}), name) == value, name
            setattr(part, name, value)
        assert alike(getattr(pickle.loads(pickle.dumps(part)), name), value), name
    assert repr(part).startswith(kind.__name__ + "(")


@each_class
def test_a_misspelt_property_is_refused(kind):
    with pytest.raises(AttributeError, match="no property 'colour'"):
        kind(**REQUIRED[kind]).colour = 1


@each_class
def test_nonsense_is_refused_by_name_and_changes_nothing(kind):
    part = kind(**REQUIRED[kind])
    before = pickle.dumps(part)
    for name in (name for name in dir(kind) if isinstance(getattr(kind, name), Field)):
        for nonsense in object(), float("nan"), np.zeros((2, 0, 7, 1, 1)), 1j, 10**400:
            with pytest.raises((TypeError, ValueError), match=name.replace("environment", "image")):
                setattr(part, name, nonsense)
    assert pickle.dumps(part) == before


def test_settings_agree_with_the_core():
    declared = {name for name, field in vars(CoreSettings).items() if isinstance(field, Field)}
    assert declared == Settings.__annotations__.keys()
    documented = {
        "pipeline": "deferred",
        "depth_prepass": "auto",
        "gbuffer_format": "precise",
        "exposure": 1.0,
        "time": 0.0,
        **dict.fromkeys(("only", "background", "pixel_lights", "antialias", "tonemap", "flow_to")),
        **dict.fromkeys(("ssr", "ssao", "bloom", "profile"), False),
    }
    given, bare = CoreSettings({**documented, "commands": ()}), CoreSettings({})
    assert all(Part._read(given, name) in (Part._read(bare, name), ()) for name in bare._field_names())


def test_limits_agree_with_the_core():
    header = (Path(__file__).parents[2] / "csrc/scene/maxima.h").read_text()
    limits = {name: int(value) for name, value in re.findall(r"GB_MAX_(\w+) = (\d+)", header)}
    assert (limits["PRIMITIVES"], limits["IMAGE_SIDE"]) == (_convert.MAX_ROWS, _convert.MAX_IMAGE_SIDE)


def test_update_changes_all_or_nothing():
    mesh = gb.Mesh(POINTS, [(0, 1, 2)])
    with pytest.raises(ValueError, match="faces"):
        mesh.update(vertices=np.zeros((4, 3)), faces=[(0, 1, 4)])
    assert np.array_equal(mesh.vertices, POINTS)
    mesh.update(vertices=np.zeros((5, 3)), faces=[(0, 1, 4)])
    assert len(mesh.vertices) == 5
