"""Distorted, fisheye and 360° cameras, against OpenCV and closed forms."""

import pickle

import numpy as np
import pytest

import gbuffer as gb
from gbuffer.storage.camera_record import camera_from, record_of
from helpers import byte_difference, degrees_between, place, quad, same_bits, unit
from raytracer import RayTracer

cv2 = pytest.importorskip("cv2")

SIZE = {"width": 96, "height": 64}
EXTRINSICS = place((0.1, -0.2, 0.3), (170, 15, 5))
PIXELS = np.dstack(np.meshgrid(np.arange(96), np.arange(64))).astype(float)
FISHEYE = (-0.03, 0.006, -0.002, 0.0002)


def opencv_camera(focal, distortion, fisheye=False):
    K = [[focal, 0, 46.2], [0, 1.05 * focal, 33.1], [0, 0, 1]]
    return gb.Camera.from_opencv(K, EXTRINSICS, **SIZE, distortion=distortion, fisheye=fisheye)


OPENCV = {
    "barrel": opencv_camera(70, (-0.28, 0.07, 0.002, -0.001)),
    "pincushion": opencv_camera(70, [[0.2, -0.05, -0.003, 0.004, 0.01]]),
    "rational": opencv_camera(50, (0.5, -2.6, 0.0007, -0.0002, 1.5, 0.4, -2.4, 1.4)),
    "narrow fisheye": opencv_camera(70, FISHEYE, True),
    "150° fisheye": opencv_camera(48, FISHEYE, True),
}
WIDE = {
    "circular fisheye": opencv_camera(17, None, True),
    "panorama": gb.Camera.equirectangular((0.1, 0.2, 0.3), (1, 0.5, -2), **SIZE),
}
CAMERAS = OPENCV | WIDE


def room(**options):
    scene = gb.Scene(**options)
    scene.add(gb.shapes.box(6), gb.Material(roughness=1), place(degrees=(0, 25, 0)), id=10)
    for index, position in enumerate([(0, 0, -1.5), (1.5, 0.5, -1), (-1, -1, 1), (0, 2, 0)]):
        scene.add(gb.shapes.box(0.8), transform=place(position, (20, 40 * index, 0)), id=1000 * (index + 1))
    return scene


def opencv_projection(camera, points):
    K, extrinsics = camera.to_opencv()
    project = cv2.fisheye.projectPoints if camera.model == "fisheye" else cv2.projectPoints
    turn, shift = cv2.Rodrigues(extrinsics[:3, :3])[0], extrinsics[:3, 3].copy()
    return project(points.reshape(-1, 1, 3).astype(float), turn, shift, K, camera.distortion)[0].reshape(-1, 2)


def true_rays(name):
    """(H, W, 3) unit world directions of the wide cameras, in closed form."""
    if name == "panorama":
        turn, tilt = np.moveaxis(((PIXELS + 0.5) / (96, 64) - 0.5) * (2 * np.pi, -np.pi), -1, 0)
        view = np.dstack([np.sin(turn) * np.cos(tilt), np.sin(tilt), -np.cos(turn) * np.cos(tilt)])
    else:
        offset = (PIXELS - (46.2, 33.1)) / (17, -17 * 1.05)
        angle = np.linalg.norm(offset, axis=-1, keepdims=True)
        view = np.where(angle <= np.radians(135), np.dstack([unit(offset) * np.sin(angle), -np.cos(angle)]), np.nan)
    return view @ WIDE[name].pose[:3, :3].T


@pytest.mark.parametrize("name", OPENCV)
def test_project_and_unproject_agree_with_opencv(name):
    camera, depth = OPENCV[name], np.random.default_rng(0).uniform(1, 5, (64, 96))
    points = gb.unproject(depth, camera)
    expected = opencv_projection(camera, points)
    assert np.abs(expected - PIXELS.reshape(-1, 2)).max() < 1e-3
    assert np.abs(camera.project(points)[..., :2].reshape(-1, 2) - expected).max() < 1e-8
    assert np.allclose(camera.project(points)[..., 2], depth) and np.allclose(points @ EXTRINSICS[2, :3] + 0.3, depth)


@pytest.mark.parametrize("name", WIDE)
def test_wide_cameras_follow_their_closed_form(name):
    camera, rays = WIDE[name], true_rays(name)
    points, seen = camera.position + 2 * rays, np.isfinite(rays[..., 0])
    assert np.allclose(gb.unproject(np.full((64, 96), 2), camera), points, atol=1e-6, equal_nan=True)
    assert np.allclose(camera.project(points[seen]), np.dstack([PIXELS, np.full((64, 96), 2)])[seen], atol=1e-8)


