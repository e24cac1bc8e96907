"""Form factors (view factors) on the GPU.

    factors = nusselt.Engine().form_factors("room.obj", by="object")
    print(factors.matrix[0, 1], factors.report["engine"])
"""

from ._c import library as _library
from ._engine import Engine
from ._errors import BadInput, CannotWrite, Error, PathFailed, PathUnavailable, ReportWarning
from ._mesh import Mesh, Patches, read_mesh
from ._prepared import PreparedScene
from ._results import FormFactors, HeatBalance, Product, Radiosities, Rows, SkyFactors, SolarExposure
from ._scene import Scene

__version__: str = _library.nusselt_version().decode()

__all__ = [
    "BadInput", "CannotWrite", "Engine", "Error", "FormFactors", "HeatBalance", "Mesh", "Patches", "PathFailed",
    "PathUnavailable", "PreparedScene", "Product", "Radiosities", "ReportWarning", "Rows", "Scene", "SkyFactors",
    "SolarExposure", "read_mesh",
]
