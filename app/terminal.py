"""Prints events, above any progress bar."""

import json
import sys

import click
from tqdm import tqdm

from fifthcard.vision.trick.events import Event


def say(event: Event, as_json: bool = False) -> None:
    """An address that a phone can use gets a QR code too."""
    with tqdm.external_write_mode():
        click.echo(json.dumps(event.as_json()) if as_json else f"{event.time:6.1f} s  {event}")
    if event.url and event.url.startswith("https"):
        import segno

        compact = "utf" in (sys.stderr.encoding or "").lower()
        segno.make(event.url, error="l").terminal(sys.stderr, border=2, compact=compact)
