"""Scenes as other programs write them."""

import json
import struct

import pytest
from conftest import ADJACENT, INPUTS, OPPOSITE, assert_refused, near, run, table

ROUGH = ("--engine", "embree", "--resolution", 2, "--samples", 1)


def rows(scene, by="object"):
    return table("sky", scene, "--by", by, *ROUGH)


def exact(scene, *words):
    return table("factors", scene, "--by", "object", "--engine", "embree", "--tolerance", 1e-6, *words)


def text_of(name):
    return (INPUTS / name).read_text()


def json_of(name):
    return json.loads(text_of(name))


@pytest.mark.parametrize("name, area, warning", [
    ("gmsh-parametric.msh", 2, None),
    ("two-volume-groups-22.msh", 10, "'hot zone' before 'air'"),
    ("no-transform.city.json", 600, None),
    ("semantics-message.city.json", 6, None),
    ("stl-end-words.stl", 1, None),
    ("ply-bare-line.ply", 1, "header: line 3"),
    ("short-face.obj", 1, "under 3 corners: line 5"),
    ("hidden-node.gltf", 0.5, None),
    ("instancing-custom-only.gltf", 0.5, None),
])
def test_area(name, area, warning):
    result = rows(INPUTS / name)
    assert sum(result.column("area")) == near(area, 1e-9)
    about_file = [line for line in result.warnings if name in line]
    assert [warning in line for line in about_file] == [True] * bool(warning)


def test_a_negative_physical_tag_turns_faces():
    result = exact(INPUTS / "gmsh-reversed.msh")
    assert result.names == ["rest", "top"] and result["top", "rest"] == near(1, 1e-6)


def test_a_face_goes_to_its_smallest_group():
    result = exact(INPUTS / "gmsh-two-groups.msh", "--flip")
    assert result.column("area") == near([5, 1], 1e-9) and "'top' before 'all'" in str(result.warnings)
    assert result["top", "all"] == near(OPPOSITE + 4 * ADJACENT, 1e-6)


def test_each_side_of_a_surface_may_have_a_group(write):
    text = text_of("gmsh-two-groups.msh").replace(" 2 1 2 4 2 12", " 2 1 -2 4 2 12")
    result = rows(write("s.msh", text))
    assert result.column("area") == near([6, 1], 1e-9) and result["top", "nz"] == -1


def test_version_2_repeats_a_face_for_each_group(write):
    text = text_of("gmsh-parametric.msh").replace("$Elements\n4\n", "$Elements\n5\n5 2 2 7 1 5 4 1\n")
    result = rows(write("s.msh", text), by="face")
    assert result.column("area") == near([0.5] * 4, 1e-9) and result.names[0].startswith("7")


@pytest.mark.parametrize("has_system, height", [(True, 0.001), (False, 0.001), (False, 0)])
def test_degrees_are_refused_in_any_system(write, has_system, height):
    city = json_of("degrees.city.json")
    city["transform"]["scale"][2] = height
    if not has_system:
        del city["metadata"]
    assert_refused(("sky", write("c.json", json.dumps(city))), "c.json", "in degrees")


def test_cityjson_indices_may_have_a_decimal_point(write):
    city = json.loads(text_of("semantics-message.city.json"), parse_int=float)
    assert rows(write("c.json", json.dumps(city)))["b", "area"] == near(6, 1e-9)


def test_so_may_those_of_gltf(write):
    model = json.loads(text_of("hidden-node.gltf"), parse_int=float)
    assert rows(write("s.gltf", json.dumps(model)))["tri", "area"] == 0.5


def spoilt(value, stand_in):
    """The document with each of its parts replaced in turn."""
    yield stand_in
    keys = value.keys() if isinstance(value, dict) else range(min(len(value), 1)) if isinstance(value, list) else ()
    for key in keys:
        for part in spoilt(value[key], stand_in):
            yield {**value, key: part} if isinstance(value, dict) else [part, *value[1:]]


@pytest.mark.parametrize("stand_in", [None, True])
def test_no_message_is_the_json_librarys(write, stand_in):
    city = json_of("semantics-message.city.json")
    city["CityObjects"]["b"]["geometry"][0]["semantics"] = {"surfaces": [{"type": "Roof"}], "values": [[0] * 6]}
    for document in spoilt(city, stand_in):
        # The pattern ends the run once the file has been read.
        message = run("sky", write("c.json", json.dumps(document)), "--blockers=none", status=2).stderr
        assert "c.json" in message and not any(words in message for words in ("not found", "must be", "cannot use"))


def test_no_message_is_the_gltf_librarys(write):
    for document in spoilt(json_of("hidden-node.gltf"), True):
        message = run("sky", write("s.gltf", json.dumps(document)), "--blockers=none", status=2).stderr
        assert "s.gltf" in message and "not valid glTF" not in message


