"""Nothing is lost, and bad input gets one line."""

import os
import resource
import subprocess

import cv2
import numpy as np
import pytest

from support import COMMAND, TRICK, photo


@pytest.fixture
def here(tmp_path, monkeypatch, clip):
    monkeypatch.chdir(tmp_path)
    for name in ("7H_8S_8C_JD.jpg", "x1.jpg", "x2.jpg"):
        cv2.imwrite(name, photo(TRICK))
    (tmp_path / "clip.mp4").write_bytes(clip.read_bytes())
    return tmp_path


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("read x1.jpg -o out.jpg", "out.jpg"),
        ("read x1.jpg -o .", "x1-cards.jpg"),
        ("watch clip.mp4 --no-window -o out.mp4", "out.mp4"),
        ("practice clip.mp4 --no-window -o out.mp4", "out.mp4"),
        ("eval 7H_8S_8C_JD.jpg --report out.html", "out.html"),
        ("convention --crib out.html", "out.html"),
    ],
)
def test_a_file_is_replaced_only_when_that_is_asked_for(cli, here, command, output, linked):
    precious = here / ("precious" if linked else output)
    precious.write_text("mine")
    if linked:
        (here / output).symlink_to(precious)
    result = cli(*command.split())
    assert result.refused("--overwrite") and not result.out
    assert precious.read_text() == "mine"
    assert cli(*command.split(), "--overwrite").status == 0
    assert precious.stat().st_size > 1000 and (here / output).is_symlink() == linked


def test_a_glob_after_the_option_destroys_no_photo_and_the_demo_no_video(cli, here):
    assert cli("read", "-o", "x1.jpg", "x2.jpg").refused("x1.jpg exists")
    assert cli("demo", "-o", "clip.mp4").refused("clip.mp4 exists")


@pytest.mark.parametrize("playlist", ["#EXTM3U\n#EXTINF:3,\nclip.mp4\n", "ffconcat version 1.0\nfile 'clip.mp4'\n"])
def test_an_input_is_never_replaced_even_behind_a_playlist(cli, here, playlist):
    (here / "list.m3u8").write_text(playlist)
    assert cli("watch", "list.m3u8", "-o", "clip.mp4", "--overwrite").refused("is an input")


def limited(kind, limit, *arguments):
    return subprocess.run(
        [*COMMAND, *arguments],
        capture_output=True,
        text=True,
        check=False,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},  # Python would leave its caches cut short.
        preexec_fn=lambda: resource.setrlimit(kind, (limit, limit)),
    )


def test_a_failed_write_keeps_the_old_picture(here):
    before = sorted((path.name, path.read_bytes()) for path in here.iterdir())
    result = limited(resource.RLIMIT_FSIZE, 10_000, "read", "x1.jpg", "-o", "x2.jpg", "--overwrite")
    assert (result.returncode, result.stderr.count("\n"), "cannot write" in result.stderr) == (1, 1, True)
    assert sorted((path.name, path.read_bytes()) for path in here.iterdir()) == before


@pytest.mark.slow
def test_too_little_memory(here):
    cv2.imwrite("huge.png", np.zeros((14000, 14000), np.uint8))
    result = limited(resource.RLIMIT_DATA, 7 * 10**8, "read", "huge.png")
    assert (result.returncode, result.stderr.count("\n"), "memory" in result.stderr) == (1, 1, True)


def test_saving_a_convention_writes_through_a_link(cli, tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config" / "convention.toml").symlink_to(tmp_path / "dotfile")
    cli("convention", "--save", "-c", "mit")
    assert 'first = "rank"' in (tmp_path / "dotfile").read_text()
    (tmp_path / "dotfile").write_text("a = " + "[" * 5000 + "]" * 5000)
    assert cli("decode", TRICK).refused("convention.toml")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("read x1.jpg -o x.psd", "must end in"),
        ("watch clip.mp4 --no-window --reveal cue", "way to give the cue"),
        ("watch clip.mp4 --no-window --full-screen", "needs the window"),
        ("watch clip.mp4 --no-window --audience-port 1", "needs --audience"),
        ("eval . --art .", "--performances"),
        ("read \x1b[2J.jpg", "\\x1b[2J.jpg"),
    ],
)
def test_one_line_names_the_cause(cli, here, command, cause):
    assert cli(*command.split()).refused(cause)


def test_escape_codes_in_names_and_labels_stay_text(cli, here):
    (here / "x1.jpg").rename(here / "\x1b[2J.jpg")
    (here / "labels.csv").write_text("image,cards,source\nx2.jpg,7H \x1b]0;x,\x1b[31m\n")
    assert all("\\x1b" in out and "\x1b" not in out for out in (cli("read", ".").out, cli("eval", ".").out))


def test_a_library_that_does_not_load(cli, monkeypatch):
    def fail(*_):
        raise ImportError("DLL load failed while importing cv2")

    monkeypatch.setattr("fifthcard.vision.recognition.loading.load_recogniser", fail)
    assert cli("read", "a.jpg").refused("DLL load failed")


def test_closed_input_and_ctrl_c(cli, monkeypatch):
    closed = subprocess.run(["sh", "-c", '"$@" decode <&-', "-", *COMMAND], capture_output=True, text=True, check=False)
    assert (closed.returncode, closed.stderr.count("\n"), "closed" in closed.stderr) == (1, 1, True)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("click.termui.visible_prompt_func", interrupt)
    assert cli("practice").status == 130


def test_contest_input_is_limited_in_characters_and_never_cut(cli, monkeypatch):
    monkeypatch.setattr("fifthcard.core.contests.MAX_CHARACTERS", 120)
    assert cli("decode", typed="7♥ 8♠ 8♣ J♦\n" * 10).out == "QH\n" * 10
    assert cli("decode", typed="7♥ 8♠ 8♣ J♦\n" * 11).refused("too large")
