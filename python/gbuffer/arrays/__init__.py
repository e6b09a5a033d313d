"""Work on the caller's own arrays, or on none, in place of a scene's geometry."""
