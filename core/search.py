"""Finds a performer's convention from worked examples."""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations, product
from math import factorial, log

from fifthcard.core.cards import DECK, SUITS, Card, join
from fifthcard.core.conventions import CHOICES, KEYS, PRESETS, Convention, Layout, step_from, steps_between
from fifthcard.core.errors import ConventionError

_ROWS_TRIED = 150


class Search:
    """The conventions that fit the examples so far.

    They are held as the settings other than the table, each with the table entries that the examples fix.
    """

    def __init__(self) -> None:
        settings = product(CHOICES["first"], permutations(SUITS), CHOICES["ace"], KEYS)
        self._fits: list[tuple[Convention, dict[str, int]]] = [
            (Convention(first, "".join(suits), ace, key=key), {}) for first, suits, ace, key in settings
        ]
        self._examples: list[Layout] = []
        self._random = random.Random(0)

    def add(self, example: Layout) -> None:
        """Keep those that give this answer. If none does, raise ``ConventionError`` and change nothing."""
        fits = []
        for rules, steps in self._fits:
            key, pattern = rules.split(example.shown)
            if (step := steps_between(key, example.hidden)) in _open_steps(steps, pattern):
                fits.append((rules, steps | {pattern: step}))
        if not fits:
            together = " together with the earlier examples" if self._examples else ""
            raise ConventionError(f"no convention turns {join(example.shown)} into {example.hidden}{together}")
        self._fits = fits
        self._examples.append(example)

    @property
    def count(self) -> int:
        return sum(factorial(6 - len(steps)) for _, steps in self._fits)

    @property
    def presets(self) -> list[str]:
        """The names of the presets that still fit."""
        return [
            name
            for name, rules in PRESETS.items()
            if all(rules.named(shown) == hidden for shown, hidden in self._examples)
        ]

    @property
    def found(self) -> Convention | None:
        """The convention, once only one is left."""
        if self.count > 1:
            return None
        rules, steps = self._fits[0]
        table = tuple(sorted(rules.table, key=lambda pattern: _open_steps(steps, pattern)))
        return PRESETS.get(rules._replace(table=table).name, rules._replace(table=table))

    def question(self) -> tuple[Card, ...]:
        """Of many rows tried, the one whose answer tells most, and that is legal under every convention left."""
        if self.count == 1:
            raise ConventionError("only one convention is left")
        while True:
            gain, row = max((self._gain(row), row) for row in (self._row() for _ in range(_ROWS_TRIED)))
            if gain > 1e-9:
                return row

    def _row(self) -> tuple[Card, ...]:
        """Few ranks and an ace, so that ties and the ace's place come up often."""
        ranks = {1, *self._random.sample(range(2, 14), self._random.choice([1, 2, 12]))}
        return tuple(self._random.sample([card for card in DECK if card.rank in ranks], 4))

    def _gain(self, row: Sequence[Card]) -> float:
        answers: dict[Card, float] = defaultdict(float)
        for rules, steps in self._fits:
            key, pattern = rules.split(row)
            options = _open_steps(steps, pattern)
            for step in options:
                answers[step_from(key, step)] += factorial(6 - len(steps)) / len(options)
        if any(card in answers for card in row):
            return 0.0
        total = sum(answers.values())
        return -sum(weight / total * log(weight / total) for weight in answers.values())


def _open_steps(steps: dict[str, int], pattern: str) -> list[int]:
    return [steps[pattern]] if pattern in steps else [step for step in range(1, 7) if step not in steps.values()]
