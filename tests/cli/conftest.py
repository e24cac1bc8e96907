"""Runs the nusselt command as a user would. NUSSELT names it; NUSSELT_DATA the folder of real scenes."""

import csv
import io
import math
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
INPUTS = ROOT / "tests" / "inputs"
PROGRAM = os.environ.get("NUSSELT", str(ROOT / "build" / "bin" / "nusselt"))

# Closed forms for unit squares: facing each other at distance one, and at right angles along an edge.
OPPOSITE = 0.1998248957
ADJACENT = 0.2000437761

# Enough for an error under 1e-3 in a cube, and much quicker than the defaults.
QUICK = ("--resolution", "48", "--samples", "144")
EFFORTS = {"raster": QUICK, "ray": ("--resolution", "32", "--samples", "48"), "embree": QUICK}


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write_file


def run(*words, status=0, **options):
    done = subprocess.run([PROGRAM, *map(str, words)], capture_output=True, encoding="utf-8", **options)
    assert done.returncode == status, done.stderr
    return done


def outside_a_desktop():
    """The environment, without what leads to an X or Wayland server."""
    return {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "XDG_RUNTIME_DIR"}


class Table:
    """A CSV result: table[row, column] by name."""

    def __init__(self, text, messages=""):
        self.header, *lines = csv.reader(io.StringIO(text))
        assert all(len(line) == len(self.header) for line in lines)
        self.names = [line[0] for line in lines]
        self.rows = {line[0]: dict(zip(self.header[1:], map(float, line[1:]))) for line in lines}
        assert all(math.isfinite(value) for row in self.rows.values() for value in row.values())
        self.warnings = [line for line in messages.splitlines() if line.startswith("warning: ")]

    def __getitem__(self, key):
        return self.rows[key[0]][key[1]]

    def column(self, name):
        return [self.rows[row][name] for row in self.names]


def table(*words):
    done = run(*words, "-o", "-")
    return Table(done.stdout, done.stderr)


def factors(scene, *words, by="object"):
    return table("factors", scene, "--by", by, *QUICK, *words)


def near(value, error=1e-3):
    return pytest.approx(value, abs=error)


def assert_cube(result, names=("floor", "ceiling", "south", "north", "west", "east")):
    """The names come in opposite pairs."""
    for i, row in enumerate(names):
        assert result[row, "area"] == near(1, 1e-6)
        assert result[row, "escaped"] < 1e-6 and result[row, "backface"] < 1e-6
        for j, column in enumerate(names):
            assert result[row, column] == (0 if i == j else near(OPPOSITE if i // 2 == j // 2 else ADJACENT))


def assert_refused(words, *pieces, status=2):
    done = run(*words, status=status)
    assert done.stdout == ""
    for piece in pieces:
        assert piece in done.stderr


def data_file(name):
    path = Path(os.environ.get("NUSSELT_DATA", ROOT.parent / "shared" / "data")) / name
    if not path.exists():
        pytest.skip(f"{name} is not here; set NUSSELT_DATA")
    return path
