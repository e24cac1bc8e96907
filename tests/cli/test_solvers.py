"""From an engineer's mesh to an engineer's solver, with the real programs where they are installed."""

import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import foam_case
import numpy as np
import pytest
from conftest import ADJACENT, INPUTS, OPPOSITE, PROGRAM, ROOT, Table, assert_refused, near, run, table
from test_element_meshes import SAMPLES, run_gmsh

SIGMA = 5.670374419e-8
EFFORT = ("--engine", "embree", "--resolution", 16, "--samples", 4)
# A ball in a thick jacket, with nothing between them.
PARTS = """SetFactory("OpenCASCADE"); Mesh.MeshSizeMin = 0.2; Mesh.MeshSizeMax = 0.2;
Sphere(1) = {0, 0, 0, 0.3}; Sphere(2) = {0, 0, 0, 0.7}; Sphere(3) = {0, 0, 0, 0.5};
BooleanDifference(4) = {Volume{2}; Delete;}{Volume{3}; Delete;};
Physical Volume("ball") = {1}; Physical Volume("jacket") = {4};
"""


def call(folder, *words):
    if not shutil.which(words[0]):
        pytest.skip(f"{words[0]} is not installed")
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0 and "*ERROR" not in done.stdout, done.stdout[-2000:] + done.stderr
    return done.stdout


def calculix_version():
    if not shutil.which("ccx"):
        pytest.skip("ccx is not installed")
    return re.search(r"Version (\S+)", subprocess.run(["ccx", "-v"], capture_output=True, text=True).stdout)[1]


def temperatures_in(file):
    return np.array(re.findall(r"^ +\d+ +(\S+) *$", file.read_text(), re.MULTILINE), float)


def resistance(inner_area, outer_area):
    """Between concentric spheres with emissivities of 0.8 and 0.5."""
    return 1 / (0.8 * inner_area) + (1 / 0.5 - 1) / outer_area


def radiating_deck(mesh, watts):
    """Gmsh's tetrahedra, with every side that lies on one of the two inner spheres. It gives their areas too."""
    blocks = {block.split("\n")[0].lower(): [line.split(",") for line in block.split("\n")[1:] if line]
              for block in mesh.split("*")}
    nodes = {int(line[0]): np.array(line[1:], float) for line in blocks["node"]}
    elements = {int(line[0]): list(map(int, line[1:])) for key in blocks if key.startswith("element")
                for line in blocks[key]}
    lines, areas = [], {0.3: 0, 0.5: 0}
    uses = {}
    for number, corners in elements.items():
        for side, places in enumerate([(0, 1, 2), (0, 1, 3), (1, 2, 3), (0, 2, 3)], 1):
            uses.setdefault(frozenset(corners[i] for i in places), []).append((number, side))
    for face, (use, *others) in uses.items():
        a, b, c = (nodes[node] for node in face)
        radius = round(np.linalg.norm(a), 3)
        if not others and radius in areas:
            areas[radius] += np.linalg.norm(np.cross(b - a, c - a)) / 2
            lines.append(f"{use[0]}, R{use[1]}CR, 300, {0.8 if radius == 0.3 else 0.5}")
    ball = [node for node in nodes if np.linalg.norm(nodes[node]) < 0.4]
    return "\n".join([
        "*INCLUDE, INPUT=mesh.inp", "*NSET, NSET=hot", *map(str, ball),
        "*NSET, NSET=cold", *map(str, nodes.keys() - ball), "*MATERIAL, NAME=M", "*CONDUCTIVITY", "1e5",
        "*SOLID SECTION, ELSET=ball, MATERIAL=M", "*SOLID SECTION, ELSET=jacket, MATERIAL=M",
        f"*PHYSICAL CONSTANTS, ABSOLUTE ZERO=0, STEFAN BOLTZMANN={SIGMA}", "*INITIAL CONDITIONS, TYPE=TEMPERATURE",
        "hot, 500", "cold, 300", "*STEP", "*CONTROLS, PARAMETERS=FIELD", "1e-7, 1e-7",
        "*HEAT TRANSFER, STEADY STATE", "*VIEWFACTOR, READ", "*BOUNDARY",
        "cold, 11, 11, 300", "*CFLUX", f"hot, 11, {watts / len(ball):.12g}", "*RADIATE", *reversed(lines),
        "*NODE PRINT, NSET=hot", "NT", "*END STEP", ""]), areas


