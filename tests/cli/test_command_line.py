"""Options, outputs and exit statuses."""

import json
import os
import pty
import resource
import signal
import subprocess

import numpy
import pytest
import scipy.io
import scipy.sparse
from conftest import (
    EFFORTS, INPUTS, OPPOSITE, PROGRAM, QUICK, Table, assert_refused, factors, near, outside_a_desktop, run, table
)

CUBE = INPUTS / "bom-crlf.obj"
BOX = INPUTS / "open-box.obj"


def test_all_formats_hold_the_same_numbers(tmp_path):
    for name in ("f.csv", "f.NPZ", "f.mtx"):
        assert run("factors", INPUTS / "names.obj", "--blockers=007", *QUICK, "-o", tmp_path / name).stdout == ""
    assert sorted(os.listdir(tmp_path)) == ["f.NPZ", "f.csv", "f.mtx"]
    text = Table((tmp_path / "f.csv").read_text(encoding="utf-8"))
    dense = [[text[row, column] for column in text.names] for row in text.names]
    assert text.header[-3:] == ["escaped", "backface", "blocked"]
    assert scipy.sparse.load_npz(tmp_path / "f.NPZ").toarray().tolist() == dense
    assert scipy.io.mmread(tmp_path / "f.mtx").toarray().tolist() == dense
    arrays = numpy.load(tmp_path / "f.NPZ")
    assert arrays["names"].tolist()[:3] == ["floor, ground level", "=1+1", "Süd 南"]
    for array, column in (("areas", "area"), ("escaped",) * 2, ("backface",) * 2, ("blocked",) * 2):
        assert arrays[array].tolist() == text.column(column)
    assert arrays["centroids"][0].tolist() == [0.5, 0.5, 0] and arrays["normals"][1].tolist() == [0, 0, -1]


@pytest.mark.parametrize("engine", EFFORTS)
def test_the_same_input_gives_the_same_bytes(tmp_path, engine):
    for name in ("a.npz", "b.npz"):
        run("factors", CUBE, "--engine", engine, "--seed", 5, *QUICK, "-o", tmp_path / name)
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()


def test_sky_matrix(tmp_path):
    done = run("sky", BOX, "--dome", "reinhart:2", "--north", -30, *QUICK, "-o", tmp_path / "sky.npz")
    assert "Up is +Z" in done.stderr
    matrix = scipy.sparse.load_npz(tmp_path / "sky.npz").toarray()
    assert matrix.shape == (5, 578)
    assert matrix[0, 1:].sum() == near(OPPOSITE)
    assert numpy.load(tmp_path / "sky.npz")["sky_view_factor"] == near(matrix[:, 1:].sum(axis=1), 1e-12)


def test_gltf_is_y_up_unless_told():
    done = run("sky", INPUTS / "mirrored.gltf", "--by", "object", *QUICK, "-o", "-")
    assert "Up is +Y, and north is -Z" in done.stderr
    assert Table(done.stdout).column("sky_view_factor") == [near(1 - OPPOSITE), 0]
    result = table("sky", INPUTS / "mirrored.gltf", "--by", "object", "--up", "z", *QUICK)
    assert result.column("sky_view_factor") == [near((1 - OPPOSITE) / 2)] * 2


def test_sensors_are_rows_and_the_scene_is_columns():
    result = table("factors", BOX, "--sensors", INPUTS / "sensors.csv")
    assert result.header[2:] == "floor south north west east escaped backface".split()
    assert result["sensor:1", "escaped"] == near(0.2394564705)
    assert result.column("area") == [0] * 4


def test_scene_options():
    assert factors(BOX, "--two-sided=floor,w*").names[5:] == ["floor:back", "west:back"]
    assert len(table("factors", "--two-sided", BOX, *QUICK).names) == 10
    assert factors(BOX, "--blockers=*th", "--blockers", "east").names == ["floor", "west"]
    assert factors(BOX, "--flip=floor")["floor", "escaped"] == 1
    assert factors(BOX, "--max-edge", 0.5, by="patch").column("area") == [0.25] * 20


