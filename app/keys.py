"""Turns key presses into commands. Swapping and setting a slot take several keys each."""

import time
from collections.abc import Callable

from fifthcard.core.cards import RANKS, SUITS
from fifthcard.vision.trick.commands import Command

_SINGLE = {"u": "undo", "\b": "undo", "n": "new", "r": "reverse", "t": "reread", " ": "cue", "\r": "cue"}
_SINGLE |= {"right": "cue", "page down": "cue"}  # What presentation clickers send.
HELP = "U undo, N new, T table afresh, R reverse, S swap, E enter a card, Space cue, F full screen, Q quit"
_CODES = {  # As OpenCV gives them under X11, Windows and macOS.
    "right": (0xFF53, 0x270000, 0xF703),
    "page down": (0xFF56, 0x220000, 0xF72D),
    "f5": (0xFFC2, 0x740000, 0xF708),
    "escape": (0x1B, 0xFF1B),
    "\b": (0x08, 0x7F, 0xFF08),
    "\r": (0x0A, 0x0D, 0xFF0D, 0xFF8D),
}
_NAMES = {code: name for name, codes in _CODES.items() for code in codes}
_SLOTS = "1234"
_SEQUENCES = {"s": ("swap {} {}", (_SLOTS, _SLOTS)), "e": ("set {} {}{}", (_SLOTS, RANKS.lower() + "1", SUITS.lower()))}
_PATIENCE = 10.0  # Seconds after which a sequence that was begun is forgotten.


def key_name(code: int) -> str | None:
    """The name of a code from ``cv2.waitKeyEx``, or its letter in lower case. None for any other key, or for none."""
    return _NAMES.get(code, chr(code).lower() if ord(" ") <= code <= ord("~") else None)


class Keys:
    """S 2 3 swaps two slots, and E 2 Q H makes slot 2 the queen of hearts. Any other key gives a sequence up."""

    def __init__(self, send: Callable[[Command], None]) -> None:
        self._send, self._typed, self._typed_at = send, "", 0.0

    def take(self, key: str) -> bool:
        """Take a key by its name, and say whether it was used."""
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
