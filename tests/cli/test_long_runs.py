"""Signals, checkpoints and full disks."""

import os
import resource
import signal
import struct
import subprocess
import time
import zlib

import pytest
from conftest import INPUTS, PROGRAM, assert_refused, run
from weather import epw

CUBE = INPUTS / "bom-crlf.obj"
PATCHES = ("--by", "patch", "--max-edge", 0.1)
QUICK = (CUBE, "--by", "object", "--engine", "embree", "--resolution", 32, "--samples", 48)


def start(*words):
    return subprocess.Popen([PROGRAM, *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))


def wait_until(process, condition):
    while not condition():
        assert process.poll() is None, "the run ended too soon"
        time.sleep(0.002)


def size_of(file):
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("step", ["computing", "writing"])
def test_a_signal_leaves_the_old_output_and_nothing_else(tmp_path, write, number, step):
    output = write("out/f.mtx", "old")
    mark = tmp_path / "checkpoint"
    if step == "computing":
        process = start("factors", CUBE, *PATCHES, "--samples", 10**5, "-o", output, "--checkpoint", mark)
        wait_until(process, mark.exists)
    else:
        process = start("factors", CUBE, "--by", "patch", "--max-edge", 0.04, "--samples", 1, "--resolution", 24,
                        "-o", output)
        wait_until(process, lambda: any(size_of(file) for file in output.parent.glob(".*")))
    process.send_signal(number)
    assert process.wait() == -number
    assert os.listdir(output.parent) == ["f.mtx"] and output.read_text() == "old"


@pytest.mark.parametrize("engine, command", [("embree", "factors"), ("ray", "sky"), ("raster", "factors")])
def test_a_killed_run_resumes_to_the_same_bytes(tmp_path, engine, command):
    mark = tmp_path / "checkpoint"
    # The effort doubles until the run outlasts its first save, whatever the machine.
    for doublings in range(20):
        words = (command, CUBE, *PATCHES, "--engine", engine, "--resolution", 32, "--samples", 3 << doublings)
        mark.unlink(missing_ok=True)
        process = start(*words, "--checkpoint", mark, "-o", tmp_path / "resumed.npz")
        while process.poll() is None and size_of(mark) < 1000:
            time.sleep(0.002)
        process.kill()
        process.wait()
        run(*words, "-o", tmp_path / "unbroken.npz")
        done = run(*words, "--checkpoint", mark, "-o", tmp_path / "resumed.npz")
        assert (tmp_path / "resumed.npz").read_bytes() == (tmp_path / "unbroken.npz").read_bytes()
        if "rows came from" in done.stderr and "\n600 rows came from" not in done.stderr:
            return
    pytest.fail("no run was killed halfway")


def keep_rows(checkpoint, count):
    """Cuts a finished checkpoint down to what a run that was killed after so many rows would have left."""
    header, _, blocks = checkpoint.read_bytes().partition(b"\n\n")
    rows = b""
    while blocks:
        size, = struct.unpack_from("<Q", blocks)
        engine, path, more = blocks[12:12 + size].split(b"\n", 2)
        rows, blocks = rows + more, blocks[12 + size:]
    block = b"\n".join([engine, path, rows[:count * (36 + 12 * struct.unpack_from("<I", rows)[0])]])
    checkpoint.write_bytes(header + b"\n\n" + struct.pack("<QI", len(block), zlib.crc32(block)) + block)


@pytest.mark.parametrize("engine, flags", [("embree", ["--hourly"]), ("ray", ["--grid", 1]),
                                           ("raster", ["--no-reflections", "--memory-budget", "20K"])])
def test_the_sun_resumes_to_the_same_bytes(tmp_path, write, engine, flags):
    mark = tmp_path / "checkpoint"
    words = ("sky", INPUTS / "courtyard.city.json", "--epw", write("day.epw", epw()), "--engine", engine,
             "--resolution", 2, "--samples", 2, *flags, "--checkpoint", mark, "-o")
    assert "came from" not in run(*words, tmp_path / "unbroken.npz").stderr
    keep_rows(mark, 7)
    assert "\n7 rows came from" in run(*words, tmp_path / "resumed.npz").stderr
    assert (tmp_path / "resumed.npz").read_bytes() == (tmp_path / "unbroken.npz").read_bytes()