@pytest.mark.parametrize("name", CAMERAS)
def test_every_output_comes_from_one_sample_within_half_a_pixel(name):
    camera, scene, other = CAMERAS[name], room(), CAMERAS[name].stereo(0.1)[1]
    frame = gb.render(scene, camera, "all", flow_to=other)
    seen = frame.mask
    assert same_bits(seen, np.isfinite(gb.unproject(np.ones((64, 96)), camera)[..., 0]))
    points, normals = frame.position[seen].astype(float), frame.normal[seen]
    offsets, image = points - camera.position, camera.project(points)
    if name == "panorama":
        assert degrees_between(offsets, true_rays(name)[seen]).max() <= 0.5 * 180 / 64
    else:
        assert np.linalg.norm(image[:, :2] - PIXELS[seen], axis=-1).max() <= 0.5
    hits = RayTracer(scene).trace(camera.position, offsets)
    assert set(frame.object_id[seen]) <= {node.id for node in scene.nodes}
    same = (hits.object_id == frame.object_id[seen]) & (hits.triangle_id == frame.triangle_id[seen])
    assert same.mean() > 0.997 and np.percentile(np.abs(hits.distance - 1)[same], 99) < 1e-3
    assert np.allclose(frame.distance[seen], np.linalg.norm(offsets, axis=-1), rtol=1e-5)
    assert np.allclose(frame.depth[seen], frame.distance[seen] if name in WIDE else image[:, 2], rtol=1e-5)
    assert np.allclose(gb.linearize_depth(frame.raw_depth, frame.camera), frame.depth, rtol=1e-5)
    assert np.allclose(frame.view_normal[seen], normals @ camera.pose[:3, :3], atol=1e-5)
    assert np.allclose(frame.opencv_normal, frame.view_normal * (1, -1, -1), atol=1e-6)
    assert frame.depth.max() <= frame.depth_scale
    packed = gb.encode_depth_normals(frame.depth, frame.view_normal, frame.depth_scale)
    assert same_bits(frame.depth_normals, packed)
    assert np.abs(frame.flow[seen] - (other.project(points) - image)[:, :2]).max() < 0.01
    walls, mesh = frame.object_id == 10, scene.nodes[0].geometry
    rebuilt = np.einsum("nk,nkc->nc", frame.barycentric[walls], mesh.vertices[mesh.faces[frame.triangle_id[walls]]])
    assert np.abs(rebuilt - frame.local_position[walls]).max() < 5e-3
    for output in ("raw_depth", "depth_normals", "color"):
        assert same_bits(gb.render(scene, camera, output)[output], frame[output])


@pytest.mark.parametrize("name", ["barrel", *WIDE])
def test_normals_from_exact_depth(name):
    camera, normal = CAMERAS[name], unit(np.array([0.2, 0.3, 1]))
    rays = gb.unproject(np.ones((64, 96)), camera) - camera.position
    facing = -rays @ normal
    seen = facing > 0.3
    normals = gb.normals_from_depth(np.where(seen, 2 / facing, 0), camera)
    assert np.percentile(degrees_between(normals[seen], normal), 99) < 0.1
    assert not normals[~seen].any()


@pytest.mark.parametrize("name", ["barrel", "circular fisheye"])
def test_a_background_photo_is_not_warped(name):
    photo = np.random.default_rng(3).integers(0, 256, (64, 96, 3), np.uint8)
    scene = gb.Scene()
    scene.add(quad(0.6), transform=place((0, 0, -1.5)))
    frame = gb.render(scene, CAMERAS[name], ("color", "alpha"), background=photo, antialias=4)
    empty = frame.alpha == 0
    assert 0.3 < empty.mean() < 0.99 and same_bits(frame.color[empty], photo[empty])


def test_pixels_that_no_ray_reaches_are_empty():
    frame = gb.render(room(background="#123456"), opencv_camera(40, (-0.4, 0, 0, 0)), "all")
    # r (1 - 0.4 r²) peaks at 0.6086.
    radius = np.linalg.norm((PIXELS - (46.2, 33.1)) / (40, 42), axis=-1)
    assert frame.mask[radius < 0.607].all() and not frame.mask[radius > 0.609].any()
    blind = ~frame.mask
    assert (frame.color[blind] == (0x12, 0x34, 0x56)).all() and np.isnan(frame.position[blind]).all()
    assert (frame.triangle_id[blind] == -1).all() and (frame.shadow[blind] == 1).all() and not frame.alpha[blind].any()


