import os
import subprocess

import pytest
from driver import Window


@pytest.fixture(autouse=True)
def isolate_environment(tmp_path, monkeypatch):
    """Runs each test in an empty directory, with no display unless it uses the `display` fixture."""
    monkeypatch.chdir(tmp_path)
    for name in "DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR":
        monkeypatch.delenv(name, raising=False)
    for kind in "config", "data", "state":
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(tmp_path / "home" / kind))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path.parent / "cache"))


@pytest.fixture
def display(monkeypatch):
    """Starts Xvfb, sets DISPLAY, and yields the server process."""
    read_fd, write_fd = os.pipe()
    command = ["Xvfb", "-displayfd", str(write_fd), "-screen", "0", "1200x920x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[write_fd], stderr=subprocess.DEVNULL) as server:
        os.close(write_fd)
        with os.fdopen(read_fd) as pipe:
            monkeypatch.setenv("DISPLAY", ":" + pipe.readline().strip())
        yield server
        server.terminate()


@pytest.fixture
def open_window(display):
    windows = []

    def create_window(*arguments, **options):
        windows.append(Window(*arguments, **options))
        windows[-1].attach()
        return windows[-1]

    yield create_window
    for window in windows:
        window.process.kill()
        window.process.wait()
