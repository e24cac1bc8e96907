import threading
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arguments as convert
from . import _c
from ._arguments import By, File
from ._results import FormFactors, Product, Reader
from ._scene import Scene
from ._worker import Progress, Warn, run

Rays = Literal["fresh", "stored"]


class PreparedScene:
    """A scene that stays on an engine's devices, and whose objects may move. Engine.prepare makes one."""

    def __init__(self, turn: threading.Lock, handle: _c.Handle) -> None:
        self._turn = turn
        self._handle = handle

    def form_factors(self, rows: ArrayLike | None = None, *, by: By = "face", sensors: ArrayLike | None = None,
                     tolerance: float | None = None, enforce: bool = False, resolution: int | None = None,
                     samples: int | None = None, seed: int = 0, progress: Progress = None,
                     checkpoint: File | None = None, warn: Warn = None) -> FormFactors:
        """As the engine's. With a list of `rows`, in any order, `column_names` is empty."""
        options = convert.options(by, sensors, resolution, samples, seed, checkpoint, rows)
        options.tolerance, options.enforce = convert.positive("tolerance", tolerance), bool(enforce)
        found = Reader(run(self._turn, options, progress,
                           lambda: _c.result(_c.library.nusselt_prepared_form_factors, self._handle, options), warn))
        return found.keep(FormFactors(**found.rows(), **found.factors()))

    def apply(self, x: ArrayLike, *, rays: Rays = "fresh", rows: ArrayLike | None = None, by: By = "face",
              sensors: ArrayLike | None = None, resolution: int | None = None, samples: int | None = None,
              seed: int = 0, progress: Progress = None) -> Product:
        """y = F x, for x of the shape (columns,) or (columns, vectors).

        Fresh rays are others in each call. Stored ones are the same, and are traced only once.
        """
        is_flat = np.ndim(x) == 1
        vectors = convert.table("x", np.reshape(x, (-1, 1)) if is_flat else x, 1 if is_flat else (0, *np.shape(x))[-1])
        options = convert.options(by, sensors, resolution, samples, seed, None, rows)
        operand = _c.Operand(rays=convert.choice("rays", rays, Rays), column_count=len(vectors),
                             vector_count=vectors.shape[1], x=vectors.ctypes.data_as(_c.Doubles))
        found = Reader(run(self._turn, options, progress,
                           lambda: _c.result(_c.library.nusselt_prepared_apply, self._handle, options, operand)))
        y = found.values("product", vectors.shape[1])
        return Product(y=y if is_flat else y.reshape(-1, vectors.shape[1]), report=found.report())

    def set_transform(self, pattern: str, transform: ArrayLike) -> None:
        """Places what the pattern names, by a 4 x 4 matrix that applies to the scene as it was given."""
        with self._turn:
            _c.check(_c.library.nusselt_prepared_set_transform(self._handle, convert.text(pattern),
                                                               convert.transform(transform)))

    def set_visible(self, pattern: str, visible: bool) -> None:
        """What is hidden blocks nothing, and its rows are zeros."""
        with self._turn:
            _c.check(_c.library.nusselt_prepared_set_visible(self._handle, convert.text(pattern), bool(visible)))

    def scene(self) -> Scene:
        """The scene as it stands now."""
        with self._turn:
            return Scene._made_by(_c.library.nusselt_prepared_scene, self._handle)
