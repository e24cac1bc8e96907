#!/usr/bin/env python3
"""Plots error against time for each engine, from the JSON output of nusselt-bench. Needs Matplotlib.

Usage: plot_errors.py RESULTS.json PICTURE.png
"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

LABELS = {"ray": "ray", "raster": "raster", "embree": "embree, all cores", "one_core": "embree, one core"}


def read_curves(results: Path) -> dict[str, list[tuple[float, float]]]:
    """Seconds and error for each engine."""
    curves: dict[str, list[tuple[float, float]]] = {}
    for run in json.loads(results.read_text())["benchmarks"]:
        family, engine = run["name"].split("/")[:2]
        if family == "error" and engine in LABELS and "error" in run:
            curves.setdefault(engine, []).append((run["real_time"] / 1000, run["error"]))
    return curves


def main(arguments: list[str]) -> int:
    if len(arguments) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for engine, points in read_curves(Path(arguments[0])).items():
        axes.loglog(*zip(*points), marker="o", label=LABELS[engine])
    axes.set(xlabel="seconds", ylabel="worst error of an entry", title="The full matrix of 4,800 patches")
    axes.grid(which="both", alpha=0.25)
    axes.legend()
    figure.savefig(arguments[1], dpi=110)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
