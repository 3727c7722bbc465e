"""Benchmarks the Planet engine."""

from pathlib import Path

from measure import Bench, measure_best_rates

# The rate is in cells/s on one thread with radial gravity, measured on another machine (a two-core AVX-512 Xeon).
POWDER_TOY_CELL_RATE = 13e6


def write_falling_scene(bench: Bench, size: int) -> Path:
    """Fills a third of the cells, so that all material is falling and the water boils on the magma."""
    box = 'shape = "box", from = [0, 0], to = [8191, 8191], density = 0.14'
    actions = ", ".join(f'{{ tool = "{material}", {box} }}' for material in ("dirt", "water", "magma"))
    return bench.write_scene(
        f'engine = "planet"\nticks = 200\nparams = {{ size = {size}, start = "empty" }}\nactions = [{actions}]'
    )


def write_planet_scene(bench: Bench, size: int, actions: str = "") -> Path:
    return bench.write_scene(
        f'engine = "planet"\nseed = 3\nticks = 200\nparams = {{ size = {size} }}\nactions = [{actions}]'
    )


def format_cell_rate(rate: float) -> str:
    return f"{rate / 1e6:.0f} M cells/s"


def compare_with_powder_toy(bench: Bench) -> None:
    scene = write_falling_scene(bench, 1024)
    one_thread_rate, two_thread_rate = measure_best_rates(
        lambda: 1024**2 * bench.measure_tick_rate(scene, 1), lambda: 1024**2 * bench.measure_tick_rate(scene, 2)
    )
    bench.report_row(
        "Planet, 1024 x 1024 falling, threads: 1",
        format_cell_rate(one_thread_rate),
        format_cell_rate(POWDER_TOY_CELL_RATE),
        one_thread_rate / POWDER_TOY_CELL_RATE,
        "10 or more",
    )
    bench.report_row(
        "Planet, the same on two threads and on one",
        format_cell_rate(two_thread_rate),
        format_cell_rate(one_thread_rate),
        two_thread_rate / one_thread_rate,
        "1.7 or more",
    )


def measure_fire(bench: Bench) -> None:
    # Wood replaces half of the lower atmosphere, and all of it ignites at once.
    forest = """{ tool = "wood", at = [512, 512], radius = 400, density = 0.5, only = "air" },
                { tool = "fire", at = [512, 512], radius = 400, density = 0.1, only = "air" }"""
    resting_scene, burning_scene = write_planet_scene(bench, 1024), write_planet_scene(bench, 1024, forest)
    resting_rate, burning_rate = measure_best_rates(
        lambda: bench.measure_tick_rate(resting_scene, 2), lambda: bench.measure_tick_rate(burning_scene, 2)
    )
    bench.report_row(
        "Planet, a tick on fire and one at rest",
        f"{1e3 / burning_rate:.2f} ms",
        f"{1e3 / resting_rate:.2f} ms",
        resting_rate / burning_rate,
        "1.5 or less",
    )


def run_benchmarks(bench: Bench) -> None:
    compare_with_powder_toy(bench)
    measure_fire(bench)
    for size in 139, 1237, 2048, 8192:
        rate = bench.measure_tick_rate(write_planet_scene(bench, size), 2, "--ticks", max(10, 2**29 // size**2))
        bench.report_row(
            f"Planet, default, {size} x {size}, threads: 2",
            f"{rate:.0f} ticks/s, {format_cell_rate(rate * size**2)}",
            target="50 ticks/s" if size == 2048 else "",
        )
    bytes_per_cell = (
        bench.measure_peak_bytes(write_planet_scene(bench, 2048))
        - bench.measure_peak_bytes(write_planet_scene(bench, 128))
    ) / (2048**2 - 128**2)
    bench.report_row("Planet, memory", f"{bytes_per_cell:.1f} bytes per cell", target="24 or less")
