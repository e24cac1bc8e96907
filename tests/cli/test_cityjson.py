import json

import pytest
from conftest import INPUTS, OPPOSITE, assert_refused, near, table

COURTYARD = INPUTS / "courtyard.city.json"
FLOOR = [[0, 1, 2, 3]]
WALL = [[0, 1, 5, 4]]


def sky(file, *words, by="object"):
    return table("sky", file, "--by", by, "--resolution", 2, "--samples", 1, *words)


def surfaces(*boundaries, lod="2", **more):
    return {"type": "MultiSurface", "lod": lod, "boundaries": boundaries, **more}


@pytest.fixture
def city(write):
    def write_city(objects, **more):
        vertices = [[0, 0, 0], [2, 0, 0], [2, 2, 0], [0, 2, 0], [0, 0, 1], [2, 0, 1], [20, 0, 0]]
        document = {"type": "CityJSON", "version": "2.0", "transform": {"scale": [1, 1, 1], "translate": [0, 0, 0]},
                    "CityObjects": objects, "vertices": vertices} | more
        return write("c.city.json", json.dumps({key: value for key, value in document.items() if value is not None}))

    return write_city


def test_holes_parts_and_levels():
    result = table("sky", COURTYARD, "--by", "object")
    assert result.names == ["house", "yard"] and result.column("area") == near([32, 1], 1e-6)
    assert result["yard", "sky_view_factor"] == near(OPPOSITE)
    assert [result["yard", axis] for axis in "xyz"] == near([2683001.87, 1247001.71, 408], 1e-7)
    plain = sky(COURTYARD, "--lod", 1)
    assert plain["house", "area"] == near(30) and plain["yard", "sky_view_factor"] == 0 and not plain.warnings
    assert "another level of detail" in str(sky(COURTYARD, "--lod", 2).warnings)
    assert_refused(("sky", INPUTS / "open-box.obj", "--lod", 1), "only CityJSON")


def test_roofs_and_walls(city):
    meanings = {"surfaces": [{"type": "WallSurface"}, {"type": "RoofSurface"}], "values": [[[1, 0]]]}
    solid = {"type": "CompositeSolid", "lod": "2.2", "boundaries": [[[FLOOR, WALL]]], "semantics": meanings}
    file = city({"z-part": {"type": "BuildingPart", "parents": ["z"], "geometry": [solid]},
                 "z": {"type": "Building", "parents": ["all"], "geometry": [surfaces(FLOOR, lod="0")]},
                 "all": {"type": "CityObjectGroup"},
                 "room": {"type": "BuildingRoom", "parents": ["z"], "geometry": [surfaces(FLOOR)]},
                 "a": {"type": "Road", "geometry": [surfaces([[1, 6, 2]]), {**surfaces(0), "type": "MultiPoint"}]}})
    whole = sky(file)
    assert whole.names == ["z", "a"] and whole.column("area") == near([6, 18]) and "room" in whole.warnings[0]
    split = sky(file, "--semantics")
    assert split.names == ["z/RoofSurface", "z/WallSurface", "a"] and split.column("area") == near([4, 2, 18])
    assert sky(file, "--blockers=Road", by="material").names == ["RoofSurface", "WallSurface"]


@pytest.mark.parametrize("lod, words, area, warned",
                         [("2", (), 6, False), ("1", (), 2, True), ("1", ("--lod", 1), 6, True)])
def test_a_building_with_geometry_of_its_own(city, lod, words, area, warned):
    result = sky(city({"a": {"type": "Building", "geometry": [surfaces(FLOOR, lod=lod)]},
                       "b": {"type": "BuildingPart", "parents": ["a"], "geometry": [surfaces(WALL, lod="2.2")]}}),
                 *words)
    assert result["a", "area"] == near(area) and ("c.city.json" in str(result.warnings)) == warned


def test_templates(city):
    mirrored = {"type": "GeometryInstance", "template": 0, "boundaries": [6],
                "transformationMatrix": [-3, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 5, 0, 0, 0, 1]}
    square = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]
    templates = {"geometry-templates": {"templates": [surfaces(FLOOR)], "vertices-templates": square}}
    result = sky(city({"tree": {"type": "SolitaryVegetationObject", "geometry": [mirrored]}}, **templates))
    assert [result["tree", name] for name in ("area", "x", "y", "z", "nz")] == near([6, 18.5, 1, 5, 1])


@pytest.mark.parametrize("geometry, pieces", [
    (surfaces([[0, 1, 7]]), ["object 'a'", "no vertex '7' among 7"]),
    (surfaces([[0, 1, -2]]), ["object 'a'", "no vertex"]),
    (surfaces([[0, 1]]), ["object 'a'", "under 3 corners"]),
    (surfaces([0, 1, 2]), ["a list is needed"]),
    (surfaces(FLOOR, lod="high"), ["object 'a'", "high"]),
    ({"type": "MultiSurface", "lod": "1"}, ["object 'a'", "boundaries"]),
])
def test_bad_geometry(city, geometry, pieces):
    assert_refused(("sky", city({"a": {"type": "Road", "geometry": [geometry]}})), "c.city.json", *pieces)


def test_bad_files(city, write):
    road = {"type": "Road", "geometry": [surfaces(FLOOR)]}
    assert "no transform" in str(sky(city({"a": road}, transform=None)).warnings)
    assert_refused(("sky", city({"a": road}, metadata={"referenceSystem": "EPSG:4979"})), "in degrees")
    assert_refused(("sky", city({"a": road}, type="FeatureCollection")), "not CityJSON")
    assert_refused(("sky", city({"a": road | {"parents": ["a"]}})), "own ancestor")
    twins = city({"a": road, "b": road}).read_text().replace('"b"', '"a"')
    assert_refused(("sky", write("d.json", twins)), "two objects")
    assert_refused(("sky", write("d.json", '{"type":\n"CityJSON",,}')), "d.json", "line 2")
    assert_refused(("sky", write("d.json", "[" * 9999)), "nested")
