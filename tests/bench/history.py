"""Measures the cost of rewinding and saving on each engine's default scene."""

from measure import Bench, run_command

# The duration is long enough for keyframes to reach the memory limit.
DURATION_MINUTES = 4


def run_benchmarks(bench: Bench) -> None:
    for engine in "lattice", "cyclone", "planet", "wells", "forces":
        result = run_command(bench.build_directory / "tests/motes_bench", engine, "history", DURATION_MINUTES)
        first_minute_ratio, last_minute_ratio, seek_seconds, keyframe_bytes = map(float, result.output.split())
        bench.report_row(
            f"History, {engine}, the time that the first minute takes", "", "", first_minute_ratio, "1.1 or less"
        )
        bench.report_row(f"History, {engine}, the same for the last", "", "", last_minute_ratio, "1.1 or less")
        bench.report_row(
            f"History, {engine}, the slowest seek in the last minute", f"{seek_seconds:.2f} s", target="0.5 s"
        )
        label = f"History, {engine}, keyframes and the whole process "
        bench.report_row(
            label, f"{keyframe_bytes / 2**20:.0f} MiB", f"{result.peak_bytes / 2**20:.0f} MiB", target="1536 MiB"
        )

        save = bench.temporary_directory / f"{engine}.motes"
        run_seconds, run_and_save_seconds = (
            bench.run_motes("run", engine, "--ticks", 300, *options).seconds for options in ((), ("--save", save))
        )
        load_seconds = bench.run_motes("run", save, "--ticks", 0).seconds
        size_mib = save.stat().st_size / 2**20
        bench.report_row(
            f"Save, {engine}",
            f"{size_mib:.2f} MiB, {max(run_and_save_seconds - run_seconds, 0):.2f} s; {load_seconds:.2f} s to load",
        )
