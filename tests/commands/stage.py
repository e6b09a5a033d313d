"""The scene that the tests of commands share."""

import numpy as np

import gbuffer as gb
from helpers import place, quad

CAMERA = gb.Camera.look_at((0.5, 2.2, 4.5), (0, 0.4, 0), fov_y_degrees=45, width=96, height=72)
BALL = (0.8, 0.2, 0.1)


def stage(*, shadows=False, ball=BALL):
    """A ball (id 2) on a glossy floor (id 1), with sky above."""
    scene = gb.Scene(background=(0.1, 0.2, 0.3), ambient=(0.1, 0.1, 0.1))
    scene.add(quad(2.5), gb.Material(color=(0.5, 0.5, 0.5), roughness=0.1), place(degrees=(-90, 0, 0)))
    mesh = gb.shapes.sphere()
    scene.add(mesh, gb.Material(color=ball), place((-0.8, 0.6, 0.5), scale=0.6 / np.abs(mesh.vertices).max()))
    scene.add(gb.DirectionalLight(direction=(0.8, -0.8, -0.7), shadows=shadows))
    return scene


def render(commands, outputs="color", scene=None, **settings):
    return gb.render(scene or stage(), CAMERA, outputs, commands=commands, **settings)


def plain(outputs="color", scene=None, **settings):
    """A frame whose commands do nothing."""
    return render(gb.CommandBuffer("after_opaque"), outputs, scene, **settings)


def plain_unpacked(outputs="color", scene=None):
    """As `plain`, but with the float32 G-buffer that a frame gets when its commands draw or write it."""
    idle = gb.CommandBuffer("after_opaque")
    idle.blit("albedo", "idle", stencil=0, stencil_test="never")
    return render(idle, outputs, scene)
