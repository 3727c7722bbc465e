"""Measures the window under Xvfb, using its frame log."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import TypeVar

from measure import Bench

T = TypeVar("T")

# BRUSH_KEYS maps each engine to the shortcut of a paint tool.
BRUSH_KEYS = {"lattice": "3", "cyclone": "2", "planet": "1", "wells": "3", "forces": "1"}
TIMEOUT_SECONDS = 120


@contextmanager
def start_display() -> Iterator[str]:
    read_fd, write_fd = os.pipe()
    # The window leaves 48 rows for a title bar, and so is 1280 x 720.
    command = ["Xvfb", "-displayfd", str(write_fd), "-screen", "0", "1280x768x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[write_fd], stderr=subprocess.DEVNULL) as server:
        os.close(write_fd)
        try:
            with os.fdopen(read_fd) as pipe:
                yield ":" + pipe.readline().strip()
        finally:
            server.terminate()


def wait_until(condition: Callable[[], T]) -> T:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"the window did not respond within {TIMEOUT_SECONDS} s")
        time.sleep(0.02)
    return result


class Window:
    def __init__(self, bench: Bench, display_name: str, scene: object) -> None:
        self.home = bench.temporary_directory / f"home-{time.monotonic_ns()}"
        self.home.mkdir()
        xdg_variables = {f"XDG_{kind}_HOME": str(self.home) for kind in ("CONFIG", "DATA", "STATE")}
        self.env = os.environ | xdg_variables | {"DISPLAY": display_name}
        (self.home / "frames").touch()
        files = "--frame-log", self.home / "frames", "--captures", self.home
        self.start_time = time.monotonic()
        with (self.home / "log").open("w") as log:
            command = [bench.build_directory / "motes", str(scene), "--device", "cpu", "--threads", "2", *files]
            self.process = subprocess.Popen(list(map(str, command)), stderr=log, env=self.env)

    def __enter__(self) -> "Window":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def read_frame_log(self, start_time: float = 0) -> list[tuple[float, ...]]:
        rows = (self.home / "frames").read_text().split("\n")[:-1]
        return [frame for row in rows if (frame := tuple(map(float, row.split(","))))[0] > start_time]

    def measure_startup(self) -> float:
        return wait_until(self.read_frame_log)[0][0] - self.start_time

    def send_input(self, *arguments: object) -> float:
        """Runs xdotool with `arguments`, and returns the monotonic time just before the call."""
        now = time.monotonic()
        subprocess.run(["xdotool", *map(str, arguments)], env=self.env, check=True, capture_output=True)
        return now

    def measure_input_latency(self, *arguments: object) -> float:
        """Returns the seconds from sending the input to the first frame that shows its result."""
        command_count = self.read_frame_log()[-1][2]
        sent_time = self.send_input(*arguments)
        return (
            wait_until(lambda: [frame for frame in self.read_frame_log(sent_time) if frame[2] > command_count])[0][0]
            - sent_time
        )

    def measure_save(self, key: str) -> tuple[float, Path]:
        def list_saved_paths() -> list[str]:
            return [
                line.split("Saved ")[1] for line in (self.home / "log").read_text().splitlines() if "Saved " in line
            ]

        saved_count = len(list_saved_paths())
        sent_time = self.send_input("key", key)
        path = wait_until(lambda: list_saved_paths()[saved_count:])[0]
        return time.monotonic() - sent_time, Path(path)

    def get_cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def get_peak_bytes(self) -> int:
        return 1024 * int(Path(f"/proc/{self.process.pid}/status").read_text().split("VmHWM:")[1].split()[0])


def measure_window(bench: Bench, display_name: str, engine: str, scene: object) -> dict[str, float]:
    metrics = {}
    with Window(bench, display_name, scene) as window:
        metrics["start"] = window.measure_startup()
        window.send_input("search", "--name", " - Motes$", "windowfocus", "--sync", "mousemove", 500, 200)
        time.sleep(4)
        first, *_, last = frames = window.read_frame_log(window.start_time + metrics["start"] + 0.5)
        metrics["frames"] = (len(frames) - 1) / (last[0] - first[0])
        metrics["ticks"] = (last[1] - first[1]) / (last[0] - first[0])

        window.send_input("key", BRUSH_KEYS[engine], *["bracketright"] * 8)
        stroke_latencies = []
        for row in range(200, 500, 60):
            time.sleep(0.4)
            stroke_latencies.append(
                window.measure_input_latency(
                    "mousemove", 500, row, "mousedown", 1, "mousemove", 1000, row, "mouseup", 1
                )
            )
        metrics["stroke"] = median(stroke_latencies)

        window.send_input("key", "space")
        time.sleep(1.5)
        target_tick = window.read_frame_log()[-1][1] - 1
        sent_time = window.send_input("key", "comma")
        metrics["seek"] = (
            wait_until(lambda: [frame for frame in window.read_frame_log(sent_time) if frame[1] == target_tick])[0][0]
            - sent_time
        )
        metrics["save"], save = window.measure_save("ctrl+s")
        metrics["video"] = window.measure_save("F8")[0]
        window.send_input("key", "Escape")
        time.sleep(1)
        before = window.get_cpu_seconds()
        time.sleep(2)
        metrics["paused"] = (window.get_cpu_seconds() - before) / 2
        metrics["memory"] = window.get_peak_bytes()
    with Window(bench, display_name, save) as window:
        metrics["load"] = window.measure_startup()
    return metrics
