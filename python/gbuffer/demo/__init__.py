"""Ready-made set-ups. Each gives `(scene, camera, settings)` for `gb.render(scene, camera, **settings)`."""

from gbuffer.demo.arcade import showcase
from gbuffer.demo.stage import present

__all__ = ["present", "showcase"]
