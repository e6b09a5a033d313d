"""Anti-aliasing, labels, lenses and streams. Run as a module, it reports memory over 10,000 streamed views."""

import resource
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import gbuffer as gb
from benchmarks.description import translation
from benchmarks.features import SMALL, Run, Size, case, target
from benchmarks.features.common import Orbit, cameras, orbit, still_life

TINY = Size(32, 32)
STREAMED_VIEWS = 10_000


@case("labels/antialias=4")
def antialias(size: Size) -> Run:
    """Four shaded frames, and one of depth."""
    return orbit(still_life(), size, antialias=4)


@case("labels/triangle_id and barycentric")
def barycentric(size: Size) -> Run:
    """What it takes to find each pixel on the caller's mesh."""
    return orbit(still_life(), size, outputs=("object_id", "triangle_id", "barycentric"))


@case("labels/flow")
def flow(size: Size) -> Run:
    """The camera and one object move."""
    scene = still_life()
    later = scene.copy()
    later.nodes[1].transform = translation((0.1, 0, 0)) @ later.nodes[1].transform
    return orbit(scene, size, outputs=("flow",), flow_to=(later, cameras(size)[1]))


def _through(views: list[gb.Camera]) -> Orbit:
    return Orbit(still_life(), views)


def _bent(size: Size, zoom: float, distortion: Sequence[float], fisheye: bool) -> Orbit:
    views = []
    for camera in cameras(size):
        K, extrinsics = camera.to_opencv()
        K[:2, :2] *= zoom
        views.append(
            gb.Camera.from_opencv(
                K, extrinsics, width=size.width, height=size.height, distortion=distortion, fisheye=fisheye
            )
        )
    return _through(views)


def _webcam(size: Size) -> Orbit:
    return _bent(size, 1, (-0.2, 0.05, 0.001, 0.001), False)


@case("labels/distorted lens")
def distorted(size: Size) -> Run:
    """A webcam's barrel distortion."""
    return _webcam(size)


@case("labels/fisheye")
def fisheye(size: Size) -> Run:
    """Wide enough to need the faces of a cube."""
    return _bent(size, 0.4, (-0.03, 0.005, 0, 0), True)


@case("labels/panorama")
def panorama(size: Size) -> Run:
    """All six faces."""
    width, height = size
    return _through([gb.Camera.equirectangular(view.position, width=width, height=height) for view in cameras(size)])


@case("labels/stereo pair with disparity")
def stereo(size: Size) -> Run:
    """Both eyes in one batch."""
    left, right = cameras(size)[0].stereo(0.1)
    return partial(gb.render_batch, still_life(), [left, right], ("color", "depth", "flow"), flow_to=right)


@case("labels/unproject through a lens")
def unproject_through_lens(size: Size) -> Run:
    """Each pixel's ray is found by inverting the distortion."""
    frame = _webcam(size)()
    return partial(gb.unproject, frame.depth, frame.camera)


@case("labels/normals from depth through a lens")
def normals_through_lens(size: Size) -> Run:
    """On the same rays."""
    frame = _webcam(size)()
    return partial(gb.normals_from_depth, frame.depth, frame.camera)


@case("labels/stream of 16", size=SMALL)
def stream(size: Size) -> Run:
    """Sixteen views, each dropped before the next."""
    scene, views = still_life(), cameras(size, 16)
    return lambda: sum(1 for _ in gb.render_stream(scene, views))


def _resident_mib() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def streamed_memory(count: int = STREAMED_VIEWS) -> dict[int, float]:
    """Resident MiB after each tenth of a stream of distinct tiny views."""
    frames = gb.render_stream(still_life(), cameras(TINY, count))
    return {done: _resident_mib() for done, _ in enumerate(frames, 1) if done % (count // 10) == 0}


target("labels/stream of 16", at_most={"core/16 single renders": 1.1})  # the same work, so a tenth for noise

if __name__ == "__main__":
    for views, mib in streamed_memory().items():
        print(f"{views:6} views {mib:8.1f} MiB")
