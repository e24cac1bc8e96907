"""nusselt.h in ctypes, which releases the GIL during each call."""

import ctypes
import os
import weakref
from collections.abc import Callable
from ctypes import POINTER, c_char_p, c_double, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from ._errors import BadInput, CannotWrite, Error, PathFailed, PathUnavailable

library = ctypes.CDLL(os.environ.get("NUSSELT_LIBRARY") or str(Path(__file__).with_name("libnusselt.so")))

Texts = POINTER(c_char_p)
Doubles = POINTER(c_double)
Indices = POINTER(c_uint32)
Sizes = POINTER(c_size_t)
Progress = ctypes.CFUNCTYPE(c_int, c_double, c_void_p)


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
                ("patch_size", c_double)]


class Mesh(Sized):
    _fields_ = [("size", c_size_t), ("vertex_count", c_size_t), ("positions", Doubles), ("face_count", c_size_t),
                ("corners", Indices), ("face_sizes", Indices), ("objects", Texts), ("face_objects", Indices),
                ("reflectance", Doubles), ("emission", Doubles), ("materials", Texts), ("face_materials", Indices),
                ("uvs", Doubles), ("lightmap_uvs", Doubles), ("hole_count", c_size_t), ("hole_faces", Indices),
                ("hole_sizes", Indices), ("hole_corners", Indices)]


class EngineOptions(Sized):
    _fields_ = [("size", c_size_t), ("engine", c_int), ("transport", c_int), ("reduce", c_int), ("device", c_char_p),
                ("threads", c_int), ("memory_budget", c_size_t)]


class Options(Sized):
    _fields_ = [("size", c_size_t), ("by", c_int), ("sensor_count", c_size_t), ("sensors", Doubles), ("dome", c_int),
                ("tolerance", c_double), ("enforce", c_int), ("resolution", c_int), ("samples", c_int),
                ("seed", c_uint64), ("progress", Progress), ("user", c_void_p), ("checkpoint", c_char_p),
                ("row_count", c_size_t), ("row_list", Sizes)]


class Operand(Sized):
    _fields_ = [("size", c_size_t), ("rays", c_int), ("column_count", c_size_t), ("vector_count", c_size_t),
                ("x", Doubles)]


class NamedShare(ctypes.Structure):
    _fields_ = [("pattern", c_char_p), ("share", c_double)]


class SolarOptions(Sized):
    _fields_ = [("size", c_size_t), ("epw", c_char_p), ("period", POINTER(c_int)), ("hours", Doubles),
                ("sky_model", c_int), ("albedo", Doubles), ("no_reflections", c_int),
                ("reflectance", POINTER(NamedShare)), ("transmittance", POINTER(NamedShare)),
                ("glass", POINTER(NamedShare))]


class Lighting(Sized):
    _fields_ = [("size", c_size_t), ("sun", Doubles), ("sky", Doubles), ("ground", Doubles)]


class Conditions(Sized):
    _fields_ = [("size", c_size_t), ("emissivities", Doubles), ("temperatures", Doubles), ("flows", Doubles),
                ("ambient", c_double), ("metres_per_unit", c_double), ("count", c_size_t), ("specular", Doubles),
                ("transmittances", Doubles)]


class GridOptions(Sized):
    _fields_ = [("size", c_size_t), ("spacing", c_double), ("offset", c_double), ("on", Texts)]


class ValueMap(Sized):
    _fields_ = [("size", c_size_t), ("by", c_int), ("sensor_count", c_size_t), ("sensors", Doubles),
                ("value_count", c_size_t), ("values", Doubles), ("title", c_char_p), ("range", Doubles)]


class Matrix(ctypes.Structure):
    _fields_ = [("row_count", c_size_t), ("column_count", c_size_t), ("row_starts", POINTER(c_size_t)),
                ("columns", Indices), ("values", Doubles)]


class Patch(ctypes.Structure):
    _fields_ = [("face", c_uint32), ("object", c_uint32), ("material", c_uint32), ("is_back", c_uint32),
                ("first_piece", c_uint32), ("piece_count", c_uint32)]


QUANTITIES = ("area", "centroid", "normal", "escaped", "backface", "blocked", "sky_view_factor", "direct", "diffuse",
              "reflected", "sun_hours", "radiosity", "temperature", "flow", "product")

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
    "sensor_grid": (c_int, [c_void_p, POINTER(GridOptions), _NEW]),
    "save_map": (c_int, [c_void_p, POINTER(ValueMap), c_char_p]),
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


def result(create: Callable[..., int], *arguments: Any) -> Handle:
    return Handle(library.nusselt_result_destroy, create, *arguments)
