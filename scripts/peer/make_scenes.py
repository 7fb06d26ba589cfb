#!/usr/bin/env python3
"""Write three benchmark scenes (stack, roll, block), dense in contact from step 0 and free of intersections."""

import argparse
import itertools
import json
from pathlib import Path
from typing import Any

import meshio
import numpy as np

Mesh = tuple[np.ndarray, np.ndarray]
Body = dict[str, Any]

RADIUS = 0.0025
GAP = 0.00248  # Just inside the radius: a deeper start makes the light layers spring apart.
SPACING = 0.01
CLOTH = {"type": "cloth", "density": 0.2, "mu": 10, "lambda": 10, "bending": 1e-4}


def sheet(nx: int, ny: int, spacing: float = SPACING) -> Mesh:
    """A centred triangle grid in the plane z = 0; vertex (i, j) has index i * ny + j."""
    i, j = np.indices((nx, ny)).reshape(2, -1)
    points = np.column_stack([i - (nx - 1) / 2, j - (ny - 1) / 2, np.zeros(nx * ny)]) * spacing
    corners = np.flatnonzero((i < nx - 1) & (j < ny - 1))
    return points, (corners[:, None, None] + np.array([[0, ny, ny + 1], [0, ny + 1, 1]])).reshape(-1, 3)


def box(nx: int, ny: int, nz: int, spacing: float = SPACING) -> Mesh:
    """A grid of positively oriented tets, six per cell, centred in x and y with its base at z = 0."""
    index = np.indices((nx, ny, nz)).reshape(3, -1).T
    points = (index - [(nx - 1) / 2, (ny - 1) / 2, 0]) * spacing
    corners = np.flatnonzero((index < [nx - 1, ny - 1, nz - 1]).all(axis=1))
    paths = np.array([np.cumsum((0, *order)) for order in itertools.permutations((ny * nz, nz, 1))])
    tets = (corners[:, None, None] + paths).reshape(-1, 4)
    negative = np.linalg.det(points[tets[:, 1:]] - points[tets[:, :1]]) < 0
    tets[negative] = tets[negative][:, [0, 1, 3, 2]]
    return points, tets


def turned(mesh: Mesh, degrees: float) -> Mesh:
    """The mesh turned about the z axis."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return mesh[0] @ np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]), mesh[1]


def save_mesh(folder: Path, stem: str, mesh: Mesh) -> str:
    """Write triangles as OBJ or tets as ASCII legacy VTK, and return the file name."""
    points, cells = np.round(mesh[0], 9) + 0.0, mesh[1]
    if cells.shape[1] == 4:
        meshio.write(folder / f"{stem}.vtk", meshio.Mesh(points, [("tetra", cells)]), "vtk42", binary=False)
        return f"{stem}.vtk"
    # Written by hand because meshio stamps OBJ files with the time.
    lines = [f"v {x:.9f} {y:.9f} {z:.9f}" for x, y, z in points] + [f"f {a} {b} {c}" for a, b, c in cells + 1]
    (folder / f"{stem}.obj").write_text("\n".join(lines) + "\n")
    return f"{stem}.obj"


def scene(bodies: list[Body], steps: int, stiffness: float = 50) -> dict[str, Any]:
    """A format 1 scene with the solver settings common to all benchmarks."""
    return {
        "format": 1,
        "dt": 0.0016666667,
        "steps": steps,
        "iterations": 10,
        "detect_every": 5,
        "gravity": [0, 0, -9.81],
        "contact": {"radius": RADIUS, "query_radius": 0.00375, "stiffness": stiffness, "friction": 0.1},
        "bodies": bodies,
    }


def stack(folder: Path) -> dict[str, Any]:
    """Ten layers on a static sheet, each turned 4 degrees further; every second one slides."""
    bodies: list[Body] = [{"type": "static", "mesh": save_mesh(folder, "stack_floor", sheet(25, 25, 0.02))}]
    for layer in range(1, 11):
        mesh = save_mesh(folder, f"stack_{layer:02d}", turned(sheet(32, 32), 4 * layer))
        velocity = [0, 0, 0] if layer % 2 else [0.05, 0.02, 0]
        bodies.append({**CLOTH, "mesh": mesh, "translate": [0, 0, round(layer * GAP, 9)], "velocity": velocity})
    return scene(bodies, steps=4)


def roll(folder: Path) -> dict[str, Any]:
    """A 3 m strip wound seven times about a level axis 30 degrees off y, lying on a static floor."""
    flat, triangles = sheet(300, 20)
    inner, growth = 0.06, GAP / (2 * np.pi)
    radius = np.sqrt(inner**2 + 2 * growth * (flat[:, 0] - flat[0, 0]))  # Equal arc length per column.
    angle = (radius - radius[-1]) / growth  # The outer end lies at the bottom, under the roll.
    points = np.column_stack([radius * np.sin(angle), flat[:, 1], -radius * np.cos(angle)])
    points[:, 2] += GAP - points[:, 2].min()
    floor = {"type": "static", "mesh": save_mesh(folder, "roll_floor", sheet(19, 19, 0.02))}
    return scene([floor, {**CLOTH, "mesh": save_mesh(folder, "roll", turned((points, triangles), 30))}], steps=7)


def block(folder: Path) -> dict[str, Any]:
    """A soft 2.5 kg block pressing into a cloth pinned along its border."""
    cloth = sheet(32, 32)
    reach = np.abs(cloth[0]).max(axis=1)
    border = np.flatnonzero(np.isclose(reach, reach.max())).tolist()
    support = {**CLOTH, "mesh": save_mesh(folder, "block_cloth", cloth), "mu": 2000, "lambda": 2000, "pinned": border}
    solid: Body = {"type": "solid", "mesh": save_mesh(folder, "block", turned(box(20, 20, 8), 17))}
    solid |= {"translate": [0, 0, GAP], "density": 1000, "mu": 1e4, "lambda": 1e5}
    return scene([support, solid], steps=30, stiffness=1000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dir", type=Path, help="folder to write scenes and meshes into")
    folder = parser.parse_args().dir
    folder.mkdir(parents=True, exist_ok=True)
    for make in (stack, roll, block):
        (folder / f"{make.__name__}.json").write_text(json.dumps(make(folder), indent=1) + "\n")


if __name__ == "__main__":
    main()
