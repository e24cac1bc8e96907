"""Tables as spreadsheets save them, and names that spreadsheets and VTK can take."""

import csv
import re
from urllib.parse import unquote

import pytest
from conftest import INPUTS, Table, assert_refused, near, run, table

CUBE = INPUTS / "bom-crlf.obj"
ROUGH = ("--engine", "embree", "--resolution", 2, "--samples", 1)
HEADER = "name,emissivity,temperature,flow\n"


def heat(file, scene=CUBE):
    return ("heat", scene, "--by", "object", "--surfaces", file, *ROUGH)


@pytest.mark.parametrize("text, flow", [
    (HEADER + 'floor,0.9,,"1,500"\n*,0.8,300,\n', 1500),
    (HEADER + 'floor,1,,"1,500.25"\n*,1,300,\n', 1500.25),
    (HEADER + 'floor,1,,"1,500,000"\n*,1,300,\n', 1.5e6),
    (HEADER + "floor,1,,1\u202f500\n*,1,300,\n", 1500),
    (HEADER + "floor,1,,1'500\n*,1,300,\n", 1500),
    (HEADER + "floor,1,,1.500\n*,1,300,\n", 1.5),
    (HEADER + "floor,1,,\u221215e\u22121\n*,1,300,\n", -1.5),
    (HEADER.replace(",", ";") + "floor;0,9;;1.500\n*;0,8;300;\n", 1500),
    (HEADER.replace(",", ";") + "floor;1;;1,500\n*;1;300;\n", 1.5),
    (HEADER + ",[-],[K],(W)\nfloor,1,,15\n*,1,300,\nTotal:,2,300,15\n", 15),
])
def test_surfaces(write, text, flow):
    assert table(*heat(write("s.csv", text)))["floor", "flow_w"] == near(flow, 1e-6 * abs(flow))


@pytest.mark.parametrize("lines, pieces", [
    ('floor,1,,"1,500"\n*,1,300,\n', ["line 2", "'1,500' may be 1500 or 1.500"]),
    ('floor,"0,9",,1.500\n*,0.8,300,\n', ["line 2", "'1.500' may be"]),
    ('floor,1,,"1,50,0"\n*,1,300,\n', ["line 2", "not a number"]),
    (",-,°C,W\n*,1,20,\n", ["line 2", "kelvin"]),
    (",-,K,kW\n*,1,300,\n", ["line 2", "watts"]),
])
def test_surfaces_that_could_be_misread(write, lines, pieces):
    assert_refused(heat(write("s.csv", HEADER + lines)), "s.csv", *pieces)


@pytest.mark.parametrize("text", [
    "x,y,z,nx,ny,nz\n[m],[m],[m],-,-,-\n1500,\u22120.5,1,0,0,1\n",
    'id,x,y,z,nx,ny,nz\n1.1,"1,500",-0.5,1,0,0,1\nTotal,"1,500",-0.5,1,0,0,1\n',
    "x,y,z,nx,ny,nz\n-,-,-,-,-,-\n1 500,-0.5,1,0,0,1\n",
    "1.500,00;-0,5;1,000;0;0;1\n",
])
def test_sensors(write, text):
    result = table("sky", CUBE, "--sensors", write("s.csv", text), *ROUGH)
    assert [result.column(axis) for axis in "xyz"] == [[1500], [-0.5], [1]]


@pytest.mark.parametrize("name", ["x\t=4+4", "x; @a|-1", "'x;'+1"])
def test_names_stay_text_with_any_separator(write, name):
    scene = write("s.obj", (INPUTS / "tab-name.obj").read_text().replace("x\t=4+4", name))
    text = run("factors", scene, "--by", "object", *ROUGH, "-o", "-").stdout
    for separator in ",;\t|":
        cells = [cell for line in csv.reader(text.splitlines(), delimiter=separator) for cell in line]
        assert not any(cell.strip(' "').startswith(tuple("=+-@")) for cell in cells + text.split(separator))
    written = Table(text).names[0]
    assert f'"{written}"' in text
    assert table(*heat(write("s.csv", f'{HEADER}"{written}",1,300,\n'), scene))[written, "temperature_k"] == 300


def test_long_names_fit_vtk_and_stay_distinct(write, tmp_path):
    text = (INPUTS / "long-name.obj").read_text().replace("o b", "o " + "東" * 31)
    run("factors", write("s.obj", text), "--by", "object", *ROUGH, "-o", tmp_path / "f.vtk")
    names = set(re.findall(r"^to_\S+", (tmp_path / "f.vtk").read_text(), re.MULTILINE))
    assert len(names) == 2 and all(len(name) <= 255 and "東" in unquote(name, errors="strict") for name in names)
