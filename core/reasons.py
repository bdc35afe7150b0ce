"""Why there is no answer, or what to do about the picture: a stable code for programs, and words for people."""

from enum import StrEnum, auto


class Code(StrEnum):
    TOO_DARK = auto()
    TOO_FAR = auto()
    TOO_BLURRED = auto()
    CAMERA_LOST = auto()
    IMPOSSIBLE_ROW = auto()
    AMBIGUOUS_LETTER = auto()


WORDS = {
    Code.TOO_DARK: "too dark: add light",
    Code.TOO_FAR: "too far: bring the cards closer",
    Code.TOO_BLURRED: "too blurred: hold the cards still, a little farther from the lens",
    Code.CAMERA_LOST: "camera lost: trying again",
    Code.IMPOSSIBLE_ROW: "impossible row: it names a card that is showing; check the order and the convention",
    Code.AMBIGUOUS_LETTER: "a V is a jack in French decks and a queen in Dutch ones; give --letters",
}
