"""The live path for real: a stream served on loopback, a window under Xvfb, and key presses."""

import os
import subprocess
import time

import numpy as np
import PIL.ImageGrab
import pytest

import fifthcard
from fifthcard.core.cards import join
from support import HIDDEN, Stream, Watching, dealing


@pytest.fixture
def display(program):
    read, write = os.pipe()
    command = [program("Xvfb"), "-displayfd", str(write), "-screen", "0", "1000x700x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL) as server, os.fdopen(read) as number:
        os.close(write)
        yield ":" + number.readline().strip()
        server.terminate()


def test_a_live_trick_with_keys(display, program):
    env, picture_at = os.environ | {"DISPLAY": display}, dealing(size=(960, 540))[0]

    def press(key):
        subprocess.run([program("xdotool"), "mousemove", "200", "200", "key", key], env=env, check=True)

    def until(condition):
        deadline = time.monotonic() + 60
        while not condition(screen := np.asarray(PIL.ImageGrab.grab(xdisplay=display))[..., ::-1].copy()):
            assert run.process.poll() is None, run.process.stderr.read()
            assert time.monotonic() < deadline
            if not screen.any():  # With no window manager, Qt can miss that its window has been mapped.
                remap = ["search", "--name", "fifthcard:", "windowunmap", "--sync", "%1", "windowmap", "%1"]
                subprocess.run([program("xdotool"), *remap], env=env, check=False, timeout=30)
            time.sleep(1)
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
        press("f")
        press("n")
        assert run.wait_for("reset")["reason"] == "new trick"
        press("q")
        assert run.process.wait(30) == 0
        assert run.process.stderr.read() == ""


def test_a_display_that_does_not_answer_is_no_crash(cli, clip, monkeypatch, tmp_path):
    monkeypatch.setenv("DISPLAY", "nonsense")
    result = cli("watch", clip)
    assert (result.status, HIDDEN in result.out, "without a window" in result.err) == (0, True, True)
