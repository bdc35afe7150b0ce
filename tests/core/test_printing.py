import random

import pytest

from fifthcard.core.printing import printable, redacted


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://me:p@ss/word@127.0.0.1/live", "rtsp://***@127.0.0.1/live"),
        ("cannot open bob:secret@127.0.0.1:9/x: no answer", "cannot open ***@127.0.0.1:9/x: no answer"),
        ("line 2: me@work.jpg?", "line 2: me@work.jpg?"),
        ("rtsp:/me:secret@127.0.0.1", "rtsp:/***@127.0.0.1"),
        ("http://127.0.0.1/a?user=me&pwd=secret", "http://127.0.0.1/a?***"),
        ("rtsp://127.0.0.1/user=me_password=secret_channel=1", "rtsp://127.0.0.1/user=me_password=***"),
    ],
)
def test_secrets_are_cut_from_urls(url, shown):
    assert redacted(url) == shown


def test_whatever_is_given_one_harmless_line_comes_out():
    rng = random.Random(1)
    for _ in range(500):
        line = printable("".join(rng.choices("ab é:/@?\n\r\x1b\x9b\x07\u202e", k=rng.randrange(30))))
        assert line.isprintable() and printable(line) == line
