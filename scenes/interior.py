#!/usr/bin/env python3
"""Writes a furnished room as a GLB, in metres with y up. Its window faces west. Usage: interior.py ROOM.glb"""

import json
import random
import struct
import sys
import zlib
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, product
from math import cos, hypot, pi, radians, sin
from pathlib import Path
from typing import Any, NamedTuple

Triple = tuple[float, float, float]
Json = dict[str, Any]
Painter = Callable[[float, float], Sequence[float]]  # From u and v to sRGB, and perhaps alpha, in 0 to 255.


class Vertex(NamedTuple):
    position: Triple
    normal: Triple
    uv: tuple[float, float]


Shape = list[Vertex]  # Three for each triangle.
Parts = list[tuple[str, Shape]]  # Each with the name of its material.


# Shapes

def plus(a: Triple, b: Triple, times: float = 1) -> Triple:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


def unit(a: Triple) -> Triple:
    return plus((0, 0, 0), a, 1 / hypot(*a))


def cross(a: Triple, b: Triple) -> Triple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def steps(count: int) -> list[float]:
    return [i / count for i in range(count + 1)]


def put(shape: Shape, at: Triple = (0, 0, 0), pitch: float = 0, roll: float = 0, yaw: float = 0) -> Shape:
    """Turns by degrees about x, z and y, in that order, and then moves."""
    (cp, sp), (cr, sr), (cy, sy) = ((cos(radians(a)), sin(radians(a))) for a in (pitch, roll, yaw))

    def turn(x: float, y: float, z: float) -> Triple:
        y, z = cp * y - sp * z, sp * y + cp * z
        x, y = cr * x - sr * y, sr * x + cr * y
        return cy * x + sy * z, y, cy * z - sy * x
    return [Vertex(plus(at, turn(*position)), turn(*normal), uv) for position, normal, uv in shape]


def stitch(rows: Sequence[Sequence[Vertex]]) -> Shape:
    """Joins rows of vertices, and leaves out the triangles that collapse at a pole."""
    shape: Shape = []
    for low, high in pairwise(rows):
        for (a, b), (d, c) in zip(pairwise(low), pairwise(high)):
            for p, q, r in (a, b, c), (a, c, d):
                if hypot(*cross(plus(q.position, p.position, -1), plus(r.position, p.position, -1))) > 1e-10:
                    shape += p, q, r
    return shape


def sheet(point: Callable[[float, float], Triple], columns: int = 1, rows: int = 1) -> Shape:
    """A surface over the unit square. Seen from its front, u runs to the right and v up."""
    def vertex(u: float, v: float) -> Vertex:
        along_u = plus(point(u + 1e-4, v), point(u - 1e-4, v), -1)
        along_v = plus(point(u, v + 1e-4), point(u, v - 1e-4), -1)
        return Vertex(point(u, v), unit(cross(along_u, along_v)), (u, 1 - v))
    return stitch([[vertex(u, v) for u in steps(columns)] for v in steps(rows)])


def panel(left: float, right: float, bottom: float, top: float) -> Shape:
    return sheet(lambda u, v: (left + u * (right - left), bottom + v * (top - bottom), 0))


def lathe(profile: Sequence[tuple[float, float]], sides: int = 32, smoothing: int = 0) -> Shape:
    """Spins (radius, height) about y. A rising profile faces out. Each smoothing cuts all its corners once."""
    for _ in range(smoothing):
        cut = [(a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])) for a, b in pairwise(profile) for t in (.25, .75)]
        profile = [profile[0], *cut[1:-1], profile[-1]]

    def ring(i: int, before: int, after: int) -> list[Vertex]:
        (r, y), (r0, y0), (r1, y1) = profile[i], profile[max(before, 0)], profile[min(after, len(profile) - 1)]
        around = [(sin(2 * pi * (u % 1)), cos(2 * pi * (u % 1))) for u in steps(sides)]
        return [Vertex((r * s, y, r * c), unit(((y1 - y0) * s, r0 - r1, (y1 - y0) * c)), (r * s, r * c + y))
                for s, c in around]
    if smoothing:
        return stitch([ring(i, i - 1, i + 1) for i in range(len(profile))])
    return [v for i in range(len(profile) - 1) for v in stitch([ring(i, i, i + 1), ring(i + 1, i, i + 1)])]


