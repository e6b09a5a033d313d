"""list the devices that were found, and why any of them cannot be used"""

import argparse

import gbuffer as gb


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """This command has no options."""


def _describe(device: gb.Device) -> str:
    if device.problem:
        return f"cannot be used: {device.problem}"
    if device.is_software:
        return "software, on the CPU"
    return "GPU" if device.cuda_index is None else f"GPU, cuda:{device.cuda_index}"


def run(arguments: argparse.Namespace) -> None:
    """Print a line for each device, then the one that is chosen by default."""
    for device in gb.devices(include_failed=True):
        print(f"{device.index}: {device.name or 'unnamed device'} - {_describe(device)}")
    with gb.Renderer() as renderer:  # raises, with what to install, if none works
        print(f"The default is {renderer.device.index}.")
