"""What `help` and `repr` tell someone who has no manual open."""

import inspect
import re

import numpy as np
import pytest

import gbuffer as gb
from gbuffer import display, transforms


def public_names():
    for module in gb, gb.shapes, gb.effects, display, transforms:
        own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        for name in getattr(module, "__all__", None) or [name for name in own if name[0] != "_"]:
            yield pytest.param(getattr(module, name), id=f"{module.__name__}.{name}")
    for kind in gb.Viewer, gb.debugger.Capture, gb.debugger.Step, gb.frame.PassTiming, gb.tiers.LightTier:
        yield pytest.param(kind, id=kind.__name__)


def is_routine(value):
    return inspect.isfunction(value) or isinstance(value, property | classmethod)


def unexplained(kind):
    """Members with no docstring of their own and no mention in their class's."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith("gbuffer")]
    words = set(re.findall(r"\w+", " ".join(base.__doc__ or "" for base in ours)))
    members = {name: None for base in ours for name in getattr(base, "__annotations__", {})}
    members |= {name: value for base in ours for name, value in vars(base).items()}
    explained = {name for name, value in members.items() if is_routine(value) and getattr(kind, name).__doc__}
    return sorted(name for name in members.keys() - explained - words if name[0] != "_")


@pytest.mark.parametrize("thing", list(public_names()))
def test_every_public_name_is_explained(thing):
    assert len((thing.__doc__ or "").split()) >= 4
    assert not inspect.isclass(thing) or unexplained(thing) == []


def test_the_check_finds_what_is_unexplained():
    class Lamp(gb.Material):
        """It has a wick."""

        __module__ = "gbuffer.lamp"
        wick = shade = 1

        def trim(self): ...

    assert unexplained(Lamp) == ["shade", "trim"]


def test_a_frame_explains_every_output():
    scene = gb.Scene()
    with pytest.raises(ValueError, match="some of: ") as error:
        gb.render(scene, gb.Camera.framing(scene), "nothing")
    outputs = str(error.value).split("some of: ")[1].split(", ")
    assert len(outputs) > 30 and [name for name in outputs if not re.search(rf"\b{name}[:,]", gb.Frame.__doc__)] == []


def test_module_functions_have_their_methods_help():
    assert "(N, H, W)" in gb.render_batch.__doc__


def test_reprs_show_what_was_chosen_and_stay_short():
    glsl = "void surface(inout Surface s) {\n" + "s.color *= 0.9;\n" * 100 + "}"
    glsl += "uniform float gain; uniform sampler2D table;"
    material = repr(gb.Material(unlit=True, surface=glsl, uniforms={"gain": 2, "table": np.zeros((64, 64))}))
    assert all(part in material for part in ("unlit=True", "void surface(", "'gain': 2", "(64, 64)"))
    assert "alpha" not in material and len(material) < 250 and "\n" not in material
    assert repr(gb.PointLight(position=(0, 1, 0), name="lamp")) == (
        "PointLight(position=(0, 1, 0), color=(1, 1, 1), intensity=1, name='lamp')"
    )
    commands = gb.CommandBuffer("after_effects")
    commands.blur("hdr", "soft", 2)
    assert repr(commands) == "CommandBuffer('after_effects': blur hdr -> soft)"


def test_a_subclass_with_arguments_of_its_own_has_a_repr():
    class Gold(gb.Material):
        def __init__(self, shine=0.3, metallic=1):
            super().__init__(roughness=shine, metallic=metallic)

    assert "metallic=1" in repr(Gold())


def test_near_misses_get_advice():
    scene = gb.Scene()
    camera = gb.Camera.framing(scene, width=8, height=8)
    with pytest.raises(AttributeError, match="did you mean 'color'"):
        _ = gb.render(scene, camera).colour
    with pytest.raises(TypeError, match=r"camera\.resized\(width"):
        gb.render(scene, camera, width=100)