def rod(start: Triple, end: Triple, radius: float, end_radius: float = 0, sides: int = 12) -> Shape:
    y = unit(plus(end, start, -1))
    x = unit(cross(y, (.1, 0, 1)))
    z = cross(x, y)

    def turn(a: Triple) -> Triple:
        return plus(plus(plus((0, 0, 0), x, a[0]), y, a[1]), z, a[2])
    length = hypot(*plus(end, start, -1))
    upright = lathe([(0, 0), (radius, 0), (end_radius or radius, length), (0, length)], sides)
    return [Vertex(plus(start, turn(position)), turn(normal), uv) for position, normal, uv in upright]


def block(size: Triple, at: Triple = (0, 0, 0), radius: float = 0) -> Shape:
    """A box about its middle, with edges rounded to the radius."""
    def side(width: float, height: float, depth: float) -> Shape:
        def stations(length: float) -> list[tuple[float, float]]:
            slopes = (0, .41, 1) if radius else (0,)
            return [(radius - length / 2, -s) for s in slopes[::-1]] + [(length / 2 - radius, s) for s in slopes]
        return put(stitch([[Vertex(plus((x, y, -radius), unit((dx, dy, 1)), radius), unit((dx, dy, 1)),
                                   (x + radius * dx, y + radius * dy))
                            for x, dx in stations(width)] for y, dy in stations(height)]), (0, 0, depth / 2))
    x, y, z = size
    return [v for turn in (0, 180) for v in (put(side(x, y, z), at, yaw=turn) + put(side(z, y, x), at, yaw=turn + 90)
                                             + put(side(x, z, y), at, pitch=turn + 90))]


def pillow(size: float) -> Shape:
    def point(u: float, v: float) -> Triple:
        x, y = -cos(pi * (.01 + .98 * u)), -cos(pi * (.01 + .98 * v))
        swell = ((1 - x * x) * (1 - y * y)) ** .45 if 1e-9 < min(u, v, 1 - u, 1 - v) else 0
        return size / 2 * x * (.92 + .08 * y * y), size / 2 * y * (.92 + .08 * x * x), .19 * size * swell
    half = sheet(point, 12, 12)
    return half + put(half, yaw=180)


def frame(width: float, height: float, bar: float, depth: float) -> Shape:
    """Four bars around an opening, standing out from z = 0."""
    return [v for s in (-1, 1) for v in (block((width + 2 * bar, bar, depth), (0, s * (height + bar) / 2, depth / 2))
                                         + block((bar, height, depth), (s * (width + bar) / 2, 0, depth / 2)))]


# Textures

def chance(*key: int) -> float:
    return hash((*key, *key)) % 1009 / 1009


def dim(colour: Sequence[float], factor: float) -> list[float]:
    return [factor * channel for channel in colour]


def grain(along: float, across: float) -> float:
    wave = across + .012 * sin(5 * along + 9 * across) + .004 * sin(13 * along)
    return 1 + .03 * sin(170 * wave) + .025 * sin(410 * wave + 2 * along) + .03 * sin(47 * wave)


def paint_boards(u: float, v: float) -> Sequence[float]:
    row, across = divmod(32 * v, 1)
    board, along = divmod(3.3 * u + chance(int(row)), 1)
    tone = chance(int(row), int(board))
    joint = .6 if across < .04 or along < .004 else 1
    return dim((200, 154 + 8 * tone, 108 + 12 * tone), joint * (.84 + .2 * tone) * grain(5 * u + 40 * tone, 2.5 * v))


def paint_rug(u: float, v: float) -> Sequence[float]:
    cream, rust, navy, ochre = (228, 217, 194), (176, 82, 54), (48, 68, 92), (212, 160, 74)
    edge = min(2.8 * min(u, 1 - u), 2 * min(v, 1 - v))
    diamond = abs(u * 7 % 1 - .5) + abs(v * 5 % 1 - .5)
    tooth = abs((u * 28 if edge == 2 * min(v, 1 - v) else v * 20) % 1 - .5)
    bands = [(.04, cream), (.07, navy), (.09, cream), (.1 + .16 * tooth, ochre), (.2, rust), (.22, cream), (.24, navy)]
    rings = [(.07, navy), (.13, cream), (.2, rust), (.47, cream), (.53, navy), (.9, cream), (2, ochre)]
    colours = [c for limit, c in bands if edge < limit] + [c for limit, c in rings if diamond < limit]
    return dim(colours[0], .93 + .1 * chance(int(400 * u), int(300 * v)))


