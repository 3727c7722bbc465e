"""Computes the reference results of every bundled scene. To regenerate them, run: golden.py MOTES"""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

GOLDEN_DIRECTORY = Path(__file__).resolve().parent
HASHES_PATH = GOLDEN_DIRECTORY / "hashes.json"
IMAGE_SIZE = "192x108"

# The tick counts let every action of a scene take effect, and are small enough for CI.
DEFAULT_TICK_COUNT = 300
TICK_COUNTS = {"reactor": 720}


def list_scenes(program: str) -> list[str]:
    return [line.split()[0] for line in subprocess.check_output([program, "scenes"], text=True).splitlines()]


def run_scene(program: str, scene: str, output_directory: Path) -> dict[str, str]:
    """Writes image.png to `output_directory`, and returns the SHA-256 of each dumped file by name."""
    dump_directory = output_directory / "dump"
    outputs = ["--dump", str(dump_directory), "--png", str(output_directory / "image.png"), "--size", IMAGE_SIZE]
    tick_count = TICK_COUNTS.get(scene, DEFAULT_TICK_COUNT)
    subprocess.run([program, "run", scene, "--ticks", str(tick_count), *outputs], check=True)
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in sorted(dump_directory.iterdir())}


def get_image_path(scene: str) -> Path:
    return GOLDEN_DIRECTORY / "images" / f"{scene}.png"


def regenerate_references(program: str) -> None:
    hashes = {}
    for scene in list_scenes(program):
        with tempfile.TemporaryDirectory() as directory:
            hashes[scene] = run_scene(program, scene, Path(directory))
            get_image_path(scene).parent.mkdir(exist_ok=True)
            shutil.copy(Path(directory, "image.png"), get_image_path(scene))
    HASHES_PATH.write_text(json.dumps(hashes, indent=2) + "\n")


if __name__ == "__main__":
    regenerate_references(sys.argv[1])
