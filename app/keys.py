"""Turns key presses into commands. Swapping and setting a slot take several keys each."""

import time
from collections.abc import Callable

from fifthcard.core.cards import RANKS, SUITS
from fifthcard.vision.trick.commands import Command

_SINGLE = {"u": "undo", "\b": "undo", "n": "new", "r": "reverse", "t": "reread", " ": "cue", "\r": "cue"}
_SLOTS = "1234"
_SEQUENCES = {"s": ("swap {} {}", (_SLOTS, _SLOTS)), "e": ("set {} {}{}", (_SLOTS, RANKS.lower() + "1", SUITS.lower()))}
_NO_KEY = "\xff"
_PATIENCE = 10.0  # Seconds after which a sequence that was begun is forgotten.


class Keys:
    """S 2 3 swaps two slots, and E 2 Q H makes slot 2 the queen of hearts. Any other key gives a sequence up."""

    def __init__(self, send: Callable[[Command], None]) -> None:
        self._send, self._typed, self._typed_at = send, "", 0.0

    def take(self, key: str) -> bool:
        """Take a key in lower case, and say whether it was used."""
        if key == _NO_KEY:
            return False
        begun = self._typed if time.monotonic() - self._typed_at < _PATIENCE else ""
        self._typed, self._typed_at = "", time.monotonic()
        if begun:
            form, choices = _SEQUENCES[begun[0]]
            if key not in choices[len(begun) - 1]:
                return True
            if len(begun) < len(choices):
                self._typed = begun + key
            else:
                self._send(Command.parse(form.format(*begun[1:], key)))
        elif key in _SEQUENCES:
            self._typed = key
        elif key in _SINGLE:
            self._send(Command.parse(_SINGLE[key]))
        return bool(begun) or key in _SEQUENCES or key in _SINGLE
