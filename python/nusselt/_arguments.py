"""From Python's values to C's. ctypes would silently cut a number that does not fit, or a text at a NUL."""

import ctypes
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from . import _c
from ._errors import BadInput

File = str | os.PathLike[str]
Names = str | Sequence[str]
Shares = float | Mapping[str, float]
By = Literal["face", "patch", "object", "material"]


def choice(name: str, value: object, literal: Any) -> int:
    """The literal lists its values in the order of C's constants."""
    if value not in get_args(literal):
        raise BadInput(f"{name} must be one of {get_args(literal)}, not {value!r}")
    return get_args(literal).index(value)


def whole(name: str, value: int, least: int = 1, bits: int = 31) -> int:
    if not least <= operator.index(value) < 2**bits:
        raise BadInput(f"{name} cannot be {value}")
    return operator.index(value)


def count(name: str, value: int | None, bits: int = 31) -> int:
    return 0 if value is None else whole(name, value, bits=bits)


def positive(name: str, value: float | None) -> float:
    if value is not None and not value > 0:
        raise BadInput(f"{name} must be above zero, not {value}")
    return value or 0


def text(value: File) -> bytes:
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise BadInput(f"{value!r} has a NUL in it")
    return encoded


def texts(values: File | Iterable[File]) -> Any:
    listed = [values] if isinstance(values, (str, os.PathLike)) else list(values)
    return (ctypes.c_char_p * (len(listed) + 1))(*map(text, listed))


def table(name: str, values: ArrayLike, width: int) -> Any:
    try:
        array = np.ascontiguousarray(values, np.float64)
    except ValueError as error:
        raise BadInput(f"{name} must be numbers in the shape (n, {width})") from error
    if array.ndim != 2 or array.shape[1] != width:
        raise BadInput(f"{name} must have the shape (n, {width}), not {array.shape}")
    return array


def doubles(name: str, values: ArrayLike | None, shape: tuple[int, ...]) -> Any:
    """They are broadcast to the shape."""
    if values is None:
        return None
    try:
        return np.ascontiguousarray(np.broadcast_to(np.asarray(values, np.float64), shape)).ctypes.data_as(_c.Doubles)
    except ValueError as error:
        raise BadInput(f"{name} must be numbers that fit the shape {shape}") from error


def pair(name: str, values: tuple[float, float] | None) -> Any:
    if values is not None and np.shape(values) != (2,):
        raise BadInput(f"{name} must be two numbers, not {values}")
    return doubles(name, values, (2,))


def indices(name: str, values: ArrayLike) -> Any:
    array = np.asarray(values)
    if array.size > 0 and (array.dtype.kind not in "iu" or array.min() < 0 or array.max() >= 2**32):
        raise BadInput(f"{name} must be whole numbers from zero up")
    return np.ascontiguousarray(array, np.uint32).ctypes.data_as(_c.Indices)


def shares(values: Shares | None) -> Any:
    if values is None:
        return None
    named = values if isinstance(values, Mapping) else {"*": values}
    listed = [_c.NamedShare(text(pattern), share) for pattern, share in named.items()]
    return (_c.NamedShare * (len(listed) + 1))(*listed)


def dome(name: str) -> int:
    kind, _, number = str(name).partition(":")
    if name != "tregenza" and not (kind == "reinhart" and number.isdecimal()):
        raise BadInput(f"dome must be 'tregenza' or 'reinhart:M', not {name!r}")
    return whole("the dome's M", int(number or 1))


@dataclass(frozen=True, eq=False)
class Sensors:
    """`points` has x, y, z, nx, ny and nz in each row. Each may have a name, and the name of its grid."""

    points: ArrayLike
    names: Sequence[str] = ()
    grids: Sequence[str] = ()


Points = ArrayLike | Sensors | None


def rows(by: By, sensors: Points) -> dict[str, Any]:
    fields: dict[str, Any] = {"by": choice("by", by, By)}
    if sensors is not None:
        points = table("sensors", sensors.points if isinstance(sensors, Sensors) else sensors, 6)
        fields.update(sensor_count=len(points), sensors=points.ctypes.data_as(_c.Doubles))
    return fields


def grids(sensors: Points) -> Any:
    return texts(sensors.grids if isinstance(sensors, Sensors) else ())


def options(by: By, sensors: Points, resolution: int | None, samples: int | None, seed: int,
            checkpoint: File | None = None, row_list: ArrayLike | None = None) -> _c.Options:
    made = _c.Options(**rows(by, sensors), resolution=count("resolution", resolution),
                      samples=count("samples", samples), seed=whole("seed", seed, 0, 64),
                      checkpoint=None if checkpoint is None else text(checkpoint))
    if isinstance(sensors, Sensors):
        made.sensor_names = texts(sensors.names)
    if row_list is not None:
        numbers = np.ravel(row_list)
        indices("rows", numbers)
        made.row_count, made.row_list = len(numbers), numbers.astype(np.uintp).ctypes.data_as(_c.Sizes)
    return made


def lighting(sun: tuple[float, float] | None, sky: ArrayLike | None, ground: ArrayLike | None) -> _c.Lighting:
    return _c.Lighting(sun=pair("sun", sun), sky=doubles("sky", sky, (3,)), ground=doubles("ground", ground, (3,)))


def transform(matrix: ArrayLike) -> Any:
    if np.shape(matrix) != (4, 4):
        raise BadInput(f"the transform must have the shape (4, 4), not {np.shape(matrix)}")
    return doubles("the transform", matrix, (4, 4))
