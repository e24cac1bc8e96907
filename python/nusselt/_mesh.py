import ctypes
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments as convert
from . import _c
from ._arguments import File
from ._errors import BadInput
from ._results import Floats, Reader, Rows, copied

Numbers = NDArray[np.int64]
_COLOURS = ("reflectance", "emission", "specular", "transmittance", "glass")


@dataclass(frozen=True, eq=False, kw_only=True)
class Mesh:
    """Polygons, as Scene.from_mesh takes them. Colours are for each face, and UVs, if any, for each corner."""

    positions: Floats
    corners: Numbers
    face_sizes: Numbers
    objects: list[str]
    face_objects: Numbers
    materials: list[str]
    face_materials: Numbers
    reflectance: Floats
    emission: Floats
    uvs: Floats | None = None
    lightmap_uvs: Floats | None = None
    holes: Sequence[tuple[int, Numbers]] = ()
    specular: Floats | None = None
    transmittance: Floats | None = None
    glass: Floats | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Patches(Rows):
    """Where each patch comes from. Objects and materials count into the names of `pieces`, a mesh of flat triangles
    and quads, in which a patch is `piece_counts` faces from `first_pieces` on."""

    faces: Numbers
    objects: Numbers
    materials: Numbers
    is_back: NDArray[np.bool_]
    first_pieces: Numbers
    piece_counts: Numbers
    pieces: Mesh


def read_mesh(file: File, *, lod: float | None = None, semantics: bool = False, cavity: convert.Names = ()) -> Mesh:
    """The polygons that Scene.load would make a scene of, without textures and lights."""
    options = _c.SceneOptions(lod=convert.doubles("lod", lod, (1,)), semantics=bool(semantics),
                              cavity=convert.texts(cavity))
    return _mesh_in(_c.result(_c.library.nusselt_read_mesh, convert.text(file), options))


def patches_of(scene: _c.Handle) -> Patches:
    found = Reader(_c.result(_c.library.nusselt_scene_patches, scene))
    words = ctypes.cast(_c.library.nusselt_result_patches(found.result), _c.Indices)
    faces, objects, materials, is_back, first, counts = copied(words, 6 * found.count, np.int64).reshape(-1, 6).T
    return Patches(**found.rows(), faces=faces, objects=objects, materials=materials, is_back=is_back != 0,
                   first_pieces=first, piece_counts=counts, pieces=_mesh_in(found.result))


def _mesh_in(result: _c.Handle) -> Mesh:
    given = _c.library.nusselt_result_mesh(result).contents

    def numbers(pointer: Any, count: int = given.face_count) -> Any:
        return copied(pointer, count, np.int64)

    def table(pointer: Any, count: int, width: int) -> Any:
        return copied(pointer, count * width, np.float64).reshape(-1, width)

    def names(pointer: Any) -> list[str]:
        return [name.decode() for name in itertools.takewhile(lambda name: name is not None, pointer)]

    sizes, hole_sizes = numbers(given.face_sizes), numbers(given.hole_sizes, given.hole_count)
    rings = np.split(numbers(given.hole_corners, hole_sizes.sum()), np.cumsum(hole_sizes))
    return Mesh(
        positions=table(given.positions, given.vertex_count, 3), corners=numbers(given.corners, sizes.sum()),
        face_sizes=sizes, objects=names(given.objects), face_objects=numbers(given.face_objects),
        materials=names(given.materials), face_materials=numbers(given.face_materials),
        **{name: table(getattr(given, name), len(sizes), 3) for name in _COLOURS},
        uvs=table(given.uvs, sizes.sum(), 2) if given.uvs else None,
        lightmap_uvs=table(given.lightmap_uvs, sizes.sum(), 2) if given.lightmap_uvs else None,
        holes=list(zip(numbers(given.hole_faces, given.hole_count).tolist(), rings)))


def for_c(mesh: Mesh) -> _c.Mesh:
    faces, corners = np.size(mesh.face_sizes), np.size(mesh.corners)
    if np.sum(mesh.face_sizes) != corners or {np.size(mesh.face_objects), np.size(mesh.face_materials)} != {faces}:
        raise BadInput(f"the corners, face_objects and face_materials of the mesh do not fit its {faces} face_sizes")
    points = convert.table("positions", mesh.positions, 3)
    return _c.Mesh(
        vertex_count=len(points), positions=points.ctypes.data_as(_c.Doubles), face_count=faces,
        **{name: convert.indices(name, getattr(mesh, name))
           for name in ("corners", "face_sizes", "face_objects", "face_materials")},
        **{name: convert.doubles(name, getattr(mesh, name), (faces, 3)) for name in _COLOURS},
        **{name: convert.doubles(name, getattr(mesh, name), (corners, 2)) for name in ("uvs", "lightmap_uvs")},
        objects=convert.texts(mesh.objects), materials=convert.texts(mesh.materials), hole_count=len(mesh.holes),
        hole_faces=convert.indices("holes", [face for face, _ in mesh.holes]),
        hole_sizes=convert.indices("holes", [len(ring) for _, ring in mesh.holes]),
        hole_corners=convert.indices("holes", [corner for _, ring in mesh.holes for corner in ring]))
