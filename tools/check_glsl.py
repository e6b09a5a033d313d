"""Runs the reference compiler, which is stricter than Mesa's, on the programs that Mesa has written to a folder."""

import hashlib
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SUFFIXES = {"vertex": "vert", "geometry": "geom", "fragment": "frag", "compute": "comp"}
FILES_PER_CALL = 100


def distinct_stages(folder: Path) -> list[Path]:
    """Writes each to a file of its own."""
    sources = {}
    for program in folder.glob("*.shader_test"):
        _, *parts = re.split(rb"^\[(\w+) shader\]\n", program.read_bytes(), flags=re.MULTILINE)
        for stage, source in zip(parts[::2], parts[1::2], strict=True):
            if b"#define GB_" in source:  # other libraries in the tests have shaders too
                sources[folder / f"{hashlib.sha256(source).hexdigest()[:16]}.{SUFFIXES[stage.decode()]}"] = source
    for path, source in sources.items():
        path.write_bytes(source)
    return sorted(sources)


def is_valid(paths: list[Path]) -> bool:
    done = subprocess.run(["glslangValidator", *paths], capture_output=True, text=True, errors="replace")
    print(*re.findall(r"^/.*\n(?:WARNING.*\n)*(?:ERROR.*\n)+", done.stdout, re.MULTILINE), done.stderr, sep="", end="")
    return done.returncode == 0


def main(folder: Path) -> None:
    paths = distinct_stages(folder)
    if not paths:
        raise SystemExit(f"{folder} has no programs; only Mesa writes them")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(
            pool.map(is_valid, (paths[i : i + FILES_PER_CALL] for i in range(0, len(paths), FILES_PER_CALL)))
        )
    if not all(results):
        raise SystemExit("glslang refused the shaders above")
    print(f"glslang accepts all {len(paths):,} shaders")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
