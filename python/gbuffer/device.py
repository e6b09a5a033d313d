"""Finding and choosing the device that renders."""

import re
from dataclasses import dataclass, replace
from typing import Any

from . import _convert, _core
from .errors import DeviceError

_INSTALL_ADVICE = (
    "On Debian or Ubuntu: sudo apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri. "
    "For an NVIDIA GPU in a container, NVIDIA_DRIVER_CAPABILITIES must include graphics."
)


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


def _try(device: Device) -> tuple["_core.RendererHandle | None", Device]:
    handle, facts = _core.open_renderer(device.index)
    return handle, replace(_device(facts), cuda_index=device.cuda_index)


def devices(*, include_failed: bool = False) -> list[Device]:
    """The devices that can render, GPUs first; with `include_failed`, also those that cannot, with their `problem`.

    Raises:
        DeviceError: there is no EGL library or no driver at all.
    """
    tried = [_try(device)[1] for device in _listed(ask_cuda=True)]
    return [device for device in tried if include_failed or device.problem is None]


def _candidates(wish: "str | Device") -> list[Device]:
    if not isinstance(wish, str):
        return [_convert.instance(wish, Device, "device")]
    if cuda := re.fullmatch(r"cuda(?::([0-9]{1,4}))?", wish):
        return [device for device in _listed(ask_cuda=True) if device.cuda_index == int(cuda[1] or 0)]
    if wish not in ("auto", "gpu", "cpu"):
        raise ValueError(f'device must be "auto", "gpu", "cpu", "cuda:N" or one of gb.devices(), not {wish!r}')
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
