"""Tests the commands, scenes and links in the documentation, and the installation."""

import re
import shlex
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from driver import MOTES, ROOT, decode_frames, run_json, run_motes, write_scene

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def find_code_blocks(language):
    return [
        pytest.param(block, id=f"{page.stem}-{index}")
        for page in PAGES
        for index, block in enumerate(re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL))
        if language != "sh" or re.search(r"^(build/)?motes run", block, re.MULTILINE)
    ]


def reduce_workload(arguments):
    """Sets --ticks and --size to small values, and leaves the other arguments unchanged."""
    for option, value in ("--ticks", "8"), ("--size", "160x90"):
        if option in arguments:
            arguments[arguments.index(option) + 1] = value
        else:
            arguments += [option, value]
    return arguments


@pytest.mark.parametrize("block", find_code_blocks("sh"))
def test_documented_commands_create_their_outputs(block):
    for line in re.findall(r"^(?:build/)?motes (run .*)", block, re.MULTILINE):
        arguments = reduce_workload(shlex.split(line, comments=True))
        run_motes(*arguments)
        for option, name in pairwise(arguments):
            if option in ("--video", "--png", "--stats", "--dump", "--save"):
                assert Path(name).exists()


@pytest.mark.parametrize("block", find_code_blocks("toml"))
def test_documented_scene_runs(block):
    assert run_json(write_scene(block), "--ticks", 40)["tick"] == 40


def test_reference_page_matches_generated_text():
    generated = subprocess.check_output([ROOT / "docs/remake.sh", MOTES, "reference"], text=True)
    assert generated == (ROOT / "docs/reference.md").read_text(), "run ./dev docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_link_targets_exist(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_installed_program_records_video():
    subprocess.run(["cmake", "--install", Path(MOTES).parent, "--prefix", Path.cwd() / "prefix"], check=True)
    command = ["prefix/bin/motes", "run", "chain-reaction", "--ticks", "20", "--size", "160x90", "--video", "v.mp4"]
    subprocess.run(command, check=True)
    assert len(decode_frames("v.mp4")) == 10
    assert b"ticks\\-per\\-frame" in subprocess.check_output(["zcat", "prefix/share/man/man1/motes.1.gz"])
    for name in "applications/motes.desktop", "mime/packages/motes.xml", "icons/hicolor/scalable/apps/motes.svg":
        assert Path("prefix/share", name).is_file()