def test_semantics_that_do_not_fit(write):
    city = json_of("semantics-message.city.json")
    city["CityObjects"]["b"]["geometry"][0]["semantics"] = {"surfaces": [{"type": "Roof"}], "values": [[0]]}
    assert_refused(("sky", write("c.json", json.dumps(city))), "object 'b'", "semantics need a list of 6")


def test_stl_with_every_end_in_two_words(write):
    assert rows(write("s.stl", text_of("stl-end-words.stl").upper().replace("END", "END ")))["PLATE", "area"] == 1


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian"])
def test_ply_strips(write, form):
    points = [(x, y, 0) for x in range(4) for y in (1, 0)]
    strips = [0, 1, 2, 3, 3, 2, 2, 3, 4, 5, -1, 4, 5, 6, 7, -1]
    header = (f"ply\nformat {form} 1.0\nelement vertex 8\nproperty int x\nproperty int y\nproperty int z\n"
              "element tristrips 1\nproperty list int int vertex_indices\nend_header\n")
    items = [*points, (len(strips), *strips)]
    body = b"".join((" ".join(map(str, item)) + "\n").encode() if form == "ascii"
                    else struct.pack(f"<{len(item)}i", *item) for item in items)
    result = rows(write("s.ply", header.encode() + body), by="face")
    assert result.column("area") == [0.5] * 6 and result.column("nz") == [1] * 6


@pytest.mark.parametrize("name, old, new, area", [
    ("ply-bare-line.ply", "4 0 1 2 3", "2 0 1\n4 0 1 2 3", 1),
    ("stl-end-words.stl", "vertex 1 0 0", "", 0.5),
    ("semantics-message.city.json", "[0, 3, 2, 1]", "[0, 3]", 5),
])
def test_a_face_of_two_corners_is_left_out(write, name, old, new, area):
    result = rows(write(name, text_of(name).replace(old, new).replace("face 1", "face 2")))
    assert result.column("area") == near([area], 1e-9) and "1 face left out" in str(result.warnings)


def test_a_hidden_node_hides_its_children(write):
    model = json_of("hidden-node.gltf")
    model["extensionsRequired"] = ["KHR_node_visibility"]
    model["nodes"][1]["children"] = [2]
    model["nodes"].append({"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": True}}})
    model["nodes"][0]["extensions"] = model["nodes"][2]["extensions"]
    assert rows(write("s.gltf", json.dumps(model))).names == ["tri"]


def test_instances_whose_lists_differ_in_length(write):
    model = json_of("instancing-custom-only.gltf")
    model["accessors"].append({**model["accessors"][0], "count": 2})
    model["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {"TRANSLATION": 0, "SCALE": 4}
    assert_refused(("sky", write("s.gltf", json.dumps(model))), "node 0", "3 translations", "2 scales")


def bake(scene, *words):
    return table("bake", scene, "--by", "object", "--max-edge", 0.25, "--refinement", 0, *ROUGH, *words)


def test_a_required_extension_is_named_unless_it_is_honoured(write):
    def requiring(extension):
        return write("s.gltf", json.dumps(json_of("hidden-node.gltf") | {"extensionsRequired": [extension]}))

    assert_refused(("sky", requiring("KHR_materials_displacement")), "KHR_materials_displacement")
    assert not rows(requiring("KHR_materials_sheen")).warnings
    assert "KHR_materials_sheen" in str(bake(requiring("KHR_materials_sheen")).warnings)
    assert bake(INPUTS / "transform-texcoord.gltf").column("r") == near([1])
    assert bake(INPUTS / "specgloss-black-texture.gltf", "--sky", 1).column("r") == near([0])


@pytest.mark.parametrize("name", ["draco.glb", "meshopt.glb"])
def test_compressed_gltf(write, name):
    """Two unit squares that face each other, black, and emitting from one half of their texture."""
    result = exact(INPUTS / name)
    assert result.column("area") == near([1, 1]) and result[tuple(result.names)] == near(OPPOSITE)
    assert bake(INPUTS / name).column("r") == near([0.5, 0.5], 0.05)
    damaged = (INPUTS / name).read_bytes().replace(b"DRACO", b"DRAKO").replace(b'"byteLength":60,"byteS',
                                                                               b'"byteLength":59,"byteS')
    assert_refused(("sky", write(name, damaged)), name, "damaged")


def test_compressed_instances():
    result = table("factors", INPUTS / "meshopt-instances.glb", "--by", "object", "--tolerance", 1e-5)
    assert result.column("area") == near([2]) and result[result.names[0], result.names[0]] == near(OPPOSITE)