def test_another_sun_is_refused(tmp_path, write):
    words = ("sky", CUBE, "--resolution", 2, "--no-reflections", "--checkpoint", tmp_path / "checkpoint", "--epw")
    day = write("day.epw", epw())
    run(*words, day)
    for flags, piece in [([write("dull.epw", epw(direct=599))], "weather"), ([day, "--hours", "9:17"], "weather"),
                         ([day, "--north", 5], "dome"), ([day, "--albedo", 0.3], "albedo"),
                         ([day, "--sky-model", "uniform"], "sky-model"),
                         ([day, "--transmittance", "floor=0.5"], "transmittance")]:
        assert_refused([*words, *flags], "other settings", f"not '{piece}: ")


def test_a_damaged_end_is_computed_again(tmp_path):
    mark = tmp_path / "checkpoint"
    expected = run("factors", *QUICK, "-o", "-", "--checkpoint", mark).stdout
    whole = mark.read_bytes()
    for damaged in (whole[:-1], whole[:10], b"", whole[:-9] + b"?" + whole[-8:], whole + b"\0" * 30):
        mark.write_bytes(damaged)
        assert run("factors", *QUICK, "-o", "-", "--checkpoint", mark).stdout == expected
        assert mark.read_bytes() == whole
    assert "6 rows came from" in run("factors", *QUICK, "--checkpoint", mark).stdout


def test_another_job_is_refused(tmp_path, write):
    mark = tmp_path / "checkpoint"
    run("factors", *QUICK, "--checkpoint", mark)
    saved = mark.read_bytes()
    for words, piece in [
        (("factors", INPUTS / "outward.obj", *QUICK[1:]), "another scene"),
        (("factors", *QUICK, "--seed", 1), "seed: 1"),
        (("factors", *QUICK[:-1], 49), "samples: 49"),
        (("factors", *QUICK, "--flip=floor"), "'flip: "),
        (("factors", *QUICK, "--rows", "1:"), "rows"),
        (("sky", *QUICK), "sky"),
    ]:
        assert_refused([*words, "--checkpoint", mark], "this checkpoint", piece)
    assert mark.read_bytes() == saved
    for content, piece in [("my thesis", "not a checkpoint"), ("nusselt checkpoint 2\n", "later")]:
        assert_refused(["factors", *QUICK, "--checkpoint", write("other", content)], piece)
        assert (tmp_path / "other").read_text() == content
    assert_refused(["factors", *QUICK, "--checkpoint", tmp_path / "f.csv", "-o", tmp_path / "f.csv"], "twice")


def test_a_checkpoint_knows_its_patch_size(tmp_path):
    words = ("factors", *QUICK, "--checkpoint", tmp_path / "checkpoint")
    run(*words, "--patch-size", 0.5)
    assert "6 rows came from" in run(*words, "--patch-size", 0.5).stdout
    assert_refused([*words, "--patch-size", 0.25], "this checkpoint", "patch-size: 0.25")
    assert_refused(words, "this checkpoint", "more settings")


def test_a_checkpoint_in_use_is_refused(tmp_path):
    words = ("factors", CUBE, *PATCHES, "--samples", 10**5, "--checkpoint", tmp_path / "checkpoint")
    process = start(*words)
    try:
        wait_until(process, lambda: size_of(tmp_path / "checkpoint"))
        assert_refused(words, "another run")
    finally:
        process.kill()


@pytest.mark.parametrize("flag, name", [("-o", "f.npz"), ("-o", "f.csv"), ("-o", "f.mtx"), ("--checkpoint", "c")])
def test_a_full_disk_keeps_the_old_output(tmp_path, write, flag, name):
    old = write(name, "old" if flag == "-o" else "")
    done = run("factors", CUBE, *PATCHES, "--samples", 1, "--resolution", 16, "--engine", "embree", flag, old,
               status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)))
    assert f"cannot write {old}: File too large" in done.stderr
    assert os.listdir(tmp_path) == [name] and (flag != "-o" or old.read_text() == "old")
