"""Environments as sky and light, and the studio."""

import pickle

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import gbuffer as gb
from brdf_integrals import specular_albedo
from helpers import byte_difference, pinhole_rays, place, public_file, same_bits, unit

CAMERA = gb.Camera.look_at((0.9, 0.7, 1.1), (0, 0, 0), fov_y_degrees=45, width=64, height=64)
OUTPUTS = ("hdr", "normal", "mask", "indirect_specular")


def directions(height):
    """The direction and solid angle of each pixel of an equirectangular image."""
    cells = np.pi / height * (np.arange(2 * height) + 0.5)
    heading, polar = np.meshgrid(cells - np.pi, cells[:height])
    towards = np.dstack([np.sin(polar) * np.sin(heading), np.cos(polar), -np.sin(polar) * np.cos(heading)])
    return towards, np.sin(polar) * (np.pi / height) ** 2


def smooth_light(d):
    """Of the second degree, so that nine harmonics hold it exactly."""
    x, y, z = np.moveaxis(d, -1, 0)
    return np.stack([1 + 0.8 * x + 0.3 * x * z, 1 + 0.5 * y + 0.6 * y * z + 0.4 * x * x, 1 - 0.6 * z + x * y], -1)


SMOOTH = smooth_light(directions(64)[0]).astype(np.float32)


def ball_in(environment, ambient=None, **material):
    scene = gb.Scene(ambient=ambient, environment=environment)
    scene.add(gb.shapes.sphere(), gb.Material(**{"color": (1.0, 1.0, 1.0), **material}))
    return scene


def surface(frame):
    """Normals and directions to the eye at the covered pixels."""
    return frame.normal[frame.mask], -unit(pinhole_rays(CAMERA))[frame.mask]


def mirrored(normal, view):
    return 2 * np.sum(normal * view, -1, keepdims=True) * normal - view


def unturned(d, degrees):
    return Rotation.from_euler("y", -degrees, degrees=True).apply(d)


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
def test_sky_and_mirror_show_the_image_turned_and_scaled(pipeline):
    environment = gb.Environment(SMOOTH, intensity=2.0, rotation_degrees=70)
    frame = gb.render(ball_in(environment, metallic=1, roughness=0), CAMERA, (*OUTPUTS, "alpha"), pipeline=pipeline)
    sky = 2 * smooth_light(unturned(unit(pinhole_rays(CAMERA))[~frame.mask], 70))
    np.testing.assert_allclose(frame.hdr[~frame.mask], sky, atol=0.01)
    np.testing.assert_allclose(
        frame.hdr[frame.mask], 2 * smooth_light(unturned(mirrored(*surface(frame)), 70)), atol=0.04
    )
    assert np.array_equal(frame.alpha, frame.mask)


def test_diffuse_light_is_the_cosine_integral_plus_ambient():
    environment = gb.Environment(SMOOTH, intensity=0.5, rotation_degrees=-130)
    frame = gb.render(ball_in(environment, (0.1, 0.2, 0.3), specular=(0, 0, 0), roughness=0), CAMERA, OUTPUTS)
    normal, view = surface(frame)
    towards, solid_angle = directions(32)
    cosines = np.maximum(unturned(normal, -130) @ towards.reshape(-1, 3).T, 0) * solid_angle.ravel()
    irradiance = 0.5 * cosines @ smooth_light(towards).reshape(-1, 3) / np.pi + (0.1, 0.2, 0.3)
    fresnel = (1 - np.abs(np.sum(normal * view, -1, keepdims=True))) ** 5
    np.testing.assert_allclose((frame.hdr - frame.indirect_specular)[frame.mask], irradiance * (1 - fresnel), atol=3e-3)


@pytest.mark.parametrize("roughness", [0.25, 0.45, 0.7, 1.0])
def test_rough_reflections_are_the_ggx_integral(roughness):
    towards, solid_angle = directions(64)
    image = (0.1 + 30 * (towards @ unit(np.array([1, 0.4, 0.5])) > 0.98)).astype(np.float32)
    frame = gb.render(ball_in(image, metallic=1, roughness=roughness), CAMERA, OUTPUTS)
    normal, view = (values[::7] for values in surface(frame))
    alpha = roughness**2
    cosine = unit((1 - alpha) * mirrored(normal, view) + alpha * normal) @ towards.reshape(-1, 3).T
    weight = np.maximum(cosine, 0) / ((1 + cosine) / 2 * (alpha**2 - 1) + 1) ** 2 * solid_angle.ravel()
    expected = weight @ image.ravel() / weight.sum(axis=1)
    assert np.abs(frame.hdr[frame.mask][::7, 0] - expected).sum() < 0.1 * expected.sum()


@pytest.mark.parametrize("pipeline", ["deferred", "forward"])
@pytest.mark.parametrize("metallic", [0.0, 1.0])
def test_white_furnace(metallic, pipeline):
    scene = ball_in(np.full((4, 8, 3), 0.7, np.float32), metallic=metallic)
    for roughness in np.linspace(0, 1, 8):
        scene.nodes[0].material.roughness = roughness
        np.testing.assert_allclose(gb.render(scene, CAMERA, "hdr", pipeline=pipeline).hdr, 0.7, rtol=2e-3)


@pytest.mark.parametrize("roughness", [0.05, 0.3, 0.6, 1.0])
def test_specular_albedo_is_the_integral_of_the_brdf(roughness):
    f0 = np.array([0.04, 0.3, 0.8])
    frame = gb.render(ball_in(None, (1.0, 1.0, 1.0), specular=f0, roughness=roughness), CAMERA, OUTPUTS)
    cosines = np.sum(np.multiply(*surface(frame)), -1)
    chosen = [np.abs(cosines - wanted).argmin() for wanted in np.linspace(0.1, 1, 10)]
    expected = [specular_albedo(f0, min(cosines[i], 1), roughness) for i in chosen]
    np.testing.assert_allclose(frame.indirect_specular[frame.mask][chosen], expected, atol=0.03)


