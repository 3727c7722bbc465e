"""Tests the Cyclone, Wells and Forces engines in the window."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import compute_mean_difference, decode_frames, read_clipboard, wait_until, write_scene


def test_left_drag_moves_cyclone_and_right_drag_orbits_camera(open_window):
    scene = 'engine = "cyclone"\nparams = { particles = 9, terrain = "flat", wander = 0, show_helix = true }'
    window = open_window(write_scene(scene))
    window.pause()

    def find_base_position():
        red, green, blue = window.capture_image().astype(int).transpose(2, 0, 1)
        y, x = np.nonzero((red < 130) & (green > 190) & (blue > 200))
        return x[y.argmax()], y.max()

    start = find_base_position()
    assert start[0] == pytest.approx(window.VIEW_SIZE[0] / 2, abs=35)
    window.drag(window.get_view_position(*start), window.get_view_position(642, 650))
    assert find_base_position() == pytest.approx((642, 650), abs=35)
    quarter_turn_pixels = window.VIEW_SIZE[1] * 90 // 150
    for _ in range(2):
        window.drag(window.get_view_position(192, 300), window.get_view_position(192 + quarter_turn_pixels, 300), 3)
    wait_until(lambda: find_base_position()[0] < 242)


def test_well_blocks_particle_only_with_collision_enabled(open_window):
    window = open_window(write_scene('engine = "wells"\nparams = { width = 792, height = 800, trail = 16 }'))
    window.pause()

    def is_lit_beyond_well():
        window.step_ticks(64)
        image = window.capture_image().max(axis=2)
        assert image[400, 200] > 40, "the particle trail is not visible"
        return image[460:, 410:].max() > 40

    def launch_particle():
        window.press_keys("p", "1")
        window.drag(window.get_view_position(100, 400), window.get_view_position(300, 400))

    window.click_widget("Tool")
    window.click_widget("Well")
    window.drag(window.get_view_position(400, 401), window.get_view_position(430, 401))
    window.press_keys("1")
    assert window.capture_image()[400, 426:432].max() > 120, "the well outline is not visible"
    launch_particle()
    assert is_lit_beyond_well()
    window.click_widget("well_collision")
    launch_particle()
    assert not is_lit_beyond_well()


def test_pasted_and_edited_board_is_copied_to_clipboard(open_window):
    window = open_window(write_scene('engine = "forces"'))
    window.pause()

    def get_cell_position(x, y):
        return window.get_cell_position(x + 2, y + 2, (40, 22))

    with subprocess.Popen(["xclip", "-quiet", "-selection", "clipboard"], stdin=subprocess.PIPE) as owner:
        owner.stdin.write("→\ufe0f□\u00a0◇\r\n".encode())
        owner.stdin.close()
        wait_until(read_clipboard)
        window.hover(*get_cell_position(3, 1))
        window.press_keys("ctrl+v", "period", "1")
        window.click(*get_cell_position(4, 1))
        window.press_keys("ctrl+c")
        wait_until(lambda: read_clipboard() == " ○□◇\n")
    window.press_keys("2")
    window.click(*get_cell_position(4, 1))
    window.press_keys("ctrl+x")
    wait_until(lambda: read_clipboard() == "\n○\n□\n◇\n")
    window.press_keys("ctrl+c")
    wait_until(lambda: "nothing to copy" in window.log_path.read_text())


def test_recorded_video_interpolates_piece_moves(open_window):
    window = open_window(write_scene("⇒●", "ball.txt"))
    window.pause()
    window.press_keys("r", "F9", "space")
    window.wait_until_idle()
    wait_until(lambda: window.get_state("tick") >= 5)
    video = decode_frames(window.save_with_key("F9")).astype(int)
    x_positions = [np.nonzero(frame[:, :, 2] > 220)[1].mean() for frame in video[2:12]]
    assert np.diff(x_positions) == pytest.approx(792 / 24 / 3, abs=1), "expected 1/3 cell per frame"


def test_switching_engine_preserves_its_state(open_window):
    window = open_window()
    window.pause()
    images = {}
    for visit in range(2):
        for engine in "Lattice", "Cyclone", "Planet", "Wells", "Forces":
            title = window.get_title()
            window.click_widget(engine)
            assert (window.get_title() != title) == (visit > 0 or engine != "Lattice")
            if visit == 0:
                window.step_ticks(3)
                window.wait_until_idle()
                assert "paused" in window.get_title()
                images[engine] = window.capture_image()
            else:
                assert compute_mean_difference(window.capture_image(), images[engine]) == 0
    assert len({image.tobytes() for image in images.values()}) == 5
    assert len(list(Path("captures").iterdir())) == 10
