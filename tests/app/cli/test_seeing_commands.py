import json

import cv2
import numpy as np
import pytest

import fifthcard
from fifthcard.core.cards import join
from fifthcard.datasets.labelled.photos import load_set
from fifthcard.datasets.rendering.artwork import smudged
from support import HIDDEN, TRICK, dealing, decoded, face, json_lines, photo, write_video


@pytest.fixture
def labelled(tmp_path):
    """Four photos: one right, one out of order, one mislabelled and one broken."""
    for name, names in {"row": TRICK, "swapped": "2C 3C", "<b>wrong": "9S"}.items():
        cv2.imwrite(str(tmp_path / f"{name}.jpg"), photo(names))
    (tmp_path / "broken.jpg").write_text("no picture")
    rows = (
        f"row.jpg,{TRICK},row,a\nswapped.jpg,3C 2C,row,a\n<b>wrong.jpg,9C joker,single,<i>b\nbroken.jpg,AS,single,<i>b"
    )
    (tmp_path / "labels.csv").write_text("image,cards,scene,source\n" + rows)
    return tmp_path


def test_read_prints_one_json_line_per_image_and_carries_on_past_a_bad_one(cli, labelled):
    result = cli("read", labelled / "row.jpg", labelled / "broken.jpg", labelled / "swapped.jpg", "--json")
    row, broken, pair = json_lines(result.out)
    assert ([card["card"] for card in row["cards"]], row["hidden"], row["reason"]) == (TRICK.split(), HIDDEN, None)
    assert np.shape(row["cards"][0]["quad"]) == (4, 2)
    assert (broken["cards"], pair["hidden"], pair["reason"]) == ([], None, "2 cards, not 4")
    assert result.refused("broken.jpg is not a picture")


def test_read_annotates_a_copy_and_never_the_photo(cli, labelled):
    row, before = labelled / "row.jpg", (labelled / "row.jpg").read_bytes()
    assert cli("read", row, "-o", labelled / "copies").out == f"{row}: {TRICK} -> QH, the queen of hearts\n"
    assert HIDDEN in join(fifthcard.read(labelled / "copies" / "row-cards.jpg").cards)
    assert cli("read", row, "-o", row).refused("is an input")
    assert row.read_bytes() == before


def test_watch_prints_events_and_says_that_there_is_no_display(cli, clip):
    result = cli("watch", clip, "--json")
    *shown, likely, reveal = json_lines(result.out)
    assert [(event["event"], event["position"], event["card"]) for event in shown] == [
        ("card", *pair) for pair in enumerate(TRICK.split(), 1)
    ]
    assert likely == reveal | {"event": "likely", "time": pytest.approx(2.15, abs=0.1)}
    assert reveal == {
        "event": "reveal",
        "time": pytest.approx(2.8, abs=0.1),
        "shown": TRICK.split(),
        "hidden": HIDDEN,
    }
    assert result.status == 0 and result.err.startswith("fifthcard: there is no display; carrying on without a window")


def test_verbose_logs_the_leading_stories(cli, clip):
    result = cli("watch", clip, "--no-window", "--verbose", "--json")
    assert "from the left -> QH" in result.err
    assert json_lines(result.out)[-1]["event"] == "reveal"


def test_the_end_of_a_file_concludes_and_the_recording_shows_the_answer(cli, tmp_path):
    short = write_video(tmp_path / "short.mp4", *dealing(hold=0.4))
    assert json_lines(cli("watch", short, "--json", "-o", tmp_path / "out.mp4").out)[-1]["hidden"] == HIDDEN
    assert HIDDEN in join(fifthcard.read(decoded(tmp_path / "out.mp4")[-1][1]).cards)


def test_a_reveal_just_before_the_end_is_hurried_rather_than_cut_off(cli, clip, tmp_path):
    cli("watch", clip, "--no-window", "-o", tmp_path / "out.mp4")
    assert HIDDEN in join(fifthcard.read(decoded(tmp_path / "out.mp4")[-1][1]).cards)


def test_the_demo_shows_the_card_that_it_reveals(cli, tmp_path):
    reveal = json_lines(cli("demo", "--json", "--clean", "-o", tmp_path / "demo.mp4").out)[-1]
    assert str(fifthcard.decode(reveal["shown"])) == reveal["hidden"]
    first, *_, last = (fifthcard.read(pixels) for _, pixels in decoded(tmp_path / "demo.mp4")[::100])
    assert join(last.cards).split() == [*reveal["shown"], reveal["hidden"]]
    assert last.seen[4].distance(first.backs[0]) < 0.02


def test_the_program_as_assistant(cli, tmp_path):
    hand = photo("JD 8S 7H 8C QH")
    out = cli("practice", write_video(tmp_path / "hand.mp4", lambda _: hand, 1.5), "--no-window").out
    assert out.count("\n") == out.count(f"hide QH and show {TRICK}") == 1


