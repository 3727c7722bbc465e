"""Runs, times and reports commands for the benchmarks."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

ROUND_COUNT = 5


@dataclass
class CommandResult:
    output: str
    seconds: float
    peak_bytes: int


def run_command(*command: object) -> CommandResult:
    # GNU time is the parent, because a direct child would inherit the peak memory of this process.
    with tempfile.NamedTemporaryFile("r") as peak_file:
        start = time.perf_counter()
        output = subprocess.check_output(["time", "-f", "%M", "-o", peak_file.name, *map(str, command)], text=True)
        return CommandResult(output, time.perf_counter() - start, int(peak_file.read()) * 1024)


def measure_best_rates(*measurements: Callable[[], float]) -> list[float]:
    """Returns the maximum of each measurement. Rounds are interleaved, so background load affects all equally."""
    rounds = [[measure_rate() for measure_rate in measurements] for _ in range(ROUND_COUNT)]
    return [max(column) for column in zip(*rounds, strict=True)]


def format_step_rate(rate: float) -> str:
    return f"{rate / 1e6:.0f} M steps/s"


@dataclass
class Bench:
    build_directory: Path
    temporary_directory: Path
    rows: list[dict[str, object]] = field(default_factory=list)

    def report_row(
        self,
        label: str,
        measured: str,
        reference: str = "",
        ratio: float | None = None,
        target: str = "",
        sizes: dict[str, float] | None = None,
    ) -> None:
        self.rows.append(
            {
                "figure": label,
                "measured": measured,
                "against": reference,
                "ratio": ratio,
                "target": target,
                "sizes": sizes,
            }
        )
        print(
            f"| {label} | {measured} | {reference} | {'' if ratio is None else f'{ratio:.2f}'} | {target} |", flush=True
        )

    def run_microbenchmark(self, *arguments: object) -> dict[str, float]:
        lines = run_command(self.build_directory / "tests/motes_bench", *arguments).output.splitlines()
        return {name: float(value) for name, value in map(str.split, lines)}

    def write_scene(self, toml: str) -> Path:
        path = self.temporary_directory / f"{len(list(self.temporary_directory.iterdir()))}.toml"
        path.write_text(toml)
        return path

    def run_motes(self, *arguments: object) -> CommandResult:
        return run_command(self.build_directory / "motes", *arguments)

    def measure_baseline(self, engine: str, thread_count: int) -> float:
        return float(run_command(sys.executable, Path(__file__).with_name("baselines.py"), engine, thread_count).output)

    def measure_single_tick_rate(self, scene: object, thread_count: int, first_tick: int, tick_count: int) -> float:
        """Returns ticks per second for the fastest single-tick call, which is how the baseline is timed."""
        return 1 / float(
            run_command(
                self.build_directory / "tests/motes_bench", scene, "cpu", thread_count, 1, first_tick, tick_count
            ).output
        )

    def measure_tick_rate(self, scene: object, thread_count: int, *arguments: object) -> float:
        """Returns ticks per second over a whole `motes run`."""
        result = json.loads(
            self.run_motes("run", scene, "--json", "--device", "cpu", "--threads", thread_count, *arguments).output
        )
        return float(result["tick"] / result["step_seconds"])

    def compare_with_baseline(
        self, engine: str, scene: Path, particle_count: int, thread_count: int, target: str
    ) -> None:
        baseline, motes_rate = measure_best_rates(
            lambda: self.measure_baseline(engine, thread_count),
            lambda: particle_count * self.measure_tick_rate(scene, thread_count),
        )
        self.report_row(
            f"{engine.title()}, `motes run`, threads: {thread_count}",
            format_step_rate(motes_rate),
            format_step_rate(baseline),
            motes_rate / baseline,
            target,
        )

    def measure_peak_bytes(self, scene: Path) -> int:
        return self.run_motes("run", scene, "--device", "cpu", "--ticks", 40).peak_bytes
