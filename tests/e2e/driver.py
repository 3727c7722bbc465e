"""Runs the motes executable, and decodes its outputs with independent tools."""

import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np

MOTES = os.environ["MOTES"]
ROOT = Path(__file__).resolve().parents[2]
CASES_DIRECTORY = ROOT / "tests/e2e/cases"
XDOTOOL = shutil.which("xdotool")


def run_motes(*arguments, expected_status=0, **options):
    result = subprocess.run([MOTES, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)
    assert result.returncode == expected_status, result.stderr
    if expected_status != 0:
        assert len(result.stderr.splitlines()) == 1, result.stderr
    return result


def run_json(*arguments):
    return json.loads(run_motes("run", "--json", *arguments).stdout)


def write_scene(text, name="scene.toml"):
    Path(name).write_text(text)
    return name


def install_program(name, script):
    """Returns an environment in which the program `name` is the shell script `script`."""
    Path("bin").mkdir(exist_ok=True)
    Path("bin", name).write_text(f"#!/bin/sh\n{script}\n")
    Path("bin", name).chmod(0o755)
    return os.environ | {"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}


def build_library(path, source):
    """Compiles C++ `source` to a shared library at `path`."""
    Path(path).parent.mkdir(exist_ok=True)
    subprocess.run(["c++", "-x", "c++", "-shared", "-fPIC", "-o", path, "-"], input=source, text=True, check=True)
    return Path(path).resolve()


def probe_video(path):
    command = ["ffprobe", "-v", "error", "-show_streams", "-show_format", "-of", "json", f"file:{path}"]
    metadata = json.loads(subprocess.check_output(command))
    return metadata["streams"][0] | {"seconds": float(metadata["format"].get("duration", 0))}


def decode_frames(path):
    """Returns the RGB pixels of a video or image, indexed by [frame, y, x, channel]."""
    stream = probe_video(path)
    command = [
        "ffmpeg",
        "-v",
        "error",
        "-i",
        "pipe:",
        "-vsync",
        "passthrough",
        "-f",
        "rawvideo",
        "-pix_fmt",
        "rgb24",
        "-",
    ]
    pixels = subprocess.check_output(command, input=Path(path).read_bytes())
    return np.frombuffer(pixels, np.uint8).reshape(-1, stream["height"], stream["width"], 3)


def compute_mean_difference(a, b):
    return np.abs(a.astype(int) - b).mean()


def read_clipboard():
    return subprocess.run(["xclip", "-o", "-selection", "clipboard"], capture_output=True, text=True).stdout


def wait_until(condition, timeout_seconds=90):
    deadline = time.monotonic() + timeout_seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"the condition is still false after {timeout_seconds} s"
        time.sleep(0.02)
    return result


class Window:
    """Drives the window under Xvfb, and reads its state report (src/gui/state_report.hpp).

    Positions are in window pixels. Keys and pointer input return before the window has processed them, so that tests
    also cover fast input. The functions that operate a widget wait for the result.
    """

    VIEW_SIZE = (792, 800)
    LAYOUT_FRAME_COUNT = 3  # ImGui needs this many frames to converge on a layout.

    def __init__(self, *arguments, env=None):
        self.log_path = Path("window.log")
        self.report_path = Path("window.report").resolve()
        self.report_path.unlink(missing_ok=True)
        environment = (env or dict(os.environ)) | {"MOTES_STATE_REPORT": str(self.report_path)}
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen([MOTES, *arguments, "--captures", "captures"], stderr=log, env=environment)

    def attach(self):
        """Waits for the first frame, focuses the window, and resizes it so that the view has VIEW_SIZE."""
        wait_until(self.read_report)
        self.id = wait_until(lambda: self.run_xdotool("search", "--name", " - Motes$")).split()[0]
        self.run_xdotool("windowmove", self.id, 0, 0, "windowfocus", "--sync", self.id)
        initial_size = re.search(r"Geometry: (\d+)x(\d+)", self.run_xdotool("getwindowgeometry", self.id)).groups()
        self.size = np.array(initial_size, int) + self.VIEW_SIZE - self.get_view_size()
        self.run_xdotool("windowsize", self.id, *self.size)
        wait_until(lambda: self.get_view_size() == self.VIEW_SIZE)
        self.move_pointer(*self.get_view_position(1, 1))

    @staticmethod
    def run_xdotool(*arguments):
        return subprocess.run([XDOTOOL, *map(str, arguments)], capture_output=True, text=True, timeout=60).stdout

    def read_report(self):
        """Returns the rows of numbers of the last frame by name. A label "text###id" has the name "id"."""
        assert self.process.poll() is None, f"exit status {self.process.returncode}: {self.log_path.read_text()}"
        report = {}
        for line in self.report_path.read_text().splitlines() if self.report_path.exists() else []:
            label, _, numbers = line.rpartition("\t")
            report.setdefault(label.rpartition("###")[2], []).append([round(float(text)) for text in numbers.split()])
        return report

    def get_state(self, name):
        return self.read_report()[name][0][0]

    def get_title(self):
        return self.run_xdotool("getwindowname", self.id)

    def wait_until_idle(self):
        """Returns when the window has processed all earlier input, run its commands and drawn the result."""
        previous_count = self.get_state("barriers")
        self.press_keys("Pause")
        wait_until(lambda: self.get_state("barriers") > previous_count)
        wait_until(lambda: self.get_state("idle_frames") >= self.LAYOUT_FRAME_COUNT)

    def has_widget(self, name):
        self.wait_until_idle()
        return name in self.read_report()

    def get_rectangle(self, name):
        """Returns (left, top, right, bottom) of the widget `name`, or of the "view", in the last frame."""
        report = self.read_report()
        assert len(report.get(name, [])) == 1, f"expected one visible widget named {name!r} in {report}"
        return report[name][0]

    def get_view_size(self):
        left, top, right, bottom = self.get_rectangle("view")
        return right - left, bottom - top

    def get_view_position(self, x, y):
        """Converts view pixels to window pixels."""
        left, top, _, _ = self.get_rectangle("view")
        return left + x, top + y

    def get_cell_position(self, x, y, world_size):
        """Returns the position of cell (x, y), assuming that the view shows the whole world."""
        view_size = np.array(self.get_view_size())
        offset = np.array([x, y]) + 0.5 - np.array(world_size) / 2
        return self.get_view_position(*view_size / 2 + offset * min(view_size / world_size))

    def get_widget_position(self, name, x_fraction=0.5):
        left, top, right, bottom = self.get_rectangle(name)
        return round(left + (right - left) * x_fraction), (top + bottom) // 2

    def press_keys(self, *keys):
        self.run_xdotool("key", *keys)

    def pause(self):
        self.press_keys("space")
        wait_until(lambda: self.get_state("paused"))

    def step_ticks(self, tick_count):
        self.press_keys("--delay", 2, *["period"] * tick_count)

    def move_pointer(self, x, y):
        self.run_xdotool("mousemove", int(x), int(y))

    def hover(self, x, y):
        """Moves the pointer, and waits for the window to sample its position."""
        self.move_pointer(x, y)
        self.wait_until_idle()

    def click(self, x, y):
        self.move_pointer(x, y)
        self.run_xdotool("click", 1)

    def drag(self, start, end, button=1):
        self.move_pointer(*start)
        self.run_xdotool("mousedown", button)
        self.move_pointer(*end)
        self.run_xdotool("mouseup", button)

    def click_widget(self, name, x_fraction=0.5, keys=()):
        """Clicks the widget `name`, and presses `keys` without waiting for the widget to take the keyboard focus."""
        self.wait_until_idle()
        self.click(*self.get_widget_position(name, x_fraction))
        if keys:
            self.press_keys(*keys)
        self.wait_until_idle()

    def drag_widget(self, name, start_fraction, end_fraction):
        """Widgets sample the pointer once per frame, so each step waits for the window."""
        self.wait_until_idle()
        for x_fraction, button_command in (start_fraction, "mousedown"), (end_fraction, "mouseup"):
            self.hover(*self.get_widget_position(name, x_fraction))
            self.run_xdotool(button_command, 1)
            self.wait_until_idle()

    def list_saved_paths(self):
        return [Path(name) for name in re.findall(r"Saved (.*)\n", self.log_path.read_text())]

    def save_with_key(self, key):
        count = len(self.list_saved_paths())
        self.press_keys(key)
        return wait_until(lambda: self.list_saved_paths()[count:])[0]

    def capture_image(self):
        return decode_frames(self.save_with_key("F12"))[0]

    def capture_screen(self, name=None):
        """Returns the displayed pixels of the widget `name`, of the "view", or by default of the whole screen."""
        self.wait_until_idle()
        command = ["ffmpeg", "-v", "error", "-f", "x11grab", "-draw_mouse", "0", "-i", os.environ["DISPLAY"]]
        subprocess.run([*command, "-frames:v", "1", "-y", "screen.png"], check=True)
        left, top, right, bottom = self.get_rectangle(name) if name else (0, 0, None, None)
        return decode_frames("screen.png")[0, top:bottom, left:right]

    def close(self):
        self.process.terminate()
        assert self.process.wait(120) == 0
