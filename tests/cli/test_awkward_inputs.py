"""Each file of tests/inputs stands for a kind of fault, and has one right result."""

import pytest
from conftest import ADJACENT, EFFORTS, INPUTS, OPPOSITE, QUICK, assert_cube, assert_refused, near, table


@pytest.fixture(params=EFFORTS)
def engine(request):
    return request.param


@pytest.fixture
def factors(engine):
    return lambda scene, by="object": table("factors", scene, "--by", by, "--engine", engine, *EFFORTS[engine])


@pytest.mark.parametrize("name", ["bom-crlf.obj", "RELATIVE.OBJ", "map-coordinates.obj"])
def test_cubes(factors, name):
    result = factors(INPUTS / name)
    assert result.header == "name area floor ceiling south north west east escaped backface".split()
    assert_cube(result)
    assert result.warnings == []


def test_groups_and_materials_that_come_back(factors):
    scene = INPUTS / "groups-revisited.obj"
    result = factors(scene)
    assert result.names == ["walls", "floor", "ceiling"]
    assert result["walls", "area"] == 4
    assert result["walls", "walls"] == near(0.5999124479)
    assert result["floor", "walls"] == near(0.8001751043)
    assert len(result.warnings) == 1 and "absent.mtl" in result.warnings[0]

    result = factors(scene, by="face")
    assert result.names == ["walls:1", "floor", "walls:2", "walls:3", "ceiling", "walls:4"]
    assert result["floor", "ceiling"] == near(OPPOSITE)

    result = factors(scene, by="material")
    assert list(zip(result.names, result.column("area"))) == [("brick", 3), ("wood", 1), ("plaster", 2)]
    assert result["wood", "brick"] == near(0.6001313282)


def test_concave_face(factors):
    result = factors(INPUTS / "concave.obj")
    assert result["ell", "area"] == near(0.75, 1e-12)
    assert result["ell", "ceiling"] == near(OPPOSITE)
    assert result["ceiling", "ell"] == near(0.1498686718)
    assert result["ceiling", "quarter"] == near(0.0499562239)
    assert max(result.column("escaped")) < 1e-6
    assert result.warnings == []


def test_warped_face(factors):
    result = factors(INPUTS / "warped-quad.obj")
    assert result["floor", "ceiling"] == near(0.1880489372)
    assert max(result.column("escaped") + result.column("backface")) < 1e-6
    assert len(result.warnings) == 1 and "ceiling" in result.warnings[0] and "not planar" in result.warnings[0]


def test_faces_without_area_keep_their_rows(factors):
    result = factors(INPUTS / "zero-area.obj")
    assert result.names[:4] == ["floor", "collinear", "repeated", "ceiling"]
    for name in ("collinear", "repeated"):
        assert set(result.rows[name].values()) == {0} and set(result.column(name)) == {0}
        assert name in result.warnings[0]
    assert_cube(result)


def test_first_duplicate_wins(factors):
    result = factors(INPUTS / "duplicate-face.obj")
    assert_cube(result)
    assert set(result.rows["ceiling_again"].values()) == {0} and set(result.column("ceiling_again")) == {0}
    assert "ceiling_again (by ceiling)" in result.warnings[0]


def test_smaller_face_wins(factors):
    result = factors(INPUTS / "face-on-face.obj")
    assert result["ceiling", "mat"] == near(0.0499562239)
    assert result["ceiling", "floor"] == near(0.1498686718)
    assert result["floor", "area"] == near(0.75, 1e-9)
    assert "floor (by mat)" in result.warnings[0]


def test_thin_wall(factors):
    result = factors(INPUTS / "thin-wall.obj")
    assert len(result.names) == 12
    assert_cube(result, result.names[:6])
    assert_cube(result, result.names[6:])
    assert max(result[a, b] + result[b, a] for a in result.names[:6] for b in result.names[6:]) < 1e-6
    assert result.warnings == []


def test_narrow_gap_with_defaults(engine):
    result = table("factors", INPUTS / "narrow-gap.obj", "--engine", engine)
    assert result["lower", "upper"] == near(0.9980056319, 5e-4)
    assert result["lower", "escaped"] == near(0.0019943681, 5e-4)
    assert result.warnings == []


def test_outward_shell(factors):
    result = factors(INPUTS / "outward.obj")
    assert set(result.column("escaped")) == {1} and set(result.column("backface")) == {0}
    assert len(result.warnings) == 1 and "all point out" in result.warnings[0] and "--flip" in result.warnings[0]
    turned = table("factors", "--flip", INPUTS / "outward.obj", *QUICK)
    assert_cube(turned)
    assert turned.warnings == []


def test_broken_files():
    assert_refused(["factors", INPUTS / "nan-vertex.obj", "-o", "-"], "nan-vertex.obj", "line 8")
    assert_refused(["factors", INPUTS / "bad-index.obj"], "bad-index.obj", "line 21", "vertex 9", "are 8")


def test_binary_stl_that_begins_with_solid(factors):
    result = factors(INPUTS / "solid-header.stl")
    assert result.rows == {"solid-header": {"area": 6, "solid-header": 1, "escaped": 0, "backface": 0}}
    result = factors(INPUTS / "solid-header.stl", by="face")
    assert result.column("area") == [0.5] * 12
    assert sum(result[result.names[0], name] for name in result.names[2:4]) == near(OPPOSITE)


def test_mirrored_node(factors):
    result = factors(INPUTS / "mirrored.gltf")
    assert result["lower", "upper"] == near(OPPOSITE) and result["upper", "lower"] == near(OPPOSITE)
    assert result.column("backface") == [0, 0]


def test_names_stay_whole_and_stay_text(factors):
    result = factors(INPUTS / "names.obj")
    assert result.names == ["floor, ground level", "'=1+1", "Süd 南", '12" duct', "escaped (2)", "007"]
    assert result.header[2:] == result.names + ["escaped", "backface"]
    assert_cube(result, result.names)


def test_sky_of_an_open_box(engine):
    result = table("sky", INPUTS / "open-box.obj", "--engine", engine, "--sensors", INPUTS / "sensors.csv")
    assert result.header == "name area sky_view_factor x y z nx ny nz".split()
    assert result.column("sky_view_factor") == [near(0.2394564705), near(1, 1e-12), near(0.5), 0]
    assert result.column("nz") == [1, 1, 0, -1]
    result = table("sky", INPUTS / "open-box.obj", "--engine", engine, "--by", "object", *QUICK)
    assert result.column("sky_view_factor") == [near(OPPOSITE)] + [near(ADJACENT)] * 4
