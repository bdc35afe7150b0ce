"""A computer-vision magician for the Fitch Cheney five-card trick.

>>> import fifthcard
>>> fifthcard.decode("7H 8S 8C JD", "acm")
QH

Importing this package loads no OpenCV: the functions that see do so when first called.
"""

import os

from fifthcard.api import decode, encode, layouts, read, watch
from fifthcard.core.cards import Card
from fifthcard.core.conventions import Convention
from fifthcard.core.errors import FifthcardError
from fifthcard.core.trumps import rounds

# Without this, which must be set before OpenCV loads, Windows takes 20 s to open a camera:
# github.com/opencv/opencv/issues/17687
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")

__all__ = ["Card", "Convention", "FifthcardError", "decode", "encode", "layouts", "read", "rounds", "watch"]
