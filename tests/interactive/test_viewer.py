import io

import numpy as np
import pytest
from PIL import Image

import gbuffer as gb
from gbuffer.display import colorize
from gbuffer.viewer import Viewer

PERSPECTIVE = gb.Camera.look_at((0, 0, 4), (0, 0, 0), width=65, height=49)
ORTHOGRAPHIC = gb.Camera.orthographic((0, 0, 4), (0, 0, 0), view_height=3, width=65, height=49)


@pytest.fixture
def viewer():
    scene = gb.Scene()
    scene.add(gb.shapes.box(), id=7)
    return Viewer(scene, PERSPECTIVE)


def gesture(viewer, **message):
    """Plays the browser: sends one message, and returns the rows of the one answer."""
    answers = []
    viewer.send = answers.append
    viewer._handle_custom_msg(message, [])
    (answer,) = answers
    return dict(answer["rows"])


def shown(viewer):
    return np.array(Image.open(io.BytesIO(viewer._picture)))


def test_the_scene_turns_with_the_mouse(viewer):
    gesture(viewer, turn=[0.5, 0])
    assert np.allclose(viewer.camera.pose, gb.Camera.look_at((-4, 0, 0), (0, 0, 0)).pose)
    gesture(viewer, turn=[0, 0.25])
    assert np.allclose(viewer.camera.pose, gb.Camera.look_at((-(8**0.5), 8**0.5, 0), (0, 0, 0)).pose)


def test_it_stops_short_of_the_pole(viewer):
    gesture(viewer, turn=[0, 5])
    assert np.allclose(viewer.camera.position, 4 * np.array([0, np.sin(np.radians(89)), np.cos(np.radians(89))]))


def test_a_view_from_straight_above_can_be_tilted(viewer):
    viewer.camera = gb.Camera.look_at((0, 4, 0), (0, 0, 0), (0, 0, -1), width=65, height=49)
    gesture(viewer, turn=[0, -0.5])
    assert np.allclose(viewer.camera.pose, PERSPECTIVE.pose)


@pytest.mark.parametrize("camera", [PERSPECTIVE, ORTHOGRAPHIC], ids=["perspective", "orthographic"])
def test_zoom_magnifies_and_panning_follows_the_mouse(viewer, camera):
    viewer.camera = camera
    gesture(viewer, zoom=[1])
    assert np.isclose(viewer.camera.project((1, 0, 0))[0] - 32, 2 * (camera.project((1, 0, 0))[0] - 32))
    gesture(viewer, pan=[10 / 49, 5 / 49])
    assert np.allclose(viewer.camera.project((0, 0, 0))[:2], (42, 29))


def test_zoom_has_an_end(viewer):
    gesture(viewer, zoom=[1e6])
    assert np.allclose(viewer.camera.position, (0, 0, 4e-4))


def test_dragging_draws_a_draft_and_letting_go_the_exact_picture(viewer):
    gesture(viewer, turn=[0.1, 0.1], draw="draft")
    assert shown(viewer).shape == (25, 33, 3)
    gesture(viewer, draw="full")
    assert np.array_equal(shown(viewer), gb.render(viewer.scene, viewer.camera).color)


def test_a_background_picture_survives_dragging(viewer):
    viewer.settings["background"] = np.ones((49, 65, 3))
    assert gesture(viewer, draw="draft") == {}
    assert shown(viewer)[0, 0].min() > 250


def test_the_cursor_reads_every_buffer(viewer):
    rows = gesture(viewer, cursor=[0.5, 0.5])
    assert list(rows) == ["row, column", *gb.render(viewer.scene, PERSPECTIVE, "all")]
    assert (rows["row, column"], rows["depth"], rows["object_id"], rows["mask"]) == ("24 32", "3.5", "7", "True")
    outside = gesture(viewer, cursor=[1.2, -0.1])
    assert (outside["row, column"], outside["position"]) == ("0 64", "nan nan nan")


def test_switching_buffer(viewer):
    viewer.buffer = "normal"
    assert np.array_equal(shown(viewer), colorize("normal", viewer.frame.normal).pixels)
    with pytest.raises(ValueError, match="must be one of color"):
        viewer.buffer = "normals"


def test_a_buffer_that_goes_away_gives_way_to_colour(viewer):
    viewer.buffer = "rt0"
    viewer.settings["pipeline"] = "forward"
    viewer.refresh()
    assert viewer.buffer == "color" and "rt0" not in viewer._names


def test_a_failed_render_is_reported_and_the_next_one_works(viewer):
    (node,) = viewer.scene.nodes
    node.material = gb.Material(surface="void surface(inout Surface s) { s.color = colour; }")
    assert "colour" in gesture(viewer, draw="full")["ShaderError"]
    node.material = gb.Material()
    assert gesture(viewer, draw="full", cursor=[0.5, 0.5])["depth"] == "3.5"


@pytest.mark.parametrize("buffer", [3, None])
def test_a_buffer_that_is_no_name_is_a_type_error(viewer, buffer):
    with pytest.raises(TypeError, match="buffer must be a str"):
        viewer.buffer = buffer
    assert viewer.buffer == "color"
