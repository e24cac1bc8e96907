import threading
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as convert
from . import _c, _solar, _thermal
from ._arguments import By, File, Points, Shares
from ._daylight import DaylightStudy, study_in
from ._live import LiveLight
from ._prepared import PreparedScene
from ._results import FormFactors, HeatBalance, Radiosities, Reader, Row, SkyFactors, SolarExposure, SolarSteps, copied
from ._scene import Scene
from ._solar import WHOLE_YEAR, Day, SkyModel
from ._thermal import Link
from ._solution import Solution
from ._weather import Weather
from ._worker import Progress, Warn, run

EngineKind = Literal["auto", "raster", "ray", "embree"]
Transport = Literal["auto", "gl-sharing", "external-memory", "host"]
Reduce = Literal["auto", "opencl", "openmp"]


class Engine:
    """Computes, on the fastest path that is sound unless one is named. Threads that share it take turns.

    A scene may be given as its file. `sensors`, with x, y, z, nx, ny and nz in each row, take the place of the
    scene's rows. `progress` hears a share from 0 to 1 on the calling thread; what it raises ends the work, as
    Ctrl-C does. `warn` hears each warning in the same way, as soon as it is known. `checkpoint` is a file that keeps
    finished rows, and from which the same call resumes.
    """

    def __init__(self, engine: EngineKind = "auto", *, transport: Transport = "auto", reduce: Reduce = "auto",
                 device: str | int | None = None, threads: int | None = None,
                 memory_budget: int | None = None) -> None:
        options = _c.EngineOptions(
            engine=convert.choice("engine", engine, EngineKind),
            transport=convert.choice("transport", transport, Transport),
            reduce=convert.choice("reduce", reduce, Reduce),
            device=None if device is None else convert.text(str(device)),
            threads=convert.count("threads", threads), memory_budget=convert.count("memory_budget", memory_budget, 63))
        self._handle = _c.Handle(_c.library.nusselt_engine_destroy, _c.library.nusselt_engine_create, options)
        self._turn = threading.Lock()

    def form_factors(self, scene: Scene | File, *, by: By = "face", sensors: Points = None,
                     tolerance: float | None = None, enforce: bool = False, resolution: int | None = None,
                     samples: int | None = None, seed: int = 0, progress: Progress = None,
                     checkpoint: File | None = None, rows: ArrayLike | None = None, warn: Warn = None) -> FormFactors:
        """`rows` lists the numbers of those to compute, in any order."""
        options = convert.options(by, sensors, resolution, samples, seed, checkpoint, rows)
        options.tolerance, options.enforce = convert.positive("tolerance", tolerance), bool(enforce)
        found = self._run(_c.library.nusselt_form_factors, scene, progress, options, warn=warn)
        return found.keep(FormFactors(**found.rows(), **found.factors()))

    def for_each_row(self, scene: Scene | File, take: Callable[[Row], object], *, by: By = "face",
                     sensors: Points = None, rows: ArrayLike | None = None, tolerance: float | None = None,
                     resolution: int | None = None, samples: int | None = None, seed: int = 0,
                     progress: Progress = None, checkpoint: File | None = None, warn: Warn = None) -> dict[str, Any]:
        """As `form_factors`, but it stores no row, and returns the report. `take` gets each in turn, on another
        thread. What that raises ends the work.
        """
        options = convert.options(by, sensors, resolution, samples, seed, checkpoint, rows)
        options.tolerance = convert.positive("tolerance", tolerance)
        raised: list[BaseException] = []

        def pass_on(pointer: Any, _: object) -> bool:
            row = pointer.contents
            try:
                take(Row(index=row.index, columns=copied(row.columns, row.count, np.int32), escaped=row.escaped,
                         factors=copied(row.factors, row.count, np.float64), backface=row.backface,
                         blocked=row.blocked))
            except BaseException as error:
                raised.append(error)
            return bool(raised)

        try:
            return self._run(_c.library.nusselt_for_each_row, scene, progress, options, _c.TakeRow(pass_on),
                             warn=warn).report()
        finally:
            if raised:
                raise raised[0] from None

    def prepare(self, scene: Scene | File, *, by: By = "face", resolution: int | None = None,
                samples: int | None = None) -> PreparedScene:
        """Puts the scene on the path that jobs with these options would take, and keeps it there."""
        options, handle = convert.options(by, None, resolution, samples, 0), _handle_of(scene)
        return PreparedScene(self._turn, run(self._turn, options, None, lambda: _c.Handle(
            _c.library.nusselt_prepared_destroy, _c.library.nusselt_prepare, self._handle, handle, options)))

    def sky_factors(self, scene: Scene | File, *, by: By = "face", sensors: Points = None,
                    dome: str = "tregenza", resolution: int | None = None, samples: int | None = None, seed: int = 0,
                    progress: Progress = None, checkpoint: File | None = None,
                    tolerance: float | None = None, warn: Warn = None) -> SkyFactors:
        options = convert.options(by, sensors, resolution, samples, seed, checkpoint)
        options.dome, options.tolerance = convert.dome(dome), convert.positive("tolerance", tolerance)
        found = self._run(_c.library.nusselt_sky_factors, scene, progress, options, warn=warn)
        return found.keep(SkyFactors(**found.rows(), matrix=found.matrix(),
                                     sky_view_factors=found.values("sky_view_factor")))

    def solar_exposure(self, scene: Scene | File, epw: File | Weather, *, by: By = "face", sensors: Points = None,
                       period: tuple[Day, Day] = WHOLE_YEAR, hours: tuple[float, float] = (0, 24),
                       dome: str = "tregenza", sky_model: SkyModel = "perez", albedo: float | None = None,
                       reflections: bool = True, reflectance: Shares | None = None, transmittance: Shares | None = None,
                       resolution: int | None = None, samples: int | None = None, seed: int = 0,
                       progress: Progress = None, checkpoint: File | None = None, glass: Shares | None = None,
                       hourly: bool = False) -> SolarExposure:
        """`period` is the first and last day, as (month, day). Shares go by patterns, such as {"tree*": 0.3}."""
        options = convert.options(by, sensors, resolution, samples, seed, checkpoint)
        options.dome = convert.dome(dome)
        found = self._run(_c.library.nusselt_solar_exposure, scene, progress, options, _solar.options(
            epw, period, hours, sky_model, albedo, reflections, reflectance, transmittance, glass, hourly))
        parts, times = ("direct", "diffuse", "reflected", "sun_hours"), found.times()
        steps = SolarSteps(times=times, **{part: found.table("step_" + part, len(times)) for part in parts})
        sums: dict[str, Any] = {part: found.values(part) for part in parts}
        return SolarExposure(**found.rows(), **sums,
                             sky_view_factors=found.values("sky_view_factor"), steps=steps if hourly else None,
                             sun_hours_in_sight=found.values("sun_hours_in_sight"))

    def save_solar(self, scene: Scene | File, epw: File | Weather, file: File, *, by: By = "face",
                   sensors: Points = None, period: tuple[Day, Day] = WHOLE_YEAR, hours: tuple[float, float] = (0, 24),
                   dome: str = "tregenza", sky_model: SkyModel = "perez", albedo: float | None = None,
                   reflections: bool = True, reflectance: Shares | None = None, transmittance: Shares | None = None,
                   glass: Shares | None = None, hourly: bool = False, resolution: int | None = None,
                   samples: int | None = None, seed: int = 0, progress: Progress = None,
                   checkpoint: File | None = None) -> dict[str, Any]:
        """As `solar_exposure`, but it writes the rows as they come, as `nusselt sky` does. Returns the report."""
        options = convert.options(by, sensors, resolution, samples, seed, checkpoint)
        options.dome = convert.dome(dome)
        solar = _solar.options(epw, period, hours, sky_model, albedo, reflections, reflectance, transmittance, glass,
                               hourly)
        return self._run(_c.library.nusselt_save_solar, scene, progress, options, solar, convert.text(file)).report()

    def daylight(self, scene: Scene | File, sensors: Points, weather: File | Weather | None = None, *,
                 period: tuple[Day, Day] = WHOLE_YEAR, hours: tuple[float, float] = (8, 18), threshold: float = 300,
                 dome: str = "tregenza", sky_model: SkyModel = "perez", albedo: float | None = None,
                 reflections: bool = True, reflectance: Shares | None = None, transmittance: Shares | None = None,
                 glass: Shares | None = None, hourly: bool = False, coefficients: bool = False,
                 resolution: int | None = None, seed: int = 0, progress: Progress = None) -> DaylightStudy:
        """Daylight factors and, with weather, the metrics over a schedule of these days and hours."""
        options = convert.options("face", sensors, resolution, None, seed)
        options.dome = convert.dome(dome)
        solar = _solar.options(weather, period, hours, sky_model, albedo, reflections, reflectance, transmittance,
                               glass, hourly)
        more = _c.DaylightOptions(grids=convert.grids(sensors), threshold=convert.positive("threshold", threshold),
                                  coefficients=bool(coefficients))
        found = self._run(_c.library.nusselt_daylight, scene, progress, options, solar, more)
        return study_in(found, found.rows(), 144 * max(options.dome, 1)**2 + 2)

    def radiosity(self, scene: Scene | File, *, by: By = "face", sun: tuple[float, float] | None = None,
                  sky: ArrayLike | None = None, ground: ArrayLike | None = None, resolution: int | None = None,
                  samples: int | None = None, seed: int = 0, progress: Progress = None) -> Radiosities:
        """`sun`, as azimuth and altitude, adds daylight to the scene's own light. `sky` and `ground` are colours."""
        options = convert.options(by, None, resolution, samples, seed)
        found = self._run(_c.library.nusselt_radiosity, scene, progress, options, convert.lighting(sun, sky, ground))
        return found.keep(Radiosities(**found.rows(), values=found.values("radiosity", 3)))

    def solve_light(self, scene: Scene | File, *, sun: tuple[float, float] | None = None, sky: ArrayLike | None = None,
                    ground: ArrayLike | None = None, resolution: int | None = None, samples: int | None = None,
                    seed: int = 0, progress: Progress = None) -> Solution:
        """As `radiosity`, but it keeps the light for pictures, bakes and probes."""
        options, handle = convert.options("face", None, resolution, samples, seed), _handle_of(scene)
        lighting = convert.lighting(sun, sky, ground)
        solved = run(self._turn, options, progress, lambda: _c.Handle(
            _c.library.nusselt_solution_destroy, _c.library.nusselt_solve_light, self._handle, handle, options,
            lighting))
        return Solution(solved)

    def live_light(self, scene: Scene | File, *, sun: tuple[float, float] | None = None, sky: ArrayLike | None = None,
                   ground: ArrayLike | None = None, resolution: int | None = None, samples: int | None = None,
                   seed: int = 0, progress: Progress = None) -> LiveLight:
        """As `solve_light`, but the light runs on from there while the scene changes."""
        options, handle = convert.options("face", None, resolution, samples, seed), _handle_of(scene)
        lighting = convert.lighting(sun, sky, ground)
        return LiveLight(run(self._turn, options, progress, lambda: _c.Handle(
            _c.library.nusselt_live_destroy, _c.library.nusselt_live_create, self._handle, handle, options, lighting)))

    def heat(self, scene: Scene | File, emissivity: ArrayLike | File, *, temperature: ArrayLike | None = None,
             flow: ArrayLike | None = None, specular: ArrayLike | None = None, transmittance: ArrayLike | None = None,
             absorptance: ArrayLike | None = None, node: ArrayLike | None = None, links: Sequence[Link] | File = (),
             sun_direction: ArrayLike | None = None, sun_flux: float | None = None, ambient: float = 0,
             metres_per_unit: float = 1, by: By = "face", tolerance: float | None = None, resolution: int | None = None,
             samples: int | None = None, seed: int = 0, progress: Progress = None,
             checkpoint: File | None = None, warn: Warn = None) -> HeatBalance:
        """From `emissivity` to `node`, each has a value for each row, or one for all, and at least one is a list. Each
        row has either a temperature or a flow, and the other is NaN. Rows with the same `node` above zero have one
        temperature. In place of all these, `emissivity` may be a surfaces file, and `links` then a links file.
        """
        conditions = _thermal.conditions(emissivity, node, temperatures=temperature, flows=flow, specular=specular,
                                         transmittances=transmittance, absorptances=absorptance)
        _thermal.add_links(conditions, links)
        conditions.ambient, conditions.metres_per_unit = ambient, convert.positive("metres_per_unit", metres_per_unit)
        conditions.sun_direction = convert.doubles("sun_direction", sun_direction, (3,))
        conditions.sun_flux = convert.doubles("sun_flux", sun_flux, (1,))
        options = convert.options(by, None, resolution, samples, seed, checkpoint)
        options.tolerance = convert.positive("tolerance", tolerance)
        found = self._run(_c.library.nusselt_heat, scene, progress, options, conditions, warn=warn)
        return found.keep(
            HeatBalance(**found.rows(), temperatures=found.values("temperature"), flows=found.values("flow"),
                        conducted=found.values("conducted"), absorbed_sunlight=found.values("absorbed_sunlight")))

    def exchange_factors(self, scene: Scene | File, emissivity: ArrayLike | File, *, specular: ArrayLike | None = None,
                         transmittance: ArrayLike | None = None, by: By = "face", tolerance: float | None = None,
                         enforce: bool = False, resolution: int | None = None, samples: int | None = None,
                         seed: int = 0, progress: Progress = None, checkpoint: File | None = None,
                         warn: Warn = None) -> FormFactors:
        """Hottel's total exchange factors. The surfaces are given as for `heat`."""
        conditions = _thermal.conditions(emissivity, specular=specular, transmittances=transmittance)
        options = convert.options(by, None, resolution, samples, seed, checkpoint)
        options.tolerance, options.enforce = convert.positive("tolerance", tolerance), bool(enforce)
        found = self._run(_c.library.nusselt_exchange_factors, scene, progress, options, conditions, warn=warn)
        return found.keep(FormFactors(**found.rows(), **found.factors()))

    def _run(self, work: Callable[..., int], scene: Scene | File, progress: Progress, options: _c.Options,
             *more: Any, warn: Warn = None) -> Reader:
        handle = _handle_of(scene)
        return Reader(run(self._turn, options, progress,
                          lambda: _c.result(work, self._handle, handle, options, *more), warn))


def _handle_of(scene: Scene | File) -> _c.Handle:
    return (scene if isinstance(scene, Scene) else Scene.load(scene))._handle
