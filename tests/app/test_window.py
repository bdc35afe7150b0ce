"""The live path for real: a stream served on loopback, a window under Xvfb, and key presses."""

import contextlib
import os
import subprocess
import time

import numpy as np
import PIL.ImageGrab
import pytest

import fifthcard
from fifthcard.core.cards import join
from support import HIDDEN, Stream, Watching, dealing


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture
def display(program, tmp_path):
    """An X server with a window manager."""
    read, write = os.pipe()
    server = [program("Xvfb"), "-displayfd", str(write), "-screen", "0", "1000x700x24", "-nolisten", "tcp", "-noreset"]
    manager = [program("openbox"), "--sm-disable", "--startup", f"touch {tmp_path / 'ready'}"]
    with running(server, pass_fds=[write]), os.fdopen(read) as number:
        os.close(write)
        name = ":" + number.readline().strip()
        with running(manager, env={"DISPLAY": name, "HOME": str(tmp_path), "PATH": os.defpath}) as openbox:
            while not (tmp_path / "ready").exists():
                assert openbox.poll() is None
                time.sleep(0.05)
            yield name


@pytest.mark.slow
def test_a_live_trick_with_keys(display, program):
    env, picture_at = os.environ | {"DISPLAY": display}, dealing(size=(960, 540))[0]

    def press(key):
        subprocess.run([program("xdotool"), "mousemove", "200", "200", "key", key], env=env, check=True)

    def until(condition):
        deadline = time.monotonic() + 60
        while not condition(screen := np.asarray(PIL.ImageGrab.grab(xdisplay=display))[..., ::-1].copy()):
            assert run.process.poll() is None, run.process.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(0.2)
        return screen

    with Stream(lambda _: picture_at(0)) as stream, Watching(stream.url, "--reveal", "cue", env=env) as run:
        until(lambda screen: screen[200, 200, 1] > 90 > screen[200, 200, 2])
        for number in range(1, 5):
            time.sleep(0.5)
            stream.show(picture_at(0.1 + number / 2))
            assert run.wait_for("card")["position"] == number
        assert run.wait_for("reveal")["hidden"] == HIDDEN
        assert HIDDEN not in join(fifthcard.read(until(lambda _: True)).cards)
        press("space")
        run.wait_for("cue")
        until(lambda screen: HIDDEN in join(fifthcard.read(screen).cards))
        press("u")
        assert run.wait_for("removed")["position"] == 4
        press("r")
        assert "from the right" in run.wait_for("hint")["reason"]
        assert not until(lambda _: True)[350, :5].any()
        press("f")
        until(lambda screen: screen[350, [1, -2], 1].min() > 90)
        press("f")
        until(lambda screen: not screen[350, :5].any())
        press("n")
        assert run.wait_for("reset")["reason"] == "new trick"
        press("q")
        assert run.process.wait(30) == 0
        assert run.process.stderr.read() == ""


def test_a_display_that_does_not_answer_is_no_crash(cli, clip, monkeypatch, tmp_path):
    monkeypatch.setenv("DISPLAY", "nonsense")
    result = cli("watch", clip)
    assert (result.status, HIDDEN in result.out, "without a window" in result.err) == (0, True, True)
