import resource
import signal
import subprocess
import time

import cv2
import numpy as np
import pytest

import fifthcard
from fifthcard.core.errors import MediaError
from fifthcard.vision import sources
from fifthcard.vision.sources import open_source, redacted
from support import COMMAND, HIDDEN, TRICK, Stream, Watching, av, dealing, decoded, photo, write_video

AT_ONCE = (lambda t: photo(TRICK if t > 0.3 else "", (640, 360))), 1.2


def hidden_cards(source):
    return [str(event.hidden) for event in fifthcard.watch(source) if event.event == "reveal"]


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_phone_rotations(tmp_path, degrees):
    path = write_video(tmp_path / "a.mp4", lambda t: np.rot90(AT_ONCE[0](t), -degrees // 90), 1.2, rotation=degrees)
    assert hidden_cards(path) == [HIDDEN]


@pytest.mark.parametrize(
    ("name", "size", "options"),
    [
        ("é 卡:1.mov", (640, 360), {"codec": "libx265", "pixel_format": "yuv420p10le"}),
        ("odd.mkv", (641, 363), {"pixel_format": "yuv444p"}),
        ("4k.mp4", (3840, 2160), {"rate": 10}),
        ("slow.mp4", (640, 360), {"rate": 10}),
        ("fast.mp4", (640, 360), {"rate": 60}),
        ("late start.ts", (640, 360), {"times": list(np.arange(0, 3.2, 1 / 15))}),
    ],
)
def test_awkward_files_give_the_same_trick(tmp_path, name, size, options):
    assert hidden_cards(write_video(tmp_path / name, *dealing(size=size), **options)) == [HIDDEN]


@pytest.mark.parametrize("sound", ["aac", "pcm_s16le"])
def test_output_keeps_timing_and_sound(cli, tmp_path, sound):
    times = np.cumsum([0, *np.random.default_rng(7).choice([0.02, 0.05, 0.11], 52)]).tolist()
    source = write_video(
        tmp_path / "in.mov", *dealing(size=(641, 361)), times=times, pixel_format="yuv444p", sound=sound
    )
    assert cli("watch", source, "--no-window", "-o", tmp_path / "out.mp4").status == 0
    frames = decoded(tmp_path / "out.mp4")
    assert [moment for moment, _ in frames] == pytest.approx(times, abs=0.03)
    assert np.abs(frames[0][1][5, 5].astype(int) - (70, 110, 40)).max() < 6
    with av.open(str(tmp_path / "out.mp4")) as file:
        assert [stream.codec_context.name for stream in file.streams] == ["h264", "aac"]
        samples = np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
    assert len(samples) / 48000 == pytest.approx(3.2, abs=0.1)
    assert samples.std() > 0.1


def test_output_plays_in_a_browser(cli, clip, tmp_path, browser):
    cli("watch", clip, "--no-window", "-o", tmp_path / "out.mp4")
    (tmp_path / "page.html").write_text('<video src="out.mp4" muted autoplay></video>')
    page = browser.new_page()
    page.goto((tmp_path / "page.html").as_uri())
    page.wait_for_function("document.querySelector('video').currentTime > 0.3")
    assert page.evaluate("document.querySelector('video').duration") == pytest.approx(3.2, abs=0.15)


def test_a_truncated_file_gives_its_results_and_says_so(cli, tmp_path):
    whole = write_video(tmp_path / "a.mp4", *dealing(hold=6), options={"movflags": "faststart"}).read_bytes()
    (tmp_path / "cut.mp4").write_bytes(whole[: len(whole) * 2 // 3])
    result = cli("watch", tmp_path / "cut.mp4", "--no-window", "-o", tmp_path / "out.mp4")
    assert HIDDEN in result.out
    assert result.refused("cut short")
    assert decoded(tmp_path / "out.mp4")[-1][0] > 3


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_recording_is_playable(tmp_path, stop):
    with Stream(dealing(lead=2)[0]) as stream, Watching(stream.url, "--no-window", "-o", tmp_path / "out.mp4") as run:
        revealed = run.wait_for("reveal")["time"]
        run.process.send_signal(stop)
        assert "Traceback" not in run.process.communicate()[1]
    assert decoded(tmp_path / "out.mp4")[-1][0] > revealed - 1


def test_a_full_disk_leaves_a_playable_file(tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (400, 320, 3), np.uint8)
    source = write_video(tmp_path / "a.mp4", lambda t: np.roll(noise, int(t * t * 999))[:180], 12)

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))

    arguments = ["watch", source, "--no-window", "-o", tmp_path / "out.mp4"]
    result = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, preexec_fn=limit, check=False)
    assert (result.returncode, result.stderr.count("\n"), "cannot write" in result.stderr) == (1, 1, True)
    with av.open(str(tmp_path / "out.mp4")) as file:
        assert len(list(zip(range(10), file.decode(video=0)))) == 10


def test_a_lost_stream_is_retried_with_the_trick_kept():
    picture_at = dealing()[0]
    with Stream(picture_at) as stream, Watching(stream.url, "--no-window") as run:
        stream.picture_at = lambda t: picture_at(min(t - 2, 1.2))
        while run.wait_for("card")["position"] < 2:
            pass
        stream.up = False
        assert "camera lost" in run.wait_for("hint")["reason"]
        stream.show(picture_at(1.7))
        stream.up = True
        assert run.wait_for("card")["position"] == 3
        time.sleep(0.5)
        stream.show(picture_at(3))
        assert run.wait_for("reveal")["hidden"] == HIDDEN


class FakeCamera:
    """Stands in for cv2.VideoCapture; each frame's brightness is its number."""

    def __init__(self, _):
        self.count = 0

    def read(self):
        time.sleep(0.005)
        self.count += 1
        FakeCamera.latest = self.count
        return True, np.full((8, 8, 3), min(self.count, 255), np.uint8)

    def set(self, *_):
        pass

    def release(self):
        pass


def test_a_camera_gives_only_its_newest_frame(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", FakeCamera)
    camera = open_source("0")
    frames = camera.frames()
    next(frames)
    while FakeCamera.latest < 30:
        time.sleep(0.01)
    assert next(frames).pixels[0, 0, 0] >= 29
    camera.close()


def test_a_missing_camera_says_what_to_do_and_nothing_else():
    result = subprocess.run([*COMMAND, "watch", "77"], capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr.count("\n"), "fifthcard cameras" in result.stderr) == (1, 1, True)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://me:p@ss/word@127.0.0.1/live", "rtsp://***@127.0.0.1/live"),
        ("rtsp:/me:secret@127.0.0.1", "rtsp:/***@127.0.0.1"),
        ("http://127.0.0.1/a?user=me&pwd=secret", "http://127.0.0.1/a?***"),
        ("rtsp://127.0.0.1/user=me_password=secret_channel=1", "rtsp://127.0.0.1/user=me_password=***"),
    ],
)
def test_secrets_are_cut_from_urls(url, shown):
    assert redacted(url) == shown


