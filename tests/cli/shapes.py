"""Small scenes as OBJ text, and closed forms for them."""

import itertools
import math

import numpy as np

UNIT = (0, 1)


def face(name, corners):
    vertices = "".join(f"v {float(x)!r} {float(y)!r} {float(z)!r}\n" for x, y, z in corners)
    return f"o {name}\n{vertices}f {' '.join(str(-i) for i in range(len(corners), 0, -1))}\n"


def level(name, x, y, z, up):
    corners = [(x[0], y[0], z), (x[1], y[0], z), (x[1], y[1], z), (x[0], y[1], z)]
    return face(name, corners if up else corners[::-1])


def upright(name, x, z, y=0):
    """Faces +y."""
    return face(name, [(x[0], y, z[0]), (x[0], y, z[1]), (x[1], y, z[1]), (x[1], y, z[0])])


def box(name, low, high):
    (x0, y0, z0), (x1, y1, z1) = low, high
    ring = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    walls = [face(name, [(*a, z0), (*b, z0), (*b, z1), (*a, z1)]) for a, b in zip(ring, ring[1:] + ring[:1])]
    return level(name, (x0, x1), (y0, y1), z0, False) + level(name, (x0, x1), (y0, y1), z1, True) + "".join(walls)


def parallel(x=UNIT, y=UNIT, other_x=UNIT, other_y=UNIT, distance=1):
    return level("a", x, y, 0, True) + level("b", other_x, other_y, distance, False)


def perpendicular(length, width, height):
    return level("a", (0, length), (0, width), 0, True) + upright("b", (0, length), (0, height))


def shapiro(height):
    side = (0.25, 0.75)
    return parallel() + level("below", side, side, height, False) + level("above", side, side, height, True)


def discs(lower_radius, corners):
    ring = [(math.cos(2 * math.pi * i / corners), math.sin(2 * math.pi * i / corners)) for i in range(corners)]
    lower = face("a", [(lower_radius * x, lower_radius * y, 0) for x, y in ring])
    return lower + face("b", [(x, -y, 1) for x, y in ring])


def sphere(name, radius, bands, inward=False, height=0):
    def point(band, step):
        polar, around = math.pi * band / bands, math.pi * (step % (2 * bands)) / bands
        ring = radius * math.sin(polar) if 0 < band < bands else 0.0
        return (ring * math.cos(around) + 0.0, ring * math.sin(around) + 0.0, height + radius * math.cos(polar))

    text = ""
    for i, j in itertools.product(range(bands), range(2 * bands)):
        corners = list(dict.fromkeys([point(i, j), point(i + 1, j), point(i + 1, j + 1), point(i, j + 1)]))
        text += face(name, corners[::-1] if inward else corners)
    return text


def from_point(x, y):
    """From the origin to a rectangle at height one."""

    def corner(u, v):
        p, q = math.hypot(1, u), math.hypot(1, v)
        return (u / p * math.atan(v / p) + v / q * math.atan(u / q)) / (2 * math.pi)

    return corner(x[1], y[1]) - corner(x[0], y[1]) - corner(x[1], y[0]) + corner(x[0], y[0])


def past_fence(place, height):
    """Between unit squares one apart, with an endless fence on the lower one along y = place."""
    nodes, weights = np.polynomial.legendre.leggauss(24)
    kinks = [(place - end * height) / (1 - height) for end in UNIT]
    breaks = sorted({0, 1, place, *(kink for kink in kinks if 0 < kink < 1)})
    total = 0
    for low, high in zip(breaks, breaks[1:]):
        for (s, s_weight), (t, t_weight) in itertools.product(zip((nodes + 1) / 2, weights / 2), repeat=2):
            y = low + t * (high - low)
            edge = min(max(y + (place - y) / height, 0), 1)
            seen = (0, edge) if y < place else (edge, 1)
            total += s_weight * t_weight * (high - low) * from_point((-s, 1 - s), (seen[0] - y, seen[1] - y))
    return total
