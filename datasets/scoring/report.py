"""A set's score as one self-contained web page."""

import base64
from collections.abc import Iterable
from html import escape

from fifthcard.core.cards import Card
from fifthcard.core.errors import MediaError
from fifthcard.datasets.scoring.photos import SPLITS, Outcome, Score, percent
from fifthcard.vision.drawing.outlines import draw_cards, draw_outline
from fifthcard.vision.media.arrays import resize
from fifthcard.vision.media.pictures import jpeg, load_reduced

_SIDE, _PICTURES, _CONFUSIONS = 1100, 120, 25
_RED = (40, 40, 240)
_STYLE = """
body{font:15px/1.45 system-ui,sans-serif;margin:2rem auto;max-width:76rem;padding:0 1rem;color:#1c1e26}
h1{overflow-wrap:anywhere}pre{background:#f3f4f8;padding:1rem;border-radius:8px;overflow:auto}
table{border-collapse:collapse}td,th{padding:.1rem .6rem;text-align:right}tr:nth-child(even){background:#f7f8fb}
.splits{display:flex;flex-wrap:wrap;gap:2rem;align-items:start}
#misses{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(32rem,100%),1fr));gap:1rem}
figure{margin:0;overflow-wrap:anywhere;display:flex;gap:1rem}figcaption{flex:0 0 10rem}figure>label{flex:1;min-width:0}
img{width:100%;height:20rem;object-fit:contain;background:#15161c;border-radius:8px;cursor:zoom-in}input{display:none}
:checked+img{position:fixed;inset:0;height:100%;z-index:1;border-radius:0;cursor:zoom-out}
.wrong{color:#d8372f;font-weight:700}.missed{color:#a86400;font-weight:700}
"""


def _split_table(score: Score, by: str) -> str:
    rows = [(name, tally.as_json()) for name, tally in score.split(by)]
    if not rows:
        return ""
    counts, shares = ("images", "cards"), ("exact", "precision", "recall")
    columns = [column for column in (*counts, *shares) if column in rows[0][1]]
    body = "".join(
        f"<tr><th>{escape(name)}" + "".join(f"<td>{percent(values[c]) if c in shares else values[c]}" for c in columns)
        for name, values in rows
    )
    return f"<table><tr><th>{by}{''.join(f'<th>{column}' for column in columns)}{body}</table>"


def _confusions(score: Score) -> str:
    mistakes = [(pair, count) for pair, count in score.confusion.most_common() if pair[0] != pair[1]]
    rows = "".join(
        f"<tr><td>{count}<td>{labelled or 'nothing'}<td>{read or 'nothing'}"
        for (labelled, read), count in mistakes[:_CONFUSIONS]
    )
    return f'<table id="confusions"><tr><th>times<th>labelled<th>read as{rows}</table>' if rows else "None."


def _picture(outcome: Outcome) -> str:
    """A click enlarges it."""
    try:
        pixels, scale = load_reduced(outcome.truth.path, _SIDE)
    except MediaError:
        return ""
    shrink = _SIDE / max(pixels.shape[:2])
    pixels = resize(pixels, pixels.shape[1] * shrink, pixels.shape[0] * shrink)
    seen = [card.scaled(shrink / scale) for card in outcome.reading.seen]
    draw_cards(pixels, seen)
    for card in (card for card in seen if card.card in outcome.wrong):
        draw_outline(pixels, card, _RED, weight=3)
    data = base64.b64encode(jpeg(pixels, 70)).decode()
    return f'<label><input type="checkbox"><img alt="" src="data:image/jpeg;base64,{data}"></label>'


def _marked(cards: Iterable[Card], faulty: list[Card], fault: str) -> str:
    return (
        " ".join(f'<span class="{fault}">{card}</span>' if card in faulty else str(card) for card in cards) or "no card"
    )


def _caption(outcome: Outcome) -> str:
    remark = outcome.error or ("out of order" if outcome.exact else "")
    return (
        f"<b>{escape('/'.join(outcome.truth.path.parts[-2:]))}</b>"
        f"<br>expected {_marked(outcome.truth.cards, outcome.missed, 'missed')}"
        f"<br>read {_marked(outcome.reading.cards, outcome.wrong, 'wrong')}<br>{escape(remark)}"
    )


def report_page(title: str, score: Score, notes: list[str]) -> str:
    """``notes`` are lines to add to the summary."""
    summary = escape("\n".join([*score.summary(), *notes]))
    misses = sorted(score.misses, key=lambda outcome: not outcome.wrong)
    figures = (
        f"<figure>{_picture(miss)}<figcaption>{_caption(miss)}</figcaption></figure>" for miss in misses[:_PICTURES]
    )
    others = "".join(f"<li>{_caption(miss).replace('<br>', ' &nbsp; ')}" for miss in misses[_PICTURES:])
    return f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>fifthcard: {escape(title)}</title>
<meta name="viewport" content="width=device-width,initial-scale=1"><link rel="icon" href="data:,">
<style>{_STYLE}</style><h1>{escape(title)}</h1><pre>{summary}</pre>
<h2>Commonest confusions</h2>
<p>Each wrong card is paired with the missed card in its photo that is most like it.</p>{_confusions(score)}
<h2>Misses</h2><p>Those with a <span class="wrong">wrong</span> card come first, outlined in red. Click to enlarge.</p>
<div id="misses">{"".join(figures) or "None."}</div><ul>{others}</ul>
<h2>Splits</h2><div class="splits">{"".join(_split_table(score, by) for by in SPLITS)}</div></html>
"""
