"""Weather, hourly values, daylight, streaming and saving from Python, and so from C."""

import pickle

import numpy as np
import pytest
import scipy.sparse
from conftest import ADJACENT, OPPOSITE, Table, near
from PIL import Image
from test_python import CORNERS, CUBE, FACES, nusselt
from weather import LATITUDE, LONGITUDE, ZONE, epw, hours, middle

FLOOR = nusselt.Scene(CORNERS, FACES[:1], objects=["floor"])
UP = [(0.5, 0.5, 1, 0, 0, 1)]
RISES = np.array([middle(start)[2] for start in hours()]).clip(0)
ENGINE = nusselt.Engine("embree")


def day():
    times = np.array(hours(), "datetime64[m]") + 30
    return nusselt.Weather(LATITUDE, LONGITUDE, ZONE, times, 600 * (RISES > 0), 100 * (RISES > 0))


def test_hourly_values_from_arrays():
    light = ENGINE.solar_exposure(FLOOR, day(), sensors=UP, hourly=True)
    assert light.steps.direct[0] == near(0.6 * RISES) and light.steps.diffuse[0] == near(0.1 * (RISES > 0))
    assert (light.steps.times == day().times).all() and light.steps.total.sum() == near(light.total[0])


def test_a_weather_file_gives_its_arrays(write):
    with pytest.warns(nusselt.ReportWarning):
        weather = nusselt.Weather.load(write("w.epw", epw()))
    assert (weather.times == day().times).all() and weather.direct_normal == near(day().direct_normal)


@pytest.mark.parametrize("label, shift", [("start", -30), ("middle", 0), ("end", 30)])
def test_tables_go_in_and_come_out(label, shift):
    """In summer time, which the sun does not keep."""
    pandas = pytest.importorskip("pandas")
    table = day().table()
    table.index = table.index.tz_convert("Europe/Zurich") + pandas.Timedelta(minutes=shift)
    weather = nusselt.Weather.from_table(table, LATITUDE, LONGITUDE, label=label)
    assert weather.time_zone == 1 and (weather.times == day().times).all()
    assert str(weather.table(more=RISES)["more"].idxmax()) == "2021-06-21 12:30:00+01:00"


def test_bad_weather_is_refused():
    with pytest.raises(nusselt.BadInput):
        ENGINE.solar_exposure(FLOOR, nusselt.Weather(0, 0, 0, day().times, np.nan, 0))
    with pytest.raises(nusselt.BadInput, match="direct_normal"):
        ENGINE.solar_exposure(FLOOR, nusselt.Weather(0, 0, 0, day().times, [1, 2], 0))


def test_daylight(tmp_path):
    sensors = FLOOR.daylight_grid(0.5, offset=0.1)
    study = ENGINE.daylight(FLOOR, sensors, day(), hours=(0, 24), hourly=True, coefficients=True)
    assert study.daylight_factor == near([100] * 4, 0.1) and study.coefficients.sum(1) == near([np.pi] * 4)
    assert study.autonomy == near([100 * (RISES > 0).mean()] * 4) and study.illuminance.shape == (4, 24)
    assert study.grids.names == ["floor"] and study.grids.sda[0] == 100 and study.grids.ase[0] == 0

    study.save(tmp_path / "d.npz")
    study.grids.save(tmp_path / "g.csv")
    FLOOR.save_map(tmp_path / "p.png", study.autonomy, sensors=sensors)
    assert scipy.sparse.load_npz(tmp_path / "d.npz").sum() == near(4 * np.pi, 0.01)
    assert Table((tmp_path / "g.csv").read_text())["floor", "sda_percent"] == 100
    assert Image.open(tmp_path / "p.png").format == "PNG"


def test_named_sensors(write):
    sensors = nusselt.read_sensors(write("s.csv", "room,name,x,y,z,nx,ny,nz\nhall,desk,.5,.5,.5,0,0,1\n"))
    assert list(sensors.grids) == ["hall"] and ENGINE.sky_factors(FLOOR, sensors=sensors).names == ["desk"]


def test_rows_are_streamed():
    rows = []
    ENGINE.for_each_row(CUBE, rows.append, rows=[1, 3], resolution=48, samples=144)
    assert [row.index for row in rows] == [1, 3] and list(rows[0].columns) == [0, 2, 3, 4, 5]
    assert rows[0].factors == near([OPPOSITE] + [ADJACENT] * 4)
    with pytest.raises(ZeroDivisionError):
        ENGINE.for_each_row(CUBE, lambda row: 1 / 0)


def test_results_are_saved_as_the_command_does(tmp_path):
    factors = ENGINE.form_factors(CUBE, resolution=48, samples=144)
    factors.save(tmp_path / "f.npz")
    factors.save(tmp_path / "f.vtk", scene=CUBE)
    assert scipy.sparse.load_npz(tmp_path / "f.npz")[0, 1] == near(OPPOSITE)
    assert "escaped" in (tmp_path / "f.vtk").read_text()
    with pytest.raises(nusselt.BadInput, match="copy"):
        pickle.loads(pickle.dumps(factors)).save(tmp_path / "g.npz")

    ENGINE.save_solar(FLOOR, day(), tmp_path / "s.csv", sensors=UP)
    assert Table((tmp_path / "s.csv").read_text())["sensor:1", "direct_kwh_m2"] == near(0.6 * RISES.sum(), 0.01)
