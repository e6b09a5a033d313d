import pickle

import numpy as np
import pytest
from scipy.ndimage import binary_erosion

import gbuffer as gb
from closed_form import hit_box, hit_sphere, local_rays, world_normals
from helpers import byte_difference, degrees_between, place, quad, same_bits

SIZE = {"width": 128, "height": 96}
CAMERA = gb.Camera.look_at((0.5, 0.7, 1.8), (0, 0, 0), **SIZE)
FRONT = gb.Camera.look_at((0, 0, 2), (0, 0, 0), **SIZE)
OUTPUTS = ("depth", "mask", "normal", "local_position", "march_steps", "object_id", "triangle_id")
BALL = "uniform vec4 ball; float sdf(vec3 p) { return distance(p, ball.xyz) - ball.w; }"
BOX = '#include "lib/sdf.glsl"\nuniform vec3 half_size; float sdf(vec3 p) { return sd_box(p, half_size); }'


def ball(radius=0.5, center=(0, 0, 0), **options):
    return gb.SDF(BALL, uniforms={"ball": (*center, radius)}, **options)


def draw(geometry, camera=CAMERA, material=None, transform=None, outputs=OUTPUTS, **settings):
    scene = gb.Scene()
    scene.add(geometry, material, transform, id=7)
    return gb.render(scene, camera, outputs=outputs, **settings)


def overlap(a, b):
    return (a & b).sum() / (a | b).sum()


def assert_matches(frame, expected, transform=None, rtol=1e-4, degrees=0.5):
    depth, normal, margin = expected
    inner = (depth > 0) & (margin > 0.03)
    assert inner.sum() > 200
    assert overlap(frame.mask, depth > 0) >= 0.995
    np.testing.assert_allclose(frame.depth[inner], depth[inner], rtol=rtol)
    normal = world_normals(normal[inner], np.eye(4) if transform is None else transform)
    assert degrees_between(frame.normal[inner], normal).max() < degrees


def assert_same_surface(frame, other):
    assert other.mask.sum() > 200
    assert overlap(frame.mask, other.mask) >= 0.995
    both = frame.mask & other.mask
    assert np.mean(np.isclose(frame.depth, other.depth, rtol=1e-4)[both]) > 0.98
    assert np.mean(degrees_between(frame.normal, other.normal)[both] < 0.5) > 0.98


@pytest.mark.parametrize("size", [0.01, 1, 100])
@pytest.mark.parametrize("sized_by", ["node", "field"])
@pytest.mark.parametrize("stretch", [(1, 1, 1), (1.6, -0.5, 0.9)])
@pytest.mark.parametrize("is_orthographic", [False, True])
def test_a_sphere_and_a_box_match_the_closed_form(size, sized_by, stretch, is_orthographic):
    field_size, view_height = size if sized_by == "field" else 1, 2 * size if is_orthographic else None
    transform = place(np.array((0.1, 0, 0)) * size, (20, 30, 40), np.array(stretch) * size / field_size)
    view = CAMERA.position * size, (0, 0, 0)
    camera = (
        gb.Camera.orthographic(*view, view_height=view_height, **SIZE)
        if is_orthographic
        else gb.Camera.look_at(*view, **SIZE)
    )
    rays = local_rays(camera, transform, view_height)
    frame = draw(ball(field_size / 2, size=field_size), camera, transform=transform)
    assert_matches(frame, hit_sphere(rays, 0, field_size / 2), transform)
    half_size = np.array((0.5, 0.3, 0.4)) * field_size
    frame = draw(gb.SDF(BOX, size=field_size, uniforms={"half_size": half_size}), camera, transform=transform)
    assert_matches(frame, hit_box(rays, half_size), transform)


def test_labels():
    frame = draw(ball(), transform=place((0.2, 0, 0), scale=0.8))
    np.testing.assert_allclose(np.linalg.norm(frame.local_position[frame.mask], axis=-1), 0.5, atol=1e-3)
    assert np.array_equal(frame.object_id, 7 * frame.mask)
    assert np.array_equal(frame.triangle_id, frame.mask - 1)
    assert np.array_equal(frame.march_steps > 0, frame.mask)


