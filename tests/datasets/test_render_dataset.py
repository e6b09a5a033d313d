import json
import multiprocessing
import os
import pickle
import signal
import tempfile
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from distributed import Client

import gbuffer as gb
from gbuffer.dataset import overlap, worker
from gbuffer.transforms import read_transforms
from robustness.support import run_python

SPAWN = multiprocessing.get_context("spawn")
OUTPUTS = ("color", "depth", "object_id")
VIEWS = 60


def job(count=VIEWS):
    scene = gb.Scene()
    scene.add(gb.shapes.box())
    return scene, [gb.Camera.framing(scene, azimuth_degrees=5 * index, width=64, height=48) for index in range(count)]


def files(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def finished(folder):
    return sorted(folder.glob("*/frame.json"))


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    gb.render_dataset(*job(), folder, OUTPUTS)
    return files(folder)


def test_views_equal_single_renders_and_are_listed_with_their_cameras(tmp_path):
    scene, cameras = job(2)
    cameras.append(gb.Camera.orthographic((1, 2, 3), (0, 0, 0), view_height=2, width=20, height=30))
    counts = []
    views = gb.render_dataset(scene, iter(cameras), tmp_path, OUTPUTS, progress=counts.append, exposure=0.5)
    assert sum(counts) == 3
    for view, camera, listed in zip(views, cameras, read_transforms(tmp_path / "transforms.json"), strict=True):
        saved, frame = gb.load_frame(view), gb.render(scene, camera, outputs=OUTPUTS, exposure=0.5)
        assert all(np.array_equal(saved[name], frame[name]) for name in OUTPUTS)
        assert np.allclose(np.abs(gb.unproject(saved.depth, listed)[saved.depth > 0]).max(axis=1), 0.5, atol=1e-2)


def test_the_folder_says_what_each_id_is(tmp_path):
    scene, cameras = job(1)
    group = scene.add(None, transform=np.diag([2, 2, 2, 1]), id=5)
    scene.add(gb.shapes.box(), transform=[[1, 0, 0, 3], [0, 1, 0, 0], [0, 0, 1, 0]], name='Tür "1"', id=5, parent=group)
    gb.render_dataset(scene, cameras, tmp_path)
    box, _, door = json.loads((tmp_path / "dataset.json").read_text())["objects"]
    assert box == {"id": 1, "name": None, "parent": None, "world_transform": np.eye(4).tolist()}
    assert (door["id"], door["name"], door["parent"], door["world_transform"][0]) == (5, 'Tür "1"', 1, [2, 0, 0, 6])


def test_flow_leads_to_the_next_view(tmp_path):
    scene, cameras = job(3)
    frame = gb.load_frame(gb.render_dataset(scene, cameras, tmp_path, ("flow", "position", "mask"))[1])
    moved = cameras[2].project(frame.position[frame.mask])[:, :2] - np.argwhere(frame.mask)[:, ::-1]
    assert np.allclose(frame.flow[frame.mask], moved, atol=0.02)


@pytest.mark.parametrize("pool", [lambda: ThreadPoolExecutor(3), lambda: ProcessPoolExecutor(2, SPAWN)])
def test_a_pool_writes_the_same_files(tmp_path, undisturbed, pool):
    with pool() as executor:
        gb.render_dataset(*job(), tmp_path, OUTPUTS, executor=executor)
    assert files(tmp_path) == undisturbed


def test_the_scene_is_read_once_and_no_task_carries_it(tmp_path):
    class Recording(ThreadPoolExecutor):
        def submit(self, function, *arguments):
            sent.append(len(pickle.dumps(arguments)))
            return super().submit(function, *arguments)

    sent, (scene, cameras), reads = [], job(6), worker._load_plan.cache_info().misses
    scene.add(gb.Mesh(np.zeros((50_000, 3)), [(0, 1, 2)]))
    with Recording(2) as executor:
        gb.render_dataset(scene, cameras, tmp_path, executor=executor)
    assert len(sent) == 6 and max(sent) < 5000
    assert worker._load_plan.cache_info().misses == reads + 1


def kill_at_rename(count):
    """Make this process die, with no chance to tidy up, when it is about to finish its count-th file."""
    replace, renames = Path.replace, iter(range(1, count + 1))

    def dying(self, target):
        if next(renames) == count:
            os.kill(os.getpid(), signal.SIGKILL)
        return replace(self, target)

    Path.replace = dying


def run_until_killed(folder):
    kill_at_rename(4 * VIEWS // 2)
    gb.render_dataset(*job(), folder, OUTPUTS)


def test_a_killed_run_resumes_to_the_same_files(tmp_path, undisturbed):
    process = SPAWN.Process(target=run_until_killed, args=(tmp_path,))
    process.start()
    process.join()
    kept = {path: path.stat().st_ino for path in finished(tmp_path)}
    assert process.exitcode == -signal.SIGKILL
    assert VIEWS // 2 - 2 * overlap.SAVING_THREADS <= len(kept) < VIEWS // 2
    assert list(tmp_path.rglob("*.partial")) and not (tmp_path / "transforms.json").exists()

    counts = []
    gb.render_dataset(*job(), tmp_path, OUTPUTS, resume=True, progress=counts.append)
    assert files(tmp_path) == undisturbed
    assert counts[0] == len(kept) and kept == {path: path.stat().st_ino for path in kept}


def test_losing_a_dask_worker_changes_no_file(tmp_path, undisturbed):
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with Client(n_workers=2, threads_per_worker=1, **addresses) as client:
        victim, _ = client.run(os.getpid)
        client.run(kill_at_rename, 7, workers=[victim])
        gb.render_dataset(*job(), tmp_path, OUTPUTS, executor=client)
        assert victim not in client.nthreads()
    assert files(tmp_path) == undisturbed


def test_an_existing_data_set_is_kept_unless_told(tmp_path):
    scene, cameras = job(3)
    gb.render_dataset(scene, cameras, tmp_path, OUTPUTS)
    (tmp_path / "00002/notes.txt").write_text("mine")
    before = files(tmp_path)
    with pytest.raises(FileExistsError, match=r"overwrite=True.*resume=True"):
        gb.render_dataset(scene, cameras, tmp_path, OUTPUTS)
    with pytest.raises(ValueError, match="colour"):
        gb.render_dataset(scene, cameras, tmp_path, ["colour"], overwrite=True)
    assert files(tmp_path) == before

    gb.render_dataset(scene, cameras[:1], tmp_path, ["depth"], overwrite=True)
    left = {"00000/depth.npz", "00000/frame.json", "00002/notes.txt", "dataset.json", "transforms.json"}
    assert set(map(str, files(tmp_path))) == left


def test_resuming_another_job_is_refused(tmp_path):
    scene, cameras = job(2)
    same = {"scene": scene, "cameras": cameras, "folder": tmp_path, "resume": True}
    gb.render_dataset(**same)
    changes = {"scene": gb.Scene(), "cameras": cameras[::-1], "outputs": ["mask"], "format": "npy", "exposure": 2}
    for name, value in changes.items():
        with pytest.raises(ValueError, match=f"cannot resume.*{name}"):
            gb.render_dataset(**same | {name: value})


@pytest.mark.parametrize("name", ["executor", "progress"])
def test_a_wrong_argument_is_named_before_anything_is_written(tmp_path, name):
    with pytest.raises(TypeError, match=name):
        gb.render_dataset(*job(1), tmp_path, **{name: 3})
    assert not any(tmp_path.iterdir())


def test_a_workers_error_reaches_the_caller(tmp_path):
    with ThreadPoolExecutor(2) as executor, pytest.raises(gb.DeviceError):
        gb.render_dataset(*job(4), tmp_path, executor=executor, device="cuda:63")
    assert [path.name for path in tmp_path.iterdir()] == ["dataset.json"]


def test_a_failed_save_stops_the_run_before_it_looks_complete(tmp_path):
    def block_the_third_view(_):
        (tmp_path / "00002").touch()

    with pytest.raises(FileExistsError, match="00002"):
        gb.render_dataset(*job(), tmp_path, progress=block_the_third_view)
    assert len(finished(tmp_path)) <= 2 + overlap.SAVING_THREADS and not (tmp_path / "transforms.json").exists()


def test_workers_take_the_gpus_in_turn(tmp_path, monkeypatch):
    cpu, *gpus = (SimpleNamespace(is_software=index == 0, index=index) for index in range(3))
    monkeypatch.setattr(worker, "devices", lambda: [cpu, *gpus])
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert [worker.share_of("auto").index for _ in range(4)] == [1, 2, 1, 2]
    assert worker.share_of("cuda:1") == "cuda:1"


def test_a_thread_that_outlives_the_script_finishes_its_data_set(tmp_path):
    run_python(f"""
        import threading
        def work():
            threading.main_thread().join()
            gb.render_dataset(small_scene(), [CAMERA] * 3, {str(tmp_path)!r})
        threading.Thread(target=work).start()
    """)
    assert len(finished(tmp_path)) == 3 and (tmp_path / "transforms.json").exists()
