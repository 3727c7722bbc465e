"""Benchmarks the Wells engine."""

import random
from pathlib import Path

from measure import Bench, format_step_rate

PARTICLE_COUNT = 1 << 20


def write_wells_scene(bench: Bench, particle_count: int, well_count: int = 16) -> Path:
    """Matches the baseline workload: wells and particles at random positions in a box, without collision."""
    uniform = random.Random(1).uniform
    well_actions = "".join(
        f'{{ tool = "well", at = [{uniform(0, 1000)}, {uniform(0, 1000)}], '
        f"radius = 5, strength = {uniform(500, 5000)} }},"
        for _ in range(well_count)
    )
    box = 'shape = "box", from = [0, 0], to = [1000, 1000]'
    return bench.write_scene(f"""engine = "wells"
        ticks = {max(64, 2**33 // (particle_count * well_count))}
        actions = [{well_actions} {{ tool = "spray", {box}, count = {particle_count}, orbit = 0, scatter = 40 }}]""")


def run_benchmarks(bench: Bench) -> None:
    for thread_count in 1, 2:
        bench.compare_with_baseline(
            "wells", write_wells_scene(bench, PARTICLE_COUNT), PARTICLE_COUNT, thread_count, "2 or more"
        )
    large_scene = write_wells_scene(bench, 10_000_000)
    for collision in "false", "true":
        rate = bench.measure_tick_rate(large_scene, 2, "--set", f"well_collision={collision}")
        bench.report_row(
            f"Wells, 10,000,000 among 16, collision {collision}", f"{rate:.0f} ticks/s", target="32 or more"
        )
    for particle_count, well_count in (1501, 3), (100_003, 101):
        rate = particle_count * bench.measure_tick_rate(write_wells_scene(bench, particle_count, well_count), 2)
        bench.report_row(f"Wells, {particle_count:,} among {well_count}, threads: 2", format_step_rate(rate))
