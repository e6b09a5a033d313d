"""Geometry that commands draw, with materials and with shaders."""

import numpy as np
import pytest

import gbuffer as gb
from commands.stage import CAMERA, plain_unpacked, render, stage
from helpers import byte_difference, degrees_between, pinhole_rays, place, quad, same_bits

WALL = place((0.1, 0.7, -0.5), scale=0.7)
BLUE = (0.1, 0.3, 0.9)
FLAT = """
out vec4 rt0, rt1, rt2, rt3;
void main() {
    rt0 = vec4(0.1, 0.3, 0.9, 1);
    rt1 = vec4(vec3(0.04), 0.5);
    rt2 = vec4(gb_surface.normal * 0.5 + 0.5, 1);
    rt3 = vec4(0);
}"""
RED = "out vec4 color; void main() { color = vec4(1, 0, 0, 1); }"


def drawn(event, material, transform=WALL, **options):
    cmd = gb.CommandBuffer(event)
    cmd.draw(quad(), material, transform, **options)
    return cmd


def with_wall(material, **options):
    scene = stage(**options)
    scene.add(quad(), material, WALL).cast_shadows = False
    return scene


@pytest.mark.parametrize("event", ["before_gbuffer", "after_gbuffer", "before_lighting"])
@pytest.mark.parametrize("look", [gb.Material(color=BLUE), gb.Shader(FLAT)], ids=["material", "shader"])
def test_a_quad_in_the_gbuffer_is_lit_shadowed_and_reflected_as_the_scenes_own(event, look):
    outputs = ("color", "depth", "object_id", "shadow", "reflection", "reflection_hit", "uv")
    own = gb.render(with_wall(gb.Material(color=BLUE), shadows=True), CAMERA, outputs, ssr=True)
    frame = render(drawn(event, look), outputs, stage(shadows=True), ssr=True)
    wall = own.object_id == 3
    assert (own.shadow[wall] < 0.1).any() and (own.shadow[wall] > 0.9).any()
    columns, rows = np.rint(own.reflection_hit[np.isfinite(own.reflection_hit[..., 0])]).astype(int).T
    assert wall[rows, columns].sum() > 20
    assert same_bits(frame.depth, own.depth) and same_bits(frame.object_id, own.object_id)
    assert same_bits(frame.uv, own.uv)
    assert byte_difference(frame.color, own.color).max() <= 1


def test_without_bit_128_a_pixel_shows_rt3():
    frame = render(
        drawn("after_gbuffer", gb.Material(color=BLUE, emission=(0.25, 0, 0)), stencil=1),
        ("hdr", "object_id", "stencil"),
    )
    wall = frame.object_id == 3
    assert wall.any() and (frame.stencil[wall] == 1).all()
    assert (frame.hdr[wall] == (0.25, 0, 0)).all()


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
@pytest.mark.parametrize("alpha", [1.0, 0.5])
def test_a_material_drawn_after_lighting_is_shaded_forward(pipeline, alpha):
    material, outputs = gb.Material(color=BLUE, alpha=alpha), ("color", "depth", "normal", "object_id", "alpha")
    own = gb.render(with_wall(material), CAMERA, outputs, pipeline=pipeline)
    frame = render(drawn("after_skybox", material), outputs, pipeline=pipeline)
    assert byte_difference(frame.color, own.color).max() <= 1
    for name in outputs[1:]:
        np.testing.assert_allclose(frame[name], own[name], atol=1e-4)


def test_a_sphere_on_a_quad_writes_its_own_depth():
    center, radius = np.array((0.9, 0.3, 0.6)), 0.5
    shader = gb.Shader(
        vertex="""
        in vec3 position;
        uniform vec3 center;
        out vec3 world;
        void main() {
            world = center + mat3(gb_view_inverse) * position;
            gl_Position = gb_projection * gb_view * vec4(world, 1);
        }""",
        fragment="""
        uniform vec3 center;
        uniform float radius;
        out vec3 albedo, normal;
        out float roughness;
        void main() {
            vec3 ray = normalize(gb_unproject(gb_uv, 1.0) - gb_camera_position), offset = gb_camera_position - center;
            vec3 closest = offset - dot(offset, ray) * ray;
            float clearance = radius * radius - dot(closest, closest);
            if (clearance < 0.0) discard;
            normal = (closest - sqrt(clearance) * ray) / radius;
            albedo = vec3(0, 1, 0);
            roughness = 0.25;
            vec4 clip = gb_projection * gb_view * vec4(center + radius * normal, 1);
            gl_FragDepth = clip.z / clip.w;
        }""",
        uniforms={"center": center, "radius": radius},
    )
    outputs = ("depth", "normal", "object_id", "hdr", "roughness")
    frame, before = render(drawn("after_gbuffer", shader, None, id=9), outputs), plain_unpacked(outputs)
    rays, offset = pinhole_rays(CAMERA), CAMERA.position - center
    a, b = (rays**2).sum(-1), rays @ offset
    with np.errstate(invalid="ignore"):
        depth = (-b - np.sqrt(b * b - a * (offset @ offset - radius**2))) / a
    seen = depth < np.where(before.depth > 0, before.depth, np.inf)
    assert 100 < seen.sum() < np.isfinite(depth).sum()  # the floor hides its foot
    assert np.array_equal(frame.object_id == 9, seen)
    np.testing.assert_allclose(frame.depth[seen], depth[seen], rtol=2e-5)
    assert degrees_between(frame.normal[seen], offset + rays[seen] * depth[seen, None]).max() < 0.1
    assert (frame.roughness[seen] == 0.25).all() and frame.hdr[seen, 1].max() > 0.5
    assert same_bits(frame.hdr[~seen], before.hdr[~seen])


