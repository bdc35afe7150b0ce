"""A browser as the camera, with Chromium's stand-in camera playing a clip."""

import contextlib
import itertools
import socket
import ssl
import stat
from urllib.parse import urlsplit

import numpy as np
import pytest
from cryptography import x509
from playwright.sync_api import expect

import fifthcard
from fifthcard.vision.media.pictures import jpeg
from fifthcard.web.camera import MAX_BYTES, Camera
from fifthcard.web.remote import Remote
from support import HIDDEN, TRICK, Watching, dealing, decoded, photo, request, until

LOOPBACK = ("--host", "127.0.0.1", "--no-window")
FRAME = jpeg(photo("", (64, 36)), 80)


@pytest.fixture
def phone(launch, tmp_path):
    """Opens a page whose camera plays ``picture_at(time)`` for so many seconds, again and again."""

    def open_page(url, picture_at, seconds=1, allowed=True):
        encoded, clip = {}, tmp_path / "camera.mjpeg"
        with clip.open("wb") as file:
            for picture in map(picture_at, np.arange(0, seconds, 1 / 30)):
                file.write(encoded.setdefault(id(picture), encoded.get(id(picture)) or jpeg(picture, 90)))
        prompt = "--use-fake-ui-for-media-stream" + ("" if allowed else "=deny")
        browser = launch("--use-fake-device-for-media-stream", prompt, f"--use-file-for-fake-video-capture={clip}")
        page = browser.new_context(
            ignore_https_errors=True, viewport={"width": 390, "height": 740}, has_touch=True
        ).new_page()
        page.goto(url)
        expect.set_options(timeout=30_000)
        return page

    return open_page


def still(names):
    picture = photo(names)
    return lambda _: picture


@pytest.mark.slow
@pytest.mark.parametrize(("source", "scheme"), [("browser", "http"), ("phone", "https")])
def test_from_the_first_card_to_the_reveal(phone, source, scheme, tmp_path):
    with Watching(source, *LOOPBACK, "--port", 0, "-o", tmp_path / "show.mp4") as run:
        url = run.wait_for("camera")["url"]
        assert url.startswith(f"{scheme}://127.0.0.1:")
        assert run.wait_for("hint")["code"] == "camera_awaited"
        page = phone(url, dealing(size=(960, 540), pace=0.8, lead=2)[0], 20)
        assert [run.wait_for("card")["card"] for _ in range(4)] == TRICK.split()
        assert run.wait_for("reveal")["hidden"] == HIDDEN
        assert "Q" not in page.inner_text("body")
        page.tap("#peek")
        expect(page.locator("#hidden")).to_contain_text("Q♥")
        run.process.terminate()
        run.process.wait(30)
        assert ("█" in run.process.stderr.read()) == (source == "phone")
    assert decoded(tmp_path / "show.mp4")[-1][1].shape == (540, 960, 3)


@pytest.mark.slow
def test_it_survives_a_cut_stream_a_lock_a_reload_and_a_restart(phone):
    with socket.create_server(("127.0.0.1", 0)) as free:
        options = ("phone", *LOOPBACK, "--port", free.getsockname()[1])
    with Watching(*options) as run:
        page = phone(url := run.wait_for("camera")["url"], still(TRICK))
        run.wait_for("reveal")

        def comes_back_from(mishap, mend=lambda: None):
            mishap()
            assert run.wait_for("hint")["code"] == "camera_lost"
            mend()
            assert "code" not in run.wait_for("hint")

        comes_back_from(lambda: page.context.set_offline(True), lambda: page.context.set_offline(False))
        comes_back_from(lambda: page.evaluate("track().stop()"))
        comes_back_from(lambda: page.goto("about:blank"), lambda: page.goto(url))
    expect(page.locator("#trouble")).to_contain_text("cannot be reached")
    with Watching(*options) as run:
        assert run.wait_for("camera")["url"] == url
        assert run.wait_for("reveal")["hidden"] == HIDDEN
        expect(page.locator("#trouble")).to_be_hidden()


@pytest.mark.slow
def test_a_hidden_page_goes_on_filming(phone):
    with contextlib.closing(Remote(print, camera := Camera(), port=0)) as remote:
        page = phone(remote.camera_url, still(""))
        frames = filter(None, camera.feed.frames())
        next(frames)
        page.evaluate(
            "Object.defineProperty(document, 'hidden', {value: true}); video.requestVideoFrameCallback = () => {}"
        )
        assert len(list(itertools.islice(frames, 20))) == 20