def test_calculix_solves_a_part_that_gmsh_meshed(write, tmp_path):
    mesh = run_gmsh(write("parts.geo", PARTS), tmp_path / "mesh.inp")
    deck, areas = radiating_deck(mesh.read_text(), 5000)
    run("factors", write("job.inp", deck), *EFFORT, "--enforce", "-o", tmp_path / "job.vwf", "--calculix-version",
        calculix_version())
    call(tmp_path, "ccx", "job")
    found = temperatures_in(tmp_path / "job.dat")[-10:].mean()
    exact = (300**4 + 5000 * resistance(areas[0.3], areas[0.5]) / SIGMA) ** 0.25
    print(f"\nCalculiX: {found:.2f} K; the closed form: {exact:.2f} K")
    # The facets of the ball see a little of each other, which the closed form leaves out.
    assert found == pytest.approx(exact, rel=1e-3)


def records_in(file):
    data, records = file.read_bytes(), []
    while data:
        size, = struct.unpack_from("i", data)
        records.append(data[4:4 + size])
        data = data[8 + size:]
    return [np.frombuffer(record) for record in records[1:]]


def test_faces_and_cavities_are_in_the_order_of_calculix(write, tmp_path):
    """The inside of a box of six unlike plates, and one more cavity. Its own factors are rough, but tell them apart."""
    size, nodes, elements = (1, 2, 3), [], []
    for axis, far in np.ndindex(3, 2):
        for z, y, x in np.ndindex(2, 2, 2):
            point = np.multiply((x ^ y, y, z), size).astype(float)
            point[axis] = far * (size[axis] + 0.1) + ((x ^ y, y, z)[axis] - 1) * 0.1
            nodes.append(f"{len(nodes) + 1}, {point[0]:g}, {point[1]:g}, {point[2]:g}")
        number = [5, 3, 6, 1, 2, 4][len(elements)]
        elements.append(", ".join(map(str, [number, *range(len(nodes) - 7, len(nodes) + 1)])))
    deck = (ROOT / "scenes" / "plates.inp").read_text()
    deck = "\n".join(["*NODE, NSET=Lower", *nodes, "*NSET, NSET=Upper", "1", "*ELEMENT, TYPE=C3D8, ELSET=Steel",
                      *elements, deck[deck.index("*MATERIAL"):]])
    # An element's faces come in both orders, in a surface, and more than once.
    deck = deck.replace("*MATERIAL", "*SURFACE, NAME=Both\n3, S4\n3, S6\n*MATERIAL")
    faces = "5, R4CR, 0, 1\nBoth, R1CR, 0, 1\n6, R5CR, 0, 1\n1, R3CR, 0, 1\n4, R1CR, 0, 1\n2, R2CR, 0, 1\n"
    faces += "6, R3CR, 0, 1\n6, R5CR, 0, 1\n3, R4CR, 0, 1\n*RADIATE, CAVITY=2\n5, R6CR, 0, 1\n2, R1CR, 0, 1\n"
    deck = deck.replace("1, R2CR, 0, 1\n2, R1CR, 0, 1\n", faces).replace("READ", "WRITE ONLY")
    run("factors", write("job.inp", deck), "--tolerance", 1e-4, "-o", tmp_path / "ours.vwf")
    calculix_version()
    # It stops with an error's status once it has written them.
    subprocess.run(["ccx", "job"], cwd=tmp_path, capture_output=True)
    for ours, theirs in zip(records_in(tmp_path / "ours.vwf"), records_in(tmp_path / "job.vwf"), strict=True):
        assert ours == pytest.approx(theirs, rel=0.25, abs=0.04)


