"""The order of cards that overlap."""

from fifthcard.core.cards import Card
from fifthcard.vision.recognition.rows import reading_order
from fifthcard.vision.recognition.sightings import SeenCard

# Indices and outlines of a jumbo fan with four indices to a card. The queen's outline is far off at the pivot.
FAN = {
    "KC": (((284, 247), (358, 375)), ((223, 202), (422, 82), (563, 327), (356, 449))),
    "7H": (((367, 201), (392, 342)), ((319, 137), (478, 114), (480, 374), (335, 394))),
    "QD": (((463, 179), (437, 319)), ((436, 113), (601, 116), (460, 390), (295, 377))),
    "8D": (((609, 369), (682, 242), (560, 186), (487, 313)), ((612, 439), (428, 356), (559, 118), (747, 205))),
}


def test_a_fan_that_shows_indices_at_both_ends_is_read_at_its_open_end():
    cards = [SeenCard(Card.parse(name), 1.0, quad, indices) for name, (indices, quad) in FAN.items()]
    assert [str(seen.card) for seen in reading_order(cards[::-1])] == list(FAN)
