"""A good call of everything public, and values of every wrong kind to put in the place of its arguments."""

import contextlib
import inspect
import pickle
import warnings
from pathlib import Path

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import gbuffer as gb
from gbuffer._part import Part
from gbuffer.commands import State

CAMERA = gb.Camera.look_at((1, 1, 3), (0, 0, 0), width=6, height=4)
SIZE = {"width": 6, "height": 4}
IMAGE, VECTORS = np.full((4, 6), 0.5), np.full((4, 6, 3), 0.5)
EYE = {"eye": (0, 0, 3), "target": (0, 0, 0), **SIZE}
FRAGMENT = "out vec4 image; void main() { image = vec4(1); }"

# Numbers are small or past every limit, since what lies between is legal and slow. Text is safe as a file's name.
numbers = st.one_of(
    st.integers(-2, 4), st.floats(-4, 4), st.sampled_from([2**31, -(2**63), 10**400, 1e30, 1e-45, np.inf, np.nan])
)
ODD_OBJECTS = [object(), b"x", gb.Material(), gb.shapes.box(), gb.Scene(), CAMERA, (gb.Material(), 1), range(3), len]
anything = st.one_of(
    st.none(),
    st.booleans(),
    numbers,
    st.text(st.characters(exclude_characters="/.~"), max_size=4),
    st.lists(st.one_of(numbers, st.none(), st.lists(numbers, max_size=4)), max_size=4),
    st.dictionaries(st.one_of(st.text(max_size=2), st.integers()), numbers, max_size=1),
    arrays(
        st.sampled_from(["?", "u1", "i8", "f2", ">f8", "c8", "U1"]),
        array_shapes(min_dims=0, max_dims=5, min_side=0, max_side=4),
    ),
    st.sampled_from(ODD_OBJECTS),
)


@contextlib.contextmanager
def refusals():
    """The errors that the manual promises. NumPy may warn of a value on its way to being refused."""
    with warnings.catch_warnings(), contextlib.suppress(TypeError, ValueError, OSError, gb.Error):
        warnings.simplefilter("ignore", RuntimeWarning)
        yield


