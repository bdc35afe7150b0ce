"""The live path for real: a stream served on loopback, a window under Xvfb, and key presses."""

import contextlib
import json
import os
import subprocess
import sys
import time

import cv2
import numpy as np
import PIL.ImageGrab
import pytest

import fifthcard
from fifthcard.core.cards import join
from fifthcard.window import Window
from support import HIDDEN, TRICK, Stream, Watching, dealing, photo, until


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def bare_display(program):
    """An X server."""
    read, write = os.pipe()
    server = [program("Xvfb"), "-displayfd", str(write), "-screen", "0", "1000x700x24", "-nolisten", "tcp", "-noreset"]
    with running(server, pass_fds=[write]), os.fdopen(read) as number:
        os.close(write)
        yield ":" + number.readline().strip()


@pytest.fixture
def display(bare_display, program, tmp_path):
    """One with a window manager."""
    manager = [program("openbox"), "--sm-disable", "--startup", f"touch {tmp_path / 'ready'}"]
    with running(manager, env={"DISPLAY": bare_display, "HOME": str(tmp_path), "PATH": os.defpath}):
        until((tmp_path / "ready").exists)
        yield bare_display


class Screen:
    def __init__(self, display, program):
        self.env, self._xdotool = os.environ | {"DISPLAY": display}, program("xdotool")

    def do(self, *words):
        subprocess.run([self._xdotool, *words], env=self.env, check=True)

    def press(self, *keys):
        self.do("mousemove", "500", "300", "key", "--delay", "150", *keys)

    def grab(self):
        return np.asarray(PIL.ImageGrab.grab(xdisplay=self.env["DISPLAY"]))[..., ::-1].copy()

    def until(self, condition):
        until(lambda: condition(self.grab()))


def baize_at(screen, x, y):
    return screen[y, x, 1] > 90 > screen[y, x, 2]


@pytest.mark.slow
def test_a_live_trick_with_keys(display, program):
    screen, picture_at = Screen(display, program), dealing(size=(960, 540))[0]
    with Stream(lambda _: picture_at(0)) as stream, Watching(stream.url, "--reveal", "cue", env=screen.env) as run:
        screen.until(lambda shown: baize_at(shown, 200, 200))
        for number in range(1, 5):
            time.sleep(0.5)
            stream.show(picture_at(0.1 + number / 2))
            assert run.wait_for("card")["position"] == number
        assert run.wait_for("reveal")["hidden"] == HIDDEN
        assert HIDDEN not in join(fifthcard.read(screen.grab()).cards)
        screen.press("space")
        run.wait_for("cue")
        screen.until(lambda shown: HIDDEN in join(fifthcard.read(shown).cards))
        screen.press("u")
        assert run.wait_for("removed")["position"] == 4
        screen.press("r")
        assert "from the right" in run.wait_for("hint")["reason"]
        assert not screen.grab()[350, :5].any()
        screen.press("f")
        screen.until(lambda shown: shown[350, [1, -2], 1].min() > 90)
        screen.press("f")
        screen.until(lambda shown: not shown[350, :5].any())
        screen.press("n")
        assert run.wait_for("reset")["reason"] == "new trick"
        screen.press("q")
        assert run.process.wait(30) == 0
        assert run.process.stderr.read() == ""


@pytest.mark.slow
def test_a_portrait_show_in_full_screen_with_a_clicker(display, program):
    screen, portrait = Screen(display, program), photo(TRICK, (540, 960))
    with (
        Stream(lambda _: portrait) as stream,
        Watching(stream.url, "--reveal", "cue", "--full-screen", env=screen.env) as run,
    ):
        screen.until(
            lambda shown: (
                baize_at(shown, 306, 0)
                and baize_at(shown, 693, 699)
                and not shown[:, :300].any()
                and not shown[:, 700:].any()
            )
        )
        for key in ("Right", "Next"):
            run.wait_for("reveal")
            screen.press("Left", "Up", "Down", "Prior", "Home", "End", "Escape", "F5", key)
            assert json.loads(run.process.stdout.readline())["event"] == "cue"
            screen.press("t")
        screen.do("search", "--name", "fifthcard", "windowminimize", "%@")
        screen.until(lambda shown: not baize_at(shown, 500, 20))
        stream.show(photo("", (540, 960)))
        assert run.wait_for("reset")
        assert run.process.poll() is None


@pytest.mark.slow
def test_closing_the_window_ends_the_show(display, program):
    screen = Screen(display, program)
    with Stream(lambda _: photo("")) as stream, Watching(stream.url, env=screen.env) as run:
        screen.until(lambda shown: baize_at(shown, 500, 300))
        screen.press("alt+F4")
        assert run.process.wait(30) == 0


@pytest.mark.slow
def test_the_window_is_painted_without_a_window_manager(bare_display, program):
    screen = Screen(bare_display, program)
    with Stream(lambda _: photo("")) as stream, Watching(stream.url, env=screen.env):
        screen.until(lambda shown: baize_at(shown, 200, 200))


def test_minimising_on_macos_does_not_end_the_show(monkeypatch):
    visible = iter([1.0, 0.0, 0.0])
    for name in ("namedWindow", "setWindowTitle", "resizeWindow", "imshow"):
        monkeypatch.setattr(cv2, name, lambda *_: None)
    monkeypatch.setattr(cv2, "waitKeyEx", lambda _: -1)
    monkeypatch.setattr(cv2, "getWindowImageRect", lambda _: (0, 0, 960, 540))
    monkeypatch.setattr(cv2, "getWindowProperty", lambda *_: next(visible))
    monkeypatch.setattr(sys, "platform", "darwin")
    window = Window(print, "")
    for _ in range(3):
        window.show(photo(""))
    assert not window.closed


def test_a_display_that_does_not_answer_is_no_crash(cli, clip, monkeypatch, tmp_path):
    monkeypatch.setenv("DISPLAY", "nonsense")
    result = cli("watch", clip)
    assert (result.status, HIDDEN in result.out, "without a window" in result.err) == (0, True, True)