def test_a_password_is_never_printed(cli):
    with Stream(lambda _: photo("")) as stream:
        stream.up = False
        result = cli("watch", f"http://me:secret@127.0.0.1:{stream.port}/camera")
    assert result.refused("127.0.0.1")
    assert "secret" not in result.err + result.out


def test_refusals(cli, clip, tmp_path, monkeypatch):
    picture = cv2.imencode(".png", photo("7H"))[1].tobytes()
    files = {
        "empty.mp4": (b"", "is empty"),
        "a.mp4": (b"junk" * 999, "not a video"),
        "a.png": (picture, "fifthcard read"),
    }
    for name, (content, cause) in (files | {"a.txt": (b"words\n" * 999, "video")}).items():
        (tmp_path / name).write_bytes(content)
        assert cli("watch", tmp_path / name).refused(cause)
    assert cli("watch", tmp_path / "gone.mp4").refused("does not exist")
    (tmp_path / "link.mp4").symlink_to(clip)
    assert cli("watch", clip, "-o", tmp_path / "link.mp4").refused("is an input")
    assert cli("watch", clip, "-o", tmp_path / "out.gif").refused(".mp4")
    monkeypatch.setattr(sources, "MAX_SIDE", 500)
    with pytest.raises(MediaError, match="too large"):
        open_source(clip)


def test_a_local_playlist_cannot_reach_a_server(cli, tmp_path):
    with Stream(lambda _: photo("")) as stream:
        (tmp_path / "a.m3u8").write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{stream.url}.ts\n#EXT-X-ENDLIST\n"
        )
        assert cli("watch", tmp_path / "a.m3u8").status == 1
        assert stream.began is None
