"""The side of a data set's run that is in the executor's processes or threads."""

import fcntl
import functools
import hashlib
import itertools
import os
import pickle
import tempfile
import threading
from pathlib import Path

from gbuffer.dataset.overlap import render_and_save
from gbuffer.dataset.plan import Plan, View
from gbuffer.device import Device, devices
from gbuffer.renderer import Renderer
from gbuffer.storage.manifest import is_saved

_loading = threading.Lock()
_thread = threading.local()


@functools.lru_cache(maxsize=1)
def _load_plan(path: Path, digest: str) -> Plan:
    """Read the plan once per process. The digest came with the task, so only the caller's own bytes are unpickled."""
    if not path.is_file():
        raise FileNotFoundError(f"a worker cannot see {path}; every worker needs the output folder, at the same path")
    data = path.read_bytes()
    if hashlib.sha256(data).hexdigest() != digest:
        raise OSError(f"{path} changed during the run")
    plan: Plan = pickle.loads(data)
    return plan


def claim_seat() -> int:
    """The lowest number that no other worker on this machine holds. It is held until this process ends."""
    for seat in itertools.count():
        path = Path(tempfile.gettempdir(), f"gbuffer-{os.getuid()}-worker-{seat}.lock")
        descriptor = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            break
        except BlockingIOError:
            os.close(descriptor)
    return seat


def share_of(device: str | Device) -> str | Device:
    """This worker's GPU, if `device` leaves the choice open and there are several."""
    gpus = [each for each in devices() if not each.is_software] if device in ("auto", "gpu") else []
    return gpus[claim_seat() % len(gpus)] if len(gpus) > 1 else device


def _renderer(device: str | Device) -> Renderer:
    """This thread's renderer, which keeps the scene on the device from one task to the next."""
    if getattr(_thread, "device", None) != device:
        _thread.renderer, _thread.device = Renderer(share_of(device)), device
    renderer: Renderer = _thread.renderer
    return renderer


def write_views(plan_file: Path, digest: str, device: str | Device, pickled_views: bytes) -> int:
    """One task: write those of its views that a lost worker has not already written. Returns their whole number."""
    views: list[View] = pickle.loads(pickled_views)
    with _loading:
        plan = _load_plan(plan_file, digest)
    render_and_save(plan, (view for view in views if not is_saved(view.folder)), _renderer(device))
    return len(views)
