"""Times the web pages, in Chromium on loopback."""

import contextlib
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Page, sync_playwright

import fifthcard
from fifthcard.core.cards import DECK
from fifthcard.vision.media.arrays import Image
from fifthcard.vision.trick.events import Event
from fifthcard.web.audience import AudiencePage
from fifthcard.web.camera import Camera
from fifthcard.web.remote import Remote

_SECONDS, _RATE = 15, 30


@contextlib.contextmanager
def _opened(url: str, *arguments: str) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)
        page = browser.new_page(ignore_https_errors=True)
        page.goto(url)
        yield page


def peek() -> None:
    with contextlib.closing(Remote(print, port=0)) as remote, _opened(remote.peek_url) as page:
        delays = []
        for card in DECK:
            page.evaluate(
                """() => { window.shown = new Promise(done => new MutationObserver(() =>
                document.querySelector('#slots .card') && done(Date.now()))
                .observe(document.querySelector('#slots'), {subtree: true, childList: true})) }"""
            )
            sent = time.time()
            remote.publish(Event("card", 0, card, 1))
            delays.append(page.evaluate("shown") - 1000 * sent)
            remote.publish(Event("reset", 0))
            page.wait_for_selector("#slots .card", state="detached")
    print(f"peek, from event to page: median {median(delays):.1f} ms, worst {max(delays):.1f} ms")


def camera(clip: Path) -> None:
    """The browser shares the cores with the show, which draws its overlay."""
    stand_in = (
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={clip.resolve()}",
    )
    for secure in (False, True):
        source, magician, delays = Camera(), fifthcard.Magician(), []
        remote = Remote(print, source, secure, "127.0.0.1", 0)
        with contextlib.closing(remote), _opened(remote.camera_url, *stand_in):
            for step in magician.run(filter(None, source.feed.frames())):
                assert step.frame and step.frame.captured
                delays.append(1000 * (time.time() - step.frame.captured))
                magician.overlay.draw(step.frame.pixels, step.frame.time, step.view, step.board)
                if step.frame.time > _SECONDS:
                    break
        print(
            f"camera by {'HTTPS' if secure else 'HTTP'}, 720p: {len(delays) / _SECONDS:.1f} frames a second; "
            f"capture to event, median {median(delays):.0f} ms, 95th percentile {quantiles(delays, n=20)[-1]:.0f} ms"
        )


def audience(picture: Image) -> None:
    with contextlib.closing(AudiencePage(0)) as served, _opened(served.url) as page:
        page.evaluate(
            "() => { window.drawn = 0; const own = show; show = response => own(response).then(() => drawn++) }"
        )
        began, busy = time.monotonic(), time.process_time()
        for number in range(_SECONDS * _RATE):
            time.sleep(max(0, began + number / _RATE - time.monotonic()))
            served.show(picture)
        load, drawn = (time.process_time() - busy) / _SECONDS, page.evaluate("drawn")
    print(f"audience's page, 720p: {drawn / _SECONDS:.1f} of {_RATE} frames a second, {load:.0%} of one core to serve")
