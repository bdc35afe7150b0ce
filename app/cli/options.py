"""Options and checks that several commands share."""

import functools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from fifthcard.core.conventions import CHOICES, PRESETS
from fifthcard.core.letters import LETTERS
from fifthcard.settings import active_convention

Command = Callable[..., Any]
PATH = click.Path(path_type=Path, readable=False)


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


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def protect(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse to go on if any output is one of the inputs, under whatever name."""
    existing = {identity: path for path in outputs if (identity := _identity(path))}
    for identity in map(_identity, inputs if existing else ()):
        if identity in existing:
            raise click.UsageError(
                f"{existing[identity]} is an input, and will not be overwritten: choose another name"
            )
