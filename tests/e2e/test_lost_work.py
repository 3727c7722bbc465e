"""Tests that edits, recordings and settings made in the window are never lost."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from driver import CASES_DIRECTORY, decode_frames, install_program, read_clipboard, run_json, wait_until, write_scene

AUTOSAVE_DIRECTORY = Path("home/state/motes/autosaves")
EMPTY_BOARD = 'engine = "forces"'


def get_cell_position(window, x, y):
    return window.get_cell_position(x + 2, y + 2, (40, 22))


def open_paused(open_window, scene, **options):
    window = open_window(scene, **options)
    window.pause()
    window.press_keys("r")
    return window


def place_piece(window, x):
    window.click(*get_cell_position(window, x, 5))


def get_saved_piece_counts():
    return sorted(run_json(path, "--ticks", 20)["stats"]["objects"] for path in AUTOSAVE_DIRECTORY.glob("*.motes"))


def open_rewound_board(open_window):
    """Places pieces on ticks 0, 2 and 4, and then rewinds to tick 1."""
    window = open_paused(open_window, write_scene(EMPTY_BOARD))
    for x in 3, 6, 9:
        place_piece(window, x)
        window.step_ticks(2)
    window.wait_until_idle()
    window.press_keys(*["comma"] * 5)
    return window


def test_display_options_and_selection_preserve_later_edits(open_window):
    window = open_rewound_board(open_window)
    window.press_keys("4")
    window.drag(get_cell_position(window, 1, 1), get_cell_position(window, 12, 9))
    window.press_keys("p", "f")
    window.step_ticks(5)
    assert run_json(window.save_with_key("ctrl+s"), "--ticks", 0)["stats"]["objects"] == 3
    window.press_keys("ctrl+z")
    assert run_json(window.save_with_key("ctrl+s"), "--ticks", 9)["stats"]["objects"] == 2, (
        "undo must remove the last piece"
    )


def test_new_branch_is_reported_and_old_branch_is_autosaved(open_window):
    window = open_rewound_board(open_window)
    place_piece(window, 12)
    wait_until(lambda: "starts a new branch" in window.log_path.read_text())
    window.close()
    assert get_saved_piece_counts() == [2, 3]


@pytest.mark.parametrize("should_exit_immediately", [False, True])
def test_failed_autosave_is_retried(open_window, should_exit_immediately):
    AUTOSAVE_DIRECTORY.parent.mkdir(parents=True)
    AUTOSAVE_DIRECTORY.write_text("not a directory")
    window = open_paused(open_window, write_scene(EMPTY_BOARD))
    place_piece(window, 3)
    wait_until(lambda: "the autosave failed" in window.log_path.read_text())
    AUTOSAVE_DIRECTORY.unlink()
    if should_exit_immediately:
        window.close()
    # The timeout is below the 30 s interval of an autosave without edits, which a retry must not wait for.
    wait_until(lambda: [path for path in AUTOSAVE_DIRECTORY.glob("*.motes") if ".part" not in path.name], 25)
    assert get_saved_piece_counts() == [1]


def test_failed_exit_autosave_gives_status_1(open_window):
    AUTOSAVE_DIRECTORY.parent.mkdir(parents=True)
    AUTOSAVE_DIRECTORY.write_text("not a directory")
    window = open_paused(open_window, write_scene(EMPTY_BOARD))
    place_piece(window, 3)
    window.wait_until_idle()
    window.process.terminate()
    assert window.process.wait(60) == 1


def test_later_run_does_not_evict_an_earlier_autosave(open_window):
    window = open_paused(open_window, write_scene(EMPTY_BOARD))
    place_piece(window, 3)
    window.wait_until_idle()
    window.close()
    (first_autosave,) = AUTOSAVE_DIRECTORY.glob("*.motes")

    window = open_window(write_scene(EMPTY_BOARD))
    assert window.has_widget("Restore (Enter)")
    window.press_keys("Escape")
    assert not window.has_widget("Restore (Enter)")
    for _ in range(22):
        place_piece(window, 3)
        window.press_keys("r")
    window.wait_until_idle()
    window.close()
    assert first_autosave.exists()
    assert len(list(AUTOSAVE_DIRECTORY.glob("*.motes"))) == 23


def test_unedited_save_is_not_autosaved(open_window):
    run_json("clock", "--ticks", 1, "--save", "s.motes")
    window = open_window("s.motes")
    window.step_ticks(3)
    window.wait_until_idle()
    window.close()
    assert not list(AUTOSAVE_DIRECTORY.glob("*.motes"))


@pytest.mark.parametrize("cause", ["hangup", "display"])
def test_hangup_or_display_loss_finalizes_autosave_and_video(open_window, display, cause):
    window = open_paused(open_window, write_scene(EMPTY_BOARD))
    window.press_keys("F9")
    place_piece(window, 3)
    window.step_ticks(4)
    window.wait_until_idle()
    if cause == "hangup":
        window.process.send_signal(signal.SIGHUP)
    else:
        display.terminate()
    assert window.process.wait(60) == (0 if cause == "hangup" else 1)
    assert get_saved_piece_counts() == [1]
    (video,) = Path("captures").glob("*.mp4")
    assert ".part" not in video.name
    assert len(decode_frames(video)) == 5


def test_scene_named_like_a_partial_file_is_autosaved(open_window):
    window = open_paused(open_window, write_scene(EMPTY_BOARD, "x.part.toml"))
    place_piece(window, 3)
    window.wait_until_idle()
    window.close()
    assert get_saved_piece_counts() == [1]
    window = open_window("wells")
    window.press_keys("Return")
    wait_until(lambda: window.get_title() == "x.part, paused - Motes\n")


def test_invalid_setting_preserves_valid_settings(open_window):
    settings = Path("home/config/motes/settings.toml")
    settings.parent.mkdir(parents=True)
    settings.write_text('\ufeffsize = "custom"\r\nframe_rate = 999\r\nformat = gif\r\nwidth = 123\r\nheight = 45\r\n')
    window = open_window("clock")
    assert window.capture_image().shape == (45, 123, 3)
    assert "settings.toml:2: frame_rate" in window.log_path.read_text()
    window.press_keys("ctrl+minus")
    wait_until(lambda: "text_size = 90" in settings.read_text())
    assert "width = 123" in settings.read_text()


def test_exported_scene_omits_image_metadata(open_window):
    environment = install_program("zenity", "cat answer")
    window = open_paused(
        open_window, write_scene('engine = "lattice"\nparams = { width = 96, height = 64 }'), env=environment
    )
    empty = window.capture_image()
    Path("answer").write_text(f"{CASES_DIRECTORY / 'gps.jpg'}\n")
    window.press_keys("ctrl+o")
    wait_until(lambda: (window.capture_image() != empty).any())
    Path("out").mkdir()
    Path("answer").write_text("out/replay.toml\n")
    window.save_with_key("ctrl+e")
    assert len(os.listdir("out")) == 2
    assert not any(b"SECRET" in path.read_bytes() for path in Path("out").iterdir())
    assert run_json("out/replay.toml")["hash"] == run_json(window.save_with_key("ctrl+s"), "--ticks", 0)["hash"]


def test_copy_over_clipboard_limit_reports_remedy(open_window):
    columns = ", ".join(
        f'{{ tool = "place", glyph = "□", shape = "box", from = [{x}, 0], to = [{x}, 4499] }}' for x in (0, 4000)
    )
    window = open_window(write_scene(f"{EMPTY_BOARD}\nactions = [{columns}]"))
    window.press_keys("ctrl+c")
    wait_until(lambda: "use Save text" in window.log_path.read_text())
    window.close()


def test_paste_over_clipboard_limit_succeeds_or_reports_remedy(open_window):
    window = open_paused(open_window, write_scene(EMPTY_BOARD))
    with subprocess.Popen(["xclip", "-quiet", "-selection", "clipboard"], stdin=subprocess.PIPE) as owner:
        owner.stdin.write(("□" + " " * 1500 + "\n").encode() * 1000)
        owner.stdin.close()
        wait_until(read_clipboard)
        window.press_keys("ctrl+v")
        piece_count = run_json(window.save_with_key("ctrl+s"), "--ticks", 0)["stats"]["objects"]
        owner.terminate()
    assert piece_count == 1000 or "as a .txt file" in window.log_path.read_text()
