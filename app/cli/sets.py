"""The commands that work on labelled sets: eval, render and train."""

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fifthcard.cli.options import PATH, as_json, seeing, with_convention
from fifthcard.cli.outputs import check_page, claim, overwrite, write_page
from fifthcard.core.conventions import Convention
from fifthcard.core.errors import DatasetError
from fifthcard.core.printing import printable

if TYPE_CHECKING:
    from fifthcard.datasets.scoring.clips import Verdict
    from fifthcard.vision.recognition.recogniser import Recogniser

_art = click.option("--art", type=PATH, help="A folder with decks, backgrounds and hands to render from.")
_seed = click.option(
    "--seed", type=click.IntRange(0, 10**9), default=0, help="The same seed renders the same pictures."
)
_COUNT = click.IntRange(1, 10**9)

# Tiles rendered, tiles that the detector sees, crops that the reader sees, and the learning rate.
_FROM_SCRATCH = {"tiles": 100_000, "detector_samples": 600_000, "reader_samples": 4_000_000, "rate": 0.006}
_FINE_TUNING = {"tiles": 2000, "detector_samples": 6000, "reader_samples": 50_000, "rate": 0.0006}


def _photos(
    path: Path,
    recogniser: Recogniser,
    convention: Convention,
    letters: str | None,
    report: Path | None,
    overwrite: bool,
) -> tuple[dict[str, Any], list[str]]:
    from tqdm import tqdm

    from fifthcard.datasets.labelled.photos import load_set
    from fifthcard.datasets.scoring.photos import SPLITS, percent, score_photos

    found = load_set(path)
    claim([report], [path, *(picture.path for picture in found.pictures)], overwrite)
    score = score_photos(tqdm(found.pictures, unit="photo", disable=None, leave=False), recogniser, convention, letters)
    notes = [f"format     {found.format}", *(f"left out   {part}" for part in found.left_out)]
    notes += [*(f"broken     {error}" for error in score.broken)]
    if found.ignored:
        notes.append("not cards  " + ", ".join(f"{name} ({count})" for name, count in found.ignored.most_common(20)))
    if report:
        from fifthcard.datasets.scoring.report import report_page

        write_page(report, report_page(path.resolve().name, score, notes))
    for by in SPLITS:
        measure = "exact" if by in ("source", "scene") else "recall"
        if shares := [f"{name} {percent(tally.as_json()[measure], 0)}" for name, tally in score.split(by)]:
            notes.append(f"{measure} by {by}: {', '.join(shares)}")
    about = {"format": found.format, "ignored_labels": dict(found.ignored), "left_out": found.left_out}
    return {**score.as_json(), **about}, score.summary() + notes


def _videos(verdicts: list[Verdict], every: bool) -> tuple[dict[str, Any], list[str]]:
    from dataclasses import asdict

    from fifthcard.datasets.scoring.clips import totals

    def counted(right: object, tricks: object, withheld: object, wrong: object) -> str:
        return f"{right} of {tricks} tricks right, {withheld} withheld, {wrong} wrong"

    total, lines = totals(verdicts), []
    listed = [verdict for verdict in verdicts if every or not verdict.exact]
    for verdict in listed:
        order = None if verdict.in_order is None else f"cards {'in' if verdict.in_order else 'out of'} order"
        result = verdict.error or order or counted(verdict.right, verdict.tricks, verdict.withheld, verdict.wrong)
        lines.append(f"{verdict.name}: {result}")
    lines.append(
        f"{len(verdicts)} videos: {counted(*(total[name] for name in ('right', 'tricks', 'withheld', 'wrong')))}"
    )
    if total["median_delay"] is not None:
        lines.append(
            f"delay after card 4 rests: median {total['median_delay']:.2f} s, worst {total['worst_delay']:.2f} s; "
            f"to the likely card: median {total['median_likely_delay']:.2f} s"
        )
    return {**total, "clips": [asdict(verdict) | {"withheld": verdict.withheld} for verdict in listed]}, lines