@pytest.mark.parametrize("double_sided", [True, False])
@pytest.mark.parametrize("eye, near", [((0, 0.1, 0.2), None), ((0.45, 0.45, 0.48), None), ((0, 0, 1.5), 1.15)])
def test_a_camera_in_the_box_or_the_solid_sees_what_it_would_of_a_sphere(eye, near, double_sided):
    camera = gb.Camera.look_at(eye, (0, 0, -0.1), near=near, **SIZE)
    material = gb.Material(double_sided=double_sided)
    frame, expected = draw(ball(), camera, material), draw(gb.Spheres([(0, 0, 0)], 0.5), camera, material)
    if expected.mask.any():
        assert_same_surface(frame, expected)
    else:
        assert not frame.mask.any()


def test_a_ray_that_leaves_a_single_sided_solid_meets_the_next():
    field = gb.SDF("float sdf(vec3 p) { return min(length(p), length(p + vec3(0, 0, 2))) - 0.5; }", size=6)
    camera = gb.Camera.look_at((0, 0, 0), (0, 0, -1), **SIZE)
    frame = draw(field, camera, gb.Material(double_sided=False))
    assert_matches(frame, hit_sphere(local_rays(camera, np.eye(4)), (0, 0, -2), 0.5))


@pytest.mark.parametrize("eye", [(1, 1.2, 1.5), (0.1, 0.2, 0.3)])
def test_a_solid_that_the_box_cuts_is_capped(eye):
    camera, transform = gb.Camera.look_at(eye, (0, 0, 0), **SIZE), place(degrees=(10, 20, 0), scale=(1, 1, 1.3))
    assert_same_surface(draw(ball(5), camera, transform=transform), draw(gb.shapes.box(), camera, transform=transform))


def test_unclipped_and_full_screen_fields_reach_past_the_box():
    expected = hit_sphere(local_rays(FRONT, np.eye(4)), (0, 0, -6), 3.5)
    window = draw(gb.shapes.box(), FRONT).mask
    assert not draw(ball(3.5, (0, 0, -6)), FRONT).mask.any()
    assert_matches(draw(ball(3.5, (0, 0, -6), clip=False), FRONT), (expected[0] * window, *expected[1:]))
    assert_matches(draw(ball(3.5, (0, 0, -6), full_screen=True), FRONT, transform=np.eye(4)), expected)
    assert not draw(ball(3.5, (0, 0, -6), full_screen=True, max_distance=4), FRONT).mask.any()


def test_world_space_ignores_the_node_and_stretch_false_its_scale():
    rays, transform = local_rays(CAMERA, np.eye(4)), place((0.2, 0.1, 0), (10, 20, 30), (2, 3, 2.5))
    assert_matches(draw(ball(space="world"), transform=transform), hit_sphere(rays, 0, 0.5))
    assert_matches(draw(ball(stretch=False), transform=transform), hit_sphere(rays, (0.2, 0.1, 0), 0.5))


def test_steps_follow_the_options():
    def steps(**options):
        return draw(ball(0.4, **options)).march_steps

    assert steps(step_scale=0.5).mean() > 1.5 * steps().mean() > 1.5 * steps(hit_distance=0.02).mean()
    assert steps(max_steps=6).max() == 6


def test_a_field_that_overstates_distances_still_gives_its_surface():
    frame = draw(gb.SDF("float sdf(vec3 p) { return 2.5 * p.z; }"), FRONT, transform=place(degrees=(0, 0, 10)))
    np.testing.assert_allclose(frame.depth[40:56, 56:72], 2, rtol=1e-4)


def mixed_scene(**options):
    hook = "void surface(inout Surface s) { s.emission = vec3(s.march_steps, s.march_length, s.march_distance); }"
    scene = gb.Scene(ambient=(0.2, 0.2, 0.2))
    scene.add(quad(0.8), gb.Material(color=(0.2, 0.5, 0.2)), place(degrees=(-60, 0, 0)), id=1)
    scene.add(ball(**options), gb.Material(surface=hook), place((-0.3, 0, 0)), id=2)
    scene.add(ball(0.6, **options), gb.Material(), place((0.3, 0, 0), (0, 30, 0), 0.8), id=3)
    scene.add(gb.DirectionalLight(direction=(1, -2, -1), shadows=True, shadow_resolution=256))
    return scene


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_the_prepass_and_its_reuse_change_nothing(pipeline):
    outputs = ("hdr", "emission", "distance", *OUTPUTS)
    plain, *others = (
        gb.render(mixed_scene(reuse_prepass=reuse), CAMERA, outputs=outputs, pipeline=pipeline, depth_prepass=prepass)
        for prepass, reuse in [(False, True), (True, True), (True, False)]
    )
    for other in others:
        assert [name for name in outputs if not same_bits(plain[name], other[name])] == []
    assert same_bits(plain.depth, gb.render(mixed_scene(), CAMERA, outputs=("depth",), pipeline=pipeline).depth)
    hooked = plain.object_id == 2
    steps, length, distance = plain.emission[hooked].T
    assert np.array_equal(steps, plain.march_steps[hooked])
    np.testing.assert_allclose(length, plain.distance[hooked], rtol=1e-5)
    assert 0 < np.abs(distance).max() < 2e-3


