"""A live view of a scene in Jupyter."""

from importlib.util import find_spec

if find_spec("anywidget") is None:
    raise ImportError('gb.Viewer needs the anywidget package: pip install "gbuffer[viewer]"')

from .widget import Viewer

__all__ = ["Viewer"]
