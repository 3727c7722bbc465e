"""Tests `motes run` and the listing commands."""

import csv
import io
import os
import pty
import re
import resource
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from driver import MOTES, ROOT, run_json, run_motes, write_scene

BEAM_SCENE = """engine = "lattice"
ticks = 12
params = { width = 40, height = 24, blur = false }
actions = [{ tool = "beam", at = [3, 7], angle = 0, magnitude = 2.5 }]
"""


def test_json_stats_and_dump_agree():
    result = run_json(
        write_scene(BEAM_SCENE), "--stats", "s.csv", "--dump", "out/deep", "--device", "cpu", "--threads", 3
    )
    assert list(result) == ["engine", "tick", "device", "threads", "hash", "step_seconds", "stats"]
    assert (result["engine"], result["tick"], result["device"], result["threads"]) == ("lattice", 12, "cpu", 3)
    expected = np.zeros((24, 40), np.float32)
    expected[7, 15] = 2.5
    assert np.array_equal(np.load("out/deep/magnitude.npy"), expected)
    rows = list(csv.DictReader(io.StringIO(Path("s.csv").read_text())))
    assert [int(row["tick"]) for row in rows] == list(range(13))
    assert {name: float(rows[-1][name]) for name in result["stats"]} == result["stats"]
    assert run_motes("run", "scene.toml", "--stats", "-").stdout == Path("s.csv").read_text()


def test_planet_dump_lists_material_names():
    scene = """engine = "planet"
        params = { size = 128, start = "empty" }
        materials.goo = { state = "solid", temperature = 500.5 }
        actions = [{ tool = "goo", at = [100, 7] }]"""
    stats = run_json(write_scene(scene), "--ticks", 0, "--dump", "out")["stats"]
    names, material = Path("out/materials.txt").read_text().splitlines(), np.load("out/material.npy")
    assert (names[0], names[material[7, 100]], np.count_nonzero(material)) == ("vacuum", "goo", 1)
    assert np.load("out/temperature.npy")[7, 100] == 500.5
    assert list(stats) == names
    assert (stats["goo"], stats["vacuum"]) == (1, 128 * 128 - 1)


def test_board_is_traced_dumped_and_exported():
    Path("b.TXT").write_bytes("\ufeff\r\n →○ ■ \r\n".encode())
    result = run_motes("run", "b.TXT", "--ticks", 1, "--trace", "--dump", "out", "--text", "end.txt")
    assert result.stdout == "tick 0\n\n →○ ■\ntick 1\n\n   ○■\n"
    assert "1 rolling marble" in result.stderr
    assert Path("out/objects.csv").read_text() == "x,y,glyph,heading\n3,1,○,right\n4,1,■,\n"
    assert Path("end.txt").read_text() == "\n   ○■\n"
    assert "the scene itself" in run_motes("run", "b.TXT", "--text", "b.TXT", expected_status=2).stderr
    assert "b.TXT: line 2, column 2: a tab" in run_motes("run", write_scene("\n○\t", "b.TXT"), expected_status=2).stderr


def test_cyclone_dump_contains_terrain_mesh():
    run_json("cyclone", "--set", "particles=77", "--ticks", 3, "--dump", "out")
    shapes = {path.stem: np.load(path).shape for path in Path("out").iterdir()}
    assert (shapes["position"], shapes["velocity"], shapes["helix"]) == ((77, 3), (77, 3), (65, 3))
    a, b, c = np.load("out/vertices.npy")[np.load("out/triangles.npy").T]
    assert np.cross(b - a, c - a)[:, 1].sum() / 2 == 128 * 128


def test_options_override_the_scene():
    scene = write_scene(BEAM_SCENE, "-odd 'name' %s é.TOML")
    assert (
        run_json("--set", "fade=0.5", "--set", "edges=wrap", "--ticks", "010", "--", scene)["stats"]["total"]
        == 2.5 / 1024
    )
    assert run_json("lattice", "--ticks", 0)["hash"] == run_json("chain-reaction", "--ticks", 0, "--seed", 7)["hash"]
    assert run_json("lattice", "--ticks", 0)["hash"] != run_json("chain-reaction", "--ticks", 0, "--seed", 8)["hash"]


