import contextlib
import struct

import cv2
import numpy as np
import pytest

import fifthcard
from fifthcard.core.errors import MediaError
from fifthcard.vision.media import containers
from fifthcard.vision.media.sources import open_source
from support import HIDDEN, TRICK, Stream, av, dealing, decoded, photo, write_video

AT_ONCE = (lambda t: photo(TRICK if t > 0.3 else "", (640, 360))), 1.2


def hidden_cards(source):
    return [str(event.hidden) for event in fifthcard.watch(source) if event.event == "reveal"]


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_phone_rotations(tmp_path, degrees):
    path = write_video(tmp_path / "a.mp4", lambda t: np.rot90(AT_ONCE[0](t), -degrees // 90), 1.2, rotation=degrees)
    assert hidden_cards(path) == [HIDDEN]


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_display_matrix_that_mirrors(tmp_path, degrees):
    picture = photo(TRICK, (640, 360))
    coded = np.rot90(picture[:, ::-1], -degrees // 90)
    path = write_video(tmp_path / "a.mp4", lambda _: coded, 1.2, rotation=degrees, mirrored=True)
    with contextlib.closing(open_source(path)) as source:
        assert np.abs(next(source.frames()).pixels.astype(int) - picture).mean() < 5
    assert hidden_cards(path) == [HIDDEN]


def changed(path, change):
    path.write_bytes(change(path.read_bytes()))
    return path


def a_second_longer(data):
    at = data.index(b"\x44\x89\x88") + 3  # Matroska's Duration, a double of milliseconds.
    return data[:at] + struct.pack(">d", struct.unpack_from(">d", data, at)[0] + 1000) + data[at + 8 :]


WHOLE = {
    "aac in a transport stream": ("a.ts", {"sound": "aac"}, bytes),
    "two of those joined": ("a.ts", {"sound": "aac"}, lambda data: 2 * data),
    "hls": ("a.m3u8", {"sound": "aac", "options": {"hls_playlist_type": "vod"}}, bytes),
    "8 kHz mp3": ("a.mkv", {"sound": "libmp3lame", "hertz": 8000}, bytes),
    "longer sound": ("a.mkv", {"sound": "aac", "sounds_for": 9}, bytes),
    "an hour's offset": ("a.mkv", {"sound": "aac", "options": {"output_ts_offset": "3600"}}, bytes),
    "a header that claims a second more": ("a.mkv", {"sound": "aac"}, a_second_longer),
    "constant luminance": ("a.mp4", {"sound": "aac", "tags": {"colorspace": 10}}, bytes),
    "a Latin-1 title": (
        "a.mp4",
        {"sound": "aac", "metadata": {"title": "cafXX"}},
        lambda data: data.replace(b"cafXX", b"caf\xe9s"),
    ),
}


@pytest.mark.parametrize("kind", WHOLE)
def test_whole_videos_are_watched_and_written_with_their_sound(cli, tmp_path, kind):
    name, options, change = WHOLE[kind]
    source = changed(write_video(tmp_path / name, *dealing(hold=2), **options), change)
    result = cli("watch", source, "--no-window", "-o", tmp_path / "out.mp4")
    assert (result.status, result.err, HIDDEN in result.out) == (0, "", True)
    with av.open(str(tmp_path / "out.mp4")) as file:
        assert sum(frame.samples / frame.sample_rate for frame in file.decode(audio=0)) > 3.8


@pytest.mark.parametrize("name", ["a.avi", "a.mkv"])
def test_a_cut_file_is_not_taken_for_a_whole_one(cli, tmp_path, name):
    source = write_video(tmp_path / name, *dealing(hold=3), codec="mjpeg", pixel_format="yuvj420p")
    assert cli("watch", changed(source, lambda data: data[: len(data) * 6 // 10]), "--no-window").refused("cut short")


@pytest.mark.slow
@pytest.mark.parametrize(("transfer", "white"), [(18, 191), (16, 148)], ids=["HLG", "PQ"])
def test_hdr_white_stays_white_in_the_output(cli, tmp_path, transfer, white):
    tags, paper = {"color_trc": transfer, "color_primaries": 9, "colorspace": 9}, np.full((64, 64, 3), white, np.uint8)
    source = write_video(tmp_path / "a.mp4", lambda _: paper, 0.3, pixel_format="yuv420p10le", tags=tags)
    cli("watch", source, "--no-window", "--clean", "-o", tmp_path / "out.mp4")
    assert decoded(tmp_path / "out.mp4")[0][1].min() > 235


def test_a_picture_that_turns_gets_bars_and_one_that_grows_too_large_is_refused(cli, tmp_path, monkeypatch):
    parts = (
        write_video(tmp_path / "part.ts", lambda _, size=size: photo("", size), 1).read_bytes()
        for size in ((320, 180), (360, 640))
    )
    (tmp_path / "a.ts").write_bytes(b"".join(parts))
    cli("watch", tmp_path / "a.ts", "--no-window", "--clean", "-o", tmp_path / "out.mp4")
    last = decoded(tmp_path / "out.mp4")[-1][1]
    assert last[:, :100].max() < 10 < last[:, 115:205].min()
    monkeypatch.setattr(containers, "MAX_SIDE", 500)
    assert cli("watch", tmp_path / "a.ts", "--no-window").refused("too large")


def test_a_song_s_cover_is_no_video(cli, tmp_path):
    with av.open(str(tmp_path / "a.mp3"), "w") as file:
        sound, cover = (
            file.add_stream("libmp3lame", 8000, layout="mono"),
            file.add_stream("png", width=64, height=36, pix_fmt="rgb24"),
        )
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), "s16", "mono")
        silence.sample_rate = 8000
        file.mux(
            [*cover.encode(av.VideoFrame(64, 36, "rgb24")), *cover.encode(), *sound.encode(silence), *sound.encode()]
        )
    assert cli("watch", tmp_path / "a.mp3", "--no-window").refused("holds no video")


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


def test_a_password_is_never_printed(cli):
    with Stream(lambda _: photo("")) as stream:
        stream.up = False
        result = cli("watch", f"http://me:secret@127.0.0.1:{stream.port}/camera")
    assert result.refused("127.0.0.1")
    url = f"http://me:secret@127.0.0.1:{stream.port}/a.jpg"
    others = [("watch", url.removeprefix("http://")), ("read", url, "--json"), ("watch", "a.mp4", url), ("encode", url)]
    for one in (result, *(cli(*arguments) for arguments in others)):
        assert one.status and "secret" not in one.err + one.out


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