def test_ambient_is_a_uniform_environment_and_adds_to_one():
    def lit(environment, ambient):
        scene = ball_in(environment, ambient, color=(0.8, 0.4, 0.1), metallic=0.5)
        return gb.render(scene, CAMERA, "hdr", background=(0, 0, 0)).hdr

    ambient = lit(None, (0.2, 0.3, 0.4))
    np.testing.assert_allclose(lit(np.array([[(0.2, 0.3, 0.4)]]), None), ambient, atol=1e-3)
    np.testing.assert_allclose(lit(SMOOTH, (0.2, 0.3, 0.4)), lit(SMOOTH, None) + ambient, atol=1e-4)


def test_bytes_are_srgb_and_negative_light_is_black():
    frame = gb.render(ball_in(np.full((2, 4, 3), (200, 100, 30), np.uint8)), CAMERA, "color")
    assert byte_difference(frame.color, np.array([200, 100, 30])).max() <= 1
    assert not gb.render(ball_in(np.full((2, 4, 3), -1.0)), CAMERA, "hdr").hdr.any()


def test_a_hidden_sky_still_gives_light():
    scene = ball_in(SMOOTH)
    scene.background = (0.0, 1.0, 0.0)
    shown = gb.render(scene, CAMERA, OUTPUTS)
    overridden = gb.render(scene, CAMERA, OUTPUTS, background=(0.0, 1.0, 0.0))
    scene.environment.visible = False
    for frame in (overridden, gb.render(scene, CAMERA, OUTPUTS)):
        assert (frame.hdr[~frame.mask] == (0, 1, 0)).all()
        np.testing.assert_allclose(frame.hdr[frame.mask], shown.hdr[frame.mask], rtol=1e-5)


def test_the_sky_shows_in_an_empty_scene_and_to_an_orthographic_camera():
    camera = gb.Camera.orthographic((0, 0, 0), (1, 0, 0), view_height=2, width=8, height=8)
    frame = gb.render(gb.Scene(environment=SMOOTH), camera, "hdr")
    np.testing.assert_allclose(frame.hdr, np.broadcast_to((1.8, 1.4, 1), (8, 8, 3)), atol=0.01)


def test_bits_do_not_depend_on_outputs_history_or_pickling():
    scene = ball_in(SMOOTH, metallic=0.5)
    first = gb.render(scene, CAMERA, "color").color
    scene.environment.image = SMOOTH[::-1]
    assert not same_bits(first, gb.render(scene, CAMERA, "color").color)
    scene.environment.image = SMOOTH
    assert same_bits(first, gb.render(pickle.loads(pickle.dumps(scene)), CAMERA, "all").color)


def test_geometry_outputs_skip_the_environment():
    frame = gb.render(ball_in(SMOOTH), CAMERA, ("depth", "normal"), profile=True)
    assert not {"environment", "skybox"} & {step.name for step in frame.passes}


def test_bad_images_are_refused():
    with pytest.raises(ValueError, match="finite"):
        gb.Environment(np.full((2, 4, 3), np.nan))
    with pytest.raises(ValueError, match="shape"):
        gb.Environment(np.ones((6, 4, 4, 3)))
    with pytest.raises(ValueError, match="intensity"):
        gb.Environment(SMOOTH, intensity=-1)


def test_a_photographed_environment_keeps_its_energy_in_rough_metal():
    environment = gb.Environment(public_file("environments/studio_small_03_1k.hdr"))
    frame = gb.render(ball_in(environment, metallic=1, roughness=1), CAMERA, OUTPUTS)
    towards, solid_angle = directions(512)
    light = (environment.image[..., 1] * solid_angle).ravel()
    expected = [np.maximum(towards.reshape(-1, 3) @ n, 0) @ light / np.pi for n in frame.normal[frame.mask][::97]]
    np.testing.assert_allclose(frame.hdr[frame.mask][::97, 1], expected, rtol=0.1, atol=0.05 * np.mean(expected))


def test_the_studio_gives_metal_something_to_mirror_and_follows_the_camera():
    scene = gb.Scene()
    scene.add(gb.Spheres([(0, 0, 0)], [0.5]), gb.Material(color=(1.0, 1.0, 1.0), metallic=1, roughness=0.1))
    frame = gb.render(scene, CAMERA, ("color", "mask"))
    darkest, middle, brightest = np.percentile(frame.color[frame.mask], (2, 50, 98))
    assert 40 < darkest < 110 < middle < 200 and brightest > 240
    turned = gb.Camera.from_pose(place(degrees=(50, 110, 20)) @ CAMERA.pose, width=64, height=64, fov_y_degrees=45)
    assert np.mean(byte_difference(gb.render(scene, turned, "color").color, frame.color) <= 1) > 0.995


def test_the_studio_has_no_seams_in_a_panorama():
    scene = gb.Scene()
    scene.add(gb.shapes.plane(100), gb.Material(roughness=1), place((0, -1, 0)))
    floor = gb.render(scene, gb.Camera.equirectangular((0, 0, 0), (0, 0, -1), width=128, height=64), "hdr").hdr[40:]
    assert floor.min() > 0.1
    assert max(np.abs(np.diff(floor, axis=axis)).max() for axis in (0, 1)) < 0.01
