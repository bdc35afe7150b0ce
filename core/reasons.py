"""Why there is no answer, or what to do about the picture: a stable code for programs, and words for people."""

from enum import StrEnum, auto


class Code(StrEnum):
    TOO_DARK = auto()
    TOO_FAR = auto()
    TOO_BLURRED = auto()
    CAMERA_LOST = auto()
    CAMERA_AWAITED = auto()
    IMPOSSIBLE_ROW = auto()
    AMBIGUOUS_LETTER = auto()
    UNREADABLE = auto()
    JOKER = auto()
    MISSED_CARD = auto()
    TOO_FEW_CARDS = auto()
    TOO_MANY_CARDS = auto()
    CARD_TWICE = auto()
    NO_CLEAR_ORDER = auto()
    UNCLEAR_DIRECTION = auto()
    TWO_READINGS = auto()
    ROW_CHANGED = auto()
    MORE_MAY_COME = auto()
    BAD_PICTURE = auto()
    OTHER_READING = auto()
    TRICK_OVER = auto()
    NEW_TRICK = auto()
    CARDS_IGNORED = auto()
    EMPTY_SLOT = auto()
    READING_FROM_LEFT = auto()
    READING_FROM_RIGHT = auto()


NO_PICTURE = (Code.CAMERA_LOST, Code.CAMERA_AWAITED)

# A photo's reasons, and that for a fifth card that differs, name the particular cards instead.
WORDS = {
    Code.TOO_DARK: "too dark: add light",
    Code.TOO_FAR: "too far: bring the cards closer",
    Code.TOO_BLURRED: "too blurred: hold the cards still, a little farther from the lens",
    Code.CAMERA_LOST: "camera lost: trying again",
    Code.CAMERA_AWAITED: "waiting for the camera: open its page",
    Code.IMPOSSIBLE_ROW: "impossible row: it names a card that is showing; check the order and the convention",
    Code.AMBIGUOUS_LETTER: "a V is a jack in French decks and a queen in Dutch ones; give --letters",
    Code.UNREADABLE: "a card could not be read: show it again after the fourth",
    Code.JOKER: "a joker: remove it from the deck, and start again",
    Code.MISSED_CARD: "a card that went by too quickly may have been one of the four: show them again",
    Code.TOO_MANY_CARDS: "more than four cards: clear the view and show four",
    Code.CARD_TWICE: "that card is in another slot",
    Code.NO_CLEAR_ORDER: "no clear order: show the cards one at a time, or together in one row",
    Code.UNCLEAR_DIRECTION: "the row could be read from either end: lay it again, or read the table afresh (T)",
    Code.TWO_READINGS: "the cards can be read in two ways: pause, and show the four again",
    Code.ROW_CHANGED: "the row has changed, so its answer is withdrawn: leave only the four, with their corners clear",
    Code.MORE_MAY_COME: "waiting, in case another card follows",
    Code.TRICK_OVER: "trick over",
    Code.NEW_TRICK: "new trick",
    Code.CARDS_IGNORED: "the cards in view are ignored: read the table afresh (T) to use them",
    Code.EMPTY_SLOT: "there is no card in that slot",
    Code.READING_FROM_LEFT: "rows now read from the left",
    Code.READING_FROM_RIGHT: "rows now read from the right",
}
