"""Builds the shared library with CMake, and puts it into the package. CMAKE_ARGS adds to CMake's options.

With NUSSELT_BUNDLE set, the libraries that it needs go in too.
"""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent

# The C and C++ runtimes, and what has to match the drivers and the display.
OF_THE_SYSTEM = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s|E?GLX?|OpenGL|GLdispatch|X\w+|xcb)\.so")


def output_of(*words: str | Path) -> str:
    return subprocess.check_output(words, text=True)


def bundle_libraries(library: Path) -> None:
    """Each gets a name of its own, so that a driver or another package does not take it for the system's."""
    folder = library.parent / "libraries"
    folder.mkdir(exist_ok=True)
    places = dict(re.findall(r"(\S+) => (/\S+)", output_of("ldd", library)))
    waiting = [library]
    while waiting:
        file = waiting.pop()
        for name in output_of("patchelf", "--print-needed", file).split():
            if OF_THE_SYSTEM.match(name):
                continue
            copy = folder / name.replace(".so", "-nusselt.so", 1)
            if not copy.exists():
                waiting.append(shutil.copyfile(places[name], copy))
                output_of("patchelf", "--set-soname", copy.name, copy)
                copy_licence(Path(places[name]), copy)
            output_of("patchelf", "--replace-needed", name, copy.name, file)
        output_of("patchelf", "--set-rpath", "$ORIGIN/libraries" if file == library else "$ORIGIN", file)


def copy_licence(library: Path, copy: Path) -> None:
    package = output_of("dpkg-query", "--search", f"*/{library.resolve().name}").split(":")[0]
    shutil.copyfile(f"/usr/share/doc/{package}/copyright", copy.with_name(copy.name + ".copyright"))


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
        shutil.rmtree(target.parent / "libraries", ignore_errors=True)
        if os.environ.get("NUSSELT_BUNDLE"):
            bundle_libraries(target)


setup(
    version=re.findall(r"project\(Nusselt VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    ext_modules=[Extension("nusselt.libnusselt", [])],
    cmdclass={"build_ext": BuildWithCMake},
    # The library is called through ctypes, so one wheel serves every version of Python.
    options={"bdist_wheel": {"py_limited_api": "cp310"}},
)