def test_a_denied_permission_says_what_to_do(phone):
    with contextlib.closing(Remote(print, Camera(), port=0)) as remote:
        page = phone(remote.camera_url, still(""), allowed=False)
        expect(page.locator("#trouble")).to_contain_text("Allow it for this site")
        expect(page.get_by_text("Try again", exact=True)).to_be_visible()


@pytest.mark.slow
def test_the_solo_performer_is_told_which_card_to_hide(phone):
    with Watching("browser", *LOOPBACK, "--port", 0, command="practice") as run:
        page = phone(run.wait_for("camera")["url"], still("JD 8S 7H 8C QH"))
        page.tap("#peek")
        expect(page.locator("#hidden")).to_contain_text("Q♥")
        expect(page.locator("#slots")).to_contain_text("7♥\ufe0e8♠\ufe0e8♣\ufe0eJ♦")


def post(remote, body=FRAME, page="a", captured="", **headers):
    url = remote.camera_url.replace("/camera", "/frame") + f"&page={page}&captured={captured}"
    return request(url, "POST", body, headers).status


def test_one_camera_feeds_at_a_time():
    with contextlib.closing(Remote(print, Camera(), port=0)) as remote:
        assert [post(remote, page=page) for page in "aba"] == [204, 409, 204]
        until(lambda: post(remote, page="b") == 204)


def test_frames_keep_their_capture_times_and_a_turned_phone_is_taken_as_it_is():
    with contextlib.closing(Remote(print, camera := Camera(), port=0)) as remote:
        frames, taken = filter(None, camera.feed.frames()), []
        for captured, size in ((5000, (64, 36)), (5250, (64, 36)), (5300, (36, 64))):
            post(remote, jpeg(photo("", size), 80), captured=captured)
            taken.append(next(frames))
    assert [frame.time for frame in taken] == pytest.approx([0, 0.25, 0.3])
    assert taken[2].pixels.shape == (64, 36, 3)


def test_bad_uploads_are_refused_before_they_are_decoded(monkeypatch):
    monkeypatch.setattr("fifthcard.web.camera.from_jpeg", lambda _: pytest.fail("decoded"))
    with contextlib.closing(Remote(print, Camera(), port=0)) as remote:
        assert post(remote, b"", **{"Content-Length": str(MAX_BYTES + 1)}) == 413
        assert post(remote, jpeg(np.zeros((8, 5000, 3), np.uint8), 50)) == 413
        assert post(remote, b"", **{"Transfer-Encoding": "chunked"}) == 411
        assert [post(remote, body) for body in (b"", b"GIF89a", FRAME[:20])] == [400] * 3
        assert request(remote.camera_url.split("/camera")[0] + "/frame", "POST", FRAME).status == 403


def test_the_certificate_suits_phones_and_is_kept_until_it_is_renewed(cli, clip, tmp_path):
    def serve():
        with contextlib.closing(Remote(print, for_a_phone=True, host="127.0.0.1", port=0)) as remote:
            address = urlsplit(remote.peek_url)
            return address.query, ssl.get_server_certificate((address.hostname, address.port))

    first = serve()
    certificate = x509.load_pem_x509_certificate(first[1].encode())
    names, usage = (extension.value for extension in certificate.extensions)
    assert (list(map(str, names.get_values_for_type(x509.IPAddress))), list(usage)) == (
        ["127.0.0.1"],
        [x509.OID_SERVER_AUTH],
    )
    assert (certificate.not_valid_after_utc - certificate.not_valid_before_utc).days <= 825
    assert (certificate.public_key().key_size, certificate.signature_hash_algorithm.name) == (2048, "sha256")
    assert serve() == first
    private = tmp_path / "data" / "private"
    assert {stat.S_IMODE(path.stat().st_mode) & 0o77 for path in (private, *private.iterdir())} == {0}
    assert cli("watch", clip, "--no-window", "--renew").status == 0
    assert not set(serve()) & set(first)


def test_the_library_gives_the_address_first(monkeypatch):
    monkeypatch.setattr("fifthcard.web.remote._PORT", 0)
    with contextlib.closing(fifthcard.watch("browser")) as events:
        assert request(next(events).url).status == 200


def test_the_source_browser_opens_one_where_there_is_a_desktop(monkeypatch):
    monkeypatch.setattr("fifthcard.web.remote._PORT", 0)
    monkeypatch.setattr("webbrowser.open", (opened := []).append)
    monkeypatch.setenv("DISPLAY", ":9")
    with contextlib.closing(fifthcard.watch("browser")) as events:
        assert [next(events).url] == opened
