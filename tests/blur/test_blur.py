import numpy as np
import pytest
from scipy import ndimage

import gbuffer as gb
from helpers import byte_difference, place, same_bits

METHODS = ("gaussian", "box", "mip", "kawase")
SIGMAS = (0.5, 1, 1.7, 2.3, 2.4, 3.3, 5.3, 8, 10.7, 16, 32, 64)


def scipy_blur(image, sigma):
    return ndimage.gaussian_filter(image.astype(float), (sigma, sigma, 0)[: image.ndim], mode="nearest")


def hard_picture(height=131, width=203):
    """One channel each of steps, one-pixel borders, squares and stripes of growing period."""
    rows, columns = np.mgrid[:height, :width]
    steps = (columns > 76) ^ (rows > 50)
    borders = (rows == 0) | (columns == 0) | (rows == height - 1) | (columns == width - 1)
    squares = (rows // 5 + columns // 5) % 2 * (columns < 60) + (rows // 23 + columns // 23) % 2 * (columns >= 60)
    stripes = columns // (1 + rows // 17) % 2
    return np.dstack([steps, borders, squares, stripes]).astype(np.float32)


@pytest.fixture(scope="module")
def rendered():
    scene = gb.Scene(background=(1, 1, 1))
    scene.add(gb.shapes.torus(), gb.Material(color="#203080"), place(degrees=(40, 0, 0)))
    scene.add(gb.shapes.box(), gb.Material(color="#d04010"), place((1, 0, 0.5)))
    return gb.render(scene, gb.Camera.look_at((0, 0.5, 1.8), (0, 0, 0), width=161, height=97)).color


@pytest.mark.parametrize("sigma", SIGMAS)
def test_gaussian_matches_scipy(sigma, rendered):
    image = hard_picture()
    assert np.abs(gb.blur(image, sigma) - scipy_blur(image, sigma)).max() < 0.01
    for picture in (rendered, (image * 255).astype(np.uint8)):
        assert np.abs(gb.blur(picture, sigma) - scipy_blur(picture, sigma)).max() < 2.55


def blurred_in_a_frame(image, sigma, method="gaussian"):
    """Always on the device, where `gb.blur` may stay on the host."""
    commands = gb.CommandBuffer("after_effects")
    commands.blur("hdr", "soft", sigma, method)
    camera = gb.Camera.look_at((0, 0, 1), (0, 0, 0), width=image.shape[1], height=image.shape[0])
    return gb.render(gb.Scene(), camera, "soft", background=image, commands=commands).soft[..., :3]


@pytest.mark.parametrize("sigma", [0.5, 2.3])
def test_large_images_match_too(sigma):
    image = hard_picture(517, 531)[..., :3]
    for result in (gb.blur(image, sigma), blurred_in_a_frame(image, sigma)):
        assert np.abs(result - scipy_blur(image, sigma)).max() < 0.01


@pytest.mark.parametrize("method", METHODS)
def test_arrays_and_frames_are_blurred_alike(method):
    for image in (hard_picture()[..., 1:], hard_picture(2, 5)[..., :3]):
        for sigma in (0, 0.07, *SIGMAS):
            assert np.abs(gb.blur(image, sigma, method) - blurred_in_a_frame(image, sigma, method)).max() < 1e-4


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
@pytest.mark.parametrize("channels", [0, slice(1), slice(2), slice(3), slice(4)])
def test_every_layout_keeps_its_shape_and_type(dtype, channels):
    image = (hard_picture() * 255).astype(dtype)[..., channels]
    for sigma in (1, 8):
        result = gb.blur(image, sigma)
        assert (result.shape, result.dtype) == (image.shape, dtype)
        assert np.abs(result - scipy_blur(image, sigma)).max() < 2.55
    whole = gb.blur(hard_picture() * 255, 3, "kawase")  # the one method that every device runs itself
    assert np.abs(gb.blur(image, 3, "kawase") - whole[..., channels]).max() < 1.5


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (7, 1), (2, 3), (5, 4)])
def test_images_smaller_than_the_blur(shape):
    image = np.random.default_rng(1).random(shape)
    for sigma in (1, 8, 64):
        assert np.abs(gb.blur(image, sigma) - scipy_blur(image, sigma)).max() < 0.01


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("sigma", [2, 3, 5, 8, 13, 32, 64])
def test_a_point_spreads_by_sigma_and_stays_in_place(method, sigma):
    side = 14 * sigma + 1
    for centre in (side // 2, side // 2 + 3):
        image = np.zeros((side, side), np.float32)
        image[centre, centre] = 1
        result, offsets = gb.blur(image, sigma, method).astype(float), np.arange(side) - centre
        assert result.sum() == pytest.approx(1, abs=0.01)
        for profile in (result.sum(0), result.sum(1)):
            assert abs(profile @ offsets) < 0.15 * sigma
            assert np.sqrt(profile @ offsets**2) == pytest.approx(sigma, rel=0.15)


def test_box_is_a_box():
    image = hard_picture()
    expected = ndimage.uniform_filter(image, (7, 7, 1), mode="nearest")
    assert np.abs(gb.blur(image, 2, "box") - expected).max() < 0.005  # (7² - 1) / 12 = 2²


@pytest.mark.parametrize("method", METHODS)
def test_flat_images_stay_flat(method):
    for sigma in (0.01, 1, 8, 1e300):
        assert byte_difference(gb.blur(np.full((9, 14, 3), 201, np.uint8), sigma, method), np.array(201)).max() == 0
        assert np.allclose(gb.blur(np.full((9, 14), -3e20), sigma, method), -3e20, rtol=1e-5)


def test_sigma_zero_copies_and_history_does_not_matter():
    image = hard_picture()
    first = gb.blur(image, 8)
    assert same_bits(gb.blur(image, 0), image)
    gb.blur(1 - image, 8, "kawase")
    assert same_bits(gb.blur(np.asfortranarray(image, float), 8), first)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ((np.zeros(5), 1), ValueError, r"image must have shape \(H, W\)"),
        ((np.zeros((3, 8, 8)), 1), ValueError, "1 to 4 channels on its last axis"),
        ((np.zeros((0, 8)), 1), ValueError, "image must have sides of 1 to"),
        ((np.zeros((1, 16385)), 1), ValueError, "image must have sides of 1 to 16384"),
        ((np.full((2, 2), np.nan), 1), ValueError, "image holds NaN.*nan_to_num"),
        (("picture.png", 1), TypeError, "image must be real numbers"),
        ((np.zeros((2, 2)), -1), ValueError, "sigma must be.*0 or more"),
        ((np.zeros((2, 2)), np.nan), ValueError, "sigma must be finite"),
        ((np.zeros((2, 2)), (1, 2)), ValueError, "sigma must have shape"),
        ((np.zeros((2, 2)), 1, "median"), ValueError, "method must be 'gaussian', 'box', 'mip' or 'kawase'"),
        ((np.zeros((2, 2)), 1, None), TypeError, "method must be a name"),
    ],
)
def test_bad_input_is_named(arguments, error, words):
    with pytest.raises(error, match=words):
        gb.blur(*arguments)
