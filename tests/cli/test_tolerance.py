"""--tolerance on the host and in OpenCL, against closed forms. With -s, the errors are printed."""

import json
import random

import pytest

import shapes
from conftest import ADJACENT, INPUTS, OPPOSITE, ROOT, assert_refused, near, table
from shapes import UNIT, level, parallel, perpendicular, upright

STRIP = ((0, 10), (0, 0.1))
CORNERS = [(1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1)]
SIDES = {"a": (0, 2, 1), "b": (0, 1, 3), "c": (0, 3, 2), "d": (1, 2, 3)}
OPEN = {
    "squares": (parallel(), OPPOSITE),
    "close": (parallel(distance=0.01), 0.9804166029),
    "far": (parallel(distance=10), 0.0031620568),
    "strips": (parallel(*STRIP, *STRIP), 0.0467083533),
    "offset": (parallel(other_x=(0.5, 3.5), other_y=(1, 3), distance=2), 0.1185767500),
    "edge": (perpendicular(1, 1, 1), ADJACENT),
    "unequal": (perpendicular(1, 2, 0.5), 0.0786502705),
    "strip": (perpendicular(10, 0.1, 1), 0.4706004156),
    "straddling": (level("a", UNIT, (-1, 1), 0, True) + upright("b", UNIT, (-1, 1)), ADJACENT / 2),
    "tetrahedron": ("".join(shapes.face(n, [CORNERS[i] for i in side]) for n, side in SIDES.items()), 1 / 3),
}


def fenced(place, height):
    return parallel() + upright("fence", (-9, 9), (0, height), place), shapes.past_fence(place, height)


SHADED = {
    "shapiro": (shapes.shapiro(0.75), 0.1156206021),
    "midway": (shapes.shapiro(0.5), 0.0995062946),
    "touching": fenced(0.4, 0.5),
    "nearly_closed": fenced(0.7, 0.98),
}


@pytest.fixture(params=[("embree", "openmp"), ("ray", "opencl")], ids=lambda pair: pair[1])
def integrate(request, write, tmp_path):
    def compute(scene, tolerance, *words, by="object"):
        file = write("scene.obj", scene) if isinstance(scene, str) else scene
        words += ("--tolerance", tolerance, "--engine", request.param[0], "--report", tmp_path / "report.json")
        result = table("factors", file, "--by", by, *words)
        result.report = json.loads((tmp_path / "report.json").read_text())
        assert (result.report["engine"], result.report["reduce"]) == ("contour", request.param[1])
        return result

    return compute


def test_unobstructed_pairs(integrate):
    errors = {name: abs(integrate(scene, 1e-7)["a", "b"] - exact) for name, (scene, exact) in OPEN.items()}
    print(f"\nunobstructed: {max(errors.values()):.1e}")
    assert max(errors.values()) < 1e-7, errors


def test_points_under_rectangles(integrate, write):
    origin = write("origin.txt", "0 0 0 0 0 1\n")
    for side, exact in [(UNIT, 0.1385316060), ((-0.5, 0.5), 0.2394564705), ((-1, 1), 0.5541264240)]:
        result = integrate(level("b", side, side, 1, False), 1e-7, "--sensors", origin)
        assert result.column("b") == [near(exact, 1e-9)]


def test_obstructed_pairs_in_both_directions(integrate):
    errors = {}
    for name, (scene, exact) in SHADED.items():
        result = integrate(scene, 1e-5)
        errors[name] = max(abs(result["a", "b"] - exact), abs(result["b", "a"] - exact))
    print(f"\nobstructed: {max(errors.values()):.1e}")
    assert max(errors.values()) < 1e-5, errors


def test_the_estimate_is_honest(integrate):
    draw = random.Random(1)
    fences = [fenced(draw.uniform(0.05, 0.95), draw.uniform(0.05, 0.95)) for _ in range(6)]
    honest = []
    for scene, exact in [*OPEN.values(), *SHADED.values(), *fences]:
        for tolerance in (1e-3, 1e-5):
            result = integrate(scene, tolerance, "--rows", "0:1")
            assert result.report["error_estimate"] <= tolerance
            # The closed forms are given to ten places.
            honest.append(abs(result["a", "b"] - exact) <= result.report["error_estimate"] + 1e-10)
    print(f"\nhonest: {sum(honest)} of {len(honest)}")
    assert all(honest)


