"""Each way to get Nusselt, tried outside the checkout as a new user would."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ADJACENT, INPUTS, OPPOSITE, PROGRAM, ROOT, near
from PIL import Image
from weather import epw

BUILD = Path(PROGRAM).parents[1]
# The quickest way to compile the library.
QUICKLY = ["-GNinja", "-DCMAKE_BUILD_TYPE=None", "-DNUSSELT_WITH_VULKAN=OFF"]

pytestmark = pytest.mark.skipif(not (BUILD / "CMakeCache.txt").exists(), reason="this needs the build's folder")


# A compiler launcher. It takes a layer's object from another build if that was made of the same sources.
REUSE = """#!/bin/bash
object=$(grep -o 'lib/CMakeFiles/[^ ]*/Unity/[^ ]*[.]o' <<< "$*" | tail -1)
sources() { grep -o 'lib/src/.*' "$1"; }
if [[ $object && $(sources "${!#}") == $(sources "$OTHER_BUILD/${object%.o}") ]]; then
    cp "$OTHER_BUILD/$object" "${!#}.o"
else
    exec "$@"
fi
"""


def reusing_objects(folder):
    (folder / "reuse").write_text(REUSE)
    (folder / "reuse").chmod(0o755)
    return [*QUICKLY, f"-DCMAKE_CXX_COMPILER_LAUNCHER={folder}/reuse"]


def shell(*words, cwd=None, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUSSELT")} | variables
    done = subprocess.run(list(map(str, words)), cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_start(output):
    assert float(output.split()[0]) == near(1 / 3)


def assert_heat(output):
    """Two plates and a wall that only reradiates, as a network of resistances."""
    resistance = 0.2 / 0.8 + 1 / (OPPOSITE + 2 * ADJACENT) + 0.5 / 0.5
    flow = 5.670374419e-8 * (1000**4 - 400**4) / resistance
    assert [float(line.split()[3]) for line in output.splitlines()] == near([flow, -flow, 0], 0.1)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Installed, and then moved."""
    folder = tmp_path_factory.mktemp("installed")
    shell("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


def copy_of_the_tree(folder):
    """For the test to delete."""
    return shutil.copytree(ROOT, folder / "source",
                           ignore=shutil.ignore_patterns(".*", "build", "build-*", "*.egg-info"))


def test_find_package_and_the_examples(prefix, tmp_path):
    texts = [file.read_text() for file in [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]]
    assert len(texts) >= 3 and str(ROOT) not in "".join(texts)
    examples = prefix / "share/doc/nusselt/examples"
    shell("cmake", "-S", examples, "-B", tmp_path, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}")
    shell("cmake", "--build", tmp_path)
    assert f"{prefix}/" in shell("ldd", tmp_path / "example-start")
    assert_start(shell(tmp_path / "example-start"))
    assert_heat(shell(tmp_path / "example-heat"))
    # In a closed room that is all alike, B = emission / (1 - reflectance).
    (tmp_path / "glow.mtl").write_text("newmtl glow\nKd 0.5 0.5 0.5\nKe 1 1 1\n")
    cube = (ROOT / "tests/inputs/bom-crlf.obj").read_text("utf-8-sig")
    (tmp_path / "glow.obj").write_text("mtllib glow.mtl\nusemtl glow\n" + cube)
    shot = shell(tmp_path / "example-shooter", tmp_path / "glow.obj", "0.25", tmp_path / "glow.ppm")
    assert float(shot.split()[-1]) == near(2, 5e-3) and (tmp_path / "glow.ppm").read_bytes().startswith(b"P6 400 400")
    drawn = shell(*([] if "DISPLAY" in os.environ else ["xvfb-run", "-a"]), tmp_path / "example-renderer")
    assert float(drawn.split()[0]) == near(0.5541264, 1e-6) and "untouched" in drawn


def test_pkg_config(prefix, tmp_path):
    folder = next(prefix.rglob("nusselt.pc")).parent
    flags = shell("pkg-config", "--cflags", "--libs", "nusselt", PKG_CONFIG_PATH=str(folder)).split()
    shell("cc", "-std=c99", "-pedantic-errors", ROOT / "examples" / "heat.c", *flags, "-o", tmp_path / "heat")
    assert_heat(shell(tmp_path / "heat", LD_LIBRARY_PATH=str(folder.parent)))


def test_just_the_public_interface_is_exported(prefix):
    symbols = shell("nm", "-DC", "--defined-only", next(prefix.rglob("libnusselt.so"))).replace("[abi:cxx11]", "")
    functions = [line.split(" ", 2)[2] for line in symbols.splitlines() if "nusselt::Error" not in line]
    exported = sorted(re.search(r"([~\w=]+)(\(|$)", name)[1] for name in set(functions))
    headers = "".join(file.read_text() for file in prefix.glob("include/nusselt/*") if file.name != "export.h")
    assert exported == sorted(re.findall(r"NUSSELT_API[^;({]*?([~\w=]+)\(", headers))


def test_the_debian_package(tmp_path):
    shell("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    package = next(tmp_path.glob("nusselt_*.deb"))
    shell("dpkg-deb", "--extract", package, tmp_path / "root")
    depends = {item.split()[0] for item in re.split("[,|]", shell("dpkg-deb", "--field", package, "Depends"))}
    for file in [*(tmp_path / "root/usr/bin").iterdir(), next((tmp_path / "root").rglob("libnusselt.so"))]:
        needed = re.findall(r"NEEDED +(\S+)", shell("objdump", "-p", file))
        assert "libc.so.6" in needed
        for name in needed:
            owners = shell("dpkg-query", "--search", f"*/{name}").splitlines()
            assert depends & {line.split(":")[0] for line in owners}, name
    assert not [name for name in depends if name.endswith("-dev")]
    cube = shutil.copy(INPUTS / "bom-crlf.obj", tmp_path)
    rows = shell(tmp_path / "root/usr/bin/nusselt", "factors", cube, "-o", "-", cwd=tmp_path)
    assert float(rows.splitlines()[1].split(",")[3]) == near(OPPOSITE)


PARENT = """
cmake_minimum_required(VERSION 3.22)
project(Parent LANGUAGES CXX)
macro(note_settings name)
    get_directory_property(options COMPILE_OPTIONS)
    get_directory_property(definitions COMPILE_DEFINITIONS)
    set(${name} ${CMAKE_CXX_FLAGS} ${CMAKE_BUILD_TYPE} ${CMAKE_CXX_STANDARD} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
        ${BUILD_SHARED_LIBS} ${CMAKE_INSTALL_LIBDIR} ${options} ${definitions})
endmacro()
note_settings(before)
include(FetchContent)
FetchContent_Declare(nusselt GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(nusselt)
note_settings(after)
if(NOT before STREQUAL after)
    message(FATAL_ERROR "${before} became ${after}")
endif()
add_executable(start start.cpp)
target_link_libraries(start PRIVATE Nusselt::nusselt)
"""


@pytest.fixture(scope="module")
def fetched(tmp_path_factory):
    """The build folder of a project that has fetched Nusselt, and compiled the layers that differ without Vulkan."""
    folder = tmp_path_factory.mktemp("fetched")
    source = copy_of_the_tree(folder)
    (folder / "CMakeLists.txt").write_text(PARENT)
    shutil.copy(source / "examples" / "start.cpp", folder)
    for words in ("init -b main", "add .", "-c user.name=Test -c user.email= commit -m All"):
        shell("git", *words.split(), cwd=source)
    shell("cmake", "-S", folder, "-B", folder / "build", *reusing_objects(folder), f"-DURL={source.as_uri()}")
    shell("cmake", "--build", folder / "build", "--parallel", len(os.sched_getaffinity(0)), OTHER_BUILD=str(BUILD))
    shutil.rmtree(source)
    return folder / "build"


def test_fetch_content_without_vulkan(fetched):
    build = fetched
    own_command = shell("ninja", "-C", build, "-t", "commands", "start").splitlines()[-2:]
    assert not re.search(r" -(W(?!l,)|f|O|D)", " ".join(own_command)), own_command
    built = [file.name for file in build.glob("_deps/nusselt-build/**/*") if file.is_file()
             and os.access(file, os.X_OK)]
    assert all(name.startswith("libnusselt.so") for name in built), built
    assert not list(build.rglob("CTestTestfile.cmake")) and not list(build.glob("CPack*"))

    shutil.rmtree(build / "_deps" / "nusselt-src")
    assert_start(shell(build / "start"))
    assert "vulkan" not in shell("objdump", "-p", next(build.rglob("libnusselt.so")))


def test_pip_install(fetched, tmp_path, write):
    source = copy_of_the_tree(tmp_path)
    shell(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", tmp_path / "venv")
    python = tmp_path / "venv" / "bin" / "python"
    shell(python, "-m", "pip", "install", "--no-build-isolation", "--no-index", ".", cwd=source,
          CMAKE_ARGS=" ".join(reusing_objects(tmp_path)), OTHER_BUILD=str(fetched / "_deps" / "nusselt-build"),
          NUSSELT_BUNDLE="1")
    example = shutil.copy(source / "examples" / "solar_map.py", tmp_path)
    shutil.rmtree(source)

    assert list((tmp_path / "venv").rglob("nusselt/py.typed"))
    assert "Tag: cp310-abi3-" in next((tmp_path / "venv").rglob("nusselt-*/WHEEL")).read_text()
    linked = shell("ldd", next((tmp_path / "venv").rglob("libnusselt.so")))
    outside = [line.split()[0] for line in linked.splitlines() if str(tmp_path) not in line]
    assert "libembree" in linked and not re.search("embree|tbb|icu|GLEW|OpenCL|gomp", " ".join(outside))
    ground = write("ground.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n")
    said = shell(python, example, ground, write("day.epw", epw(direct=0)), "map.png", cwd=tmp_path)
    assert said.startswith("1.50 kWh/m2 at best, of 4 points"), "the sun is up for 15 hours"
    assert Image.open(tmp_path / "map.png").getpixel((512, 340)) == (255, 235, 38)
