"""Measures speed and memory, prints a Markdown table, and writes BUILD_DIRECTORY/bench.json.

    bench.py BUILD_DIRECTORY [PART...]

A part is an engine (its inner loop against its baseline), `features-ENGINE`, `history`, `rival` (accuracy.py)
or `rewind`. `rewind` takes over an hour, and runs only if it is named.
"""

import json
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import accuracy
import cyclone
import features
import forces
import history
import lattice
import planet
import rewind
import wells
from measure import Bench, run_command

ENGINES = lattice, cyclone, planet, wells, forces
PARTS: dict[str, Callable[[Bench], None]] = {module.__name__: module.run_benchmarks for module in ENGINES}
PARTS |= {f"features-{engine}": partial(features.run_benchmarks, engine=engine) for engine in PARTS}
PARTS |= {"history": history.run_benchmarks, "rival": accuracy.run_benchmarks}
DEFAULT_PARTS = list(PARTS)
PARTS["rewind"] = rewind.run_benchmarks


def main() -> None:
    build_directory, *parts = sys.argv[1:]
    if not set(parts) <= set(PARTS):
        sys.exit(f"unknown part in {parts}; expected any of: {' '.join(PARTS)}")
    with tempfile.TemporaryDirectory() as temporary_directory:
        bench = Bench(Path(build_directory), Path(temporary_directory))
        devices = bench.run_motes("devices").output
        print(devices, "| Figure | Measured | Against | Ratio | Target |", "|---|---|---|---|---|", sep="\n")
        for thread_count in 1, 2:
            limits = bench.run_microbenchmark(thread_count, "limits")
            measured = f"{limits['bandwidth'] / 1e9:.0f} GB/s, {limits['multiply_adds'] / 1e9:.0f} G multiply-adds/s"
            bench.report_row(f"The hardware's limits, threads: {thread_count}", measured)
        for part_name in parts or DEFAULT_PARTS:
            PARTS[part_name](bench)
        if "cuda  none" not in devices:
            for line in run_command(bench.build_directory / "tests/motes_bench", "all", "gpu").output.splitlines():
                label, measured, reference, ratio, target = (cell.strip() for cell in line.split("|")[1:-1])
                bench.report_row(label, measured, reference, float(ratio) if ratio else None, target)
        (bench.build_directory / "bench.json").write_text(
            json.dumps({"devices": devices, "rows": bench.rows}, indent=1)
        )


if __name__ == "__main__":
    main()
