import math
import weakref

import numpy as np
import pytest

from fifthcard.vision.recognition.inputs import FACE, REACH, Pyramid
from fifthcard.vision.recognition.networks import Candidates, Networks
from support import photo


def suppresses(found, better, other):
    (length, other_length), centres = (math.dist(*found.points[at]) for at in (better, other)), found.points.mean(1)
    kind = found.kinds[better]
    within_reach = math.dist(centres[better], centres[other]) <= REACH[kind] * length
    return kind == found.kinds[other] and within_reach and (kind != FACE or 1 / 1.3 <= other_length / length <= 1.3)


@pytest.mark.parametrize("count", [0, 1, 2, 30, 300])
def test_suppression_keeps_exactly_the_marks_that_no_better_one_reaches(count):
    rng = np.random.default_rng(count)
    points = rng.uniform(0, 200, (count, 1, 2)) + rng.normal(0, 15, (count, 2, 2))
    found, expected = Candidates(rng.integers(0, 2, count), rng.random(count), points), []
    for row in np.argsort(-found.scores):
        if not any(suppresses(found, better, row) for better in expected):
            expected.append(row)
    assert found.nms() == expected


def test_a_large_card_is_found_in_a_window_as_in_the_whole_picture():
    pixels, scales = photo("KS", height=285), [160 / 960]
    whole, window = (
        Networks().detect(picture, scales, 0.28)
        for picture in (Pyramid(pixels), Pyramid(pixels, np.s_[90:450, 340:620]))
    )
    assert FACE in whole.kinds
    assert window.points.tolist() == whole.points.tolist()


def test_a_frame_is_freed_as_soon_as_it_has_been_searched():
    frame = weakref.ref(pixels := photo("KS"))
    Networks().detect(Pyramid(pixels), [160 / 960], 0.28)
    del pixels
    assert frame() is None
