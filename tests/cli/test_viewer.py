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


def test_moving_things_and_baking(open_window, tmp_path):
    window = open_window(ROOT / "scenes" / "box.obj", "--max-edge", 0.2, "--resolution", 8, "--refinement", 0)
    window.wait_for_title("box.obj (converged)")
    still = window.stage()

    def after(*events):
        """The picture once it has changed, and its light has settled."""
        before = window.stage()
        window.do(*events)
        window.wait_for_change(before)
        window.wait_for_title("(converged)", "live by host")
        return window.stage()

    # The tall block takes its shadow along.
    moved = after("key", "m", "mousemove", PANEL + 300, 480, "mousedown", 1, "mousemove", PANEL + 250, 480, "mousemove",
                  PANEL + 150, 480, "mouseup", 1)
    assert moved[390:420, 380:395].mean() > still[390:420, 380:395].mean() + 20

    added = after("key", "n")
    assert share_of(added, (255, 255, 0)) > 0 and added.mean() > moved.mean() + 2
    dragged = after("mousemove", PANEL + 240, 320, "mousedown", 1, "mousemove", PANEL + 150, 320, "mousemove",
                    PANEL + 110, 320, "mouseup", 1)
    assert tuple(dragged[260, 110]) == (255, 255, 0)
    assert dragged[200:300, 30:70].mean() > added[200:300, 30:70].mean() + 5

    daylit = after("key", "l")
    turned = after(*["key", "bracketright"] * 4)
    assert turned[:, 420:].mean() > daylit[:, 420:].mean()

    window.do("key", "g")
    assert share_of(window.wait_for_change(turned), (0, 0, 0)) > 0.02
    window.do("key", "g", "key", "b")
    window.wait((tmp_path / "nusselt-1.glb").exists)
    window.wait_for_title("(converged)")
    assert abs(window.stage() - turned).mean() < 6


def test_the_raster_engine_works_beside_the_window(open_window):
    window = open_window(ROOT / "scenes" / "box.obj", "--max-edge", 0.5, "--resolution", 8, "--refinement", 0,
                         "--transport", "host")
    window.wait_for_title("box.obj (converged)")
    lit = window.stage()
    assert lit[260, 40, 0] > 2 * lit[260, 40, 2]


def test_textures_and_masks(open_window, write, tmp_path):
    Image.fromarray(numpy.uint8([[(255, 0, 0), (0, 0, 255)]])).save(tmp_path / "colours.png")
    Image.fromarray(numpy.uint8([[255], [0]])).save(tmp_path / "holes.png")
    write("card.mtl", "newmtl card\nKd 0.9 0.9 0.9\nmap_Kd colours.png\nmap_d holes.png\n")
    card = write("card.obj", "mtllib card.mtl\nusemtl card\nv 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\n"
                 "vt 0 0\nvt 2 0\nvt 2 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n")
    window = open_window(card, "--max-edge", 9, "--sky", 1, "--camera=0.5,-2,0.5", "--look-at=0.5,0,0.5", "--fov", 40)
    window.wait_for_title("(converged)")
    picture = window.stage()
    assert [picture[150, x].argmax() for x in (75, 185, 295, 405)] == [0, 2, 0, 2]
    assert picture[150, 75, 0] > 100 and (picture[370, 30:450] == picture[0, 0]).all()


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


def test_a_plan_of_daylight(open_window):
    window = open_window(INPUTS / "room" / "scene.obj", "--daylight", "--grid", 0.5, "--grid-offset", 1.2, "--glass",
                         "glass=0.7", "--no-reflections")
    window.wait_for_title("(done)")
    picture = window.stage()
    assert picture[360, 240, 1] > picture[160, 240, 1] + 20, "the window is in the south"
    window.do("mousemove", PANEL + 240, 320, "click", 1)
    window.wait_for_title("sensor:")
