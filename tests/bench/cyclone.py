"""Benchmarks the Cyclone engine."""

from pathlib import Path

from measure import Bench, format_step_rate

PARTICLE_COUNT = 1 << 20


def write_cone_scene(bench: Bench, particle_count: int = PARTICLE_COUNT) -> Path:
    """Matches the baseline workload: particles near the wall of a straight cone, without respawning."""
    return bench.write_scene(f"""engine = "cyclone"
        ticks = 120
        [params]
        particles = {particle_count}
        segments = 256
        height = 60
        base_radius = 2
        top_radius = 14
        flare = 1
        range = 9
        start = "funnel"
        rebirth = false""")


def run_benchmarks(bench: Bench) -> None:
    for thread_count in 1, 2:
        bench.compare_with_baseline("cyclone", write_cone_scene(bench), PARTICLE_COUNT, thread_count, "3 or more")
    for particle_count in 30_011, 1_000_000, 20_000_000:
        rate = bench.measure_tick_rate("tornado", 2, "--set", f"particles={particle_count}", "--ticks", 300)
        label = f"Cyclone, `tornado`, {particle_count:,} particles, threads: 2"
        bench.report_row(
            label,
            f"{rate:.0f} ticks/s, {format_step_rate(rate * particle_count)}",
            target="60 ticks/s" if particle_count == 1e6 else "",
        )
    rate = bench.measure_tick_rate("tornado", 2, "--set", "strength=0", "--set", "start=ground", "--ticks", 120)
    bench.report_row("Cyclone, 1,000,000 particles sliding on the ground", f"{rate:.0f} ticks/s")
    bytes_per_particle = (
        bench.measure_peak_bytes(write_cone_scene(bench, 9 * PARTICLE_COUNT))
        - bench.measure_peak_bytes(write_cone_scene(bench))
    ) / (8 * PARTICLE_COUNT)
    bench.report_row("Cyclone, memory", f"{bytes_per_particle:.0f} bytes per particle", target="80 or less")
