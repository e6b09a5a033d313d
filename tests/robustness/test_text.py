"""Users' names and GLSL stay text in notebook HTML, in messages and in file names."""

import html.parser
import json

import numpy as np
import pytest

import gbuffer as gb
from helpers import same_bits
from robustness.support import CAMERA, small_scene

MARKUP = [
    '"><script>alert(1)</script>',
    "' onmouseover='alert(1)",
    "</figcaption></details><img src=x onerror=alert(1)>",
    "&lt;b&gt; &amp; <!--",
    "$x^2$ {name} %s %n \\u0041",
]
PATHS = ["../up", "/root", "a/b", "a\\b", "..", ".", "", "-rf", "frame.json", "sheet", "a\nb", "深度", "x" * 999]


class Page(html.parser.HTMLParser):
    """What a browser makes of a fragment: its tags with their attributes' names, and its text."""

    def __init__(self, source):
        super().__init__()
        self.structure, self.text = [], ""
        self.feed(source)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.structure.append((tag, [name for name, _ in attributes]))

    def handle_endtag(self, tag):
        self.structure.append((tag, None))

    def handle_data(self, data):
        self.text += data


def frame_with(*names):
    return gb.Frame({name: np.full((32, 48), index, np.float32) for index, name in enumerate(names)}, CAMERA)


@pytest.mark.parametrize("name", MARKUP)
def test_a_buffers_name_adds_nothing_to_the_page_but_text(name, tmp_path):
    frame_with(name).save(tmp_path)
    page = Page(gb.load_frame(tmp_path)._repr_html_())
    assert page.structure == Page(frame_with("plain")._repr_html_()).structure
    assert name in page.text


@pytest.mark.parametrize("name", MARKUP)
def test_a_nodes_name_adds_nothing_to_a_scenes_table_but_text(name):
    def page_with(text):
        scene = gb.Scene()
        scene.add(gb.shapes.box(), gb.Material(name=text), name=text)
        scene.add(gb.SDF(f"float sdf(vec3 p) {{ return length(p) - 0.4; }} // {text}"))
        scene.add(gb.PointLight(position=(0, 2, 0), name=text))
        return Page(scene._repr_html_())

    page = page_with(name)
    assert page.structure == page_with("plain").structure and name in page.text


def capture_with(text):
    scene, commands = small_scene(), gb.CommandBuffer("after_lighting")
    scene.nodes[1].name = scene.nodes[1].material.name = text

    def edit(hdr):
        hdr += 1

    edit.__name__ = edit.__qualname__ = text
    commands.edit(edit, "hdr")
    commands.blit(None, "mine", gb.Shader(f"out vec4 mine; void main() {{ mine = vec4(1); }} // {text}"))
    return gb.capture(scene, CAMERA, commands=commands)


@pytest.mark.parametrize("text", MARKUP)
def test_names_and_glsl_add_nothing_to_a_capture(text):
    assert Page(capture_with(text)._repr_html_()).structure == Page(capture_with("plain")._repr_html_()).structure


@pytest.mark.parametrize("text", MARKUP)
def test_a_captures_labels_stay_text(text):
    capture = capture_with("plain")
    plain, step = Page(capture._repr_html_()), capture.steps[0]
    capture.steps = [type(step)(**{**vars(step), "name": text, "reads": (text,)}), *capture.steps[1:]]
    page = Page(capture._repr_html_())
    assert page.structure == plain.structure and page.text.count(text) == 2


@pytest.mark.parametrize("text", MARKUP)
def test_messages_quote_glsl_and_names_as_written(text):
    line = f"void mainImage(out vec4 c, vec2 p) {{ c = missing; }} // {text}"
    with pytest.raises(gb.ShaderError) as shader:
        gb.shadertoy(line, width=1, height=1)
    with pytest.raises(ValueError) as output:
        gb.render(small_scene(), CAMERA, text)
    assert line in str(shader.value) and text in str(output.value)


@pytest.mark.parametrize("name", [*MARKUP, "../up", "a b", "深度"])
def test_a_texture_must_be_named_as_glsl_would(name):
    with pytest.raises(ValueError, match="GLSL identifier"):
        gb.CommandBuffer("after_lighting").blit("hdr", name)


@pytest.mark.parametrize("format", ["npz", "npy", "exr"])
def test_a_frames_files_have_plain_names_inside_its_folder(tmp_path, format):
    frame, folder = frame_with(*MARKUP, *PATHS), tmp_path / "a" / "b"
    frame.save(folder, format=format)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) == len(frame) + 2 and {path.parent for path in files} == {folder}
    assert all(path.stem.replace("-", "_").isidentifier() and path.name.isascii() for path in files)
    loaded = gb.load_frame(folder)
    assert list(loaded) == list(frame) and all(same_bits(loaded[name], frame[name]) for name in frame)


def test_a_data_sets_files_take_nothing_from_the_scenes_names(tmp_path):
    def files(text, folder):
        scene = small_scene()
        scene.nodes[1].name = scene.nodes[1].material.name = text
        gb.render_dataset(scene, [CAMERA], folder)
        assert all(json.loads(path.read_text()) for path in folder.rglob("*.json"))
        return sorted(path.relative_to(folder) for path in folder.rglob("*"))

    assert files("../" + MARKUP[0], tmp_path / "odd") == files("plain", tmp_path / "plain")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["odd", "plain"]
