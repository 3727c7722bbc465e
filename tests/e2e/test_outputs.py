"""Tests that `motes run` outputs are independent, survive interruption, and replace only files of their format."""

import os
import shlex
import shutil
import signal
import stat
import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import (
    CASES_DIRECTORY,
    MOTES,
    build_library,
    decode_frames,
    install_program,
    probe_video,
    run_json,
    run_motes,
    wait_until,
    write_scene,
)

SCENE = """engine = "lattice"
ticks = 12
params = { width = 40, height = 24, edges = "wrap" }
actions = [{ tool = "burst", at = [3, 7] }]
"""
VIDEO_OPTIONS = "--video", "v.mp4", "--size", "80x48"
FFMPEG = shutil.which("ffmpeg")


def run_in_shell(arguments):
    return subprocess.run(f"{shlex.quote(MOTES)} run {arguments}", shell=True, stderr=subprocess.PIPE, text=True)


def get_ticks(csv_path):
    return [int(row.split(",")[0]) for row in Path(csv_path).read_text().splitlines()[1:]]


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGXCPU])
def test_signal_writes_partial_outputs_without_replacing_existing_files(signal_number):
    outputs = ["--stats", "s.csv", "--save", "s.motes", "--png", "s.png", "--dump", "dump", "--size", "80x48"]
    run_json(write_scene(SCENE), *outputs)
    complete_files = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    with subprocess.Popen([MOTES, "run", "scene.toml", "--ticks", "1e11", *outputs]) as process:
        wait_until(lambda: Path("s.part.csv").exists() and Path("s.part.csv").stat().st_size > 0)
        process.send_signal(signal_number)
        process.send_signal(signal_number)
    assert process.returncode == 1
    assert {path: path.read_bytes() for path in complete_files} == complete_files

    ticks = get_ticks("s-2.csv")
    assert ticks == list(range(len(ticks)))
    expected = run_json("scene.toml", "--ticks", ticks[-1], "--dump", "expected", "--png", "e.png", "--size", "80x48")
    assert run_json("s-2.motes", "--ticks", 0)["hash"] == expected["hash"]
    assert np.array_equal(np.load("dump-2/magnitude.npy"), np.load("expected/magnitude.npy"))
    assert np.array_equal(decode_frames("s-2.png"), decode_frames("e.png"))


def test_late_failure_of_one_output_preserves_other_outputs():
    result = run_motes(
        "run",
        CASES_DIRECTORY / "apart.toml",
        "--text",
        "t.txt",
        "--save",
        "a.motes",
        "--stats",
        "a.csv",
        expected_status=2,
    )
    assert "text may cover at most" in result.stderr
    assert sorted(os.listdir()) == ["a.csv", "a.motes"]
    assert get_ticks("a.csv")[-1] == run_json("a.motes", "--ticks", 0)["tick"] == 9000


def test_closed_pipe_ends_the_run_only_if_no_other_output_remains():
    write_scene(SCENE)
    assert "Broken pipe" in run_in_shell("scene.toml --ticks 1e11 --stats - | head -1 >/dev/null").stderr
    run_in_shell("scene.toml --ticks 20000 --stats - --save s.motes | head -1 >/dev/null")
    assert run_json("s.motes", "--ticks", 0)["tick"] == 20000


def test_ffmpeg_warning_does_not_discard_video():
    environment = install_program("ffmpeg", f'echo "ffmpeg: no version information available" >&2; exec {FFMPEG} "$@"')
    run_motes("run", write_scene(SCENE), *VIDEO_OPTIONS, env=environment)
    assert len(decode_frames("v.mp4")) == 6


@pytest.mark.parametrize("name", ["v.mp4", "v.webm", "v.gif"])
def test_empty_ffmpeg_output_preserves_existing_video_and_writes_stats(name):
    Path(name).write_text("earlier")
    environment = install_program("ffmpeg", "cat >/dev/null")
    run_motes(
        "run",
        write_scene(SCENE),
        "--video",
        name,
        "--size",
        "80x48",
        "--stats",
        "s.csv",
        env=environment,
        expected_status=1,
    )
    assert Path(name).read_text() == "earlier"
    assert get_ticks("s.csv") == list(range(13))


def test_missing_encoder_is_reported():
    script = f"""case "$*" in
        *-encoders*) {FFMPEG} "$@" | grep -v libx264 ;;
        *) exec {FFMPEG} $(echo "$*" | sed s/libx264/absent/) ;;
    esac"""
    result = run_motes(
        "run", write_scene(SCENE), *VIDEO_OPTIONS, env=install_program("ffmpeg", script), expected_status=1
    )
    assert "has no libx264 encoder" in result.stderr


@pytest.mark.parametrize("tick_count", [1, 2])
def test_short_gif_at_the_highest_frame_rate_has_a_frame(tick_count):
    options = "--fps", 240, "--ticks-per-frame", 1, "--ticks", tick_count, "--size", "80x48"
    run_motes("run", write_scene(SCENE), "--video", "v.gif", *options)
    assert len(decode_frames("v.gif")) == 1


