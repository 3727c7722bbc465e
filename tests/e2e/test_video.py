"""Tests the videos and images of `motes run` by decoding them."""

import os
import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import MOTES, compute_mean_difference, decode_frames, probe_video, run_motes, wait_until, write_scene

BEAM_SCENE = """engine = "lattice"
ticks = 60
params = { width = 80, height = 45, blur = false, glow = 0 }
materials.paint = { color = "#d02060" }
actions = [{ tool = "beam", at = [5, 10], radius = 2, angle = 0 },
           { tool = "paint", shape = "box", from = [0, 30], to = [39, 44] }]
"""


def find_beam_column(frame):
    """Returns the mean x coordinate of the beam, in cells."""
    return np.nonzero(frame[: len(frame) // 2, :, 1] > 128)[1].mean() * 80 / frame.shape[1] - 0.5


@pytest.mark.parametrize(("extension", "codec"), [("mp4", "h264"), ("WebM", "vp9"), ("gif", "gif")])
def test_video_contains_every_frame_in_order_with_correct_colors(extension, codec):
    name = f"-a: 'b' %d é.{extension}"
    run_motes("run", write_scene(BEAM_SCENE), f"--video={name}", "--size", "320x180", "--png", "end.png")
    video = decode_frames(name)
    assert [round(find_beam_column(frame)) for frame in video] == list(range(7, 66, 2))
    assert np.abs(video[-1, 150, 80].astype(int) - (0xD0, 0x20, 0x60)).max() <= 9
    assert compute_mean_difference(video[-1], decode_frames("end.png")[0]) < 3
    assert probe_video(name)["codec_name"] == codec
    assert probe_video(name)["seconds"] == pytest.approx(1, abs=0.04)
    assert sorted(os.listdir()) == sorted([name, "end.png", "scene.toml"])


def test_mp4_is_yuv420p_with_even_size_and_fast_start():
    run_motes(
        "run", write_scene(BEAM_SCENE), "--video", "v.mp4", "--size", "321x181", "--fps", 24, "--ticks-per-frame", 5
    )
    stream, data = probe_video("v.mp4"), Path("v.mp4").read_bytes()
    assert (stream["pix_fmt"], stream["color_space"], stream["avg_frame_rate"]) == ("yuv420p", "bt709", "24/1")
    assert (stream["width"], stream["height"], stream["nb_frames"], float(stream["start_time"])) == (322, 182, "12", 0)
    assert data.index(b"moov") < data.index(b"mdat")
    assert b"moof" not in data


def test_high_frame_rate_gif_has_delays_of_at_least_20_ms():
    run_motes("run", write_scene(BEAM_SCENE), "--video", "v.gif", "--size", "160x90", "--fps", 60)
    command = [
        "ffprobe",
        "-v",
        "error",
        "-min_delay",
        "0",
        "-show_entries",
        "packet=duration",
        "-of",
        "csv=p=0",
        "v.gif",
    ]
    delays = [int(line) for line in subprocess.check_output(command).split()]
    assert min(delays) >= 2
    assert sum(delays) == pytest.approx(100, abs=2)


def test_view_table_sets_camera():
    run_motes(
        "run", write_scene(BEAM_SCENE + "view = { center = [20, 37], zoom = 8 }"), "--png", "p.png", "--size", "64x36"
    )
    assert np.abs(decode_frames("p.png")[0].astype(int) - (0xD0, 0x20, 0x60)).max() <= 9


def test_opposite_directions_have_different_hues():
    beams = BEAM_SCENE.replace(
        "actions = [", 'actions = [{ tool = "beam", at = [70, 10], radius = 2, angle = 180, magnitude = 1 },'
    )
    scene = write_scene(beams.replace("angle = 0", "angle = 0, magnitude = 1"))
    run_motes("run", scene, "--png", "p.png", "--size", "80x45", "--ticks", 0, "--view", "direction")
    right, left = decode_frames("p.png")[0, 10, [5, 70]].astype(int)
    assert right[0] > right[2] + 80
    assert left[2] > left[0] + 80


@pytest.mark.parametrize("scene", [line.split()[0] for line in run_motes("scenes").stdout.splitlines()])
def test_bundled_scene_changes_visibly_by_tick_180(scene):
    for tick_count in 0, 180:
        run_motes("run", scene, "--ticks", tick_count, "--png", f"{tick_count}.png", "--size", "480x270")
    changed = np.abs(decode_frames("180.png")[0].astype(int) - decode_frames("0.png")[0]).max(axis=2) > 24
    assert changed.mean() > 0.005


def test_missing_ffmpeg_or_opengl_reports_requirement():
    Path("v.mp4").write_text("earlier")
    for variables, expected_message in (
        ({"PATH": "/nowhere"}, "install ffmpeg"),
        ({"__EGL_VENDOR_LIBRARY_DIRS": "/nowhere"}, "OpenGL 3.3"),
    ):
        assert (
            expected_message
            in run_motes("run", "lattice", "--video", "v.mp4", expected_status=1, env=os.environ | variables).stderr
        )
        assert os.listdir() == ["v.mp4"]
        assert Path("v.mp4").read_text() == "earlier"


def test_write_failure_preserves_existing_video():
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    Path("v.mp4").write_text("earlier")
    environment = os.environ | {"MESA_SHADER_CACHE_DISABLE": "true"}
    result = run_motes(
        "run",
        "lattice",
        "--video",
        "v.mp4",
        "--size",
        "320x180",
        expected_status=1,
        preexec_fn=limit_file_size,
        env=environment,
    )
    assert "cannot write v.mp4" in result.stderr
    assert sorted(os.listdir()) == ["v.mp4", "v.take.part.mp4"]
    assert "What was recorded is in v.take.part.mp4" in result.stderr
    assert Path("v.mp4").read_text() == "earlier"


def test_sigint_writes_playable_video_and_preserves_existing_video():
    Path("v.mp4").write_text("earlier")
    command = [MOTES, "run", write_scene(BEAM_SCENE), "--ticks", "1e9", "--video", "v.mp4", "--size", "160x90"]
    with subprocess.Popen(command, start_new_session=True) as process:
        wait_until(lambda: any(path.stat().st_size for path in Path().glob("*take*")))
        os.killpg(process.pid, signal.SIGINT)
    assert process.returncode == 1
    assert Path("v.mp4").read_text() == "earlier"
    assert round(find_beam_column(decode_frames("v-2.mp4")[0])) == 7