def test_reuse_does_not_march_again():
    # The field is there only for the prepass, so a second march would find nothing.
    glsl = "float sdf(vec3 p) {\n#ifndef GB_FOR_DEPTH\nreturn 1.0 + p.x;\n#endif\nreturn length(p) - 0.4; }"
    for reuse in True, False:
        frame = draw(gb.SDF(glsl, reuse_prepass=reuse), depth_prepass=True)
        assert frame.mask.any()
        assert np.array_equal(frame.object_id == 7, frame.mask & reuse)


def test_fields_and_meshes_cut_each_other_and_the_pipelines_agree():
    scene = mixed_scene()
    alone = np.array([gb.render(scene, CAMERA, outputs=("depth",), only=[node]).depth for node in scene.nodes])
    frame = gb.render(scene, CAMERA, outputs=("color", "object_id", "mask"))
    assert np.array_equal(frame.object_id, (np.where(alone > 0, alone, np.inf).argmin(axis=0) + 1) * frame.mask)
    assert byte_difference(frame.color, gb.render(scene, CAMERA, pipeline="forward").color).max() <= 1


def test_a_blended_field_stops_at_the_scene():
    def picture(geometry):
        scene = gb.Scene()
        scene.add(quad(1), gb.Material(color=(0, 1, 0), unlit=True), place(degrees=(0, 50, 0)))
        scene.add(geometry, gb.Material(color=(1, 0, 0), alpha=0.5, unlit=True))
        return gb.render(scene, FRONT, outputs=("hdr",)).hdr

    marched = picture(ball())
    assert (marched == (0.5, 0.5, 0)).all(axis=-1).sum() > 200
    assert np.mean(marched != picture(gb.Spheres([(0, 0, 0)], 0.5))) < 1e-3


def test_a_ray_behind_the_scene_is_not_marched():
    # Any ray that passed the wall would spend more iterations than a software device has.
    glsl = """uniform int n;
    float sdf(vec3 p) {
        float d = 0.01;
        for (int i = 0; i < (p.z < -0.1 ? n : 0); i++) d = sin(d);
        return d;
    }"""
    scene = gb.Scene()
    scene.add(quad(3))
    scene.add(gb.SDF(glsl, uniforms={"n": 70000}), gb.Material(alpha=0.5))
    assert gb.render(scene, FRONT).color.any()


def shadow_of(geometry, light, time=0.0, transform=None):
    scene = gb.Scene()
    scene.add(quad(3), transform=place((0, -0.9, 0), (-90, 0, 0)), id=1)
    scene.add(geometry, transform=transform, id=2)
    scene.add(light)
    camera = gb.Camera.look_at((1, 2.5, 2), (0.3, -0.5, 0), **SIZE)
    return gb.render(scene, camera, outputs=("shadow", "object_id", "normal"), time=time)


SUN = gb.DirectionalLight(direction=(1, -1.2, 0.3), shadows=True, shadow_resolution=512)
LAMP = gb.PointLight(position=(-1.5, 2, 0), shadows=True, shadow_resolution=512)


@pytest.mark.parametrize("light", [SUN, LAMP], ids=["sun", "lamp"])
@pytest.mark.parametrize("shape", ["sphere", "box"])
def test_shadows_match_those_of_meshes(light, shape):
    field = ball() if shape == "sphere" else gb.SDF(BOX, uniforms={"half_size": (0.5, 0.5, 0.5)})
    transform = place(degrees=(10, 25, 0), scale=(1, 0.7, 1.2))
    marched, meshed = (shadow_of(one, light, transform=transform) for one in (field, getattr(gb.shapes, shape)()))
    floor = (marched.object_id == 1) & (meshed.object_id == 1)
    assert (meshed.shadow[floor] < 0.5).sum() > 200
    assert overlap(marched.shadow[floor] < 0.5, meshed.shadow[floor] < 0.5) > 0.97
    lit = binary_erosion((meshed.object_id == 2) & (meshed.shadow == 1), iterations=2)
    assert marched.shadow[lit].min() > 0.98


