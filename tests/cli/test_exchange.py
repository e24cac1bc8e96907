"""Hottel's total exchange factors."""

import json

import numpy as np
import pytest
import scipy.sparse
import shapes
from conftest import ADJACENT, INPUTS, OPPOSITE, assert_refused, near, run, table

CUBE = INPUTS / "bom-crlf.obj"
HEADER = "name,emissivity,specular,transmittance\n"


@pytest.fixture
def command(write, tmp_path):
    return lambda lines, *words: ("factors", *words, "--surfaces", write("s.csv", HEADER + lines), "--exchange",
                                  "--engine", "embree", "--report", tmp_path / "report.json")


def error_in(folder):
    return json.loads((folder / "report.json").read_text())["error_estimate"]


def test_walls_that_only_reflect(command, tmp_path):
    result = table(*command("floor,0.6\nceiling,0.3\n*,0\n", CUBE, "--tolerance", 1e-8))
    exact = 1 / (1 / 0.6 + 1 / 0.3 - 2 + 2 / (1 + OPPOSITE))
    assert [result["floor", "ceiling"], result["floor", "floor"]] == near([exact, 0.6 - exact], 1e-8)
    assert result.column("west") == [0] * 6 and result["west", "floor"] == 0
    assert error_in(tmp_path) <= 1e-8


def test_what_escapes_has_its_factor(command, write):
    result = table(*command("*,0.5\n", write("s.obj", shapes.parallel()), "--tolerance", 1e-8))
    assert result["a", "escaped"] == near(0.5 * (1 - OPPOSITE) / (1 - 0.5 * OPPOSITE), 1e-8)


@pytest.mark.parametrize("more", [("--tolerance", 1e-2), ("--samples", 64, "--enforce")])
def test_a_sheet_that_mirrors_and_passes_between_infinite_plates(command, write, tmp_path, more):
    sheet = write("sheet.obj", shapes.level("sheet", (0, 1), (0, 1), 0.5, False))
    lines = "floor,0.5,0.2\nceiling,1\nsheet,0.2,0.1,0.5\n*,0,1\n"
    result = table(*command(lines, CUBE, sheet, "--two-sided=sheet", *more))
    exact = np.array([0.5 * 0.5, 0.5 * 0.2]) / (1 - 0.5 * 0.3)
    assert [result["floor", "ceiling"], result["floor", "sheet"]] == near(exact, min(error_in(tmp_path), 3e-3))
    assert error_in(tmp_path) <= 1e-2
    assert result["ceiling", "floor"] == near(result["floor", "ceiling"], 1e-10 if "--enforce" in more else 5e-3)


def test_many_rows_take_random_walks(command, tmp_path):
    """Only the floor reflects, so nothing is reflected twice."""
    run(*command("floor,0.2\n*,1\n", CUBE, "--by", "patch", "--patch-size", 0.053, "--resolution", 8,
                 "--samples", 2, "-o", tmp_path / "x.npz"))
    matrix, names = scipy.sparse.load_npz(tmp_path / "x.npz"), np.load(tmp_path / "x.npz")["names"]
    floor, ceiling = (np.char.startswith(names, name) for name in ("floor", "ceiling"))
    assert len(names) > 2048 and matrix.nnz < len(names) * 400
    assert np.ravel(matrix.sum(axis=1)) == near(np.where(floor, 0.2, 1), 0.01)
    assert matrix[ceiling][:, floor].sum() / ceiling.sum() == near(0.2 * OPPOSITE, 2e-3)
    places = (np.arange(19) + 0.5) / 19
    returned = np.mean([shapes.from_point((-x, 1 - x), (-y, 1 - y)) ** 2 for x in places for y in places])
    assert matrix[ceiling][:, ceiling].sum() / ceiling.sum() == near(0.8 * returned, 2e-3)
    assert matrix[floor][:, ~floor & ~ceiling].sum() / floor.sum() == near(0.2 * 4 * ADJACENT, 1e-3)
    assert 1e-3 < error_in(tmp_path) < 0.3


def test_it_needs_the_surfaces_and_the_whole_matrix(command):
    assert_refused(("factors", CUBE, "--exchange"), "--surfaces")
    assert_refused(command("*,1\n", CUBE, "--rows", "0:2"), "whole matrix")