def paint_hills(u: float, v: float) -> Sequence[float]:
    if min(1.5 * min(u, 1 - u), v, 1 - v) < .08:
        return 240, 236, 226
    ridges = [(38, 62, 78), (62, 104, 112), (186, 96, 62), (222, 158, 104)]
    for i, colour in enumerate(ridges):
        if v > .79 - .105 * i + .06 * sin((5 + i) * u + 2.2 * i) + .015 * sin(17 * u + i):
            return colour
    return (214, 92, 52) if hypot(1.5 * (u - .66), v - .29) < .11 else (240, 226 - 36 * v, 200 - 70 * v)


def paint_leaf(u: float, v: float) -> Sequence[float]:
    across, along = abs(2 * u - 1), 1 - v
    rib = (7 * along - 2 * across) % 1
    is_slit = across > .38 and rib < .3 * (across - .2) and along < .8
    is_leaf = across < .98 * sin(pi * along ** .68) ** .8 and not is_slit
    is_vein = across < .03 or abs(rib - .6) < .03
    colour = (104, 152, 74) if is_vein else dim((62, 122, 58), 1.05 - .2 * across)
    return *colour, 255 * is_leaf


def png(paint: Painter, size: int) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))
    middles = [(i + .5) / size for i in range(size)]
    rows = b"".join(b"\0" + bytes(min(int(c), 255) for u in middles for c in paint(u, v)) for v in middles)
    header = struct.pack(">IIBBBBB", size, size, 8, 6 if len(paint(.5, .5)) == 4 else 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + zlib.compress(rows)) + chunk(b"IEND")


# The room

COLOURS: dict[str, Triple] = {
    "plaster": (.8, .77, .71), "paint": (.85, .84, .81), "sage": (.33, .44, .41), "linen": (.82, .77, .67),
    "blue": (.075, .15, .27), "mustard": (.72, .41, .07), "rust": (.52, .14, .06), "clay": (.55, .24, .13),
    "china": (.85, .83, .78), "teal": (.04, .27, .29), "brass": (.62, .42, .14), "iron": (.03, .03, .035),
    "soil": (.04, .025, .015), "stem": (.12, .24, .06), "orange": (.9, .3, .02), "curtain": (.86, .82, .74),
    "shade": (.8, .7, .52), "mirror": (.9, .9, .9), "glass": (1, 1, 1)}
TEXTURES: dict[str, tuple[Painter, int]] = {
    "boards": (paint_boards, 1024), "rug": (paint_rug, 768), "hills": (paint_hills, 512), "leaf": (paint_leaf, 256),
    "walnut": (lambda u, v: dim((140, 92, 58), grain(2 * pi * u, v)), 256)}
