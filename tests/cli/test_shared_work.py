"""Row ranges and MPI give the rows of an unbroken run."""

import json
import os
import shutil
import subprocess

import pytest
from conftest import INPUTS, PROGRAM, ROOT, run
from weather import epw

STUDY = ROOT / "scenes" / "study.obj"
EFFORT = ("--resolution", "8")


def mpirun(ranks, *words):
    if not shutil.which("mpirun"):
        pytest.skip("there is no mpirun")
    allowed = dict(os.environ, OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
    command = ["mpirun", "--oversubscribe", "--mca", "btl", "self,vader", "-n", ranks, PROGRAM, *words]
    done = subprocess.run([*map(str, command)], capture_output=True, encoding="utf-8", env=allowed, timeout=300)
    if "built without MPI" in done.stderr:
        pytest.skip("nusselt was built without MPI")
    return done


def test_row_ranges_add_up():
    def lines(*words):
        return run("factors", STUDY, *EFFORT, "-o", "-", *words).stdout.splitlines()

    whole = lines()
    assert lines("--rows", ":10") + lines("--rows", "10:")[1:] == whole
    assert lines("--rows", "1:99:3", "--threads", 1, "--memory-budget", "1M")[1:] == whole[2::3]
    assert lines("--rows", "99:") == whole[:1]


@pytest.mark.parametrize(
    "ranks, words",
    [
        (2, ["factors", STUDY, "--blockers=desk"]),
        (2, ["factors", STUDY, "--engine", "ray", "--device", "0", "--by", "object", "--samples", 9]),
        (2, ["factors", STUDY, "--engine", "raster", "--rows", "3:20:2", "--samples", 9]),
        (5, ["sky", INPUTS / "open-box.obj", "--sensors", INPUTS / "sensors.csv"]),
    ],
)
def test_the_bytes_do_not_depend_on_the_ranks(tmp_path, ranks, words):
    run(*words, *EFFORT, "-o", tmp_path / "one.npz", "--report", tmp_path / "one.json")
    done = mpirun(ranks, *words, *EFFORT, "-o", tmp_path / "all.npz", "--report", tmp_path / "all.json")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "all.npz").read_bytes() == (tmp_path / "one.npz").read_bytes()
    one, several = (json.loads((tmp_path / name).read_text()) for name in ("one.json", "all.json"))
    assert several["views"] == one["views"]


def test_ranks_print_one_summary():
    def table_of(text):
        return text[:text.index(" patches, ")]

    done = mpirun(2, "factors", STUDY, *EFFORT)
    assert done.returncode == 0 and done.stdout.count(" patches, ") == 1
    assert table_of(done.stdout) == table_of(run("factors", STUDY, *EFFORT).stdout)


@pytest.mark.parametrize("ranks, output, flags", [
    (3, "year.npz", ["--hourly", "--rows", "1:"]),
    (2, "year.csv", ["--grid", 1, "--engine", "ray"]),
    (2, "year.glb", ["--no-reflections"]),
    (3, "sky.dmx", ["--by", "object"]),
])
def test_ranks_share_the_sun(tmp_path, write, ranks, output, flags):
    words = ("sky", INPUTS / "courtyard.city.json", "--epw", write("day.epw", epw()), "--resolution", 2, *flags)
    run(*words, "-o", tmp_path / f"one-{output}")
    done = mpirun(ranks, *words, "-o", tmp_path / output, "--checkpoint", tmp_path / "checkpoint")
    assert done.returncode == 0 and done.stderr.count("steps of weather") == 1, done.stderr
    assert (tmp_path / output).read_bytes() == (tmp_path / f"one-{output}").read_bytes()
    assert len(list(tmp_path.glob("checkpoint*"))) == ranks


def test_one_failing_rank_ends_all(tmp_path):
    done = mpirun(2, "factors", STUDY, *EFFORT, "--device", "0,abacus", "-o", tmp_path / "f.npz")
    assert done.returncode == 3 and "abacus" in done.stderr
    assert os.listdir(tmp_path) == []
