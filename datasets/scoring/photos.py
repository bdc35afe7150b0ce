"""Scores the recogniser on a labelled set of photos."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from fifthcard.core.cards import RANKS, Card
from fifthcard.core.conventions import Convention
from fifthcard.core.errors import MediaError
from fifthcard.datasets.labelled.photos import Labelled
from fifthcard.vision.media.parallel import on_all_cores
from fifthcard.vision.photos import read_file
from fifthcard.vision.recognition.recogniser import Recogniser
from fifthcard.vision.trick.reading import Reading


@dataclass(frozen=True)
class Outcome:
    """One photo's labels beside its reading, or beside the ``error`` that kept it from being read."""

    truth: Labelled
    reading: Reading
    error: str | None = None

    @property
    def missed(self) -> list[Card]:
        return [card for card in self.truth.cards if card not in self.reading.cards]

    @property
    def wrong(self) -> list[Card]:
        return [card for card in dict.fromkeys(self.reading.cards) if card not in self.truth.cards]

    @property
    def dropped(self) -> int:
        """How many labelled cards were neither named, rightly or wrongly, nor reported as unreadable."""
        unnamed = len(self.reading.seen) - len(self.reading.cards)
        return max(0, len(self.missed) - len(self.wrong) - unnamed)

    @property
    def exact(self) -> bool:
        return not (self.error or self.missed or self.wrong)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def percent(share: float | None, decimals: int = 1) -> str:
    return "-" if share is None else f"{share:.{decimals}%}"


@dataclass
class Tally:
    """Counts over some photos, or over the cards of one rank or suit."""

    images: int = 0
    exact: int = 0
    right: int = 0
    wrong: int = 0
    missed: int = 0

    def as_json(self) -> dict[str, float | None]:
        photos: dict[str, float | None] = (
            {"images": self.images, "exact": self.exact / self.images} if self.images else {}
        )
        return photos | {
            "precision": _share(self.right, self.right + self.wrong),
            "recall": _share(self.right, self.right + self.missed),
            "cards": self.right + self.missed,
            "wrong_cards": self.wrong,
        }


@dataclass
class Score:
    """The running score of a set.

    Attributes:
        confusion: Counts by (labelled, reported); None stands for no card.
        misses: The photos that were not read exactly, or not in order.
    """

    convention: Convention
    total: Tally = field(default_factory=Tally)
    splits: dict[str, dict[str, Tally]] = field(default_factory=lambda: defaultdict(lambda: defaultdict(Tally)))
    counts: Counter[str] = field(default_factory=Counter)
    confusion: Counter[tuple[Card | None, Card | None]] = field(default_factory=Counter)
    misses: list[Outcome] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    seconds: float = 0.0

    def add(self, outcome: Outcome) -> None:
        truth, missed, wrong = outcome.truth, outcome.missed, outcome.wrong
        right = [card for card in truth.cards if card not in missed]
        tallies = [self.total, *(self.splits[by][name] for by in ("source", "scene") if (name := getattr(truth, by)))]
        for tally in tallies:
            tally.images += 1
            tally.exact += outcome.exact
        for verdict, cards in (("right", right), ("wrong", wrong), ("missed", missed)):
            for card in cards:
                for tally in (*tallies, self.splits["rank"][RANKS[card.rank - 1]], self.splits["suit"][card.suit]):
                    setattr(tally, verdict, getattr(tally, verdict) + 1)
        self.counts["images_with_wrong_cards"] += bool(wrong)
        self.counts["unreadable_cards"] += len(outcome.reading.seen) - len(outcome.reading.cards)
        self.counts["dropped_cards"] += outcome.dropped
        self.confusion.update([*zip(right, right), *_mistaken(missed, wrong)])
        in_order = not truth.ordered or tuple(outcome.reading.cards) == truth.cards
        if truth.ordered:
            self._add_row(outcome, in_order)
        if outcome.error:
            self.broken.append(outcome.error)
        if not (outcome.exact and in_order):
            self.misses.append(outcome)

    def _add_row(self, outcome: Outcome, in_order: bool) -> None:
        cards, hidden = outcome.truth.cards, outcome.reading.hidden
        self.counts.update(rows=1, rows_exact=outcome.exact, rows_in_order=in_order)
        if len(cards) == 4 and (expected := self.convention.hidden(cards)):
            self.counts.update(tricks=1, tricks_right=hidden == expected, tricks_wrong=hidden not in (None, expected))

    def as_json(self) -> dict[str, object]:
        names = ("images_with_wrong_cards", "unreadable_cards", "dropped_cards", "rows", "rows_exact", "rows_in_order")
        return {
            **self.total.as_json(),
            **{name: self.counts[name] for name in (*names, "tricks", "tricks_right", "tricks_wrong")},
            "ms_per_image": round(1000 * self.seconds / self.total.images, 2),
            "broken": self.broken,
            **{f"by_{by}": {name: tally.as_json() for name, tally in self.split(by)} for by in SPLITS},
        }

    def split(self, by: str) -> list[tuple[str, Tally]]:
        return sorted(self.splits[by].items(), key=lambda item: (RANKS.find(item[0]) * (by == "rank"), item[0]))

    def summary(self) -> list[str]:
        total, counts, shares = self.total, self.counts, self.total.as_json()
        lines = [
            f"exact      {percent(shares['exact'])} ({total.exact} of {total.images} photos)",
            f"precision  {percent(shares['precision'], 2)} ({total.wrong} wrong cards)",
            f"recall     {percent(shares['recall'], 2)} ({total.missed} of {shares['cards']} cards missed)",
            f"dropped    {counts['dropped_cards']} of those, which were not even reported as unreadable",
        ]
        if counts["rows"]:
            lines.append(f"order      {counts['rows_in_order']} of the {counts['rows_exact']} rows read exactly")
        if counts["tricks"]:
            lines.append(
                f"decoded    {counts['tricks_right']} of {counts['tricks']} right, {counts['tricks_wrong']} wrong"
            )
        return [*lines, f"time       {1000 * self.seconds / total.images:.1f} ms per image"]


SPLITS = ("source", "scene", "rank", "suit")


def _mistaken(missed: list[Card], wrong: list[Card]) -> Iterator[tuple[Card | None, Card | None]]:
    """Labels have no boxes, so pair each wrong card with the missed card most like it."""
    left = list(missed)
    for card in wrong:
        likeness = {other: 2 * (other.rank == card.rank) + (other.suit == card.suit) for other in left}
        meant = max(likeness, key=likeness.__getitem__, default=None)
        if meant:
            left.remove(meant)
        yield meant, card
    yield from ((card, None) for card in left)


def score_photos(
    pictures: Iterable[Labelled], recogniser: Recogniser, convention: Convention, letters: str | None = None
) -> Score:
    """Read every photo. One that cannot be opened counts as a miss."""

    def attempt(truth: Labelled) -> Outcome:
        try:
            return Outcome(truth, read_file(truth.path, recogniser, convention, letters))
        except MediaError as error:
            return Outcome(truth, Reading((), None, str(error)), str(error))

    score, start = Score(convention), time.perf_counter()
    for outcome in on_all_cores(attempt, pictures):
        score.add(outcome)
    score.seconds = time.perf_counter() - start
    return score
