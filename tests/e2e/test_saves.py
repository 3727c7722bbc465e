"""Opens, advances and rewinds the saves in tests/saves, which must never change."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from driver import ROOT, run_json

SAVES_DIRECTORY = ROOT / "tests/saves"
SAVES = sorted(f"{path.parent.name}/{path.stem}" for path in SAVES_DIRECTORY.glob("*/*.motes"))

# For each save, its tick and the SHA-256 of each dumped file on some ticks. They come from the last program that wrote
# format 3, and must never be regenerated with the program under test.
EXPECTED = json.loads((SAVES_DIRECTORY / "expected.json").read_text())
ADVANCE_TICK_COUNT = 60


def run_and_compute_checksums(scene, tick_count):
    """Returns the final tick, and the SHA-256 of each dumped file by name."""
    dump_directory = Path(f"dump-{tick_count}")
    tick = run_json(scene, "--ticks", tick_count, "--dump", dump_directory)["tick"]
    return tick, {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in dump_directory.iterdir()}


def get_expected_result(save, tick_offset):
    tick = EXPECTED[save]["tick"] + tick_offset
    return tick, EXPECTED[save]["checksums"][str(tick)]


def test_every_save_has_expected_results():
    assert sorted(EXPECTED) == SAVES


@pytest.mark.parametrize("tick_count", [0, ADVANCE_TICK_COUNT])
@pytest.mark.parametrize("save", SAVES)
def test_save_opens_and_advances_to_expected_arrays(save, tick_count):
    result = run_and_compute_checksums(SAVES_DIRECTORY / f"{save}.motes", tick_count)
    assert result == get_expected_result(save, tick_count)


@pytest.mark.parametrize("save", SAVES)
def test_save_advances_to_expected_arrays_after_conversion_to_current_format(save):
    run_json(SAVES_DIRECTORY / f"{save}.motes", "--ticks", 1, "--save", "converted.motes")
    result = run_and_compute_checksums("converted.motes", ADVANCE_TICK_COUNT - 1)
    assert result == get_expected_result(save, ADVANCE_TICK_COUNT)


@pytest.mark.parametrize("arrays_path", sorted(SAVES_DIRECTORY.glob("*/*.npz")), ids=lambda path: path.stem)
def test_save_matches_arrays_from_program_that_wrote_it(arrays_path):
    """The "migration" saves contain what format 3 parses differently: partial materials, a type "ion-1", and images."""
    stem = arrays_path.stem.removesuffix("-after-30-ticks")
    tick_count = 0 if stem == arrays_path.stem else 30
    result = run_json(arrays_path.with_name(f"{stem}.motes"), "--ticks", tick_count, "--dump", "dump")
    assert result["engine"] == stem.split("-")[0]
    with np.load(arrays_path) as expected:
        assert list(expected)
        for name in expected:
            actual = np.load(f"dump/{name}") if name.endswith(".npy") else Path("dump", name).read_text()
            assert np.array_equal(actual, expected[name]), name


def test_chain_reaction_matches_release_0_1():
    expected = {"magnitude.npy": "85401dd992688c301a27a1ebc791a359a749ea5293c1e87842e86c612d377afb"}
    assert run_and_compute_checksums("chain-reaction", 400) == (400, expected)


def rewind_and_save(open_window, path, tick_count):
    """Opens the save `path` in the window, tries to go back `tick_count` ticks, and returns the path of a new save."""
    window = open_window(path)
    window.pause()
    for key in "r", *["comma"] * tick_count:  # Reset returns to the saved tick.
        window.press_keys(key)
        window.wait_until_idle()
    return window.save_with_key("ctrl+s")


def test_window_rewinds_save_of_old_save_as_far_as_its_tick(open_window):
    run_json(SAVES_DIRECTORY / "1/wells.motes", "--ticks", 1, "--save", "later.motes")
    rewound_path = rewind_and_save(open_window, "later.motes", 3)
    assert run_and_compute_checksums(rewound_path, 0) == get_expected_result("1/wells", 0)


@pytest.mark.parametrize("save", [save for save in SAVES if save.startswith("4/")])
def test_window_replays_past_to_tick_before_saved_tick(open_window, save):
    """After an engine raises its physics version, its saves here no longer rewind, and it needs a new one."""
    rewound_path = rewind_and_save(open_window, SAVES_DIRECTORY / f"{save}.motes", 1)
    assert run_and_compute_checksums(rewound_path, 0) == get_expected_result(save, -1)