def test_curved_shapes_converge_with_the_square_of_the_edge(integrate, write):
    origin = write("origin.txt", "0 0 0 0 0 1\n")

    def to_sphere(n):
        return integrate(shapes.sphere("b", 1, n // 2, height=2), 1e-7, "--sensors", origin).column("b")[0]

    for name, factor, exact in [
        ("discs", lambda n: integrate(shapes.discs(1, n), 1e-7)["a", "b"], 0.3819660113),
        ("unequal discs", lambda n: integrate(shapes.discs(0.5, n), 1e-7)["a", "b"], 0.4688711259),
        ("sphere", to_sphere, 0.25),
    ]:
        coarse, fine = (abs(factor(n) - exact) for n in (24, 48))
        print(f"\n{name}: {coarse:.1e}, {fine:.1e}")
        assert coarse / fine == near(4, 0.5)


def test_concentric_spheres(integrate):
    # Meshes of one shape have the true ratio of areas, so nothing is left to converge.
    result = integrate(shapes.sphere("a", 1, 4) + shapes.sphere("b", 2, 4, inward=True), 1e-4)
    assert [result["a", "b"], result["b", "a"], result["b", "b"]] == near([1, 0.25, 0.75], 1e-4)


def test_a_speck_that_no_ray_would_hit_gets_its_factor(integrate):
    speck = (0, 1e-3)
    result = integrate(level("a", speck, speck, 0, True) + level("b", speck, speck, 100, False), 1e-4)
    assert result["a", "b"] == pytest.approx(1e-6 / 3.14159265359 / 100**2, rel=1e-4)


def test_a_shaded_factor_lies_between_zero_and_the_open_one(integrate):
    unshaded = integrate(parallel(), 1e-2)["a", "b"]
    # By symmetry half a plate takes half. The others take or leave far less than the tolerance.
    for width, exact in [(1e-4, OPPOSITE), (0.5, OPPOSITE / 2), (0.999, 0)]:
        shaded = integrate(parallel() + level("plate", (0, width), UNIT, 0.5, False), 1e-2)["a", "b"]
        assert 0 <= shaded <= unshaded and shaded == near(exact, 1e-2)
    assert integrate(parallel() + level("plate", UNIT, UNIT, 0.5, False), 1e-2)["a", "b"] == 0


def test_a_furnished_room_agrees_with_rays(integrate):
    result = integrate(ROOT / "scenes" / "study.obj", 1e-3, by="face")
    rays = table("factors", ROOT / "scenes" / "study.obj", "--engine", "embree", "--samples", "256")
    assert result.column("escaped") == near(rays.column("escaped"), 2e-3)
    for name in result.names:
        assert result.column(name) == near(rays.column(name), 2e-3)


def test_mirrors_stand_for_the_rest_of_the_scene(integrate):
    half, quarter = (0, 0.5), (0.25, 0.5)
    scene = parallel(half, half, half, half)
    assert integrate(scene, 1e-7, "--symmetry", "x=0.5,y=0.5")["a", "b"] == near(OPPOSITE, 1e-7)
    result = integrate(scene + level("below", quarter, quarter, 0.75, False), 1e-5, "--symmetry", "x=0.5,y=0.5")
    assert [result["a", "b"], result["a", "below"]] == near([0.1156206021, 0.0842042936], 1e-5)


@pytest.mark.parametrize("engine", ["raster", "ray", "embree"])
def test_mirrors_with_sampling(engine, write):
    scene = write("half.obj", parallel((0, 0.5), UNIT, (0, 0.5), UNIT))
    words = ("--by", "object", "--symmetry", "x=0", "--engine", engine, "--resolution", "64", "--samples", "64")
    assert table("factors", scene, *words)["a", "b"] == near(OPPOSITE)


def test_rows_that_miss_the_tolerance_are_named(integrate, write):
    # Rounding alone is more than this for the first sensor. The second looks away.
    sensors = write("sensors.txt", "0 0 0 0 0 1\n0 0 0 0 0 -1\n")
    result = integrate(level("b", (-1, 1), (-1, 1), 1, False), 1e-12, "--sensors", sensors)
    assert result.report["error_estimate"] > 1e-12
    early, final = [line for line in result.warnings if "tolerance" in line]
    assert "cannot reach" in early and "rounding" in early
    assert [name in final for name in result.names] == [True, False]


def test_thin_wires_hide_no_error(write):
    # Fine, even strips midway between the plates hide their own share of the plane.
    wires = "".join(level("wires", (i / 40 + 0.01, i / 40 + 0.0101), (-9, 9), 0.5, False) for i in range(-400, 440))
    result = table("factors", write("wires.obj", parallel() + wires), "--by", "object", "--rows", "0:1",
                   "--tolerance", "1e-4")
    assert result["a", "b"] == near(OPPOSITE * (1 - 0.004), 1e-4)


def test_nothing_escapes_from_a_closed_room_after_enforcement(integrate):
    assert integrate(INPUTS / "bom-crlf.obj", 1e-4, "--enforce").column("escaped") == [0] * 6
    room = shapes.sphere("a", 1, 4) + shapes.sphere("b", 2, 5, inward=True)
    assert set(integrate(room, 1e-3, "--enforce", by="face").column("escaped")) == {0}


def test_a_tolerance_for_the_sky():
    result = table("sky", INPUTS / "open-box.obj", "--by", "object", "--rows", "0:1", "--tolerance", "1e-3")
    assert result.column("sky_view_factor") == [near(OPPOSITE, 1e-3)]
    assert_refused(["sky", INPUTS / "open-box.obj", "--tolerance", "1e-3", "--transmittance", "*=0.5"], "--tolerance")


def test_sensors_far_from_the_middle_keep_their_precision_or_get_a_warning():
    words = ("factors", INPUTS / "far-sensor.obj", "--by", "object", "--sensors", INPUTS / "far-sensor.txt")
    assert table(*words).column("sill")[1] == near(0.70709, 5e-4)
    assert table(*words, "--tolerance", "1e-5").column("sill")[1] == near(0.70709, 2e-5)
    assert "too near to other faces" in " ".join(table(*words, "--engine", "embree").warnings)


def test_hemicubes_have_no_bias_under_a_low_panel(write):
    scene = write("shelf.obj", level("a", (0, 4), (0, 4), 0, True) + level("b", (1, 3), (1, 3), 0.01, False))
    found = [table("factors", scene, "--by", "object", "--rows", "0:1", "--reduce", "openmp", "--resolution", "4",
                   "--samples", "100", "--seed", seed)["a", "b"] for seed in range(12)]
    assert len(set(found)) > 6 and sum(found) / len(found) == near(0.25, 0.02)


def test_what_makes_no_sense_is_refused():
    cube = ["factors", INPUTS / "bom-crlf.obj"]
    assert_refused([*cube, "--tolerance", "0"], "the tolerance must be from")
    assert_refused([*cube, "--tolerance", "1e-4", "--samples", "4"], "a tolerance sets the effort")
    assert_refused([*cube, "--symmetry", "x=0.5"], "on one side of its plane of symmetry, x = 0.5")
