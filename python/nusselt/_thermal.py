"""What heat and exchange factors are told of the surfaces."""

import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as convert
from . import _c
from ._arguments import File
from ._errors import BadInput


class Link(NamedTuple):
    """A conductance in W/K from a row to another, or to a fixed temperature in kelvin."""

    row: int
    conductance: float
    other_row: int | None = None
    temperature: float | None = None


def conditions(emissivity: ArrayLike | File, node: ArrayLike | None = None,
               **arrays: ArrayLike | None) -> _c.Conditions:
    given = {name: values for name, values in arrays.items() if values is not None}
    if isinstance(emissivity, (str, os.PathLike)):
        if given or node is not None:
            raise BadInput("give a surfaces file or values for the rows, not both")
        return _c.Conditions(surfaces_file=convert.text(emissivity))
    given["emissivities"] = emissivity
    count = max(np.size(values) for values in [*given.values(), 0 if node is None else node])
    made = _c.Conditions(count=count, **{name: convert.doubles(name, given[name], (count,)) for name in given})
    if node is not None:
        if np.size(node) not in (1, count):
            raise BadInput(f"node must be a number for each of the {count} rows")
        made.nodes = convert.indices("node", np.resize(node, count))
    return made


def add_links(made: _c.Conditions, links: Sequence[Link] | File) -> None:
    if isinstance(links, (str, os.PathLike)):
        made.links_file = convert.text(links)
        return
    listed = []
    for row, conductance, other_row, temperature in links:
        if (other_row is None) == (temperature is None):
            raise BadInput(f"the link from row {row} needs either another row or a temperature")
        other = -1 if other_row is None else convert.whole("a link's row", other_row, 0)
        listed.append(_c.Link(convert.whole("a link's row", row, 0), other, conductance, temperature or 0))
    made.link_count, made.links = len(listed), (_c.Link * len(listed))(*listed)
