"""Benchmarks the Lattice engine."""

from functools import partial
from pathlib import Path

from measure import Bench, measure_best_rates


def write_filled_scene(
    bench: Bench, width: int, height: int, direction_count: int, axes: str = "", material: str = ""
) -> Path:
    """Matches the baseline workload by default: light in every cell, with blur and without materials."""
    full_box = 'shape = "box", from = [0, 0], to = [4095, 4095]'
    shape = 'shape = "dots", from = [0, 0], to = [959, 539], dots = 900, radius = 3' if material == "fuel" else full_box
    paint_action = f', {{ tool = "{material}", {shape} }}' if material else ""
    return bench.write_scene(f"""engine = "lattice"
        ticks = {max(64, 2**34 // (width * height * direction_count))}
        params = {{ width = {width}, height = {height}, directions = {direction_count}, blur_rate = 0.01{axes} }}
        actions = [{{ tool = "burst", {full_box}, magnitude = 32 }}{paint_action}]""")


def format_value_rate(rate: float) -> str:
    return f"{rate / 1e9:.1f} G values/s"


def compare_with_baseline(bench: Bench, thread_count: int) -> None:
    scene, value_count = write_filled_scene(bench, 1024, 1024, 32), 32 << 20
    baseline, single_tick_rate, batched_rate = measure_best_rates(
        lambda: bench.measure_baseline("lattice", thread_count),
        lambda: value_count * bench.measure_single_tick_rate(scene, thread_count, 0, 200),
        lambda: value_count * bench.measure_tick_rate(scene, thread_count),
    )
    bench.report_row(
        f"Lattice, tick by tick, threads: {thread_count}",
        format_value_rate(single_tick_rate),
        format_value_rate(baseline),
        single_tick_rate / baseline,
        "2 or more",
    )
    bench.report_row(
        f"Lattice, `motes run`, threads: {thread_count}",
        format_value_rate(batched_rate),
        format_value_rate(baseline),
        batched_rate / baseline,
        "3 or more",
    )


def measure_chain_reaction(bench: Bench, thread_count: int) -> None:
    # Ignition is at tick 10, and the total magnitude peaks near tick 340.
    unlit_rate, burning_rate = measure_best_rates(
        lambda: bench.measure_single_tick_rate("chain-reaction", thread_count, 0, 9),
        lambda: bench.measure_single_tick_rate("chain-reaction", thread_count, 340, 9),
    )
    label = f"Lattice, a burning tick and one before ignition, threads: {thread_count}"
    bench.report_row(
        label, f"{1e3 / burning_rate:.2f} ms", f"{1e3 / unlit_rate:.2f} ms", unlit_rate / burning_rate, "1.15 or less"
    )


def measure_other_sizes(bench: Bench) -> None:
    for width, height, direction_count in (200, 120, 16), (1237, 701, 27), (640, 360, 256), (4096, 2560, 32):
        scene, cell_count = write_filled_scene(bench, width, height, direction_count), width * height
        rate = cell_count * direction_count * bench.measure_tick_rate(scene, 2)
        bench.report_row(
            f"Lattice, `motes run`, {width} x {height} x {direction_count}, threads: 2", format_value_rate(rate)
        )


def measure_extra_axes(bench: Bench) -> None:
    """Compares each configuration with a scene of the same size and materials that has no extra axes."""
    speeds, bands, types = (
        ", speeds = [0.25, 0.5, 1]",
        ', bands = ["red", "green", "blue"]',
        ', types = ["a 1", "b -1"]',
    )
    for name, axes, channel_count, material in (
        ("3 speeds", speeds, 3, ""),
        ("3 speeds x 3 bands x 2 types", speeds + bands + types, 18, ""),
        ("3 speeds x 3 bands x 2 types, dots of fuel", speeds + bands + types, 18, "fuel"),
        ("3 speeds, all moderator", speeds, 3, "moderator"),
        ("2 charges, all magnet", types, 2, "magnet"),
        ("double precision", ', precision = "double"', 1, ""),
    ):
        plain_rate, extra_rate = measure_best_rates(
            partial(bench.measure_tick_rate, write_filled_scene(bench, 960, 540, 32, "", material), 2, "--ticks", 320),
            partial(
                bench.measure_tick_rate,
                write_filled_scene(bench, 960, 540, 32, axes, material),
                2,
                "--ticks",
                max(96, 640 // channel_count),
            ),
        )
        value_count, target = 960 * 540 * 32, "0.75 or more" if channel_count > 1 else ""
        bench.report_row(
            f"Lattice, {name}",
            format_value_rate(extra_rate * channel_count * value_count),
            format_value_rate(plain_rate * value_count),
            extra_rate * channel_count / plain_rate,
            target,
        )


def measure_memory(bench: Bench) -> None:
    overhead_bytes = bench.measure_peak_bytes(write_filled_scene(bench, 1, 1, 4))
    for side, direction_count in (1024, 32), (4096, 4):
        used_bytes = bench.measure_peak_bytes(write_filled_scene(bench, side, side, direction_count)) - overhead_bytes
        limit_bytes = side * side * (1.2 * 4 * direction_count + 16)
        label = f"Lattice, memory and its limit, {side} x {side} x {direction_count}"
        bench.report_row(
            label,
            f"{used_bytes / 2**20:.0f} MiB",
            f"{limit_bytes / 2**20:.0f} MiB",
            used_bytes / limit_bytes,
            "1 or less",
        )


def run_benchmarks(bench: Bench) -> None:
    for thread_count in 1, 2:
        compare_with_baseline(bench, thread_count)
        measure_chain_reaction(bench, thread_count)
    measure_other_sizes(bench)
    measure_extra_axes(bench)
    measure_memory(bench)
