"""The input and output formats of the two programming contests."""

from collections.abc import Iterator

from fifthcard.core.cards import Card, distinct, parse_suit
from fifthcard.core.conventions import Convention, decode
from fifthcard.core.errors import CardError, FifthcardError
from fifthcard.core.trumps import rounds

MAX_CHARACTERS = 20_000_000


def _lines(text: str) -> list[tuple[int, str]]:
    """The lines that hold something, with their numbers."""
    if len(text) > MAX_CHARACTERS:
        raise CardError(f"the input is too large: the limit is {MAX_CHARACTERS // 10**6} million characters")
    lines = [(number, bare) for number, line in enumerate(text.splitlines(), 1) if (bare := line.strip(" \t,;\xa0"))]
    if not lines:
        raise CardError("the input is empty")
    return lines


def _count(line: str) -> int | None:
    return int(line) if line.isdecimal() and len(line) < 10 else None


def answer_rows(text: str, convention: Convention) -> Iterator[str]:
    """One hidden card for each row of four, with the ace as ``1``. The first line's count may be left out."""
    lines = _lines(text)
    if (count := _count(lines[0][1])) is not None:
        first, *lines = lines
        if count != len(lines):
            raise CardError(f"line {first[0]} announces {count} rows, but {len(lines)} follow")
    for number, line in lines:
        try:
            yield str(decode(line, convention)).replace("A", "1")
        except FifthcardError as error:
            raise type(error)(f"line {number}: {error}") from None


def round_lines(pairs: list[tuple[Card, Card]] | None) -> list[str]:
    return ["IMPOSSIBLE"] if pairs is None else [f"{led} {beater}" for led, beater in pairs]


def answer_piles(text: str) -> Iterator[str]:
    """The rounds of each case: a count of cases, then for each a count of rounds, the trump suit and the pile."""
    (number, first), *lines = _lines(text)
    if (cases := _count(first)) is None:
        raise CardError(f"line {number}: expected the number of cases, got {first[:40]!r}")
    if len(lines) != 3 * cases:
        raise CardError(f"line {number} announces {cases} cases of three lines, but {len(lines)} lines follow")
    for size, trump, pile in zip(lines[::3], lines[1::3], lines[2::3]):
        try:
            number = size[0]
            if (count := _count(size[1])) is None:
                raise CardError(f"expected the number of rounds, got {size[1][:40]!r}")
            number = trump[0]
            suit = parse_suit(trump[1])
            number = pile[0]
            yield from round_lines(rounds(distinct(pile[1], 2 * count), suit))
        except CardError as error:
            raise CardError(f"line {number}: {error}") from None
