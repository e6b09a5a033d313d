"""Bad input raises an error that names the argument and the mend."""

import numpy as np
import pytest

import gbuffer as gb
from helpers import quad

V, F = np.eye(3), [(0, 1, 2)]
NAN = float("nan")


def camera(**options):
    return gb.Camera.look_at(**{"eye": (0, 0, 3), "target": (0, 0, 0), "width": 8, "height": 8, **options})


def render(*outputs, **settings):
    scene = gb.Scene()
    scene.add(quad())
    return gb.render(scene, camera(), *outputs, **settings)


def cycle():
    scene = gb.Scene()
    top = scene.add(None)
    top.parent = scene.add(None, parent=top)


VALUES = [
    (lambda: gb.Mesh(V[:, :2], F), r"vertices must have shape \(N, 3\), not \(3, 2\)"),
    (lambda: gb.Mesh([(0, 0, 0), (1, 0)], F), "vertices must be a rectangular array"),
    (lambda: gb.Mesh(V * NAN, F), "vertices must be finite"),
    (lambda: gb.Mesh(V * 1e30, F), "vertices must be between"),
    (lambda: gb.Mesh(V, [(0, 1, 2, 0)]), r"faces must have shape \(M, 3\)"),
    (lambda: gb.Mesh(V, [(1, 2, 3)]), "faces has the index 3.*3 vertices; indices start at 0"),
    (lambda: gb.Mesh(V, [(0, 1, -1)]), "faces has the index -1"),
    (lambda: gb.Mesh(V, [(0, 1, 1.5)]), "faces must hold whole numbers"),
    (lambda: gb.Mesh(V, [(0, 1, 2**32)]), "faces must hold whole numbers that fit in 32 bits"),
    (lambda: gb.Mesh(V, F, normals=V[:2]), "normals has 2 rows but vertices has 3"),
    (lambda: gb.Mesh(V, F, normals="flat"), 'normals must be None .*"smooth"'),
    (lambda: gb.Mesh(V, F, uvs=V), r"uvs must have shape \(N, 2\)"),
    (lambda: gb.Mesh(V, F, colors=[(255, 0, 0)] * 3), "colors holds int64 values up to 255.*np.uint8"),
    (lambda: setattr(quad(), "vertices", V), r"faces.*update\(\)"),
    (lambda: gb.Points(V, size=-1), "size must be"),
    (lambda: gb.Lines(V), r"segments must have shape \(N, 2, 3\)"),
    (lambda: gb.Spheres(V, (1, 2)), "radii"),
    (lambda: gb.Spheres(V, -1), "radii must be"),
    (lambda: gb.shapes.box((1, 2)), r"size must have shape \(3,\)"),
    (lambda: gb.shapes.sphere(-1), "radius must not be negative"),
    (lambda: gb.shapes.sphere(segments=2), "segments must be between 3 and"),
    (lambda: gb.Material(roughness=2), "roughness must be between 0 and 1"),
    (lambda: gb.Material(color="red"), 'color must be "#rrggbb"'),
    (lambda: gb.Material(color=(1, 1, 1, 0.5)), "color must have shape.*alpha"),
    (lambda: gb.Material(color=(0, NAN, 0)), "color must be finite"),
    (lambda: gb.Material(alpha_mode="BLEND"), "alpha_mode must be one of: auto, opaque"),
    (lambda: gb.Material(normal_texture=np.zeros((0, 4, 3))), "normal_texture must be 1 to 16384 pixels"),
    (lambda: gb.Material(color_texture=np.zeros((1, 16385))), "color_texture must be 1 to 16384 pixels.*resize"),
    (lambda: gb.Material(color_texture=np.zeros((3, 8, 8))), r"color_texture must have shape \(H, W\) or"),
    (lambda: gb.Material(color_texture=np.full((2, 2), NAN)), "color_texture must be finite"),
    (lambda: gb.Texture(np.full((2, 2), 1e300)), "image must be finite"),
    (lambda: gb.Texture(np.ones((2, 2)), wrap="tile"), "wrap must be one of.*repeat"),
    (lambda: gb.DirectionalLight(direction=(0, 0, 0)), "direction must not be zero"),
    (lambda: gb.PointLight(position=(0, 0)), r"position must have shape \(3\)"),
    (lambda: gb.PointLight(position=V[0], intensity=-1), "intensity must be at least 0"),
    (lambda: gb.PointLight(position=V[0], range=0), "range must be above 0, or None"),
    (lambda: gb.SpotLight(position=V[0], direction=V[0], inner_degrees=50), "outer_degrees.*half-angles"),
    (lambda: gb.Scene().add(quad(), id=0), "id must be between 1 and"),
    (lambda: gb.Scene().add(quad(), transform=V), r"transform must have shape \(4, 4\)"),
    (lambda: gb.Scene().add(quad(), transform=np.tri(4)), "last row of transform.*transposing"),
    (lambda: gb.Scene().add(quad(), parent=gb.Scene().add(None)), "parent must be a node of this scene"),
    (cycle, "parent must not be the node itself or one of its descendants"),
    (lambda: setattr(gb.Scene(), "animation", "walk"), "animation must be None or one of"),
    (lambda: camera(width=0), "width must be between 1 and 16384"),
    (lambda: camera(height=16385), "height must be between 1 and 16384"),
    (lambda: camera(width=16384, height=16384), "width × height.*tiles"),
    (lambda: camera(eye=(0, NAN, 0)), "eye must be finite"),
    (lambda: camera(target=(0, 0, 3)), "target"),
    (lambda: camera(near=2, far=1), "near"),
    (lambda: render(("depth", "colour")), "outputs has 'colour'.*color"),
    (lambda: render(()), "outputs is empty"),
    (lambda: render("reflection"), "'reflection' needs.*ssr"),
    (lambda: render(pipeline="raytraced"), "pipeline must be one of: deferred, forward"),
    (lambda: render(exposure=NAN), "exposure must be finite"),
    (lambda: render(background=np.zeros((4, 4, 3))), r"background must have the camera's shape \(8, 8, 3\)"),
    (lambda: render(only=gb.Scene().add(None)), "only has a node that is not in this scene"),
    (lambda: gb.Renderer("vulkan"), 'device must be "auto", "gpu"'),
]

