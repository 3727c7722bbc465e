"""Tests that the source tree follows the dependency rules in docs/development/architecture.md."""

import re
from dataclasses import dataclass
from os.path import normpath
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
CPP_SUFFIXES = {".cpp", ".hpp", ".cu", ".cuh"}
MAIN_PATH = Path("src/main.cpp")
KERNELS_DIRECTORY = Path("kernels")
ENGINES_DIRECTORY = Path("src/engines")
ENGINE_NAMES = sorted(path.parent.name for path in (ROOT / ENGINES_DIRECTORY).glob("*/CMakeLists.txt"))

# Engines may use only these directories.
ENGINE_DEPENDENCIES = {
    KERNELS_DIRECTORY,
    *(Path("src", name) for name in ("base", "device", "schema", "state", "graphics", "engine")),
}

# The tests and benchmarks link these directories, and must run on a host without a display.
HEADLESS_DIRECTORIES = {
    *ENGINE_DEPENDENCIES,
    *(Path("src", name) for name in ("engines", "scene", "simulation", "storage", "history", "gui/thread")),
    *(ENGINES_DIRECTORY / name for name in ENGINE_NAMES),
}
DISPLAY_LIBRARY_PATTERN = re.compile(r"^(PkgConfig::|OpenGL::|backends/)?(sdl|imgui|epoxy|e?gl(es\d?)?\b|opengl)", re.I)


@dataclass
class Target:
    directory: Path
    dependency_names: list[str]


def read_files(*directories):
    """Returns the text of each file in `directories`, by its path relative to ROOT."""
    return {
        path.relative_to(ROOT): path.read_text()
        for directory in directories
        for path in sorted((ROOT / directory).rglob("*"))
        if path.is_file() and path.suffix not in (".pyc", ".png")
    }


def read_source_tree():
    test_paths = [*ROOT.glob("tests/**/*.cpp"), *ROOT.glob("tests/**/CMakeLists.txt"), ROOT / "CMakeLists.txt"]
    test_files = {path.relative_to(ROOT): path.read_text() for path in test_paths}
    return read_files("src", "kernels", "shaders", "cmake") | test_files


def parse_commands(cmake_text):
    """Returns the name and the arguments of each CMake command."""
    commands = re.findall(r"(\w+)\(([^()]*)\)", re.sub(r"#.*", "", cmake_text))
    return [(name, arguments.split()) for name, arguments in commands]


def parse_targets(files):
    """Returns the libraries of kernels/ and src/ by name."""
    targets = {}
    for path, text in files.items():
        if path.name != "CMakeLists.txt" or path.parts[0] not in ("src", "kernels"):
            continue
        for command, arguments in parse_commands(text):
            if command == "motes_add_module":
                dependency_list = re.search(r"\bDEPENDS (.*?)( \w*SOURCES |$)", " ".join(arguments))
                dependency_names = dependency_list[1].split() if dependency_list else []
                targets[f"motes_{arguments[0]}"] = Target(path.parent, dependency_names)
            elif command == "add_library":
                targets[arguments[0]] = Target(path.parent, [])
            elif command == "target_link_libraries":
                targets[arguments[0]].dependency_names += arguments[1:]
    return targets


def collect_dependencies(name, targets):
    """Returns `name` and the names of its direct and transitive dependencies, including external libraries."""
    names, pending_names = set(), [name]
    while pending_names:
        current_name = pending_names.pop()
        if current_name not in names and current_name in targets:
            pending_names += targets[current_name].dependency_names
        names.add(current_name)
    return names


def compute_visible_directories(files):
    """Returns, for each directory with a target, the directories that its files may include."""
    targets = parse_targets(files)
    linked_names = [
        name
        for command, arguments in parse_commands(files[Path("CMakeLists.txt")])
        if command == "target_link_libraries" and arguments[0] == "motes"
        for name in arguments[1:]
    ]
    targets["motes"] = Target(MAIN_PATH.parent, linked_names)
    return {
        target.directory: {targets[other].directory for other in collect_dependencies(name, targets) & set(targets)}
        for name, target in targets.items()
    }


