import resource
import signal
import subprocess

import numpy as np
import pytest

from support import COMMAND, Stream, Watching, av, dealing, decoded, write_video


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


@pytest.mark.slow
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
