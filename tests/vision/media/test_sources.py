import cv2
import numpy as np
import pytest

import fifthcard
from fifthcard.core.errors import MediaError
from fifthcard.vision.media import containers
from fifthcard.vision.media.containers import redacted
from fifthcard.vision.media.sources import open_source
from support import HIDDEN, TRICK, Stream, dealing, decoded, photo, write_video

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
    ],
)
def test_awkward_files_give_the_same_trick(tmp_path, name, size, options):
    assert hidden_cards(write_video(tmp_path / name, *dealing(size=size), **options)) == [HIDDEN]


def test_time_counts_from_the_first_frame_of_a_file_that_starts_late(tmp_path):
    picture_at, duration = dealing()
    path = write_video(
        tmp_path / "a.ts", lambda t: picture_at(t - 90), 0, times=list(90 + np.arange(0, duration, 1 / 15))
    )
    assert decoded(path)[0][0] >= 90
    (reveal,) = (event for event in fifthcard.watch(path) if event.event == "reveal")
    assert (str(reveal.hidden), 2 < reveal.time < duration) == (HIDDEN, True)


def test_a_truncated_file_gives_its_results_and_says_so(cli, tmp_path):
    whole = write_video(tmp_path / "a.mp4", *dealing(hold=6), options={"movflags": "faststart"}).read_bytes()
    (tmp_path / "cut.mp4").write_bytes(whole[: len(whole) * 2 // 3])
    result = cli("watch", tmp_path / "cut.mp4", "--no-window", "-o", tmp_path / "out.mp4")
    assert HIDDEN in result.out
    assert result.refused("cut short")
    assert decoded(tmp_path / "out.mp4")[-1][0] > 3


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
    monkeypatch.setattr(containers, "MAX_SIDE", 500)
    with pytest.raises(MediaError, match="too large"):
        open_source(clip)


def test_a_local_playlist_cannot_reach_a_server(cli, tmp_path):
    with Stream(lambda _: photo("")) as stream:
        (tmp_path / "a.m3u8").write_text(
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{stream.url}.ts\n#EXT-X-ENDLIST\n"
        )
        assert cli("watch", tmp_path / "a.m3u8").status == 1
        assert stream.began is None
