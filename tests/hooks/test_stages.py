"""What each hook does, in every pipeline and pass."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import place, quad, same_bits, unit
from hooks.stage import CENTRE, FRONT, X, Y, scene_of, showing, square

WAYS = [{}, {"depth_prepass": True}, {"pipeline": "forward"}, {"pipeline": "forward", "depth_prepass": True}]
every_way = pytest.mark.parametrize("way", WAYS, ids=str)

SHIFT = "uniform vec3 shift;\nvoid vertex(inout Vertex v) { v.position += shift * gb_time; }"
SHIFT_CORNERS = """uniform vec3 shift;
void geometry(Corner corners[3]) {
    for (int i = 0; i < 3; i++) { corners[i].position += shift * gb_time; gb_emit(corners[i]); }
}"""
MOVERS = pytest.mark.parametrize("hook", [{"vertex": SHIFT}, {"geometry": SHIFT_CORNERS}], ids=["vertex", "geometry"])


def sunlit(material, geometry=None, transform=None):
    scene = scene_of(material, geometry, transform, ambient=(0.1, 0.2, 0.3))
    scene.add(gb.DirectionalLight(direction=(0.3, -0.2, -1)))
    return scene


@every_way
def test_a_surface_hook_equals_the_same_material(way):
    hook = """void surface(inout Surface s) {
        s.color = vec3(0.9, 0.4, 0.1); s.metallic = 0.5; s.roughness = 0.3; s.emission = vec3(0.25); s.occlusion = 0.5;
    }"""
    plain = gb.Material(color=(0.9, 0.4, 0.1), metallic=0.5, roughness=0.3, emission=0.25, occlusion=0.5)
    hooked, expected = (gb.render(sunlit(m), FRONT, "hdr", **way).hdr for m in (gb.Material(surface=hook), plain))
    assert expected[CENTRE].min() > 0.25
    assert np.allclose(hooked, expected, rtol=1e-3)


@every_way
@MOVERS
def test_moving_vertices_equals_moving_the_node(way, hook):
    material = gb.Material(**hook, uniforms={"shift": (0.25, 0.125, 0.5)})
    outputs = ("hdr", "depth", "object_id", "triangle_id", "normal")
    moved = gb.render(sunlit(material), FRONT, outputs, time=2, **way)
    expected = gb.render(sunlit(gb.Material(), transform=place((0.5, 0.25, 1))), FRONT, outputs, **way)
    assert np.array_equal(moved.object_id > 0, square(0.5, 0.25))
    for name in outputs:
        assert np.allclose(moved[name], expected[name], rtol=1e-3, atol=1e-4), name


def shadow_on_a_wall(material, **settings):
    """The sun moves a shadow by -2 in x on its way from the caster, at z = 2, to the wall."""
    scene = scene_of(material, quad(0.5), place((1, 0, 2)))
    scene.add(quad(3))
    scene.add(gb.DirectionalLight(direction=(-1, 0, -1), shadows=True))
    return gb.render(scene, FRONT, ("shadow", "depth"), **settings)


def assert_shadow(frame, inside, near):
    assert frame.shadow[inside].max() < 0.05
    assert frame.shadow[~near].min() > 0.95


@MOVERS
def test_shadows_follow_moved_vertices_as_time_and_uniforms_change(hook):
    material = gb.Material(**hook)
    for time, step in ((1, 1), (-1, 1), (-1, 0.5)):
        material.uniforms = {"shift": (0, step, 0)}
        y = time * step
        assert_shadow(shadow_on_a_wall(material, time=time), square(-1, y, 0.4), square(-1, y, 0.6))


@pytest.mark.parametrize("cut", ["if (s.local_position.y < 0.0) discard;", "s.alpha = step(0.0, s.local_position.y);"])
def test_cut_outs_leave_no_depth_and_no_shadow(cut):
    frame = shadow_on_a_wall(gb.Material(surface=f"void surface(inout Surface s) {{ {cut} }}"))
    assert np.array_equal(frame.depth < 4, square(1, 0, 0.5) & (Y > 0))
    assert_shadow(frame, square(-1, 0, 0.4) & (Y > 0.1), square(-1, 0, 0.6) & (Y > -0.1))


@MOVERS
@pytest.mark.parametrize("displacement", [None, 50])
def test_a_mesh_that_a_hook_brings_into_view_is_not_culled(hook, displacement):
    material = gb.Material(**hook, uniforms={"shift": (-50, 0, 0)}, displacement=displacement)
    assert np.array_equal(gb.render(scene_of(material, None, place((50, 0, 0))), FRONT, "mask", time=1).mask, square())


def test_back_faces_are_culled_after_the_hook():
    turn = gb.Material(vertex="void vertex(inout Vertex v) { v.position.x *= -1.0; }", double_sided=False)
    assert not gb.render(scene_of(turn), FRONT, "mask").mask.any()
    assert np.array_equal(gb.render(scene_of(turn, None, place(degrees=(0, 180, 0))), FRONT, "mask").mask, square())


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 1, 1)])
def test_a_flat_mesh_gets_the_normal_of_its_moved_faces(scale):
    tilt = gb.Material(vertex="void vertex(inout Vertex v) { v.position.z += v.position.y; }")
    frame = gb.render(scene_of(tilt, None, np.diag([*scale, 1])), FRONT, ("normal", "face_normal"))
    for normal in frame.values():
        assert np.allclose(normal[square()], unit(np.array([0, -1, 1])), atol=1e-3)


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 1, 1)])
def test_gb_face_normal_points_out_of_the_front(scale):
    hook = """void geometry(Corner c[3]) {
        vec3 normal = gb_face_normal(c);
        for (int i = 0; i < 3; i++) { c[i].position += normal; gb_emit(c[i]); }
    }"""
    depth = gb.render(scene_of(gb.Material(geometry=hook), None, np.diag([*scale, 1])), FRONT, "depth").depth
    assert np.allclose(depth[square()], 4)


def test_the_geometry_stage_emits_more_triangles():
    twins = """layout(triangle_strip, max_vertices = 6) out;
    void geometry(Corner corners[3]) {
        for (int side = -1; side <= 1; side += 2) {
            for (int i = 0; i < 3; i++) { Corner c = corners[i]; c.position.x += side; gb_emit(c); }
            EndPrimitive();
        }
    }"""
    mask = gb.render(scene_of(gb.Material(geometry=twins), quad(0.5)), FRONT, "mask").mask
    assert np.array_equal(mask, square(-1, 0, 0.5) | square(1, 0, 0.5))


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_the_geometry_stage_emits_points_and_lines(pipeline):
    triangle = gb.Mesh(np.array([(-1, -1, 0), (2, -1, 0), (-1, 2, 0)]) * 0.75 + (1 / 32, 1 / 32, 0), [(0, 1, 2)])
    points = """layout(points, max_vertices = 1) out;
    void geometry(Corner c[3]) {
        c[0].position = (c[0].position + c[1].position + c[2].position) / 3.0; gb_emit(c[0]);
    }"""
    lines = "layout(line_strip, max_vertices = 2) out;\nvoid geometry(Corner c[3]) { gb_emit(c[0]); gb_emit(c[1]); }"
    outputs = ("mask", "depth", "normal", "hdr")
    dot, edge = (
        gb.render(sunlit(gb.Material(geometry=hook), triangle), FRONT, outputs, pipeline=pipeline)
        for hook in (points, lines)
    )
    assert np.argwhere(dot.mask).tolist() == [[31, 32]]
    assert edge.mask[43, 21:56].all()
    assert edge.mask.sum() in (35, 36, 37)
    for frame in (dot, edge):
        assert np.allclose(frame.depth[frame.mask], 5)
        assert np.allclose(frame.normal[frame.mask], (0, 0, 1), atol=1e-3)
        assert frame.hdr[frame.mask].min() > 0.5


def test_values_pass_from_stage_to_stage():
    material = showing(
        "total",
        "flat in vec3 total;",
        vertex="out vec3 own;\nvoid vertex(inout Vertex v) { own = v.position + 2.0; }",
        geometry="""in vec3 own[]; flat out vec3 total;
        void geometry(Corner c[3]) {
            for (int i = 0; i < 3; i++) { total = own[0] + own[1] + own[2]; gb_emit(c[i]); }
        }""",
    )
    frame = gb.render(scene_of(material), FRONT, ("hdr", "triangle_id"))
    assert np.allclose(frame.hdr[frame.triangle_id == 0], (7, 5, 6))
    assert np.allclose(frame.hdr[frame.triangle_id == 1], (5, 7, 6))


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_a_lighting_hook_replaces_the_brdf_for_each_light(pipeline):
    hook = "vec3 lighting(Surface s, Light light) { return s.color * light.color * (1.0 + light.direction.z); }"
    scene = scene_of(gb.Material(color=(0.5, 0.25, 1), lighting=hook))
    scene.add(gb.DirectionalLight(direction=(0, -0.6, -0.8), intensity=2))
    scene.add(gb.PointLight(position=(0, 0, 2), intensity=3))
    distance = np.sqrt(X**2 + Y**2 + 4)
    expected = (2 * 1.8 + 3 / distance**2 * (1 + 2 / distance))[..., None] * (0.5, 0.25, 1)
    assert np.allclose(gb.render(scene, FRONT, "hdr", pipeline=pipeline).hdr[square()], expected[square()], rtol=1e-3)


def test_a_lighting_hook_sees_shadows():
    scene = scene_of(
        gb.Material(lighting="vec3 lighting(Surface s, Light l) { return vec3(2.0 - l.shadow); }"), quad(3)
    )
    scene.add(quad(0.5), transform=place((1, 0, 2)))
    scene.add(gb.DirectionalLight(direction=(-1, 0, -1), shadows=True))
    hdr = gb.render(scene, FRONT, "hdr").hdr
    assert np.allclose(hdr[square(-1, 0, 0.4)], 2)
    assert np.allclose(hdr[Y > 1], 1)


def test_outputs_do_not_depend_on_one_another():
    material = gb.Material(
        vertex="void vertex(inout Vertex v) { v.position += v.normal * 0.1 * sin(20.0 * v.position.y); }",
        geometry=SHIFT_CORNERS,
        surface="void surface(inout Surface s) { s.color.rg = s.uv; if (s.uv.y < 0.3) discard; }",
        uniforms={"shift": (0.1, 0.2, 0.3)},
    )
    scene = sunlit(material, gb.shapes.sphere(1.5, segments=16))
    everything = gb.render(scene, FRONT, "all", time=1)
    for name in ("color", "depth", "normal", "triangle_id"):
        assert same_bits(gb.render(scene, FRONT, name, time=1)[name], everything[name]), name


# Two classic forward shaders: Lambert's law for the main light, plus ambient light from spherical harmonics.
LAMBERT = "max(0.0, dot(normal, gb_main_light_direction)) * gb_main_light_color"
PER_VERTEX = {
    "vertex": f"""out vec3 light;
    void vertex(inout Vertex v) {{
        vec3 normal = normalize(gb_normal_matrix * v.normal); light = {LAMBERT} + gb_sh(normal);
    }}""",
    "surface": "in vec3 light;\nvoid surface(inout Surface s) { s.color = 0.5 * light; }",
}
PER_PIXEL = {
    "vertex": "out vec3 sky;\nvoid vertex(inout Vertex v) { sky = gb_sh(normalize(gb_normal_matrix * v.normal)); }",
    "surface": f"""in vec3 sky;
    void surface(inout Surface s) {{ vec3 normal = s.normal; s.color = 0.5 * ({LAMBERT} + sky); }}""",
}


@pytest.mark.parametrize("hooks", [PER_VERTEX, PER_PIXEL], ids=["per vertex", "per pixel"])
def test_main_light_and_ambient_shaders(hooks):
    left, right, sun = np.array([-0.8, 0, 0.6]), np.array([0.8, 0, 0.6]), np.array([0.96, 0, 0.28])
    mesh = quad(normals=[left, right, right, left])
    scene = scene_of(gb.Material(unlit=True, **hooks), mesh, ambient=(0.1, 0.2, 0.3))
    scene.add(gb.DirectionalLight(direction=-sun, intensity=1.5))
    t = (X[..., None] + 1) / 2
    if hooks is PER_VERTEX:
        cosine = (1 - t) * max(left @ sun, 0) + t * max(right @ sun, 0)
    else:
        cosine = np.maximum(unit((1 - t) * left + t * right) @ sun, 0)[..., None]
    hdr = gb.render(scene, FRONT, "hdr", pipeline="forward").hdr
    assert np.allclose(hdr[square()], 0.5 * (1.5 * cosine + (0.1, 0.2, 0.3))[square()], atol=1e-3)


def test_emitted_corners_are_lit_like_vertices():
    def lit(**hooks):
        scene = scene_of(gb.Material(vertex_lit=True, **hooks), gb.shapes.sphere(1.5, segments=8))
        scene.add(gb.PointLight(position=(1, 2, 3), intensity=20))
        return gb.render(scene, FRONT, "hdr").hdr

    assert lit().max() > 0.5
    assert np.allclose(lit(geometry=SHIFT_CORNERS), lit(), atol=1e-3)
