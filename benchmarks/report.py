"""The tables and pictures of a benchmark run."""

import statistics
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from benchmarks.adapters import PBR_PEERS
from benchmarks.description import Array
from benchmarks.job import Measurement, Results
from benchmarks.markdown import number, table

RIVALS = {"vs fastest PBR peer": PBR_PEERS, "vs mujoco": ("mujoco",)}
# Start-up is no frame time, and the others repeat a scene that is already counted.
NOT_IN_MEAN = ("first-image", "dense-two-sided", "crowd-moving")
TILE_WIDTH = 480
FARTHEST_SHOWN = 12.0


def speed_up(results: Results, rivals: Sequence[str]) -> float | None:
    """How many times faster gbuffer is than the fastest of `rivals`, if both were measured."""
    times = {name: result.ms for name, result in results.items() if isinstance(result, Measurement)}
    theirs = [times[name] for name in rivals if name in times]
    return min(theirs) / times["gbuffer"] if theirs and "gbuffer" in times else None


def _cells(results: Results, figure: Callable[[Measurement], float]) -> list[str]:
    return [result if isinstance(result, str) else number(figure(result)) for result in results.values()]


def _ratio(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}x"


def _mean_speed_up(runs: dict[str, Results], rivals: Sequence[str]) -> str:
    ratios = [ratio for name in runs if name not in NOT_IN_MEAN and (ratio := speed_up(runs[name], rivals))]
    return f"{_ratio(statistics.geometric_mean(ratios))} of {len(ratios)}" if ratios else ""


def tables(runs: dict[str, Results]) -> str:
    """Markdown tables of time and of memory, from each workload's results."""
    renderers = list(next(iter(runs.values())))
    times = [
        [name, *_cells(results, lambda m: m.ms), *(_ratio(speed_up(results, rivals)) for rivals in RIVALS.values())]
        for name, results in runs.items()
    ]
    means = ["geometric mean", *[""] * len(renderers), *(_mean_speed_up(runs, rivals) for rivals in RIVALS.values())]
    memory = [[name, *_cells(results, lambda m: m.megabytes)] for name, results in runs.items()]
    return "\n\n".join(
        [
            table(["Median ms", *renderers, *RIVALS], [*times, means]),
            f"The means leave out {', '.join(NOT_IN_MEAN)}.",
            table(["Peak memory, MiB", *renderers], memory),
        ]
    )


def _picture(array: Array) -> Image.Image:
    if array.dtype.kind == "f":  # depth, on one scale for every renderer
        array = np.where(array > 0, 255 * (1 - np.clip(array / FARTHEST_SHOWN, 0, 1)), 0)
    elif array.ndim == 2:  # ids
        array = array[..., None] * (97, 57, 31) % 256
    return Image.fromarray(array.astype(np.uint8)).convert("RGB")


def save_pictures(name: str, results: Results, folder: Path) -> None:
    """Write each renderer's picture, and `name`.png with all their pictures and depths side by side."""
    measured = {renderer: result.images for renderer, result in results.items() if isinstance(result, Measurement)}
    if not measured:
        return
    folder.mkdir(parents=True, exist_ok=True)
    height, width = next(iter(measured.values()))[0].shape[:2]
    tile = TILE_WIDTH, TILE_WIDTH * height // width
    sheet = Image.new("RGB", (tile[0] * len(measured), 2 * tile[1]))
    for column, (renderer, images) in enumerate(measured.items()):
        _picture(images[0]).save(folder / f"{name}-{renderer}.png")
        for row, array in enumerate(images):
            if array is not None:
                sheet.paste(_picture(array).resize(tile), (column * tile[0], row * tile[1]))
        ImageDraw.Draw(sheet).text((column * tile[0] + 6, 4), f"{name}: {renderer}", "yellow", font_size=16)
    sheet.save(folder / f"{name}.png")