def test_a_geometry_stage_emits_its_own_triangles():
    vertex = "void main() { gl_Position = gb_projection * gb_view * gb_model * vec4(gb_position, 1); }"
    geometry = """
    layout(triangles) in;
    layout(triangle_strip, max_vertices = 3) out;
    void main() {
        for (int i = 0; i < 3; i++) {
            gl_Position = gl_in[i].gl_Position;
            gl_Position.x += 8.0 * 2.0 / gb_resolution.x * gl_Position.w;
            EmitVertex();
        }
    }"""
    cmd = drawn("after_opaque", gb.Shader(RED, vertex=vertex), targets="still", own_depth=True)
    cmd.draw(quad(), gb.Shader(RED, vertex=vertex, geometry=geometry), WALL, targets="moved", own_depth=True)
    frame = render(cmd, ("still", "moved"))
    assert frame.still[..., 0].sum() > 300
    assert np.abs(np.roll(frame.still, 8, axis=1) - frame.moved)[..., 0].sum() <= 2


@pytest.mark.parametrize(
    "geometry",
    [
        gb.Spheres([(0, 0, 0)], [0.8]),
        gb.Points([(0, 0, 0), (0.5, 0.5, 0)], size=5),
        gb.Lines([[(0, 0, 0), (1, 1, 0)]], width=3),
        gb.SDF("float sdf(vec3 p) { return length(p) - 0.4; }"),
    ],
    ids=lambda geometry: type(geometry).__name__,
)
def test_a_shader_draws_any_geometry(geometry):
    scene, cmd = stage(), gb.CommandBuffer("after_gbuffer")
    scene.add(geometry, gb.Material(), WALL)
    cmd.draw(geometry, gb.Shader("out vec3 normal; void main() { normal = gb_surface.normal; }"), WALL)
    outputs = ("depth", "normal", "object_id")
    own, frame = gb.render(scene, CAMERA, outputs), render(cmd, outputs)
    assert (own.object_id == 3).any()
    for name in outputs:
        np.testing.assert_allclose(frame[name], own[name], atol=1e-4)


def test_several_textures_at_once_leave_the_frame_alone():
    shader = gb.Shader(
        "layout(location = 1) out vec2 b; layout(location = 0) out vec3 a;"
        "void main() { a = gb_surface.position; b = gb_surface.uv; }"
    )
    frame = render(
        drawn("after_gbuffer", shader, targets=("where", "coordinates")), ("where", "coordinates", "hdr", "depth")
    )
    own, before = (
        gb.render(with_wall(gb.Material()), CAMERA, ("position", "uv", "object_id")),
        plain_unpacked(("hdr", "depth")),
    )
    wall = own.object_id == 3
    assert np.array_equal(frame.where[..., 3] == 1, wall) and not frame.where[~wall].any()
    np.testing.assert_allclose(frame.where[wall, :3], own.position[wall], atol=1e-5)
    np.testing.assert_allclose(frame.coordinates[wall, :2], own.uv[wall], atol=1e-6)
    assert same_bits(frame.hdr, before.hdr) and same_bits(frame.depth, before.depth)


def test_a_scaled_texture_is_a_smaller_cameras_picture():
    material = gb.Material(color=BLUE, unlit=True)
    frame = render(drawn("after_gbuffer", material, targets="small", scale=0.5), "small")
    scene = gb.Scene()
    scene.add(quad(), material, WALL)
    own = gb.render(scene, gb.Camera.from_pose(CAMERA.pose, fov_y_degrees=45, width=48, height=36), ("hdr", "alpha"))
    np.testing.assert_allclose(frame.small, np.dstack([own.hdr, own.alpha]), atol=1e-6)