def test_color_tags_do_not_depend_on_the_encoder_options():
    # ffmpeg 7.1 and later ignore these options, and take the tags from the frames.
    script = f'exec {FFMPEG} $(echo "$*" | sed -E "s/-color_(primaries|trc) bt709//g")'
    run_motes("run", write_scene(SCENE), *VIDEO_OPTIONS, env=install_program("ffmpeg", script))
    stream = probe_video("v.mp4")
    assert [stream.get(f"color_{tag}") for tag in ("space", "primaries", "transfer")] == ["bt709"] * 3


@pytest.mark.parametrize("redirection", ["/dev/stdout >>log", "/dev/fd/3 3>>log", "- >>log"])
def test_stream_is_appended_to_in_place(redirection):
    Path("log").write_text("earlier\n")
    assert run_in_shell(f"{write_scene(SCENE)} --stats {redirection}").returncode == 0
    assert Path("log").read_text() == "earlier\n" + run_motes("run", "scene.toml", "--stats", "-").stdout


def test_dash_is_standard_output_for_text():
    assert run_motes("run", write_scene("□", "board.txt"), "--text", "-").stdout == "□\n"
    assert os.listdir() == ["board.txt"]


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("clock --stats mine.toml", ".toml is the extension of another format"),
        ("clock --text mine.toml", ".toml is the extension of another format"),
        ("clock --stats notes", "a file of another kind"),
        ("clock --text notes", "a file of another kind"),
        ("clock --png notes", "a file of another kind"),
        ("clock --stats --json", "followed by the option '--json'"),
        ("clock --dump -", "cannot write to standard output"),
        ("clock --png a.jpg", "use .png"),
        ("clock --dump d --stats d/objects.csv", "two outputs"),
    ],
)
def test_output_never_replaces_file_of_another_format(arguments, expected_message):
    files = {"mine.toml": SCENE, "notes": "remember the milk"}
    for name, text in files.items():
        Path(name).write_text(text)
    assert expected_message in run_motes("run", *arguments.split(), expected_status=2).stderr
    assert {path.name: path.read_text() for path in Path().iterdir()} == files


def test_output_with_any_extension_replaces_file_of_same_format():
    for tick_count in 1, 2:
        run_json(
            "clock", "--ticks", tick_count, "--stats", "s.dat", "--text", "board", "--png", "image", "--size", "8x8"
        )
    assert get_ticks("s.dat") == [0, 1, 2]


def test_replaced_files_keep_their_mode():
    outputs = "--save", "s.motes", "--stats", "s.csv", *VIDEO_OPTIONS
    run_json(write_scene(SCENE), *outputs)
    modes = {"s.motes": 0o600, "s.csv": 0o640, "v.mp4": 0o600}
    for name, mode in modes.items():
        os.chmod(name, mode)
    run_json("scene.toml", *outputs)
    assert {name: stat.S_IMODE(os.stat(name).st_mode) for name in modes} == modes


def test_closed_standard_output_does_not_corrupt_the_save():
    assert run_in_shell("pinwheel --ticks 5 --trace --save s.motes >&-").returncode == 1
    assert run_json("s.motes", "--ticks", 0)["hash"] == run_json("pinwheel", "--ticks", 5)["hash"]


def test_dump_removes_only_the_files_of_earlier_dumps():
    Path("d").mkdir()
    np.save("d/position.npy", np.zeros(3))
    Path("d/objects.csv").write_text("mine")
    for scene in "planet", "prism", "blurring":
        run_json(scene, "--ticks", 0, "--dump", "d")
    assert sorted(os.listdir("d")) == ["magnitude.npy", "objects.csv", "position.npy"]


def test_missing_opengl_library_is_an_error():
    source = """#include <cstring>
        #include <dlfcn.h>
        extern "C" void* dlopen(const char* name, int flags) {
            if (name && (strstr(name, "libGL.so") || strstr(name, "libOpenGL.so"))) return nullptr;
            return reinterpret_cast<decltype(&dlopen)>(dlsym(RTLD_NEXT, "dlopen"))(name, flags);
        }"""
    environment = os.environ | {"LD_PRELOAD": str(build_library("lib/hide_opengl.so", source))}
    assert "libgl1," in run_motes("run", "clock", "--png", "p.png", env=environment, expected_status=1).stderr


def test_old_driver_is_reported_under_device_auto():
    if "this build has no CUDA" in run_motes("devices").stdout:
        pytest.skip("the build has no CUDA")
    source = 'extern "C" int cuDriverGetVersion(int* version) { *version = 12020; return 0; }'
    environment = os.environ | {"LD_LIBRARY_PATH": str(build_library("lib/libcuda.so.1", source).parent)}
    (message,) = run_motes("run", write_scene(SCENE), env=environment).stderr.splitlines()
    assert "using the CPU, because the NVIDIA driver supports CUDA 12.2" in message
    assert "driver 580 or newer" in message
    assert run_motes("run", "clock", env=environment).stderr == ""
