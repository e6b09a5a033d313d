"""What screen-space effects add to the `interior` workload. It needs the public models."""

import itertools
from functools import partial

import gbuffer as gb
from benchmarks.adapters.gbuffer import Adapter
from benchmarks.data import DATA, SPONZA
from benchmarks.features import Run, Size, case, target
from benchmarks.workloads import interior


def _walk(settings: gb.Settings, size: Size) -> Run:
    workload = interior(DATA)
    adapter = Adapter(workload)
    cameras = itertools.cycle([adapter.camera(view) for view in workload.views])
    # One call is the whole walk, since its views differ in cost.
    return lambda: [adapter.renderer.render(adapter.scene, next(cameras), **settings) for _ in workload.views]


if (DATA / SPONZA).exists():
    case("interior/walk", size=Size(1280, 720))(partial(_walk, {}))
    case("interior/walk with ssr", size=Size(1280, 720))(partial(_walk, {"ssr": True}))
    case("interior/walk with ssao", size=Size(1280, 720))(partial(_walk, {"ssao": True}))
    target("interior/walk with ssr", at_most={"interior/walk": 2})
    target("interior/walk with ssao", at_most={"interior/walk": 2})