def test_only_one_list_of_faces_fits_calculix(write):
    deck = (ROOT / "scenes" / "plates.inp").read_text()
    step = deck[deck.index("*STEP"):].replace("*RADIATE", "*RADIATE, OP=NEW")
    for later, differs in ((step, False), (step.replace("1, R2CR", "1, R1CR"), True)):
        result = table("factors", write("job.inp", deck + later), "--tolerance", 1e-6)
        assert len(result.names) == 2 and result["radiating:1", "radiating:2"] == near(OPPOSITE, 1e-6)
        assert any("steps differ" in line for line in result.warnings) == differs
    twice = deck.replace("*NODE PRINT", "*RADIATE, CAVITY=2\n1, R2CR, 0, 1\n*NODE PRINT")
    assert_refused(("factors", write("job.inp", twice)), "line 40", "two cavities")


def write_joined(sample, folder, names):
    folder.mkdir(parents=True)
    for name, text in zip(names, (SAMPLES / sample).read_text().split("----\n"), strict=True):
        (folder / name).write_text(text)
    return folder


def test_openfoam_gets_its_view_factor_walls(tmp_path):
    mesh = write_joined("cell.polymesh", tmp_path / "constant" / "polyMesh", ["points", "faces", "boundary"])
    result = table("factors", f"{mesh}/", "--tolerance", 1e-6)
    assert result.names == ["ends:1", "ends:2"] and "'cut'" in result.warnings[0]
    assert [result["ends:1", "blocked"], result["ends:1", "escaped"]] == near([3 * ADJACENT, ADJACENT], 1e-6)
    run("factors", tmp_path / "case.foam", "--tolerance", 1e-6, "-o", mesh.parent / "F")
    numbers = {name: list(map(float, re.findall(r"[\d.]+", (mesh.parent / name).read_text().split("}")[1])))
               for name in ("F", "globalFaceFaces", "finalAgglom")}
    assert numbers == {"F": near([2, 1, OPPOSITE, 1, OPPOSITE], 1e-6), "globalFaceFaces": [2, 1, 1, 1, 0],
                       "finalAgglom": [3, 2, 0, 1, 3, 0, 1, 2, 1, 0]}
    assert_refused(("factors", mesh, "--by", "object", "-o", mesh.parent / "F"), "--by face")


def test_openfoam_conserves_energy(tmp_path):
    run_gmsh(ROOT / "scenes" / "vessel.geo", tmp_path / "vessel.msh", "-format", "msh2")
    foam_case.write_case(tmp_path, (600, 300), (0.8, 0.5))
    call(tmp_path, "gmshToFoam", "vessel.msh")
    foam_case.mark_walls(tmp_path)
    mesh = tmp_path / "constant" / "polyMesh"
    rows = table("sky", mesh, "--engine", "embree", "--resolution", 2, "--samples", 1)
    areas, is_inner = np.array(rows.column("area")), np.char.startswith(rows.names, "inner")

    def solve():
        call(tmp_path, "buoyantSimpleFoam")
        absorbed = areas * foam_case.absorbed_fluxes(tmp_path)
        return -absorbed[is_inner].sum(), absorbed.sum()

    call(tmp_path, "viewFactorsGen")
    theirs = solve()
    run("factors", mesh, *EFFORT, "--enforce", "-o", mesh.parent / "F")
    ours = solve()
    exact = SIGMA * (600**4 - 300**4) / resistance(areas[is_inner].sum(), areas[~is_inner].sum())
    print(f"\nThe closed form: {exact:.1f} W. Flow and imbalance: ours {ours}, viewFactorsGen's {theirs}")
    assert ours[0] == pytest.approx(exact, rel=3e-3) and ours[1] == near(0, 1e-6 * exact)

    controls = tmp_path / "system" / "controlDict"
    for form in ("writeFormat binary;", "writeCompression on;"):
        controls.write_text(controls.read_text().replace("writeFormat binary;", "").replace("writeFormat ascii;", "") +
                            form + "writeFormat ascii;" * ("binary" not in form))
        call(tmp_path, "foamFormatConvert", "-constant")
        assert table("sky", mesh, "--resolution", 2, "--samples", 1).column("area") == pytest.approx(areas)


