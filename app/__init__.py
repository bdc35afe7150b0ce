"""A computer-vision magician for the Fitch Cheney five-card trick.

>>> import fifthcard
>>> fifthcard.decode("7H 8S 8C JD", "acm")
QH

Importing this package loads no OpenCV: the functions that see do so when first called.
"""

from fifthcard.api import decode, encode, layouts, read, watch
from fifthcard.core.cards import Card
from fifthcard.core.conventions import Convention
from fifthcard.core.errors import FifthcardError
from fifthcard.core.trumps import rounds

__all__ = ["Card", "Convention", "FifthcardError", "decode", "encode", "layouts", "read", "rounds", "watch"]
