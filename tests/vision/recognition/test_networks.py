import math
import weakref

import cv2
import numpy as np
import pytest

from fifthcard.vision.recognition.inputs import FACE, REACH, WHOLE, Pyramid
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
    whole, window = (Networks().detect(Pyramid(pixels), scales, 0.28, part) for part in (WHOLE, np.s_[90:450, 340:620]))
    assert FACE in whole.kinds
    assert window.points.tolist() == whole.points.tolist()


@pytest.mark.parametrize("seed", range(20))
def test_a_scaled_window_shows_a_spot_where_the_picture_does(seed):
    rng = np.random.default_rng(seed)
    (x, y), scale = rng.integers(200, 500, 2), rng.uniform(0.1, 1.5)
    pixels = cv2.circle(np.zeros((719, 961), np.uint8), (x, y), 40, 255, -1)
    top, left, down, across = rng.integers(60, 200, 4)
    part, origin = Pyramid(pixels).scaled(scale, np.s_[y - top : y + down, x - left : x + across])
    moments = cv2.moments(part)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"] + 0.5
    assert centre == pytest.approx((np.array([x, y]) + 0.5 - origin) * scale, abs=1)


def test_a_frame_is_freed_as_soon_as_it_has_been_searched():
    frame = weakref.ref(pixels := photo("KS"))
    Networks().detect(Pyramid(pixels), [160 / 960], 0.28)
    del pixels
    assert frame() is None
