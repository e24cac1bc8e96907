import itertools
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from . import _arguments as convert
from . import _c
from ._arguments import By, File, Names
from ._daylight import sensors_in
from ._errors import BadInput
from ._mesh import Mesh, Patches, for_c, patches_of
from ._results import Floats, Reader
from ._symmetry import Symmetry, add_symmetry

Up = Literal[None, "y", "z"]
Section = Literal[None, "planar", "axisymmetric"]


def _options(max_edge: float | None, up: Up, north: float, flip: Names, two_sided: Names,
             blockers: Names, patch_size: float | None, symmetry: Symmetry | None) -> _c.SceneOptions:
    options = _c.SceneOptions(
        max_edge=convert.positive("max_edge", max_edge), up=convert.choice("up", up, Up), north=north,
        flip=convert.texts(flip), two_sided=convert.texts(two_sided), blockers=convert.texts(blockers),
        patch_size=convert.positive("patch_size", patch_size))
    add_symmetry(options, symmetry or Symmetry())
    return options


class Scene:
    """Geometry that is ready for any engine. It never changes, and threads may share it."""

    def __init__(self, positions: ArrayLike, faces: NDArray[np.integer[Any]] | Sequence[Sequence[int]], *,
                 objects: Sequence[str] | None = None, reflectance: ArrayLike | None = None,
                 emission: ArrayLike | None = None, max_edge: float | None = None, up: Up = None, north: float = 0,
                 flip: Names = (), two_sided: Names = (), blockers: Names = (),
                 patch_size: float | None = None, specular: ArrayLike | None = None,
                 transmittance: ArrayLike | None = None, glass: ArrayLike | None = None,
                 symmetry: Symmetry | None = None) -> None:
        """Each face lists its vertices counter-clockwise, seen from where it radiates.

        `objects` has a name for each face. The colours are for radiosity, and broadcast to (faces, 3). Where
        `glass` is not black, the face is a thin pane that passes this at right angles.
        """
        points = convert.table("positions", positions, 3)
        colours = dict(reflectance=reflectance, emission=emission, specular=specular, transmittance=transmittance,
                       glass=glass)
        mesh = _c.Mesh(vertex_count=len(points), positions=points.ctypes.data_as(_c.Doubles), face_count=len(faces),
                       **{name: convert.doubles(name, colour, (len(faces), 3)) for name, colour in colours.items()})
        if isinstance(faces, np.ndarray) and faces.ndim == 2:
            mesh.corners = convert.indices("faces", faces)
            mesh.face_sizes = convert.indices("faces", np.full(len(faces), faces.shape[1]))
        elif all(np.ndim(face) == 1 for face in faces):
            mesh.corners = convert.indices("faces", list(itertools.chain.from_iterable(faces)))
            mesh.face_sizes = convert.indices("faces", [len(face) for face in faces])
        else:
            raise BadInput("faces must be a list of vertices for each face")
        if objects is not None:
            if isinstance(objects, str) or len(objects) != len(faces):
                raise BadInput(f"objects must be a name for each of the {len(faces)} faces")
            numbers = {name: number for number, name in enumerate(dict.fromkeys(objects))}
            mesh.objects = convert.texts(numbers)
            mesh.face_objects = convert.indices("objects", [numbers[name] for name in objects])
        self._handle = _c.Handle(_c.library.nusselt_scene_destroy, _c.library.nusselt_scene_create, mesh,
                                 _options(max_edge, up, north, flip, two_sided, blockers, patch_size, symmetry))

    @classmethod
    def _made_by(cls, create: Callable[..., int], *arguments: Any) -> "Scene":
        scene = cls.__new__(cls)
        scene._handle = _c.Handle(_c.library.nusselt_scene_destroy, create, *arguments)
        return scene

    @classmethod
    def from_mesh(cls, mesh: Mesh, *, max_edge: float | None = None, up: Up = None, north: float = 0, flip: Names = (),
                  two_sided: Names = (), blockers: Names = (), patch_size: float | None = None,
                  symmetry: Symmetry | None = None) -> "Scene":
        return cls._made_by(_c.library.nusselt_scene_create, for_c(mesh),
                            _options(max_edge, up, north, flip, two_sided, blockers, patch_size, symmetry))

    @classmethod
    def load(cls, *files: File, max_edge: float | None = None, up: Up = None, north: float = 0, flip: Names = (),
             two_sided: Names = (), blockers: Names = (), lod: float | None = None, semantics: bool = False,
             patch_size: float | None = None, cavity: Names = (), symmetry: Symmetry | None = None,
             section: Section = None) -> "Scene":
        """Reads OBJ, glTF, GLB, PLY, STL, View3D, CityJSON or a solver's mesh. Several files make one scene."""
        options = _options(max_edge, up, north, flip, two_sided, blockers, patch_size, symmetry)
        options.lod, options.semantics = convert.doubles("lod", lod, (1,)), bool(semantics)
        options.cavity, options.section = convert.texts(cavity), convert.choice("section", section, Section)
        return cls._made_by(_c.library.nusselt_scene_load, convert.texts(files), options)

    def patches(self) -> Patches:
        """The rows of by="patch", with the face, object and material of each, and its corners and UVs."""
        return patches_of(self._handle)

    def sensor_grid(self, spacing: float, *, offset: float = 0, on: Names = ()) -> Floats:
        """Sensors over the faces, or over those named: x, y, z, nx, ny and nz in each row."""
        options = _c.GridOptions(spacing=convert.positive("spacing", spacing), offset=offset, on=convert.texts(on))
        grid = Reader(_c.result(_c.library.nusselt_sensor_grid, self._handle, options))
        return np.hstack([grid.values("centroid", 3), grid.values("normal", 3)])

    def daylight_grid(self, spacing: float, *, offset: float = 0, on: Names = ()) -> convert.Sensors:
        """The same, with a grid for each object. Unless some are named, it covers the floors if there are any."""
        options = _c.GridOptions(spacing=convert.positive("spacing", spacing), offset=offset, on=convert.texts(on))
        return sensors_in(Reader(_c.result(_c.library.nusselt_daylight_grid, self._handle, options)))

    def save_map(self, file: File, values: ArrayLike, *, by: By = "face", sensors: convert.Points = None,
                 title: str = "", range: tuple[float, float] | None = None) -> None:
        """Shows a value for each row in false colour, as .png or .glb. Sensors with grids make a .png a plan."""
        flat = np.ravel(values)
        shown = _c.ValueMap(**convert.rows(by, sensors), value_count=len(flat), title=convert.text(title),
                            values=convert.doubles("values", flat, flat.shape), range=convert.pair("range", range),
                            grids=convert.grids(sensors))
        _c.check(_c.library.nusselt_save_map(self._handle, shown, convert.text(file)))

    def save_for_solver(self, file: File, matrix: Any, *, by: By = "face", calculix_version: str | None = None) -> None:
        """Writes form factors by the file's name: .vwf (CalculiX), F (OpenFOAM), .dat (Elmer) or .idf (EnergyPlus)."""
        rows = scipy.sparse.csr_matrix(matrix, dtype=np.float64, copy=True)
        rows.sum_duplicates()
        starts = rows.indptr.astype(np.uintp).ctypes.data_as(_c.Sizes)
        columns = convert.indices("columns", rows.indices)
        values = convert.doubles("matrix", rows.data, rows.data.shape)
        _c.check(_c.library.nusselt_save_for_solver(
            _c.Matrix(rows.shape[0], rows.shape[1], starts, columns, values), self._handle,
            convert.choice("by", by, By), convert.text(file),
            None if calculix_version is None else convert.text(calculix_version)))
