"""Measures seeks in each engine at ten times its default size, after ten minutes of ticks."""

from measure import Bench
from worlds import create_workloads

DURATION_SECONDS = 600


def run_benchmarks(bench: Bench) -> None:
    for engine in "lattice", "cyclone", "planet", "wells", "forces":
        metrics = bench.run_microbenchmark(create_workloads(bench, engine)[-1].scene, "rewind", DURATION_SECONDS, "cpu")
        memory_mib, disk_mib = (metrics[f"{storage}_bytes"] / 2**20 for storage in ("memory", "disk"))
        bench.report_row(f"Rewind, {engine}, the slowest seek", f"{metrics['seek_seconds']:.2f} s", target="2 s")
        bench.report_row(
            f"Rewind, {engine}, keyframes in memory and on disk",
            f"{memory_mib:.0f} / {disk_mib:.0f} MiB",
            target="1536 / 8192 MiB",
        )
