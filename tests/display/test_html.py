"""What Jupyter shows for buffers and for a scene."""

import base64
import io
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image

import gbuffer as gb
from gbuffer.display import html
from robustness.support import run_python

MARKUP = '"><script>a & b</script>'


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], []
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text.append(data)


def pictures(page):
    sources = [attributes["src"] for tag, attributes in page.tags if tag == "img"]
    return [np.array(Image.open(io.BytesIO(base64.b64decode(source.split(",")[1])))) for source in sources]


def test_html_holds_each_picture_and_keeps_names_as_text():
    page = Page(html({MARKUP: np.full((6, 8, 3), (10, 200, 90), np.uint8), "depth": np.full((6, 8), 2.5, np.float32)}))
    images = [attributes for tag, attributes in page.tags if tag == "img"]
    assert [image["alt"] for image in images] == [MARKUP, "depth"]
    assert "script" not in [tag for tag, _ in page.tags]
    assert {MARKUP, " 2.5 to 2.5", "float32 (6, 8)"} <= set(page.text)
    assert np.allclose(pictures(page)[0], (10, 200, 90), atol=3)


def test_a_scene_shows_its_picture_and_keeps_names_as_text():
    scene = gb.Scene(background="#0000ff")
    scene.add(gb.shapes.box(), gb.Material(color="#ff8000", unlit=True), gb.place((100, 0, 0)), name=MARKUP, id=77)
    page = Page(scene._repr_html_())
    (picture,) = pictures(page)
    assert np.allclose(picture[150, 200], (255, 128, 0), atol=3) and np.allclose(picture[0, 0], (0, 0, 255), atol=3)
    assert "script" not in [tag for tag, _ in page.tags]
    bounds = "(99.5, -0.5, -0.5) to (100.5, 0.5, 0.5)"
    assert {MARKUP, "77", "Scene(1 node, 12 triangles, 0 lights)", bounds} <= set(page.text)


def test_a_long_table_is_cut():
    scene, box = gb.Scene(), gb.shapes.box()
    for _ in range(500):
        scene.add(box)
    assert "and 490 more nodes" in Page(scene._repr_html_()).text


def test_an_empty_scene_shows_only_its_counts():
    assert Page(gb.Scene()._repr_html_()).text == ["Scene(0 nodes, 0 triangles, 0 lights)"]


@pytest.mark.parametrize(("body", "cause"), [(MARKUP, "line 1"), ("s.color = texture(lost, s.uv).rgb;", "'lost'")])
def test_a_scene_that_cannot_be_drawn_says_why(body, cause):
    scene = gb.Scene()
    scene.add(
        gb.shapes.box(), gb.Material(surface=f"uniform sampler2D lost; void surface(inout Surface s) {{ {body} }}")
    )
    page = Page(scene._repr_html_())
    assert not pictures(page) and cause in "".join(page.text)
    assert "script" not in [tag for tag, _ in page.tags]


def test_a_scene_shows_its_nodes_without_a_driver(tmp_path):
    no_vendors = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(tmp_path / "none.json")}
    text = "".join(Page(run_python("print(small_scene()._repr_html_())", **no_vendors)).text)
    assert "No picture" in text and "Mesh(4 vertices, 2 faces)" in text
