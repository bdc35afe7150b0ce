"""Options and checks that several commands share."""

import functools
from collections.abc import Callable, Iterable
from ipaddress import IPv4Address
from pathlib import Path
from typing import Any

import click

from fifthcard.core.conventions import CHOICES, PRESETS
from fifthcard.core.letters import LETTERS
from fifthcard.settings import PAGE_CAMERAS, PageOptions, active_convention

Command = Callable[..., Any]
PATH = click.Path(path_type=Path, readable=False)
PORT = click.IntRange(0, 65535)


def _address(text: str) -> str:
    address = IPv4Address("127.0.0.1" if text.lower() == "localhost" else text.strip())
    if address.is_unspecified:
        raise ValueError("give the one address at which the phone reaches this computer")
    return str(address)


def choice(values: Iterable[str]) -> click.Choice[str]:
    return click.Choice(list(values), case_sensitive=False)


def options(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several option decorators as one."""
    return lambda command: functools.reduce(lambda inner, decorate: decorate(inner), reversed(decorators), command)


def with_convention(command: Command) -> Command:
    """Add the convention's options, and hand the command one ``convention`` made of them and the saved default."""

    @functools.wraps(command)
    def resolved(convention: str | None, **values: Any) -> Any:
        settings = {name: values.pop(name, None) for name in ("first", "suits", "ace", "table", "key", "order")}
        return command(convention=active_convention(convention).changed(**settings), **values)

    return options(
        click.option(
            "--convention", "-c", type=choice(PRESETS), help="A preset. [default: the saved convention, or acm]"
        ),
        click.option("--first", type=choice(CHOICES["first"]), help="What is compared first."),
        click.option("--suits", metavar="ORDER", help="The suits from low to high, such as CDHS."),
        click.option("--ace", type=choice(CHOICES["ace"]), help="The ace's place in comparisons."),
        click.option("--table", metavar="LMH,LHM,...", help="The six orders that mean the steps 1 to 6."),
        click.option(
            "--key", type=choice(CHOICES["key"]), help="The key card's slot; sum is the shown ranks' sum mod 4."
        ),
    )(resolved)


def with_pages(command: Command) -> Command:
    """Add the options for the magician's pages, and hand the command one ``pages`` made of them."""

    @functools.wraps(command)
    def resolved(renew: bool, **values: Any) -> Any:

        chosen = {name: values.pop(name) for name in ("peek", "lan", "host", "port")}
        sources = values.get("sources") or [values.get("source") or ""]
        served = chosen["peek"] or chosen["lan"] or any(source.lower() in PAGE_CAMERAS for source in sources)
        if not served and (chosen["host"] or chosen["port"] is not None):
            raise click.UsageError("--host and --port need a page: give --peek, --lan, or the source browser or phone")
        if renew:
            from fifthcard.web import credentials

            credentials.renew()
        return command(pages=PageOptions(**chosen, open_browser=not values["no_window"]), **values)

    return options(
        click.option("--peek", is_flag=True, help="Serve the magician's secret page on this computer."),
        click.option("--lan", is_flag=True, help="Serve that page on the local network, for a phone."),
        click.option("--host", type=_address, metavar="ADDRESS", help="This computer's IPv4 address for the pages."),
        click.option("--port", type=PORT, help="Their port. [default: 8765, or any that is free]"),
        click.option("--renew", is_flag=True, help="Give every page a new address, and lock the old ones out."),
    )(resolved)


as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output.")
letters = click.option(
    "--letters",
    metavar="LANGUAGE",
    help=f"The deck's letters: {', '.join(LETTERS)}. Needed only to settle a V, a French jack or a Dutch queen.",
)
seeing = options(
    letters,
    click.option("--model", type=PATH, help="A folder made by 'fifthcard train', or 52-class Ultralytics weights."),
)
