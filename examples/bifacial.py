"""The year's yield of bifacial rows: pvlib's weather goes in, and hourly irradiance comes out to pvlib's models.

Usage: bifacial.py WEATHER.epw
"""

import sys

import numpy as np
import pvlib

import nusselt

ROWS, LENGTH, WIDTH, PITCH, TILT, CLEARANCE = 5, 20, 2, 5, np.radians(25), 1
BIFACIALITY = 0.7

table, site = pvlib.iotools.read_epw(sys.argv[1])
weather = nusselt.Weather.from_table(table, site["latitude"], site["longitude"], label="start")

slope = WIDTH * np.array([0, np.cos(TILT), np.sin(TILT)])
panel = np.array([(0, 0, 0), (LENGTH, 0, 0), (LENGTH, 0, 0) + slope, slope]) + (-LENGTH / 2, 0, CLEARANCE)
ground = 100 * np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
corners = np.vstack([ground, *(panel + (0, PITCH * (row - ROWS // 2), 0) for row in range(ROWS))])
scene = nusselt.Scene(corners, np.arange(len(corners)).reshape(-1, 4), objects=["ground"] + ["panel"] * ROWS)

# Five points up the middle of the middle row, on either side.
normal = np.array([0, -np.sin(TILT), np.cos(TILT)])
points = [(0, 0, CLEARANCE) + share * slope for share in np.linspace(0.1, 0.9, 5)]
sensors = [(*point, *side * normal) for side in (1, -1) for point in points]
light = nusselt.Engine().solar_exposure(scene, weather, sensors=sensors, hourly=True, albedo=0.25,
                                        reflectance={"ground": 0.25, "panel": 0.03})
assert light.steps is not None

# A kWh/m2 in an hour is 1,000 W/m2.
front, back = 1000 * light.steps.total.reshape(2, 5, -1).mean(axis=1)
hours = weather.table(front=front, back=back, air=table["temp_air"].to_numpy(), wind=table["wind_speed"].to_numpy())
cells = pvlib.temperature.faiman(hours["front"] + hours["back"], hours["air"], hours["wind"])
power = pvlib.pvsystem.pvwatts_dc(hours["front"] + BIFACIALITY * hours["back"], cells, 1, -0.0035)
print(f"{front.sum() / 1000:.1f} kWh/m2 in front, {back.sum() / 1000:.1f} behind; {power.sum():.1f} kWh for each kW")
