"""The options of the jobs for sun and daylight."""

import ctypes
from typing import Literal

from . import _arguments as convert
from . import _c
from ._arguments import File, Shares
from ._errors import BadInput
from ._weather import Weather

SkyModel = Literal["perez", "uniform", "overcast"]
Day = tuple[int, int]
WHOLE_YEAR = ((1, 1), (12, 31))


def options(weather: File | Weather | None, period: tuple[Day, Day], hours: tuple[float, float], sky_model: SkyModel,
            albedo: float | None, reflections: bool, reflectance: Shares | None, transmittance: Shares | None,
            glass: Shares | None, hourly: bool) -> _c.SolarOptions:
    if [len(day) for day in period] != [2, 2]:
        raise BadInput(f"period must be two days, each as (month, day), not {period}")
    made = _c.SolarOptions(
        period=(ctypes.c_int * 4)(*(convert.whole("a date", n) for day in period for n in day)),
        hours=convert.pair("hours", hours), sky_model=convert.choice("sky_model", sky_model, SkyModel),
        albedo=convert.doubles("albedo", albedo, (1,)), no_reflections=not reflections,
        reflectance=convert.shares(reflectance), transmittance=convert.shares(transmittance),
        glass=convert.shares(glass), hourly=bool(hourly))
    if isinstance(weather, Weather):
        made.weather = weather._for_c()
    elif weather is not None:
        made.epw = convert.text(weather)
    return made
