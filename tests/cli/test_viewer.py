"""nusselt-view, driven by real mouse and key events. It gets an X server of its own."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import numpy
import pytest
from conftest import INPUTS, PROGRAM, ROOT, outside_a_desktop
from PIL import Image
from weather import epw

VIEWER = Path(PROGRAM).with_name("nusselt-view")
PANEL = 340

pytestmark = pytest.mark.skipif(
    not (VIEWER.exists() and shutil.which("xdotool") and shutil.which("Xvfb")), reason="no viewer, xdotool or Xvfb"
)


class Window:
    def __init__(self, folder, environment, words):
        self.folder, self.environment, self.shots = folder, environment, 0
        self.process = subprocess.Popen([VIEWER, "--size", "480x640", *map(str, words)], cwd=folder, env=environment)
        self.id = self.do("search", "--sync", "--onlyvisible", "--name", "^Nusselt:")
        self.do("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id, "mousemove", PANEL + 5, 300)

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.check_output(command, env=self.environment, text=True, timeout=120).strip()

    def wait(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert self.process.poll() is None and time.monotonic() < deadline, self.do("getwindowname", self.id)
            time.sleep(0.05)

    def wait_for_title(self, *pieces):
        self.wait(lambda: all(piece in self.do("getwindowname", self.id) for piece in pieces))

    def stage(self):
        """A screenshot, without the panel and the messages."""
        self.shots += 1
        file = self.folder / f"nusselt-{self.shots}.png"
        self.do("key", "p")
        self.wait(file.exists)
        return numpy.asarray(Image.open(file)).astype(int)[60:, PANEL:]

    def wait_for_change(self, before):
        self.wait(lambda: abs(self.stage() - before).mean() > 2)
        return self.stage()


@pytest.fixture
def open_window(tmp_path):
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp"],
                              stdout=subprocess.PIPE, text=True)
    environment = os.environ | {"DISPLAY": ":" + server.stdout.readline().strip()}
    windows = []
    yield lambda *words: windows.append(Window(tmp_path, environment, words)) or windows[-1]
    for window in windows:
        window.process.kill()
    server.terminate()
    server.wait()


def share_of(picture, colour):
    return (picture == colour).all(axis=2).mean()


def test_a_visit_to_the_box(open_window):
    window = open_window(ROOT / "scenes" / "box.obj", "--max-edge", 0.2, "--resolution", 8, "--refinement", 0)
    window.wait_for_title("box.obj (converged)")
    lit = window.stage()
    assert lit[260, 40, 0] > 2 * lit[260, 40, 2] and lit[260, 440, 2] > 2 * lit[260, 440, 0]

    window.do("mousemove", PANEL + 40, 320, "click", 1)
    window.wait_for_title("left#", "by OpenCL", "converged")
    painted = window.stage()
    # The patch is marked. It sees the far wall, and nothing of its own, which stays grey.
    assert tuple(painted[260, 40]) == (0, 255, 255)
    assert numpy.ptp(painted[120, 40]) == 0 and numpy.ptp(painted[120, 440]) > 30
    window.do("key", "r")
    window.wait_for_title("by OpenMP", "converged")
    assert (window.stage() == painted).all()

    window.do("key", "4")
    assert numpy.ptp(window.stage()[120, 40]) > 30
    window.do("key", "1", "key", "l")
    daylit = window.wait_for_change(painted)
    window.wait(lambda: window.stage().mean() > lit.mean() + 5)

    window.do("key", "3")
    assert share_of(window.stage(), (255, 0, 255)) < 0.001
    window.do("mousemove", 500, 300, "mousedown", 1, "mousemove", 600, 330, "mousemove", 700, 360, "mouseup", 1)
    assert share_of(window.stage(), (255, 0, 255)) > 0.1
    window.do("key", "1")
    orbited = window.wait_for_change(daylit)
    window.do("key", "f", "keydown", "w")
    window.wait_for_change(orbited)
    window.do("keyup", "w", "key", "Escape")
    assert window.process.wait(60) == 0


def test_opening_files_while_it_is_busy(open_window):
    # This would take days.
    window = open_window(ROOT / "scenes" / "box.obj", "--max-edge", 0.5, "--samples", 100_000, "--threads", 1)
    window.wait(lambda: window.stage().mean() > 30)
    window.do("mousemove", 500, 300, "click", 4, "click", 4)
    window.wait_for_title("box.obj (working)")

    window.do("mousemove", 100, 18, "sleep", 0.5, "mousedown", 1, "sleep", 0.5, "mouseup", 1, "sleep", 0.5)
    window.do("type", "--delay", 0, INPUTS / "bad-index.obj")
    window.do("sleep", 0.5, "keydown", "Return", "sleep", 0.5, "keyup", "Return")
    window.wait_for_title("error")
    assert window.stage().mean() > 30


def test_without_a_display_it_says_so():
    done = subprocess.run([VIEWER], env=outside_a_desktop(), capture_output=True, text=True)
    assert done.returncode == 3 and "no window opens" in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_sun_and_sky(open_window, write):
    above = ("--camera=2683001.87,1247001.71,420", "--look-at=2683001.87,1247001.71,408", "--fov", 20)
    window = open_window(INPUTS / "courtyard.city.json", "--epw", write("day.epw", epw()), "--resolution", 16, *above)
    window.wait_for_title("(done)")
    window.do("key", "6")
    picture = window.stage()
    # The roof sees all of the sky, and the yard a fifth.
    assert tuple(picture[260, 80]) == (255, 235, 38) and abs(picture[260, 240] - (31, 87, 151)).max() < 6
    window.do("key", "4")
    assert tuple(window.stage()[260, 80]) == (38, 26, 128), "nothing reflects onto the roof"
    window.do("mousemove", PANEL + 240, 320, "click", 1)
    window.wait_for_title("yard")
