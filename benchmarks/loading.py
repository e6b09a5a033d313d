"""`python -m benchmarks.loading`: from a file to its first image beside trimesh + pyrender, and large files' cost.

Every figure comes from a new process. A first image is 640x480 colour and depth, timed from before the renderer's
libraries are imported, with the driver's shader cache warm.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.bytecode import compile_package
from benchmarks.data import BUNNY, DATA, HELMET, SPONZA
from benchmarks.markdown import number, table

Array = NDArray[Any]

MODELS = {"DamagedHelmet": HELMET, "Sponza": SPONZA, "bunny": BUNNY}
LAUNCHES = 5


def first_image(path: str) -> None:
    """Load and draw with gbuffer's defaults."""
    import gbuffer as gb

    scene = gb.load(path)
    if not gb.render(scene, gb.Camera.framing(scene)).depth.any():
        raise RuntimeError("nothing was drawn")


def first_peer_image(path: str) -> None:
    """Load with trimesh, and draw with pyrender under one light."""
    vars(np)["infty"] = np.inf  # pyrender uses this name, which NumPy 2 dropped
    import pyrender
    import trimesh

    scene = pyrender.Scene.from_trimesh_scene(trimesh.load_scene(path), ambient_light=(0.3, 0.3, 0.3))
    pose = np.eye(4)
    pose[:3, 3] = scene.centroid + np.array([0, 0, scene.scale])
    scene.add(pyrender.PerspectiveCamera(np.radians(60), znear=scene.scale / 100), pose=pose)
    scene.add(pyrender.DirectionalLight(intensity=3.0), pose=pose)
    if not pyrender.OffscreenRenderer(640, 480).render(scene)[1].any():
        raise RuntimeError("nothing was drawn")


def load_only(path: str) -> None:
    """Import gbuffer and load."""
    import gbuffer as gb

    gb.load(path)


TASKS = {task.__name__: task for task in (first_image, first_peer_image, load_only)}


def measure_here(task: str, path: str) -> None:
    """Print a task's seconds, and this process's peak memory in MB."""
    start = time.perf_counter()
    TASKS[task](path)
    seconds = time.perf_counter() - start
    # Unlike getrusage, this does not count the memory of the process that started this one.
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    print(seconds, int(peak) * 1024 / 1e6)


def measure(task: Callable[[str], None], path: Path) -> tuple[float, float]:
    """A task's seconds and peak MB in a new process."""
    from benchmarks.adapters import ENVIRONMENTS

    output = subprocess.check_output(
        [sys.executable, "-m", "benchmarks.loading", "--measure", task.__name__, path],
        cwd=Path(__file__).parents[1],
        env=(ENVIRONMENTS["pyrender"] if task is first_peer_image else {}) | dict(os.environ),
    )
    seconds, megabytes = map(float, output.split()[-2:])
    return seconds, megabytes


def first_images(data: Path) -> str:
    """The table of median seconds. The two take turns, so that other load on the machine falls on both."""
    rows = []
    for name, path in MODELS.items():
        turns = [[measure(t, data / path)[0] for t in (first_image, first_peer_image)] for _ in range(LAUNCHES + 1)]
        ours, theirs = map(statistics.median, zip(*turns[1:], strict=True))
        rows.append([name, number(ours), number(theirs), f"{theirs / ours:.1f}x"])
    return table(["File to first image, s", "gbuffer", "trimesh + pyrender", "Faster by"], rows)


def terrain(triangles: int) -> tuple[Array, Array]:
    """A wavy grid of about that many triangles."""
    side = round((triangles / 2) ** 0.5) + 1
    x, z = np.mgrid[:side, :side].reshape(2, -1) / side
    cells = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = cells + np.array([0, 1, side, 1, side + 1, side])
    return np.column_stack([x, np.sin(20 * x * z) / 20, z]).astype("<f4"), faces.reshape(-1, 3).astype("<u4")