@click.command("eval")
@click.argument("path", metavar="[SET]", type=PATH, required=False)
@as_json
@click.option("--report", type=PATH, help="Write a web page with the confusions and the missed photos.")
@overwrite
@click.option("--min-exact", type=click.FloatRange(0, 1), help="Exit with 1 if a smaller share than this is exact.")
@click.option("--performances", type=_COUNT, help="Instead of a SET, render this many performances and watch them.")
@click.option("--simulate", is_flag=True, help="Follow those performances, and whole shows, without pixels.")
@_art
@_seed
@seeing
@with_convention
def evaluate(
    path: Path | None,
    as_json: bool,
    report: Path | None,
    overwrite: bool,
    min_exact: float | None,
    performances: int | None,
    simulate: bool,
    art: Path | None,
    seed: int,
    letters: str | None,
    model: Path | None,
    convention: Convention,
) -> None:
    """Score the recogniser on labelled photos or videos.

    SET is a folder or a label file: YOLO, COCO, LabelMe, Pascal VOC, a CSV with image and cards columns, a folder
    per card, cards in file names, or a labels.json of videos.
    """
    from fifthcard.datasets.labelled.clips import load_clips
    from fifthcard.vision.media.parallel import on_all_cores
    from fifthcard.vision.recognition.loading import load_recogniser

    if (path is None) == (performances is None):
        raise click.UsageError("give either a SET or --performances")
    if path and (art or seed):
        raise click.UsageError("--art and --seed go with --performances, not with a SET")
    if simulate and (path or art or model):
        raise click.UsageError("--simulate goes with --performances, and uses no SET, --art or --model")
    clips = load_clips(path) if path else None
    check_page("--report", report)
    if report and (clips or performances):
        raise click.UsageError("--report needs a set of photos")
    if path and not clips:
        result, lines = _photos(path, load_recogniser(model, 1), convention, letters, report, overwrite)
    else:
        from tqdm import tqdm

        from fifthcard.datasets.rendering.art import load_art
        from fifthcard.datasets.scoring.clips import judge_clip, judge_rendered, judge_simulated
        from fifthcard.vision.pipeline import Pipeline

        seeds = range(seed, seed + (performances or 0))
        pipeline = partial(Pipeline, convention, letters=letters, model=model)
        if clips:
            verdicts = on_all_cores(lambda clip: judge_clip(clip, pipeline()), clips)
        elif simulate:
            verdicts = (judge_simulated(number, convention) for number in seeds)
        else:
            unseen = load_art(art, held_out=True)
            verdicts = on_all_cores(lambda number: judge_rendered(number, unseen, pipeline(), convention), seeds)
        bar = tqdm(verdicts, total=len(clips) if clips else performances, unit="video", disable=None, leave=False)
        result, lines = _videos(list(bar), every=bool(clips))
    click.echo(json.dumps(result) if as_json else "\n".join(map(printable, lines)))
    if min_exact is not None and result["exact"] < min_exact:
        raise click.ClickException(f"{result['exact']:.2%} exact is below the {min_exact:.2%} asked for")


@click.command()
@click.argument("folder", type=PATH)
@click.option("--count", type=_COUNT, default=200, show_default=True, help="How many pictures.")
@_art
@_seed
def render(folder: Path, count: int, art: Path | None, seed: int) -> None:
    """Render a labelled YOLO set into a new folder."""
    from tqdm import tqdm

    from fifthcard.datasets.rendering.art import load_art
    from fifthcard.datasets.rendering.export import write_set
    from fifthcard.datasets.rendering.scenes import render_scene
    from fifthcard.vision.media.parallel import on_all_cores

    material = load_art(art)
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise DatasetError(f"{folder} is not empty: choose another folder")
    scenes = on_all_cores(lambda number: render_scene(seed * 10**9 + number, material), range(count))
    write_set(folder, tqdm(scenes, total=count, unit="picture", disable=None, leave=False))
    click.echo(f"wrote {count} pictures to {folder}")


@click.command()
@click.option("--output", "-o", type=PATH, default="my-model", show_default=True, help="The model's folder.")
@click.option("--photos", type=PATH, help="Fine-tune on this labelled set; card names are enough.")
@click.option("--from", "base", type=PATH, help="Start from this model folder. [default: none; shipped with --photos]")
@_art
@click.option("--tiles", type=_COUNT, help="Scenes to render.")
@click.option("--detector-samples", type=_COUNT, help="Tiles that the detector sees in all.")
@click.option("--reader-samples", type=_COUNT, help="Crops that each reader sees in all.")
@click.option("--rate", type=click.FloatRange(0, 0.1, min_open=True), help="The highest learning rate.")
@click.option(
    "--only",
    "networks",
    metavar="NETWORK",
    multiple=True,
    help="Train this network, such as reader, and copy the others. [default: all; with --photos, all but fan-reader]",
)
@click.option("--device", help="cpu, cuda or mps. [default: cuda if there is one]")
@_seed
def train(
    output: Path, photos: Path | None, base: Path | None, art: Path | None, device: str | None, seed: int, **sizes: Any
) -> None:
    """Train from scratch, or fine-tune on your photos.

    Needs the yolo extra. From scratch takes about two hours on two cores, and fine-tuning a few minutes. To resume a
    stopped run, repeat its command.
    """
    from fifthcard.datasets.labelled.photos import load_set
    from fifthcard.models import training
    from fifthcard.models.pseudo_labels import photo_tiles
    from fifthcard.vision.recognition.index_recogniser import IndexRecogniser
    from fifthcard.vision.recognition.model_folder import SHIPPED
    from fifthcard.vision.recognition.networks import Networks

    base = base or (SHIPPED if photos else None)
    sizes = (_FINE_TUNING if base else _FROM_SCRATCH) | {name: size for name, size in sizes.items() if size}
    sizes.setdefault("networks", training.LEARN_FROM_PHOTOS if photos else training.NETWORKS)
    tiles = None
    if photos and base:
        pictures = load_set(photos).pictures
        count = min(sizes["tiles"] // 2, max(1500, 18 * len(pictures)))
        tiles = partial(photo_tiles, pictures, IndexRecogniser(Networks(base)), count, seed)
    training.train(output, training.Recipe(**sizes, art=art, base=base, photos=photos, seed=seed), device, tiles)
    click.echo(f"\ntrained {output}; use it with --model {output}")
