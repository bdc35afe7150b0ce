"""The commands that teach: convention and practice."""

import random
from pathlib import Path
from typing import Any

import click

from fifthcard.cli.looking import outputs, stage
from fifthcard.cli.options import PATH, choice, seeing, with_convention, with_pages
from fifthcard.cli.outputs import check_page, claim, overwrite, write_page
from fifthcard.core.cards import Card, distinct, join, parse_cards
from fifthcard.core.conventions import PRESETS, Convention, Layout
from fifthcard.core.errors import CardError, ConventionError
from fifthcard.core.explanations import crib, summary
from fifthcard.core.printing import printable
from fifthcard.settings import PageOptions, save_convention


def _examples(words: tuple[str, ...]) -> list[Layout]:
    cards = parse_cards(" ".join(words).translate(str.maketrans("=>:", "   ")))
    if len(cards) % 5:
        raise CardError(f"an example is five cards, the four shown and then the hidden one; got {len(cards)} cards")
    hands = [distinct(cards[at : at + 5]) for at in range(0, len(cards), 5)]
    return [Layout(tuple(hand[:4]), hand[4]) for hand in hands]


def _find(examples: list[Layout]) -> Convention:
    from fifthcard.core.search import Search
    from fifthcard.practice import ask

    search = Search()
    for example in examples:
        search.add(example)
    while (found := search.found) is None:
        row, presets = search.question(), search.presets
        among = f", among them {' and '.join(presets)}; type a preset's name to take it" if presets else ""
        click.echo(f"{search.count:,} conventions fit{among}.")
        answer = ask(f"Which card is hidden when your assistant shows {join(row)}?")
        if answer is None:
            raise ConventionError("nothing was saved: answer the questions, or give more examples")
        if answer.lower() in presets:
            return PRESETS[answer.lower()]
        try:
            search.add(Layout(row, Card.parse(answer)))
        except (CardError, ConventionError) as error:
            click.echo(f"That cannot be: {error}.")
    return found


@click.command()
@click.argument("examples", nargs=-1)
@click.option("--save", is_flag=True, help="Save the convention that the options give as the default.")
@click.option("--crib", "page", type=PATH, help="Write the crib as a page to print, to this .html file.")
@overwrite
@with_convention
def convention(
    examples: tuple[str, ...], save: bool, page: Path | None, overwrite: bool, convention: Convention
) -> None:
    """Print the presets and a crib, or find your own convention.

    Each of the EXAMPLES is four cards as shown and then the hidden one: fifthcard convention 7H 8S 8C JD QH

    It asks about further rows until one convention is left, and saves that as the default.
    """
    check_page("--crib", page)
    claim([page], [], overwrite)
    if examples:
        convention = _find(_examples(examples))._replace(order=convention.order)  # Examples say nothing of that.
    if examples or save:
        click.echo(
            f"Saved {convention.name} ({summary(convention)}) as the default, in {save_convention(convention)}\n"
        )
    else:
        for name, rules in (PRESETS | {convention.name: convention}).items():
            click.echo(f"{'*' if name == convention.name else ' '} {name:7} {summary(rules)}")
        click.echo()
    click.echo("\n".join(crib(convention)))
    if page:
        from fifthcard.crib_page import crib_page

        write_page(page, crib_page(convention))
        click.echo(f"\nWrote {printable(str(page))}: open it in a browser, and print it.")


@click.command()
@click.argument("source", required=False)
@click.option("--role", type=choice(["both", "magician", "assistant"]), default="both", help="The part to drill.")
@click.option("--rounds", type=click.IntRange(1), default=10, show_default=True, help="How many questions.")
@click.option("--seed", type=int, help="Deal the same cards again.")
@outputs
@with_pages
@seeing
@with_convention
def practice(
    source: str | None,
    role: str,
    rounds: int,
    seed: int | None,
    convention: Convention,
    pages: PageOptions,
    **settings: Any,
) -> None:
    """Drill both roles, or let the program be your assistant.

    With a SOURCE (a camera's number such as 0, 'phone', or any other that 'watch' takes), show it five cards: it
    says which to hide and how to order the rest.
    """
    if source is None:
        from fifthcard.practice import drill

        if any(settings.values()) or pages.peek or pages.lan:
            raise click.UsageError("the options for video need a SOURCE, such as 0 for the camera")
        drill(convention, role, rounds, random.Random(seed))
        return
    stage(source, convention, pages, assist=True, **settings)
