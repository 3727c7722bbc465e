"""Benchmarks every feature of an engine at four sizes, through `motes run` and through the window."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable

from measure import Bench, run_command
from window import measure_window, start_display
from worlds import SIZE_NAMES, Workload, create_workloads

FRAME_COUNT = 90

# The mock excludes encoding from a timing, and records its arguments and input so that ffmpeg can be timed alone.
MOCK_FFMPEG_SCRIPT = """#!/bin/sh
case "$*" in *pipe:0*) printf '%s\\n' "$@" >"$0.arguments"; cat >"$RAW_FRAMES" ;; esac
"""

Metrics = dict[str, float]


def measure_video(bench: Bench, scene: object) -> Metrics:
    mock_ffmpeg = bench.temporary_directory / "bin/ffmpeg"
    mock_ffmpeg.parent.mkdir(exist_ok=True)
    mock_ffmpeg.write_text(MOCK_FFMPEG_SCRIPT)
    mock_ffmpeg.chmod(0o755)
    raw_frames_path = bench.temporary_directory / "raw"
    run_arguments = "run", scene, "--device", "cpu", "--threads", 2, "--ticks", 2 * FRAME_COUNT
    record_arguments = *run_arguments, "--ticks-per-frame", 2, "--video", bench.temporary_directory / "video.mp4"

    def measure_without_ffmpeg(frames_path: object) -> float:
        path = f"PATH={mock_ffmpeg.parent}:{os.environ['PATH']}"
        return run_command(
            "env", path, f"RAW_FRAMES={frames_path}", bench.build_directory / "motes", *record_arguments
        ).seconds

    measure_without_ffmpeg(raw_frames_path)
    arguments = mock_ffmpeg.with_suffix(".arguments").read_text().splitlines()
    start = time.perf_counter()
    with raw_frames_path.open("rb") as frames_file:
        subprocess.run(["ffmpeg", *arguments], stdin=frames_file, check=True)
    encode_seconds = time.perf_counter() - start
    raw_frames_path.unlink()
    physics_seconds = bench.run_motes(*run_arguments).seconds
    render_seconds = measure_without_ffmpeg(os.devnull) - physics_seconds
    return {
        "video": bench.run_motes(*record_arguments).seconds,
        "slowest_stage": max(physics_seconds, render_seconds, encode_seconds),
        "stages": physics_seconds + render_seconds + encode_seconds,
    }


def measure_run(bench: Bench, workload: Workload) -> Metrics:
    metrics = bench.run_microbenchmark(workload.scene, "operations")
    save = bench.temporary_directory / "world.motes"
    run_arguments = "run", workload.scene, "--device", "cpu", "--threads", 2, "--ticks"
    tick_count = min(max(int(1 / metrics["tick"]), 32), 300)
    metrics["start"] = bench.run_motes(*run_arguments, 0).seconds
    metrics["memory"] = bench.run_motes(*run_arguments, tick_count, "--json").peak_bytes
    bench.run_motes(*run_arguments, tick_count, "--save", save)
    metrics["load"] = bench.run_motes("run", save, "--ticks", 0).seconds
    metrics["save"] = max(
        bench.run_motes("run", save, "--ticks", 0, "--save", save.with_stem("again")).seconds - metrics["load"], 0
    )
    return metrics | measure_video(bench, workload.scene) | {"items": workload.item_count}


def run_benchmarks(bench: Bench, engine: str) -> None:
    worlds = create_workloads(bench, engine)
    runs = [measure_run(bench, workload) for workload in worlds]
    bandwidth = bench.run_microbenchmark(2, "limits")["bandwidth"]

    def report_metric(
        name: str,
        unit: str,
        metrics_by_size: list[Metrics],
        get_value: Callable[[Metrics], float],
        target: str = "",
        reference: str = "",
        ratio: float | None = None,
    ) -> None:
        values = [get_value(metrics) for metrics in metrics_by_size]
        text = " / ".join(f"{value:.0f}" if value >= 100 else f"{value:.3g}" for value in values)
        bench.report_row(
            f"{engine.title()}, {name}",
            f"{text} {unit}".strip(),
            reference,
            ratio,
            target,
            dict(zip(SIZE_NAMES, values, strict=True)),
        )

    def make_milliseconds_getter(key: str) -> Callable[[Metrics], float]:
        return lambda metrics: round(1e3 * metrics[key], 4)

    _, default, unaligned, large = runs
    report_metric(
        "the limit: one pass over its state in memory",
        "ms",
        runs,
        lambda metrics: round(2e3 * metrics["state_bytes"] / bandwidth, 4),
    )
    report_metric(
        "a tick",
        "ms",
        runs,
        make_milliseconds_getter("tick"),
        "12 or less",
        "10x : standard",
        large["tick"] / default["tick"],
    )
    rate = unaligned["items"] / unaligned["tick"] / (default["items"] / default["tick"])
    bench.report_row(f"{engine.title()}, the unaligned size's rate", "", "the standard size's", rate, "0.8 or more")
    report_metric(
        "two threads : one", "", runs, lambda metrics: metrics["tick_on_one"] / metrics["tick"], "1.7 or more"
    )
    report_metric(
        "AVX2 : the best instruction set",
        "",
        runs,
        lambda metrics: metrics["tick_on_one"] / metrics["tick_on_avx2"],
        "0.55 or more",
    )
    report_metric(
        "with `--stats` : without",
        "",
        runs,
        lambda metrics: metrics["tick_with_stats"] / metrics["tick"],
        "1.15 or less",
    )
    for key, name in (
        ("frame", "a frame"),
        ("stroke", "a large stroke"),
        ("seek", "the slowest seek"),
        ("start", "start"),
        ("save", "save"),
        ("load", "load"),
    ):
        report_metric(name, "ms", runs, make_milliseconds_getter(key))
    report_metric(
        "peak memory",
        "MiB",
        runs,
        lambda metrics: metrics["memory"] / 2**20,
        "12 or less",
        "10x : standard",
        large["memory"] / default["memory"],
    )
    report_metric("video", "frames/s", runs, lambda metrics: FRAME_COUNT / metrics["video"])
    report_metric(
        "video : its slowest stage alone",
        "",
        runs,
        lambda metrics: metrics["video"] / metrics["slowest_stage"],
        "1.3 or less",
        "standard : all stages",
        default["video"] / default["stages"],
    )

    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        return
    with start_display() as display_name:
        windows = [measure_window(bench, display_name, engine, workload.scene) for workload in worlds]
    report_metric("window", "frames/s", windows, lambda metrics: metrics["frames"], "20 or more")
    report_metric("window, physics", "ticks/s", windows, lambda metrics: metrics["ticks"], "full speed")
    report_metric("window, first frame", "ms", windows, make_milliseconds_getter("start"), "1000 or less")
    report_metric("window, a stroke shows", "ms", windows, make_milliseconds_getter("stroke"), "100 or less")
    for key, name in ("seek", "a tick back"), ("save", "save"), ("load", "first frame of a save"):
        report_metric(f"window, {name}", "ms", windows, make_milliseconds_getter(key))
    report_metric("window, F8", "s", windows, lambda metrics: metrics["video"])
    report_metric("window, paused", "% of a core", windows, lambda metrics: 100 * metrics["paused"], "2 or less")
    report_metric("window, peak memory", "MiB", windows, lambda metrics: metrics["memory"] / 2**20)
