"""Plots error against run time for the lattice and for the Monte Carlo reference, each on one thread."""

import json
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from measure import Bench, run_command
from numpy.typing import NDArray

HEIGHT, WIDTH, BIN_SIZE = 160, 240, 4
SCENE_HEADER = f'engine = "lattice"\nticks = 180\nparams = {{ width = {WIDTH}, height = {HEIGHT}, blur = false }}\n'
SCENES = {
    "A thin beam through haze": SCENE_HEADER
    + """materials.haze = { interact = 0.002, emit = 1 }
    actions = [{ tool = "haze", shape = "box", from = [0, 0], to = [239, 159] },
               { tool = "laser", at = [20, 40], radius = 1, angle = 19 }]""",
    "A chain reaction": SCENE_HEADER
    + """materials.fuel = { interact = 0.2, emit = 3, stock = 1 }
    actions = [{ tool = "fuel", shape = "dots", from = [0, 0], to = [239, 159], dots = 260, radius = 3 },
               { tool = "burst", at = [60, 80], radius = 2, magnitude = 1e-6 }]""",
}
DIRECTION_COUNTS = 8, 16, 32, 64, 128, 256
PARTICLE_COUNTS = 300, 1_000, 3_000, 10_000, 30_000, 100_000, 300_000, 1_000_000
REFERENCE_PARTICLE_COUNT = 10_000_000

MagnitudeGrid = NDArray[np.float64]


def sum_bins(cells: MagnitudeGrid) -> MagnitudeGrid:
    bins: MagnitudeGrid = cells.reshape(HEIGHT // BIN_SIZE, BIN_SIZE, WIDTH // BIN_SIZE, BIN_SIZE).sum(axis=(1, 3))
    return bins


def run_lattice(bench: Bench, scene: Path, direction_count: int) -> tuple[float, MagnitudeGrid]:
    options = (
        "--device",
        "cpu",
        "--threads",
        1,
        "--set",
        f"directions={direction_count}",
        "--dump",
        bench.temporary_directory / "dump",
    )
    result = json.loads(bench.run_motes("run", scene, "--json", *options).output)
    return result["step_seconds"], sum_bins(np.load(bench.temporary_directory / "dump/magnitude.npy").astype(float))


def run_monte_carlo(bench: Bench, scene: Path, particle_count: int, seed: int = 1) -> tuple[float, MagnitudeGrid]:
    seconds = run_command(
        bench.build_directory / "tests/motes_bench",
        scene,
        "track",
        particle_count,
        seed,
        bench.temporary_directory / "cells",
    ).output
    return float(seconds), sum_bins(np.fromfile(bench.temporary_directory / "cells"))


def run_benchmarks(bench: Bench) -> None:
    figure = Figure(figsize=(9, 3.6), layout="constrained")
    for axes, (title, toml) in zip(figure.subplots(1, 2, sharey=True), SCENES.items(), strict=True):
        scene = bench.write_scene(toml)
        reference = run_monte_carlo(bench, scene, REFERENCE_PARTICLE_COUNT, seed=2)[1]
        for name, unit, method, sizes in (
            ("Lattice", "directions", run_lattice, DIRECTION_COUNTS),
            ("Tracker", "particles", run_monte_carlo, PARTICLE_COUNTS),
        ):
            runs = [method(bench, scene, size) for size in sizes]
            points = [
                (seconds, float(np.abs(magnitudes - reference).sum() / reference.sum())) for seconds, magnitudes in runs
            ]
            axes.loglog(*zip(*points, strict=True), "o-", label=f"{name}, by {unit}")
            for size, (seconds, error) in zip(sizes, points, strict=True):
                axes.annotate(f"{size:,}", (seconds, error), (3, 4), textcoords="offset points", fontsize=7)
                bench.report_row(f"{title}, {name.lower()}, {size:,} {unit}", f"{error:.1%} wrong in {seconds:.3f} s")
        axes.set(title=title, xlabel="seconds")
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("error, as a share of the light")
    figure.axes[0].legend()
    figure.savefig(bench.build_directory / "lattice-or-tracker.png", dpi=100)