def test_summary_and_report(tmp_path):
    done = run("factors", BOX, *QUICK, "--reduce", "opencl", "--transport", "host", "--ids", "rgba8",
               "--report", tmp_path / "report.json")
    assert done.stderr == ""
    means = next(line for line in done.stdout.splitlines() if line.startswith("all rows")).split()[2:]
    assert [float(word) for word in means] == [5, near(0.8), near(0.2), 0]
    assert "transport host, reduce opencl" in done.stdout
    report = json.loads((tmp_path / "report.json").read_text())
    expected = dict(engine="raster", transport="host", reduce="opencl", ids="rgba8", channel_order="RGBA",
                    patches=5, views=5 * 144, warnings=[], fallbacks=[])
    assert {key: report[key] for key in expected} == expected
    steps = [report["seconds"][step] for step in ("load", "start", "render", "transport", "reduce")]
    assert min(steps) > 0 and sum(steps) < report["seconds"]["total"]


def test_no_noise_outside_a_desktop():
    assert run("factors", BOX, *QUICK, "--engine", "raster", env=outside_a_desktop()).stderr == ""


def test_progress_bar_on_a_terminal():
    ours, theirs = pty.openpty()
    words = [PROGRAM, "factors", CUBE, "--samples", "10000", "--resolution", "256"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        try:
            while b"left" not in shown:
                shown += os.read(ours, 1000)
        finally:
            process.kill()
            os.close(ours)
    assert b"\r[" in shown and b"%" in shown


@pytest.mark.parametrize(
    "words, piece",
    [
        ([], "a command is needed"),
        (["factors"], "SCENE is required"),
        (["factors", "absent.obj"], "absent.obj: No such file"),
        (["factors", "scene.fbx"], "end in .obj"),
        (["factors", CUBE, "--by", "colour"], "patch,face,object,material"),
        (["factors", CUBE, "--resolution", "7"], "an even number"),
        (["factors", CUBE, "--samples", "1.5"], "whole number"),
        (["factors", CUBE, "--seed", "-1"], "--seed: '-1' is not a whole number"),
        (["factors", CUBE, "--blockers=tree*"], "no object is called 'tree*'"),
        (["factors", CUBE, "--reduce", "openmp", "--transport", "gl-sharing"], "neither gl-sharing"),
        (["factors", CUBE, "-o", "out.xlsx"], "must end in .csv"),
        (["factors", CUBE, "-o", "/absent/out.csv"], "/absent/out.csv"),
        (["factors", CUBE, "--report", CUBE], "overwritten"),
        (["factors", CUBE, "--max-edge", "0.01", "--by", "patch", "-o", "-"], "write a sparse .npz"),
        (["factors", CUBE, "--engine", "embree", "--ids", "rgba8"], "belong to the engine raster"),
        (["factors", CUBE, "--rows", "3"], "FIRST:END"),
        (["factors", CUBE, "--rows", "3:2"], "not a valid range"),
        (["factors", CUBE, "--memory-budget", "512"], "K, M or G"),
        (["factors", CUBE, "--threads", "0"], "threads, not 0"),
        (["factors", CUBE, "--device", "0,1"], "mpirun"),
        (["sky", CUBE, "--dome", "reinhart:0"], "subdivisions"),
    ],
)
def test_bad_usage(words, piece):
    assert_refused(words, piece)


def test_a_named_path_that_cannot_run_is_status_3(tmp_path):
    no_opencl = dict(os.environ, OCL_ICD_VENDORS=str(tmp_path))
    assert "no OpenCL device" in run("factors", CUBE, "--reduce", "opencl", status=3, env=no_opencl).stderr
    assert "no OpenCL device" in run("factors", CUBE, "--engine", "ray", status=3, env=no_opencl).stderr
    assert "only 0: " in run("factors", CUBE, "--device", "abacus", status=3).stderr
    done = run("factors", CUBE, "--engine", "raster", *QUICK, env=no_opencl)
    assert "reduce openmp" in done.stdout and "fallback: gl-sharing: there is no OpenCL device" in done.stdout


@pytest.mark.parametrize("name", ["f.csv", "f.npz"])
def test_a_failed_write_keeps_the_old_file(tmp_path, name):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    (tmp_path / name).write_text("old")
    done = run("factors", CUBE, "--max-edge", 0.15, "--by", "patch", "--resolution", 32, "--samples", 1,
               "--engine", "embree", "-o", tmp_path / name, status=2, preexec_fn=limit_file_size)
    assert f"{name}: File too large" in done.stderr
    assert os.listdir(tmp_path) == [name] and (tmp_path / name).read_text() == "old"
