"""Tests the window under Xvfb, with input from xdotool."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import MOTES, build_library, compute_mean_difference, decode_frames, probe_video, wait_until, write_scene

WORLD_SIZE = (198, 120)  # Each cell is 4 pixels wide.

# This library makes the first event of the window a dropped file, which therefore precedes the first snapshot.
EARLY_DROP_SOURCE = """
#include <SDL2/SDL_events.h>
#include <dlfcn.h>
#include <utility>

int SDL_PollEvent(SDL_Event* event) {
    static bool is_first_call = true;
    if (std::exchange(is_first_call, false)) {
        event->drop = {.type = SDL_DROPFILE, .file = SDL_strdup("dropped.toml")};
        return 1;
    }
    return reinterpret_cast<int (*)(SDL_Event*)>(dlsym(RTLD_NEXT, "SDL_PollEvent"))(event);
}
"""


@pytest.fixture
def window(open_window):
    scene = (
        f'engine = "lattice"\nparams = {{ width = {WORLD_SIZE[0]}, height = {WORLD_SIZE[1]}, blur = false, glow = 0 }}'
    )
    paused_window = open_window(write_scene(scene))
    paused_window.pause()
    return paused_window


def sample_cells(image):
    return image[2::4, 2::4].astype(int)


def get_lit_mask(image):
    return sample_cells(image).max(axis=2) > 90


def test_recording_captures_every_tick_across_parameter_change_and_resize(window):
    window.drag(window.get_cell_position(20, 60, WORLD_SIZE), window.get_cell_position(60, 60, WORLD_SIZE))
    window.press_keys("F9")
    wait_until(lambda: "recording" in window.get_title())
    window.step_ticks(30)
    window.click_widget("blur")
    window.run_xdotool("windowsize", window.id, 900, 700)
    window.step_ticks(60)
    path = window.save_with_key("F9")

    video = decode_frames(path)
    assert video.shape == (91, 480, 792, 3), "expected one frame per tick, at the initial size, without the panel"
    for tick in range(31):
        y, x = np.nonzero(get_lit_mask(video[tick]))
        assert (x.mean(), y.mean()) == pytest.approx((20 + tick, 60), abs=0.6)
        assert np.ptp(y) <= 3
    assert np.ptp(np.nonzero(get_lit_mask(video[-1]))[0]) > 20
    assert probe_video(path)["pix_fmt"] == "yuv420p"
    assert list(Path("captures").iterdir()) == [path.relative_to(Path.cwd())]


def test_fast_stroke_is_continuous_and_click_ignites_it(window):
    def get_fuel_mask(image):
        return sample_cells(image)[40, 20:180, 1] > 150

    window.press_keys("3")
    window.drag(window.get_cell_position(20, 40, WORLD_SIZE), window.get_cell_position(180, 40, WORLD_SIZE))
    assert get_fuel_mask(window.capture_image()).all()

    window.press_keys("1")
    window.drag(window.get_cell_position(100, 40, WORLD_SIZE), window.get_cell_position(100, 40, WORLD_SIZE))
    window.press_keys("equal", "equal", "equal", "space")
    wait_until(lambda: not get_fuel_mask(window.capture_image()).any())
    window.press_keys("a")
    assert get_fuel_mask(window.capture_image()).all()
    window.press_keys("r")
    assert not get_fuel_mask(window.capture_image()).any()
    window.press_keys("ctrl+z")
    assert get_fuel_mask(window.capture_image()).all()


def test_drag_sets_laser_direction(window):
    window.press_keys("8")
    window.drag(window.get_cell_position(50, 20, WORLD_SIZE), window.get_cell_position(50, 60, WORLD_SIZE))
    window.step_ticks(50)
    lit_mask = get_lit_mask(window.capture_image())
    assert lit_mask[20:70, 50].all()
    assert not lit_mask[:, 55:].any()


def test_zoom_keeps_the_point_under_the_pointer_and_right_drag_pans(window):
    def find_blob():
        y, x = np.nonzero(window.capture_screen("view")[100:700, :, 1] > 150)
        return (*window.get_view_position(x.mean(), y.mean() + 100), len(x)) if len(x) > 300 else (0, 0, 0)

    position = window.get_cell_position(50, 40, WORLD_SIZE)
    window.press_keys("3")
    window.drag(position, position)
    window.press_keys("1")
    area = wait_until(lambda: find_blob()[2])
    window.run_xdotool("click", "--repeat", 4, 4)
    wait_until(lambda: find_blob()[2] > 4 * area)
    assert find_blob()[:2] == pytest.approx(position, abs=4)
    window.drag(window.get_view_position(500, 300), window.get_view_position(600, 350), button=3)
    wait_until(lambda: find_blob()[:2] == pytest.approx((position[0] + 100, position[1] + 50), abs=8))


def test_typing_in_a_field_triggers_no_shortcut(window):
    window.drag(window.get_cell_position(20, 60, WORLD_SIZE), window.get_cell_position(20, 60, WORLD_SIZE))
    before = window.capture_image()
    window.click_widget("width", keys=["r", "a", "space", "period", "F9", "Escape"])
    assert window.get_title() == "scene, paused - Motes\n"
    assert compute_mean_difference(window.capture_image(), before) == 0

    window.click_widget("width", keys=[*"60", "Return"])
    assert window.capture_image().shape == (800, 400, 3)


def test_bands_field_sets_light_color(window):
    window.click_widget("bands", keys=[*"gren", "Return"])
    wait_until(lambda: "did you mean 'green'" in window.log_path.read_text())
    window.click_widget("bands", keys=[*"green", "Return"])
    window.drag(window.get_cell_position(20, 60, WORLD_SIZE), window.get_cell_position(20, 60, WORLD_SIZE))
    red, green, blue = sample_cells(window.capture_image())[60, 20]
    assert green > 2 * max(red, blue)


def test_painted_planet_materials_render_and_fall(open_window):
    world_size = (198, 198)
    window = open_window(write_scene('engine = "planet"\nparams = { size = 198, start = "empty", glow = 0 }'))
    window.pause()
    for key, row in ("1", 30), ("2", 60), ("3", 160):
        window.press_keys(key)
        window.drag(window.get_cell_position(60, row, world_size), window.get_cell_position(140, row, world_size))
    window.hover(*window.get_cell_position(100, 30, world_size))
    window.press_keys("i")
    window.wait_until_idle()
    window.drag(window.get_cell_position(20, 100, world_size), window.get_cell_position(20, 100, world_size))

    painted = sample_cells(window.capture_image())
    (magma, air, dirt), picked = (painted[row, 70:130].mean(axis=0) for row in (30, 60, 160)), painted[100, 20]
    assert min(magma[0], picked[0]) > 220
    assert air[2] > max(25, 1.5 * air[0])
    assert dirt[0] > dirt[1] > dirt[2] > 30
    assert painted[95:103, 95:103, 0].mean() < 20

    window.step_ticks(200)
    fallen = sample_cells(window.capture_image())
    assert fallen[95:103, 95:103, 0].mean() > 90
    assert fallen[160, 70:130].mean() < 20


def test_repeated_screenshots_get_unique_paths(window):
    window.press_keys("F12", "F12", "F12")
    wait_until(lambda: len(window.list_saved_paths()) == 3)
    assert len(set(window.list_saved_paths())) == len(list(Path("captures").iterdir())) == 3


@pytest.mark.parametrize("should_kill", [False, True])
def test_exit_while_recording_leaves_playable_video(window, should_kill):
    window.press_keys("F9")
    window.step_ticks(40)
    window.capture_image()
    if should_kill:
        window.process.kill()
        path = next(Path("captures").glob("*.take.part.mp4"))
        wait_until(lambda: b"mfra" in path.read_bytes())
        assert len(decode_frames(path)) > 30
    else:
        window.close()
        assert len(decode_frames(window.list_saved_paths()[-1])) == 41


def test_missing_ffmpeg_shows_error_and_preserves_state(open_window):
    window = open_window("blurring", env=os.environ | {"PATH": "/nowhere"})
    window.pause()
    before = window.capture_image()
    window.press_keys("F9")
    wait_until(lambda: "install ffmpeg" in window.log_path.read_text())
    message_area = window.capture_screen("view")[-100:].astype(int)
    assert (np.abs(message_area - (255, 127, 127)).max(axis=2) < 40).sum() > 100
    assert compute_mean_difference(window.capture_image(), before) == 0


def test_file_dropped_during_startup_is_opened(open_window):
    write_scene('engine = "lattice"', "dropped.toml")
    library_path = build_library("lib/early_drop.so", EARLY_DROP_SOURCE)
    window = open_window("blurring", env=os.environ | {"LD_PRELOAD": str(library_path)})
    window.wait_until_idle()
    assert window.get_title() == "dropped - Motes\n"


def test_old_opengl_reports_required_version(display):
    environment = os.environ | {"MESA_GL_VERSION_OVERRIDE": "2.1", "LIBGL_ALWAYS_SOFTWARE": "1"}
    result = subprocess.run([MOTES], env=environment, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert "needs OpenGL 3.3" in result.stderr