def calls(renderer, scene):
    """Each name's function, and good arguments for it. They may change the scene, and write to the current folder."""
    node = scene.add(gb.shapes.box())
    light = gb.PointLight(position=(0, 2, 0), shadows=True, shadow_resolution=16)
    probe_place = {"position": (0, 0, 0), "bounds": [(-2, -2, -2), (2, 2, 2)], "resolution": 8}
    fixtures, probe = gb.Scene(), gb.ReflectionProbe(**probe_place)
    fixtures.add(light), fixtures.add(probe)
    frame, commands = gb.Frame({"depth": IMAGE.astype("f4")}, CAMERA), gb.CommandBuffer("after_lighting")
    frame.save("frame", overwrite=True, sheet=False)
    Path("model.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    view, views = {"scene": scene, "camera": CAMERA}, {"scene": scene, "cameras": [CAMERA]}
    planes = gb.Camera.look_at(**EYE, near=0.1, far=9)
    on_a_renderer = {
        "render": view,
        "render_batch": views,
        "render_stream": views,
        "capture": {**view, "scene": gb.Scene()},
        "blur": {"image": IMAGE, "sigma": 1},
        "relight": {**view, "depth": IMAGE, "normal": VECTORS, "albedo": VECTORS},
        "shadertoy": {"glsl": "void mainImage(out vec4 c, vec2 p) { c = p.xyxy; }", **SIZE},
    }
    arguments = {
        **on_a_renderer,
        **{f"Renderer.{name}": good for name, good in on_a_renderer.items()},
        **{f"shapes.{name}": {} for name in gb.shapes.__all__},
        **{name: {} for name in ("Bloom", "SSAO", "SSR", "Material", "Scene", "Scene.copy", "Camera.to_opencv")},
        **{f"effects.{name}": {} for name in ("flat_shading", "forward_reflection", "frosted_glass", "soft_particles")},
        "Renderer": {"device": "auto"},
        "Renderer.shadow_maps": {**view, "scene": fixtures, "light": light},
        "Renderer.probe_faces": {"scene": fixtures, "probe": probe},
        "devices": {},
        "Scene.add": {"geometry": gb.shapes.box()},
        "Scene.remove": {"items": scene.add(None)},
        "Scene.set_transforms": {"nodes": [node], "transforms": [np.eye(4)]},
        "Mesh": {"vertices": np.eye(3), "faces": [(0, 1, 2)]},
        "Points": {"positions": np.eye(3)},
        "Lines": {"segments": [np.eye(3)[:2]]},
        "Spheres": {"centers": np.eye(3), "radii": 0.3},
        "SDF": {"glsl": "float sdf(vec3 p) { return length(p) - 0.4; }"},
        "SDF.from_grid": {"volume": np.arange(8.0).reshape(2, 2, 2) - 3},
        "Texture": {"image": IMAGE},
        "Environment": {"image": VECTORS},
        "ReflectionProbe": probe_place,
        "DirectionalLight": {"direction": (0, -1, 0), "shadow_resolution": 16},
        "PointLight": {"position": (0, 2, 0), "shadow_resolution": 16},
        "SpotLight": {"position": (0, 2, 0), "direction": (0, -1, 0), "shadow_resolution": 16},
        "light_tiers": {"scene": scene, "node": node},
        "Track": {"animation": "a", "path": "scale", "times": [0], "values": [(1, 1, 1)]},
        "Skin": {"joints": [node]},
        "Camera.look_at": EYE,
        "Camera.orthographic": {**EYE, "view_height": 2},
        "Camera.equirectangular": EYE,
        "Camera.from_opencv": {"K": [(4, 0, 3), (0, 4, 2), (0, 0, 1)], "world_to_camera": np.eye(4), **SIZE},
        "Camera.from_pose": {"camera_to_world": np.eye(4), "fov_y_degrees": 60, **SIZE},
        "Camera.framing": {"scene": scene, **SIZE},
        "Camera.project": {"points": (0, 0, 0)},
        "Camera.resized": SIZE,
        "place": {},
        "Camera.stereo": {"baseline": 0.1},
        "unproject": {"depth": IMAGE, "camera": CAMERA},
        "normals_from_depth": {"depth": IMAGE, "camera": CAMERA},
        "linearize_depth": {"raw_depth": IMAGE, "camera": planes},
        "encode_depth_normals": {"depth": IMAGE, "view_normal": VECTORS, "depth_scale": 1},
        "decode_depth_normals": {"packed": np.zeros((4, 6, 4), np.uint8), "depth_scale": 1},
        "Shader": {"fragment": FRAGMENT},
        "CommandBuffer": {"event": "after_lighting"},
        "CommandBuffer.draw": {"geometry": gb.shapes.box()},
        "CommandBuffer.blit": {"source": "depth", "destination": "hdr"},
        "CommandBuffer.blur": {"source": "hdr", "destination": "hdr", "sigma": 1},
        "CommandBuffer.edit": {"function": lambda **arrays: None, "buffers": "hdr"},
        "effects.Decal": {"transform": np.eye(4), "color": (1, 0, 0)},
        "effects.decals": {"items": gb.effects.Decal(np.eye(4), color=(1, 0, 0))},
        "effects.grab": {"scene": scene},
        "effects.matcap": {"image": VECTORS},
        "load": {"path": "model.obj"},
        "load_frame": {"folder": "frame"},
        "Frame.save": {"folder": "saved", "overwrite": True},
        "Frame.sheet": {},
        "render_dataset": {**views, "folder": "views", "overwrite": True},
        "turntable": {**view, "path": "turn.gif", "frames": 2, "overwrite": True},
        "Viewer": view,
    }
    owners = {"Renderer": renderer, "Scene": scene, "Camera": CAMERA, "CommandBuffer": commands, "Frame": frame}

    def find(name):
        owner, _, member = name.rpartition(".")
        return getattr(owners[owner] if owner in owners else getattr(gb, owner, gb), member)

    return {name: (find(name), good) for name, good in arguments.items()}


def parameters(function):
    """The names of all that it takes, those behind `**` too."""
    behind = {"settings": gb.Settings.__annotations__, "state": State.__annotations__}
    return [name for given in inspect.signature(function).parameters for name in behind.get(given, [given])]


def call(function, arguments):
    named = dict(arguments)
    return function(*[named.pop("items")] if "items" in named else (), **named)


def put_to_use(thing, renderer, home):
    """Whatever was accepted must then show itself, pickle and render."""
    repr(thing)
    if inspect.isgenerator(thing) or isinstance(thing, map):
        list(thing)
    if isinstance(thing, Part) and not isinstance(thing, gb.CommandBuffer):  # which may hold a lambda
        thing = pickle.loads(pickle.dumps(thing))
    scene, camera, settings = gb.Scene(), CAMERA, {}
    node = scene.add(gb.shapes.box())
    match thing:
        case gb.Scene():
            scene = thing
        case gb.Camera():
            camera = thing
        case gb.Geometry():
            node.geometry = thing
        case gb.Material():
            node.material = thing
            settings["commands"] = gb.effects.grab(scene)
        case gb.Texture():
            node.material.color_texture = thing
        case gb.Light() | gb.ReflectionProbe():
            scene.add(thing)
        case gb.Environment():
            scene.environment = thing
        case gb.Track():
            node.tracks, scene.animation = [thing], thing.animation
        case gb.Skin():
            scene = home
            scene.add(gb.shapes.box()).skin = thing
        case gb.SSR() | gb.SSAO() | gb.Bloom():
            settings[type(thing).__name__.lower()] = thing
        case gb.CommandBuffer():
            settings["commands"] = thing
        case gb.Shader():
            settings["commands"] = gb.CommandBuffer("after_lighting")
            settings["commands"].blit(None, "hdr", thing)
        case _:
            return
    renderer.render(scene, camera, **settings)


def try_each_argument(name, value, renderer, scene):
    """The good call works. With the value in the place of any one argument, it works or is refused."""
    function, good = calls(renderer, scene)[name]
    for parameter in [None, *parameters(function)]:
        if name.startswith("CommandBuffer."):
            function = getattr(gb.CommandBuffer("after_lighting"), function.__name__)
        with refusals() if parameter else contextlib.nullcontext():
            result = call(function, {**good, parameter: value} if parameter else good)
            put_to_use(function.__self__ if name.startswith(("CommandBuffer.", "Scene.")) else result, renderer, scene)
