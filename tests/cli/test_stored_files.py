"""Files that a release wrote: its checkpoints resume, and today's outputs still hold all that its did."""

import json
import shutil
import struct
import zlib

import numpy as np
import pytest
import scipy.sparse
from conftest import INPUTS, OPPOSITE, ROOT, Table, assert_cube, near, run
from weather import epw, suns

FIXTURES = ROOT / "tests" / "fixtures"
BOX = INPUTS / "open-box.obj"


def resume(tmp_path, name, stored_rows, *words):
    shutil.copy(FIXTURES / name, tmp_path)
    done = run(*words, "-o", "-", "--checkpoint", tmp_path / name)
    assert f"\n{stored_rows} rows came from" in done.stderr
    return Table(done.stdout)


def redo(tmp_path, name, fault, *words):
    """The first run does the rows again, and saves them for the second."""
    shutil.copy(FIXTURES / name, tmp_path)
    first, second = (run(*words, "-o", "-", "--checkpoint", tmp_path / name) for _ in range(2))
    assert "rows from 0 on are done again" in first.stderr and fault in first.stderr
    assert "rows came from" in second.stderr and "done again" not in second.stderr
    assert first.stdout == second.stdout
    return Table(first.stdout)


def test_a_checkpoint_of_biased_hemicubes(tmp_path):
    assert_cube(redo(tmp_path, "checkpoint-1-raster", "with a bias", "factors", INPUTS / "bom-crlf.obj",
                     "--by", "object", "--engine", "raster", "--resolution", 48, "--samples", 144))


def test_a_checkpoint_of_far_sensors(tmp_path):
    result = redo(tmp_path, "checkpoint-1-far", "lost precision", "factors", INPUTS / "far-sensor.obj",
                  "--by", "object", "--sensors", INPUTS / "far-sensor.txt")
    assert result.column("sill")[1] == near(0.70709, 5e-4)


def test_a_finished_checkpoint(tmp_path):
    assert_cube(resume(tmp_path, "checkpoint-1", 6, "factors", INPUTS / "bom-crlf.obj", "--by", "object",
                       "--engine", "embree", "--resolution", 32, "--samples", 48))


def test_a_killed_run_with_cut_faces(tmp_path):
    """Reciprocity between stored and new rows holds only if the faces are cut and numbered as they were."""
    result = resume(tmp_path, "checkpoint-1-cut", 9, "factors", INPUTS / "concave.obj", "--max-edge", 0.9,
                    "--by", "patch", "--engine", "embree", "--resolution", 64, "--samples", 16)
    exchange = np.array([[result[row, "area"] * result[row, column] for column in result.names]
                         for row in result.names])
    assert exchange.shape == (27, 27) and exchange == near(exchange.T, 2e-4)
    floor, ceiling = ([name.startswith(starts) for name in result.names] for starts in (("ell", "quarter"), "ceiling"))
    assert exchange[floor][:, ceiling].sum() == near(OPPOSITE)


def test_a_checkpoint_of_sensors_under_the_sky(tmp_path):
    result = resume(tmp_path, "checkpoint-1-sky", 4, "sky", BOX, "--sensors", INPUTS / "sensors.csv", "--north", 30,
                    "--seed", 7)
    # From the middle of the floor to the opening, by the formula for a point under a rectangle's corner.
    opening = 4 / np.pi * 0.5 / np.sqrt(1.25) * np.arctan(0.5 / np.sqrt(1.25))
    assert result.column("sky_view_factor") == near([opening, 1, 0.5, 0])


def test_a_checkpoint_of_some_rows_to_a_tolerance(tmp_path):
    words = ("factors", ROOT / "scenes" / "study.obj", "--by", "object", "--blockers=desk", "--two-sided=desk",
             "--rows", "1:6:2")
    result = redo(tmp_path, "checkpoint-1-tolerance", "could miss the tolerance", *words, "--tolerance", 1e-3)
    sampled = Table(run(*words, "--resolution", 32, "--samples", 32, "-o", "-").stdout)
    assert result.names == ["ceiling", "outer_wall", "radiator"]
    for name in result.names:
        assert result.rows[name] == near(sampled.rows[name], 2e-3)