def test_antialiasing_covers_the_whole_pixel():
    scene, camera = gb.Scene(), OPENCV["barrel"]
    scene.add(quad(0.5), transform=place((0, 0, -1.5), (0, 0, 20)))
    frame = gb.render(scene, camera, ("alpha", "mask"), antialias=16)
    assert same_bits(frame.mask, gb.render(scene, camera, "mask").mask)
    K, extrinsics = camera.to_opencv()
    K = np.array([[8, 0, 3.5], [0, 8, 3.5], [0, 0, 1]]) @ K
    fine = gb.Camera.from_opencv(K, extrinsics, width=768, height=512, distortion=camera.distortion)
    truth = gb.render(scene, fine, "mask").mask.reshape(64, 8, 96, 8).mean((1, 3))
    edge = (truth > 0) & (truth < 1)
    assert np.abs(frame.alpha - truth)[edge].mean() < 0.35 * np.abs(frame.mask - truth)[edge].mean()


def test_the_studio_light_has_no_seams_in_a_panorama():
    scene = gb.Scene()
    scene.add(gb.shapes.sphere(2), gb.Material(roughness=1))
    color = gb.render(scene, gb.Camera.equirectangular((0, 0, 0), width=256, height=128), "color").color
    assert np.ptp(color) > 50
    assert max(byte_difference(color, np.roll(color, 1, 1)).max(), byte_difference(color[1:], color[:-1]).max()) < 12


def test_a_panorama_of_the_sky_is_its_own_image():
    turn, tilt = np.meshgrid((np.arange(128) + 0.5) * np.pi / 64, (np.arange(64) + 0.5) * np.pi / 64)
    sky = 0.5 + 0.4 * np.dstack([np.sin(turn) * np.sin(tilt), np.cos(tilt), np.cos(turn) * np.sin(tilt)])
    scene = gb.Scene(environment=sky)
    assert (
        np.abs(gb.render(scene, gb.Camera.equirectangular((0, 0, 0), width=128, height=64), "hdr").hdr - sky).max()
        < 0.02
    )
    blind = np.isnan(true_rays("circular fisheye")[..., 0])
    assert same_bits(gb.render(scene, WIDE["circular fisheye"], "hdr").hdr.sum(-1) == 0, blind)


def test_reflection_hits_are_pixels_of_the_distorted_picture():
    scene = gb.Scene()
    scene.add(quad(4), gb.Material(metallic=1, roughness=0), place((0, -0.6, -2), (-90, 0, 0)))
    scene.add(quad(2), transform=place((0, 1, -2.5)))
    camera = OPENCV["barrel"]
    frame = gb.render(scene, camera, ("reflection", "reflection_hit", "position", "object_id"), ssr=True)
    has_hit = np.isfinite(frame.reflection_hit[..., 0])
    pixels = np.rint(frame.reflection_hit[has_hit])
    assert (pixels >= 0).all() and (pixels < (96, 64)).all()
    found = (frame.object_id == 1) & (frame.reflection[..., 3] > 0.5) & has_hit
    start = frame.position[found]
    rays = (start - camera.position) * (1, -1, 1)
    expected = camera.project(start + rays * (-2.5 - start[:, 2:]) / rays[:, 2:])[:, :2]
    assert found.sum() > 200
    assert np.percentile(np.linalg.norm(frame.reflection_hit[found] - expected, axis=-1), 95) < 1.5


def test_commands_textures_pass_through_a_lens():
    commands = gb.CommandBuffer("after_effects")
    commands.blit("hdr", "whole")
    commands.blit("hdr", "half", scale=0.5)
    frame = gb.render(room(), WIDE["panorama"], ("hdr", "whole"), commands=commands)
    assert np.allclose(frame.whole[..., :3], frame.hdr, atol=1e-4)
    with pytest.raises(ValueError, match="'half' has a size of its own"):
        gb.render(room(), WIDE["panorama"], "half", commands=commands)


@pytest.mark.parametrize("name", CAMERAS)
def test_cameras_survive_pickling_and_saving(name):
    camera, points = CAMERAS[name], np.random.default_rng(4).normal(size=(20, 3))
    for twin in (pickle.loads(pickle.dumps(camera)), camera_from(record_of(camera))):
        assert twin.model == camera.model and same_bits(twin.project(points), camera.project(points))


def test_a_batch_may_mix_lenses():
    scene, cameras = room(), [OPENCV["barrel"], WIDE["panorama"], opencv_camera(70, None)]
    frames = gb.render_batch(scene, cameras)
    assert all(same_bits(frames.color[i], gb.render(scene, camera).color) for i, camera in enumerate(cameras))


def test_zero_distortion_is_a_plain_pinhole():
    assert same_bits(opencv_camera(70, np.zeros(14)).projection, opencv_camera(70, None).projection)


