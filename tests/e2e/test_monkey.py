"""Sends seeded random input events to the window. MOTES_MONKEY_EVENTS sets the event count."""

import os
import random
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import MOTES, ROOT, XDOTOOL, install_program, probe_video, wait_until, write_scene

EVENT_COUNT = int(os.environ.get("MOTES_MONKEY_EVENTS", "1500"))
BATCH_SIZE = 250

COMMON_KEYS = "space period comma ctrl+z ctrl+z ctrl+y 1 2 3 4 5 6 bracketleft bracketright v b c h i Home minus Escape"
RARE_KEYS = "F9 F9 F8 F12 F1 F2 F2 r a g p w equal Delete Return ctrl+s ctrl+c ctrl+x ctrl+v ctrl+o ctrl+e ctrl+minus"

# The mock file dialog saves to one path, and opens that path unless the file "answer" names another.
MOCK_DIALOG_SCRIPT = 'case "$*" in *--save*) false;; *) cat answer;; esac || echo "$PWD/chosen -é%s.toml"'

# Memory is measured with these small worlds open, so that it does not depend on the scenes that the events selected.
REFERENCE_PARAMETERS = {
    "lattice": "width = 16, height = 16",
    "cyclone": "particles = 9",
    "planet": "size = 128",
    "wells": "width = 64, height = 64",
    "forces": "",
}

# The heap counts allocated bytes exactly. Resident memory also covers other mappings, but includes fragmentation.
MAX_HEAP_GROWTH_MIB = 16
MAX_RESIDENT_GROWTH_MIB = 64
HISTORY_MIB_PER_EVENT = 1 / 1024  # The undo history keeps every edit.


def write_reference_scene(engine):
    scene = f'engine = "{engine}"\nparams = {{ {REFERENCE_PARAMETERS[engine]} }}'
    return write_scene(scene, Path(f"reference-{engine}.toml").resolve())


class Monkey:
    def __init__(self, open_window, seed, *arguments):
        self.rng = random.Random(seed)
        self.window = open_window(*arguments, env=install_program("zenity", MOCK_DIALOG_SCRIPT))
        self.engine_positions = [self.window.get_widget_position(engine.title()) for engine in REFERENCE_PARAMETERS]

    def generate_event(self):
        rng, (width, height) = self.rng, self.window.size
        sample = rng.random()
        if sample < 0.006:
            return "mousemove {} {} click 1".format(*rng.choice(self.engine_positions))
        if sample < 0.009:
            return f"windowsize $1 {rng.randint(640, width)} {rng.randint(400, height)}"
        if sample < 0.03:
            return f"key {rng.choice(RARE_KEYS.split())}"
        if sample < 0.07:
            return f"{rng.choice(['mousedown', 'mouseup', 'mouseup'])} {rng.choice([1, 1, 1, 2, 3])}"
        if sample < 0.075:
            return f"click {rng.choice([4, 5])}"
        if sample < 0.25:
            return f"key --delay 0 {rng.choice(COMMON_KEYS.split())}"
        return f"mousemove {rng.randint(0, width - 1)} {rng.randint(0, height - 1)}"

    def send_events(self, events):
        script = "\n".join(events) + "\n"
        subprocess.run([XDOTOOL, "-", self.window.id], input=script, text=True, check=True, timeout=120)

    def send_random_events(self, event_count):
        self.send_events([self.generate_event() for _ in range(event_count)])

    def check_responsiveness(self):
        def count_images():
            return sum(path.suffix == ".png" for path in self.window.list_saved_paths())

        # Shortcuts are ignored while a control is active or focused, so a click and Escape release it first.
        self.send_events(["mousemove 3 3", "mouseup 1", "mouseup 2", "mouseup 3", "click 1", "key Escape"])
        self.window.wait_until_idle()
        initial_count = count_images()
        self.window.press_keys("F12")
        wait_until(lambda: count_images() > initial_count)

    def run_batches(self, batch_count):
        for _ in range(batch_count):
            self.send_random_events(BATCH_SIZE)
            self.check_responsiveness()

    def open_scene(self, path):
        def request_scene():
            self.window.press_keys("ctrl+o")  # The window ignores this key while an earlier dialog is open.
            self.window.wait_until_idle()
            return self.window.get_title().startswith(path.stem)

        Path("answer").write_text(f"{path}\n")
        wait_until(request_scene)
        Path("answer").unlink()

    def restore_reference_state(self):
        """Stops any recording, restores the window size, and replaces the world of each engine."""
        if "recording" in self.window.get_title():
            self.window.press_keys("F9")
        self.window.run_xdotool("windowsize", self.window.id, *self.window.size)
        for engine in REFERENCE_PARAMETERS:
            self.open_scene(write_reference_scene(engine))

    def measure_memory_mib(self):
        """Returns the allocated heap memory and the anonymous resident memory."""
        self.window.wait_until_idle()
        resident_kib = int(Path(f"/proc/{self.window.process.pid}/status").read_text().split("RssAnon:")[1].split()[0])
        return np.array([self.window.get_state("heap_bytes") / 2**20, resident_kib / 1024])

    def exit_during_events(self, event_count):
        self.window.press_keys("F9")
        self.send_random_events(event_count)
        self.window.close()
        for video in Path("captures").glob("*.mp4"):
            assert ".part" not in video.name
            assert probe_video(video)["codec_name"] == "h264"


@pytest.mark.parametrize(("seed", "event_count"), [(2, 100), (3, 300)])
def test_random_events_never_crash_or_hang(open_window, seed, event_count):
    monkey = Monkey(open_window, seed, "--history", "64")
    monkey.run_batches(event_count // BATCH_SIZE)
    monkey.exit_during_events(event_count % BATCH_SIZE + 40)


def test_random_events_never_leak(open_window, monkeypatch):
    monkeypatch.setenv("MALLOC_MMAP_THRESHOLD_", "131072")  # Otherwise large freed blocks remain resident.
    # The smallest keyframe budget keeps cached keyframes from hiding a leak.
    monkey = Monkey(open_window, 1, write_reference_scene("lattice"), "--history", "0")
    initial_mib = monkey.measure_memory_mib()
    monkey.open_scene(ROOT / "assets/scenes/chain-reaction.toml")
    monkey.run_batches(EVENT_COUNT // BATCH_SIZE)
    monkey.restore_reference_state()

    # A sanitizer replaces the allocator, and retains freed memory.
    if not re.search(rb"__[at]san_init", Path(MOTES).read_bytes()):
        max_growth_mib = np.array([MAX_HEAP_GROWTH_MIB, MAX_RESIDENT_GROWTH_MIB]) + EVENT_COUNT * HISTORY_MIB_PER_EVENT

        def is_growth_within_limit():
            growth_mib = monkey.measure_memory_mib() - initial_mib
            print(f"heap and resident growth in MiB: {growth_mib.round(1)}; limits: {max_growth_mib.round(1)}")
            return all(growth_mib < max_growth_mib)

        # An export, an autosave or a thumbnail releases its memory when it finishes, but a leak remains.
        wait_until(is_growth_within_limit, 180)
    monkey.exit_during_events(EVENT_COUNT % BATCH_SIZE + 40)
