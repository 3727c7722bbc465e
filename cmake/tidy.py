"""Runs clang-tidy on every C++ file of a configured build: tidy.py BUILD_DIRECTORY [FILE_REGEX...]"""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GCC_ONLY_FLAGS = re.compile(r" (-mstringop-strategy=\S+|-fpch-preprocess|-Winvalid-pch)")
PRECOMPILED_HEADER = re.compile(r" -include (\S+cmake_pch\.hxx)")


def read_commands(build_directory: Path) -> dict[Path, str]:
    """Returns each file's compiler and flags. The .cu files only list kernels, whose headers engines also include."""
    commands = {}
    for entry in json.loads((build_directory / "compile_commands.json").read_text()):
        path = Path(entry["file"])
        if path.suffix == ".cpp" and not path.is_relative_to(build_directory):
            commands[path] = GCC_ONLY_FLAGS.sub("", entry["command"].rsplit(" -o ", 1)[0])
    # A build with CUDA omits this file.
    commands.setdefault(ROOT / "src/device/cuda_absent.cpp", commands[ROOT / "src/device/cpu_device.cpp"])
    return commands


def use_clang_headers(commands: dict[Path, str], output_directory: Path) -> None:
    """Replaces each of GCC's precompiled headers in `commands` with one that Clang has compiled."""
    clang_headers: dict[str, Path] = {}
    for path, command in commands.items():
        if (match := PRECOMPILED_HEADER.search(command)) is None:
            continue
        other_flags = PRECOMPILED_HEADER.sub("", command)
        if match[1] not in clang_headers:
            clang_headers[match[1]] = output_directory / f"{len(clang_headers)}.pch"
            # Only the flags that every user of the header shares are kept.
            shared_prefixes = "-std", "-O", "-f", "-pthread", "-DGTEST"
            flags = [flag for flag in shlex.split(other_flags) if flag.startswith(shared_prefixes)]
            arguments = [
                "-w",
                "-fpch-instantiate-templates",
                "-x",
                "c++-header",
                match[1],
                "-o",
                clang_headers[match[1]],
            ]
            subprocess.run(["clang++-22", *flags, *arguments], check=True)
        commands[path] = f"{other_flags} -include-pch {clang_headers[match[1]]}"


def main() -> int:
    commands = read_commands(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as directory:
        use_clang_headers(commands, Path(directory))
        entries = [
            {"directory": directory, "file": str(path), "command": f"{command} -c {path}"}
            for path, command in commands.items()
        ]
        Path(directory, "compile_commands.json").write_text(json.dumps(entries))
        return subprocess.run(["run-clang-tidy-22", "-quiet", "-p", directory, *sys.argv[2:]], check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
