"""The Python package, from the source tree and with the library of the build."""

import os
import signal
import sys
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.sparse
import shapes
from conftest import ADJACENT, INPUTS, OPPOSITE, ROOT, near, run, table
from weather import epw, hours

os.environ.setdefault("NUSSELT_LIBRARY", str(ROOT / "build" / "lib" / "libnusselt.so"))
sys.path.insert(0, str(ROOT / "python"))
import nusselt  # noqa: E402

CORNERS = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]
FACES = np.array([(0, 1, 2, 3), (7, 6, 5, 4), (0, 4, 5, 1), (1, 5, 6, 2), (2, 6, 7, 3), (3, 7, 4, 0)])
CUBE = nusselt.Scene(CORNERS, FACES)
# Hours of work, were it not stopped.
ENDLESS = {"resolution": 1024, "samples": 10000}


@pytest.mark.parametrize("kind", ["auto", "raster", "ray", "embree"])
def test_arrays_in_and_a_sparse_matrix_out(kind):
    """Twice as high as wide, since a cube's matrix is symmetric and all but uniform."""
    scene = nusselt.Scene(np.asfortranarray(np.multiply(CORNERS, (1, 1, 2)), np.float32), FACES.astype(np.int16))
    factors = nusselt.Engine(kind).form_factors(scene, resolution=32, samples=233)
    assert scipy.sparse.isspmatrix_csr(factors.matrix) and kind in ("auto", factors.report["engine"])
    ends = 0.0685895888  # The closed form for unit squares two apart.
    assert factors.matrix.toarray()[0] == near([0, ends] + [(1 - ends) / 4] * 4)
    assert factors.matrix.toarray()[2:, 0] == near([(1 - ends) / 8] * 4)
    assert factors.areas == near([1, 1, 2, 2, 2, 2]) and factors.centroids[1] == near([0.5, 0.5, 2])
    assert factors.normals[1, 2] == -1


def test_objects_sensors_and_a_tolerance():
    faces = [[0, 1, 2], [0, 2, 3], *FACES[1:4].tolist()]
    scene = nusselt.Scene(CORNERS, faces, objects=["floor", "floor", "top", "wall", "fence"],
                          flip="wall", blockers=["f?nce"])
    with pytest.warns(nusselt.ReportWarning, match="flipped"):
        exact = nusselt.Engine().form_factors(scene, by="object", tolerance=1e-7)
    assert exact.names == exact.column_names == ["floor", "top", "wall"] and exact.matrix[0, 1] == near(OPPOSITE, 1e-7)
    assert [exact.escaped[0], exact.backface[0], exact.blocked[0]] == near([2 * ADJACENT, ADJACENT, ADJACENT], 1e-6)
    points = nusselt.Engine().form_factors(CUBE, sensors=[[0.5, 0.5, 0, 0, 0, 1]])
    assert points.matrix.shape == (1, 6) and points.matrix[0, 1] == near(0.2394564)


@pytest.mark.filterwarnings("ignore:.*not a year")
def test_the_same_numbers_as_the_command(write):
    yard, engine = INPUTS / "courtyard.city.json", nusselt.Engine("embree", threads=1)
    sky = engine.sky_factors(yard, by="object", dome="reinhart:2")
    assert sky.matrix.shape == (2, 578) and sky.sky_view_factors[1] == near(OPPOSITE)

    days = write("days.epw", epw(hours((2021, 6, 20), 3)))
    scene = nusselt.Scene.load(yard, north=30, lod=2, max_edge=2)
    with pytest.warns(nusselt.ReportWarning, match="level of detail"):
        found = engine.solar_exposure(scene, days, by="patch", period=((6, 21), (7, 2)), hours=(8, 13),
                                      sky_model="overcast", albedo=0.4, reflectance=0.5, transmittance={"yard": 0.1},
                                      resolution=8, samples=3, seed=5, glass={"house:4": 0.6})
    listed = table("sky", yard, "--north", 30, "--lod", 2, "--max-edge", 2, "--epw", days, "--by", "patch",
                   "--period", "06-21:07-02", "--hours", "8:13", "--sky-model", "overcast", "--albedo", 0.4,
                   "--reflectance", 0.5, "--transmittance", "yard=0.1", "--resolution", 8, "--samples", 3, "--seed", 5,
                   "--glass", "house:4=0.6", "--engine", "embree")
    assert found.sun_hours.max() == near(2 * 5), "on the roof"
    assert found.names == listed.names and found.sun_hours.tolist() == listed.column("sun_hours")
    assert found.sun_hours_in_sight.tolist() == listed.column("sun_hours_in_sight")
    for name in ("direct", "diffuse", "reflected", "total"):
        assert getattr(found, name).tolist() == listed.column(name + "_kwh_m2")
    assert run("--version").stdout.split() == ["nusselt", nusselt.__version__]