def test_elmer_gets_its_boundary_elements_in_their_order(tmp_path):
    folder = write_joined("cell.elmer", tmp_path / "mesh", ["mesh.nodes", "mesh.elements", "mesh.boundary"])
    run("factors", folder / "mesh.boundary", "--cavity=body 1", "--blockers=boundary 3", "--tolerance", 1e-7, "-o",
        folder / "ViewFactors.dat")
    lines = [list(map(float, line.split())) for line in (folder / "ViewFactors.dat").read_text().splitlines()]
    assert lines == [[1], near([1, 2, OPPOSITE], 1e-7), [1], near([2, 1, OPPOSITE], 1e-7)]


@pytest.mark.parametrize("flag, exact", [("--2d", 2**0.5 - 1), ("--axisymmetric", (3 - 5**0.5) / 2)])
def test_elmer_gets_the_lines_of_a_section(write, tmp_path, flag, exact):
    write("mesh.nodes", "1 -1 0 0 0\n2 -1 1 0 0\n3 -1 1 1 0\n4 -1 0 1 0\n")
    write("mesh.elements", "1 1 404 1 2 3 4\n")
    boundary = write("mesh.boundary", "1 1 1 0 202 2 1\n2 2 1 0 202 3 4\n")
    run("factors", boundary, flag, "--cavity=body 1", "--engine", "embree", "--resolution", 32, "--samples", 64,
        "--enforce", "-o", tmp_path / "ViewFactors.dat")
    numbers = list(map(float, (tmp_path / "ViewFactors.dat").read_text().split()))
    assert numbers == pytest.approx([1, 1, 2, exact, 1, 2, 1, exact], rel=3e-3)
    assert_refused(("factors", boundary), flag)


def test_energyplus_gets_every_pair(tmp_path):
    run("factors", INPUTS / "walls.obj", "--by", "object", "--tolerance", 1e-7, "-o", tmp_path / "Zone 1.idf")
    kind, zone, *fields = [field.strip() for field in (tmp_path / "Zone 1.idf").read_text().rstrip(";\n").split(",")]
    factors = dict(zip(zip(fields[::3], fields[1::3]), map(float, fields[2::3])))
    assert (kind, zone, len(factors)) == ("ZoneProperty:UserViewFactors:BySurfaceName", "Zone 1", 16)
    assert [factors["floor", "rest"], factors["floor", "floor"]] == near([OPPOSITE + 2 * ADJACENT, 0], 1e-7)


def test_a_scene_that_is_not_the_solvers_is_refused(tmp_path):
    assert_refused(("factors", INPUTS / "walls.obj", "-o", tmp_path / "job.vwf"), "job.vwf", "*RADIATE")


def test_the_commands_of_the_manual(tmp_path):
    """From the section on meshes onward."""
    calculix = calculix_version()
    call(tmp_path, "gmsh", "--version")
    manual = (ROOT / "docs" / "thermal.md").read_text()
    shutil.copytree(ROOT / "scenes", tmp_path / "scenes")
    write_joined("cell.elmer", tmp_path / "mesh", ["mesh.nodes", "mesh.elements", "mesh.boundary"])
    write_joined("cell.polymesh", tmp_path / "constant" / "polyMesh", ["points", "faces", "boundary"])
    script = "".join(re.findall(r"```sh\n(.*?)```", manual[manual.index("## From a mesh"):], re.DOTALL))
    path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
    call(tmp_path, "env", f"PATH={path}", "bash", "-ec", script.replace("version 2.20", f"version {calculix}"))
    found = Table((tmp_path / "vessel-heat.csv").read_text())
    exact = SIGMA * (600**4 - 300**4) / resistance(4 * np.pi * 0.3**2, 4 * np.pi * 0.5**2)
    assert found["inner", "flow_w"] == pytest.approx(exact, rel=3e-3)
    assert temperatures_in(tmp_path / "scenes" / "plates.dat")[-1] == near(1000 * OPPOSITE**0.25, 0.1)
    assert np.loadtxt(tmp_path / "vfsparse.inp.001")[3] == near([2, 3, OPPOSITE], 1e-4)
