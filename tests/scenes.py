"""Made-up sightings for the trick's logic. A scene is a list of (card, from, until, x, y).

The card may be a function of (time, x, y) that gives the sighting, and x and y may be functions of time.
"""

from fifthcard.core.cards import DECK, join
from fifthcard.core.conventions import PRESETS
from fifthcard.vision.recognition.sightings import View
from fifthcard.vision.trick.board import Board
from fifthcard.vision.trick.commands import Command
from fifthcard.vision.trick.performance import Performance
from support import sighting

ROW = ["7H", "8S", "8C", "JD"]
RIGHT = ["7H 8S 8C JD QH"]
NEXT = ["TC", "2D", "AS", "5H"]
NEXT_RIGHT = ["TC 2D AS 5H AC"]
END = 9999
RIGHTWARDS = (0, 0.8, 1.6, 2.4, 3.2)
LEFTWARDS = (2.4, 1.6, 0.8, 0)


def in_turn(names, start=1.0, pace=1.0, shown=0.8):
    """Held up, each a little off the last one's place."""
    return [
        (name, start + at * pace, start + (at + shown) * pace, 0, 0.12 * (at % 3) - 0.13 * (at // 3))
        for at, name in enumerate(names)
    ]


def dealt(names, xs=RIGHTWARDS, start=1.0, pace=1.0, until=END):
    return [(name, start + at * pace, until, x, 0) for at, (name, x) in enumerate(zip(names, xs))]


def moving(before, after, at, seconds=0.4):
    return lambda time: before + (after - before) * min(max((time - at) / seconds, 0), 1)


def play(scene, until=12, rate=30, commands=(), convention=PRESETS["acm"], on_cue=False, outage=None, **view):
    """The events of a live show, which therefore has no end. ``outage`` is (when, for how long)."""
    performance, events, commands = Performance(convention, on_cue), [], sorted(commands)
    shown, last = View(), None
    for frame in range(int(until * rate)):
        time, seen = frame / rate, []
        while commands and commands[0][0] <= time:
            events += performance.command(time, Command.parse(commands.pop(0)[1]))
        if outage and outage[0] <= time:
            performance.interrupt(outage[1])
            outage = None
        for what, start, stop, *place in scene:
            if start <= time < stop:
                x, y = (value(time) if callable(value) else value for value in place)
                seen.append(what(time, x, y) if callable(what) else sighting(what, x, y))
        if seen != last:
            faint = tuple(card for card in seen if card.confidence < 0.05)
            shown, last = View(tuple(card for card in seen if card not in faint), faint=faint, **view), seen
        events += performance.update(time, shown)
    return events


def reveals(events):
    return [join([*event.shown, event.hidden]) for event in events if event.event == "reveal"]


def kinds(events):
    return [event.event for event in events]


def time_of(kind, events):
    return next(event.time for event in events if event.event == kind)


def board_after(events):
    board = Board()
    for event in events:
        board = board.after(event)
    return board


def like(name, chance, **fields):
    """An unreadable card that looks this much like the named one."""
    probabilities = tuple(chance if str(card) == name else (1 - chance) / 51 for card in DECK)
    return lambda _, x, y: sighting(None, x, y, probabilities=probabilities, **fields)
