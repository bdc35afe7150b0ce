"""The commands that work on typed cards: decode, encode and rounds."""

import io
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import cast

import click

from fifthcard import api
from fifthcard.cli.options import letters, with_convention
from fifthcard.core import contests, conventions, explanations, trumps
from fifthcard.core.cards import Card, join, parse_cards
from fifthcard.core.conventions import Convention
from fifthcard.core.errors import CardError


def _standard_input() -> str:
    if sys.stdin is None:
        raise CardError("there are no cards, and standard input is closed")
    if sys.stdin.isatty():
        end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        click.echo(f"Reading the contest format; end with {end}. To give cards instead, see --help.", err=True)
    try:
        cast(io.TextIOWrapper, sys.stdin).reconfigure(encoding="utf-8-sig", errors="strict")
        return sys.stdin.read(contests.MAX_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise CardError("the input is not UTF-8 text") from None


def _print(lines: Iterable[str]) -> None:
    click.echo("".join(f"{line}\n" for line in lines), nl=False)


def _typed_or_seen(words: tuple[str, ...], letters: str | None) -> list[Card]:
    """The cards named by the arguments or, if they are one file's name, those in that photo."""
    if len(words) != 1 or not (Path(words[0]).suffix or "/" in words[0]):
        return parse_cards(" ".join(words))
    from fifthcard.vision.trick.reading import doubt_about

    reading = api.read(words[0], Convention(), letters=letters)
    doubt = doubt_about(reading.seen)
    if doubt or not reading.seen:
        raise CardError(f"{words[0]}: {doubt[1] if doubt else 'no cards in view'}")
    click.echo(f"seen: {join(reading.cards)}", err=True)
    return reading.cards


@click.command()
@click.argument("cards", nargs=-1)
@click.option("--explain", is_flag=True, help="Show the steps.")
@with_convention
def decode(cards: tuple[str, ...], explain: bool, convention: Convention) -> None:
    """Name the hidden card for four typed cards.

    Example: fifthcard decode 7H 8S 8C JD

    With no cards, read the contest format from standard input: a count, then a row of four on each line.
    """
    if not cards:
        if explain:
            raise click.UsageError("--explain needs four cards as arguments")
        _print(contests.answer_rows(_standard_input(), convention))
        return
    shown = parse_cards(" ".join(cards))
    hidden = conventions.decode(shown, convention)
    _print([*(explanations.explain(shown, convention) if explain else ()), str(hidden)])


@click.command()
@click.argument("cards", nargs=-1, required=True, metavar="CARDS...|PHOTO")
@click.option("--all", "every", is_flag=True, help="List every legal layout.")
@click.option("--explain", is_flag=True, help="Show the steps.")
@letters
@with_convention
def encode(cards: tuple[str, ...], every: bool, explain: bool, letters: str | None, convention: Convention) -> None:
    """Say which of five cards to hide, and how to order the rest.

    Example: fifthcard encode JD 8S 7H 8C QH
    """
    found = conventions.layouts(_typed_or_seen(cards, letters), convention)
    for layout in found if every else found[:1]:
        steps = explanations.explain_layout(layout, convention) if explain else ()
        _print([*steps, f"{join(layout.shown)} (hide {layout.hidden})"])


@click.command()
@click.argument("cards", nargs=-1, metavar="[CARDS...|PHOTO]")
@click.option("--trump", metavar="SUIT", help="The trump suit of the cards given.")
@letters
def rounds(cards: tuple[str, ...], trump: str | None, letters: str | None) -> None:
    """Pair a trump game's discards back into rounds.

    Example: fifthcard rounds --trump S 3C 9S 4C 6D 3S 7S

    Prints each round as the card led and the card that beat it, or IMPOSSIBLE. With no arguments, read the contest
    format from standard input.
    """
    if bool(cards) != (trump is not None):
        raise click.UsageError("give both --trump and the cards or a photo, or neither to read the contest format")
    if trump is None:
        _print(contests.answer_piles(_standard_input()))
    else:
        _print(contests.round_lines(trumps.rounds(_typed_or_seen(cards, letters), trump)))