def test_a_checkpoint_of_the_sun(tmp_path, write):
    words = ("sky", BOX, "--epw", write("day.epw", epw()), "--sky-model", "uniform", "--no-reflections")
    result = resume(tmp_path, "checkpoint-1-sun", 5, *words)
    assert result["floor", "diffuse_kwh_m2"] == near(0.1 * len(suns()) * OPPOSITE, 3e-3)


@pytest.mark.parametrize("fault, words", [("hours in sight", (BOX, "--transmittance", "floor=0.5")),
                                          ("under the terrain", (INPUTS / "buried.obj",))])
def test_faulty_rows_of_the_sun_are_done_again(tmp_path, write, fault, words):
    """The first release differs from this one in the engine's line alone."""
    mark = tmp_path / "checkpoint"
    words = ("sky", *words, "--epw", write("day.epw", epw()), "--no-reflections", "--resolution", 2, "-o", "-",
             "--checkpoint", mark)
    run(*words)
    header, blocks = mark.read_bytes().split(b"\n\n", 1)
    block = blocks[12:12 + struct.unpack_from("<Q", blocks)[0]].replace(b", methods 2", b"")
    mark.write_bytes(header + b"\n\n" + struct.pack("<QI", len(block), zlib.crc32(block)) + block)
    assert fault in run(*words).stderr


@pytest.mark.parametrize("name, error, words", [
    ("factors-1.npz", 0.1, ["factors", BOX]),
    ("sky-1.npz", 0.05, ["sky", BOX]),
    ("solar-1.npz", 0.2, ["sky", INPUTS / "courtyard.city.json", "--by", "object", "--hourly", "--epw"]),
])
def test_npz_keeps_its_arrays_and_their_meaning(tmp_path, write, name, error, words):
    """The stored runs were rough, and `error` is their noise."""
    run(*words, *[write("day.epw", epw())] * (words[-1] == "--epw"), "--resolution", 16, "-o", tmp_path / name)
    stored, new = np.load(FIXTURES / name), np.load(tmp_path / name)
    matrices = [scipy.sparse.load_npz(folder / name).toarray() for folder in (FIXTURES, tmp_path)]
    assert matrices[1] == near(matrices[0], error)
    for key in stored:
        assert new[key].dtype == stored[key].dtype, key
        if key not in ("indptr", "indices", "data"):
            is_sampled = stored[key].dtype.kind == "f" and key not in ("areas", "centroids", "normals")
            assert new[key].tolist() == (pytest.approx(stored[key], abs=error, rel=0.05) if is_sampled else
                                         near(stored[key], 1e-12) if stored[key].dtype.kind == "f" else
                                         stored[key].tolist()), key


def assert_has_all_of(new, stored):
    assert type(new) is type(stored)
    for key in stored if isinstance(stored, dict) else ():
        assert_has_all_of(new[key], stored[key])


def test_the_report_keeps_its_keys(tmp_path):
    run("factors", BOX, "--transport", "host", "--context", "egl", "--resolution", 8, "--samples", 1,
        "-o", tmp_path / "f.npz", "--report", tmp_path / "report.json")
    stored, new = (json.loads(path.read_text()) for path in (FIXTURES / "report-1.json", tmp_path / "report.json"))
    assert_has_all_of(new, stored)
    for key in ("version", "engine", "transport", "reduce", "ids", "context", "patches", "views", "resolution"):
        assert new[key] == stored[key]


def test_the_doctor_keeps_its_keys():
    stored, new = json.loads((FIXTURES / "doctor-1.json").read_text()), json.loads(run("doctor", "--json").stdout)
    assert new["version"] == stored["version"]
    for api in (lambda findings: findings["opencl"], lambda findings: findings["opengl"]["egl"]):
        assert_has_all_of(api(new), api(stored))
        assert_has_all_of(api(new)["devices"][0], api(stored)["devices"][0])
    for path, old in zip(new["paths"][:2], stored["paths"][:2], strict=True):
        assert_has_all_of(path, old)
    assert_has_all_of(*(next(path for path in findings["paths"] if path.get("reduce") == "openmp")
                        for findings in (new, stored)))