FINISHES: dict[str, Json] = {
    "leaf": {"alphaMode": "MASK", "doubleSided": True},
    "curtain": {"doubleSided": True},
    "shade": {"emissiveFactor": [1, .62, .28], "doubleSided": True},
    "glass": {"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}}}

HALF_WIDTH, HALF_DEPTH, HEIGHT = 2.7, 2.4, 2.8
WINDOW_WIDTH, SILL, LINTEL, REVEAL = 2.1, .6, 2.45, .2
WINDOW_AT: Triple = (-HALF_WIDTH, 0, -.55)


def walls() -> Parts:
    x, z = HALF_WIDTH, HALF_DEPTH
    left, right = -WINDOW_AT[2] - WINDOW_WIDTH / 2, -WINDOW_AT[2] + WINDOW_WIDTH / 2
    west = (panel(-z, left, 0, HEIGHT) + panel(right, z, 0, HEIGHT) + panel(left, right, 0, SILL)
            + panel(left, right, LINTEL, HEIGHT))
    parts = [("sage", put(panel(-x, x, 0, HEIGHT), (0, 0, -z))), ("plaster", put(west, (-x, 0, 0), yaw=90)),
             ("plaster", put(panel(-x, x, 0, HEIGHT), (0, 0, z), yaw=180)),
             ("plaster", put(panel(-z, z, 0, HEIGHT), (x, 0, 0), yaw=270))]
    skirting = [(.02, 0), (.02, .11), (0, .125)]
    cornice = [(0, HEIGHT - .11), (.02, HEIGHT - .11), (.025, HEIGHT - .07), (.08, HEIGHT - .02), (.08, HEIGHT)]
    for (yaw, half, away), moulding in product([(0, x, z), (90, z, x), (180, x, z), (270, z, x)], (skirting, cornice)):
        for (d0, y0), (d1, y1) in pairwise(moulding):
            mitred = sheet(lambda u, v: ((2 * u - 1) * (half - d0 - v * (d1 - d0)), y0 + v * (y1 - y0),
                                         d0 + v * (d1 - d0) - away))
            parts.append(("paint", put(mitred, yaw=yaw)))
    return parts


def window() -> Parts:
    width, height, middle = WINDOW_WIDTH - .04, LINTEL - SILL - .04, (SILL + LINTEL) / 2
    wood = put(frame(width, height, .09, REVEAL + .02), (0, middle, -REVEAL))
    wood += put(frame(width - .1, height - .1, .05, .05), (0, middle, -.16))
    wood += block((width + .26, .035, .09), (0, SILL + .005, .05), .008)
    for i in (-1, 1):
        wood += block((.05, height - .1, .046), (i * width / 6, middle, -.135))
        wood += block((width - .1, .025, .03), (0, middle + i * height / 6, -.135))
    return [("paint", wood), ("glass", put(panel(-width / 2, width / 2, SILL + .02, LINTEL - .02), (0, 0, -.17)))]


def curtains() -> Parts:
    cloth = sheet(lambda u, v: ((u - .5) * (.46 - .08 * v), .03 + 2.55 * v,
                                (.045 - .015 * v) * sin(9 * pi * u + .8 * sin(3 * v + 5 * u))), 54, 8)
    return [("iron", rod((-1.5, 2.595, .16), (1.5, 2.595, .16), .012)),
            *(("iron", rod((x, 2.595, 0), (x, 2.595, .16), .008)) for x in (-1.47, 1.47)),
            *(("curtain", put(cloth, (x, 0, .16))) for x in (-1.24, 1.24))]


def legs(x: float, z: float, height: float) -> Shape:
    return [v for i, j in product((-1, 1), repeat=2)
            for v in rod((i * (x + .15 * height), 0, j * (z + .15 * height)), (i * x, height, j * z), .013, .024)]


def seat(cloth: str, places: int, width: float) -> Parts:
    total = places * width
    body = block((total + .1, .14, .78), (0, .25, 0), .03) + block((total + .1, .52, .14), (0, .5, -.35), .05)
    for side in -1, 1:
        body += block((.14, .43, .84), (side * (total / 2 + .07), .39, .01), .055)
    for place in range(places):
        x = (place + .5) * width - total / 2
        body += block((width - .005, .15, .68), (x, .385, .1), .055)
        body += put(block((width - .01, .46, .17), radius=.075), (x, .67, -.22), pitch=-12)
    return [(cloth, body), ("walnut", legs(total / 2, .3, .19))]


def sofa() -> Parts:
    return [*seat("blue", 3, .6), ("mustard", put(pillow(.44), (-.66, .66, -.02), -22, 4, 22)),
            ("linen", put(pillow(.45), (.68, .665, -.02), -20, -3, -24)),
            ("rust", put(pillow(.36), (.36, .625, .03), -26, 5, -6))]


def books(count: int, seed: int) -> Parts:
    """A pile."""
    draw = random.Random(seed)
    parts: Parts = []
    for i in range(count):
        cloth, at, yaw = ("teal", "rust", "mustard", "blue")[(i + seed) % 4], (0, .016 + .032 * i, 0), draw.random()
        length, depth = .26 - .02 * i, .19 - .01 * i
        cover = block((length, .024, .004), (0, 0, .002 - depth / 2))
        cover += block((length, .004, depth), (0, .014, 0)) + block((length, .004, depth), (0, -.014, 0))
        parts += [(cloth, put(cover, at, yaw=30 * yaw)),
                  ("china", put(block((length - .01, .024, depth - .01)), at, yaw=30 * yaw))]
    return parts


def moved(parts: Parts, at: Triple) -> Parts:
    return [(material, put(shape, at)) for material, shape in parts]


def table() -> Parts:
    top = lathe([(0, .385), (.44, .385), (.48, .408), (.48, .42), (0, .42)], 64)
    bowl = lathe([(0, 0), (.06, 0), (.12, .03), (.15, .08), (.138, .08), (.11, .035), (.05, .012), (0, .012)], 28, 1)
    fruit = lathe([(0, -.037), (.025, -.037), (.047, 0), (.025, .037), (0, .037)], 14, 2)
    return [("walnut", top + legs(.23, .23, .39)), ("china", put(bowl, (.17, .42, -.06))),
            *(("orange", put(fruit, (.17 + x, y, z - .06)))
              for x, y, z in [(.047, .478, 0), (-.025, .478, .04), (-.025, .478, -.04), (0, .535, 0)]),
            *moved(books(2, 0), (-.18, .42, .12))]


def sideboard() -> Parts:
    parts = [("walnut", block((1.3, .52, .4), (0, .5, 0), .008) + legs(.55, .12, .245))]
    parts += moved(books(3, 1), (.4, .76, 0))
    for x in -.42, 0, .42:
        parts += [("linen", block((.405, .46, .016), (x, .5, .206))),
                  ("brass", rod((x, .66, .21), (x, .66, .24), .008, .015))]
    return parts


def vases() -> Parts:
    tall = [(0, 0), (.05, 0), (.07, .02), (.115, .15), (.07, .25), (.025, .29), (.028, .36), (.045, .385), (.02, .37)]
    squat = [(0, 0), (.04, 0), (.085, .05), (.075, .12), (.025, .14), (.035, .18), (.015, .165)]
    return [("china", lathe([*tall, (0, .3)], 24, 2)), ("clay", put(lathe([*squat, (0, .13)], 24, 2), (.2, 0, .07)))]


def mirror() -> Parts:
    rim = lathe([(.43, 0), (.43, .035), (.41, .035), (.41, .015)], 64)
    return [("brass", put(rim, pitch=90)), ("mirror", put(lathe([(.41, .015), (0, .015)], 64), pitch=90))]


def lamp() -> Parts:
    stand = [v for yaw in (0, 120, 240) for v in put(rod((.25, 0, 0), (.015, 1.25, 0), .011, .015), yaw=yaw)]
    return [("walnut", stand), ("brass", rod((0, 1.2, 0), (0, 1.29, 0), .035) + rod((0, 1.29, 0), (0, 1.42, 0), .012)),
            ("shade", lathe([(.25, 1.38), (.18, 1.7)], 40))]


def plant() -> Parts:
    pot = lathe([(0, 0), (.14, 0), (.2, .33), (.215, .33), (.215, .38), (.19, .38), (.185, .33)])
    parts = [("clay", pot), ("soil", lathe([(.185, .33), (0, .34)]))]
    draw = random.Random(3)
    for i in range(24):
        height, yaw = .62 + .04 * i, 137.5 * i
        reach, size = .24 - .007 * i + .06 * draw.random(), .32 + .1 * draw.random()
        path = [(0, .33 + (height - .33) * t, .04 + (reach - .04) * t ** 2.5) for t in steps(4)]
        parts += [("stem", put(rod(a, b, .005, sides=5), yaw=yaw)) for a, b in pairwise(path)]
        blade = sheet(lambda u, v: (.85 * size * (u - .5), size * v, size * (.5 * (u - .5) ** 2 - .3 * v * v)), 4, 5)
        parts.append(("leaf", put(put(put(blade, yaw=180), path[-1], pitch=100 - 3 * i), yaw=yaw)))
    return parts


def furnish() -> Iterable[tuple[str, Triple, float, Parts]]:
    """Each object's name, place, turn in degrees, and parts."""
    x, z = HALF_WIDTH, HALF_DEPTH
    yield "floor", (0, 0, 0), 0, [("boards", put(panel(-x, x, -z, z), pitch=-90))]
    yield "ceiling", (0, HEIGHT, 0), 0, [("paint", put(panel(-x, x, -z, z), pitch=90))]
    yield "walls", (0, 0, 0), 0, walls()
    yield "window", WINDOW_AT, 90, window()
    yield "curtains", WINDOW_AT, 90, curtains()
    yield "rug", (.2, .004, -.5), 0, [("rug", put(panel(-1.4, 1.4, -1, 1), pitch=-90))]
    yield "sofa", (.75, 0, -1.92), 0, sofa()
    yield "chair", (-1.4, 0, .2), 85, seat("mustard", 1, .56)
    yield "table", (.3, .004, -.65), 0, table()
    yield "sideboard", (-1.2, 0, -2.16), 0, sideboard()
    yield "vases", (-1.35, .76, -2.16), 0, vases()
    yield "mirror", (-1.2, 1.62, -z), 0, mirror()
    yield "picture", (.75, 1.68, -z), 0, [("walnut", frame(1.2, .8, .025, .035)),
                                          ("hills", put(panel(-.6, .6, -.4, .4), (0, 0, .015)))]
    yield "lamp", (2.2, 0, -2.02), 20, lamp()
    yield "plant", (-2.08, 0, -1.42), 0, plant()


# glTF

class Writer:
    def __init__(self) -> None:
        self.model: Json = {"asset": {"version": "2.0", "generator": "Nusselt's interior.py"}}
        self.binary = b""

    def add(self, kind: str, item: Json) -> int:
        self.model.setdefault(kind, []).append(item)
        return len(self.model[kind]) - 1

    def view(self, data: bytes, **more: int) -> int:
        start = len(self.binary)
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", {"buffer": 0, "byteOffset": start, "byteLength": len(data), **more})

    def attribute(self, rows: Sequence[Sequence[float]]) -> int:
        layout = struct.Struct(f"<{len(rows[0])}f")
        data = b"".join(layout.pack(*row) for row in rows)
        columns = list(zip(*layout.iter_unpack(data)))
        return self.add("accessors", {"bufferView": self.view(data, target=34962), "componentType": 5126,
                                      "count": len(rows), "type": f"VEC{len(columns)}",
                                      "min": list(map(min, columns)), "max": list(map(max, columns))})

    def primitive(self, material: int, shape: Shape) -> Json:
        numbers: dict[Vertex, int] = {}
        indices = struct.pack(f"<{len(shape)}I", *(numbers.setdefault(vertex, len(numbers)) for vertex in shape))
        columns = zip(("POSITION", "NORMAL", "TEXCOORD_0"), zip(*numbers))
        return {"material": material, "attributes": {name: self.attribute(rows) for name, rows in columns},
                "indices": self.add("accessors", {"bufferView": self.view(indices, target=34963), "count": len(shape),
                                                  "componentType": 5125, "type": "SCALAR"})}

    def material(self, name: str) -> int:
        base: Json = {"metallicFactor": int(name == "mirror"), "roughnessFactor": int(name not in ("mirror", "glass"))}
        if name in TEXTURES:
            image = self.add("images", {"bufferView": self.view(png(*TEXTURES[name])), "mimeType": "image/png"})
            base["baseColorTexture"] = {"index": self.add("textures", {"source": image, "sampler": 0})}
        else:
            base["baseColorFactor"] = [*COLOURS[name], 1]
        return self.add("materials", {"name": name, "pbrMetallicRoughness": base, **FINISHES.get(name, {})})

    def glb(self) -> bytes:
        text = json.dumps({**self.model, "buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body) + len(self.binary)) + body + self.binary


def interior() -> bytes:
    writer = Writer()
    writer.add("samplers", {"magFilter": 9729, "minFilter": 9987})
    materials = {name: writer.material(name) for name in [*COLOURS, *TEXTURES]}
    bulb = writer.add("nodes", {"name": "bulb", "translation": [0, 1.52, 0],
                                "extensions": {"KHR_lights_punctual": {"light": 0}}})
    roots = []
    for name, at, yaw, parts in furnish():
        shapes: dict[str, Shape] = {}
        for material, shape in parts:
            shapes.setdefault(material, []).extend(shape)
        primitives = [writer.primitive(materials[material], shape) for material, shape in shapes.items()]
        node = {"name": name, "translation": at, "rotation": [0, sin(radians(yaw / 2)), 0, cos(radians(yaw / 2))],
                "mesh": writer.add("meshes", {"name": name, "primitives": primitives})}
        roots.append(writer.add("nodes", {**node, "children": [bulb]} if name == "lamp" else node))
    light = {"name": "bulb", "type": "point", "color": [1, .7, .4], "intensity": 1.2}
    writer.model.update(scene=writer.add("scenes", {"nodes": roots}),
                        extensions={"KHR_lights_punctual": {"lights": [light]}},
                        extensionsUsed=["KHR_lights_punctual", "KHR_materials_transmission"])
    return writer.glb()


if __name__ == "__main__":
    if len(sys.argv) != 2 or not sys.argv[1].endswith(".glb"):
        sys.exit(__doc__)
    Path(sys.argv[1]).write_bytes(interior())
