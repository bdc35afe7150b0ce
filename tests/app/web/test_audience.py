import contextlib
import re
import subprocess

import cv2
import numpy as np
import pytest

import fifthcard
from fifthcard.core.cards import join
from fifthcard.vision.media.pictures import from_jpeg
from fifthcard.web.audience import AudiencePage
from support import COMMAND, HIDDEN, TRICK, Stream, Watching, photo, request, until


def cards_on(page):
    return join(fifthcard.read(cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_COLOR)).cards)


@pytest.mark.slow
def test_a_browser_sees_what_the_window_would_and_no_secret(browser):
    options = ("--no-window", "--clean", "--reveal", "cue", "--peek", "--port", 0, "--audience", "--audience-port", 0)
    with Stream(lambda _: photo(TRICK, height=150)) as stream, Watching(stream.url, *options) as run:
        peek, audience = run.wait_for("peek")["url"], run.wait_for("audience")["url"]
        page = browser.new_page(viewport={"width": 1000, "height": 900})
        page.goto(audience)
        run.wait_for("reveal")
        until(lambda: cards_on(page) == TRICK)
        assert not from_jpeg(page.screenshot(type="jpeg"))[:100].any()
        stolen = peek.split("?")[0] + "{}?" + audience.split("?")[1]
        assert [request(stolen.format(path), how).status for path, how in (("events", "GET"), ("cue", "POST"))] == [
            403
        ] * 2
        request(peek.replace("/?", "/cue?"), "POST")
        until(lambda: HIDDEN in cards_on(page))


def test_the_page_finds_the_program_again_after_a_restart(browser):
    page, port = browser.new_page(), 0
    for name in ("2C", "9H"):
        with contextlib.closing(AudiencePage(port)) as served:
            served.show(photo(name))
            if not port:
                page.goto(served.url)
                port = int(re.search(r":(\d+)/", served.url)[1])
            until(lambda name=name: cards_on(page) == name)


@pytest.mark.slow
def test_with_no_display_the_address_is_offered():
    with (
        Stream(lambda _: photo("2C")) as stream,
        subprocess.Popen([*COMMAND, "watch", stream.url, "--clean"], stderr=subprocess.PIPE, text=True) as process,
    ):
        try:
            url = re.search(r"no display.*(http://127\.0\.0\.1:\S+)", process.stderr.readline())[1]
            assert request(url.split("?")[0] + "frame").status == 403
            frame = until(lambda: request(url.replace("/?", "/frame?")).read())
            assert join(fifthcard.read(from_jpeg(frame)).cards) == "2C"
        finally:
            process.kill()
