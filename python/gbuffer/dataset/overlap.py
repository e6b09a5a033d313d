"""Renders views while other threads compress and write the earlier ones."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from threading import Thread

from gbuffer.dataset.plan import Plan, View
from gbuffer.frame import Frame
from gbuffer.renderer import Renderer

SAVING_THREADS = 4
MOST_WAITING_BYTES = 512 << 20

Progress = Callable[[int], object]


def no_progress(count: int) -> None:
    """A `Progress` for those who want none."""


def _start_saving(plan: Plan, view: View, frame: Frame) -> Future[None]:
    """On a thread of its own, since a pool takes no more work once the main thread has ended."""
    saved: Future[None] = Future()

    def save() -> None:
        try:
            plan.save(view, frame)
            saved.set_result(None)
        except BaseException as error:
            saved.set_exception(error)

    Thread(target=save, name="gbuffer-save").start()
    return saved


def render_and_save(plan: Plan, views: Iterable[View], renderer: Renderer, progress: Progress = no_progress) -> None:
    """Return once every view is saved. After an error, the views that were already rendered are still saved."""
    saving: deque[Future[None]] = deque()

    def collect(leaving: int) -> None:
        while saving and (len(saving) > leaving or saving[0].done()):
            saving.popleft().result()
            progress(1)

    try:
        for view in views:
            frame = plan.render(view, renderer)
            saving.append(_start_saving(plan, view, frame))
            collect(min(SAVING_THREADS, MOST_WAITING_BYTES // sum(array.nbytes for array in frame.values())))
            del frame
        collect(0)
    finally:
        wait(saving)
