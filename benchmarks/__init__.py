"""Speed and memory measurements: `python -m benchmarks` beside other renderers, `python -m benchmarks.features`."""