TYPES = [
    (lambda: gb.Mesh("mesh.obj", F), "vertices must be real numbers, not str"),
    (lambda: gb.Mesh(None, F), "vertices must be real numbers"),
    (lambda: gb.shapes.torus(segments=8.0), "segments must be an integer"),
    (lambda: gb.Material(unlit="yes"), "unlit must be True or False"),
    (lambda: gb.Scene().add("mesh.obj"), "geometry must be.*gb.load"),
    (lambda: gb.Scene().add(quad(), np.eye(4)), r"material must be a gb\.Material"),
    (lambda: gb.Scene().add(quad(), quad()), r"material must be a gb\.Material"),
    (lambda: gb.Scene().add(quad(), id=1.5), "id must be an integer"),
    (lambda: gb.Scene().add(gb.PointLight(position=V[0]), id=1), "takes no material or id"),
    (lambda: gb.render(quad(), camera()), r"scene must be a gb\.Scene, not Mesh"),
    (lambda: gb.render(gb.Scene(), np.eye(4)), r"camera must be a gb\.Camera"),
    (lambda: render(3), "outputs must be"),
    (lambda: render(tone_map="aces"), "unknown setting 'tone_map'; did you mean 'tonemap'"),
    (lambda: render(ssr="on"), r"ssr must be True, False or gb\.SSR"),
    (lambda: gb.Renderer(0), 'device must be "auto"'),
]
CASES = [(ValueError, *case) for case in VALUES] + [(TypeError, *case) for case in TYPES]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("error", "call", "message"), CASES, ids=[message[:40] for _, _, message in CASES])
def test_it_is_refused_by_name(error, call, message):
    with pytest.raises(error, match=message):
        call()
    assert render("mask").mask[4, 4]
