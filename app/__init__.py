"""A computer-vision magician for the Fitch Cheney five-card trick.

>>> import fifthcard
>>> fifthcard.decode("7H 8S 8C JD", "acm")
QH

Importing this package loads no OpenCV: the functions that see do so when first called.
"""

import os
from typing import TYPE_CHECKING

from fifthcard.api import decode, encode, layouts, read, watch
from fifthcard.core.cards import DECK, Card
from fifthcard.core.conventions import Convention
from fifthcard.core.errors import FifthcardError
from fifthcard.core.trumps import rounds

if TYPE_CHECKING:
    from fifthcard.magician import Magician

# Without this, which must be set before OpenCV loads, Windows takes 20 s to open a camera:
# github.com/opencv/opencv/issues/17687
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")

__all__ = [
    "DECK",
    "Card",
    "Convention",
    "FifthcardError",
    "Magician",
    "decode",
    "encode",
    "layouts",
    "read",
    "rounds",
    "watch",
]


def __getattr__(name: str) -> object:
    if name != "Magician":
        raise AttributeError(f"module 'fifthcard' has no attribute {name!r}")
    from fifthcard.magician import Magician

    return Magician
