"""Points, lines, sphere impostors and distance fields."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

import gbuffer as gb
from benchmarks.description import FOV_Y_DEGREES, SUN_DIRECTION
from benchmarks.features import Run, Size, case, target
from benchmarks.features.common import cameras, orbit

VGA = Size(640, 480)
RADIUS = 0.01


def _cloud(count: int) -> NDArray[np.float32]:
    return np.random.default_rng(0).random((count, 3), np.float32) * np.float32(2) - np.float32(1)


def _sunlit(geometry: gb.Points | gb.Lines | gb.Spheres | gb.SDF | None = None) -> gb.Scene:
    scene = gb.Scene()
    scene.add(gb.DirectionalLight(direction=SUN_DIRECTION))
    if geometry is not None:
        scene.add(geometry)
    return scene


def _register_counts(count: int) -> None:
    @case(f"geometry/{count:,} points", size=VGA)
    def points(size: Size) -> Run:
        return orbit(_sunlit(gb.Points(_cloud(count))), size)

    @case(f"geometry/{count // 10:,} lines", size=VGA)
    def lines(size: Size) -> Run:
        starts = _cloud(count // 10)
        return orbit(_sunlit(gb.Lines(np.stack([starts, starts + np.float32(RADIUS)], axis=1))), size)

    @case(f"geometry/{count // 10:,} spheres", size=VGA)
    def spheres(size: Size) -> Run:
        return orbit(_sunlit(gb.Spheres(_cloud(count // 10), RADIUS)), size)


_register_counts(1_000_000)
_register_counts(10_000_000)


@case("geometry/100,000 sphere meshes", size=VGA)
def sphere_meshes(size: Size) -> Run:
    """The same spheres as nodes that share a mesh of 320 triangles."""
    import trimesh

    ball = trimesh.creation.icosphere(2, RADIUS)
    scene, mesh = _sunlit(), gb.Mesh(ball.vertices, ball.faces, normals="smooth")
    material, transform = gb.Material(double_sided=False), np.eye(4)
    for center in _cloud(100_000):
        transform[:3, 3] = center
        scene.add(mesh, material, transform)
    return orbit(scene, size)


COSTLY = """#include "lib/sdf.glsl"
float sdf(vec3 p) {
    float d = 9.0;
    for (int i = 0; i < 24; i++) {
        vec3 center = 0.8 * sin(float(i) * vec3(1.3, 2.1, 3.7));
        d = op_smooth_union(d, sd_torus(op_twist(p - center, vec3(0, 1, 0), 1.0), 0.25, 0.08), 0.1);
    }
    return d;
}"""


def _costly(size: Size, **options: Any) -> Run:
    return orbit(_sunlit(gb.SDF(COSTLY, size=2.4, step_scale=0.8, **options)), size, depth_prepass=True)


@case("sdf/prepass reused", size=Size(320, 240))
def reused(size: Size) -> Run:
    """The colour pass reads the prepass's hits."""
    return _costly(size)


@case("sdf/marched twice", size=Size(320, 240))
def marched_twice(size: Size) -> Run:
    """The colour pass marches again."""
    return _costly(size, reuse_prepass=False)


def _window(size: Size, share: float) -> Run:
    """A lattice of rings, seen through a box that covers this share of the picture."""
    glsl = COSTLY.replace("float d = 9.0;", "float d = 9.0; p = op_repeat(p * 8.0, vec3(2.4));")
    side = np.sqrt(share)
    field = gb.SDF(
        glsl.replace("return d;", "return d / 8.0;"), size=(2 * side * size.width / size.height, 2 * side, 0.5)
    )
    camera = gb.Camera.orthographic((0, 0, 2), (0, 0, 0), view_height=2, width=size.width, height=size.height)
    scene = _sunlit(field)
    return lambda: gb.render(scene, camera)


@case("sdf/whole screen", size=Size(320, 240))
def whole_screen(size: Size) -> Run:
    """Every pixel marches."""
    return _window(size, 1)


