"""Form factors (view factors) on the GPU.

    factors = nusselt.Engine().form_factors("room.obj", by="object")
    print(factors.matrix[0, 1], factors.report["engine"])
"""

from ._arguments import Sensors
from ._c import library as _library
from ._daylight import DaylightGrids, DaylightStudy, read_sensors
from ._engine import Engine
from ._errors import BadInput, CannotWrite, Error, PathFailed, PathUnavailable, ReportWarning
from ._live import Light, LiveLight, LiveStep
from ._mesh import Mesh, Patches, read_mesh
from ._prepared import PreparedScene
from ._results import FormFactors, HeatBalance, Product, Radiosities, Row, Rows, SkyFactors, SolarExposure, SolarSteps
from ._scene import Scene
from ._solution import Solution
from ._symmetry import Symmetry
from ._thermal import Link
from ._weather import Weather

__version__: str = _library.nusselt_version().decode()

__all__ = [
    "BadInput", "CannotWrite", "Engine", "Error", "FormFactors", "HeatBalance", "Mesh", "Patches", "PathFailed",
    "PathUnavailable", "PreparedScene", "Product", "Radiosities", "ReportWarning", "Rows", "Scene", "SkyFactors",
    "SolarExposure", "Solution", "read_mesh", "Link", "Symmetry", "Light", "LiveLight", "LiveStep", "DaylightGrids",
    "DaylightStudy", "Row", "Sensors", "SolarSteps", "Weather", "read_sensors",
]
