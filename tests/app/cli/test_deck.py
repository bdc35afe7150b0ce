import json

import cv2
import numpy as np
import pytest

import fifthcard
from fifthcard.core.cards import Card, join
from fifthcard.own_deck import OwnDeck
from fifthcard.vision.drawing.faces import Face
from fifthcard.vision.media.arrays import placement
from stagecraft import BACK, FIFTH_PLACE, THE_FOUR, hidden_card_in, inside, table
from support import HIDDEN, TRICK, Stream, face, photo

UPRIGHT = cv2.resize(face(HIDDEN, 704).pixels[..., :3], (500, 704))[4:-4, 4:-4]


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "data" / "deck"


@pytest.fixture
def saved(tmp_path):
    def save(name, pixels):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        cv2.imwrite(str(tmp_path / name), pixels)
        return tmp_path / name

    return save


def unlikeness(path):
    return np.abs(cv2.blur(cv2.imread(str(path)), (15, 15)).astype(int) - cv2.blur(UPRIGHT, (15, 15))).mean()


def test_it_says_what_is_missing(cli, saved, clip):
    assert cli("deck").out.startswith("0 of 52")
    result = cli("deck", saved("photos/a.JPG", photo("2C 3C QH")).parent, clip)
    assert (result.status, result.out.count("kept")) == (0, 7)
    assert "7 of 52" in result.out and "missing AC 4C 5C 6C 7C 9C TC JC QC KC\n" in cli("deck").out


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_picture_is_straight_evenly_lit_and_without_the_thumb(cli, saved, folder, mirrored):
    pose = placement(0.3, 0, 20, 2) @ np.array([[1, 0, 0], [0, 0.85, 0], [0, -0.15, 1]])
    lit = table([(face(HIDDEN), pose)], thumb_on=pose).pixels * np.linspace(0.4, 0.9, 960)[:, None] * (0.7, 0.85, 1)
    cli("deck", saved("a.png", lit.astype(np.uint8)[:, :: -1 if mirrored else 1]))
    assert unlikeness(folder / "QH.jpg") < 9


def test_the_best_picture_is_kept(cli, saved, folder):
    sharp = photo(HIDDEN, height=400)
    soft, sharp = saved("soft.png", cv2.GaussianBlur(sharp, (0, 0), 2.5)), saved("sharp.png", sharp)
    versions = []
    for source in (soft, sharp, soft):
        cli("deck", source)
        versions.append((folder / "QH.jpg").read_bytes())
    assert versions[0] != versions[1] == versions[2]


def test_a_card_that_is_partly_hidden_is_not_kept(cli, saved):
    poses = [placement(-0.5, 0), placement(-0.1, -0.55), placement(1.85, 0)]
    assert "0 of 52" in cli("deck", saved("a.png", photo("2C 3C 4C", poses=poses))).out


def test_a_reveal_uses_the_performer_s_own_card(cli, saved, tmp_path):
    marked = face(HIDDEN).pixels.copy()
    marked[150:250, 90:194, :3] = (200, 120, 0)
    cli("deck", saved("own.png", photo([Face(marked)], height=400)))
    cli("read", saved("row.png", table([*THE_FOUR, (BACK, FIFTH_PLACE)]).pixels), "-o", tmp_path / "out.png")
    drawn = cv2.imread(str(tmp_path / "out.png"))
    assert inside(drawn, hidden_card_in(drawn).quad, 0.15).mean(0) == pytest.approx((200, 120, 0), abs=25)


def test_no_other_command_stores_a_picture(cli, clip, tmp_path):
    cli("watch", clip, "--no-window")
    assert not (tmp_path / "data").exists()


@pytest.mark.slow
def test_a_camera_stops_once_the_deck_is_complete(cli, folder, monkeypatch):
    monkeypatch.setattr("fifthcard.own_deck.DECK", [Card.parse(name) for name in TRICK.split()])
    with Stream(lambda _: photo(TRICK)) as stream:
        assert cli("deck", stream.url).status == 0
    assert sorted(path.stem for path in folder.glob("*.jpg")) == sorted(TRICK.split())


def test_bad_input_is_named_and_loses_nothing(cli, saved, folder, tmp_path):
    assert cli("deck", tmp_path / "gone.jpg", saved("a.png", photo("2C"))).refused("gone.jpg")
    (tmp_path / "empty").mkdir()
    assert cli("deck", tmp_path / "empty").refused("no photos")
    (folder / "2C.jpg").write_text("broken")
    assert join(fifthcard.read(photo([Face(OwnDeck().pictures().face(Card.parse("2C")))])).cards) == "2C"
    (folder / "deck.json").write_text(json.dumps({"format": 2}))
    assert cli("deck").refused("upgrade")
    (folder / "deck.json").write_text("[")
    assert cli("deck").refused("--forget")
    (folder / "notes.txt").write_text("mine")
    assert cli("deck", "--forget").out == "deleted 1 pictures\n"
    assert [path.name for path in folder.iterdir()] == ["notes.txt"]