@case("sdf/tenth of the screen", size=Size(320, 240))
def tenth(size: Size) -> Run:
    """The same field in a smaller box."""
    return _window(size, 0.1)


SPONGE = """
float sdf(vec3 p) {
    vec3 excess = abs(p) - 1.0;
    float d = length(max(excess, 0.0)) + min(max(excess.x, max(excess.y, excess.z)), 0.0), cell = 2.0;
    for (int i = 0; i < 4; i++) {
        vec3 q = abs(p - cell * round(p / cell));
        cell /= 3.0;
        d = max(d, 0.5 * cell - max(min(q.x, q.y), min(max(q.x, q.y), q.z)));
    }
    return d;
}"""
SPONGE_STEPS, SPONGE_HIT_DISTANCE = 128, 1e-3

PLAIN_VERTEX = """#version 450
void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0); }"""
PLAIN_FRAGMENT = f"""#version 450
uniform mat4 pose;
uniform vec3 lens, sun;
out vec4 color;
{SPONGE}
void main() {{
    vec3 eye = pose[3].xyz, ray = mat3(pose) * normalize(vec3(gl_FragCoord.xy - lens.xy, -lens.z));
    float t = 0.0, d = 1.0;
    for (int i = 0; i < {SPONGE_STEPS} && d > {SPONGE_HIT_DISTANCE} && t < 8.0; i++) t += d = sdf(eye + t * ray);
    vec3 p = eye + t * ray;
    vec2 e = vec2(1e-4, -1e-4);
    vec3 n = normalize(e.xyy * sdf(p + e.xyy) + e.yyx * sdf(p + e.yyx) +
                       e.yxy * sdf(p + e.yxy) + e.xxx * sdf(p + e.xxx));
    color = vec4(vec3(d > {SPONGE_HIT_DISTANCE} ? 0.0 : pow(0.76 * max(dot(n, -normalize(sun)), 0.0), 1.0 / 2.2)), 1.0);
}}"""


@case("sdf/menger sponge", size=VGA)
def sponge(size: Size) -> Run:
    """Marched in its box, and lit as any surface is."""
    field = gb.SDF(SPONGE, size=2, max_steps=SPONGE_STEPS, hit_distance=SPONGE_HIT_DISTANCE)
    return orbit(_sunlit(field), size, outputs=("color",))


@case("sdf/menger sponge in moderngl", size=VGA)
def plain_sponge(size: Size) -> Run:
    """The same field, steps and hit distance as a full-screen loop with Lambert shading."""
    import moderngl

    context = moderngl.create_context(
        standalone=True, require=450, backend="egl", libgl="libGL.so.1", libegl="libEGL.so.1"
    )
    program = context.program(vertex_shader=PLAIN_VERTEX, fragment_shader=PLAIN_FRAGMENT)
    program["lens"] = size.width / 2, size.height / 2, size.height / 2 / np.tan(np.radians(FOV_Y_DEGREES / 2))
    program["sun"] = tuple(SUN_DIRECTION)
    screen, triangle = context.simple_framebuffer(size), context.vertex_array(program, [])
    poses = itertools.cycle(cameras(size))

    def run() -> object:
        with context:
            screen.use()
            program["pose"] = tuple(next(poses).pose.T.ravel())
            triangle.render(vertices=3)
            return np.frombuffer(screen.read(components=4), np.uint8).reshape(size.height, size.width, 4)[::-1]

    return run


target("geometry/10,000,000 points", at_most={"geometry/1,000,000 points": 11})
target("geometry/1,000,000 lines", at_most={"geometry/100,000 lines": 11})
target("geometry/1,000,000 spheres", at_most={"geometry/100,000 spheres": 11})
target("geometry/100,000 spheres", at_most={"geometry/100,000 sphere meshes": 1 / 10})
target("sdf/prepass reused", at_most={"sdf/marched twice": 1 / 1.6})
target("sdf/tenth of the screen", at_most={"sdf/whole screen": 1 / 5})
target("sdf/menger sponge", at_most={"sdf/menger sponge in moderngl": 1})
