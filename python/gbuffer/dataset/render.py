"""The caller's side of a data set's run."""

import hashlib
import os
import pickle
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, as_completed
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from gbuffer.camera import Camera
from gbuffer.dataset import worker
from gbuffer.dataset.folder import TRANSFORMS_NAME, begin, check_folder, recipe_of, view_folder
from gbuffer.dataset.overlap import Progress, no_progress, render_and_save
from gbuffer.dataset.plan import Plan, View
from gbuffer.device import Device
from gbuffer.renderer import Renderer
from gbuffer.scene import Scene
from gbuffer.storage.array_files import check_format
from gbuffer.storage.atomic import partial_path
from gbuffer.storage.manifest import is_saved, read_manifest
from gbuffer.transforms import write_transforms

# Tasks hold several views to spare the scheduler, but there are enough of them to keep many workers busy.
MOST_VIEWS_PER_TASK, FEWEST_TASKS = 8, 256


def _views(plan: Plan, cameras: Sequence[Camera], folder: Path) -> list[View]:
    flows_to_next = "flow" in plan.outputs and plan.settings.get("flow_to") is None
    following = [*cameras[1:], cameras[0]]
    return [
        View(camera, view_folder(folder, index), {"flow_to": following[index]} if flows_to_next else {})
        for index, camera in enumerate(cameras)
    ]


def _as_executor(pool: Any) -> Executor:
    """A Dask client's own futures are not those of `concurrent.futures`, but it lends an executor whose are."""
    executor: Executor = pool.get_executor() if hasattr(pool, "get_executor") else pool
    if not hasattr(executor, "submit"):
        raise TypeError(f"executor must be a concurrent.futures executor or a Dask client, not {type(pool).__name__}")
    return executor


def _write_on(executor: Executor, plan: Plan, views: Sequence[View], device: str | Device, progress: Progress) -> None:
    """Leave the plan in the output folder, where each worker reads it once, and send only cameras with the tasks."""
    plan_file, data = partial_path(views[0].folder.parent), pickle.dumps(plan, pickle.HIGHEST_PROTOCOL)
    digest = hashlib.sha256(data).hexdigest()
    step = min(max(len(views) // FEWEST_TASKS, 1), MOST_VIEWS_PER_TASK)
    tasks: list[Future[int]] = []
    try:
        plan_file.write_bytes(data)
        for start in range(0, len(views), step):
            share = pickle.dumps(views[start : start + step])  # as bytes, a scheduler need not rebuild every camera
            tasks.append(executor.submit(worker.write_views, plan_file, digest, device, share))
        for task in as_completed(tasks):
            progress(task.result())
    finally:
        for task in tasks:
            task.cancel()
        plan_file.unlink(missing_ok=True)


def _write_index(folder: Path, views: Sequence[View]) -> None:
    """List the cameras and their pictures. Being written last, this file marks the data set as complete."""
    files = {record.name: record.file for record in read_manifest(views[0].folder).buffers}
    picture = files.get("color") or next(iter(files.values()))
    paths = [f"{view.folder.name}/{picture}" for view in views]
    write_transforms(folder / TRANSFORMS_NAME, [view.camera for view in views], paths, overwrite=True)


def render_dataset(
    scene: Scene,
    cameras: Iterable[Camera],
    folder: str | os.PathLike[str],
    outputs: str | Sequence[str] = ("color", "depth"),
    *,
    executor: Executor | None = None,
    device: str | Device = "auto",
    format: str = "npz",
    resume: bool = False,
    overwrite: bool = False,
    progress: Progress | None = None,
    **settings: Any,
) -> list[Path]:
    """Render every camera into `folder`, and return the views' folders, each of which `load_frame` reads.

    The views are `00000`, `00001`, ..., saved as `frame.save` does in `format`; `transforms.json` lists their cameras.
    `outputs` and `settings` are those of `render`. Without `flow_to`, the output "flow" leads to the next camera.

    `executor` is a `concurrent.futures` executor or a Dask client, whose workers all see `folder` at the same path;
    None renders here. With `device` "auto" or "gpu", each machine's workers spread over its GPUs.

    A folder that already holds a data set is refused, unless `resume` (keep its finished views) or `overwrite`.
    `progress(count)` is called each time `count` more views are finished, as a tqdm bar's `update` expects.
    """
    cameras, folder = list(cameras), Path(folder).absolute()
    if not isinstance(scene, Scene) or not all(isinstance(camera, Camera) for camera in cameras):
        raise TypeError("render_dataset takes a Scene, then Cameras, then a folder")
    if not cameras:
        raise ValueError("cameras is empty")
    if not (progress is None or callable(progress)):
        raise TypeError(f"progress must be callable, as a tqdm bar's update is, not {type(progress).__name__}")
    executor = None if executor is None else _as_executor(executor)
    check_format(format)
    settings = {name: tuple(value) if isinstance(value, Iterator) else value for name, value in settings.items()}
    plan = Plan(scene, outputs if isinstance(outputs, str) else tuple(outputs), settings, format)
    views, progress = _views(plan, cameras, folder), progress or no_progress
    plan.check(views[0])
    recipe = recipe_of(plan, cameras)
    check_folder(folder, recipe, resume=resume, overwrite=overwrite)

    with Renderer(device) if executor is None else nullcontext() as renderer:
        begin(folder, recipe, scene, overwrite=overwrite)
        unfinished = [view for view in views if not is_saved(view.folder)]
        progress(len(views) - len(unfinished))
        if renderer:
            render_and_save(plan, unfinished, renderer, progress)
        elif executor is not None and unfinished:
            _write_on(executor, plan, unfinished, device, progress)
    _write_index(folder, views)
    return [view.folder for view in views]
