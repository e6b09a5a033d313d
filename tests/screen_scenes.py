"""Scenes that the tests of screen-space effects share."""

import gbuffer as gb
from helpers import place, public_file


def mirror():
    return gb.Material(color=(1, 1, 1), metallic=1.0, roughness=0.0)


def shapes(floor, scale=1.0, flip=1.0, **options):
    """A ball, a box, a ring and a post, standing on `floor` if there is one. A `flip` of -1 hangs them below it."""
    scene = gb.Scene(ambient=(0.3, 0.3, 0.3))
    world = place(scale=scale)
    world[1] *= flip
    if floor is not None:
        scene.add(gb.shapes.plane(12), floor, world, id=1)
    standing = [
        (gb.shapes.sphere(), (0.9, 0.1, 0.1), place((-1.2, 0.5, 0))),
        (gb.shapes.box(0.8), (0.1, 0.9, 0.1), place((0.1, 0.4, -0.5), (0, 30, 0))),
        (gb.shapes.torus(), (0.1, 0.1, 0.9), place((1.3, 0.5, 0.1), (90, -20, 0))),
        (gb.shapes.cylinder(0.06, 1.2), (0.9, 0.9, 0.1), place((-0.3, 0.6, 0.7))),
    ]
    for index, (mesh, color, transform) in enumerate(standing):
        scene.add(mesh, gb.Material(color=color, **options), world @ transform, id=index + 2)
    return scene


def shapes_camera(scale=1.0, *, orthographic=False, width=256, height=192):
    eye, target = (0.4 * scale, 1.1 * scale, 3.2 * scale), (0, 0.1 * scale, 0)
    if orthographic:
        return gb.Camera.orthographic(eye, target, view_height=3.2 * scale, width=width, height=height)
    return gb.Camera.look_at(eye, target, width=width, height=height)


def sponza(material, *, width=320, height=180):
    """Sponza in one material, and a camera in its nave."""
    scene = gb.Scene(ambient=(0.5, 0.5, 0.5))
    scene.add(gb.load(public_file("meshes/obj/sponza/sponza.obj")), material)
    low, high = scene.bounds
    eye, target = (low + (high - low) * share for share in [(0.25, 0.2, 0.51), (0.6, 0.15, 0.49)])
    return scene, gb.Camera.look_at(eye, target, width=width, height=height)
