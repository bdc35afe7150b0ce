"""The secret page, in Chromium, as a performer would use it."""

import contextlib
import socket
import time
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from fifthcard.core.cards import Card
from fifthcard.core.errors import MediaError
from fifthcard.core.reasons import Code
from fifthcard.vision.media.pictures import from_jpeg
from fifthcard.vision.trick.commands import Command
from fifthcard.vision.trick.events import Event
from fifthcard.web import addresses
from fifthcard.web.remote import Remote
from support import TRICK, Stream, Watching, cards, dealing, photo, request, until

STAND_INS = """window.said = []; speechSynthesis.speak = utterance => said.push(utterance.text);
window.locks = 0; navigator.wakeLock.request = async () => { locks++; throw new Error("needs a tap") }"""
REVEAL = Event("reveal", 0, shown=cards(TRICK), hidden=Card.parse("TH"))


@pytest.fixture
def page(browser):
    expect.set_options(timeout=20_000)
    page = browser.new_context(viewport={"width": 390, "height": 740}, is_mobile=True, has_touch=True).new_page()
    page.add_init_script(STAND_INS)
    return page


@pytest.fixture
def remote(page):
    """A server that the page has open. ``sent`` has the page's commands."""
    sent = []
    with contextlib.closing(Remote(sent.append, port=0)) as server:
        server.sent = sent
        page.goto(server.peek_url)
        expect(page.locator("#status")).to_have_text("Watching")
        yield server


@pytest.mark.slow
def test_a_phone_follows_a_trick_with_a_late_undo_and_a_late_cue(page):
    picture_at, requests = dealing()[0], []
    status, slots, hidden = page.locator("#status"), page.locator("#slots button"), page.locator("#hidden")
    with (
        Stream(lambda _: picture_at(0)) as stream,
        Watching(stream.url, "--no-window", "--peek", "--port", "0", "--reveal", "cue") as run,
    ):
        page.on("request", lambda sent: requests.append(sent.url))
        page.goto(url := run.wait_for("peek")["url"])
        expect(status).to_have_text("Watching")
        page.tap("#speech")
        for number, text in enumerate(["7♥", "8♠", "8♣", "J♦"]):
            time.sleep(0.5)
            stream.show(picture_at(0.6 + number / 2))
            expect(slots.nth(number)).to_contain_text(text)
        expect(status).to_contain_text("Ready")
        expect(hidden).to_contain_text("Q♥")
        assert page.evaluate("said.at(-1)") == "queen of hearts"

        page.context.set_offline(True)
        page.evaluate("stream.close()")  # Silence, as when a phone leaves the network.
        expect(status).to_have_text("Connection lost")
        expect(hidden).to_have_text("")
        page.context.set_offline(False)
        expect(hidden).to_contain_text("Q♥")

        stream.show(photo("", (640, 360)))
        run.wait_for("reset")
        page.tap("#cue")
        expect(status).to_have_text("Revealed: the audience sees it")
        stream.up = False
        expect(status).to_have_text("Camera lost")
        expect(hidden).to_have_text("")
        page.tap("#undo")
        expect(slots).to_contain_text(["7♥", "8♠", "8♣", "4"])
        expect(slots.first).to_be_visible()
        assert {urlsplit(sent).netloc for sent in requests} == {urlsplit(url).netloc}


@pytest.mark.parametrize("size", [(390, 740), (320, 568), (750, 342), (802, 293)])
def test_everything_fits_the_screen(page, remote, size):
    page.set_viewport_size(dict(zip(("width", "height"), size)))
    remote.publish(REVEAL)
    expect(page.locator("#hidden")).to_contain_text("10♥")
    panel, text = (page.locator(part).bounding_box() for part in ("#hidden", "#hidden span"))
    assert 90 < text["height"] < panel["height"] and text["width"] < panel["width"]
    for box in (panel, *(button.bounding_box() for button in page.locator("nav button, #slots button").all())):
        assert box["height"] >= 40 and box["x"] + box["width"] <= size[0] and box["y"] + box["height"] <= size[1]


def test_a_reload_keeps_the_dark_mode_and_speech_and_never_flashes(page, remote):
    page.tap("#discreet")
    page.tap("#speech")
    remote.publish(REVEAL)
    page.add_init_script(
        """new MutationObserver(() => {
            if (document.querySelector("main")) window.first ??= getComputedStyle(document.body).backgroundColor
        }).observe(document, {subtree: true, childList: true})"""
    )
    page.reload()
    until(lambda: page.evaluate("said.at(-1)") == "ten of hearts")
    assert page.evaluate("first") == "rgb(0, 0, 0)"
    assert from_jpeg(page.screenshot(type="jpeg")).max() < 110