def test_radiosity_in_a_furnace_and_under_a_sky():
    furnace = nusselt.Scene(CORNERS, FACES, reflectance=[0.2, 0.5, 0.8], emission=1, max_edge=0.5)
    lit = nusselt.Engine().radiosity(furnace, resolution=8)
    assert lit.values == near(np.tile([1.25, 2, 5], (6, 1)))
    ground = nusselt.Scene(CORNERS, FACES[:1], reflectance=0.5, max_edge=1)
    assert nusselt.Engine().radiosity(ground, sky=[2, 4, 6]).values[0] == near([1, 2, 3])


def test_radiosity_through_sheets_and_glass():
    corners = [(x, y, z) for z in (0, 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]

    def sunlit(**sheet):
        scene = nusselt.Scene(corners, [[0, 1, 2, 3], [4, 5, 6, 7]], reflectance=[[0.01], [0]], max_edge=1, **sheet)
        return nusselt.Engine().radiosity(scene, sun=(0, 90), sky=0, ground=0, resolution=2).values[0]

    clear = sunlit(transmittance=[[0], [1]])
    assert sunlit(transmittance=[[0, 0, 0], [0.2, 0.5, 0]]) / clear == near([0.2, 0.5, 0], 0.01)
    assert sunlit(glass=[[0], [0.6]]) / clear == near([0.6] * 3, 0.01)
    with pytest.raises(nusselt.BadInput, match="exceed 1"):
        sunlit(transmittance=0.6, specular=0.6)


def test_progress_comes_on_the_calling_thread_and_may_raise():
    engine, heard = nusselt.Engine(), []
    engine.form_factors(CUBE, samples=8, progress=lambda share: heard.append((share, threading.get_ident())))
    assert heard == sorted(heard) and heard[-1] == (1, threading.get_ident())
    with pytest.raises(ZeroDivisionError):
        engine.form_factors(CUBE, **ENDLESS, progress=lambda share: share / 0)
    assert engine.form_factors(CUBE, samples=1).matrix.nnz == 30


def test_a_warning_comes_before_the_work_and_may_end_it():
    def refuse(warning):
        raise ValueError(warning)

    with pytest.raises(ValueError, match="go no lower than 1e-5"):
        nusselt.Engine("embree").sky_factors(CUBE, tolerance=1e-7, warn=refuse)


def test_other_threads_run_and_ctrl_c_stops_the_work():
    """The thread that sends the signal could not, were the GIL held."""
    begun = threading.Event()
    sender = threading.Thread(target=lambda: begun.wait() and os.kill(os.getpid(), signal.SIGINT))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    sender.start()
    with pytest.raises(KeyboardInterrupt):
        nusselt.Engine().form_factors(CUBE, **ENDLESS, progress=lambda share: share > 0 and begun.set())
    signal.signal(signal.SIGINT, before)
    sender.join()
    assert "nusselt" not in [thread.name for thread in threading.enumerate()]


def test_threads_may_share_an_engine():
    engine = nusselt.Engine("embree")
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: engine.form_factors(CUBE, samples=8).matrix.data.tolist(), range(6)))
    assert results == [engine.form_factors(CUBE, samples=8).matrix.data.tolist()] * 6


@pytest.mark.parametrize("call, kind, piece", [
    (lambda: nusselt.Engine().form_factors(INPUTS / "bad-index.obj"), nusselt.BadInput, "bad-index.obj: line"),
    (lambda: nusselt.Scene(CORNERS, FACES + 1), ValueError, "names vertex 8"),
    (lambda: nusselt.Scene(CORNERS, FACES - 1), nusselt.BadInput, "from zero up"),
    (lambda: nusselt.Scene(CORNERS, FACES + 2**32), nusselt.BadInput, "from zero up"),
    (lambda: nusselt.Scene(CORNERS, FACES / 1), nusselt.BadInput, "whole"),
    (lambda: nusselt.Scene(CORNERS, FACES.ravel()), nusselt.BadInput, "for each face"),
    (lambda: nusselt.Scene(np.transpose(CORNERS), FACES), nusselt.BadInput, "positions must have the shape"),
    (lambda: nusselt.Scene(CORNERS, FACES, emission=[1] * 6), nusselt.BadInput, "emission"),
    (lambda: nusselt.Engine().form_factors(CUBE, by="wall"), nusselt.BadInput, "'object'"),
    (lambda: nusselt.Engine().form_factors(CUBE, samples=2**32 + 1), nusselt.BadInput, "samples cannot be"),
    (lambda: nusselt.Engine().form_factors(CUBE, tolerance=0), nusselt.BadInput, "above zero"),
    (lambda: nusselt.Engine().radiosity(CUBE, sun=45), nusselt.BadInput, "two numbers"),
    (lambda: CUBE.save_map("x.png", range(6), range=(2, 1)), nusselt.BadInput, "from 2 to 1"),
    (lambda: nusselt.Engine(device="no such device"), nusselt.PathUnavailable, "no such device"),
    (lambda: CUBE.save_map("no/such/folder.png", range(6)), OSError, "folder.png"),
    (lambda: CUBE.save_map("x.png", range(5)), nusselt.BadInput, "5 values for 6 rows"),
])
def test_errors_are_exceptions(call, kind, piece):
    with pytest.raises(kind, match=piece):
        call()