def test_listing_commands_print_expected_entries():
    names = [line.split()[0] for line in run_motes("scenes").stdout.splitlines()]
    assert {"chain-reaction", "blurring", "ping-pong-nova"} <= set(names)
    assert re.search(r"directions +default 32; a whole number from 4 to 256", run_motes("params", "lattice").stdout)
    assert [line.split()[0] for line in run_motes("devices").stdout.splitlines()][:2] == ["cpu", "cuda"]
    assert re.fullmatch(r"motes \d+\.\d+\.\d+\n", run_motes("--version").stdout)
    assert "--ticks-per-frame" in run_motes("run", "--help").stdout


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("run bluring", "did you mean 'blurring'?"),
        ("run missing.toml", "missing.toml: No such file"),
        ("run", "SCENE"),
        ("params latice", "did you mean 'lattice'?"),
        ("run lattice --tiks 3", "did you mean '--ticks'?"),
        ("lattice --ticks 3", "motes run"),
        ("run lattice --ticks -1", "--ticks must be"),
        ("run lattice --threads 0", "--threads must be"),
        ("run lattice --seed x", "--seed must be"),
        ("run lattice --ticks-per-frame nan", "--ticks-per-frame must be"),
        ("run lattice --set fade=nan", "fade must be"),
        ("run lattice --view hue", "unknown view"),
        ("run lattice --device gpu", "auto, cpu, cuda"),
        ("run lattice --size 99999x10 --png p.png", "from 2 to 8192"),
        ("run lattice --video v.avi", ".mp4, .webm or .gif"),
        ("run lattice --stats - --json", "standard output"),
        ("run forces --trace --json", "standard output"),
        ("run lattice --trace", "no text form"),
        ("run lattice --save s.sav", "must end in .motes"),
        ("run missing.motes", "No such file"),
        ("run board.rle", "must end in .toml"),
        ("run lattice --ticks 1e12 --png nowhere/p.png", "cannot write nowhere/p.png"),
        ("run lattice --ticks 1e12 --stats .", "Is a directory"),
        ("run lattice --ticks 1e12 --dump scene.toml", "cannot create directory"),
        ("run lattice --stats same --png ./same", "two outputs"),
        ("run scene.toml --stats ./scene.toml", "the scene itself"),
        ("run scene.toml --png link", "the scene itself"),
    ],
)
def test_invalid_input_is_rejected_without_modifying_files(arguments, expected_message):
    Path("link").symlink_to(write_scene(BEAM_SCENE))
    assert expected_message in run_motes(*arguments.split(), expected_status=2).stderr
    assert sorted(os.listdir()) == ["link", "scene.toml"]
    assert Path("scene.toml").read_text() == BEAM_SCENE


def test_infinite_scene_file_is_rejected():
    Path("zeros.toml").symlink_to("/dev/zero")
    assert "64 MiB" in run_motes("run", "zeros.toml", expected_status=2).stderr


def test_scene_over_memory_limit_is_rejected():
    def limit_address_space():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    size = ["--set", "width=4096", "--set", "height=4096", "--device", "cpu"]
    assert (
        "needs 2.2 GiB" in run_motes("run", "lattice", *size, expected_status=2, preexec_fn=limit_address_space).stderr
    )


def test_cuda_without_gpu_is_an_error():
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    assert "device cuda" in run_motes("run", "lattice", "--device", "cuda", expected_status=2, env=environment).stderr


def test_full_disk_fails_only_its_own_output():
    result = run_motes("run", write_scene(BEAM_SCENE), "--stats", "s.csv", "--png", "/dev/full", expected_status=1)
    assert "free some space" in result.stderr
    assert len(Path("s.csv").read_text().splitlines()) == 14
    assert sorted(os.listdir()) == ["s.csv", "scene.toml"]


def test_progress_shows_only_on_a_terminal():
    assert run_motes("run", write_scene(BEAM_SCENE)).stderr == ""
    reader, terminal = pty.openpty()
    subprocess.run([MOTES, "run", "scene.toml"], stderr=terminal, check=True)
    assert b"100%  tick 12 of 12" in os.read(reader, 65536)


def test_window_without_display_suggests_run_command():
    assert "motes run" in run_motes(expected_status=1).stderr


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/*.md")), ids=lambda page: page.name)
def test_documented_scenes_and_commands_run(page):
    text = page.read_text()
    for toml in re.findall(r"```toml\n(engine = .*?)```", text, re.DOTALL):
        assert run_json(write_scene(toml), "--ticks", 5)["tick"] == 5
    for command in re.findall(r"^motes run ([a-z][^#\n]*)", text, re.MULTILINE):
        run_motes("run", *shlex.split(command), *([] if "--ticks " in command else ["--ticks", 4]))
