"""Random sequences of calls, good and bad, with the three invariants checked after each."""

import contextlib
import pickle

import numpy as np
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

import gbuffer as gb
from gbuffer._part import Field
from helpers import place, same_bits
from robustness.public_api import anything, calls, refusals, try_each_argument
from robustness.support import on_edit

# Few choices of what selects a shader, since each combination is compiled.
TEXELS = np.random.default_rng(0).random((4, 4, 4))
GEOMETRIES = [
    gb.shapes.box,
    lambda: gb.shapes.sphere(segments=8),
    lambda: gb.shapes.plane(3),
    lambda: gb.Spheres(np.eye(3) / 2, 0.3),
    lambda: gb.Points(np.eye(3), size=3),
    lambda: gb.Lines([np.eye(3)[:2]], width=2),
    lambda: gb.SDF("float sdf(vec3 p) { return length(p) - 0.4; }"),
    lambda: None,
]
HOOK = {"surface": "uniform float k; void surface(inout Surface s) { s.color *= k; }", "uniforms": {"k": 0.5}}
MATERIALS = [{}, {"metallic": 1, "roughness": 0.1}, {"alpha": 0.5}, {"color_texture": TEXELS}, {"forward": True}, HOOK]
LIGHTS = [
    lambda: gb.DirectionalLight(direction=(-1, -2, -1), shadows=True, shadow_resolution=32),
    lambda: gb.PointLight(position=(0, 1, 1), range=4),
    lambda: gb.SpotLight(position=(0, 2, 0), direction=(0, -1, 0)),
]
LOOKING_DOWN = gb.Camera.look_at((0, 2, 1), (0, 0, 0), width=24, height=17)
CAMERAS = [
    gb.Camera.look_at((1, 1, 3), (0, 0, 0), width=24, height=17),
    gb.Camera.look_at((0, 0.2, 0.4), (0, 0, 0), width=24, height=17, near=0.1, far=2),
    gb.Camera.orthographic((0, 3, 1), (0, 0, 0), view_height=3, width=9, height=33),
    gb.Camera.from_opencv(*LOOKING_DOWN.to_opencv(), width=24, height=17, distortion=(-0.2, 0.05, 0, 0)),
]
SKY = gb.Environment(TEXELS[..., :3])
FROSTED = gb.CommandBuffer("after_lighting")
FROSTED.blur("hdr", "frosted", 1.0)
SETTINGS = [
    {},
    {"pipeline": "forward"},
    {"ssr": True, "ssao": True},
    {"antialias": 2, "bloom": True},
    {"gbuffer_format": "unity", "depth_prepass": True},
    {"commands": FROSTED},
    {"time": 0.5, "tonemap": "aces", "flow_to": CAMERAS[0]},
]
EMPTY_VALUES = {"depth": 0, "distance": 0, "object_id": 0, "triangle_id": -1, "normal": 0, "face_normal": 0}
SHADING_PASSES = {"lighting", "tonemap", "shadow_maps", "ssr", "ssao", "bloom"}

coordinates = st.floats(-1, 1, width=16)
transforms = st.builds(
    place, st.tuples(*[coordinates] * 3), st.tuples(*[st.integers(0, 359)] * 3), st.sampled_from([1, 0.5, 2, -1, 0])
)
picks = st.integers(0, 999)


def choose(items, pick):
    return items[pick % len(items)]


