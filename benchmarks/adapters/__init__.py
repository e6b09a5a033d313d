"""One module per renderer, each with a class `Adapter` that draws a Workload as fast as that renderer can."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from benchmarks.description import Array, View, Workload

Images = tuple[Array, Array | None]  # colour (or ids, perhaps as colours) and depth, with row 0 on top

PBR_PEERS = ("pygfx", "pyrender", "pyvista", "open3d")
RENDERERS = ("gbuffer", *PBR_PEERS, "mujoco")

# Each of these is read when its library is imported.
ENVIRONMENTS = {
    "pyrender": {"PYOPENGL_PLATFORM": "egl", "EGL_PLATFORM": "surfaceless"},
    "pyvista": {"VTK_DEFAULT_OPENGL_WINDOW": "vtkEGLRenderWindow"},
    "open3d": {"EGL_PLATFORM": "surfaceless"},
    "mujoco": {"MUJOCO_GL": "egl"},
}


class BaseAdapter(ABC):
    """A renderer holding a workload's scene."""

    @abstractmethod
    def __init__(self, workload: Workload) -> None:
        """Build the scene, or raise CannotError."""

    @abstractmethod
    def draw(self, view: View) -> Images:
        """Render one view and bring it to the host."""

    @abstractmethod
    def move(self, positions: Array) -> None:
        """Put every part at its row of `positions`, (N, 3)."""

    def draw_many(self, views: Sequence[View]) -> Sequence[Images]:
        """Render several views; a renderer that has batches overrides this."""
        return [self.draw(view) for view in views]
