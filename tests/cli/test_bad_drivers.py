"""The command and its doctor on machines that lack drivers, or have bad ones."""

import json
import os
import re
import subprocess
import time

import pytest
from conftest import ADJACENT, INPUTS, OPPOSITE, PROGRAM, QUICK, ROOT, Table, assert_cube, near, run

LAYER = os.environ.get("NUSSELT_TEST_LAYER", str(ROOT / "build" / "tests" / "libnusselt_test_layer.so"))
CUBE = INPUTS / "bom-crlf.obj"
# One thread makes this worth a GPU.
LARGE = ("--by", "object", "--resolution", 64, "--samples", 64, "--threads", 1)
WRONG_CODE = {"kind": "edit_code", "old_code": "approach < 0.0f", "new_code": "approach > 0.0f"}
SLOW_GPU = {"poses_as_gpu": True, "kind": "slow_launch", "kernel": "trace", "limit": 500}
NO_BUILD = {"kind": "edit_code", "old_code": "#define NOTHING", "new_code": "#define NOTHINK"}


@pytest.fixture
def driver(tmp_path):
    """Gives the environment for a faulty driver, and sees to it that the fault fired."""
    log = tmp_path / "fired"
    yield lambda **control: os.environ | {
        "OPENCL_LAYERS": LAYER,
        "NUSSELT_LAYER": json.dumps(control),
        "NUSSELT_LAYER_LOG": str(log),
        "NUSSELT_CACHE_DIR": str(tmp_path / "cache"),
    }
    assert log.exists()


def without(tmp_path, *apis):
    environment = dict(os.environ)
    (tmp_path / "nothing").mkdir(exist_ok=True)
    if "opencl" in apis:
        environment.pop("OCL_ICD_FILENAMES", None)
        environment["OCL_ICD_VENDORS"] = str(tmp_path / "nothing")
    if "opengl" in apis:
        environment.pop("DISPLAY", None)
        environment["__EGL_VENDOR_LIBRARY_FILENAMES"] = str(tmp_path / "nothing" / "absent.json")
    return environment


@pytest.mark.parametrize(
    "fault, cause",
    [
        ({"kind": "refuse_launch", "after": 4}, "CL_OUT_OF_RESOURCES"),
        ({"kind": "drop_launch", "kernel": "trace"}, "stale"),
        (WRONG_CODE, "self-test"),
        (NO_BUILD, "NOTHING"),
    ],
)
def test_auto_is_right_and_a_named_path_fails(tmp_path, driver, fault, cause):
    environment = driver(poses_as_gpu=True, **fault)
    done = run("factors", CUBE, *LARGE, "-o", "-", "--report", tmp_path / "r.json", env=environment)
    assert_cube(Table(done.stdout))
    report = json.loads((tmp_path / "r.json").read_text())
    assert report["engine"] == "embree" and cause in " ".join(report["fallbacks"]) and cause in done.stderr

    done = run("factors", CUBE, *LARGE, "--engine", "ray", "-o", tmp_path / "f.csv", env=environment, status=3)
    assert cause in done.stderr and not (tmp_path / "f.csv").exists()


def report_of_auto(tmp_path, environment):
    done = run("factors", CUBE, *LARGE, "-o", "-", "--report", tmp_path / "r.json", env=environment)
    assert_cube(Table(done.stdout))
    return json.loads((tmp_path / "r.json").read_text())


def test_auto_leaves_a_slow_gpu_and_remembers(tmp_path, driver):
    environment = driver(**SLOW_GPU)
    first = report_of_auto(tmp_path, environment)
    assert first["engine"] == "embree" and "the rest went to 1 core" in " ".join(first["fallbacks"])
    # A core that is known to be fast would be done before any GPU had started.
    speeds = tmp_path / "cache/speeds.txt"
    speeds.write_text("".join(line for line in speeds.read_text().splitlines(True) if "embree" not in line))
    second = report_of_auto(tmp_path, environment)
    assert second["engine"] == "embree" and "measured" in second["choice"] and not second["fallbacks"]


def test_auto_tries_another_gpu(tmp_path, driver):
    environment = driver(**SLOW_GPU) | {"POCL_DEVICES": "pthread pthread"}
    # The CPU is known to be slower still.
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/speeds.txt").write_text(f"nusselt speeds 1\n0.01 {int(time.time())} embree on 1 core\n")
    assert "the rest went to GPU 1" in " ".join(report_of_auto(tmp_path, environment)["fallbacks"])


@pytest.mark.parametrize("kind", ["drop_launch", "halve_launch"])
def test_lost_pairs_are_integrated_again(tmp_path, driver, kind):
    words = ("factors", CUBE, "--by", "object", "--tolerance", "1e-6", "--engine", "ray", "-o", "-")
    done = run(*words, env=driver(kind=kind, kernel="integrate", after=1, times=1))
    assert_cube(Table(done.stdout))
    assert Table(done.stdout).column("floor") == near([0, OPPOSITE] + [ADJACENT] * 4, 1e-6)
    assert "stale" in done.stderr
    assert "stale" in run(*words, env=driver(kind=kind, kernel="integrate"), status=3).stderr


