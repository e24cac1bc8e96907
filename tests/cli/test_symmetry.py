"""Periods, sectors and pairs of mirrors; two-dimensional and axisymmetric sections."""

import math

import pytest
import shapes
from conftest import ADJACENT, OPPOSITE, assert_refused, near, table
from test_element_meshes import run_gmsh

SIGMA = 5.670374419e-8
EFFORT = ("--by", "object", "--engine", "embree", "--resolution", 32)
# Tubes of diameter 1 at a pitch of 2, over a plane.
HOTTEL = 1 - math.sqrt(1 - 0.5**2) + 0.5 * math.atan(math.sqrt(3))
TUBE_SECTION = """SetFactory("OpenCASCADE"); Mesh.MeshSizeMax = 200; Mesh.ElementOrder = 2;
Rectangle(1) = {0, 0, 0, 2000, 2000}; Disk(2) = {1000, 1000, 0, 500};
BooleanDifference(3) = {Surface{1}; Delete;}{Surface{2}; Delete;}; Physical Surface("gas") = {3};
Physical Curve("plane") = {Curve In BoundingBox{-1, -1, -1, 2001, 1, 1}};
Physical Curve("tube") = {Curve In BoundingBox{400, 400, -1, 1600, 1600, 1}};
"""


@pytest.fixture
def section(write, tmp_path):
    return lambda text: run_gmsh(write("s.geo", text + "\n"), tmp_path / "s.msh")


def tube_over_a_plane(middle):
    ring = [(middle + 0.5 * math.cos(i * math.pi / 48), 1 + 0.5 * math.sin(i * math.pi / 48)) for i in range(97)]
    return shapes.level("plane", (0, 2), (0, 1), 0, True) + "".join(
        shapes.face("tube", [(x0, 0, z0), (x0, 1, z0), (x1, 1, z1), (x1, 0, z1)])
        for (x0, z0), (x1, z1) in zip(ring, ring[1:]))


@pytest.mark.parametrize("middle, words", [
    (0.6, ("--periodic", "x=2", "--symmetry", "y=0,y=1")), (0.6, ("--periodic", "x=2,y=1")),
    (1, ("--symmetry", "x=0,x=2,y=0,y=1")),
], ids=str)
def test_hottels_row_of_tubes_as_one_pitch(write, middle, words):
    scene = write("s.obj", tube_over_a_plane(middle))
    result = table("factors", scene, *EFFORT, "--rows", "0:1", "--samples", 64, *words)
    assert result["plane", "tube"] == pytest.approx(HOTTEL, rel=3e-3) and not result.warnings
    assert result["plane", "tube"] + result["plane", "escaped"] == near(1, 1e-4)


def test_hottels_row_of_tubes_in_two_dimensions(section):
    result = table("factors", section(TUBE_SECTION), "--2d", "--periodic", "x=2000", *EFFORT, "--samples", 2)
    assert result["plane", "tube"] == pytest.approx(HOTTEL, rel=3e-3)
    assert result.column("area") == pytest.approx([2000, 1000 * math.pi, 2000], rel=1e-3)


def test_a_duct_by_crossed_strings_and_its_heat(section, write):
    duct = section('SetFactory("OpenCASCADE"); Rectangle(1) = {0, 0, 0, 3, 4}; Mesh.MeshSizeMin = 9;\n'
                   'Physical Surface("air") = {1}; Physical Curve("floor") = {1}; Physical Curve("roof") = {3};')
    assert table("factors", duct, "--2d", *EFFORT, "--samples", 32)["floor", "roof"] == near((5 - 4) / 3)
    surfaces = write("s.csv", "name,emissivity,temperature\nfloor,0.5,600\n*,1,300\n")
    result = table("heat", duct, "--2d", *EFFORT, "--samples", 2, "--surfaces", surfaces)
    assert result["floor", "flow_w"] == pytest.approx(3 * 0.5 * SIGMA * (600**4 - 300**4), rel=1e-3)
    assert any("--2d" in line and "plate" in line for line in table("factors", duct, *EFFORT, "--samples", 1).warnings)


@pytest.mark.parametrize("effort", [("--resolution", 32, "--samples", 64), ("--tolerance", 1e-4)], ids=str)
def test_coaxial_discs_as_an_axisymmetric_model(section, effort):
    discs = section("Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {0, 1, 0}; Point(4) = {2, 1, 0};\n"
                    'Line(1) = {1, 2}; Line(2) = {3, 4}; Physical Curve("a", 1) = {1}; Physical Curve("b", 2) = {-2};\n'
                    "Mesh.MeshSizeMin = 0.5;")
    result = table("factors", discs, "--axisymmetric", "--by", "object", "--engine", "embree", *effort)
    assert result["a", "b"] == pytest.approx((6 - math.sqrt(36 - 16)) / 2, rel=3e-3)
    assert result.column("area") == pytest.approx([math.pi, 4 * math.pi], rel=3e-4)
    assert_refused(("factors", discs), "--axisymmetric")


def test_an_axisymmetric_cavity_is_closed(section):
    can = section('SetFactory("OpenCASCADE"); Rectangle(1) = {0, 0, 0, 1, 1}; Mesh.MeshSizeMin = 0.5;\n'
                  'Physical Surface("gas") = {1}; Physical Curve("floor") = {1}; Physical Curve("roof") = {3};')
    result = table("factors", can, "--axisymmetric", *EFFORT, "--samples", 16)
    assert result["floor", "roof"] == pytest.approx((3 - math.sqrt(5)) / 2, rel=3e-3)
    assert result["gas boundary", "area"] == pytest.approx(2 * math.pi, rel=3e-4)
    assert max(result.column("escaped")) < 1e-4


def test_a_quarter_of_a_cube(write):
    wedge = [(0, 0), (0.5, -0.5), (0.5, 0.5)]
    scene = write("s.obj", shapes.face("floor", [(*p, 0) for p in wedge]) +
                  shapes.face("roof", [(*p, 1) for p in wedge[::-1]]) +
                  shapes.face("wall", [(0.5, -0.5, 0), (0.5, -0.5, 1), (0.5, 0.5, 1), (0.5, 0.5, 0)]))
    result = table("factors", scene, "--sectors", "z=4", "--tolerance", 1e-7)
    assert [result["floor", "roof"], result["wall", "wall"]] == near([OPPOSITE, OPPOSITE + 2 * ADJACENT], 1e-7)


@pytest.mark.parametrize("words, cause", [
    (("--periodic", "x=0.5"), "lies on face"), (("--symmetry", "x=0,x=0.5"), "between its planes"),
    (("--symmetry", "z=0,z=1"), "lies in the plane"), (("--symmetry", "x=0", "--periodic", "x=1"), "not both"),
    (("--sectors", "z=4", "--periodic", "x=1"), "sectors around the z axis"), (("--2d",), "flat Gmsh mesh"),
], ids=str)
def test_symmetry_that_does_not_fit_is_refused(write, words, cause):
    assert_refused(("factors", write("s.obj", shapes.parallel()), *words), cause)