def test_a_checkpoint_keeps_the_rows(tmp_path):
    (tmp_path / "day.epw").write_text(epw())
    engine = nusselt.Engine("embree")
    for name, work in [("form_factors", ()), ("sky_factors", ()), ("solar_exposure", (tmp_path / "day.epw",))]:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", nusselt.ReportWarning)
            runs = [getattr(engine, name)(CUBE, *work, resolution=2, samples=1, checkpoint=tmp_path / name)
                    for _ in range(2)]
        assert [result.report.get("resumed_rows", 0) for result in runs] == [0, 6]


def test_heat_with_nodes_links_and_sun(write):
    """With no emissivity, all that the lower plate absorbs is conducted."""
    plates, engine = write("plates.obj", shapes.parallel()), nusselt.Engine("embree")
    sun = {"sun_direction": (4, 0, 3), "sun_flux": 100, "resolution": 8, "ambient": 3}
    links = [nusselt.Link(0, 2, other_row=1), nusselt.Link(1, 10, temperature=290)]
    found = engine.heat(plates, 0, flow=[30, 0], absorptance=[1, 0], links=links, **sun)
    assert found.temperatures == near([344, 299]) and found.absorbed_sunlight == near([60, 0])
    assert found.conducted == near([90, 0])
    found = engine.heat(plates, 0, flow=[30, 0], node=7, links=links, resolution=8, ambient=3)
    assert found.temperatures == near([293, 293])
    fixtures = ROOT / "tests" / "fixtures"
    found = engine.heat(plates, fixtures / "surfaces-1.csv", links=fixtures / "links-1.csv", resolution=8, ambient=3)
    assert found.temperatures == near([308, 293])
    with pytest.raises(nusselt.BadInput, match="ends on row 2"):
        engine.heat(plates, [1, 1], temperature=300, links=[nusselt.Link(2, 1, temperature=0)])


def test_exchange_factors(write):
    plates, engine = write("plates.obj", shapes.parallel()), nusselt.Engine("embree")
    for surfaces in ([0.5, 0.5], write("s.csv", "name,emissivity\n*,0.5\n")):
        found = engine.exchange_factors(plates, surfaces, tolerance=1e-7)
        assert found.matrix[0, 1] == near(0.25 * OPPOSITE / (1 - 0.25 * OPPOSITE**2), 1e-7)


def test_a_solvers_mesh_in_and_its_factors_out(tmp_path):
    scene = nusselt.Scene.load(ROOT / "scenes" / "plates.inp", cavity="none")
    matrix = nusselt.Engine("embree").form_factors(scene, tolerance=1e-7).matrix
    scene.save_for_solver(tmp_path / "job.vwf", matrix, calculix_version="2.22")
    data = (tmp_path / "job.vwf").read_bytes()
    assert data[4:84].rstrip() == b"Version 2.22" and np.frombuffer(data[116:132]) == near([OPPOSITE] * 2, 1e-7)
    with pytest.raises(nusselt.BadInput, match="whole matrix of 2 x 2"):
        scene.save_for_solver(tmp_path / "job.vwf", matrix[:1])


@pytest.mark.parametrize("symmetry", [nusselt.Symmetry(planes={"x": (0, 1), "y": (1, 0)}),
                                      nusselt.Symmetry(periods={"x": 1}, planes={"y": (0, 1)})])
def test_symmetry_makes_plates_endless(symmetry):
    scene = nusselt.Scene(CORNERS, FACES[:2], symmetry=symmetry)
    assert nusselt.Engine("embree").form_factors(scene, resolution=8).matrix[0, 1] == near(1)


def test_heat(write):
    plates = write("plates.obj", shapes.parallel())
    engine = nusselt.Engine("embree")
    found = engine.heat(plates, [1, 0.3], temperature=[400, np.nan], flow=[np.nan, 0], specular=[0, 0.7],
                        ambient=400, resolution=8)
    assert found.temperatures == near([400, 400], 1e-6) and found.flows == near([0, 0], 1e-6)
    found = engine.heat(plates, 1, temperature=[400, 0], ambient=400, tolerance=1e-6)
    assert found.flows[0] == pytest.approx(5.670374419e-8 * 400**4 * OPPOSITE, rel=1e-5)
    with pytest.raises(nusselt.BadInput, match="3 conditions for 2 rows"):
        engine.heat(plates, [1, 1, 1], temperature=300)
