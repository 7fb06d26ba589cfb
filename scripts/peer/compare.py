#!/usr/bin/env python3
"""Run the stack and roll scenes in Newton and in dat-run, turn about, and compare speed and end state.

Needs Newton's environment; see docs/performance.md.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np

HERE = Path(__file__).resolve().parent


def step_ms(run: Path) -> list[float]:
    with h5py.File(run) as file:
        return list(file["steps/step_ms"][:])


def end_state(run: Path, scene_file: Path) -> tuple[np.ndarray, float]:
    """The mean height of each cloth body [m], and the kinetic energy [J] of the last step."""
    scene = json.loads(scene_file.read_text())
    with h5py.File(run) as file:
        frames = file["frames/positions"][:].astype(float)
        body, triangles = file["mesh/body"][:], file["mesh/triangles"][:]
    sides = frames[0][triangles[:, 1:]] - frames[0][triangles[:, :1]]
    areas = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1) / 2
    densities = np.array([entry.get("density", 0.0) for entry in scene["bodies"]])
    masses = np.bincount(triangles.ravel(), np.repeat(areas / 3, 3), len(body)) * densities[body]
    speeds_sq = (((frames[-1] - frames[-2]) / scene["dt"]) ** 2).sum(axis=1)
    heights = np.array([frames[-1, body == cloth, 2].mean() for cloth in np.flatnonzero(densities)])
    return heights, float(masses @ speeds_sq / 2)


def compare(scene: Path, dat_run: Path, rounds: int) -> None:
    commands = {"newton": [sys.executable, str(HERE / "newton_run.py")]}
    for threads in (1, 2):
        commands[f"ours-{threads}"] = [str(dat_run), "--quiet", "--backend", "cpu", "--threads", str(threads)]
    runs = {name: scene.with_name(f"{scene.stem}-{name}.h5") for name in commands}
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            arguments = [str(scene), "--save-every", "1", "--out", str(runs[name])]
            subprocess.run([*command, *arguments], check=True, stdout=subprocess.DEVNULL)
            times[name] += step_ms(runs[name])

    newton_ms = np.median(times["newton"])
    print(f"{scene.stem}: Newton takes {newton_ms:.0f} ms a step on one thread")
    for threads in (1, 2):
        ours_ms = np.median(times[f"ours-{threads}"])
        print(f"  {threads} of our threads: {ours_ms:.1f} ms, {newton_ms / ours_ms:.1f} times as fast")
    (their_heights, their_energy), (heights, energy) = (end_state(runs[name], scene) for name in ("newton", "ours-2"))
    print(f"  heights differ by {1e6 * np.abs(heights - their_heights).max():.1f} um at most")
    print(f"  kinetic energy is {energy:.4g} J, {energy / their_energy:.3f} of Newton's")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dir", type=Path, help="folder for the scenes and run files")
    parser.add_argument("--dat-run", type=Path, default=HERE.parent.parent / "build/bin/dat-run")
    parser.add_argument("--rounds", type=int, default=3, help="times to run each engine (default 3)")
    args = parser.parse_args()
    if args.rounds < 1 or not args.dat_run.is_file():
        parser.error("needs --rounds of at least 1, and dat-run: build it with scripts/build, or give --dat-run")
    folder = args.dir.resolve()
    subprocess.run([sys.executable, str(HERE / "make_scenes.py"), str(folder)], check=True)
    for name in ("stack", "roll"):
        compare(folder / f"{name}.json", args.dat_run.resolve(), args.rounds)


if __name__ == "__main__":
    main()
