"""The commands. Each module imports OpenCV only inside the commands that need it, so that the rest start quickly."""

import click

from fifthcard.cli import deck, learning, looking, reading, sets, text


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrder, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="fifthcard")
def commands() -> None:
    """The magician in the Fitch Cheney trick: reads four cards and names the fifth.

    With no camera or cards at hand, try 'fifthcard demo'.
    """


for _command in (
    *(looking.watch, reading.read, looking.demo, deck.deck, looking.cameras),
    *(text.decode, text.encode, text.rounds, learning.convention, learning.practice),
    *(sets.evaluate, sets.render, sets.train),
):
    commands.add_command(_command)