def test_shadow_options_leave_the_picture_alone():
    frames = [shadow_of(ball(0.4, **options), SUN) for options in ({}, {"shadows": False}, {"shadow_max_steps": 2})]
    frames.append(shadow_of(ball(0.4, shadow_hit_distance=0.08), SUN))
    frames.append(shadow_of(ball(0.4, shadow_step_scale=0.001), SUN))
    plain, none, hasty, loose, slow = ((frame.shadow[frame.object_id == 1] < 0.5).sum() for frame in frames)
    assert none == slow == 0
    assert hasty < plain / 2 < loose / 2
    assert all(same_bits(frame.normal, frames[0].normal) for frame in frames)


def test_an_animated_field_and_its_shadow_share_the_time():
    moving = gb.SDF("float sdf(vec3 p) { return distance(p, vec3(gb_time, 0, 0)) - 0.3; }")
    for time in -0.2, 0.2:
        animated, still = shadow_of(moving, SUN, time), shadow_of(ball(0.3, (time, 0, 0)), SUN)
        np.testing.assert_allclose(animated.shadow, still.shadow, atol=0.1)
        assert np.array_equal(animated.object_id, still.object_id)


@pytest.mark.parametrize("value", ["sqrt(-1.0 - dot(p, p))", "1.0 / (p.x - p.x)", "0.01", "1e30"])
def test_a_field_with_no_surface_draws_nothing(value):
    assert not draw(gb.SDF(f"float sdf(vec3 p) {{ return {value}; }}", max_steps=64)).mask.any()


@pytest.mark.parametrize("value", ["0.0", "-1.0 / (p.x - p.x)", "length(p) - 0.4 + 0.0001 * sqrt(p.x)"])
def test_a_broken_field_gives_finite_buffers(value):
    frame = draw(gb.SDF(f"float sdf(vec3 p) {{ return {value}; }}"), outputs=("hdr", "depth", "normal", "mask"))
    assert frame.mask.any()
    assert all(np.isfinite(array).all() for array in frame.values())


LOOPED = """
uniform int count;
float sdf(vec3 p) {
    float radius = 0.0;
    for (int i = 0; i < count; i++) radius = max(radius, 0.4 * float(i + 1) / float(count));
    return length(p) - radius;
}"""


@pytest.mark.parametrize("count", [10, 1500, 3000, 12000, 70000])
def test_inner_loops_give_the_right_picture_or_an_error(count):
    camera = gb.Camera.look_at((0, 0, 2), (0, 0, 0), width=16, height=16)
    try:
        frame = draw(gb.SDF(LOOPED, uniforms={"count": count}), camera)
    except gb.ShaderError as error:
        assert count > 10 and "65,535" in str(error) and "max_steps" in str(error)
        frame = draw(gb.SDF(LOOPED, uniforms={"count": 10}), camera)
    expected = draw(ball(0.4), camera)
    np.testing.assert_allclose(frame.depth, expected.depth, rtol=1e-4)
    np.testing.assert_allclose(frame.normal, expected.normal, atol=1e-2)


def test_a_hook_that_spends_the_last_iterations_is_noticed():
    hook = """uniform int calls;
    void surface(inout Surface s) {
        float sum = 0.0;
        for (int i = 0; i < calls; i++) sum += sdf(vec3(float(i % 2), 0, 0)) > 0.0 ? 1.0 : 0.0;
        s.emission = vec3(sum);
    }"""
    field, material = gb.SDF(LOOPED, uniforms={"count": 100}), gb.Material(surface=hook, uniforms={"calls": 1000})
    camera = gb.Camera.look_at((0, 0, 2), (0, 0, 0), width=8, height=8)
    try:
        assert draw(field, camera, material, outputs=("emission",)).emission.max() == 500
    except gb.ShaderError as error:
        assert "65,535" in str(error)


@pytest.mark.parametrize("encoding", ["distance", "truncated", "occupancy"])
def test_a_grid_matches_the_field_that_it_samples(encoding):
    size, center = np.array((1.2, 1.0, 1.1)), (0.15, -0.05, 0.1)
    axes = [np.linspace(-side / 2, side / 2, count) for side, count in zip(size, (64, 48, 56), strict=True)]
    distance = np.linalg.norm(np.stack(np.meshgrid(*axes, indexing="ij"), -1) - center, axis=-1) - 0.4
    field = {
        "distance": lambda: gb.SDF.from_grid(distance, size=size),
        "truncated": lambda: gb.SDF.from_grid(np.clip(distance / 0.06, -1, 1), size=size, scale=0.06),
        "occupancy": lambda: gb.SDF.from_grid(0.5 - np.tanh(distance * 5) / 2, size=size, level=0.5, scale=-0.4),
    }[encoding]()
    assert_matches(draw(field), hit_sphere(local_rays(CAMERA, np.eye(4)), center, 0.4), rtol=2e-3, degrees=1)


