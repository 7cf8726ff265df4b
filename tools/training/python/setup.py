"""Builds the extension with the repository's own CMake files, so it needs the whole checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pybind11
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / "build-wheel"


class BuildWithCMake(build_ext):
    def build_extension(self, extension):
        def run(*command):
            # With these, ccache finds the objects of any other build.
            cache = {"CCACHE_BASEDIR": str(ROOT), "CCACHE_NOHASHDIR": "1"}
            subprocess.run(command, cwd=ROOT, env=os.environ | cache, check=True)

        run(
            *("cmake", "--preset=default", "--fresh", "-B", BUILD, "-DBUILD_TESTING=OFF"),
            f"-DPython_EXECUTABLE={sys.executable}",
            f"-Dpybind11_DIR={pybind11.get_cmake_dir()}",
        )
        run("cmake", "--build", BUILD, "--target", extension.name)
        module = Path(self.get_ext_fullpath(extension.name))
        libraries = f"{extension.name}.libs"
        shutil.copytree(BUILD / "python" / libraries, module.parent / libraries, dirs_exist_ok=True)
        shutil.copy(BUILD / "python" / module.name, module)


setup(
    ext_modules=[Extension("darkforest_engine", [])],
    cmdclass={"build_ext": BuildWithCMake},
    py_modules=[],
)
