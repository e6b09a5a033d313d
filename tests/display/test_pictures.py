import numpy as np
import pytest

from gbuffer.display import colorize


def lightness(pixels):
    return pixels @ [0.2126, 0.7152, 0.0722]


def test_color_is_shown_as_it_is():
    color = np.arange(768).reshape(16, 16, 3).astype(np.uint8)
    assert np.array_equal(colorize("color", color).pixels, color)


def test_linear_light_goes_through_the_srgb_curve():
    picture = colorize("hdr", np.array([[[0.0, 0.2159, 7.0]]], np.float32))
    assert picture.pixels.tolist() == [[[0, 128, 255]]]
    assert "7" in picture.legend


def test_depth_darkens_with_distance_and_only_empty_pixels_are_black():
    picture = colorize("depth", [[0, *np.linspace(2, 6, 20), 6, 6]])
    assert picture.legend == "2 to 6"
    assert not picture.pixels[0, 0].any()
    assert (np.diff(lightness(picture.pixels[0, 1:21])) < 0).all()
    assert picture.pixels[0, -1].any()


def test_a_horizon_leaves_contrast_in_the_foreground():
    depth = (1 / np.linspace(1e-6, 1, 1000))[None]
    shades = lightness(colorize("depth", depth).pixels[0])
    assert shades[-1] - shades[500] > 20


def test_normals_are_halved_and_offset():
    pixels = colorize("normal", [[(0, 1, 0), (-1, 0, 0), (0, 0, 0)]]).pixels
    assert pixels.tolist() == [[[128, 255, 128], [0, 128, 128], [0, 0, 0]]]


def test_ids_keep_their_colours_and_neighbours_differ():
    pixels = colorize("object_id", np.arange(200, dtype=np.int32)[None]).pixels[0].astype(int)
    assert not pixels[0].any()
    assert np.abs(np.diff(pixels, axis=0)).max(axis=1).min() > 60
    assert colorize("object_id", [[150]]).pixels[0, 0].tolist() == pixels[150].tolist()
    assert colorize("triangle_id", [[-1, 0]]).pixels.any(axis=2).tolist() == [[False, True]]


def test_flow_shows_direction_and_speed():
    picture = colorize("flow", [[(3, 4), (-3, -4), (0, 0)]])
    assert "5 px" in picture.legend
    assert np.allclose(picture.pixels[0, 0].astype(int) + picture.pixels[0, 1], 255, atol=1)
    assert not picture.pixels[0, 2].any()


def test_an_unknown_scalar_is_stretched_over_its_finite_range():
    picture = colorize("heat", [[-3, 40, np.nan, np.inf]])
    assert picture.legend == "-3 to 40"
    assert np.array_equal(picture.pixels[0, :2], np.rint(255 * picture.ramp[[0, -1]]))
    assert not picture.pixels[0, 2:].any()


@pytest.mark.parametrize("name", ["depth", "raw_depth", "position", "flow", "uv", "reflection", "object_id", "mine"])
@pytest.mark.parametrize("channels", [(), (1,), (2,), (3,), (4,), (7,)])
def test_any_values_under_any_name_give_a_picture(name, channels):
    for value in (0, 1, -1, np.nan, np.inf, 1e38, np.uint8(9), np.int64(-(2**62)), True):
        pixels = colorize(name, np.full((3, 5, *channels), value)).pixels
        assert (pixels.shape, pixels.dtype) == ((3, 5, 3), np.uint8)


@pytest.mark.parametrize("buffer", [np.zeros(4), np.zeros((2, 2, 2, 2)), np.zeros((0, 3)), [["a"]]])
def test_what_is_no_image_is_refused_by_name(buffer):
    with pytest.raises(ValueError, match="'mine' must hold numbers of shape"):
        colorize("mine", buffer)


def test_ordinary_pictures_are_called_srgb_and_packed_ones_are_not():
    assert colorize("photo", np.zeros((2, 2, 3), np.uint8)).legend == "sRGB"
    assert colorize("depth_normals", np.zeros((2, 2, 4), np.uint8)).legend == "packed bytes"


def test_one_long_march_leaves_contrast_in_the_rest():
    pixels = colorize("march_steps", [[0, 256, *np.repeat([4, 8, 16], 100)]]).pixels[0]
    assert not pixels[0].any() and (np.diff(lightness(pixels[2::100])) > 30).all()


def test_the_buffer_is_left_alone():
    for name in "hdr", "rt2", "uv", "position":
        buffer = np.random.default_rng(0).normal(size=(4, 4, 4)).astype(np.float32)
        buffer.flags.writeable = False
        assert colorize(name, buffer).pixels.any()
