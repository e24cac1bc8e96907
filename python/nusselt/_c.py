"""nusselt.h in ctypes, which releases the GIL during each call."""

import ctypes
import os
import weakref
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_double, c_float, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from ._errors import BadInput, CannotWrite, Error, PathFailed, PathUnavailable

library = ctypes.CDLL(os.environ.get("NUSSELT_LIBRARY") or str(Path(__file__).with_name("libnusselt.so")))

Texts = POINTER(c_char_p)
Doubles = POINTER(c_double)
Indices = POINTER(c_uint32)
Sizes = POINTER(c_size_t)
Progress = ctypes.CFUNCTYPE(c_int, c_double, c_void_p)
Warn = ctypes.CFUNCTYPE(None, c_char_p, c_void_p)


class Sized(ctypes.Structure):
    """It keeps alive whatever its fields point to."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(size=ctypes.sizeof(self), **fields)

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        vars(self)["_kept_" + name] = value


class SceneOptions(Sized):
    _fields_ = [("size", c_size_t), ("max_edge", c_double), ("up", c_int), ("north", c_double), ("flip", Texts),
                ("two_sided", Texts), ("blockers", Texts), ("semantics", c_int), ("lod", Doubles),
                ("patch_size", c_double), ("cavity", Texts), ("section", c_int), ("symmetry", Doubles),
                ("opposite_symmetry", Doubles), ("periods", Doubles), ("sectors", POINTER(c_int))]


class Mesh(Sized):
    _fields_ = [("size", c_size_t), ("vertex_count", c_size_t), ("positions", Doubles), ("face_count", c_size_t),
                ("corners", Indices), ("face_sizes", Indices), ("objects", Texts), ("face_objects", Indices),
                ("reflectance", Doubles), ("emission", Doubles), ("materials", Texts), ("face_materials", Indices),
                ("uvs", Doubles), ("lightmap_uvs", Doubles), ("hole_count", c_size_t), ("hole_faces", Indices),
                ("hole_sizes", Indices), ("hole_corners", Indices), ("specular", Doubles),
                ("transmittance", Doubles), ("glass", Doubles)]


class EngineOptions(Sized):
    _fields_ = [("size", c_size_t), ("engine", c_int), ("transport", c_int), ("reduce", c_int), ("device", c_char_p),
                ("threads", c_int), ("memory_budget", c_size_t)]


class Options(Sized):
    _fields_ = [("size", c_size_t), ("by", c_int), ("sensor_count", c_size_t), ("sensors", Doubles), ("dome", c_int),
                ("tolerance", c_double), ("enforce", c_int), ("resolution", c_int), ("samples", c_int),
                ("seed", c_uint64), ("progress", Progress), ("user", c_void_p), ("checkpoint", c_char_p),
                ("row_count", c_size_t), ("row_list", Sizes), ("warn", Warn), ("sensor_names", Texts)]


class Row(ctypes.Structure):
    _fields_ = [("index", c_size_t), ("count", c_size_t), ("columns", Indices), ("factors", Doubles),
                ("escaped", c_double), ("backface", c_double), ("blocked", c_double)]


TakeRow = ctypes.CFUNCTYPE(c_int, POINTER(Row), c_void_p)


class Operand(Sized):
    _fields_ = [("size", c_size_t), ("rays", c_int), ("column_count", c_size_t), ("vector_count", c_size_t),
                ("x", Doubles)]


class NamedShare(ctypes.Structure):
    _fields_ = [("pattern", c_char_p), ("share", c_double)]


class Weather(Sized):
    _fields_ = [("size", c_size_t), ("latitude", c_double), ("longitude", c_double), ("time_zone", c_double),
                ("count", c_size_t), ("times", Doubles), ("hours", Doubles), ("direct_normal", Doubles),
                ("diffuse_horizontal", Doubles), ("dew_points", Doubles)]


class DaylightOptions(Sized):
    _fields_ = [("size", c_size_t), ("grids", Texts), ("threshold", c_double), ("coefficients", c_size_t)]


class SolarOptions(Sized):
    _fields_ = [("size", c_size_t), ("epw", c_char_p), ("period", POINTER(c_int)), ("hours", Doubles),
                ("sky_model", c_int), ("albedo", Doubles), ("no_reflections", c_int),
                ("reflectance", POINTER(NamedShare)), ("transmittance", POINTER(NamedShare)),
                ("glass", POINTER(NamedShare)), ("weather", POINTER(Weather)), ("hourly", c_size_t)]


class Lighting(Sized):
    _fields_ = [("size", c_size_t), ("sun", Doubles), ("sky", Doubles), ("ground", Doubles)]


class Light(ctypes.Structure):
    _fields_ = [("intensity", c_double * 3), ("position", c_double * 3), ("direction", c_double * 3),
                ("inner_angle", c_double), ("outer_angle", c_double), ("range", c_double)]


class Link(ctypes.Structure):
    _fields_ = [("row", c_size_t), ("other_row", ctypes.c_ssize_t), ("conductance", c_double),
                ("temperature", c_double)]


class Probes(Sized):
    _fields_ = [("size", c_size_t), ("rays", c_int), ("indirect_only", c_int), ("count", c_size_t), ("places", Doubles)]


class RenderOptions(Sized):
    _fields_ = [("size", c_size_t), ("width", c_int), ("height", c_int), ("camera", Doubles),
                ("field_of_view", c_double), ("exposure", Doubles), ("shadow_effort", c_size_t)]


class BakeOptions(Sized):
    _fields_ = [("size", c_size_t), ("lightmap", c_int), ("lightmap_size", c_int), ("padding", c_int),
                ("indirect_only", c_int), ("texel_density", c_double), ("keep_model", c_int), ("exposure", Doubles),
                ("shadow_effort", c_size_t)]


class Image(ctypes.Structure):
    _fields_ = [("width", c_int), ("height", c_int), ("pixels", POINTER(c_float)), ("exposure", c_double)]


class Conditions(Sized):
    _fields_ = [("size", c_size_t), ("emissivities", Doubles), ("temperatures", Doubles), ("flows", Doubles),
                ("ambient", c_double), ("metres_per_unit", c_double), ("count", c_size_t), ("specular", Doubles),
                ("transmittances", Doubles), ("nodes", Indices), ("link_count", c_size_t), ("links", POINTER(Link)),
                ("sun_direction", Doubles), ("sun_flux", Doubles), ("absorptances", Doubles),
                ("surfaces_file", c_char_p), ("links_file", c_char_p)]


class GridOptions(Sized):
    _fields_ = [("size", c_size_t), ("spacing", c_double), ("offset", c_double), ("on", Texts)]


class ValueMap(Sized):
    _fields_ = [("size", c_size_t), ("by", c_int), ("sensor_count", c_size_t), ("sensors", Doubles),
                ("value_count", c_size_t), ("values", Doubles), ("title", c_char_p), ("range", Doubles),
                ("grids", Texts)]


class Matrix(ctypes.Structure):
    _fields_ = [("row_count", c_size_t), ("column_count", c_size_t), ("row_starts", POINTER(c_size_t)),
                ("columns", Indices), ("values", Doubles)]


class Patch(ctypes.Structure):
    _fields_ = [("face", c_uint32), ("object", c_uint32), ("material", c_uint32), ("is_back", c_uint32),
                ("first_piece", c_uint32), ("piece_count", c_uint32)]


QUANTITIES = ("area", "centroid", "normal", "escaped", "backface", "blocked", "sky_view_factor", "direct", "diffuse",
              "reflected", "sun_hours", "radiosity", "temperature", "flow", "product", "sun_hours_in_sight",
              "conducted", "absorbed_sunlight", "irradiance", "harmonics", "daylight_factor", "autonomy", "udi_low",
              "udi", "udi_high", "direct_sun_hours", "mean_illuminance", "sda", "ase", "coefficients", "step_direct",
              "step_diffuse", "step_reflected", "step_sun_hours", "step_illuminance", "step_direct_sun")

_NEW = POINTER(c_void_p)
_WORK = [c_void_p, c_void_p, POINTER(Options)]
_SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "version": (c_char_p, []),
    "last_error": (c_char_p, []),
    "scene_destroy": (None, [c_void_p]),
    "engine_destroy": (None, [c_void_p]),
    "result_destroy": (None, [c_void_p]),
    "scene_create": (c_int, [POINTER(Mesh), POINTER(SceneOptions), _NEW]),
    "scene_load": (c_int, [Texts, POINTER(SceneOptions), _NEW]),
    "engine_create": (c_int, [POINTER(EngineOptions), _NEW]),
    "form_factors": (c_int, [*_WORK, _NEW]),
    "sky_factors": (c_int, [*_WORK, _NEW]),
    "solar_exposure": (c_int, [*_WORK, POINTER(SolarOptions), _NEW]),
    "radiosity": (c_int, [*_WORK, POINTER(Lighting), _NEW]),
    "heat": (c_int, [*_WORK, POINTER(Conditions), _NEW]),
    "exchange_factors": (c_int, [*_WORK, POINTER(Conditions), _NEW]),
    "sensor_grid": (c_int, [c_void_p, POINTER(GridOptions), _NEW]),
    "save_map": (c_int, [c_void_p, POINTER(ValueMap), c_char_p]),
    "save_for_solver": (c_int, [POINTER(Matrix), c_void_p, c_int, c_char_p, c_char_p]),
    "result_row_count": (c_size_t, [c_void_p]),
    "result_row_name": (c_char_p, [c_void_p, c_size_t]),
    "result_column_name": (c_char_p, [c_void_p, c_size_t]),
    "result_values": (Doubles, [c_void_p, c_int]),
    "result_matrix": (POINTER(Matrix), [c_void_p]),
    "result_patches": (POINTER(Patch), [c_void_p]),
    "result_mesh": (POINTER(Mesh), [c_void_p]),
    "read_mesh": (c_int, [c_char_p, POINTER(SceneOptions), _NEW]),
    "scene_patches": (c_int, [c_void_p, _NEW]),
    "prepare": (c_int, [*_WORK, _NEW]),
    "prepared_destroy": (None, [c_void_p]),
    "prepared_form_factors": (c_int, [c_void_p, POINTER(Options), _NEW]),
    "prepared_apply": (c_int, [c_void_p, POINTER(Options), POINTER(Operand), _NEW]),
    "prepared_set_transform": (c_int, [c_void_p, c_char_p, Doubles]),
    "prepared_set_visible": (c_int, [c_void_p, c_char_p, c_int]),
    "prepared_scene": (c_int, [c_void_p, _NEW]),
    "solve_light": (c_int, [*_WORK, POINTER(Lighting), _NEW]),
    "solution_destroy": (None, [c_void_p]),
    "solution_radiosities": (c_int, [c_void_p, c_int, _NEW]),
    "solution_irradiance": (c_int, [c_void_p, POINTER(Probes), _NEW]),
    "solution_harmonics": (c_int, [c_void_p, POINTER(Probes), _NEW]),
    "solution_render": (c_int, [c_void_p, POINTER(RenderOptions), c_char_p, _NEW]),
    "solution_bake": (c_int, [c_void_p, POINTER(BakeOptions), c_char_p, _NEW]),
    "solution_scene": (c_int, [c_void_p, _NEW]),
    "live_create": (c_int, [*_WORK, POINTER(Lighting), _NEW]),
    "live_destroy": (None, [c_void_p]),
    "live_set_transform": (c_int, [c_void_p, c_char_p, Doubles]),
    "live_set_visible": (c_int, [c_void_p, c_char_p, c_int]),
    "live_set_lighting": (c_int, [c_void_p, POINTER(Lighting)]),
    "live_set_material": (c_int, [c_void_p, c_char_p, Doubles, Doubles]),
    "live_set_lights": (c_int, [c_void_p, c_size_t, POINTER(Light)]),
    "live_step": (c_int, [c_void_p, c_double, _NEW, Doubles, POINTER(c_int)]),
    "live_solution": (c_int, [c_void_p, c_int, _NEW]),
    "for_each_row": (c_int, [*_WORK, TakeRow, _NEW]),
    "read_weather": (c_int, [c_char_p, Doubles, _NEW]),
    "read_sensors": (c_int, [c_char_p, _NEW]),
    "save_solar": (c_int, [*_WORK, POINTER(SolarOptions), c_char_p, _NEW]),
    "daylight": (c_int, [*_WORK, POINTER(SolarOptions), POINTER(DaylightOptions), _NEW]),
    "daylight_grid": (c_int, [c_void_p, POINTER(GridOptions), _NEW]),
    "result_row_grid": (c_char_p, [c_void_p, c_size_t]),
    "result_grids": (c_void_p, [c_void_p]),
    "result_weather": (POINTER(Weather), [c_void_p]),
    "result_save": (c_int, [c_void_p, c_char_p, c_void_p, c_int]),
    "result_image": (POINTER(Image), [c_void_p]),
    "result_report": (c_char_p, [c_void_p]),
}
for _name, (_result, _arguments) in _SIGNATURES.items():
    _function = getattr(library, "nusselt_" + _name)
    _function.restype, _function.argtypes = _result, _arguments

_ERRORS: dict[int, type[Exception]] = {1: BadInput, 2: CannotWrite, 3: PathUnavailable, 4: PathFailed, 6: MemoryError}


def check(status: int) -> None:
    """On the thread that made the call."""
    if status != 0:
        raise _ERRORS.get(status, Error)(library.nusselt_last_error().decode(errors="replace"))


class Handle:
    """Owns what `create` makes of the arguments."""

    def __init__(self, destroy: Callable[[c_void_p], None], create: Callable[..., int], *arguments: Any) -> None:
        self._as_parameter_ = c_void_p()
        weakref.finalize(self, destroy, self._as_parameter_)
        check(create(*arguments, ctypes.byref(self._as_parameter_)))


class Part(Handle):
    """What another handle owns."""

    def __init__(self, owner: Handle, address: int) -> None:
        self._owner = owner
        self._as_parameter_ = c_void_p(address)


def result(create: Callable[..., int], *arguments: Any) -> Handle:
    return Handle(library.nusselt_result_destroy, create, *arguments)
