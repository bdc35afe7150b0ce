"""The command that keeps pictures of the performer's own deck."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from fifthcard.cli.options import seeing, with_pages
from fifthcard.core.cards import DECK, SUITS, join
from fifthcard.core.errors import MediaError
from fifthcard.settings import PageOptions

if TYPE_CHECKING:
    from fifthcard.collecting import Collector
    from fifthcard.own_deck import OwnDeck


def _collect(collector: Collector, name: str, no_window: bool, pages: PageOptions) -> None:
    from fifthcard.connections import connect
    from fifthcard.terminal import say
    from fifthcard.vision.media.pictures import is_picture
    from fifthcard.window import Window, why_no_window

    if is_picture(Path(name)) and "://" not in name:
        collector.from_photo(Path(name))
        return
    with ExitStack() as stack:
        connection = connect(stack, name, pages, lambda _: None)
        source, window = connection.source, None
        for event in connection.addresses:
            say(event)
        if source.live:
            click.echo("Show the cards, one by one or several side by side. Q or Ctrl-C stops.", err=True)
        if source.live and not no_window and why_no_window() is None:
            window = stack.enter_context(closing(Window(lambda _: None, "fifthcard deck")))
        collector.from_video(source, window)


def _report(own: OwnDeck) -> None:
    click.echo(f"{len(DECK) - len(own.missing)} of {len(DECK)} cards are in {own.folder}")
    for suit in SUITS:
        if missing := [card for card in own.missing if card.suit == suit]:
            click.echo(f"missing {join(missing)}")


@click.command()
@click.argument("sources", nargs=-1)
@click.option("--forget", is_flag=True, help="Delete the pictures, as when you change decks.")
@click.option("--no-window", is_flag=True, help="Show no window for a camera.")
@with_pages
@seeing
def deck(
    sources: tuple[str, ...],
    forget: bool,
    no_window: bool,
    pages: PageOptions,
    letters: str | None,
    model: Path | None,
) -> int:
    """Keep a picture of each card of your own deck, for the reveal.

    Each of the SOURCES is a photo, a folder of photos, or a video or camera as 'watch' takes them. With
    none, it lists the cards that are missing.
    """
    from fifthcard.collecting import Collector
    from fifthcard.own_deck import OwnDeck, forget_deck
    from fifthcard.vision.media.pictures import pictures_in
    from fifthcard.vision.recognition.loading import load_recogniser

    if forget and sources:
        raise click.UsageError("--forget takes no sources")
    if pages.peek or pages.lan:
        raise click.UsageError("there is nothing to peek at: for a phone's camera, give the source phone")
    if forget:
        click.echo(f"deleted {forget_deck()} pictures")
        return 0
    own, failed = OwnDeck(), False
    names = [str(path) for name in sources for path in (pictures_in(Path(name)) if Path(name).is_dir() else [name])]
    try:
        for name in names:
            collector = Collector(
                own, load_recogniser(model), letters, lambda card: click.echo(f"kept {card or 'the back'}")
            )
            try:
                _collect(collector, name, no_window, pages)
            except MediaError as error:
                failed = True
                click.echo(f"fifthcard: {error}", err=True)
    finally:
        _report(own)
    return int(failed)