class User(RuleBasedStateMachine):
    renderer = reference = None  # kept from one run to the next, and their shaders with them

    @initialize(geometry=st.sampled_from(GEOMETRIES))
    def start(self, geometry):
        self.scene, self.camera, self.settings, self.steps = gb.Scene(), CAMERAS[0], {}, 0
        self.scene.add(geometry())

    def node(self, pick):
        return choose(self.scene.nodes or [self.scene.add(None)], pick)

    @rule(geometry=st.sampled_from(GEOMETRIES), material=st.sampled_from(MATERIALS), transform=transforms, pick=picks)
    def add(self, geometry, material, transform, pick):
        self.scene.add(geometry(), gb.Material(**material), transform, parent=self.node(pick) if pick % 2 else None)

    @rule(light=st.sampled_from(LIGHTS), pick=picks)
    def relight(self, light, pick):
        self.scene.remove(*self.scene.lights)
        self.scene.add(light(), parent=self.node(pick))

    @rule(pick=picks)
    def remove(self, pick):
        self.scene.remove(self.node(pick))

    @rule(pick=picks, transform=transforms, visible=st.booleans(), parent=picks)
    def move(self, pick, transform, visible, parent):
        self.node(pick).update(transform=transform, visible=visible or bool(pick % 2))
        with contextlib.suppress(ValueError):  # a cycle
            self.node(pick).parent = self.node(parent)

    @rule(pick=picks, amount=st.floats(0, 1))
    def edit(self, pick, amount):
        node = self.node(pick)
        if node.material:
            node.material.update(color=(amount, 0.5, 0.2), roughness=amount)
        if isinstance(node.geometry, gb.Mesh):
            node.geometry.vertices = node.geometry.vertices * (0.5 + amount)

    @rule(
        surroundings=st.sampled_from([{"ambient": 0.2}, {"environment": SKY}, {"ambient": None, "environment": None}])
    )
    def surround(self, surroundings):
        self.scene.update(**surroundings)

    @rule(pick=picks, offset=coordinates)
    def animate(self, pick, offset):
        keys = {"times": (0, 1), "values": [(0, 0, 0), (offset, 0, 0)]}
        self.node(pick).tracks = [gb.Track(animation="slide", path="translation", **keys)]
        self.scene.animation = "slide"

    @rule(transform=transforms)
    def move_all(self, transform):
        self.scene.set_transforms(self.scene.nodes, np.tile(transform, (len(self.scene.nodes), 1, 1)))

    @rule()
    def fail_in_mid_frame(self):
        with pytest.raises(ZeroDivisionError):
            self.renderer.render(self.scene, self.camera, commands=on_edit(lambda: 1 / 0))

    @rule()
    def save_and_load(self):
        frame = next(self.renderer.render_stream(self.scene, [self.camera], "all", **self.settings))
        frame.save("state", overwrite=True, sheet=False)
        loaded = gb.load_frame("state")
        assert [name for name in frame if not same_bits(loaded[name], frame[name])] == []

    @rule(transform=transforms)
    def double(self, transform):
        if len(self.scene.nodes) < 8 and not self.scene.lights:
            self.scene.add(self.scene, transform=transform)

    @rule()
    def become_a_copy(self):
        self.scene = self.scene.copy()

    @rule(camera=st.sampled_from(CAMERAS), settings=st.sampled_from(SETTINGS))
    def look(self, camera, settings):
        self.camera, self.settings = camera, settings

    @rule(pick=picks, values=st.lists(anything, min_size=1, max_size=3))
    def assign_anything(self, pick, values):
        """To every property of a copy, which must then render or refuse."""
        scene = self.scene.copy()
        node = choose(scene.nodes or [scene], pick)
        linked = [getattr(node, name, None) for name in ("geometry", "material")]
        part = choose([scene, node, *filter(None, linked), *scene.lights], pick // 7)
        for index, name in enumerate(name for name in dir(part) if isinstance(getattr(type(part), name, 0), Field)):
            with refusals():
                setattr(part, name, choose(values, index + pick))
        with refusals():
            self.renderer.render(scene, self.camera, "depth")

    @rule(picks=st.lists(picks, min_size=4, max_size=4), value=anything)
    def pass_anything(self, picks, value):
        """As each argument of some calls, on the renderer whose frames are checked."""
        names = list(calls(self.renderer, gb.Scene()))
        for pick in picks:
            try_each_argument(choose(names, pick + self.steps), value, self.renderer, self.scene.copy())

    @invariant()
    def frames_hold_their_promises(self):
        self.steps += 1
        every = self.renderer.render(self.scene, self.camera, "all", **self.settings)

        # A buffer's bits depend on no other output, batch or history.
        names = [choose(list(every), self.steps * step + len(self.scene.nodes)) for step in (1, 7)]
        twin, views = pickle.loads(pickle.dumps(self.scene)), [self.camera] * 2
        alone = self.reference.render_batch(twin, views, names, **self.settings)[1]
        assert [name for name in names if not same_bits(alone[name], every[name])] == []

        # All geometry outputs share one sample and one mask.
        mask = every.mask
        for name, empty in EMPTY_VALUES.items():
            assert np.array_equal(np.atleast_3d(every[name] != empty).any(axis=2), mask), name
        assert np.array_equal(np.isfinite(every.position).all(axis=2), mask) and np.isfinite(every.hdr).all()
        far_enough = every.depth > 1e-2  # nearer than this, a float32 position cannot name a pixel
        pixels = every.camera.project(every.position[far_enough])[:, 1::-1]
        assert np.abs(pixels - np.argwhere(far_enough)).max(initial=0) < (0.51 if self.camera is CAMERAS[-1] else 0.01)

        # Only the passes that are needed run.
        if "commands" not in self.settings:
            lean = self.renderer.render(self.scene, self.camera, "depth", profile=True, **self.settings)
            assert same_bits(lean.depth, every.depth) and not SHADING_PASSES & {step.name for step in lean.passes}


def test_any_sequence_of_calls_keeps_the_invariants(soak, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = settings(
        max_examples=200 if soak else 8,
        stateful_step_count=20,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        phases=["generate"],
    )
    with gb.Renderer() as User.renderer, gb.Renderer() as User.reference:
        run_state_machine_as_test(User, settings=options)
