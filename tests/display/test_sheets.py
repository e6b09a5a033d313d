import base64
import io
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image

from gbuffer.display import html, sheet


def swatches(count, shape=(30, 40)):
    names = ["color", *(f"buffer {index}" for index in range(1, count))]
    return {name: np.full((*shape, 3), (255, 7 * index, 0), np.uint8) for index, name in enumerate(names)}


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], []
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text.append(data)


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


def test_html_holds_each_picture_and_keeps_names_as_text():
    name = '"><script>a & b</script>'
    page = Page(html({name: np.full((6, 8, 3), (10, 200, 90), np.uint8), "depth": np.full((6, 8), 2.5, np.float32)}))
    images = [attributes for tag, attributes in page.tags if tag == "img"]
    assert [image["alt"] for image in images] == [name, "depth"]
    assert "script" not in [tag for tag, _ in page.tags]
    assert {name, " 2.5 to 2.5", "float32 (6, 8)"} <= set(page.text)
    picture = Image.open(io.BytesIO(base64.b64decode(images[0]["src"].split(",")[1])))
    assert np.allclose(np.array(picture), (10, 200, 90), atol=3)
