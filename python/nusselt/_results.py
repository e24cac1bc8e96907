import itertools
import json
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from . import _c
from ._errors import ReportWarning

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False, kw_only=True)
class Rows:
    """What every result has. The report says which path ran and why."""

    names: list[str]
    areas: Floats
    centroids: Floats
    normals: Floats
    report: dict[str, Any]


@dataclass(frozen=True, eq=False, kw_only=True)
class FormFactors(Rows):
    """matrix[i, j] is the share of what leaves i that reaches j directly. With the three shares, a row sums to one."""

    matrix: scipy.sparse.csr_matrix
    column_names: list[str]
    escaped: Floats
    backface: Floats
    blocked: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class SkyFactors(Rows):
    """The matrix has the factor to the ground, and then to each patch of the dome in Radiance's order."""

    matrix: scipy.sparse.csr_matrix
    sky_view_factors: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class SolarExposure(Rows):
    """Energies are in kWh/m²."""

    sky_view_factors: Floats
    direct: Floats
    diffuse: Floats
    reflected: Floats
    sun_hours: Floats

    @property
    def total(self) -> Floats:
        return self.direct + self.diffuse + self.reflected


@dataclass(frozen=True, eq=False, kw_only=True)
class Radiosities(Rows):
    """Red, green and blue for each row, in the units of the emission."""

    values: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class HeatBalance(Rows):
    """In kelvin, and in watts given off. The flows sum to what the ambient takes."""

    temperatures: Floats
    flows: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Product:
    """y = F x, with a row for each row of F."""

    y: Floats
    report: dict[str, Any]


def copied(pointer: Any, count: int, kind: Any) -> Any:
    return np.ctypeslib.as_array(pointer, (count,)).astype(kind) if count > 0 else np.zeros(0, kind)


class Reader:
    """Copies the parts of a result, so that they outlive it."""

    def __init__(self, result: _c.Handle) -> None:
        self.result = result
        self.count: int = _c.library.nusselt_result_row_count(result)

    def values(self, quantity: str, width: int = 1) -> Floats:
        pointer = _c.library.nusselt_result_values(self.result, _c.QUANTITIES.index(quantity))
        flat: Floats = copied(pointer, self.count * width, np.float64)
        return flat if width == 1 else flat.reshape(-1, width)

    def matrix(self) -> scipy.sparse.csr_matrix:
        given = _c.library.nusselt_result_matrix(self.result).contents
        starts = copied(given.row_starts, self.count + 1, np.int64)
        entries = copied(given.values, starts[-1], np.float64), copied(given.columns, starts[-1], np.int32), starts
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
        names = [_c.library.nusselt_result_row_name(self.result, i).decode() for i in range(self.count)]
        return {"names": names, "areas": self.values("area"), "centroids": self.values("centroid", 3),
                "normals": self.values("normal", 3), "report": report}
