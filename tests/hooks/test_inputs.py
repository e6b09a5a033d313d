"""What hooks are given: uniforms, matrices and the library. And what they are told when they are wrong."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import place, quad, unit
from hooks.stage import CENTRE, FRONT, X, Y, scene_of, showing, square


def radiance(material, **settings):
    return gb.render(scene_of(material), FRONT, "hdr", **settings).hdr


def test_uniforms_of_each_type_change_between_renders():
    declarations = """
    uniform float f; uniform int i; uniform uint u; uniform bool b; uniform vec2 v2; uniform ivec3 i3; uniform vec4 v4;
    uniform mat2 m2; uniform mat3 m3; uniform mat4 m4; uniform float list[3]; uniform vec3 points[2];"""
    expression = """f + i + u + float(b) + v2.y + i3.z + v4.w + list[2] + points[1].x,
    (m2 * vec2(1, 0)).y + (m3 * vec3(0, 0, 1)).x, (m4 * vec4(0, 0, 0, 1)).y"""
    material = showing(expression, declarations)
    for seed in range(3):
        random = np.random.default_rng(seed).integers
        shapes = {"f": (), "i": (), "u": (), "v2": 2, "i3": 3, "v4": 4, "list": 3, "points": (2, 3)}
        shapes |= {"m2": (2, 2), "m3": (3, 3), "m4": (4, 4)}
        v = {name: random(1, 99, shape) for name, shape in shapes.items()} | {"b": seed == 1}
        material.uniforms.update(v)
        total = v["f"] + v["i"] + v["u"] + v["b"] + v["v2"][1] + v["i3"][2] + v["v4"][3] + v["list"][2]
        expected = (total + v["points"][1, 0], v["m2"][1, 0] + v["m3"][0, 2], v["m4"][1, 3])
        assert np.allclose(radiance(material)[CENTRE], expected)


def test_materials_that_share_code_keep_their_own_uniforms():
    scene = gb.Scene()
    for x, uniforms in ((-1.5, {"k": 2}), (-0.5, {}), (0.5, {"k": 3})):
        scene.add(quad(0.5), showing("k", "uniform float k = 7.0;", uniforms=uniforms), place((x, 0, 0)))
    assert gb.render(scene, FRONT, "hdr").hdr[32, [8, 24, 40], 0].tolist() == [2, 7, 3]


def test_arrays_are_textures_with_row_zero_on_top():
    image = np.random.default_rng(0).random((32, 32, 3)).astype(np.float32) * 5
    material = showing("texture(image, s.uv).rgb", "uniform sampler2D image;", uniforms={"image": image})
    assert np.allclose(radiance(material)[16:48, 16:48], image, atol=1e-3)
    material.uniforms["image"] = np.full((2, 2, 3), 51, np.uint8)
    assert np.allclose(radiance(material)[CENTRE], 0.2)
    volume = np.arange(24).reshape(2, 3, 4)
    material = showing("texelFetch(v, ivec3(3, 1, 1), 0).r", "uniform sampler3D v;", uniforms={"v": volume})
    assert np.allclose(radiance(material)[CENTRE], volume[1, 1, 3])


def test_a_height_map_displaces_vertices():
    hook = "uniform sampler2D heights;\nvoid vertex(inout Vertex v) { v.position.z += texture(heights, v.uv).r; }"
    depth = gb.render(scene_of(gb.Material(vertex=hook, uniforms={"heights": [[0, 2]]})), FRONT, "depth").depth
    assert np.allclose(depth[square()], (4 - X)[square()], atol=1e-4)


BUILT_INS = """vec3 built_in(int which) {
    vec4 p = vec4(0.3, 0.5, -0.7, 1.0);
    vec3 all[] = vec3[](vec3(gb_time), (gb_model * p).xyz, (gb_model_inverse * p).xyz, (gb_view * p).xyz,
        (gb_view_inverse * p).xyz, (gb_projection * p).xyz, (gb_projection_inverse * p).xyz, gb_normal_matrix * p.xyz,
        gb_normal_matrix_inverse * p.xyz, gb_main_light_direction, gb_main_light_color, gb_sh(vec3(0, 1, 0)),
        gb_camera_position, gb_tangent_frame(vec3(0, 0, 1), vec4(1, 0, 1, -1))[1]);
    return all[which] + 20.0;
}
uniform int which;
"""
FROM_EACH_STAGE = {
    "vertex": lambda: showing(
        "value",
        "in vec3 value;",
        vertex=BUILT_INS + "out vec3 value; void vertex(inout Vertex v) { value = built_in(which); }",
    ),
    "geometry": lambda: showing(
        "value",
        "in vec3 value;",
        geometry=BUILT_INS + "out vec3 value; void geometry(Corner c[3]) { for (int i = 0; i < 3; i++) {"
        "value = built_in(which); gb_emit(c[i]); } }",
    ),
    "surface": lambda: showing("built_in(which)", BUILT_INS),
    "lighting": lambda: gb.Material(
        color=0,
        specular=0,
        occlusion=0,
        lighting=BUILT_INS + "vec3 lighting(Surface s, Light l) { return built_in(which); }",
    ),
}


@pytest.mark.parametrize("stage", FROM_EACH_STAGE)
def test_every_stage_gets_time_matrices_and_light(stage):
    material, model = FROM_EACH_STAGE[stage](), place((0.1, 0.2, 0), (10, 20, 30)) @ np.diag([1, 2, 3, 1])
    scene = scene_of(material, None, model, ambient=(0.1, 0.2, 0.3))
    scene.add(gb.DirectionalLight(direction=(0, -0.6, -0.8), color=(1, 0.5, 0.25), intensity=2))
    camera = gb.Camera.look_at((1, 2, 5), (0, 0, 0), width=64, height=64, near=0.5, far=20)
    p, inverse = np.array([0.3, 0.5, -0.7, 1]), np.linalg.inv
    expected = [(1.5,) * 3]
    for matrix in (model, camera.view, camera.projection, inverse(model[:3, :3]).T):
        expected += [(each @ p[: len(each)])[:3] for each in (matrix, inverse(matrix))]
    expected += [(0, 0.6, 0.8), (2, 1, 0.5), (0.1, 0.2, 0.3), (1, 2, 5), (0, -1, 0)]
    for which, value in enumerate(expected):
        material.uniforms["which"] = which
        assert np.allclose(gb.render(scene, camera, "hdr", time=1.5).hdr[CENTRE] - 20, value, atol=1e-4), which


def test_a_surface_knows_where_it_is():
    fields = "s.position, s.local_position, vec3(s.uv, s.depth), vec3(s.screen_uv, 0), s.tangent, s.bitangent"
    material = showing(f"vec3[]({fields})[which] + 5.0", "uniform int which;")
    scene = scene_of(material, None, place((0, 0, 1), (0, 0, 90)))
    expected = [
        (X, Y, 1),
        (Y, -X, 0),
        ((Y + 1) / 2, (X + 1) / 2, 4),
        (X / 4 + 0.5, 0.5 - Y / 4, 0),
        (0, 1, 0),
        (-1, 0, 0),
    ]
    for which, value in enumerate(expected):
        material.uniforms["which"] = which
        wanted = np.dstack(np.broadcast_arrays(*value, X)[:3])
        assert np.allclose(gb.render(scene, FRONT, "hdr").hdr[square()] - 5, wanted[square()], atol=1e-4), which


def test_a_mesh_without_texture_coordinates_still_has_a_tangent_frame():
    material = showing("length(s.tangent), length(s.bitangent), 1.0 + dot(s.tangent, s.normal)")
    bare = gb.Mesh(quad().vertices, quad().faces)
    assert np.allclose(gb.render(scene_of(material, bare), FRONT, "hdr").hdr[square()], 1, atol=1e-5)


def test_a_hook_may_turn_the_normal():
    material = gb.Material(surface="void surface(inout Surface s) { s.normal += s.tangent; }")
    normal = gb.render(scene_of(material), FRONT, "normal").normal
    assert np.allclose(normal[square()], unit(np.array([1, 0, 1])), atol=1e-3)


def test_any_stage_includes_the_library():
    include = '#include "lib/brdf.glsl"\n'
    material = showing(
        "early + gb_fresnel(vec3(0.0), 0.5)",
        include + "in vec3 early;",
        vertex=include + "out vec3 early;\nvoid vertex(inout Vertex v) { early = gb_fresnel(vec3(0.25), 1.0); }",
    )
    assert np.allclose(radiance(material)[CENTRE], 0.25 + 0.5**5)


@pytest.mark.parametrize(
    ("hook", "opening"),
    [
        ("surface", "void surface(inout Surface s) {"),
        ("vertex", "void vertex(inout Vertex v) {"),
        ("geometry", "void geometry(Corner corners[3]) {"),
        ("lighting", "vec3 lighting(Surface s, Light light) {"),
    ],
)
def test_a_mistake_is_reported_with_the_users_own_line(hook, opening):
    source = f'#include "lib/brdf.glsl"\n// a comment\n{opening}\n    float x = missing + 1.0;\n}}'
    scene = scene_of(gb.Material(**{hook: source}))
    scene.add(gb.DirectionalLight(direction=(0, 0, -1)))
    with pytest.raises(gb.ShaderError, match=rf"the {hook} hook, line 4: .*missing.*\n +float x = missing \+ 1\.0;"):
        gb.render(scene, FRONT)
    assert np.array_equal(gb.render(scene_of(gb.Material()), FRONT, "mask").mask, square())


@pytest.mark.parametrize(
    ("properties", "error", "words"),
    [
        ({"surface": "void shade(inout Surface s) {}"}, gb.ShaderError, "surface"),
        ({"geometry": "void main() {}"}, gb.ShaderError, "geometry hook, line 1.*main"),
        (
            {"surface": '#include "noise.glsl"\nvoid surface(inout Surface s) {}'},
            gb.ShaderError,
            "line 1: no such file",
        ),
        ({"surface": "in vec3 lost; void surface(inout Surface s) { s.color = lost; }"}, gb.ShaderError, "lost"),
        ({"surface": "void surface(inout Surface s) {}", "uniforms": {"typo": 1}}, ValueError, "'typo'.*not declare"),
        (
            {"surface": "uniform vec3 c; void surface(inout Surface s) { s.color = c; }", "uniforms": {"c": (1, 2)}},
            ValueError,
            "'c' takes 3 numbers, not 2",
        ),
        (
            {"surface": "uniform sampler2D t; void surface(inout Surface s) { s.color = texture(t, s.uv).rgb; }"},
            ValueError,
            "'t'",
        ),
    ],
)
def test_other_mistakes_name_their_cause(properties, error, words):
    with pytest.raises(error, match=words):
        gb.render(scene_of(gb.Material(**properties)), FRONT)


def test_a_declared_uniform_that_is_not_used_is_harmless():
    material = showing("2.0", "uniform float idle; uniform sampler2D spare;", uniforms={"idle": 1, "spare": [[1]]})
    assert np.allclose(radiance(material)[CENTRE], 2)
