"""Decides which of the tracked cards belong to the trick, and in what order they were meant."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from fifthcard.core.cards import DECK, Card
from fifthcard.core.conventions import Convention
from fifthcard.vision.recognition.rows import overlapping, row_order
from fifthcard.vision.trick.track import Track

_SIMULTANEOUS = 0.14
_SWEEP = 0.62  # The fastest hands take 0.9 s from the first card to the fourth.
_SETTLE = 0.3
_IN_VIEW = 0.2
_MOTIONLESS = 0.15
_NEIGHBOUR = 1.3
_HELD_UP = 4.0  # The longest that a first card is taken to be shown, or waited after.

NO_ROW = "lay the four cards in one row"
NO_ORDER = "no clear order: show the cards one at a time, or together in one row"


def in_view(track: Track, time: float) -> bool:
    return time - track.last <= _IN_VIEW


def taking_part(initial: Sequence[Track], newcomers: Sequence[Track], time: float) -> list[Track]:
    """Those of the cards that were there from the start that are not scenery."""
    if (len(initial) >= 4 and not newcomers) or (
        initial and newcomers and _evenly_spaced([*initial, *newcomers], time)
    ):
        return list(initial)
    began = min((track.first for track in newcomers), default=time)
    resting = [track.rest for track in newcomers if track.last - track.rest_since >= 0.1]

    def joined(track: Track) -> bool:
        gone = not in_view(track, time)
        if gone and track.last <= began + 0.5:  # It made way for the others, rather than being tidied away.
            brief = track.last - track.first < _HELD_UP and began - track.last < _HELD_UP
            return brief or any(place.distance(track.start) < _NEIGHBOUR for place in resting)
        # Already on the move: it is being carried, or the camera pans. If it stays in view, the camera only shakes.
        if track.set_off < began and (track.travel > 0.45 if gone else 0 < len(newcomers) < 3 or track.travel > 0.6):
            return gone or len(newcomers) < 3
        return any(place.overlaps(track.latest) for place in resting)

    # What has no name and has never moved is likelier clutter than a card.
    members = [track for track in initial if (track.name or track.travel > 0.45) and joined(track)]
    return [t for t in initial if t in members or any(t.start.overlaps(other.start) for other in members)]


def _evenly_spaced(tracks: Sequence[Track], time: float) -> bool:
    cards = [track.latest for track in tracks]
    if not all(in_view(track, time) for track in tracks) or (order := row_order(cards)) is None:
        return False
    steps = [cards[a].distance(cards[b]) for a, b in pairwise(order)]
    return max(steps) < min(_NEIGHBOUR, 1.35 * min(steps))


@dataclass(frozen=True)
class Lineup:
    """Cards in their likeliest order.

    Attributes:
        problem: Why that order cannot be relied on.
        shuffled: They lie in a row, but did not appear from one end of it to the other.
        settled: The cards have stood long enough for the order, or the problem, to be final.
    """

    tracks: list[Track]
    by_position: bool = False
    problem: str | None = None
    settled: bool = True
    shuffled: bool = False


def _carried(a: Track, b: Track, time: float) -> bool:
    """Whether two cards have moved as one since the later appeared: a row sliding in, or a camera panning."""
    if a not in b.beside or not (in_view(a, time) and in_view(b, time)):
        return False
    moves = [
        complex(*now.centre) - complex(*then.centre) for now, then in ((a.latest, b.beside[a]), (b.latest, b.start))
    ]
    return min(map(abs, moves)) > 0.4 * b.latest.height and abs(moves[0] - moves[1]) < 0.3 * b.latest.height


def line_up(tracks: Sequence[Track], time: float, order: str, backwards: bool) -> Lineup:
    """Order the cards by first appearance or by position, as ``order`` or their way of appearing says."""
    way = -1 if backwards else 1
    by_time = sorted(tracks, key=lambda track: (0, way * track.start.centre[0]) if track.initial else (1, track.first))
    pairs = list(pairwise(by_time))
    gaps = [0.0 if b.initial else b.first - a.first + _SWEEP * a.initial for a, b in pairs]
    together = [gap < _SIMULTANEOUS for gap in gaps]
    places = row_order([t.latest for t in by_time], backwards) if all(in_view(t, time) for t in by_time) else None
    row = None if places is None else [by_time[at] for at in places]
    still = all(time - track.rest_since >= _SETTLE for track in by_time)
    if order in ("left", "right"):
        return Lineup(row or by_time, True, None if row else NO_ROW, still)
    unclear = Lineup(by_time, problem=NO_ORDER, settled=still)
    if order == "time":
        return unclear if any(together) else Lineup(by_time)

    carried = [(a, b) for a, b in pairs if _carried(a, b, time)]
    # A passing hand uncovers one end of a card well before the other, and the next card soon after.
    emerging = sum(0.25 * gap < a.emerged < 1.3 * gap for (a, _), gap in zip(pairs, gaps))
    swept = emerging >= 2
    motionless = all(track.travel < _MOTIONLESS for track in by_time)
    quick = len(by_time) == 4 and sum(gaps) < _SWEEP
    fanned = overlapping([track.latest for track in by_time])
    if not (any(together) or carried or quick or (swept and motionless)):
        # Cards that came to light in place, against the row's direction, may have been uncovered rather than shown.
        against = row is not None and row != by_time and motionless and len(by_time) == 4
        uncovered = fanned or sum(gaps) < 0.75 or sum(not track.start.whole for track in by_time) > 2
        # One that came to light in place, out of turn in a row that was dealt, may have lain there unseen.
        shuffled = row is not None and by_time not in (row, row[::-1])
        travels = [track.travel for track in by_time]
        unseen = shuffled and min(travels) < _MOTIONLESS and max(travels) > 2 * _MOTIONLESS
        return unclear if (against and uncovered) or unseen else Lineup(by_time, shuffled=shuffled)
    if row is None:
        onwards = all((b.start.centre[0] > b.beside[a].centre[0]) != backwards for a, b in carried)
        sequence = not any(together) and onwards and not (quick and any(a in b.beside for a, b in pairs))
        return Lineup(by_time) if sequence else unclear
    wave = {track: together[:at].count(False) for at, track in enumerate(by_time)}
    agrees = all(wave[a] <= wave[b] for a, b in pairwise(row))
    three_at_once = any(a and b for a, b in pairwise(together))
    if (
        agrees
        or quick
        or len(carried) > 1
        or (three_at_once and fanned)
        or (motionless and (swept or three_at_once or sum(gaps) < 0.75))
    ):
        # A fifth card, if there is one, would come to light at the same pace as these did.
        pace = min(1.0, 1.4 * sum(gaps) / 3) if swept or carried else 0.0
        return Lineup(row, True, settled=still and time - by_time[-1].first >= pace)
    return unclear


def stand_in(tracks: Sequence[Track], convention: Convention, asked_at: float | None) -> Track | None:
    """The later card that is the one unreadable card of ``tracks`` shown again, if that is all but certain.

    Args:
        asked_at: When the view was cleared, after the performer was told to show that card once more.
    """
    unread = [at for at, track in enumerate(tracks) if track.name is None]
    if len(unread) != 1 or len(tracks) > 5:
        return None
    at = unread[0]
    gap = tracks[at]
    later = {track: track.name for track in tracks[at + 1 :] if track.name and track not in gap.companions}
    if not later:
        return None
    if len(tracks) < 5:
        return next((track for track, name in later.items() if gap.chance(name) > 0.5), None)
    if asked_at is not None:
        again = [track for track in tracks if track.last > asked_at]
        alone = len(again) == 1 and again[0] in later and again[0].last - again[0].returned > _SETTLE
        return again[0] if alone and gap.chance(later[again[0]]) > 0.002 else None
    # The overlay asks for it after the fourth card, but some show it again at once.
    prior = {tracks[at + 1]: 0.2, tracks[4]: 0.75}
    weights = {track: prior.get(track, 0.03) * gap.chance(name) for track, name in later.items()}
    known = [track.name for track in tracks if track.name]
    # Or it was never shown again, and the last card is the real fifth, or a stray; or it was no card at all.
    rival = 0.002 + 0.2 * sum(
        gap.chance(card)
        for card in DECK
        if card not in known and convention.named([*known[:at], card, *known[at:3]]) == known[3]
    )
    best = max(weights, key=weights.__getitem__)
    return best if weights[best] > 0.95 * (sum(weights.values()) + rival) else None


def one_out(lineup: Lineup, passed_over: Sequence[tuple[Card | None, int, bool]], convention: Convention) -> str | None:
    """Why to suspect that a card passed over was one of the four, so that the last card is not.

    Either it would make the last card the real fifth or, after a long pause, the last card may open the next trick.
    """
    names = [track.name for track in lineup.tracks if track.name]
    paused = any(b.first - a.last > _HELD_UP for a, b in pairwise(lineup.tracks))
    if lineup.shuffled and any(card is None for card, _, _ in passed_over):  # One may have lain there unread.
        return NO_ORDER
    for card, at, gone in () if lineup.by_position else passed_over:
        for guess in [card] if card else DECK if str(at + 1) != convention.key else ():
            row = [*names[:at], guess, *names[at:]]
            if at < 4 and guess not in names and ((paused and gone) or convention.named(row[:4]) == row[4]):
                return f"{card or 'an unreadable card'} may have been one of the four: start again"
    return None
