"""Every bundled scene gives its reference arrays exactly, and its reference image within a tolerance."""

import json

import numpy as np
import pytest
from driver import MOTES, decode_frames
from golden import HASHES_PATH, get_image_path, list_scenes, run_scene

EXPECTED_HASHES = json.loads(HASHES_PATH.read_text())

# The tolerances are in 8-bit levels. OpenGL implementations round differently.
MAX_MEAN_ERROR = 0.5
MAX_PERCENTILE_ERROR = 8


def test_every_bundled_scene_has_a_reference():
    assert list_scenes(MOTES) == list(EXPECTED_HASHES), "run ./dev golden"


@pytest.mark.parametrize("scene", EXPECTED_HASHES)
def test_scene_matches_reference(scene, tmp_path):
    assert run_scene(MOTES, scene, tmp_path) == EXPECTED_HASHES[scene]
    error = np.abs(decode_frames(tmp_path / "image.png").astype(int) - decode_frames(get_image_path(scene)))
    assert error.mean() <= MAX_MEAN_ERROR
    assert np.percentile(error, 99.5) <= MAX_PERCENTILE_ERROR