@pytest.mark.parametrize("volume", [np.zeros((4, 4)), np.zeros((4, 1, 4)), np.full((2, 2, 2), np.nan)])
def test_a_bad_grid_is_refused(volume):
    with pytest.raises(ValueError, match="volume"):
        gb.SDF.from_grid(volume)


@pytest.mark.parametrize(
    "options", [{"size": (1, 0, 1)}, {"max_steps": 10**6}, {"step_scale": 0}, {"hit_distance": -1}, {"space": "view"}]
)
def test_bad_options_are_refused_by_name(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ball(**options)


def test_mistakes_are_explained():
    with pytest.raises(ValueError, match=r"float sdf\(vec3 p\)"):
        gb.SDF("float map(vec3 p) { return 1.0; }")
    with pytest.raises(gb.ShaderError, match=r"(?s)SDF, line 2.*return lenght"):
        draw(gb.SDF("float sdf(vec3 p) {\n  return lenght(p);\n}"))
    with pytest.raises(ValueError, match="radius"):
        draw(gb.SDF(BALL, uniforms={"radius": 1}))
    with pytest.raises(ValueError, match="no vertices"):
        draw(ball(), material=gb.Material(vertex="void vertex(inout Vertex v) {}"))


def test_edits_and_pickles_reach_the_next_render():
    field = ball(0.2, shadow_max_steps=9)
    draw(field)
    field.uniforms["ball"] = (0, 0, 0, 0.7)
    field.size = 1.5
    copy = pickle.loads(pickle.dumps(field))
    assert (copy.shadow_max_steps, copy.hit_distance, copy.space) == (9, None, "object")
    for one in field, copy:
        assert_matches(draw(one), hit_sphere(local_rays(CAMERA, np.eye(4)), 0, 0.7))


def test_the_queue_orders_blended_fields():
    def middle(red_queue):
        scene = gb.Scene()
        scene.add(ball(), gb.Material(color=(1, 0, 0), alpha=0.5, unlit=True, queue=red_queue), place((0, 0, -2)))
        scene.add(ball(), gb.Material(color=(0, 1, 0), alpha=0.5, unlit=True))
        return gb.render(scene, FRONT, outputs=("hdr",)).hdr[48, 64].tolist()

    assert middle(0) == [0.25, 0.5, 0]
    assert middle(1) == [0.5, 0.25, 0]


def test_a_full_screen_field_casts_shadows():
    boxed, everywhere = (shadow_of(ball(0.4, full_screen=on), SUN) for on in (False, True))
    assert overlap(boxed.shadow < 0.5, everywhere.shadow < 0.5) > 0.97


@pytest.mark.parametrize("geometry", [ball(), gb.Spheres([(0, 0, 0)], 0.5)], ids=repr)
def test_a_command_draws_it_as_the_scene_does(geometry):
    scene, material, transform = mixed_scene(), gb.Material(), place((0, 0.4, 0.3), scale=0.6)
    command = gb.CommandBuffer("after_gbuffer")
    command.draw(geometry, material, transform)
    drawn = gb.render(scene, CAMERA, outputs=OUTPUTS, commands=[command], depth_prepass=True)
    scene.add(geometry, material, transform)
    added = gb.render(scene, CAMERA, outputs=OUTPUTS, depth_prepass=True)
    assert same_bits(drawn.depth, added.depth)
    np.testing.assert_allclose(drawn.normal, added.normal, atol=1e-4)


def test_it_shows_in_reflections_as_a_sphere_does():
    def reflection(geometry):
        scene = gb.Scene(ambient=(0.1, 0.1, 0.1))
        scene.add(quad(3), gb.Material(metallic=1, roughness=0), place((0, -0.5, 0), (-90, 0, 0)))
        scene.add(geometry, gb.Material(emission=(1, 0, 0)))
        camera = gb.Camera.look_at((0, 0.1, 2.5), (0, -0.5, 0), **SIZE)
        return gb.render(scene, camera, outputs=("reflection",), ssr=True).reflection[..., 0] > 0.5

    marched = reflection(ball())
    assert marched.sum() > 200
    assert overlap(marched, reflection(gb.Spheres([(0, 0, 0)], 0.5))) > 0.95
