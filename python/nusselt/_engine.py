import ctypes
import threading
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as convert
from . import _c
from ._arguments import By, File, Shares
from ._errors import BadInput
from ._prepared import PreparedScene
from ._results import FormFactors, HeatBalance, Radiosities, Reader, SkyFactors, SolarExposure
from ._scene import Scene
from ._worker import Progress, run

EngineKind = Literal["auto", "raster", "ray", "embree"]
Transport = Literal["auto", "gl-sharing", "external-memory", "host"]
Reduce = Literal["auto", "opencl", "openmp"]
SkyModel = Literal["perez", "uniform", "overcast"]
Day = tuple[int, int]


class Engine:
    """Computes, on the fastest path that is sound unless one is named. Threads that share it take turns.

    A scene may be given as its file. `sensors`, with x, y, z, nx, ny and nz in each row, take the place of the
    scene's rows. `progress` hears a share from 0 to 1 on the calling thread; what it raises ends the work, as
    Ctrl-C does. `checkpoint` is a file that keeps finished rows, and from which the same call resumes.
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

    def form_factors(self, scene: Scene | File, *, by: By = "face", sensors: ArrayLike | None = None,
                     tolerance: float | None = None, enforce: bool = False, resolution: int | None = None,
                     samples: int | None = None, seed: int = 0, progress: Progress = None,
                     checkpoint: File | None = None, rows: ArrayLike | None = None) -> FormFactors:
        """`rows` lists the numbers of those to compute, in any order."""
        options = convert.options(by, sensors, resolution, samples, seed, checkpoint, rows)
        options.tolerance, options.enforce = convert.positive("tolerance", tolerance), bool(enforce)
        found = self._run(_c.library.nusselt_form_factors, scene, progress, options)
        return FormFactors(**found.rows(), **found.factors())

    def prepare(self, scene: Scene | File, *, by: By = "face", resolution: int | None = None,
                samples: int | None = None) -> PreparedScene:
        """Puts the scene on the path that jobs with these options would take, and keeps it there."""
        options, handle = convert.options(by, None, resolution, samples, 0), _handle_of(scene)
        return PreparedScene(self._turn, run(self._turn, options, None, lambda: _c.Handle(
            _c.library.nusselt_prepared_destroy, _c.library.nusselt_prepare, self._handle, handle, options)))

    def sky_factors(self, scene: Scene | File, *, by: By = "face", sensors: ArrayLike | None = None,
                    dome: str = "tregenza", resolution: int | None = None, samples: int | None = None, seed: int = 0,
                    progress: Progress = None, checkpoint: File | None = None,
                    tolerance: float | None = None) -> SkyFactors:
        options = convert.options(by, sensors, resolution, samples, seed, checkpoint)
        options.dome, options.tolerance = convert.dome(dome), convert.positive("tolerance", tolerance)
        found = self._run(_c.library.nusselt_sky_factors, scene, progress, options)
        return SkyFactors(**found.rows(), matrix=found.matrix(), sky_view_factors=found.values("sky_view_factor"))

    def solar_exposure(self, scene: Scene | File, epw: File, *, by: By = "face", sensors: ArrayLike | None = None,
                       period: tuple[Day, Day] = ((1, 1), (12, 31)), hours: tuple[float, float] = (0, 24),
                       dome: str = "tregenza", sky_model: SkyModel = "perez", albedo: float | None = None,
                       reflections: bool = True, reflectance: Shares | None = None, transmittance: Shares | None = None,
                       resolution: int | None = None, samples: int | None = None, seed: int = 0,
                       progress: Progress = None, checkpoint: File | None = None,
                       glass: Shares | None = None) -> SolarExposure:
        """`period` is the first and last day, as (month, day). Shares go by patterns, such as {"tree*": 0.3}."""
        options = convert.options(by, sensors, resolution, samples, seed, checkpoint)
        options.dome = convert.dome(dome)
        if [len(day) for day in period] != [2, 2]:
            raise BadInput(f"period must be two days, each as (month, day), not {period}")
        solar = _c.SolarOptions(
            epw=convert.text(epw),
            period=(ctypes.c_int * 4)(*(convert.whole("a date", n) for day in period for n in day)),
            hours=convert.pair("hours", hours), sky_model=convert.choice("sky_model", sky_model, SkyModel),
            albedo=convert.doubles("albedo", albedo, (1,)), no_reflections=not reflections,
            reflectance=convert.shares(reflectance), transmittance=convert.shares(transmittance),
            glass=convert.shares(glass))
        found = self._run(_c.library.nusselt_solar_exposure, scene, progress, options, solar)
        return SolarExposure(**found.rows(), sky_view_factors=found.values("sky_view_factor"),
                             direct=found.values("direct"), diffuse=found.values("diffuse"),
                             reflected=found.values("reflected"), sun_hours=found.values("sun_hours"))

    def radiosity(self, scene: Scene | File, *, by: By = "face", sun: tuple[float, float] | None = None,
                  sky: ArrayLike | None = None, ground: ArrayLike | None = None, resolution: int | None = None,
                  samples: int | None = None, seed: int = 0, progress: Progress = None) -> Radiosities:
        """`sun`, as azimuth and altitude, adds daylight to the scene's own light. `sky` and `ground` are colours."""
        lighting = _c.Lighting(sun=convert.pair("sun", sun), sky=convert.doubles("sky", sky, (3,)),
                               ground=convert.doubles("ground", ground, (3,)))
        options = convert.options(by, None, resolution, samples, seed)
        found = self._run(_c.library.nusselt_radiosity, scene, progress, options, lighting)
        return Radiosities(**found.rows(), values=found.values("radiosity", 3))

    def heat(self, scene: Scene | File, emissivity: ArrayLike, *, temperature: ArrayLike = np.nan,
             flow: ArrayLike = np.nan, specular: ArrayLike = 0, transmittance: ArrayLike = 0, ambient: float = 0,
             metres_per_unit: float = 1, by: By = "face", tolerance: float | None = None, resolution: int | None = None,
             samples: int | None = None, seed: int = 0, progress: Progress = None,
             checkpoint: File | None = None) -> HeatBalance:
        """The first five have a value for each row, or one for all, and at least one is a list. Each row has either a
        temperature or a flow, and the other is NaN.
        """
        given = {"emissivities": emissivity, "temperatures": temperature, "flows": flow, "specular": specular,
                 "transmittances": transmittance}
        count = max(np.size(values) for values in given.values())
        conditions = _c.Conditions(
            count=count, ambient=ambient, metres_per_unit=convert.positive("metres_per_unit", metres_per_unit),
            **{name: convert.doubles(name, values, (count,)) for name, values in given.items()})
        options = convert.options(by, None, resolution, samples, seed, checkpoint)
        options.tolerance = convert.positive("tolerance", tolerance)
        found = self._run(_c.library.nusselt_heat, scene, progress, options, conditions)
        return HeatBalance(**found.rows(), temperatures=found.values("temperature"), flows=found.values("flow"))

    def _run(self, work: Callable[..., int], scene: Scene | File, progress: Progress, options: _c.Options,
             *more: Any) -> Reader:
        handle = _handle_of(scene)
        return Reader(run(self._turn, options, progress, lambda: _c.result(work, self._handle, handle, options, *more)))


def _handle_of(scene: Scene | File) -> _c.Handle:
    return (scene if isinstance(scene, Scene) else Scene.load(scene))._handle
