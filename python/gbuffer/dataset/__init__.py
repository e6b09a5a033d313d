"""Many views of one scene, rendered into a folder by any number of processes or machines."""

from gbuffer.dataset.render import render_dataset

__all__ = ["render_dataset"]
