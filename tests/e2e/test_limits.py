"""Tests, under memory and CPU limits, that oversized input is rejected and ten times the default size runs."""

import json
import resource
from pathlib import Path

import pytest
from driver import decode_frames, run_motes, write_scene

GIB = 1 << 30


def make_resource_limiter(memory_bytes, cpu_seconds):
    def apply_limits():
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
        resource.setrlimit(resource.RLIMIT_CPU, (cpu_seconds, cpu_seconds))

    return apply_limits


def make_scene_text(engine, text):
    return f'engine = "{engine}"\n{text}'


OVER_LIMIT_SCENES = {
    "width": (make_scene_text("lattice", "params.width = 4097"), "4096"),
    "memory": (make_scene_text("lattice", "params = { width = 4096, height = 4096 }"), "of memory"),
    "planet": (make_scene_text("planet", "params.size = 8193"), "8192"),
    "particles": (make_scene_text("cyclone", "params.particles = 1e12"), "particles must be"),
    "spray": (make_scene_text("wells", 'actions = [{ tool = "spray", at = [0, 0], count = 1e12 }]'), "count must be"),
    "pieces": (
        make_scene_text("forces", 'actions = [{ tool = "place", glyph = "□", at = [0, 0], radius = 1e6 }]'),
        "memory",
    ),
    "dots": (
        make_scene_text(
            "lattice", 'actions = [{ tool = "fuel", shape = "dots", from = [0, 0], to = [9, 9], dots = 1e7 }]'
        ),
        "dots",
    ),
    "brackets": (make_scene_text("wells", "a = " + "[" * 100_000), "nested"),
    "keys": (make_scene_text("wells", "a." * 100_000 + "a = 1"), "nested"),
    "ticks": (make_scene_text("wells", "ticks = 1e13"), "ticks must be"),
}


@pytest.mark.parametrize("limit", OVER_LIMIT_SCENES)
def test_scene_over_limit_is_rejected(limit):
    text, expected_message = OVER_LIMIT_SCENES[limit]
    assert (
        expected_message
        in run_motes("run", write_scene(text), expected_status=2, preexec_fn=make_resource_limiter(GIB, 3)).stderr
    )


@pytest.mark.parametrize("name", ["huge.toml", "huge.txt"])
def test_file_over_size_limit_is_rejected(name):
    with open(name, "wb") as file:
        file.truncate(4 * GIB)
    assert "64 MiB" in run_motes("run", name, expected_status=2, preexec_fn=make_resource_limiter(GIB, 3)).stderr


def test_video_over_size_limit_is_rejected():
    result = run_motes(
        "run",
        "rosette",
        "--video",
        "v.mp4",
        "--size",
        "8193x100",
        expected_status=2,
        preexec_fn=make_resource_limiter(GIB, 3),
    )
    assert "8192" in result.stderr


LARGE_SCENES = {
    "lattice": make_scene_text("lattice", "params = { width = 3036, height = 1708 }"),
    "cyclone": make_scene_text("cyclone", "params.particles = 10_000_000"),
    "planet": make_scene_text("planet", "params.size = 2024"),
    "wells": make_scene_text(
        "wells", 'actions = [{ tool = "spray", at = [640, 360], radius = 300, count = 10_000_000 }]'
    ),
    "forces": make_scene_text(
        "forces", 'actions = [{ tool = "place", glyph = "○", heading = "up", at = [0, 0], radius = 500 }]'
    ),
    "actions": make_scene_text("planet", '[[actions]]\ntool = "sand"\nat = [320, 20]\nradius = 2\n' * 100_000),
}


@pytest.mark.parametrize("name", LARGE_SCENES)
def test_ten_times_default_size_runs_within_resource_limits(name):
    run_motes(
        "run",
        write_scene(LARGE_SCENES[name]),
        "--ticks",
        3,
        "--threads",
        2,
        "--stats",
        "s.csv",
        preexec_fn=make_resource_limiter(2 * GIB, 60),
    )
    assert len(Path("s.csv").read_text().splitlines()) == 5


def test_special_characters_are_accepted_in_every_path():
    special_name = "-a 'b\" %s %d $c é日"
    directory = Path(special_name)
    directory.mkdir()
    (directory / f"{special_name}.txt").write_text("→○")
    outputs = {"png": ".png", "stats": ".csv", "dump": "", "save": ".motes", "text": "2.txt", "video": ".gif"}
    options = [f"--{option}={directory / special_name}{suffix}" for option, suffix in outputs.items()]
    run_motes("run", "--ticks", 4, "--size", "64x36", *options, "--", directory / f"{special_name}.txt")
    assert {path.name for path in directory.iterdir()} == {
        special_name + suffix for suffix in [".txt", *outputs.values()]
    }
    assert len(decode_frames(directory / f"{special_name}.gif")) > 1

    save, image = (
        json.dumps(f"{directory / special_name}{suffix}", ensure_ascii=False) for suffix in (".motes", ".png")
    )
    write_scene(f"engine = 'forces'\nsave = {save}", f"{special_name}.toml")
    assert '"tick":5' in run_motes("run", "--ticks", 1, "--json", "--", f"{special_name}.toml").stdout
    write_scene(f"engine = 'lattice'\nactions = [{{ tool = 'picture', file = {image} }}]")
    run_motes("run", "scene.toml", "--ticks", 0)
