"""Prints events, above any progress bar."""

import contextlib
import json
import sys

import click

from fifthcard.vision.trick.events import Event


def say(event: Event, as_json: bool = False) -> None:
    """An address that a phone can use gets a QR code too."""
    bars = sys.modules.get("tqdm")  # It is slow to load, and only a terminal gets a bar.
    with bars.tqdm.external_write_mode() if bars else contextlib.nullcontext():
        click.echo(json.dumps(event.as_json()) if as_json else f"{event.time:6.1f} s  {event}")
    if event.url and event.url.startswith("https"):
        import segno

        compact = "utf" in (sys.stderr.encoding or "").lower()
        segno.make(event.url, error="l").terminal(sys.stderr, border=2, compact=compact)
