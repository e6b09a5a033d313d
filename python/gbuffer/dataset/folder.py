"""The output folder: what may be done with what is already in it."""

import json
import os
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from gbuffer.camera import Camera
from gbuffer.dataset.contents import digests_of, short_digest
from gbuffer.dataset.plan import Plan
from gbuffer.errors import LoadError
from gbuffer.node import Node
from gbuffer.scene import Scene
from gbuffer.screen_effects import SSAO, SSR, Bloom
from gbuffer.storage.atomic import remove_partial_files, write_json
from gbuffer.storage.camera_record import record_of
from gbuffer.storage.frames import discard_frame

RECIPE_NAME, TRANSFORMS_NAME = "dataset.json", "transforms.json"


def view_folder(folder: Path, index: int) -> Path:
    """Where view `index` is saved."""
    return folder / f"{index:05}"


def _summary(setting: object) -> object:
    """A setting as JSON that is the same in every run: plain values in full, others by digest or by type."""
    if setting is None or isinstance(setting, str | int | float):
        return str(setting)
    if isinstance(setting, list | tuple):
        return [_summary(item) for item in setting]
    if isinstance(setting, np.ndarray | np.generic):
        return short_digest(setting.tobytes())
    if isinstance(setting, Camera):
        return short_digest(msgspec.json.encode(record_of(setting)))
    return repr(setting) if isinstance(setting, SSR | SSAO | Bloom) else type(setting).__name__


def recipe_of(plan: Plan, cameras: Sequence[Camera]) -> dict[str, object]:
    """What must be the same for one run to carry on from another."""
    scene = plan.scene
    return {
        "version": 1,
        "scene": {"nodes": len(scene.nodes), "lights": len(scene.lights), "bounds": scene.bounds.tolist()},
        "views": len(cameras),
        "cameras": short_digest(msgspec.json.encode([record_of(camera) for camera in cameras])),
        "outputs": plan.outputs if isinstance(plan.outputs, str) else sorted(plan.outputs),
        "settings": {name: _summary(value) for name, value in plan.settings.items()},
        "format": plan.format,
        "contents": digests_of(scene, plan.settings),
    }


def _first_change(earlier: dict[str, Any], recipe: dict[str, Any]) -> str | None:
    for key, value in recipe.items():
        if key != "contents" and earlier.get(key) != value:
            return f"{key} ({json.dumps(earlier.get(key))}, now {json.dumps(value)})"
    digests = earlier.get("contents", recipe["contents"])
    return next((name for name, digest in recipe["contents"].items() if digests.get(name) != digest), None)


def _check_same_recipe(path: Path, recipe: dict[str, object]) -> None:
    try:
        earlier = msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=dict[str, Any])
        msgspec.convert(earlier.get("contents", {}), dict[str, str])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise LoadError(f"{path} is damaged, so the run cannot be resumed: {error}") from error
    if change := _first_change(earlier, recipe):
        raise ValueError(
            f"cannot resume {path.parent}: it was begun with other {change}; "
            "choose another folder, or overwrite this one"
        )
    if "contents" not in earlier:
        warnings.warn(
            f"{path} records only the scene's bounds and counts, so its materials and lights are taken to be unchanged",
            stacklevel=4,
        )


def _view_folders(folder: Path) -> list[Path]:
    return [path for path in folder.glob("[0-9]" * 5 + "*") if path.name.isdecimal()]


def _clear(folder: Path) -> None:
    for name in (RECIPE_NAME, TRANSFORMS_NAME):  # first, so that a half-cleared folder cannot be resumed
        (folder / name).unlink(missing_ok=True)
    for view in _view_folders(folder):
        discard_frame(view)
        remove_partial_files(view)
        with suppress(OSError):  # it holds files that are not ours
            view.rmdir()


def check_folder(folder: Path, recipe: dict[str, object], *, resume: bool, overwrite: bool) -> None:
    """Raise if running `recipe` in `folder` would replace files without leave, or mix two data sets."""
    if resume and overwrite:
        raise ValueError("resume keeps the views that exist and overwrite replaces them; choose one")
    if resume and (folder / RECIPE_NAME).exists():
        _check_same_recipe(folder / RECIPE_NAME, recipe)
    elif not overwrite:
        ours = [folder / RECIPE_NAME, folder / TRANSFORMS_NAME, *_view_folders(folder)]
        if existing := next(filter(os.path.lexists, ours), None):
            raise FileExistsError(
                f"{existing} exists; choose another folder, replace it with overwrite=True (--overwrite), "
                "or finish an interrupted run with resume=True (--resume)"
            )


def _objects(scene: Scene) -> list[dict[str, object]]:
    """What each id means, for whoever reads the labels."""
    places: dict[Node | None, int] = {node: place for place, node in enumerate(scene.nodes)}
    return [
        {
            "id": node.id,
            "name": None if node.name is None else str(node.name),
            "parent": places.get(node.parent),
            "world_transform": node.world_transform.tolist(),
        }
        for node in scene.nodes
    ]


def begin(folder: Path, recipe: dict[str, object], scene: Scene, *, overwrite: bool) -> None:
    """Make a checked folder ready for views."""
    folder.mkdir(parents=True, exist_ok=True)
    if overwrite:
        _clear(folder)
    remove_partial_files(folder)
    write_json(folder / RECIPE_NAME, recipe | {"objects": _objects(scene)})
