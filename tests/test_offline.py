"""Runs commands under strace, which sees native libraries and child processes too."""

import os
import re
import subprocess

import cv2
import pytest

import fifthcard
from fifthcard.core.cards import join
from support import COMMAND, TRICK, Stream, photo


@pytest.fixture
def destinations(program, tmp_path):
    def trace(*arguments):
        log = tmp_path / "trace"
        calls = ["-f", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o", log]
        # Libraries keep quiet under pytest and in CI, which would hide what they do for users.
        env = {name: value for name, value in os.environ.items() if not re.match("PYTEST|CI$|YOLO|ULTRA|ORT_", name)}
        result = subprocess.run(
            [program("strace"), *calls, *COMMAND, *arguments], capture_output=True, env=env, check=False
        )
        return result.returncode, set(re.findall(r"sa_family=AF_INET6?, sin6?_port=htons\((\d+)\)", log.read_text()))

    return trace


def test_only_the_named_source_is_contacted(destinations):
    with Stream(lambda _: photo("")) as stream:
        stream.up = False
        assert destinations("watch", stream.url) == (1, {str(stream.port)})


@pytest.mark.slow
def test_watch_read_eval_and_fine_tuning_contact_nothing(destinations, clip, tmp_path):
    photos, model = tmp_path / "photos", tmp_path / "model"
    photos.mkdir()
    cv2.imwrite(str(row := photos / "7H_8S_8C_JD.jpg"), photo(TRICK))
    sizes = ("--tiles", "40", "--detector-samples", "20", "--reader-samples", "256")
    assert destinations("watch", clip, "-o", tmp_path / "out.mp4") == (0, set())
    assert destinations("read", row) == (0, set())
    assert destinations("eval", photos) == (0, set())
    assert destinations("train", "--photos", photos, "-o", model, *sizes) == (0, set())
    assert join(fifthcard.read(row, model=model).cards) == TRICK
