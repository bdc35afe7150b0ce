"""The trick's rules and workings in words."""

from collections.abc import Sequence

from fifthcard.core.cards import SUIT_NAMES, Card, join
from fifthcard.core.conventions import PRESETS, USUAL_TABLE, Convention, Layout, layouts, step_from, steps_between

ORDINALS = ("first", "second", "third", "fourth")
EXAMPLE = "JD 8S 7H 8C QH"


def summary(convention: Convention) -> str:
    key = "slot by rank sum" if convention.key == "sum" else ORDINALS[int(convention.key) - 1]
    table = "" if convention.table == USUAL_TABLE else f", table {' '.join(convention.table)}"
    return f"{convention.first} first, suits {' '.join(convention.suits)}, ace {convention.ace}, key {key}{table}"


def explain(shown: Sequence[Card], convention: Convention) -> list[str]:
    """The steps from four cards to the card that they name."""
    key, pattern = convention.split(shown)
    rest, hidden = [card for card in shown if card != key], convention.named(shown)
    why = f" (the ranks add up to {sum(card.rank for card in shown)})" if convention.key == "sum" else ""
    return [
        f"Convention {convention.name}: {summary(convention)}.",
        f"The key is the {ORDINALS[shown.index(key)]} card{why}, {key}, so the suit is {SUIT_NAMES[key.suit]}.",
        f"From low to high the others are {join(sorted(rest, key=convention.height))}.",
        f"They lie as {join(rest)}, which is {pattern}, step {steps_between(key, hidden)}.",
        f"{key} + {steps_between(key, hidden)} = {hidden}, the {hidden.name}.",
    ]


def explain_layout(layout: Layout, convention: Convention) -> list[str]:
    """The steps from five cards to this way of showing them."""
    shown, hidden = layout
    key, pattern = convention.split(shown)
    rest, steps = [card for card in shown if card != key], steps_between(key, hidden)
    path = " ".join(step_from(key, step).numeral for step in range(1, steps + 1))
    pair = " and ".join(map(str, sorted((key, hidden))))
    total = sum(card.rank for card in shown)
    why = f", since the four ranks add up to {total}, which leaves {total % 4} by 4" if convention.key == "sum" else ""
    return [
        f"Convention {convention.name}: {summary(convention)}.",
        f"Of five cards two must share a suit. Take {pair}, both {SUIT_NAMES[key.suit]}.",
        f"Round the clock of ranks, {key} to {hidden} is {steps} ({path}), and the way back is {13 - steps}.",
        f"Only 1 to 6 can be signalled, so hide {hidden}, and {key} is the key.",
        f"The key goes {ORDINALS[shown.index(key)]}{why}.",
        f"From low to high the others are {join(sorted(rest, key=convention.height))}.",
        f"Step {steps} is the order {pattern}, so they go {join(rest)}.",
    ]


def crib(convention: Convention) -> list[str]:
    """One page that teaches the assistant's part."""
    suits = " < ".join(SUIT_NAMES[suit] for suit in convention.suits)
    ranks = "2 < 3 < ... < K < A" if convention.ace == "high" else "A < 2 < ... < Q < K"
    before, after = (suits, ranks) if convention.first == "suit" else (ranks, suits)
    if convention.key == "sum":
        place = "Add the four shown ranks (A = 1, K = 13). Remainder 0, 1, 2, 3 by 4 puts the key 1st, 2nd, 3rd, 4th."
    else:
        place = f"Show the key {ORDINALS[int(convention.key) - 1]}."
    example = layouts(EXAMPLE, convention)[0]
    return [
        f"The assistant's crib: {convention.name}",
        "",
        "1. Find two cards of one suit.",
        "2. On the cycle A 2 3 4 5 6 7 8 9 10 J Q K A, one lies 1 to 6 steps after the other.",
        "   Hide that one. The other is the key.",
        f"3. {place}",
        "4. Sort the other three into Low, Middle and High:",
        f"     by {before},",
        f"     and in a tie by {after}.",
        "5. Show them in the order that gives the step:",
        "     " + "   ".join(f"{step} {pattern}" for step, pattern in enumerate(convention.table, 1)),
        "",
        f"Example: from {EXAMPLE}, hide {example.hidden} and show {join(example.shown)}.",
    ]


def other_readings(shown: Sequence[Card], actual: Card, convention: Convention) -> str:
    """Which other preset, or the reversed row, would have named the card really hidden; empty if none."""
    causes = [f"the {name} convention" for name, rules in PRESETS.items() if rules.named(shown) == actual]
    if convention.named(shown[::-1]) == actual:
        causes.append("the row read from the other end")
    return f"{' or '.join(causes)} gives {actual}" if causes else ""
