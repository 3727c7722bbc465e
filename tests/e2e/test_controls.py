"""Tests the keyboard shortcuts, the panel fields and the file dialog."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import compute_mean_difference, decode_frames, install_program, run_json, wait_until, write_scene

LATTICE = 'engine = "lattice"\nparams = { width = 198, height = 120, blur = false, glow = 0 }'

# X11 keycodes, named by the US layout.
KEYCODES = {"3": 12, "5": 14, "8": 17, "9": 18, "-": 20, "r": 27, "s": 39, "[": 34, "]": 35, "m": 58, ",": 59, ".": 60}
KEYCODES |= {"shift": 50, "ctrl": 37, "altgr": 108, "kp_3": 89}


def open_lattice(open_window, **options):
    window = open_window(write_scene(LATTICE), **options)
    window.pause()
    window.press_keys("r")
    return window


def save_and_get_result(window):
    return run_json(window.save_with_key("ctrl+s"), "--ticks", 0)


def test_switching_engine_uses_its_own_tool_pause_state_and_speed(open_window):
    window = open_window("cyclone")
    window.pause()
    window.click_widget("Wells")
    wait_until(lambda: window.get_title() == "rosette - Motes\n")
    window.drag(window.get_view_position(192, 200), window.get_view_position(292, 200))
    assert (
        save_and_get_result(window)["stats"]["particles"] == run_json("rosette", "--ticks", 0)["stats"]["particles"] + 1
    )
    window.click_widget("Cyclone")
    wait_until(lambda: window.get_title() == "tornado, paused - Motes\n")


def test_logarithmic_slider_is_monotonic(open_window):
    window = open_lattice(open_window)
    magnitudes = []
    for x_fraction in np.linspace(0.15, 0.45, 7):
        window.drag_widget("magnitude", x_fraction - 0.02, x_fraction)
        window.press_keys("r")
        window.click(*window.get_view_position(392, 400))
        magnitudes.append(save_and_get_result(window)["stats"]["injected"])
    steps = np.diff(np.log10(magnitudes))
    assert steps == pytest.approx(np.median(steps), rel=0.2)
    assert steps.min() > 0


def test_integer_fields_accept_exponents(open_window):
    window = open_lattice(open_window)
    window.step_ticks(25)
    window.click_widget("Tick", keys=[*"2e1", "Return"])
    assert save_and_get_result(window)["tick"] == 20
    window.click_widget("width", keys=[*"1e2", "Return"])
    run_json(window.save_with_key("ctrl+s"), "--ticks", 0, "--dump", "dump")
    assert np.load("dump/magnitude.npy").shape == (120, 100)


def test_undoing_a_reset_restores_the_timeline_curve(open_window):
    window = open_lattice(open_window)
    window.click(*window.get_view_position(392, 400))
    for _ in range(8):
        window.step_ticks(20)
        window.wait_until_idle()
    before = window.capture_screen("track")
    window.press_keys("r")
    assert compute_mean_difference(window.capture_screen("track"), before) > 0
    window.press_keys("ctrl+z")
    assert compute_mean_difference(window.capture_screen("track"), before) == 0


def test_new_scene_plots_its_first_stat(open_window):
    window = open_lattice(open_window, env=install_program("zenity", "cat answer"))

    def get_label_mask():
        """Returns the pixels of the first letters of the stat name, excluding the playhead at the left edge."""
        return window.capture_screen("track")[:, 3:37] > 150

    expected = get_label_mask()
    for name in "pinhole", "chain-reaction":
        Path("answer").write_text(f"{name}\n")
        window.press_keys("ctrl+o")
        wait_until(lambda name=name: window.get_title().startswith(name))
    assert np.array_equal(get_label_mask(), expected)


def test_escape_closes_a_drop_down(open_window):
    window = open_lattice(open_window)
    window.click_widget("Scene")
    assert window.has_widget("pinhole")
    window.press_keys("Escape")
    assert not window.has_widget("pinhole")
    assert window.get_title() == "scene, paused - Motes\n"


def test_file_name_with_hashes_is_not_truncated(open_window):
    def get_scene_label(name):
        window = open_window(write_scene('engine = "forces"', f"{name}.toml"))
        label = window.capture_screen("Scene")
        window.close()
        return label

    assert compute_mean_difference(get_scene_label("a##b"), get_scene_label("a##c")) > 0


def test_panel_does_not_depend_on_installed_fonts(open_window):
    def get_panel(**options):
        window = open_window(write_scene('engine = "forces"'), **options)
        panel = window.capture_screen()[: window.get_rectangle("Paste")[3], : window.get_rectangle("view")[0]]
        window.close()
        return panel

    Path("fonts.conf").write_text("<fontconfig></fontconfig>")
    assert (
        compute_mean_difference(
            get_panel(env=os.environ | {"FONTCONFIG_FILE": str(Path("fonts.conf").resolve())}), get_panel()
        )
        == 0
    )


@pytest.mark.parametrize("exit_status", [1, 127])
def test_file_dialog_that_cannot_start_is_reported(open_window, exit_status):
    environment = install_program("zenity", f'echo "Gtk-WARNING: cannot open display" >&2; exit {exit_status}')
    window = open_window("clock", env=environment)
    window.press_keys("ctrl+o")
    wait_until(lambda: "cannot open display" in window.log_path.read_text())


def test_open_dialog_lists_every_image_extension_and_cancel_is_silent(open_window):
    window = open_window("clock", env=install_program("zenity", 'echo "$*" >>arguments; exit 1'))
    Path("arguments").touch()

    def request_second_dialog():
        window.press_keys("ctrl+o")
        return Path("arguments").read_text().count("\n") >= 2

    wait_until(request_second_dialog)  # A dialog opens only after the result of the previous one has been handled.
    assert {"*.JPG", "*.jfif", "*.webp", "*.PNG"} <= set(Path("arguments").read_text().split())
    assert window.log_path.read_text() == ""


@pytest.mark.parametrize(
    ("layout", "keys"),
    [
        ("ru", {"3": "3", ".": ".", ",": ",", "]": "]", "[": "["}),
        ("de", {"3": "3", ".": ".", ",": ",", "]": "altgr+9", "[": "altgr+8"}),
        ("fr", {"3": "shift+3", ".": "shift+,", ",": "m", "]": "altgr+-", "[": "altgr+5"}),
        ("us", {"3": "kp_3", ".": ".", ",": ",", "]": "]", "[": "["}),
    ],
)
def test_shortcuts_work_on_other_layouts_and_the_keypad(open_window, layout, keys):
    def press_keys(*chords):
        for chord in chords:
            codes = [KEYCODES[key] for key in keys.get(chord, chord).split("+")]
            window.run_xdotool("keydown", *codes, "keyup", *reversed(codes))

    # The first key event resets the layout of the virtual keyboard.
    subprocess.run(["xdotool", "key", "shift"], check=True)
    subprocess.run(["setxkbmap", layout], check=True)
    window = open_window(write_scene(LATTICE))
    window.pause()
    press_keys("r", "3", "]", "]", "[")
    window.click(*window.get_cell_position(50, 50, (198, 120)))
    press_keys(".", ".", ".")
    window.wait_until_idle()
    press_keys(",", "ctrl+s")
    (save,) = wait_until(lambda: [path for path in window.list_saved_paths() if path.suffix == ".motes"])
    expected = write_scene(LATTICE + '\nactions = [{ tool = "fuel", at = [50, 50], radius = 4 }]', "expected.toml")
    run_json(expected, "--ticks", 2, "--png", "expected.png", "--size", "198x120")
    assert run_json(save, "--ticks", 0, "--png", "actual.png", "--size", "198x120")["tick"] == 2
    fuel_counts = [np.count_nonzero(decode_frames(name)[0, :, :, 1] > 150) for name in ("actual.png", "expected.png")]
    assert fuel_counts[0] == pytest.approx(fuel_counts[1], abs=6)
