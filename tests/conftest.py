import io
import os
import shutil
import sys
from typing import NamedTuple

import pytest

from fifthcard.__main__ import run
from support import dealing, write_video

# Hide the system's fonts from the renderer, so that a seed gives the same pictures on every computer.
os.environ.update(XDG_DATA_DIRS=os.devnull, XDG_DATA_HOME=os.devnull)


@pytest.fixture(autouse=True)
def private_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("FIFTHCARD_CONFIG", str(tmp_path / "config"))
    monkeypatch.setenv("FIFTHCARD_DATA", str(tmp_path / "data"))
    monkeypatch.delenv("DISPLAY", raising=False)


class Result(NamedTuple):
    status: int
    out: str
    err: str

    def refused(self, cause):
        """Whether the command failed with one line that names the cause."""
        return self.status != 0 and len(self.err.splitlines()) == 1 and cause in self.err


@pytest.fixture
def cli(capsys, monkeypatch):
    def call(*arguments, typed=b""):
        monkeypatch.setattr(
            sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode() if isinstance(typed, str) else typed))
        )
        status = run([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """7H 8S 8C JD dealt into a row, with sound."""
    return write_video(tmp_path_factory.mktemp("clip") / "trick.mp4", *dealing(), sound="aac")


@pytest.fixture
def program():
    """The path of a system program. Without it a test is skipped, except in CI, which installs them all."""

    def find(*names):
        path = next(filter(None, map(shutil.which, names)), None)
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
        return path

    return find


@pytest.fixture
def launch(program):
    """Starts Chromium with more arguments."""
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        quiet = ["--disable-quic", "--disable-sync"]
        yield lambda *arguments: playwright.chromium.launch(executable_path=path, args=[*quiet, *arguments])


@pytest.fixture
def browser(launch):
    return launch()
