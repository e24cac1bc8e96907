from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as convert
from . import _c
from ._arguments import By, File
from ._errors import BadInput
from ._results import Floats, Radiosities, Reader, copied
from ._scene import Scene

Pixels = NDArray[np.float32]


class Solution:
    """The light in a scene. It never changes, and threads may share it. Engine.solve_light makes one."""

    def __init__(self, handle: _c.Handle) -> None:
        self._handle = handle
        self.report = self.radiosities("material").report

    def refined_scene(self) -> Scene:
        """The scene as the solver has cut it. Its rows by patch are those of a LiveStep."""
        return Scene._made_by(_c.library.nusselt_solution_scene, self._handle)

    def radiosities(self, by: By = "face") -> Radiosities:
        found = self._ask(_c.library.nusselt_solution_radiosities, convert.choice("by", by, By))
        return found.keep(Radiosities(**found.rows(), values=found.values("radiosity", 3)))

    def irradiance(self, sensors: ArrayLike, *, rays: int | None = None, indirect_only: bool = False) -> Floats:
        """Red, green and blue for each sensor, which is a row of x, y, z, nx, ny and nz."""
        probes = _probes(convert.table("sensors", sensors, 6), rays, indirect_only)
        return self._ask(_c.library.nusselt_solution_irradiance, probes).values("irradiance", 3)

    def harmonics(self, points: ArrayLike, *, rays: int | None = None, indirect_only: bool = False) -> Floats:
        """The radiance at each point in spherical harmonics, in the shape (points, 9, 3). They are orthonormal, and
        positive multiples of 1, y, z, x, xy, yz, 3z² - 1, xz and x² - y², for the direction towards the light.
        """
        probes = _probes(convert.table("points", points, 3), rays, indirect_only)
        return self._ask(_c.library.nusselt_solution_harmonics, probes).values("harmonics", 27).reshape(-1, 9, 3)

    def render(self, file: File | None = None, *, size: tuple[int, int] = (1024, 768), camera: ArrayLike | None = None,
               look_at: ArrayLike | None = None, fov: float | None = None, exposure: float | None = None,
               shadow_effort: int | None = None) -> Pixels:
        """Each pixel's radiosity, in the shape (height, width, 3). `file` gets it as .exr, or exposed as .png.

        Without `camera` and `look_at`, the camera frames the scene.
        """
        if np.shape(size) != (2,):
            raise BadInput(f"size must be a width and a height, not {size}")
        options = _c.RenderOptions(
            width=convert.whole("the width", size[0]), height=convert.whole("the height", size[1]),
            shadow_effort=convert.count("shadow_effort", shadow_effort),
            field_of_view=convert.positive("fov", fov), exposure=convert.doubles("exposure", exposure, (1,)))
        if camera is not None or look_at is not None:
            if camera is None or look_at is None or {np.shape(camera), np.shape(look_at)} != {(3,)}:
                raise BadInput("camera and look_at must be given together, each as x, y and z")
            options.camera = convert.doubles("the camera", np.array([camera, look_at]), (2, 3))
        return _pixels_in(self._ask(_c.library.nusselt_solution_render, options, _name_of(file)))

    def bake(self, file: File | None = None, *, lightmap: bool = False, keep_model: bool = False,
             lightmap_size: int | None = None, texel_density: float | None = None, padding: int | None = None,
             indirect_only: bool = False, exposure: float | None = None,
             shadow_effort: int | None = None) -> Pixels | None:
        """Writes a model if `file` ends in .glb, as `nusselt bake` does with the flags of these names.

        Otherwise it returns the lightmap's irradiance, in the shape (height, width, 3), and `file` gets that as .exr
        or .png.
        """
        options = _c.BakeOptions(
            lightmap=bool(lightmap), keep_model=bool(keep_model), indirect_only=bool(indirect_only),
            lightmap_size=convert.count("lightmap_size", lightmap_size), padding=convert.count("padding", padding),
            shadow_effort=convert.count("shadow_effort", shadow_effort),
            texel_density=convert.positive("texel_density", texel_density),
            exposure=convert.doubles("exposure", exposure, (1,)))
        found = self._ask(_c.library.nusselt_solution_bake, options, _name_of(file))
        found.report()
        return _pixels_in(found) if _c.library.nusselt_result_image(found.result) else None

    def _ask(self, work: Callable[..., int], *arguments: Any) -> Reader:
        return Reader(_c.result(work, self._handle, *arguments))


def _name_of(file: File | None) -> bytes | None:
    return None if file is None else convert.text(file)


def _probes(places: Any, rays: int | None, indirect_only: bool) -> _c.Probes:
    return _c.Probes(rays=convert.count("rays", rays), indirect_only=bool(indirect_only), count=len(places),
                     places=places.ctypes.data_as(_c.Doubles))


def _pixels_in(found: Reader) -> Pixels:
    image = _c.library.nusselt_result_image(found.result).contents
    flat: Pixels = copied(image.pixels, 3 * image.width * image.height, np.float32)
    return flat.reshape(image.height, image.width, 3)
