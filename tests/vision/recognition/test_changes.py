"""In a video only what has changed is recognised, and the view must be as right as if all of it had been."""

import math
import random

import cv2
import pytest

from fifthcard.core.cards import DECK
from fifthcard.vision.media.arrays import placement
from fifthcard.vision.media.frames import Frame
from fifthcard.vision.recognition.loading import load_recogniser
from fifthcard.vision.recognition.video import VideoRecogniser
from support import photo

RATE, HEIGHT = 30, 150


class Camera:
    """Shows pictures to a ``VideoRecogniser``, and notes the names that each of its looks found."""

    def __init__(self):
        self.video, self.frames, self.looks = VideoRecogniser(self), 0, []

    def recognise(self, *arguments):
        view = load_recogniser().recognise(*arguments)
        self.looks.append({str(seen.card) for seen in view.cards})
        return view

    def show(self, pixels, seconds=1 / RATE):
        """Where each card then lies."""
        for _ in range(round(seconds * RATE)):
            self.video.update(Frame.of(pixels, self.frames / RATE))
            self.frames += 1
        places = {str(seen.card): seen.centre for seen in self.video.view.cards}
        assert len(places) == len(self.video.view.cards)
        return places


def table(places):
    """Cards by their places, in card heights from the middle."""
    return cv2.GaussianBlur(
        photo(" ".join(places), poses=[placement(*at) for at in places.values()], height=HEIGHT), (0, 0), 1
    )


def in_pixels(places):
    return {name: pytest.approx((480 + HEIGHT * x, 270 + HEIGHT * y), abs=8) for name, (x, y) in places.items()}


ROW = {"7H": (-2, 0), "8S": (-1, 0), "8C": (0, 0)}


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_card_is_read_twice_and_then_carried_over(mirrored):
    camera = Camera()
    for pixels, seconds in ((table({"7H": (-2, 0)}), 1.1), (table(ROW), 0.2), (table(ROW | {"JD": (1, 0)}), 0.2)):
        places = camera.show(cv2.flip(pixels, 1) if mirrored else pixels, seconds)
    assert camera.looks == [{"7H"}, set(ROW), {"8S", "8C", "JD"}]
    assert sorted(places, key=places.get, reverse=mirrored) == [*ROW, "JD"]


def test_a_card_that_was_covered_is_read_again_although_its_successor_looks_alike():
    camera = Camera()
    camera.show(table({"6S": (-2, 0), "4D": (-1, 0)}), 1.1)
    camera.show(pixels := table({"6S": (-2, 0), "4D": (-1, 0), "8C": (1, 0)}), 0.2)
    camera.show(cv2.rectangle(pixels.copy(), (140, 200), (220, 340), (120, 150, 210), cv2.FILLED), 0.2)
    assert set(camera.show(table({"6C": (-2, 0), "4D": (-1, 0), "8C": (1, 0)}), 0.2)) == {"6C", "4D", "8C"}


def test_the_view_follows_any_series_of_changes():
    rng, camera, places = random.Random(0), Camera(), {}
    spots, names = [(x, y) for x in range(-2, 3) for y in (-0.7, 0.7)], [str(card) for card in DECK]
    rng.shuffle(names)
    for name in names[:30]:
        spot = rng.choice(spots)
        places = {other: at for other, at in places.items() if at != spot} | (
            {name: spot} if rng.random() < 0.8 else {}
        )
        assert camera.show(table(places), 0.2) == in_pixels(places)


def test_cards_follow_a_panning_camera_without_being_read_each_time():
    places = {name: (x - 2.5, 0.3 * math.sin(x)) for x, name in enumerate(["7H", "8S", "8C", "JD", "2C", "KH", "5D"])}
    camera, looked_at = Camera(), []
    for frame in range(45):
        moved = {name: (x - 0.025 * frame, y) for name, (x, y) in places.items()}
        before, seen = camera.video.view, camera.show(table(moved))
        if camera.video.view is not before:
            looked_at.append(frame)
            well_inside = {name: at for name, at in moved.items() if abs(at[0]) < 2.6}
            assert {name: seen.get(name) for name in well_inside} == in_pixels(well_inside)
    assert "5D" in seen
    assert sum("8C" in names for names in camera.looks) < len(looked_at) / 2


def test_a_fine_pattern_is_not_taken_for_a_change_as_the_camera_shakes():
    pixels = photo("JD KH QS 2C", (1280, 720))
    camera = Camera()
    for frame in range(2 * RATE):
        shake = placement(20 * math.sin(frame / 4), 14 * math.cos(frame / 3))
        camera.show(cv2.warpAffine(pixels, shake[:2], (1280, 720), borderMode=cv2.BORDER_REPLICATE))
    assert len(camera.looks) <= 8  # One whenever the reference has run out.


def test_a_card_that_was_cut_off_is_read_whole_once_the_camera_shows_the_rest():
    camera, cut_off = Camera(), {"7H": (-2, -0.5), "8S": (-1, -0.5), "8C": (0, -0.5), "5D": (1.5, 1.85)}
    camera.show(table(cut_off), 1.1)
    for rise in (0.15, 0.3, 0.45, 0.6):
        places = camera.show(table({name: (x, y - rise) for name, (x, y) in cut_off.items()}), 2 / RATE)
    assert places["5D"] == in_pixels({"5D": (1.5, 1.25)})["5D"]
    assert [len(seen.indices) for seen in camera.video.view.cards] == [2] * 4
