import numpy as np
import pytest

from gbuffer.display import sheet


def swatches(count, shape=(30, 40)):
    names = ["color", *(f"buffer {index}" for index in range(1, count))]
    return {name: np.full((*shape, 3), (255, 7 * index, 0), np.uint8) for index, name in enumerate(names)}


@pytest.mark.parametrize("count", [1, 2, 5, 6, 7, 13, 31])
def test_the_sheet_shows_every_buffer_whole(count):
    image = sheet(swatches(count))
    areas = {color: area for area, color in image.getcolors(image.width * image.height)}
    featured, *others = (areas[255, 7 * index, 0] for index in range(count))
    assert featured >= 320 * 240
    assert len(set(others)) <= 1
    assert all(320 * 240 <= area <= featured for area in others)


@pytest.mark.parametrize("shape", [(1, 1), (1, 4000), (4000, 1)])
def test_odd_shapes_give_a_sheet_of_ordinary_size(shape):
    assert all(100 < side < 2000 for side in sheet(swatches(3, shape)).size)


def test_a_name_is_drawn_and_stays_in_its_label():
    buffer = np.zeros((30, 40))
    plain, unruly = (np.array(sheet({name: buffer, "next": buffer})) for name in ("a", "深度\n" + "W" * 100_000))
    rows, columns = np.nonzero((plain != unruly).any(axis=2))
    assert np.ptp(rows) < 30
    assert columns.max() < plain.shape[1] / 2


def test_no_buffers_is_an_error():
    with pytest.raises(ValueError, match="no buffers"):
        sheet({})
