"""Tests that the build reports unmet tool requirements, and the reason for disabling CUDA."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
NVCC_ERROR = "nvcc fatal : Value 'c++23' is not defined for option 'std'"


def write_program(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def configure_with_old_nvcc(directory, cuda_mode):
    nvcc = write_program(directory / "nvcc", f'echo "{NVCC_ERROR}" >&2; exit 1')
    options = [f"-DMOTES_CUDA={cuda_mode}", "-DMOTES_PROGRAM=OFF", "-DMOTES_TESTS=OFF"]
    command = ["cmake", "-S", ROOT, "-B", directory / "build", "-G", "Ninja", *options]
    result = subprocess.run(command, env=os.environ | {"CUDACXX": str(nvcc)}, capture_output=True, text=True)
    return result.returncode, " ".join(result.stderr.split())


def test_auto_reports_the_error_of_nvcc_and_builds_it_into_the_program(tmp_path):
    exit_status, errors = configure_with_old_nvcc(tmp_path, "AUTO")
    assert exit_status == 0
    assert "Building for the CPU only" in errors
    assert NVCC_ERROR in errors

    main = '#include "device/cuda_absent.cpp"\n#include <cstdio>\n'
    main += "int main() { std::puts(motes::find_cuda_devices().unavailable_reason.c_str()); }"
    include_options = ["-I", ROOT, "-I", ROOT / "src", "-I", tmp_path / "build/generated"]
    command = ["c++", "-std=c++23", "-static", *include_options, "-x", "c++", "-", "-o", tmp_path / "print_reason"]
    subprocess.run(command, input=main, text=True, check=True)
    assert NVCC_ERROR in subprocess.check_output([tmp_path / "print_reason"], text=True)


@pytest.mark.parametrize(("cuda_mode", "expected_message"), [("ON", NVCC_ERROR), ("maybe", "expected AUTO, ON or OFF")])
def test_configuring_fails_with_the_cause(tmp_path, cuda_mode, expected_message):
    exit_status, errors = configure_with_old_nvcc(tmp_path, cuda_mode)
    assert exit_status != 0
    assert expected_message in errors


@pytest.mark.parametrize(
    ("program", "output", "message"),
    [
        ("c++", "#define _GLIBCXX_RELEASE 12", "needs GCC 16 or newer, but found 12"),
        ("cmake", "cmake version 3.25.1", "needs CMake 4.4 or newer, but found 3.25.1"),
    ],
)
def test_dev_rejects_an_old_tool(tmp_path, monkeypatch, program, output, message):
    write_program(tmp_path / program, f'echo "{output}"')
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    monkeypatch.delenv("CXX", raising=False)
    result = subprocess.run([ROOT / "dev", "build"], capture_output=True, text=True, timeout=60)
    assert result.returncode == 1
    assert message in result.stderr
