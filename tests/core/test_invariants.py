"""A buffer's bits depend on the scene, the camera and the settings, and on nothing else."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import place, public_file, quad, same_bits

CAMERA = gb.Camera.look_at((2, 2, 4), (0, 0, 0), fov_y_degrees=45, width=201, height=150)


def parts():
    rng = np.random.default_rng(0)
    torus = gb.shapes.torus()
    return [
        (gb.shapes.plane(6), gb.Material(roughness=0.1), place((0, -0.5, 0))),
        (gb.shapes.sphere(), gb.Material(metallic=1, roughness=0.2, emission=0.1), place()),
        (gb.shapes.box(), gb.Material(color_texture=rng.integers(0, 256, (8, 8, 4), np.uint8)), place((1.2, 0, 0))),
        (gb.Mesh(torus.vertices, torus.faces), gb.Material(double_sided=False), place((-1.2, 0, 0), (40, 0, 0))),
        (quad(0.3), gb.Material(color=(1, 0, 0)), place((0, 0.8, 0.6))),
        (quad(0.3), gb.Material(color=(0, 0, 1)), place((0, 0.8, 0.6))),  # coplanar with the last
    ]


def still_life(order=range(6)):
    scene = gb.Scene(background=(0.1, 0.2, 0.3), ambient=0.1)
    shapes = parts()
    for index in order:
        scene.add(*shapes[index], id=int(index) + 1)
    for index in order:
        scene.add(
            gb.PointLight(position=(index - 2, 2, 1))
            if index
            else gb.DirectionalLight(direction=(-1, -2, -1), shadows=True)
        )
    return scene


def differing(first, second):
    return [name for name in first if not same_bits(first[name], second[name])]


@pytest.mark.parametrize(
    "settings", [{}, {"ssr": True, "ssao": True}, {"pipeline": "forward"}, {"gbuffer_format": "unity"}], ids=str
)
def test_each_output_alone_equals_itself_among_all(settings):
    scene = still_life()
    everything = gb.render(scene, CAMERA, "all", **settings)
    assert len(everything) >= 24
    assert differing({name: gb.render(scene, CAMERA, name, **settings)[name] for name in everything}, everything) == []


def test_nothing_depends_on_what_was_rendered_before():
    scene = still_life()
    with gb.Renderer() as fresh, gb.Renderer() as used:
        other = still_life()
        other.nodes[1].transform = place((0, 1, 0), scale=9)
        used.render(other, CAMERA, "all")
        used.render(scene, gb.Camera.look_at((0, 0.2, 1), (0, 0, 0), width=201, height=150), "all")
        assert differing(used.render(scene, CAMERA, "all"), fresh.render(scene, CAMERA, "all")) == []


def test_an_array_is_the_callers_for_as_long_as_any_view_of_it_lives():
    scene = still_life()
    expected = gb.render(scene, CAMERA, "normal").normal.copy()
    row = gb.render(scene, CAMERA, "normal").normal[75]
    for _ in range(100):
        other = gb.render(gb.Scene(), CAMERA, "normal").normal
    assert same_bits(row, expected[75]) and expected[75].any()
    assert other.flags.owndata and not other.any()
    other.resize(2 * other.size, refcheck=False)


def test_with_given_ids_the_order_of_adding_changes_nothing():
    assert (
        differing(gb.render(still_life([5, 2, 0, 4, 3, 1]), CAMERA, "all"), gb.render(still_life(), CAMERA, "all"))
        == []
    )


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_the_depth_prepass_changes_nothing(pipeline):
    frames = [gb.render(still_life(), CAMERA, "all", pipeline=pipeline, depth_prepass=on) for on in (True, False)]
    assert differing(*frames) == []


PHOTO = np.random.default_rng(1).integers(0, 256, (CAMERA.height, CAMERA.width, 3), np.uint8)


@pytest.mark.parametrize(
    "settings",
    [{}, {"background": PHOTO}, {"tonemap": "aces", "exposure": 2}, {"ssr": True}, {"pipeline": "forward"}],
    ids=",".join,
)
def test_the_fast_paths_change_nothing(settings):
    scene = still_life()
    scene.lights[0].shadow_resolution = 600  # small enough for this picture to settle shadows by blocks
    fast, plain = (gb.render(scene, CAMERA, "all", fast_paths=on, **settings) for on in (True, False))
    assert 0.2 < fast.mask.mean() < 0.8 and fast.shadow.min() == 0
    assert differing(fast, plain) == []


@pytest.mark.parametrize("fast_paths", [True, False])
def test_a_picture_that_is_read_in_several_bands_and_threads_is_right_at_every_pixel(fast_paths):
    scene, camera = still_life(), CAMERA.resized(width=613, height=409)
    frame = gb.render(scene, camera, "all", fast_paths=fast_paths)
    for node in scene.nodes:
        here = frame.object_id == node.id
        corners = node.geometry.vertices[node.geometry.faces[frame.triangle_id[here]]]
        rebuilt = np.einsum("nk,nkd->nd", frame.barycentric[here], corners)
        np.testing.assert_allclose(rebuilt, frame.local_position[here], atol=1e-3)
        np.testing.assert_allclose(frame.roughness[here], node.material.roughness, atol=1e-3)
        np.testing.assert_allclose(frame.emission[here] - node.material.emission, 0, atol=1e-6)
    assert not frame.rt3[~frame.mask].any() and (frame.rt3[frame.mask, 3] == 1).all()
    alone = {name: gb.render(scene, camera, name)[name] for name in ("normal", "albedo", "uv", "barycentric")}
    assert differing(alone, frame) == []


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_the_sky_shows_through_gaps_of_one_pixel(pipeline):
    rng = np.random.default_rng(2)
    holes = np.full((CAMERA.height, CAMERA.width, 4), 255, np.uint8)
    holes[[0, 77, 149], [0, 127, 200], 3] = 0
    hook = "uniform sampler2D holes; void surface(inout Surface s) { s.alpha = texture(holes, s.screen_uv).a; }"
    scene = gb.Scene(environment=gb.Environment(1 + rng.random((16, 32, 3))))
    scene.add(gb.shapes.sphere(radius=9), gb.Material(alpha_mode="mask", surface=hook, uniforms={"holes": holes}))
    fast, plain = (gb.render(scene, CAMERA, ("hdr", "mask"), pipeline=pipeline, fast_paths=on) for on in (True, False))
    assert np.argwhere(~fast.mask).tolist() == [[0, 0], [77, 127], [149, 200]]
    assert fast.hdr[~fast.mask].min() >= 1 and differing(fast, plain) == []


def test_a_hook_that_samples_an_output_keeps_its_vertex_lights():
    scene = still_life()
    hook = "uniform sampler2D depth; void surface(inout Surface s) { s.color.r = texture(depth, s.screen_uv).r; }"
    scene.add(quad(0.5), gb.Material(vertex_lit=True, forward=True, surface=hook), place((0.5, 0.5, 1.5)))
    assert differing(*(gb.render(scene, CAMERA, "hdr", fast_paths=on) for on in (True, False))) == []


def test_settling_shadows_by_blocks_follows_cascades_and_moving_casters():
    scene = still_life()
    scene.lights[0].shadow_resolution = 100
    for height in (0, 0.3):
        scene.nodes[1].transform = place((0, height, 0))
        for eye in ((2, 2, 4), (0.3, 0.2, 1.2)):
            camera = gb.Camera.look_at(eye, (0, -0.4, 0), width=201, height=150)
            assert differing(*(gb.render(scene, camera, "shadow", fast_paths=on) for on in (True, False))) == []


@pytest.mark.parametrize("seed", range(40))
def test_settling_shadows_by_tiles_changes_nothing(seed):
    rng = np.random.default_rng(seed)
    scene, scale = gb.Scene(), 10 ** rng.uniform(-2, 3)
    origin = rng.normal(size=3) * scale * 10 ** rng.uniform(0, 3)
    group = scene.add(None, transform=place(origin, scale=scale))
    scene.add(gb.shapes.plane(40), parent=group)
    for spread in (1, 1, 1, 2, 4, 10 ** rng.uniform(0, 1.3)):
        position, size = rng.uniform(-1, 1, 3) * (spread, 0.3, spread) + (0, 0.5, 0), 10 ** rng.uniform(-2, -0.3, 3)
        scene.add(gb.shapes.box(), transform=place(position, rng.uniform(0, 90, 3), size), parent=group)
    if seed % 2:  # an awning, so low that the floor is barely behind it, or above the eye
        awning = place((2, rng.choice([0.01, 0.1, 3.5]), 0), (0, rng.uniform(0, 90), 0))
        scene.add(gb.shapes.plane(5), transform=awning, parent=group)
    scene.add(gb.DirectionalLight(direction=(rng.normal(), -1, rng.normal()), shadows=True, shadow_resolution=500))
    view = (origin + scale * np.array([2 * rng.normal(), rng.uniform(0.3, 3), 2 * rng.normal()]), origin)
    size = {"width": 333, "height": 201}
    camera = (
        gb.Camera.look_at(*view, **size) if seed % 3 else gb.Camera.orthographic(*view, view_height=3 * scale, **size)
    )
    fast, plain = (gb.render(scene, camera, ("color", "shadow", "depth"), fast_paths=on) for on in (True, False))
    assert plain.shadow.min() < 1 and differing(fast, plain) == []


@pytest.mark.parametrize("model", ["meshes/obj/stanford-bunny.obj", "meshes/obj/sponza/sponza.obj"])
@pytest.mark.parametrize("double_sided", [True, False])
def test_culling_drops_no_triangle_that_covers_a_pixel(model, double_sided):
    scene = gb.load(public_file(model))
    for node in scene.nodes:
        node.material = gb.Material(double_sided=double_sided)
    rng = np.random.default_rng(3)
    center, size = scene.bounds.mean(axis=0), np.ptp(scene.bounds, axis=0)
    for spread in (0.2, 0.4, 1, 3):
        view = (center + rng.normal(size=3) * size * spread, center)
        for camera in (
            gb.Camera.look_at(*view, width=200, height=161),
            gb.Camera.orthographic(*view, view_height=size[1], width=200, height=161),
        ):
            frames = [gb.render(scene, camera, ("depth", "triangle_id"), fast_paths=on) for on in (True, False)]
            assert differing(*frames) == []


@pytest.mark.parametrize("seed", range(60))
def test_culling_is_exact_for_triangles_of_any_size_at_any_scale(seed):
    rng = np.random.default_rng(seed)
    count, scale = 3000, 10 ** rng.uniform(-3, 4)
    origin = rng.normal(size=3) * scale * 10 ** rng.uniform(-1, 4)
    sizes = 10 ** rng.uniform(-3, rng.uniform(-2, 2), (count, 1, 1)) * 10 ** rng.uniform(-2, 0, (count, 1, 3))
    corners = origin + scale * (rng.normal(size=(count, 1, 3)) + rng.normal(size=(count, 3, 3)) * sizes)
    scene = gb.Scene()
    mesh = gb.Mesh(corners.reshape(-1, 3), np.arange(3 * count).reshape(-1, 3))
    scene.add(mesh, gb.Material(double_sided=seed % 2 == 0))
    eye = origin + rng.normal(size=3) * scale * 10 ** rng.uniform(-1, 1)
    camera = gb.Camera.look_at(eye, origin, fov_y_degrees=10 ** rng.uniform(1, 2.2), width=331, height=250)
    assert differing(*(gb.render(scene, camera, ("depth", "triangle_id"), fast_paths=on) for on in (True, False))) == []


@pytest.mark.parametrize("distance", [30, 1e3, 3e4])
@pytest.mark.parametrize("orthographic", [False, True])
def test_culling_is_exact_in_a_narrow_view_from_far_away(distance, orthographic):
    scene = gb.Scene()
    scene.add(gb.shapes.sphere(segments=600), transform=place(degrees=(10, 20, 30)))
    eye, size = np.array([0.68, 0.46, 0.57]) * distance, {"width": 331, "height": 250}
    camera = (
        gb.Camera.orthographic(eye, (0, 0, 0), view_height=1, **size)
        if orthographic
        else gb.Camera.look_at(eye, (0, 0, 0), fov_y_degrees=57 / distance, **size)
    )
    assert differing(*(gb.render(scene, camera, ("depth", "triangle_id"), fast_paths=on) for on in (True, False))) == []


def test_only_the_needed_passes_run():
    def passes(outputs, **settings):
        return {step.name: step for step in gb.render(still_life(), CAMERA, outputs, profile=True, **settings).passes}

    assert {name: step.writes for name, step in passes("depth").items()} == {"gbuffer": ("raw_depth",)}
    assert list(passes(("normal", "object_id"), ssr=True, bloom=True)) == ["gbuffer"]
    assert list(passes("shadow")) == ["gbuffer", "shadow_maps", "shadow"]
    lit = passes("color")
    assert lit["lighting"].writes == ("color",)
    assert "rt0" in lit["lighting"].reads
    assert lit["lighting"].milliseconds > 0
    assert gb.render(still_life(), CAMERA).passes == ()