def test_wrong_code_does_not_stay_in_the_cache(tmp_path, driver):
    done = run("factors", CUBE, "--engine", "ray", env=driver(poses_as_gpu=True, **WRONG_CODE), status=3)
    assert "self-test" in done.stderr and not list(tmp_path.glob("cache/*.bin"))
    assert_cube(Table(run("factors", CUBE, *LARGE, "--engine", "ray", "-o", "-", env=driver(poses_as_gpu=True)).stdout))
    assert list(tmp_path.glob("cache/*.bin")), "right code is kept"


@pytest.mark.parametrize(
    "missing, refused", [(["opencl"], ["ray"]), (["opengl"], ["raster"]), (["opencl", "opengl"], ["ray", "raster"])]
)
def test_what_is_left_is_used(tmp_path, missing, refused):
    environment = without(tmp_path, *missing)
    assert_cube(Table(run("factors", CUBE, *LARGE, "-o", "-", env=environment).stdout))
    for engine in ("ray", "raster"):
        done = run("factors", CUBE, "--samples", 1, "--engine", engine, env=environment, status=3 * (engine in refused))
        assert ("error: there is no Open" in done.stderr) == (engine in refused)


def doctor(environment, *words):
    return json.loads(run("doctor", "--json", *words, env=environment).stdout)


def test_doctor_with_no_driver(tmp_path):
    environment = without(tmp_path, "opencl", "opengl")
    findings = doctor(environment)
    assert [(path["engine"], path["status"]) for path in findings["paths"]] == [("embree", "ok")]
    assert findings["version"] == 1 and "no OpenCL device" in findings["opencl"]["reason"]
    advice = run("doctor", env=environment).stdout.split("Advice")[1]
    assert "pocl-opencl-icd" in advice and "libegl-mesa0" in advice


def test_doctor_shows_pairs_and_channel_orders(driver):
    environment = driver(channel_of_byte=[2, 1, 0, 3], shares_textures=True)
    environment.pop("DISPLAY", None)
    findings = doctor(environment)
    assert findings["opengl"]["egl"]["devices"] and findings["opencl"]["devices"]
    paths = {(p["transport"], p["reduce"]): p for p in reversed(findings["paths"]) if p["engine"] == "raster"}
    assert paths["host", "openmp"]["channel_order"] == "RGBA"
    shared = paths["gl-sharing", "opencl"]
    assert (shared["reported_channel_order"], shared["channel_order"]) == ("RGBA", "BGRA")
    assert {path["status"] for path in findings["paths"]} <= {"ok", "unavailable"}
    assert paths["host", "opencl"]["channel_order"] == "BGRA"


@pytest.mark.parametrize("kind, status", [("crash", "crashed"), ("hang", "hung")])
def test_doctor_outlives_a_driver(tmp_path, driver, kind, status):
    environment = without(tmp_path, "opengl") | {k: v for k, v in driver(kind=kind).items() if k not in os.environ}
    findings = doctor(environment, "--timeout", 10)
    assert {path["engine"]: path["status"] for path in findings["paths"]} == {"embree": "ok", "ray": status}
    assert "Update it" in findings["advice"][-1]


def test_what_a_driver_prints_stays_out_of_the_table(driver):
    environment = driver(shares_textures=True, flat_texture_rows=4096)
    done = run("factors", CUBE, "--by", "object", *QUICK, "--transport", "gl-sharing", "-o", "-", env=environment)
    assert_cube(Table(done.stdout))
    for noise in ("target = ", "not supported"):
        assert noise in done.stderr and noise not in done.stdout


def test_an_old_loader_will_do():
    """ROCm 5's ends at OpenCL 2.2, and others at 1.2."""
    symbols = subprocess.check_output(["objdump", "-T", PROGRAM], text=True)
    assert max(re.findall(r"OPENCL_(\d\.\d)", symbols)) == "1.2"


def test_a_driver_that_does_not_load_is_not_called_missing(tmp_path):
    environment = without(tmp_path, "opencl", "opengl")
    (tmp_path / "nothing" / "maker.icd").write_text("libmakers-opencl.so.1\n")
    findings = doctor(environment)
    refusal = run("factors", CUBE, "--engine", "ray", env=environment, status=3).stderr
    for text in (findings["opencl"]["reason"], findings["advice"][0], refusal):
        assert "maker.icd does not load" in text and "libmakers-opencl.so.1" in text and "no driver" not in text


def test_doctor_finds_wrong_code_in_any_kernel(tmp_path, driver):
    wrong = driver(kind="edit_code", old_code="hit->passed *=", new_code="hit->passed *= 0.5f +", hides_doubles=True)
    findings = doctor(without(tmp_path, "opengl") | {k: v for k, v in wrong.items() if k not in os.environ})
    cpu, opencl = findings["paths"]
    assert set(cpu["kernels"].values()) == {"ok"}
    assert opencl["kernels"] == {
        "shade": "failed", "specular": "failed", "pairs": "unavailable", "product": "unavailable", "matrix": "ok"
    }
    assert opencl["status"] == "failed" and opencl["reason"].startswith("shade: the self-test")
    assert "Update it" in findings["advice"][-1]
