"""A value out of range is refused before the work, which here would not end."""

import pytest
from conftest import INPUTS, run

ENDLESS = (INPUTS / "bom-crlf.obj", "--engine", "embree", "--samples", 10**6, "--resolution", 4096)
RENDER = ("render", "-o", "p.png")
BAKE = ("bake", "-o", "b.glb")
MAP = ("sky", "-o", "m.png")
HEAT = ("heat", "--surfaces", "s.csv")


@pytest.mark.parametrize("command, flags, piece", [
    (RENDER, "--size=100000x100000", "--size must be from 1 to 16384"),
    (MAP, "--size=200x20000", "--size must be from 1 to 16384"),
    (RENDER, "--fov=180", "--fov"),
    (MAP, "--fov=nan", "--fov"),
    (RENDER, "--look-at=0,inf,0", "--look-at"),
    (MAP, "--camera=1e9,0,0", "away from a scene"),
    (RENDER, "--camera=1,1,1 --look-at=1,1,1", "another point"),
    (RENDER, "--exposure=101", "--exposure"),
    (RENDER, "--sun=nan,30", "--sun"),
    (RENDER, "--sun-colour=-1", "cannot be"),
    (RENDER, "--refinement=9", "refinement"),
    (BAKE, "--lightmap --lightmap-size=20000", "--lightmap-size"),
    (BAKE, "--texel-density=0", "--texel-density"),
    (BAKE, "--texel-density=1e5", "the limit is 16384"),
    (HEAT, "--ambient=-1", "--ambient"),
    (MAP, "--range=0:1e200", "--range"),
])
def test_before_the_work(tmp_path, write, command, flags, piece):
    write("s.csv", "name,emissivity,temperature\n*,1,300\n")
    assert piece in run(*command, *ENDLESS, *flags.split(), status=2, cwd=tmp_path, timeout=20).stderr