def find_target_directory(path, target_directories):
    return next(parent for parent in path.parents if parent in target_directories)


def list_includes(files):
    """Yields each C++ file of kernels/ and src/ with each name that it includes."""
    for path, text in files.items():
        if path.suffix in CPP_SUFFIXES and path.parts[0] in ("src", "kernels"):
            for header_name in re.findall(r'^\s*#\s*include\s*["<]([^">]+)', text, re.MULTILINE):
                yield path, header_name


def list_project_includes(files):
    """Yields each C++ file of kernels/ and src/ with the path of each project file that it includes."""
    for path, header_name in list_includes(files):
        for include_directory in path.parent, Path(), Path("src"):
            header_path = Path(normpath(include_directory / header_name))
            if header_path in files or (ROOT / header_path).is_file():
                yield path, header_path
                break


def find_undeclared_dependencies(files):
    visible_directories = compute_visible_directories(files)
    for path, header_path in list_project_includes(files):
        directory = find_target_directory(path, visible_directories)
        if header_path.parts[0] not in ("src", "kernels"):
            yield f"{path} includes {header_path}, which is outside src/ and kernels/"
        elif find_target_directory(header_path, visible_directories) not in visible_directories[directory]:
            yield f"{path} includes {header_path}, but the target of {directory} does not depend on it"


def find_forbidden_engine_dependencies(files):
    visible_directories = compute_visible_directories(files)
    for directory in (ENGINES_DIRECTORY / name for name in ENGINE_NAMES):
        for dependency in sorted(visible_directories[directory] - ENGINE_DEPENDENCIES - {directory}):
            yield f"{directory} depends on {dependency}"


def find_forbidden_registry_includes(files):
    for path, header_path in list_project_includes(files):
        if header_path.parent == ENGINES_DIRECTORY and path != MAIN_PATH and path.parent != ENGINES_DIRECTORY:
            yield f"{path} includes {header_path}"


def find_src_includes_in_kernels(files):
    for path, header_path in list_project_includes(files):
        if path.is_relative_to(KERNELS_DIRECTORY) and not header_path.is_relative_to(KERNELS_DIRECTORY):
            yield f"{path} includes {header_path}"


def find_display_libraries_in_headless_code(files):
    targets = parse_targets(files)
    target_directories = {MAIN_PATH.parent, *(target.directory for target in targets.values())}
    for name, target in targets.items():
        if target.directory in HEADLESS_DIRECTORIES:
            for library in filter(DISPLAY_LIBRARY_PATTERN.match, sorted(collect_dependencies(name, targets))):
                yield f"{target.directory} links {library}"
    for path, header_name in list_includes(files):
        is_headless = find_target_directory(path, target_directories) in HEADLESS_DIRECTORIES
        if is_headless and DISPLAY_LIBRARY_PATTERN.match(header_name):
            yield f"{path} includes {header_name}"


def find_engine_names_outside_their_directories(files):
    for path, text in files.items():
        if path.parts[0] == "tests" or path == ENGINES_DIRECTORY / "CMakeLists.txt":
            continue
        # Comments, and the code of another engine, may use "forces" and "wells" as ordinary words.
        code = re.sub(r"#.*" if path.suffix in (".txt", ".cmake", ".py", ".toml") else r"//.*", "", text)
        is_engine_file = not set(path.parts).isdisjoint(ENGINE_NAMES)
        for name in ENGINE_NAMES:
            pattern = rf'\b{name}(/|::)|"{name}"' if is_engine_file else rf"\b{name}\b"
            if name not in path.parts and re.search(rf"{pattern}|\bmotes_{name}\b", code, re.IGNORECASE):
                yield f"{path} names the engine {name}"


