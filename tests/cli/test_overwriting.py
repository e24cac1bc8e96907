"""No output replaces a file of the job, and no temporary file outlives the next run."""

import base64
import json
import os
import shutil
import signal
import subprocess
import time

import pytest
from conftest import INPUTS, PROGRAM, assert_refused, run

CUBE = INPUTS / "bom-crlf.obj"
ROUGH = ("--engine", "embree", "--resolution", 2, "--samples", 1)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(INPUTS / "texture", tmp_path / "scene")


def assert_spared(file, *words):
    before = file.read_bytes()
    assert_refused(words, "would be overwritten")
    assert file.read_bytes() == before


def test_textures_and_libraries_of_obj(folder):
    scene, texture, library = (folder / f"room.{kind}" for kind in ("obj", "png", "mtl"))
    assert_spared(texture, "render", scene, "-o", texture)
    assert_spared(library, "factors", scene, "--report", library)
    assert_spared(library, "sky", scene, "--checkpoint", library)
    (folder / "link.png").symlink_to(texture)
    assert_spared(texture, "factors", scene, "-o", folder / "link.png")


@pytest.mark.parametrize("statement", ["map_Bump -bm 0.5 a b.png", "norm ../a b.png"])
def test_maps_that_are_named_but_not_read(folder, write, statement):
    write("scene/room.mtl", f"newmtl m\n{statement}\n")
    image = write("a b.png" if ".." in statement else "scene/a b.png", "precious")
    assert_spared(image, "render", folder / "room.obj", "-o", image)


def test_buffers_and_images_of_gltf(write):
    model = json.loads((INPUTS / "hidden-node.gltf").read_text())
    buffer = write("a b.bin", base64.b64decode(model["buffers"][0]["uri"].split(",")[1]))
    image = write("unused.png", "precious")
    model["buffers"][0]["uri"] = "a%20b.bin"
    model["images"].append({"uri": "unused.png"})
    scene = write("s.gltf", json.dumps(model))
    assert_spared(buffer, "factors", scene, "--report", buffer)
    assert_spared(image, "bake", scene, "-o", image)


def test_two_outputs_in_one_file_by_other_spellings(tmp_path):
    done = run("factors", CUBE, "-o", "f.csv", "--report", tmp_path / "f.csv", status=2, cwd=tmp_path)
    assert "named twice" in done.stderr


def test_the_next_run_clears_away_what_a_killed_one_left(tmp_path):
    def temporaries():
        return sorted(tmp_path.glob(".nusselt-*"))

    def has_begun():
        try:
            return any(file.stat().st_size for file in temporaries())
        except FileNotFoundError:
            return False

    words = ("sky", CUBE, "--transmittance", "floor=0.5", "--by", "patch", "--max-edge", 0.01, "--flip", *ROUGH)
    with subprocess.Popen([PROGRAM, *map(str, words), "-o", tmp_path / "f.mtx"], stderr=subprocess.DEVNULL) as process:
        try:
            while not has_begun():
                assert process.poll() is None, "the run ended too soon"
                time.sleep(0.002)
            process.send_signal(signal.SIGSTOP)
            os.waitpid(process.pid, os.WUNTRACED)
            living = temporaries()
            run("factors", CUBE, *ROUGH, "-o", tmp_path / "g.csv")
            assert living and temporaries() == living
        finally:
            process.kill()
    recent, old = (tmp_path / f".nusselt-1-{name}-elsewhere.tmp" for name in ("recent", "old"))
    recent.touch()
    old.touch()
    os.utime(old, (0, 0))
    run("factors", CUBE, *ROUGH, "-o", tmp_path / "g.csv")
    assert temporaries() == [recent]
