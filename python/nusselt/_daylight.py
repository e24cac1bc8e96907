from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments as convert
from . import _c
from ._arguments import File, Sensors
from ._results import Floats, Reader, Rows, Savable

METRICS = ("daylight_factor", "autonomy", "udi_low", "udi", "udi_high", "direct_sun_hours", "mean_illuminance")


@dataclass(frozen=True, eq=False, kw_only=True)
class DaylightMetrics:
    """In percent, but for the hours and the lux. All but the first need weather, and are over the schedule."""

    daylight_factor: Floats
    autonomy: Floats
    udi_low: Floats
    udi: Floats
    udi_high: Floats
    direct_sun_hours: Floats
    mean_illuminance: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class DaylightGrids(DaylightMetrics, Savable):
    """The means over each grid, and the percentages of its sensors that count for sDA and for ASE."""

    names: list[str]
    sda: Floats
    ase: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class DaylightStudy(Rows, DaylightMetrics, Savable):
    """The last three are None unless they were asked for. Two have lux for each row and each of the `times`."""

    grids: DaylightGrids
    row_grids: list[str]
    times: NDArray[np.datetime64]
    illuminance: Floats | None
    direct_sun: Floats | None
    coefficients: Floats | None


def study_in(found: Reader, rows: dict[str, Any], patch_count: int) -> DaylightStudy:
    of_grids = Reader(_c.Part(found.result, _c.library.nusselt_result_grids(found.result)))
    grids = DaylightGrids(names=of_grids.names(), **{name: of_grids.values(name) for name in (*METRICS, "sda", "ase")})
    times = found.times()
    metrics: dict[str, Any] = {name: found.values(name) for name in METRICS}
    return found.keep(DaylightStudy(
        **rows, **metrics, grids=of_grids.keep(grids),
        row_grids=found.row_grids(), times=times, illuminance=found.table("step_illuminance", len(times)),
        direct_sun=found.table("step_direct_sun", len(times)), coefficients=found.table("coefficients", patch_count)))


def sensors_in(found: Reader) -> Sensors:
    points = np.hstack([found.values("centroid", 3), found.values("normal", 3)])
    return Sensors(points, found.names(), found.row_grids())


def read_sensors(file: File) -> Sensors:
    """From a table, with its columns `name` and `grid` if it has them; or the grids of an .hbjson file."""
    return sensors_in(Reader(_c.result(_c.library.nusselt_read_sensors, convert.text(file))))
