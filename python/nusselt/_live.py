import ctypes
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from . import _arguments as convert
from . import _c
from ._results import Floats, Reader
from ._solution import Solution


@dataclass(frozen=True)
class Light:
    """A point light or, with a `direction`, a spot that fades between two angles from it, in degrees.

    `intensity` is the irradiance of a surface that faces it at distance one.
    """

    position: ArrayLike
    intensity: ArrayLike = 1
    direction: ArrayLike | None = None
    inner_angle: float = 0
    outer_angle: float = 45
    range: float | None = None


@dataclass(frozen=True)
class LiveStep:
    """`radiosities` has red, green and blue for each patch. `rays` counts those from each since the last change."""

    radiosities: Floats
    rays: float
    has_new_patches: bool
    report: dict[str, Any]


class LiveLight:
    """Light that runs on while objects, lights and materials change. Engine.live_light makes one."""

    def __init__(self, handle: _c.Handle) -> None:
        self._turn = threading.Lock()
        self._handle = handle

    def set_transform(self, pattern: str, transform: ArrayLike) -> None:
        """As PreparedScene's."""
        self._call(_c.library.nusselt_live_set_transform, convert.text(pattern), convert.transform(transform))

    def set_visible(self, pattern: str, visible: bool) -> None:
        self._call(_c.library.nusselt_live_set_visible, convert.text(pattern), bool(visible))

    def set_daylight(self, *, sun: tuple[float, float] | None = None, sky: ArrayLike | None = None,
                     ground: ArrayLike | None = None) -> None:
        """What is not given stays, but the first sun brings a clear sky and a grey ground."""
        self._call(_c.library.nusselt_live_set_lighting, convert.lighting(sun, sky, ground))

    def set_material(self, name: str, *, reflectance: ArrayLike | None = None,
                     emission: ArrayLike | None = None) -> None:
        self._call(_c.library.nusselt_live_set_material, convert.text(name),
                   convert.doubles("reflectance", reflectance, (3,)), convert.doubles("emission", emission, (3,)))

    def set_lights(self, lights: Sequence[Light]) -> None:
        """They replace all points and spots, the scene's own too."""
        listed = (_c.Light * len(lights))(*(
            _c.Light(_triple("intensity", light.intensity), _triple("position", light.position),
                     _triple("direction", 0 if light.direction is None else light.direction), light.inner_angle,
                     light.outer_angle, convert.positive("range", light.range)) for light in lights))
        self._call(_c.library.nusselt_live_set_lights, len(lights), listed)

    def step(self, seconds: float) -> LiveStep:
        """Takes in every change, and traces fresh rays for about so long."""
        rays, is_new = ctypes.c_double(), ctypes.c_int()
        with self._turn:
            found = Reader(_c.result(
                lambda made: int(_c.library.nusselt_live_step(self._handle, seconds, made, rays, is_new))))
        return LiveStep(found.values("radiosity", 3), rays.value, bool(is_new.value), found.report())

    def solution(self) -> Solution:
        """The light as it stands, for pictures, bakes and probes."""
        return self._solution(False)

    def solve(self) -> Solution:
        """The still solution of the scene as it stands. After a move, it has new patches."""
        return self._solution(True)

    def _solution(self, is_solved: bool) -> Solution:
        with self._turn:
            return Solution(_c.Handle(_c.library.nusselt_solution_destroy, _c.library.nusselt_live_solution,
                                      self._handle, is_solved))

    def _call(self, work: Callable[..., int], *arguments: Any) -> None:
        with self._turn:
            _c.check(work(self._handle, *arguments))


def _triple(name: str, values: ArrayLike) -> tuple[float, ...]:
    return tuple(convert.doubles(name, values, (3,))[:3])