def lines(layout: str, rows: Array) -> bytes:
    """Each row as text."""
    blocks = np.array_split(rows, len(rows) // 100_000 + 1)
    return b"".join((layout * len(block) % tuple(block.ravel().tolist())).encode() for block in blocks)


def obj(vertices: Array, faces: Array) -> bytes:
    """An OBJ file with texture coordinates."""
    corners = lines("f %d/%d %d/%d %d/%d\n", np.repeat(faces + 1, 2, axis=1))
    return lines("v %f %f %f\n", vertices) + lines("vt %f %f\n", vertices[:, ::2]) + corners


def ply(vertices: Array, faces: Array, encoding: str = "binary_little_endian") -> bytes:
    """A PLY file."""
    header = (
        f"ply\nformat {encoding} 1.0\nelement vertex {len(vertices)}\nproperty float x\nproperty float y\n"
        f"property float z\nelement face {len(faces)}\nproperty list uchar uint vertex_indices\nend_header\n"
    ).encode()
    if encoding == "ascii":
        return header + lines("%f %f %f\n", vertices) + lines("3 %d %d %d\n", faces)
    return header + vertices.tobytes() + np.pad(faces.view(np.uint8), ((0, 0), (1, 0)), constant_values=3).tobytes()


def stl(vertices: Array, faces: Array) -> bytes:
    """A binary STL file."""
    facets = np.pad(vertices[faces].reshape(-1, 9).view(np.uint8), ((0, 0), (12, 2)))
    return bytes(80) + len(faces).to_bytes(4, "little") + facets.tobytes()


def glb(vertices: Array, faces: Array) -> bytes:
    """A GLB file."""
    size = vertices.nbytes + faces.nbytes
    document = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(vertices)},
            {
                "bufferView": 0,
                "componentType": 5125,
                "type": "SCALAR",
                "count": faces.size,
                "byteOffset": vertices.nbytes,
            },
        ],
        "bufferViews": [{"buffer": 0, "byteLength": size}],
        "buffers": [{"byteLength": size}],
    }
    text = json.dumps(document).encode().ljust(1024)
    header = b"glTF" + np.array([2, 28 + len(text) + size, len(text)], "<u4").tobytes() + b"JSON"
    return b"".join([header, text, size.to_bytes(4, "little"), b"BIN\0", vertices.tobytes(), faces.tobytes()])


WRITERS: dict[str, Callable[[int], bytes]] = {
    "triangles.glb": lambda count: glb(*terrain(count)),
    "triangles.stl": lambda count: stl(*terrain(count)),
    "triangles.ply": lambda count: ply(*terrain(count)),
    "points.ply": lambda count: ply(terrain(2 * count)[0], np.empty((0, 3), "<u4")),
    "ascii-triangles.ply": lambda count: ply(*terrain(count), "ascii"),
    "textured-triangles.obj": lambda count: obj(*terrain(count)),
}


def growth(millions: list[float]) -> str:
    """The table of seconds and peak memory at each size: to load, and to load and draw."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, writer in WRITERS.items():
            rows += [[f"{name}, load"], [f"{name}, first image"]]
            for size in millions:
                path = Path(folder, name)
                path.write_bytes(writer(round(size * 1e6)))
                for row, task in zip(rows[-2:], (load_only, first_image), strict=True):
                    seconds, megabytes = measure(task, path)
                    row.append(f"{number(seconds)} s, {megabytes:.0f} MB")
                path.unlink()
    return table(["Generated file", *(f"{size:g} million" for size in millions)], rows)


def main() -> None:
    """Print both tables."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.loading", description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, help="models' folder")
    parser.add_argument("--millions", type=float, nargs="*", default=[1, 3, 10], help="sizes of the generated files")
    parser.add_argument("--measure", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        measure_here(*arguments.measure)
        return
    compile_package()
    if arguments.data.is_dir():
        print(first_images(arguments.data.resolve()), end="\n\n", flush=True)
    else:
        print(f"first images: skipped, as {arguments.data} is missing (see --data)", file=sys.stderr)
    if arguments.millions:
        print(growth(arguments.millions))


if __name__ == "__main__":
    main()
