"""Makes what users typed or named safe to print."""

import re

_CREDENTIALS = re.compile(r"(?<![a-z0-9+.-])([a-z][a-z0-9+.-]+:/+)\S*@|(?<!\S)[^\s:]+:\S*@", re.IGNORECASE)
_SECRET_SETTINGS = re.compile(r"(:/\S*?(?:\?|pass(?:word|wd)?=|pwd=))\S*", re.IGNORECASE)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def redacted(text: str) -> str:
    """Without the user name, password and query of any address in it, any of which may be a secret."""
    return _SECRET_SETTINGS.sub(r"\1***", _CREDENTIALS.sub(lambda found: f"{found[1] or ''}***@", text))


def printable(text: str) -> str:
    """One redacted line, with any code that a terminal would obey spelt out."""
    return redacted(_CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text))
