"""The assistant's crib as one printable page, with the cycle of ranks drawn as a clock."""

import math
from html import escape

from fifthcard.core.cards import SUIT_SYMBOLS, Card
from fifthcard.core.conventions import Convention, encode, step_from, steps_between
from fifthcard.core.explanations import EXAMPLE, crib, explain_layout

_STYLE = """
@page{margin:14mm}body{font:11pt/1.4 system-ui,sans-serif;max-width:175mm;margin:auto;color:#111}
h1{font-size:19pt;margin:.4em 0}h2{font-size:13pt;margin:.7em 0 .3em}pre{font:inherit;white-space:pre-wrap;margin:0}
svg{display:block;width:78mm;margin:4mm auto 0}text{text-anchor:middle;dominant-baseline:central}
ol{margin:.5em 0}.card{display:inline-block;border:1px solid;border-radius:4px;padding:.5em .4em;font-size:14pt}
.red{color:#c41a2c}.steps{fill:none;stroke:#c41a2c;stroke-width:2;marker-end:url(#tip)}marker{fill:#c41a2c}
"""
_TIP = '<marker id="tip" viewBox="0 0 4 4" refX="2" refY="2" orient="auto"><path d="M0,0L4,2 0,4"/></marker>'


def _on_the_clock(rank: float, radius: float) -> tuple[float, float]:
    """The king is at the top, as twelve is."""
    turn = 2 * math.pi * rank / 13
    return round(radius * math.sin(turn), 1), round(-radius * math.cos(turn), 1)


def _clock(key: Card, hidden: Card) -> str:
    """The ranks in a ring, with the steps from the example's key to its hidden card."""
    steps, parts = steps_between(key, hidden), ['<circle r="82" fill="none" stroke="#999"/>']
    for rank in range(1, 14):
        card, (x, y) = Card(rank, key.suit), _on_the_clock(rank, 82)
        ring = 3 if card in (key, hidden) else 0.7
        parts.append(f'<circle cx="{x}" cy="{y}" r="14" fill="#fff" stroke="#111" stroke-width="{ring}"/>')
        parts.append(f'<text x="{x}" y="{y}" font-size="14">{card.numeral}</text>')
    for step in range(1, steps + 1):
        x, y = _on_the_clock(step_from(key, step).rank, 44)
        parts.append(f'<text x="{x}" y="{y}" font-size="10">+{step}</text>')
    start, end = (",".join(map(str, _on_the_clock(key.rank + step, 59))) for step in (0, steps))
    parts.append(f'<path d="M{start}A59,59 0 0 1 {end}" class="steps"/>')
    return f'<svg viewBox="-100 -100 200 200" role="img" aria-label="The clock of ranks">{_TIP}{"".join(parts)}</svg>'


def _cards(cards: tuple[Card, ...]) -> str:
    return " ".join(
        f'<span class="card{" red" * card.red}">{card.numeral}{SUIT_SYMBOLS[card.suit]}</span>' for card in cards
    )


def crib_page(convention: Convention) -> str:
    title, _, *rules, _, _ = map(escape, crib(convention))
    example = encode(EXAMPLE, convention)
    steps = "".join(f"<li>{escape(step)}" for step in explain_layout(example, convention)[1:])
    return f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title>
<meta name="viewport" content="width=device-width,initial-scale=1"><link rel="icon" href="data:,">
<style>{_STYLE}</style><h1>{title}</h1><pre>{chr(10).join(rules)}</pre>
{_clock(convention.split(example.shown)[0], example.hidden)}
<h2>Example</h2><p>Show {_cards(example.shown)} and hide {_cards((example.hidden,))}</p><ol>{steps}</ol></html>
"""
