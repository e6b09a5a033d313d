"""What there is to do: the part that all views share, and each view's own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gbuffer.camera import Camera
from gbuffer.frame import Frame
from gbuffer.job import Job
from gbuffer.renderer import Renderer
from gbuffer.scene import Scene
from gbuffer.settings import CoreSettings
from gbuffer.storage import save_frame
from gbuffer.storage.atomic import remove_partial_files


@dataclass(frozen=True)
class View:
    """One camera, the folder for its frame, and any settings that differ from view to view."""

    camera: Camera
    folder: Path
    settings: Mapping[str, Any]


@dataclass(frozen=True)
class Plan:
    """The scene, and how to render and store each view of it."""

    scene: Scene
    outputs: str | Sequence[str]
    settings: Mapping[str, Any]
    format: str

    def check(self, view: View) -> None:
        """Raise what rendering `view` would raise about the outputs and settings. It needs no device."""
        Job(self.scene, self.outputs, CoreSettings({**self.settings, **view.settings})).layout(view.camera)

    def render(self, view: View, renderer: Renderer) -> Frame:
        """Draw one view."""
        return renderer.render(self.scene, view.camera, outputs=self.outputs, **{**self.settings, **view.settings})

    def save(self, view: View, frame: Frame) -> None:
        """Save one view, over whatever an unfinished attempt left in its folder."""
        remove_partial_files(view.folder)
        save_frame(frame, view.folder, format=self.format, overwrite=True, sheet=False)
