import contextlib
import socket
import time
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from fifthcard.core.errors import MediaError
from fifthcard.vision.trick.commands import Command
from fifthcard.vision.trick.events import Event
from fifthcard.web import peek
from fifthcard.web.peek import PeekServer
from support import Stream, Watching, dealing, request

SPEECH = "window.said = []; speechSynthesis.speak = utterance => said.push(utterance.text)"


@pytest.mark.slow
def test_a_phone_follows_a_trick(browser):
    expect.set_options(timeout=20_000)
    picture_at = dealing()[0]
    with (
        Stream(lambda _: picture_at(0)) as stream,
        Watching(stream.url, "--no-window", "--peek", "--port", "0", "--reveal", "cue") as run,
    ):
        url, requests = run.wait_for("peek")["url"], []
        context = browser.new_context(viewport={"width": 390, "height": 740}, is_mobile=True, has_touch=True)
        page = context.new_page()
        page.add_init_script(SPEECH)
        page.on("request", lambda sent: requests.append(sent.url))
        page.goto(url)
        status, slots, hidden = page.locator("#status"), page.locator("#slots div"), page.locator("#hidden")
        expect(status).to_have_text("Watching")
        page.tap("#speech")
        for number, text in enumerate(["7♥", "8♠", "8♣", "J♦"]):
            time.sleep(0.5)
            stream.show(picture_at(0.6 + number / 2))
            expect(slots.nth(number)).to_contain_text(text)
        expect(hidden).to_contain_text("Q♥")
        expect(status).to_contain_text("Ready")
        assert hidden.bounding_box()["height"] > 300
        assert page.evaluate("[said.at(-1), document.documentElement.scrollWidth]") == ["queen of hearts", 390]

        context.set_offline(True)
        page.evaluate("stream.close()")  # Silence, as when a phone leaves the network.
        expect(status).to_have_text("Connection lost")
        expect(hidden).to_be_hidden()
        context.set_offline(False)
        expect(hidden).to_contain_text("Q♥")

        stream.up = False
        expect(status).to_have_text("Camera lost")
        expect(hidden).to_be_hidden()
        stream.up = True
        page.tap("#cue")
        expect(status).to_have_text("Revealed: the audience sees it")
        page.tap("#discreet")
        expect(page.locator("body")).to_have_css("background-color", "rgb(0, 0, 0)")
        page.tap("#undo")
        expect(slots.nth(3)).to_have_text("4")
        expect(hidden).to_have_text("")
        page.tap("#new")
        expect(slots.nth(0)).to_have_text("1")
        assert {urlsplit(sent).netloc for sent in requests} == {urlsplit(url).netloc}


def test_without_the_token_there_is_nothing():
    sent = []
    with contextlib.closing(PeekServer(sent.append, port=0)) as server:
        base, token = server.url.split("/?")
        assert base.startswith("http://127.0.0.1:")
        for method, path in [("GET", "/"), ("GET", "/events"), ("POST", "/undo"), ("GET", "/other")]:
            for query in ("", "token=", token[:-1], "token=%C3%A9"):
                response = request(f"{base}{path}?{query}", method)
                assert (response.status, b"out of date" in response.read()) == (403, True)
        assert request(f"{base}/quit?{token}", "POST").status == 404
        assert request(f"{base}/undo?{token}", "POST").status == 204
        assert request(f"{base}/set-2-7H?{token}", "POST").status == 204
    assert sent == [Command("undo"), Command.parse("set 2 7H")]


def test_a_client_that_never_reads_holds_nobody_up():
    with contextlib.closing(PeekServer(print, port=0)) as server:
        events = server.url.replace("/?", "/events?")
        stalled = request(events)
        for number in range(300):
            server.publish(Event("hint", 0, reason=f"{number} " + "x" * 100_000))
            time.sleep(0.001)
        server.publish(Event("hint", 0, reason="last"))
        assert b'"last"' in request(events).readline()
        stalled.close()


def test_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(MediaError, match="port"):
        PeekServer(print, port=taken.getsockname()[1])


def test_the_home_network_is_preferred(monkeypatch):
    def adapters(*addresses):
        return lambda: [SimpleNamespace(ips=[SimpleNamespace(ip=address)]) for address in addresses]

    monkeypatch.setattr(peek.ifaddr, "get_adapters", adapters("127.0.0.1", "172.17.0.1", ("::1", 0, 0), "192.168.1.5"))
    assert peek.lan_address() == "192.168.1.5"
    monkeypatch.setattr(peek.ifaddr, "get_adapters", adapters("127.0.0.1"))
    with pytest.raises(MediaError, match="no local network"):
        peek.lan_address()
