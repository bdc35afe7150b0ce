"""A set's score as one self-contained web page."""

import base64
from html import escape

from fifthcard.core.cards import DECK, Card, join
from fifthcard.core.errors import MediaError
from fifthcard.datasets.scoring.photos import GALLERY_SIZE, SPLITS, Outcome, Score
from fifthcard.vision.drawing.outlines import draw_cards
from fifthcard.vision.media.arrays import resize
from fifthcard.vision.media.pictures import jpeg, load_reduced

_SIDE = 720
_STYLE = """
body{font:15px/1.45 system-ui,sans-serif;margin:2rem auto;max-width:76rem;padding:0 1rem;color:#1c1e26}
h1{overflow-wrap:anywhere}pre{background:#f3f4f8;padding:1rem;border-radius:8px;overflow:auto}
table{border-collapse:collapse}td,th{padding:.1rem .6rem;text-align:right}tr:nth-child(even){background:#f7f8fb}
.splits{display:flex;flex-wrap:wrap;gap:2rem;align-items:start}.scroll{overflow:auto}
#confusion td,#confusion th{padding:0;min-width:21px;height:17px;font-size:10px;text-align:center;border:1px solid #eee}
.right{background:#bfe8c8}.wrong{background:#d8372f;color:#fff;font-weight:700}.missed{background:#ffd98a}
#misses{display:grid;grid-template-columns:repeat(auto-fill,minmax(20rem,1fr));gap:1rem}
figure{margin:0;overflow-wrap:anywhere}img{width:100%;height:18rem;object-fit:contain;background:#15161c;border-radius:8px}
"""


def _split_table(score: Score, by: str) -> str:
    rows = [(name, tally.as_json()) for name, tally in score.split(by)]
    if not rows:
        return ""
    counts, shares = ("images", "cards"), ("exact", "precision", "recall")
    columns = [column for column in (*counts, *shares) if column in rows[0][1]]
    body = "".join(
        f"<tr><th>{escape(name)}" + "".join(f"<td>{values[c]:{'.1%' if c in shares else 'd'}}" for c in columns)
        for name, values in rows
    )
    return f"<table><tr><th>{by}{''.join(f'<th>{column}' for column in columns)}{body}</table>"


def _confusion(score: Score) -> str:
    axis: list[Card | None] = [*DECK, None]

    def cell(labelled: Card | None, reported: Card | None) -> str:
        if not (count := score.confusion[labelled, reported]):
            return "<td>"
        kind = "right" if labelled == reported else "wrong" if reported else "missed"
        return f'<td class="{kind}" title="{labelled or "nothing"} read as {reported or "nothing"}">{count}'

    head = "".join(f"<th>{card or '-'}" for card in axis)
    body = "".join(f"<tr><th>{row or '-'}{''.join(cell(row, column) for column in axis)}" for row in axis)
    return f'<div class="scroll"><table id="confusion"><tr><th>{head}{body}</table></div>'


def _figure(outcome: Outcome) -> str:
    try:
        pixels, scale = load_reduced(outcome.truth.path, _SIDE)
        shrink = _SIDE / max(pixels.shape[:2])
        pixels = resize(pixels, pixels.shape[1] * shrink, pixels.shape[0] * shrink)
        draw_cards(pixels, [card.scaled(shrink / scale) for card in outcome.reading.seen])
        picture = f'<img alt="" src="data:image/jpeg;base64,{base64.b64encode(jpeg(pixels, 72)).decode()}">'
    except MediaError:
        picture = ""
    faults = [
        f"{name} {join(cards)}" for name, cards in (("missed", outcome.missed), ("wrong", outcome.wrong)) if cards
    ]
    fault = outcome.error or "; ".join(faults) or f"out of order: {join(outcome.reading.cards)}"
    name = "/".join(outcome.truth.path.parts[-2:])
    caption = f"<b>{escape(name)}</b><br>labelled {join(outcome.truth.cards) or 'with no card'}<br>{escape(fault)}"
    return f"<figure>{picture}<figcaption>{caption}</figcaption></figure>"


def report_page(title: str, score: Score, notes: list[str]) -> str:
    """``notes`` are lines to add to the summary."""
    summary = escape("\n".join([*score.summary(), *notes]))
    more = f" (the first {GALLERY_SIZE})" if len(score.gallery) == GALLERY_SIZE else ""
    return f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>fifthcard: {escape(title)}</title>
<meta name="viewport" content="width=device-width,initial-scale=1"><link rel="icon" href="data:,">
<style>{_STYLE}</style><h1>{escape(title)}</h1><pre>{summary}</pre>
<h2>Misses{more}</h2><div id="misses">{"".join(map(_figure, score.gallery)) or "None."}</div>
<h2>Confusion matrix</h2><p>Rows are labels and columns are readings; a dash is no card.
Each wrong card is paired with the missed card in its photo that is most like it.</p>{_confusion(score)}
<h2>Splits</h2><div class="splits">{"".join(_split_table(score, by) for by in SPLITS)}</div></html>
"""