@pytest.mark.parametrize(
    ("distortion", "fisheye", "message"),
    [
        ((0.1, 0.2), False, "4 to 8"),
        (np.ones(12), False, "thin-prism"),
        (np.ones(5), True, "k1, k2, k3, k4"),
        ((np.nan, 0, 0, 0), False, "finite"),
    ],
)
def test_bad_coefficients_are_refused(distortion, fisheye, message):
    with pytest.raises(ValueError, match=message):
        opencv_camera(70, distortion, fisheye)


def test_what_a_lens_lacks_raises():
    with pytest.raises(ValueError, match=r"camera\.project"):
        _ = OPENCV["barrel"].projection
    with pytest.raises(ValueError, match="relight needs a plain pinhole"):
        gb.relight(room(), OPENCV["barrel"], depth=np.ones((64, 96)), normal=(0, 0, 1), albedo=(1, 1, 1))
    with pytest.raises(ValueError, match="pixels through a lens"):
        gb.render(room(), gb.Camera.equirectangular((0, 0, 0), width=10000, height=5000), "mask")
    with pytest.raises(ValueError, match="no equirectangular"):
        WIDE["panorama"].to_opencv()


def test_unproject_takes_the_inner_ray_where_a_lens_folds_back():
    K = np.array([[150.0, 0, 160], [0, 150, 25], [0, 0, 1]])
    camera = gb.Camera.from_opencv(K, np.eye(4), width=333, height=50, distortion=(0.9, -0.7, 0.01, -0.02))
    points = gb.unproject(np.ones((50, 333)), camera)
    seen = np.isfinite(points[..., 0])
    assert 0.9 < seen.mean() < 1
    assert np.allclose(camera.project(points[seen])[:, :2], np.argwhere(seen)[:, ::-1], atol=1e-3)
    outward = camera.project(points[seen] * (1.0001, 1.0001, 1))[:, :2] - camera.project(points[seen])[:, :2]
    assert (np.sum(outward * points[seen][:, :2], axis=1) >= 0).all()


def turned_back(scene, output, **settings):
    """A panorama, and one whose cube is turned by 45° so that its faces meet elsewhere, with the columns lined up."""
    cameras = [gb.Camera.equirectangular((0, 0, 0), (x, 0, -1), width=256, height=128) for x in (0, 1)]
    ahead, turned = gb.render_batch(scene, cameras, output, **settings)[output]
    return ahead, np.roll(turned, 256 // 8, axis=1)


def test_occlusion_does_not_depend_on_where_the_faces_meet():
    scene = gb.Scene()
    scene.add(gb.shapes.box((6, 60, 6)))  # its corners lie on the first cube's edges
    ahead, turned = (
        picture[48:80].mean(axis=0) for picture in turned_back(scene, "ambient_occlusion", ssao=gb.SSAO(radius=0.7))
    )
    assert turned.min() < 0.7 and np.abs(ahead - turned).max() < 0.1


def test_a_glow_crosses_from_one_face_to_the_next():
    scene = gb.Scene()
    scene.add(gb.shapes.sphere(0.05), gb.Material(emission=(50, 50, 50)), place((1.42, 0, -1.6)))
    ahead, turned = turned_back(scene, "hdr", bloom=True)
    beyond = np.s_[:, 160:]  # past the first cube's edge. Glows span smaller angles there, so the match is rough
    assert turned[beyond].sum() > 0.05 and ahead[beyond].sum() == pytest.approx(turned[beyond].sum(), rel=0.7)


def test_rough_glass_does_not_depend_on_the_faces_overlap():
    scene = gb.Scene()
    scene.add(quad(1), gb.Material(color=(1, 1, 1), unlit=True), place((1, 0, -3)))
    scene.add(quad(1), gb.Material(color=(1, 1, 1), transmission=1, roughness=0.6), place((0, 0, -2)))
    camera = gb.Camera.equirectangular((0, 0, 0), width=512, height=256)

    def spread_of_the_edge(**settings):
        slope = np.diff(gb.render(scene, camera, "hdr", **settings).hdr[128, 238:272, 0]).clip(0)
        return np.sqrt(np.cov(np.arange(len(slope)), aweights=slope))

    assert spread_of_the_edge(ssr=gb.SSR(intensity=0)) == pytest.approx(spread_of_the_edge(), rel=0.1)


@pytest.mark.parametrize("name", WIDE)
def test_the_faces_overlap_changes_geometry_only_by_rounding(name):
    plain, wider = (gb.render(room(), WIDE[name], ("depth", "object_id"), ssao=on) for on in (False, True))
    assert np.allclose(plain.depth, wider.depth, rtol=1e-5) and same_bits(plain.object_id, wider.object_id)
