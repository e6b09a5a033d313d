"""Writes the C that is not in the repository: glad's loader, and the shaders as strings."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EGL_EXTENSIONS = (
    "EGL_EXT_device_base",
    "EGL_EXT_platform_base",
    "EGL_EXT_platform_device",
    "EGL_KHR_no_config_context",
    "EGL_NV_device_cuda",
)


def generate_glad(folder: Path) -> Path:
    source = folder / "src" / "gl.c"
    if not source.exists():
        arguments = ["--api=gl:core=4.5,egl=1.5", f"--extensions={','.join(EGL_EXTENSIONS)}", "--reproducible"]
        subprocess.run([sys.executable, "-m", "glad", *arguments, "--quiet", f"--out-path={folder}", "c"], check=True)
    return source


def embed_shaders(folder: Path) -> Path:
    lines = ['#include "gpu/source.h"', "const gb_embedded_file gb_embedded_files[] = {"]
    for path in sorted(path for path in (ROOT / "shaders").rglob("*") if path.is_file()):
        escaped = "".join(f"\\x{byte:02x}" for byte in path.read_bytes())
        lines.append(f'{{"{path.relative_to(ROOT / "shaders").as_posix()}", "{escaped}"}},')
    text = "\n".join([*lines, "{0}};", ""])
    source = folder / "shaders.c"
    if not source.exists() or source.read_text() != text:
        source.write_text(text)
    return source


def find_cglm() -> Path:
    """The folder of cglm's headers: the source distribution's own, or the system's."""
    parents = (ROOT / "bundled", Path(sys.base_prefix) / "include", Path("/usr/local/include"), Path("/usr/include"))
    for parent in parents:
        if (parent / "cglm" / "cglm.h").exists():
            return parent / "cglm"
    raise SystemExit("gbuffer needs cglm's headers to build. Install them with: sudo apt-get install libcglm-dev")


def generate(folder: Path) -> list[Path]:
    """Returns the generated sources. Their headers, and cglm's, are in `folder / "include"`."""
    shutil.copytree(find_cglm(), folder / "include" / "cglm", dirs_exist_ok=True)
    return [generate_glad(folder), embed_shaders(folder)]


if __name__ == "__main__":
    generate(Path(sys.argv[1]))
