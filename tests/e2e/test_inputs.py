"""Tests that scene and option variants give the intended result, or an error that names the cause."""

import os
import shutil

import pytest
from driver import CASES_DIRECTORY, run_json, run_motes, write_scene

FUEL = (CASES_DIRECTORY / "fuel.toml").read_text()


def get_hash(scene_text, *arguments):
    return run_json(write_scene(scene_text), *arguments)["hash"]


def test_recolored_material_preserves_physics():
    assert run_json(CASES_DIRECTORY / "fuel-recoloured.toml")["hash"] == get_hash(FUEL)


def test_overriding_one_material_key_inherits_other_keys():
    expected = get_hash(FUEL + "[materials.fuel]\ninherit = false\ninteract = 0.5\nemit = 5\nstock = 1")
    assert run_json(CASES_DIRECTORY / "fuel-emit.toml")["hash"] == expected != get_hash(FUEL)
    assert get_hash(FUEL, "--set", "materials.fuel.emit=5") == expected


def test_inherit_false_starts_from_the_defaults():
    assert run_json(write_scene(FUEL + "[materials.fuel]\ninherit = false\nemit = 5"))["stats"]["released"] == 0


def test_planet_material_inherits_its_reactions():
    scene = """engine = "planet"
        ticks = 60
        params = { size = 128, start = "empty" }
        actions = [{ tool = "wood", at = [64, 64], radius = 9 }, { tool = "acid", at = [64, 50], radius = 5 }]
        """
    recolored = scene + 'materials = { acid.color = "#ff0000", wood.color = "#00ff00" }'
    assert get_hash(recolored) == get_hash(scene) != get_hash(scene + "materials.acid.reactions = []")


def test_paired_material_keys_can_be_set_one_at_a_time():
    scene = 'engine = "planet"\nparams = { size = 128, start = "empty" }\nactions = [{ tool = "wall", at = [9, 9] }]'
    overrides = "--set", "materials.wall.lifetime=1", "--set", "materials.wall.when_old=Metal"
    assert run_json(write_scene(scene), "--ticks", 9, *overrides)["stats"]["metal"] == 1
    assert "must be set together" in run_motes("run", "scene.toml", *overrides[:2], expected_status=2).stderr


def test_material_name_is_case_insensitive():
    assert run_json(CASES_DIRECTORY / "fuel-case.toml")["hash"] == get_hash(FUEL, "--set", "materials.FUEL.Stock=50")


def test_keys_and_choices_are_case_insensitive():
    clean = (CASES_DIRECTORY / "types-clean.toml").read_text()
    assert get_hash(clean.upper()) == get_hash(clean.title()) == get_hash(clean)
    assert get_hash(FUEL, "--set", "Edges=Wrap", "--set", "blur=False") == get_hash(
        FUEL, "--set", "edges=wrap", "--set", "blur=false"
    )


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ((CASES_DIRECTORY / "types-no-space.toml").read_text(), "put a space before its charge"),
        ((CASES_DIRECTORY / "smart-quotes.toml").read_text(), "curly quotes"),
        ((CASES_DIRECTORY / "bare-word.toml").read_text(), "put the text 'mirror' in double quotes"),
        ('engine = "lattice"\n[params]\nfade = 0,01', "a decimal point, not a comma"),
        ('engine = "lattice"\nparams = { width = 9, blur = True }', "true and false in lower case"),
        ('engine = "lattice"\nparams = { width = 9, Width = 8 }', "given twice"),
        ('engine = "lattice"\nmaterials = { fuel = {}, Fuel = {} }', "defined twice"),
        ('engine = "lattice"\rticks = 3\r', "CR alone"),
        ('```toml\nengine = "lattice"\n```', "Markdown"),
        ('engine\u00a0= "lattice"', "no-break space"),
    ],
    ids=["charge", "quotes", "bare word", "comma", "boolean", "key twice", "material twice", "CR", "fence", "space"],
)
def test_scene_syntax_error_reports_cause(text, expected_message):
    assert expected_message in run_motes("run", write_scene(text), expected_status=2).stderr


def test_decimal_comma_in_option_is_reported():
    assert "not a comma" in run_motes("run", "lattice", "--set", "fade=0,01", expected_status=2).stderr


def test_scene_with_appended_txt_extension_suggests_rename():
    assert "rename it to x.toml" in run_motes("run", write_scene(FUEL, "x.toml.txt"), expected_status=2).stderr


@pytest.mark.parametrize(
    ("action", "options"),
    [("at = [1, 1]", ["--zoom", "2"]), ("at = [1, 1], velocity = [1, 1]", []), ('shape = "rectangle"', [])],
)
def test_dissimilar_name_gets_no_suggestion(action, options):
    scene = write_scene(f'engine = "lattice"\nactions = [{{ tool = "fuel", {action} }}]')
    message = run_motes("run", scene, *options, expected_status=2).stderr
    assert "unknown" in message
    assert "did you mean" not in message


def test_invalid_utf8_is_rejected_before_it_reaches_a_save():
    assert (
        "UTF-8"
        in run_motes(
            "run", "lattice", "--set", os.fsdecode(b"types=caf\xe9"), "--save", "s.motes", expected_status=2
        ).stderr
    )
    assert os.listdir() == []


def test_parameter_that_would_discard_a_saved_world_is_rejected():
    saved_hash = run_json("planet", "--set", "size=128", "--ticks", 3, "--save", "p.motes")["hash"]
    assert "changing size from 128 to 256" in run_motes("run", "p.motes", "--set", "size=256", expected_status=2).stderr
    write_scene('engine = "planet"\nsave = "p.motes"\nparams.start = "empty"')
    assert "changing start" in run_motes("run", "scene.toml", expected_status=2).stderr
    assert run_json("p.motes", "--set", "size=128", "--ticks", 0)["hash"] == saved_hash


def test_long_diagonal_of_pieces_fits_in_memory():
    shutil.copy(CASES_DIRECTORY / "forces-diagonal.toml", "scene.toml")
    assert run_json("scene.toml")["stats"]["objects"] == 3 * 20000 + 1


def test_selection_and_view_do_not_change_the_hash():
    board = 'engine = "forces"\nticks = 2\nactions = [{ tool = "paste", text = "○ □" }'
    display_actions = (
        ', { tool = "select", from = [0, 0], to = [2, 2] }, { tick = 1, tool = "fit", from = [0, 0], to = [90, 90] }'
    )
    assert get_hash(board + display_actions + "]") == get_hash(board + "]")
