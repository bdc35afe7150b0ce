"""The glyphs printed in card corners, and the ranks that they stand for in each language."""

GLYPHS = "A23456789TJQK1BDVRHWТД"
"""Every index glyph, in the order of the reader's outputs. ``T`` is the printed 10.

The last two are the Cyrillic ace and queen. The Cyrillic jack and king look like B and K.
"""

LETTERS = {"english": "AJQK", "german": "ABDK", "french": "1VDR", "polish": "AWDK", "dutch": "ABVH", "russian": "ТBДK"}
"""Ace, jack, queen and king as each language prints them."""


def glyph_of(rank: int, letters: str) -> str:
    """The glyph for a rank from 1 to 13 in a deck with these four letters, such as ``"ABDK"``."""
    return (letters[0] + GLYPHS[1:10] + letters[1:])[rank - 1]


def ranks_of(glyph: str, languages: frozenset[str] = frozenset(LETTERS)) -> set[int]:
    """The ranks that a glyph may stand for: two for a V, none for a letter that these languages lack."""
    if glyph in "A1":  # Decks of every language print the ace either way.
        return {1}
    return {rank for name in languages for rank in range(1, 14) if glyph_of(rank, LETTERS[name]) == glyph}