def test_a_lit_material_can_go_into_a_texture_before_lighting():
    frame = render(drawn("after_gbuffer", gb.Material(color=BLUE), targets="lit"), "lit", stage(shadows=True))
    own = gb.render(
        with_wall(gb.Material(color=BLUE, forward=True), shadows=True), CAMERA, ("hdr", "object_id", "shadow")
    )
    sunny = (own.object_id == 3) & (own.shadow == 1)
    assert np.median(np.abs(frame.lit[sunny, :3] - own.hdr[sunny])) < 1e-4


@pytest.mark.parametrize(
    ("blend", "expected"),
    [
        (None, lambda under: 0 * under + 0.5),
        ("alpha", lambda under: 0.125 + 0.75 * under),
        ("premultiplied", lambda under: 0.5 + 0.75 * under),
        ("add", lambda under: 0.5 + under),
        ("multiply", lambda under: 0.5 * under),
    ],
)
def test_blending_into_albedo_keeps_occlusion(blend, expected):
    shader = gb.Shader("out vec4 albedo; void main() { albedo = vec4(0.5, 0.5, 0.5, 0.25); }")
    cmd = drawn("after_gbuffer", shader, place(scale=50), blend=blend, depth_test="always", depth_write=False)
    frame, before = render(cmd, ("rt0", "depth", "stencil")), plain_unpacked(("rt0", "depth", "stencil"))
    covered = before.depth > 0
    np.testing.assert_allclose(frame.rt0[covered, :3], expected(before.rt0[covered, :3]), atol=1e-6)
    assert same_bits(frame.rt0[..., 3], before.rt0[..., 3])
    assert same_bits(frame.depth, before.depth) and same_bits(frame.stencil, before.stencil)


def test_the_stencil_marks_what_is_hidden_for_a_later_blit():
    marks = drawn(
        "after_gbuffer",
        gb.Shader("void main() {}"),
        depth_test="farther",
        depth_write=False,
        stencil=1,
        stencil_write_mask=1,
    )
    paint = gb.CommandBuffer("after_transparent")
    paint.blit(None, "hdr", gb.Shader(RED), stencil=1, stencil_test="equal", stencil_read_mask=1)
    frame, before = render([marks, paint], "hdr"), plain_unpacked("hdr")
    scene = with_wall(gb.Material())
    whole = gb.render(scene, CAMERA, "mask", only=scene.nodes[2]).mask
    hidden = whole & (gb.render(scene, CAMERA, "object_id").object_id != 3)
    assert hidden.sum() > 5 and (frame.hdr[hidden] == (1, 0, 0)).all()
    assert same_bits(frame.hdr[~hidden], before.hdr[~hidden])


def test_culling_follows_the_winding():
    for cull, is_seen in (("back", True), ("front", False)):
        assert render(drawn("after_opaque", gb.Shader(RED), targets="t", cull=cull), "t").t.any() == is_seen


def test_an_orthographic_camera_fits_its_planes_around_what_commands_draw():
    camera = gb.Camera.orthographic((0, 0, 30), (0, 0, 0), view_height=3, width=16, height=16)
    frame = gb.render(stage(), camera, "depth", commands=drawn("after_gbuffer", gb.Material(), place((0, 0, 20))))
    assert frame.depth[8, 8] == pytest.approx(10)


def test_depth_drawn_before_the_gbuffer_hides_the_scene_whatever_is_asked_for():
    cmd = gb.CommandBuffer("before_gbuffer")
    cmd.blit(None, "depth", gb.Shader("out float o; void main() { o = 0.5; }"))
    assert not render(cmd, "object_id").object_id.any()


def test_no_buffer_depends_on_the_other_outputs():
    commands = [
        drawn("after_gbuffer", gb.Shader(FLAT)),
        drawn("after_opaque", gb.Material(), place((1.2, 0.4, 1), scale=0.4)),
    ]
    everything = render(commands, "all", stage(shadows=True))
    for name in ("color", "depth", "normal", "object_id", "stencil", "shadow", "triangle_id"):
        assert same_bits(render(commands, name, stage(shadows=True))[name], everything[name]), name


def test_probes_see_no_commands():
    scene = stage()
    probe = scene.add(gb.ReflectionProbe(position=(0, 1, 1), bounds=[(-3, -1, -3), (3, 3, 3)], resolution=16))
    calls, cmd = [], drawn("after_gbuffer", gb.Material(emission=(5, 0, 0)))
    cmd.edit(lambda depth: calls.append(depth.shape), "depth")
    with gb.Renderer() as renderer:
        renderer.render(scene, CAMERA, commands=cmd)
        assert calls == [(72, 96)]
        faces = renderer.probe_faces(scene, probe, commands=cmd)
    with gb.Renderer() as renderer:
        np.testing.assert_allclose(faces, renderer.probe_faces(scene, probe), rtol=0.02, atol=1e-3)
