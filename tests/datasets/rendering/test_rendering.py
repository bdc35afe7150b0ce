import json

import cv2
import numpy as np
import pytest

from fifthcard.core.cards import DECK, Card
from fifthcard.core.conventions import Convention
from fifthcard.core.errors import DatasetError
from fifthcard.datasets.rendering.annotations import moved
from fifthcard.datasets.rendering.art import Art, load_art
from fifthcard.datasets.rendering.canvas import Canvas
from fifthcard.datasets.rendering.scenes import render_scene, render_tiles
from fifthcard.datasets.rendering.scripts import CASES, random_script
from fifthcard.vision.drawing.house_deck import house_back
from fifthcard.vision.media.arrays import placement
from fifthcard.vision.recognition.inputs import BACK, INDEX
from support import cards, face


def test_the_seed_fixes_the_picture():
    first, again, other = (render_scene(seed, Art(), (320, 180)) for seed in (1, 1, 2))
    assert np.array_equal(first.pixels, again.pixels)
    assert first.cards == again.cards != other.cards


@pytest.mark.parametrize("rank", range(1, 11))
def test_a_number_card_has_its_number_of_pips(rank):
    ink = face(str(Card(rank, "D"))).pixels[..., 1] < 128
    areas = cv2.connectedComponentsWithStats(ink.astype(np.uint8))[2][1:, 4]
    assert (areas > 0.8 * areas.max()).sum() == rank


@pytest.mark.parametrize("degrees", [0, 37, 180])
def test_marks_lie_on_their_ink_also_when_mirrored(degrees):
    canvas = Canvas(np.full((400, 400, 3), 255, np.uint8))
    canvas.lay(face("8S"), placement(190, 200, degrees, 300), shadow=0)
    mirror = np.array([[-1, 0, 400], [0, 1, 0], [0, 0, 1]])
    for pixels, marks in ((canvas.pixels, canvas.marks()), (canvas.pixels[:, ::-1], moved(canvas.marks(), mirror))):
        indices = marks[marks["kind"] == INDEX]
        assert len(indices) == 2
        for mark in indices:
            (x, y), down = mark["points"][1].astype(int), mark["points"][1] - mark["points"][0]
            assert pixels[y, x].max() < 80
            assert np.allclose(mark["across"], (down[1], -down[0]), atol=1)


def test_covered_cards_and_backs_are_not_labelled():
    canvas = Canvas(np.zeros((300, 600, 3), np.uint8))
    for sprite, x in ((face("2C"), 100), (face("3C"), 100), (house_back(200), 400)):
        canvas.lay(sprite, placement(x, 150, 0, 200))
    assert tuple(canvas.legible()) == cards("3C")
    assert (canvas.marks()["kind"] == BACK).sum() == 1


def test_a_folder_of_art_is_used_and_part_of_it_held_out(tmp_path):
    deck = tmp_path / "decks" / "own"
    deck.mkdir(parents=True)
    (tmp_path / "backgrounds").mkdir()
    for card in DECK:
        cv2.imwrite(str(deck / f"{card}.png"), face(str(card), 200).pixels)
    boxes = (face("5C", 200).indices[0] / (142, 200, 142, 200)).tolist()
    (deck / "deck.json").write_text(
        json.dumps({"letters": "AJQK", "corners": 2, "rank_box": boxes[0], "suit_box": boxes[1]})
    )
    for number in range(4):
        cv2.imwrite(str(tmp_path / "backgrounds" / f"{number}.png"), np.full((90, 90, 3), 60 * number, np.uint8))
    art, unseen = load_art(tmp_path), load_art(tmp_path, held_out=True)
    assert [path.stem for path in art.backgrounds + unseen.backgrounds] == ["0", "1", "3", "2"]
    assert np.allclose(art.decks[0].face(Card(5, "H")).indices, face("5H", 200).indices, atol=2)
    assert sum(len(marks) for _, marks in render_tiles(0, 10, art)) > 10
    with pytest.raises(DatasetError, match="holds no decks"):
        load_art(deck)


def test_scripts_mean_what_they_say():
    for seed in range(len(CASES)):
        script = random_script(seed, Convention())
        for trick in script.tricks:
            shown, hidden = trick.layout
            assert Convention().named(shown) == hidden
            assert (hidden in shown) == script.name.endswith("impossible")
            assert trick.may_withhold or set(shown) <= {actor.card for actor in script.actors}
