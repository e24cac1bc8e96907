"""A map of the sun on a site. Usage: solar_map.py SCENE WEATHER.epw MAP.png"""

import sys

import nusselt

scene_file, weather_file, picture = sys.argv[1:]
scene = nusselt.Scene.load(scene_file)
sensors = scene.sensor_grid(spacing=0.5)
year = nusselt.Engine().solar_exposure(scene, weather_file, sensors=sensors)
scene.save_map(picture, year.total, sensors=sensors, title="Total irradiation, kWh/m2")
print(f"{year.total.max():.2f} kWh/m2 at best, of {len(sensors)} points")
