"""Tests saves, rewinding, exports and autosaves through the executable."""

import csv
import os
import resource
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import compute_mean_difference, decode_frames, run_json, run_motes, wait_until, write_scene

WORLD_SIZE = (198, 120)  # Each cell is 4 pixels wide.
LATTICE = (
    f'engine = "lattice"\nparams = {{ width = {WORLD_SIZE[0]}, height = {WORLD_SIZE[1]}, blur = false, glow = 0 }}'
)


def test_resumed_save_matches_uninterrupted_run():
    run_json("binary", "--ticks", 37, "--save", "é %s.MOTES")
    assert run_json("é %s.MOTES", "--ticks", 46)["hash"] == run_json("binary", "--ticks", 83)["hash"]
    Path("cut.motes").write_bytes(Path("é %s.MOTES").read_bytes()[:-1])
    assert "the save is truncated" in run_motes("run", "cut.motes", expected_status=2).stderr


def test_jpeg_with_too_many_huffman_codes_is_rejected():
    subprocess.run(
        ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc=16x16", "-frames:v", "1", "a.jpg"], check=True
    )
    valid_jpeg = Path("a.jpg").read_bytes()
    counts_offset = valid_jpeg.index(b"\xff\xc4") + 5
    Path("a.jpg").write_bytes(valid_jpeg[:counts_offset] + b"\xff" * 16 + valid_jpeg[counts_offset + 16 :])
    scene = write_scene('engine = "lattice"\nactions = [{ tool = "picture", file = "a.jpg" }]')
    assert "the JPEG is damaged" in run_motes("run", scene, expected_status=2).stderr


def test_write_failure_preserves_existing_save():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    Path("s.motes").write_text("earlier")
    run_motes("run", "binary", "--save", "s.motes", expected_status=1, preexec_fn=limit_file_size)
    assert (os.listdir(), Path("s.motes").read_text()) == (["s.motes"], "earlier")


@pytest.mark.parametrize("name", ["left.png", "left.jpg"])
def test_image_path_is_relative_to_scene_directory(name):
    Path("in").mkdir()
    source = "color=white:16x32,pad=32:32:0:0:black"
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-frames:v", "1", f"in/{name}"], check=True)
    scene = f"""engine = "planet"
        params = {{ size = 128, start = "empty" }}
        materials.chalk.color = "#ffffff"
        actions = [{{ tool = "picture", file = "{name}" }}]"""
    stats = run_json(write_scene(scene, "in/scene.toml"), "--ticks", 0)["stats"]
    assert stats["chalk"] == stats["vacuum"] == 128 * 64
    assert (
        "one of its input files" in run_motes("run", "in/scene.toml", "--stats", f"in/{name}", expected_status=2).stderr
    )
    Path("in", name).write_text("not an image")
    error_text = run_motes("run", "in/scene.toml", expected_status=2).stderr
    assert f"scene.toml:4: {name}: unrecognized image format" in error_text


@pytest.fixture
def set_dialog_result(monkeypatch):
    """Installs a mock file dialog, and returns a function that sets the path which the dialog selects."""
    Path("bin").mkdir()
    Path("bin/zenity").write_text('#!/bin/sh\necho "a warning" >&2\ncat answer\n')
    Path("bin/zenity").chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path('bin').resolve()}:{os.environ['PATH']}")
    return lambda name: Path("answer").write_text(f"{Path(name).resolve()}\n")


def open_beam_scene(open_window):
    """Resets the scene, emits a beam from cell (20, 60) on tick 0, and advances 80 ticks."""
    window = open_window(write_scene(LATTICE))
    window.pause()
    window.press_keys("r")
    window.drag(window.get_cell_position(20, 60, WORLD_SIZE), window.get_cell_position(60, 60, WORLD_SIZE))
    window.step_ticks(80)
    wait_until(lambda: find_beam_column(window.capture_image()) == 100)
    return window


def find_beam_column(image):
    _, x = np.nonzero(image[232:252, 2::4].max(axis=2) > 90)
    return round(x.mean()) if len(x) else None


