import ctypes
import datetime
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as convert
from . import _c
from ._arguments import File
from ._errors import BadInput
from ._results import Reader, copied

Label = Literal["start", "middle", "end"]
HOUR = np.timedelta64(3600, "s")


@dataclass(frozen=True, eq=False)
class Weather:
    """`times` are the middles of the steps in local standard time, which is `time_zone` hours ahead of UTC.

    Irradiances are means over each step, in W/m². The dew point, in °C, counts only for the luminous efficacy.
    """

    latitude: float
    longitude: float
    time_zone: float
    times: NDArray[np.datetime64]
    direct_normal: ArrayLike
    diffuse_horizontal: ArrayLike
    hours: ArrayLike = 1
    dew_point: ArrayLike | None = None

    @classmethod
    def load(cls, file: File, *, time_offset: float | Literal["file"] | None = None) -> "Weather":
        """From EPW, .wea or TMY3. `time_offset` is as for the command."""
        offset = convert.doubles("time_offset", np.nan if time_offset == "file" else time_offset, (1,))
        found = Reader(_c.result(_c.library.nusselt_read_weather, convert.text(file), offset))
        found.report()
        given = _c.library.nusselt_result_weather(found.result).contents
        return cls(given.latitude, given.longitude, given.time_zone, found.times(), *(
            copied(values, given.count, np.float64)
            for values in (given.direct_normal, given.diffuse_horizontal, given.hours, given.dew_points)))

    @classmethod
    def from_table(cls, table: Any, latitude: float, longitude: float, *, label: Label) -> "Weather":
        """From a pandas table as pvlib's readers give it: `dni`, `dhi` and perhaps `temp_dew`, by times with a zone.

        `label` says which instant of its step each time is: the start for pvlib's EPW, and the end for its TMY3.
        """
        if getattr(table.index, "tz", None) is None or len(table) == 0 or not {"dni", "dhi"} <= set(table.columns):
            raise BadInput("the table needs the columns dni and dhi, and an index of times with a zone")
        first = table.index[0]
        zone = first.utcoffset() - (first.dst() or datetime.timedelta())
        times = (table.index.tz_convert(None) + zone).to_numpy().astype("datetime64[s]")
        step = np.sort(np.diff(times))[(len(times) - 1) // 2] if len(times) > 1 else HOUR
        return cls(latitude, longitude, zone / datetime.timedelta(hours=1),
                   times + step * (1 - convert.choice("label", label, Label)) // 2, table["dni"].to_numpy(),
                   table["dhi"].to_numpy(), step / HOUR, table["temp_dew"].to_numpy() if "temp_dew" in table else None)

    def table(self, **columns: ArrayLike) -> Any:
        """A pandas table by the middles of the steps, with `dni`, `dhi` and these further columns."""
        import pandas

        zone = datetime.timezone(datetime.timedelta(hours=self.time_zone))
        return pandas.DataFrame({"dni": self.direct_normal, "dhi": self.diffuse_horizontal, **columns},
                                index=pandas.DatetimeIndex(self.times).tz_localize(zone))

    def _for_c(self) -> Any:
        try:
            times = np.ravel(np.asarray(self.times, "datetime64[s]"))
        except ValueError as error:
            raise BadInput("times must be dates with their times") from error
        years, months, days = (times.astype(f"datetime64[{unit}]") for unit in "YMD")
        parts = np.column_stack([years.astype(int) + 1970, (months - years).astype(int) + 1,
                                 (days - months).astype(int) + 1, (times - days) / HOUR])
        return ctypes.pointer(_c.Weather(
            latitude=self.latitude, longitude=self.longitude, time_zone=self.time_zone, count=len(times),
            times=convert.doubles("times", parts, parts.shape), hours=convert.doubles("hours", self.hours, times.shape),
            direct_normal=convert.doubles("direct_normal", self.direct_normal, times.shape),
            diffuse_horizontal=convert.doubles("diffuse_horizontal", self.diffuse_horizontal, times.shape),
            dew_points=convert.doubles("dew_point", self.dew_point, times.shape)))
