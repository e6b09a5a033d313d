"""MuJoCo's OpenGL renderer, through its low-level calls. It lights per vertex, and returns ids as colours."""

import mujoco
import numpy as np

from benchmarks import description as d
from benchmarks.adapters import BaseAdapter, Images

MOST_LIGHTS = 8


def _add_part(spec: mujoco.MjSpec, part: d.Part, mesh: str, name: str) -> None:
    geom = spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=mesh, contype=0, conaffinity=0)
    geom.pos, geom.rgba = part.position, [*np.power(part.color, 1 / 2.2), 1]  # MuJoCo lights sRGB values as they are
    if part.texture is not None:
        height, width, _ = part.texture.shape
        texture = spec.add_texture(name=name, type=mujoco.mjtTexture.mjTEXTURE_2D, width=width, height=height)
        texture.data = part.texture.tobytes()
        spec.add_material(name=name).textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = name
        geom.material = name


def _add_lights(spec: mujoco.MjSpec, workload: d.Workload) -> None:
    spec.visual.headlight.active = 0
    sun = spec.worldbody.add_light(type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL, castshadow=workload.shadow)
    sun.pos, sun.dir = np.multiply(d.SUN_DIRECTION, -workload.radius()), d.SUN_DIRECTION
    sun.diffuse, sun.ambient = [0.6] * 3, [0.2] * 3
    for lamp in workload.lamps:
        light = spec.worldbody.add_light(pos=lamp.position, dir=(0, -1, 0), cutoff=90, exponent=0, castshadow=False)
        light.diffuse, light.attenuation = np.multiply(lamp.color, lamp.intensity / np.pi), (0, 0, 1)


def _model(workload: d.Workload) -> mujoco.MjModel:
    spec = mujoco.MjSpec()
    spec.stat.extent = extent = workload.radius()
    spec.visual.map.znear, spec.visual.map.zfar = d.NEAR / extent, d.FAR / extent
    spec.visual.global_.offwidth, spec.visual.global_.offheight = workload.width, workload.height
    spec.visual.quality.offsamples = 0
    spec.visual.quality.shadowsize = d.SHADOW_MAP_SIZE if workload.shadow else 0
    names = {shape: str(index) for index, shape in enumerate(workload.shapes())}
    for shape, name in names.items():
        mesh = spec.add_mesh(name=name, inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL)
        mesh.uservert, mesh.userface = shape.vertices.ravel(), shape.faces.ravel()
        mesh.usernormal = shape.normals.ravel()
        if shape.uvs is not None:
            mesh.usertexcoord = shape.uvs.ravel()
    for index, part in enumerate(workload.parts):
        _add_part(spec, part, names[part.shape], str(index))
    _add_lights(spec, workload)
    spec.worldbody.add_camera(fovy=d.FOV_Y_DEGREES)
    return spec.compile()


class Adapter(BaseAdapter):
    """Draws once and reads colour and depth together, which `mujoco.Renderer` cannot."""

    def __init__(self, workload: d.Workload) -> None:
        if len(workload.lamps) >= MOST_LIGHTS:
            raise d.CannotError(f"at most {MOST_LIGHTS} lights")
        self.model = _model(workload)
        self.data = mujoco.MjData(self.model)
        mujoco.mj_forward(self.model, self.data)
        self.offsets = self.data.geom_xpos - [part.position for part in workload.parts]  # meshes are recentred
        self.gl = mujoco.GLContext(workload.width, workload.height)
        self.gl.make_current()
        self.context = mujoco.MjrContext(self.model, mujoco.mjtFontScale.mjFONTSCALE_50)
        self.context.readDepthMap = mujoco.mjtDepthMap.mjDEPTH_ZEROFAR
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self.context)
        self.viewport = mujoco.MjrRect(0, 0, workload.width, workload.height)
        self.scene = mujoco.MjvScene(self.model, maxgeom=len(workload.parts))
        flag, flags = mujoco.mjtRndFlag, self.scene.flags
        flags[flag.mjRND_SHADOW], flags[flag.mjRND_CULL_FACE] = workload.shadow, not workload.double_sided
        flags[flag.mjRND_SEGMENT] = flags[flag.mjRND_IDCOLOR] = workload.labels
        flags[flag.mjRND_REFLECTION] = flags[flag.mjRND_SKYBOX] = flags[flag.mjRND_HAZE] = False
        self.options, self.camera = mujoco.MjvOption(), mujoco.MjvCamera()
        self.camera.type, self.camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, 0
        self._update_scene()

    def _update_scene(self) -> None:
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(self.model, self.data, self.options, None, self.camera, everything, self.scene)

    def draw(self, view: d.View) -> Images:
        self.data.cam_xpos[0], self.data.cam_xmat[0] = view.eye, view.pose()[:3, :3].ravel()
        mujoco.mjv_updateCamera(self.model, self.data, self.camera, self.scene)
        mujoco.mjr_render(self.viewport, self.scene, self.context)
        size = self.viewport.height, self.viewport.width
        color, reversed_z = np.empty((*size, 3), np.uint8), np.empty(size, np.float32)
        mujoco.mjr_readPixels(color, reversed_z, self.viewport, self.context)
        return color[::-1], (d.NEAR * d.FAR / (d.NEAR + reversed_z * (d.FAR - d.NEAR)))[::-1]

    def move(self, positions: d.Array) -> None:
        self.data.geom_xpos = positions + self.offsets
        self._update_scene()
