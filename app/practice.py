"""Drills the magician's and the assistant's part in the terminal."""

import random
import time
from collections.abc import Iterable, Sequence
from statistics import median

import click

from fifthcard.core.cards import DECK, SUIT_SYMBOLS, Card, distinct
from fifthcard.core.conventions import Convention, layouts, steps_between
from fifthcard.core.errors import CardError
from fifthcard.core.explanations import ORDINALS, explain


def ask(question: str) -> str | None:
    """A line from the user, or None once they quit or their input ends."""
    try:
        answer = str(click.prompt(question, prompt_suffix=" ")).strip()
    except click.Abort as stop:
        if isinstance(stop.__context__, KeyboardInterrupt):
            raise
        click.echo()
        return None
    return None if answer.lower() in ("q", "quit", "exit") else answer


def coloured(cards: Iterable[Card]) -> str:
    styled = (
        click.style(f" {card.numeral}{SUIT_SYMBOLS[card.suit]} ", "red" if card.red else "black", "bright_white")
        for card in cards
    )
    return " ".join(styled)


def _ask_cards(question: str, count: int, among: Sequence[Card] = DECK) -> list[Card] | None:
    """Ask until the answer is that many cards. A slip of the keys is no mistake."""
    while (answer := ask(question)) is not None:
        try:
            cards = distinct(answer, count)
            if stranger := next((card for card in cards if card not in among), None):
                raise CardError(f"{stranger} is not in the hand")
        except CardError as error:
            click.echo(f"  {error}")
        else:
            return cards
    return None


def fault_in(row: Sequence[Card], hand: Sequence[Card], convention: Convention) -> list[str]:
    """What is wrong with an assistant's row; nothing if it is any legal layout of the hand."""
    hidden = next(card for card in hand if card not in row)
    if convention.named(row) == hidden:
        return []
    key, pattern = convention.split(row)
    steps, slot = steps_between(key, hidden), ORDINALS[convention.key_slot(row)]
    if not steps:
        fault = f"The key is the {slot} card, {key}, and must share its suit with the hidden {hidden}."
    elif steps > 6:
        fault = f"{hidden} is {steps} steps after {key}, and six is the most: hide {key} instead."
    else:
        fault = f"{hidden} is {steps} after {key}, which needs {convention.table[steps - 1]}; yours is {pattern}."
    legal = (f"Legal: show {coloured(shown)} and hide {coloured([card])}" for shown, card in layouts(hand, convention))
    return [fault, f"The magician would name {convention.named(row)}.", *legal]


def _round(role: str, convention: Convention, deal: random.Random) -> list[str] | None:
    """Ask one question. Returns the explanation of a mistake, nothing for a right answer, or None to stop."""
    hand = deal.sample(DECK, 5)
    if role == "assistant":
        row = _ask_cards(f"Assistant: you hold {coloured(hand)}. Which four, in order?", 4, hand)
        return None if row is None else fault_in(row, hand, convention)
    shown, hidden = deal.choice(layouts(hand, convention))
    answer = _ask_cards(f"Magician: you see {coloured(shown)}. Which card is hidden?", 1)
    return None if answer is None else [] if answer == [hidden] else explain(shown, convention)[1:]


def drill(convention: Convention, role: str, rounds: int, deal: random.Random) -> None:
    click.echo(f"Convention: {convention.name}. Type cards like 7H or 10S, and q to stop.")
    right, times = 0, []
    for number in range(rounds):
        start = time.monotonic()
        mistake = _round(("magician", "assistant")[number % 2] if role == "both" else role, convention, deal)
        if mistake is None:
            break
        times.append(time.monotonic() - start)
        right += not mistake
        click.secho(f"  {'Wrong' if mistake else 'Right'}, in {times[-1]:.1f} s.", fg="red" if mistake else "green")
        click.echo("".join(f"  {line}\n" for line in mistake))
    if times:
        click.echo(f"{right} of {len(times)} right; median time {median(times):.1f} s.")