def list_compiled_sources(cmake_text):
    """Yields the source arguments in `cmake_text`. Each is absolute, or relative to the directory of the caller."""
    for command, arguments in parse_commands(cmake_text):
        if command in ("motes_add_module", "add_library", "add_executable", "target_sources"):
            yield from (argument.replace("${PROJECT_SOURCE_DIR}", str(ROOT)) for argument in arguments)


def find_unlisted_sources(files):
    module_text = "".join(text for path, text in files.items() if path.suffix == ".cmake")
    function_bodies = dict(re.findall(r"^function\((\w+)(.*?)^endfunction", module_text, re.MULTILINE | re.DOTALL))
    listed_paths = set()
    for path, text in files.items():
        if path.name == "CMakeLists.txt":
            called_text = "".join(function_bodies.get(command, "") for command, _ in parse_commands(text))
            listed_paths |= {ROOT / path.parent / source for source in list_compiled_sources(text + called_text)}
    for path in files:
        # cmake/probe.cu only tests nvcc, and belongs to no target.
        if path.suffix in (".cpp", ".cu") and path.parts[0] != "cmake" and ROOT / path not in listed_paths:
            yield f"{path} is not listed in a CMake file"


# Each check, with texts that violate its rule when they are appended to a new or existing file.
VIOLATING_EDITS = {
    find_undeclared_dependencies: [
        ("src/base/new.hpp", '#include "scene/scene.hpp"'),
        ("src/base/new.hpp", '#include "../scene/scene.hpp"'),
        ("src/cli/new.hpp", '#include "gui/session.hpp"'),
        ("src/gui/thread/new.hpp", '#include "gui/session.hpp"'),
        ("src/engines/wells/new.hpp", '#include "simulation/simulation.hpp"'),
        ("src/scene/new.hpp", '#include "tests/support/test_helpers.hpp"'),
    ],
    find_forbidden_engine_dependencies: [
        ("src/engines/wells/CMakeLists.txt", "target_link_libraries(motes_wells PUBLIC motes_scene)"),
        ("src/engine/CMakeLists.txt", "target_link_libraries(motes_engine INTERFACE motes_storage)"),
    ],
    find_forbidden_registry_includes: [("src/gui/new.hpp", '#include "engines/registry.hpp"')],
    find_src_includes_in_kernels: [("kernels/math/new.hpp", '#include "base/error.hpp"')],
    find_display_libraries_in_headless_code: [
        ("src/history/new.hpp", "#include <SDL.h>"),
        ("src/graphics/codecs/new.hpp", "#include <GL/gl.h>"),
        ("src/engines/wells/new.hpp", "#include <imgui.h>"),
        ("src/history/CMakeLists.txt", "target_link_libraries(motes_history PUBLIC motes_render)"),
    ],
    find_engine_names_outside_their_directories: [
        ("src/gui/new.hpp", 'if (name == "planet")'),
        ("src/cli/CMakeLists.txt", "target_link_libraries(motes_cli PUBLIC motes_planet)"),
        ("src/engines/registry.cpp", "planet::create_descriptor();"),
        ("src/engines/wells/new.hpp", '#include "kernels/planet/cell.hpp"'),
    ],
    find_unlisted_sources: [
        ("src/base/options.cpp", ""),
        ("kernels/planet/new.cu", ""),
        ("tests/unit/new_test.cpp", ""),
    ],
}


@pytest.fixture(scope="module")
def source_tree():
    return read_source_tree()


@pytest.mark.parametrize("find_violations", VIOLATING_EDITS)
def test_source_tree_has_no_violations(source_tree, find_violations):
    assert list(find_violations(source_tree)) == []


@pytest.mark.parametrize(
    ("find_violations", "path", "text"),
    [(find_violations, *edit) for find_violations, edits in VIOLATING_EDITS.items() for edit in edits],
)
def test_check_reports_added_violation(source_tree, find_violations, path, text):
    edited_tree = source_tree | {Path(path): source_tree.get(Path(path), "") + f"\n{text}\n"}
    assert set(find_violations(edited_tree)) > set(find_violations(source_tree))
