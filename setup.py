"""Builds the one extension module. Everything else is in pyproject.toml."""

import runpy
import shutil
import sysconfig
from pathlib import Path

import numpy
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.sdist import sdist

GENERATED = Path("build/generated")
generator = runpy.run_path("tools/generate.py")


def require_toolchain() -> None:
    if not (Path(sysconfig.get_path("include")) / "Python.h").exists():
        raise SystemExit("gbuffer needs Python's headers to build. Install them with: sudo apt-get install python3-dev")
    if not any(shutil.which(compiler) for compiler in ("cc", "gcc", "clang")):
        raise SystemExit("gbuffer needs a C compiler to build. Install one with: sudo apt-get install build-essential")


class BuildWithGeneratedCode(build_ext):
    def build_extension(self, ext: Extension) -> None:
        require_toolchain()
        ext.sources = [*ext.sources, *map(str, generator["generate"](GENERATED))]
        super().build_extension(ext)


class SourceWithCglm(sdist):
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        shutil.copytree(generator["find_cglm"](), Path(base_dir) / "bundled" / "cglm")


setup(
    ext_modules=[
        Extension(
            "gbuffer._core",
            sources=sorted(map(str, Path("csrc").rglob("*.c"))),
            depends=sorted(
                map(str, [*Path("csrc").rglob("*.h"), *Path("shaders").rglob("*.*"), Path("tools/cflags.txt")])
            ),
            include_dirs=["csrc", str(GENERATED / "include"), numpy.get_include()],
            extra_compile_args=Path("tools/cflags.txt").read_text().split(),
            libraries=["dl", "m", "pthread"],
            py_limited_api=True,
        )
    ],
    cmdclass={"build_ext": BuildWithGeneratedCode, "sdist": SourceWithCglm},
    options={"bdist_wheel": {"py_limited_api": "cp310"}},
)
