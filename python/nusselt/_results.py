import ctypes
import itertools
import json
import warnings
import weakref
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from . import _arguments as convert
from . import _c
from ._arguments import By, File
from ._errors import BadInput, ReportWarning

Floats = NDArray[np.float64]


class Savable:
    def save(self, file: File, *, scene: Any = None, by: By = "face") -> None:
        """Writes it as the command does, by the extension. A .vtk needs the Scene, and what its rows stand for."""
        if self not in _HANDLES:
            raise BadInput("only a result as it was returned can be saved, and not a copy")
        _c.check(_c.library.nusselt_result_save(_HANDLES[self], convert.text(file), scene and scene._handle,
                                                convert.choice("by", by, By)))


# They are kept apart, so that results can be pickled.
_HANDLES: "weakref.WeakKeyDictionary[Savable, _c.Handle]" = weakref.WeakKeyDictionary()
Kept = TypeVar("Kept", bound=Savable)


@dataclass(frozen=True, eq=False, kw_only=True)
class Rows:
    """What every result has. The report says which path ran and why."""

    names: list[str]
    areas: Floats
    centroids: Floats
    normals: Floats
    report: dict[str, Any]


@dataclass(frozen=True, eq=False, kw_only=True)
class FormFactors(Rows, Savable):
    """matrix[i, j] is the share of what leaves i that reaches j directly. With the three shares, a row sums to one."""

    matrix: scipy.sparse.csr_matrix
    column_names: list[str]
    escaped: Floats
    backface: Floats
    blocked: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class SkyFactors(Rows, Savable):
    """The matrix has the factor to the ground, and then to each patch of the dome in Radiance's order."""

    matrix: scipy.sparse.csr_matrix
    sky_view_factors: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Row:
    """One row of form factors, with its number in the whole matrix."""

    index: int
    columns: NDArray[np.int32]
    factors: Floats
    escaped: float
    backface: float
    blocked: float


@dataclass(frozen=True, eq=False, kw_only=True)
class SolarSteps:
    """As SolarExposure, for each row and each step. `times` are their middles, in local standard time."""

    times: NDArray[np.datetime64]
    direct: Floats
    diffuse: Floats
    reflected: Floats
    sun_hours: Floats

    @property
    def total(self) -> Floats:
        return self.direct + self.diffuse + self.reflected


@dataclass(frozen=True, eq=False, kw_only=True)
class SolarExposure(Rows):
    """Energies are in kWh/m². Glass and a transmittance scale `sun_hours`, but not `sun_hours_in_sight`."""

    sky_view_factors: Floats
    direct: Floats
    diffuse: Floats
    reflected: Floats
    sun_hours: Floats
    sun_hours_in_sight: Floats = field(default_factory=lambda: np.zeros(0))
    steps: SolarSteps | None = None

    @property
    def total(self) -> Floats:
        return self.direct + self.diffuse + self.reflected


@dataclass(frozen=True, eq=False, kw_only=True)
class Radiosities(Rows, Savable):
    """Red, green and blue for each row, in the units of the emission."""

    values: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class HeatBalance(Rows, Savable):
    """In kelvin, and in watts given off. A flow is the net radiation, plus `conducted`, less `absorbed_sunlight`."""

    temperatures: Floats
    flows: Floats
    conducted: Floats
    absorbed_sunlight: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Product:
    """y = F x, with a row for each row of F."""

    y: Floats
    report: dict[str, Any]


def copied(pointer: Any, count: int, kind: Any) -> Any:
    return np.ctypeslib.as_array(pointer, (count,)).astype(kind) if count > 0 else np.zeros(0, kind)


class Reader:
    """Takes out the parts of a result. They may outlive it."""

    def __init__(self, result: _c.Handle) -> None:
        self.result = result
        self.count: int = _c.library.nusselt_result_row_count(result)

    def values(self, quantity: str, width: int = 1) -> Floats:
        pointer = _c.library.nusselt_result_values(self.result, _c.QUANTITIES.index(quantity))
        flat: Floats = copied(pointer, self.count * width, np.float64)
        return flat if width == 1 else flat.reshape(-1, width)

    def _view(self, pointer: Any, count: int, kind: Any) -> Any:
        """Large arrays are not copied, but keep the result alive."""
        if count == 0:
            return np.zeros(0, kind)
        memory: Any = (ctypes.c_char * (count * np.dtype(kind).itemsize)).from_address(
            ctypes.addressof(pointer.contents))
        memory.owner = self.result
        return np.frombuffer(memory, kind)

    def keep(self, made: Kept) -> Kept:
        _HANDLES[made] = self.result
        return made

    def table(self, quantity: str, width: int) -> Any:
        """None if the result lacks it."""
        pointer = _c.library.nusselt_result_values(self.result, _c.QUANTITIES.index(quantity))
        return self._view(pointer, self.count * width, np.float64).reshape(self.count, width) if pointer else None

    def times(self) -> Any:
        weather = _c.library.nusselt_result_weather(self.result).contents
        years, months, days, hours = copied(weather.times, 4 * weather.count, np.float64).reshape(-1, 4).T
        starts = (12 * (years - 1970) + months - 1).astype(int).astype("datetime64[M]")
        return starts + np.round(3600 * (24 * (days - 1) + hours)).astype(int).astype("timedelta64[s]")

    def names(self) -> list[str]:
        return [_c.library.nusselt_result_row_name(self.result, i).decode() for i in range(self.count)]

    def row_grids(self) -> list[str]:
        grids = (_c.library.nusselt_result_row_grid(self.result, i) for i in range(self.count))
        return [grid.decode() for grid in grids if grid is not None]

    def matrix(self) -> scipy.sparse.csr_matrix:
        given = _c.library.nusselt_result_matrix(self.result).contents
        starts = copied(given.row_starts, self.count + 1, np.int64)
        count = int(starts[-1])
        entries = self._view(given.values, count, np.float64), copied(given.columns, count, np.int32), starts
        return scipy.sparse.csr_matrix(entries, shape=(self.count, given.column_count))

    def factors(self) -> dict[str, Any]:
        """The fields that FormFactors adds to Rows."""
        names = (_c.library.nusselt_result_column_name(self.result, i) for i in itertools.count())
        known = itertools.takewhile(lambda name: name is not None, names)
        return {"matrix": self.matrix(), "column_names": [name.decode() for name in known],
                **{share: self.values(share) for share in ("escaped", "backface", "blocked")}}

    def report(self, callers: int = 1) -> dict[str, Any]:
        """It raises the report's warnings, for whoever called the package, so many callers up."""
        report: dict[str, Any] = json.loads(_c.library.nusselt_result_report(self.result))
        for line in report["warnings"]:
            warnings.warn(line, ReportWarning, stacklevel=2 + callers)
        return report

    def rows(self) -> dict[str, Any]:
        """The fields of Rows."""
        report = self.report(2)
        return {"names": self.names(), "areas": self.values("area"), "centroids": self.values("centroid", 3),
                "normals": self.values("normal", 3), "report": report}
