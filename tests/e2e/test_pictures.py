"""Tests the decoding of the image variants that cameras and editors write."""

import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from driver import CASES_DIRECTORY, run_json, run_motes, write_scene

# The pattern is asymmetric, and has 16 x 16 blocks so that JPEG encodes it losslessly.
UPRIGHT_IMAGE = np.kron([[1, 1, 1], [1, 0, 0], [1, 1, 0], [1, 0, 0]], np.ones((16, 16))).astype(np.uint8) * 255

# STORED_IMAGES maps each EXIF orientation to the pixels that a camera stores for UPRIGHT_IMAGE.
STORED_IMAGES = {
    2: np.fliplr(UPRIGHT_IMAGE),
    3: np.rot90(UPRIGHT_IMAGE, 2),
    4: np.flipud(UPRIGHT_IMAGE),
    5: UPRIGHT_IMAGE.T,
    6: np.rot90(UPRIGHT_IMAGE),
    7: np.rot90(UPRIGHT_IMAGE, 2).T,
    8: np.rot90(UPRIGHT_IMAGE, -1),
}


def encode_image(gray, extension, *options):
    source = ["-f", "rawvideo", "-pix_fmt", "gray", "-s", f"{gray.shape[1]}x{gray.shape[0]}", "-i", "-"]
    subprocess.run(
        ["ffmpeg", "-v", "error", "-y", *source, *options, f"encoded{extension}"], input=gray.tobytes(), check=True
    )
    return Path(f"encoded{extension}").read_bytes()


def add_orientation(data, extension, orientation, shape):
    exif = b"MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, orientation, 0, 0)
    if extension == ".jpg":
        return data[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 8) + b"Exif\0\0" + exif + data[2:]
    if extension == ".png":
        chunk = b"eXIf" + exif
        return data[:33] + struct.pack(">I", len(exif)) + chunk + struct.pack(">I", zlib.crc32(chunk)) + data[33:]
    canvas = b"".join((side - 1).to_bytes(3, "little") for side in reversed(shape))
    body = b"WEBPVP8X" + struct.pack("<II", 10, 8) + canvas + data[12:] + b"EXIF" + struct.pack("<I", len(exif)) + exif
    return b"RIFF" + struct.pack("<I", len(body)) + body


def write_image_scene(data, tick=0):
    Path("picture").write_bytes(data)
    return write_scene(f"""engine = "planet"
        params = {{ size = 128, start = "empty" }}
        materials.chalk = {{ color = "#ffffff", state = "solid" }}
        actions = [{{ tick = {tick}, tool = "picture", file = "picture" }}]""")


def get_painted_cells(data):
    run_json(write_image_scene(data), "--ticks", 0, "--dump", "dump")
    return np.load("dump/material.npy") != 0


def get_lattice_hash(name):
    actions = f'actions = [{{ tool = "picture", file = "{CASES_DIRECTORY / name}" }}]'
    return run_json(
        write_scene(f'engine = "lattice"\nparams = {{ width = 96, height = 64 }}\n{actions}'), "--ticks", 0
    )["hash"]


@pytest.mark.parametrize(
    ("extension", "options"), [(".jpg", ["-q:v", "1"]), (".png", []), (".webp", ["-lossless", "1"])]
)
def test_every_exif_orientation_is_applied(extension, options):
    expected = np.pad(np.kron(UPRIGHT_IMAGE, np.ones((2, 2))), [(0, 0), (16, 16)]) != 0
    for orientation, stored in STORED_IMAGES.items():
        data = add_orientation(encode_image(stored, extension, *options), extension, orientation, stored.shape)
        assert np.array_equal(get_painted_cells(data), expected), orientation


@pytest.mark.parametrize("name", ["exif6.jpg", "pad.jpg", "c.jfif", "c.webp"])
def test_image_variant_matches_reference_png(name):
    assert get_lattice_hash(name) == get_lattice_hash("c.png")


@pytest.mark.parametrize("pixel_format", ["monob", "gray16be", "ya8", "pal8", "rgb48be", "rgba64be"])
def test_every_png_pixel_format_gives_the_same_cells(pixel_format):
    expected = get_painted_cells(encode_image(UPRIGHT_IMAGE, ".png"))
    # ffmpeg's default palette would dither.
    palette = ["-vf", "split[a][b];[a]palettegen[p];[b][p]paletteuse"] if pixel_format == "pal8" else []
    for interlacing in [], ["-flags", "+ildct"]:
        data = encode_image(UPRIGHT_IMAGE, ".png", *palette, "-pix_fmt", pixel_format, *interlacing)
        assert np.array_equal(get_painted_cells(data), expected)


def test_bad_png_checksum_is_an_error():
    scene = write_image_scene((CASES_DIRECTORY / "flipped-accepted.png").read_bytes())
    assert "the PNG is damaged" in run_motes("run", scene, expected_status=2).stderr


@pytest.mark.parametrize("name", ["c.png", "c.jfif", "c.webp"])
def test_truncated_file_is_an_error(name):
    assert (
        "is damaged"
        in run_motes("run", write_image_scene((CASES_DIRECTORY / name).read_bytes()[:-30]), expected_status=2).stderr
    )


@pytest.mark.parametrize("image_format", ["GIF", "BMP", "TIFF"])
def test_unsupported_format_is_reported(image_format):
    scene = write_image_scene(encode_image(UPRIGHT_IMAGE, f".{image_format.lower()}"))
    assert f"{image_format} images are not supported" in run_motes("run", scene, expected_status=2).stderr


def test_terrain_uses_all_16_bits_and_keeps_them_in_a_save():
    samples = np.tile(np.arange(257) * 3 + 30000, (257, 1)).astype(">u2")
    source = ["-f", "rawvideo", "-pix_fmt", "gray16be", "-s", "257x257", "-i", "-"]
    subprocess.run(["ffmpeg", "-v", "error", *source, "dem.png"], input=samples.tobytes(), check=True)
    write_scene("""engine = "cyclone"
        params = { particles = 1, terrain = "flat" }
        actions = [{ tick = 1, tool = "picture", file = "dem.png", height = 50 }]""")
    run_json("scene.toml", "--ticks", 0, "--save", "pending.motes")
    for start in "scene.toml", "pending.motes":
        run_json(start, "--ticks", 1, "--dump", "dump")
        heights = np.load("dump/vertices.npy")[:, 1].reshape(257, 257)
        assert heights[128, 20:-20] == pytest.approx(samples[128, 20:-20] / 65535 * 50, abs=1e-4)


def test_save_omits_image_metadata():
    photo = (CASES_DIRECTORY / "gps.jpg").read_bytes()
    run_json(write_image_scene(photo, tick=1), "--ticks", 0, "--save", "with.motes")
    exif_start = photo.index(b"\xff\xe1")
    exif_end = exif_start + 2 + int.from_bytes(photo[exif_start + 2 : exif_start + 4])
    assert b"SECRET" in photo[exif_start:exif_end]
    run_json(write_image_scene(photo[:exif_start] + photo[exif_end:], tick=1), "--ticks", 0, "--save", "without.motes")
    assert Path("with.motes").read_bytes() == Path("without.motes").read_bytes()