def test_eval_counts_every_kind_of_result(cli, labelled):
    score = json.loads(cli("eval", labelled, "--json").out)
    expected = {
        "images": 4,
        "exact": 0.5,
        "precision": 6 / 7,
        "recall": 6 / 8,
        "rows_exact": 2,
        "rows_in_order": 1,
        "tricks_right": 1,
    }
    assert {name: score[name] for name in expected} == expected
    assert (score["by_source"]["a"]["exact"], score["by_suit"]["S"]["precision"]) == (1, 0.5)
    assert (score["ignored_labels"], len(score["broken"])) == ({"joker": 1}, 1)
    assert cli("eval", labelled, "--min-exact", "0.5").status == 0
    assert cli("eval", labelled, "--min-exact", "0.6").refused("below")


def test_eval_reports_the_cards_that_were_silently_dropped(cli, tmp_path):
    cv2.imwrite(str(tmp_path / "2C_KH_9S.jpg"), photo([face("2C"), smudged(face("KH"))]))
    score = json.loads(cli("eval", tmp_path, "--json").out)
    assert (score["unreadable_cards"], score["dropped_cards"]) == (1, 1)
    assert "dropped    1" in cli("eval", tmp_path).out


def test_the_report_in_a_browser(cli, labelled, browser):
    cli("eval", labelled, "--report", labelled / "report.html")
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((labelled / "report.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [(labelled / "report.html").as_uri()]
    assert page.evaluate("[...document.images].map(image => image.naturalWidth)") == [1100, 1100]
    assert "1\t9C\t9S" in page.inner_text("#confusions")
    first = page.locator("figure").first
    assert "expected 9C\nread 9S" in first.inner_text() and first.locator(".wrong").inner_text() == "9S"
    first.locator("img").click()
    assert first.locator("img").bounding_box()["width"] == page.viewport_size["width"]
    assert all(words in page.inner_text("body") for words in ("<b>wrong.jpg", "<i>b", "out of order", "not a picture"))


def test_every_miss_is_named_and_nothing_read_has_no_precision(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("fifthcard.datasets.scoring.report._PICTURES", 1)
    for name in ("2C", "3C"):
        cv2.imwrite(str(tmp_path / f"{name}.jpg"), photo(""))
    assert "precision  - " in cli("eval", tmp_path, "--report", tmp_path / "r.html").out
    assert "3C.jpg" in (tmp_path / "r.html").read_text()
    assert json.loads(cli("eval", tmp_path, "--json").out)["precision"] is None


def test_read_takes_a_folder(cli, labelled):
    (labelled / "broken.jpg").rename(labelled / "._broken.jpg")
    lines = json_lines(cli("read", labelled, "--json").out)
    assert [line["hidden"] for line in lines] == [None, HIDDEN, None]


def test_eval_scores_videos(cli, clip, tmp_path):
    right, other = (
        {"shown": TRICK.split(), "hidden": HIDDEN, "fourth_still_at": 2},
        {"shown": "TC 2D AS 5H", "hidden": "AC"},
    )
    labels = {
        "a.mp4": {"tricks": [right, other]},
        "b.mp4": {"tricks": []},
        "c.mp4": {"tricks": None, "cards": TRICK.split()},
    }
    for name in labels:
        (tmp_path / name).symlink_to(clip)
    (tmp_path / "labels.json").write_text(json.dumps(labels | {"gone.mp4": {"tricks": [other]}}))
    score = json.loads(cli("eval", tmp_path, "--json").out)
    assert [score[name] for name in ("tricks", "right", "withheld", "wrong", "exact")] == [3, 1, 2, 1, 0.25]
    assert 0.1 < score["median_likely_delay"] < 0.25 < 0.7 < score["median_delay"] < 0.9


def test_eval_honours_may_withhold_and_corrected(cli, tmp_path):
    slip, right = photo("7H 8S JD 8C", (640, 360)), photo(TRICK, (640, 360))
    write_video(tmp_path / "a.mp4", lambda time: slip if time < 1.5 else right, 3.5)
    trick, other = {"shown": TRICK, "hidden": HIDDEN}, {"shown": "TC 2D AS 5H", "hidden": "AC"}

    def score(**label):
        (tmp_path / "labels.json").write_text(json.dumps({"a.mp4": label}))
        result = json.loads(cli("eval", tmp_path, "--json").out)
        return result["right"], result["withheld"], result["wrong"]

    assert score(tricks=[trick]) == (1, 0, 1)
    assert score(tricks=[trick], corrected=True) == (1, 0, 0)
    assert score(tricks=[trick, other]) == (1, 0, 1)
    assert score(tricks=[trick, other], corrected=True) == (1, 1, 0)
    assert score(tricks=[trick, other], corrected=True, may_withhold=True) == (1, 0, 0)


def test_eval_simulates_performances(cli):
    assert "6 videos: " in cli("eval", "--performances", 6, "--simulate").out
    assert cli("eval", ".", "--simulate").refused("--performances")


def test_render_writes_a_set_that_reads_alike_as_yolo_and_as_csv(cli, tmp_path):
    assert cli("render", tmp_path / "set", "--count", "6").status == 0
    as_yolo, as_csv = (
        {p.path: set(p.cards) for p in load_set(tmp_path / "set" / name).pictures}
        for name in ("data.yaml", "labels.csv")
    )
    assert as_yolo == as_csv
    assert len(as_yolo) == 6
    assert cli("render", tmp_path / "set").refused("not empty")
