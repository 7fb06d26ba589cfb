#!/usr/bin/env python3
"""Writes the meshes and the point cache of skirt.json and flag.json, beside this file."""

import struct
from math import cos, pi, sin, sqrt
from pathlib import Path

HERE = Path(__file__).parent
Point = tuple[float, float, float]
Face = tuple[int, ...]


def write_obj(name: str, comment: str, points: list[Point], faces: list[Face]) -> None:
    lines = [f"# {comment}"]
    lines += ["v " + " ".join(f"{round(x, 4) + 0:g}" for x in point) for point in points]
    lines += ["f " + " ".join(str(v + 1) for v in face) for face in faces]
    (HERE / name).write_text("\n".join(lines) + "\n")


def write_pc2(name: str, frames: list[list[Point]]) -> None:
    header = struct.pack("<12siiffi", b"POINTCACHE2", 1, len(frames[0]), 0, 1, len(frames))
    (HERE / name).write_bytes(header + b"".join(struct.pack("<3f", *p) for frame in frames for p in frame))


def grid_faces(rows: int, columns: int) -> list[Face]:
    """Quads whose diagonals alternate, so that the cloth has no favoured way to fold."""
    faces = []
    for i in range(rows - 1):
        for j in range(columns - 1):
            v = i * columns + j
            quad = (v, v + columns, v + columns + 1, v + 1)
            faces.append(quad[1:] + quad[:1] if (i + j) % 2 else quad)
    return faces


def make_flag() -> None:
    points = [(0.03 * j, 0.0, -0.03 * i) for i in range(17) for j in range(25)]
    write_obj("flag.obj", "0.72 m along x, and 0.48 m down from z = 0.", points, grid_faces(17, 25))


def make_panels() -> None:
    """A sector of a ring. Two of them close to a cone, and each starts bent round a wider one."""
    rows, columns, waist_radius, length, closed_sine, open_sine = 15, 21, 0.125, 0.49, 0.42, 0.6
    inner = waist_radius / closed_sine
    pattern, bent = [], []
    for i in range(rows):
        for j in range(columns):
            slant, angle = inner + length * i / (rows - 1), pi * closed_sine * (j / (columns - 1) - 0.5)
            pattern.append((slant * sin(angle), inner - slant * cos(angle), 0.0))
            radius, azimuth = slant * open_sine, angle / open_sine
            drop = (slant - inner) * sqrt(1 - open_sine**2)
            bent.append((radius * sin(azimuth), inner * open_sine - 0.106 - radius * cos(azimuth), 1 - drop))
    numbering = "Vertex 21 i + j (from 0) is in row i from the waist, and column j."
    faces = grid_faces(rows, columns)
    write_obj("skirt-pattern.obj", f"A skirt's panel, flat. {numbering}", pattern, faces)
    write_obj("skirt-panel.obj", f"The same panel, in front of the dancer. {numbering}", bent, faces)


def add_tube(points: list[Point], faces: list[Face], x: float, sides: int, rings: list[Point]) -> None:
    """Each ring is its height and its two radii, from the top down."""
    first = len(points)
    for z, width, depth in rings:
        points += [(x + width * cos(2 * pi * k / sides), depth * sin(2 * pi * k / sides), z) for k in range(sides)]
    for v in range(first, len(points) - sides):
        beside = v + 1 if (v - first + 1) % sides else v + 1 - sides
        faces.append((v, v + sides, beside + sides, beside))
    faces.append(tuple(range(first, first + sides)))
    faces.append(tuple(range(len(points) - 1, len(points) - sides - 1, -1)))


def dance(point: Point, time: float) -> Point:
    """It waits for the sewing. Then the hips sway and turn, and the back bends to the side and forward."""
    x, y, z = point
    strength = min(max((time - 0.5) / 0.6, 0), 1)
    beat = 2 * pi * (time - 0.5) / 1.25
    above = min(max((z - 0.85) / 0.4, 0), 1)
    side, forward = -0.4 * strength * sin(beat) * above, 0.3 * strength * above
    x, z = x * cos(side) + (z - 0.9) * sin(side), 0.9 + (z - 0.9) * cos(side) - x * sin(side)
    y, z = y * cos(forward) - (z - 0.9) * sin(forward), 0.9 + (z - 0.9) * cos(forward) + y * sin(forward)
    share = min(point[2] / 0.85, 1)
    turn = 0.6 * strength * cos(beat) * share
    return x * cos(turn) - y * sin(turn) + 0.14 * strength * sin(beat) * share, x * sin(turn) + y * cos(turn), z


def make_dancer() -> None:
    """A trunk and two legs, which run into it and stand on the ground."""
    points: list[Point] = []
    faces: list[Face] = []
    trunk = [(1.45, 0.045, 0.045), (1.39, 0.06, 0.05), (1.35, 0.16, 0.08), (1.26, 0.16, 0.11), (1.16, 0.145, 0.11)]
    trunk += [(1.07, 0.13, 0.1), (1.0, 0.13, 0.1), (0.93, 0.15, 0.112), (0.85, 0.168, 0.12), (0.77, 0.15, 0.09)]
    add_tube(points, faces, 0, 16, trunk)
    for x in (-0.08, 0.08):
        leg = [(0.84, 0.085), (0.68, 0.076), (0.48, 0.052), (0.33, 0.056), (0.1, 0.033), (0.0, 0.04)]
        add_tube(points, faces, x, 10, [(z, radius, radius) for z, radius in leg])
    write_obj("dancer.obj", "A figure 1.45 m tall that faces -y, with its waist at z = 1.", points, faces)
    write_pc2("dancer.pc2", [[dance(point, frame / 10) for point in points] for frame in range(31)])


make_flag()
make_panels()
make_dancer()
