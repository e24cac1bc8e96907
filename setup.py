"""Builds the shared library with CMake, and puts it into the package. CMAKE_ARGS adds to CMake's options."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent


class BuildWithCMake(build_ext):  # type: ignore[misc]
    def get_ext_filename(self, name: str) -> str:
        return name.replace(".", os.sep) + ".so"

    def build_extension(self, extension: Extension) -> None:
        folder = Path(self.build_temp).resolve()
        options = [f"-DNUSSELT_BUILD_{part}=OFF" for part in ("APPS", "BENCH", "EXAMPLES", "TESTS")]
        options += shlex.split(os.environ.get("CMAKE_ARGS", ""))
        subprocess.run(["cmake", "-S", str(ROOT), "-B", str(folder), *options], check=True)
        subprocess.run(["cmake", "--build", str(folder), "--parallel", str(len(os.sched_getaffinity(0)))], check=True)
        target = Path(self.get_ext_fullpath(extension.name))
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(folder / "lib" / "libnusselt.so", target)


setup(
    version=re.findall(r"project\(Nusselt VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    ext_modules=[Extension("nusselt.libnusselt", [])],
    cmdclass={"build_ext": BuildWithCMake},
)
