import ctypes
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from . import _arguments as convert
from . import _c
from ._errors import BadInput


@dataclass(frozen=True, kw_only=True)
class Symmetry:
    """Each goes by an axis, as in Symmetry(planes={"x": 0, "y": (0, 2)}, periods={"z": 1.5})."""

    planes: Mapping[str, float | tuple[float, float]] = field(default_factory=dict)
    periods: Mapping[str, float] = field(default_factory=dict)
    sectors: Mapping[str, int] = field(default_factory=dict)


def add_symmetry(options: _c.SceneOptions, symmetry: Symmetry) -> None:
    if not {*symmetry.planes, *symmetry.periods, *symmetry.sectors} <= set("xyz"):
        raise BadInput(f"the axes of {symmetry} must be 'x', 'y' or 'z'")
    places = [np.ravel(symmetry.planes.get(axis, ())).tolist() for axis in "xyz"]
    if any(len(pair) > 2 for pair in places):
        raise BadInput("an axis may have two planes of symmetry at most")
    for name, place in (("symmetry", 0), ("opposite_symmetry", 1)):
        setattr(options, name, convert.doubles(name, [[*pair, np.nan, np.nan][place] for pair in places], (3,)))
    options.periods = convert.doubles("periods", [symmetry.periods.get(axis, 0) for axis in "xyz"], (3,))
    options.sectors = (ctypes.c_int * 3)(*(convert.count("sectors", symmetry.sectors.get(axis)) for axis in "xyz"))