def test_timeline_seeks_exports_range_and_undoes_branch(open_window):
    window = open_beam_scene(open_window)
    window.click_widget("track", 30 / 80)
    assert find_beam_column(window.capture_image()) == 50
    window.press_keys("comma", "comma")
    assert find_beam_column(window.capture_image()) == 48

    window.run_xdotool("keydown", "shift")
    window.drag_widget("track", 20 / 80, 60 / 80)
    window.run_xdotool("keyup", "shift")
    saved_count = len(window.list_saved_paths())
    window.click_widget("export")
    video = decode_frames(wait_until(lambda: window.list_saved_paths()[saved_count:])[0])
    assert [find_beam_column(frame) for frame in video] == list(range(40, 81, 2))
    assert [find_beam_column(frame) for frame in decode_frames(window.save_with_key("F8"))] == list(range(20, 49, 2))

    # Painting a wall at an earlier tick starts a branch; undo restores the previous branch.
    window.press_keys("6")
    window.drag(window.get_cell_position(70, 30, WORLD_SIZE), window.get_cell_position(70, 90, WORLD_SIZE))
    window.press_keys("ctrl+z")
    window.click_widget("track", 75 / 80)
    assert find_beam_column(window.capture_image()) == 95
    window.press_keys("ctrl+y")
    assert window.capture_image()[160, 280].min() > 90


def test_restart_after_kill_recovers_autosave(open_window):
    window = open_beam_scene(open_window)
    before = window.capture_image()
    autosaves = Path("home/state/motes/autosaves")
    wait_until(lambda: [path for path in autosaves.glob("*_scene.motes") if run_json(path, "--ticks", 0)["tick"] == 80])
    window.process.kill()
    window.process.wait()

    window = open_window("wells")
    window.press_keys("Return")
    wait_until(lambda: window.get_title() == "scene, paused - Motes\n")
    window.wait_until_idle()
    assert compute_mean_difference(window.capture_image(), before) == 0
    window.close()
    assert not list(autosaves.glob("*.lock")), "a remaining lock file would offer recovery again"
    assert list(autosaves.glob("*.motes"))


def test_file_dialog_opens_save_and_exports_stats_and_scene(open_window, set_dialog_result):
    window = open_beam_scene(open_window)
    save_path = window.save_with_key("ctrl+s")
    assert save_path.parent == Path("home/data/motes/saves").resolve()

    Path("broken.motes").write_bytes(save_path.read_bytes()[:99])
    set_dialog_result("broken.motes")
    window.press_keys("ctrl+o")
    wait_until(lambda: "the save is truncated" in window.log_path.read_text())
    assert find_beam_column(window.capture_image()) == 100

    set_dialog_result("stats")
    window.click_widget("Save ▾")
    window.click_widget("Export the stats as CSV…")
    rows = list(csv.DictReader(wait_until(lambda: list(Path().glob("stats.csv")))[0].open()))
    assert [int(row["tick"]) for row in rows] == list(range(81))

    set_dialog_result(save_path)
    window.press_keys("ctrl+o")
    wait_until(lambda: save_path.stem in window.get_title())
    window.press_keys("b")
    window.step_ticks(9)
    Path("out").mkdir()
    set_dialog_result("out/replay.toml")
    window.save_with_key("ctrl+e")
    final_save_path = window.save_with_key("ctrl+s")
    shutil.move("out", "moved")
    save_path.unlink()
    replayed = run_json("moved/replay.toml")
    assert (replayed["tick"], replayed["hash"]) == (89, run_json(final_save_path, "--ticks", 0)["hash"])


def test_gallery_shows_and_opens_save(open_window):
    Path("home/data/motes/saves").mkdir(parents=True)
    run_json("cyclone", "--set", "particles=99", "--ticks", 0, "--save", "home/data/motes/saves/mine.motes")
    window = open_window("clock")
    window.press_keys("g")
    wait_until(lambda: window.capture_screen("mine")[85:110, :, 1].mean() > 70)  # The thumbnail shows terrain.
    window.click_widget("mine")
    wait_until(lambda: window.get_title().startswith("mine"))


def test_settings_are_read_from_config_directory(open_window):
    Path("home/config/motes").mkdir(parents=True)
    Path("home/config/motes/settings.toml").write_text('size = "custom"\nwidth = 123\nheight = 45\n')
    assert open_window("clock").capture_image().shape == (45, 123, 3)
