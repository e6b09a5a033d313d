"""Finding and choosing the device that renders."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass, replace
from typing import Any

from . import _core
from .errors import DeviceError

_INSTALL_ADVICE = (
    "On Debian or Ubuntu: sudo apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri. "
    "For an NVIDIA GPU in a container, NVIDIA_DRIVER_CAPABILITIES must include graphics."
)
_WISHES = '"auto", "gpu", "cpu", "cuda:N" or one of gb.devices()'
_SURVEY = "import sys; sys.path[:] = sys.argv[1:]; import gbuffer.device as d; print(); print(d._survey_as_json())"
_SURVEY_SECONDS = 60
_driver_has_started = False


@dataclass(frozen=True)
class Device:
    """A GPU, or a rasteriser on the CPU.

    Attributes:
        name, version: as its OpenGL driver gives them.
        index: its place in EGL's list, which is not CUDA's order.
        is_software: it runs on the CPU.
        cuda_index: the number that CUDA gives it in this process, if it was asked and knows it.
        problem: why it cannot be used; None if it can.
    """

    name: str
    version: str
    index: int
    is_software: bool
    cuda_index: int | None
    problem: str | None


def _device(facts: dict[str, Any]) -> Device:
    return Device(**{**facts, "cuda_index": facts["cuda_index"] if facts["cuda_index"] >= 0 else None})


def _listed(*, ask_cuda: bool) -> list[Device]:
    """GPUs first. Asking CUDA may start its driver, so it is only done when needed."""
    return sorted(map(_device, _core.peek_devices(ask_cuda)), key=lambda device: device.is_software)


@contextmanager
def _runtime_folder() -> Iterator[None]:
    """conda-forge's llvmpipe makes a file there as it starts, and crashes if it cannot.

    Batch jobs often inherit a folder that is gone. With none named, processes race to make one, and the loser crashes.
    """
    name, given = "XDG_RUNTIME_DIR", os.environ.get("XDG_RUNTIME_DIR")
    if given and os.access(given, os.W_OK):
        yield
        return
    os.environ[name] = "/tmp"
    try:
        yield
    finally:
        if given is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = given


def _try(device: Device) -> tuple["_core.RendererHandle | None", Device]:
    global _driver_has_started
    _driver_has_started = True
    with _runtime_folder() if device.is_software else nullcontext():
        handle, facts = _core.open_renderer(device.index)
    return handle, replace(_device(facts), cuda_index=device.cuda_index)


def _survey() -> list[Device]:
    return [_try(device)[1] for device in _listed(ask_cuda=True)]


def _survey_as_json() -> str:
    return json.dumps([asdict(device) for device in _survey()])


def _survey_elsewhere() -> list[Device] | None:
    """Asks another process, since one that has started a driver cannot fork. None if that does not work."""
    import subprocess

    if _driver_has_started or not sys.executable or getattr(sys, "frozen", False):
        return None
    command = [sys.executable, "-c", _SURVEY, *map(str, sys.path)]
    try:
        done = subprocess.run(command, input=b"", capture_output=True, check=True, timeout=_SURVEY_SECONDS)
        return [Device(**facts) for facts in json.loads(done.stdout.splitlines()[-1])]
    except (OSError, subprocess.SubprocessError, ValueError, IndexError):
        return None


def devices(*, include_failed: bool = False) -> list[Device]:
    """The devices that can render, GPUs first; with `include_failed`, also those that cannot, with their `problem`.

    It leaves the drivers of this process unstarted, so workers may still be forked afterwards.

    Raises:
        DeviceError: there is no EGL library or no driver at all.
    """
    tried = _survey_elsewhere() or _survey()
    return [device for device in tried if include_failed or device.problem is None]


def _candidates(wish: "str | Device") -> list[Device]:
    if not isinstance(wish, str):
        if not isinstance(wish, Device):
            raise TypeError(f"device must be {_WISHES}, not {wish!r}")
        return [wish]
    if cuda := re.fullmatch(r"cuda(?::([0-9]{1,4}))?", wish):
        return [device for device in _listed(ask_cuda=True) if device.cuda_index == int(cuda[1] or 0)]
    if wish not in ("auto", "gpu", "cpu"):
        raise ValueError(f"device must be {_WISHES}, not {wish!r}")
    return [device for device in _listed(ask_cuda=False) if wish == "auto" or device.is_software == (wish == "cpu")]


def open_device(wish: "str | Device") -> tuple["_core.RendererHandle", Device]:
    """Opens the first device that suits the wish and works."""
    failures = []
    for candidate in _candidates(wish):
        handle, device = _try(candidate)
        if handle is not None and not (wish == "gpu" and device.is_software):
            return handle, device
        failures.append(f"{device.name}: {device.problem or 'it is a software rasteriser'}")
    if not failures:
        kinds = ", ".join("software" if device.is_software else "GPU" for device in _listed(ask_cuda=False))
        failures.append(f'none of the devices here ({kinds}) is of that kind; device="auto" takes any')
    raise DeviceError(f"no device works for device={wish!r}: {'; '.join(failures)}. {_INSTALL_ADVICE}")