def test_the_page_finds_a_restarted_program_and_forgets_the_old_card(page):
    with contextlib.closing(Remote(print, port=0)) as first:
        page.goto(first.peek_url)
        first.publish(REVEAL)
        expect(page.locator("#hidden")).to_contain_text("10♥")
    expect(page.locator("#status")).to_have_text("Connection lost")
    with contextlib.closing(Remote(print, port=urlsplit(first.peek_url).port)):
        expect(page.locator("#status")).to_have_text("Watching")
        expect(page.locator("#hidden")).to_have_text("")
        assert page.goto(first.peek_url + "0").status == 403
        assert from_jpeg(page.screenshot(type="jpeg")).mean() < 10


def test_a_guess_and_an_old_card_do_not_look_like_the_answer(page, remote):
    hidden = page.locator("#hidden")
    remote.publish(Event("likely", 0, shown=cards(TRICK), hidden=REVEAL.hidden))
    expect(hidden).to_have_text("10♥\ufe0e?")
    expect(hidden).to_have_css("outline-style", "dashed")
    remote.publish(REVEAL)
    expect(hidden).to_have_css("opacity", "1")
    remote.publish(Event("reset", 0, hidden=REVEAL.hidden))
    expect(hidden).to_have_css("opacity", "0.3")
    expect(page.locator("#status")).to_contain_text("Last trick")


def test_the_words_are_for_a_person(page, remote):
    remote.publish(REVEAL)
    remote.publish(Event("differs", 0, card=Card.parse("TC"), hidden=REVEAL.hidden))
    expect(page.locator("#notes")).to_have_text("The card shown is 10♣\ufe0e, not 10♥\ufe0e")
    remote.publish(Event("reset", 0, reason="new trick", code=Code.NEW_TRICK))
    expect(page.locator("#notes")).to_have_text("New trick")


def test_a_slip_is_mended_with_taps_and_a_double_tap_counts_once(page, remote):
    remote.publish(REVEAL)
    slots = page.locator("#slots button")
    expect(slots.first).to_contain_text("7♥")
    page.evaluate("undo.click(); undo.click()")
    for button in (slots.nth(1), slots.nth(2), slots.nth(3), *(page.locator(f"#picker [value={key}]") for key in "TS")):
        button.tap()
    page.tap("#reverse")
    page.tap("#reread")
    until(lambda: len(remote.sent) >= 5)
    assert remote.sent == list(map(Command.parse, ["undo", "swap 2 3", "set 4 TS", "reverse", "reread"]))


def test_a_tap_asks_again_to_keep_the_screen_awake(page, remote):
    page.tap("#status")
    assert page.evaluate("locks") == 2


def test_without_the_token_there_is_nothing():
    sent = []
    with contextlib.closing(Remote(sent.append, port=0)) as server:
        base, token = server.peek_url.split("/?")
        assert base.startswith("http://127.0.0.1:")
        for method, path in [("GET", "/"), ("GET", "/events"), ("POST", "/undo"), ("GET", "/other")]:
            for query in ("", "token=", token[:-1], "token=%C3%A9"):
                response = request(f"{base}{path}?{query}", method)
                assert (response.status, b"out of date" in response.read()) == (403, True)
        assert request(f"{base}/quit?{token}", "POST").status == 404
        assert request(f"{base}/undo?{token}", "POST").status == 204
    assert sent == [Command("undo")]


def test_a_client_that_never_reads_holds_nobody_up():
    with contextlib.closing(Remote(print, port=0)) as server:
        events = server.peek_url.replace("/?", "/events?")
        stalled = request(events)
        for number in range(300):
            server.publish(Event("hint", 0, reason=f"{number} " + "x" * 100_000))
            time.sleep(0.001)
        server.publish(Event("hint", 0, reason="last"))
        assert b'"last"' in request(events).readline()
        stalled.close()


def test_bad_addresses_are_named(cli, clip):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert cli("watch", clip, "--peek", "--port", taken.getsockname()[1]).refused("port")
    assert cli("watch", clip, "--peek", "--host", "laptop").refused("--host")
    assert cli("watch", clip, "--peek", "--host", "0.0.0.0").refused("one address")
    assert cli("watch", clip, "--port", "8000").refused("need a page")


@pytest.mark.parametrize(
    ("adapters", "reachable"),
    [
        ({"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "192.168.1.5"}, "192.168.1.5"),
        ({"vboxnet0": "192.168.56.1", "virbr0": "192.168.122.1", "en0": "172.20.10.2"}, "172.20.10.2"),
        ({"Ethernet 3": "192.168.56.1", "Wi-Fi": "10.1.2.3"}, "10.1.2.3"),
        ({"utun3": "10.8.0.6", "eth0": "172.20.10.4"}, "172.20.10.4"),
        ({"lo": "127.0.0.1", "docker0": "172.17.0.1"}, None),
    ],
)
def test_the_address_that_a_phone_can_reach_is_chosen(monkeypatch, adapters, reachable):
    found = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=("::1", 0, 0)), SimpleNamespace(ip=address)])
        for name, address in adapters.items()
    ]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: found)
    with contextlib.nullcontext() if reachable else pytest.raises(MediaError, match="no local network"):
        assert addresses.lan_address() == reachable
