"""What people do with their hands around the trick. Each habit scripts a routine, and says what it should reveal."""

import random
from collections.abc import Callable, Sequence

from fifthcard.core.conventions import Convention
from fifthcard.datasets.rendering.actors import Script
from fifthcard.datasets.rendering.routine import HELD, Routine

HABITS: dict[str, Callable[[Routine], None]] = {}
_FROM_THE_START = ("scenery tidied away", "picked from the table")
_APPLAUSE = 5.5  # Seconds after a habit before its cards are cleared.


def _habit(play: Callable[[Routine], None]) -> Callable[[Routine], None]:
    HABITS[play.__name__.replace("_", " ")] = play
    return play


def habit_script(seed: int, convention: Convention, names: Sequence[str]) -> Script:
    """These habits one after another, with the deck shuffled and the pace changed in between."""
    act = Routine(random.Random(f"habit {seed}"), convention)
    for at, name in enumerate(names):
        if at:
            act.clear()
            act.wait(1, 8)
            act.shuffle()
            act.pace = act.rng.uniform(0.8, 1.8)
        HABITS[name](act)
        act.wait(_APPLAUSE if len(names) > 1 else 1.5)
    return Script(", then ".join(names), act.actors, act.tricks, act.now)


def show_script(seed: int, convention: Convention) -> Script:
    """A whole show of three random habits."""
    rng = random.Random(f"show {seed}")
    later = [name for name in HABITS if name not in _FROM_THE_START]
    return habit_script(seed, convention, [rng.choice(list(HABITS)), *rng.choices(later, k=2)])


# Ways of showing the four


@_habit
def held_up(act: Routine) -> None:
    act.hold_up((trick := act.hand()).shown, trick)


@_habit
def dealt_in_a_row(act: Routine) -> None:
    act.deal((trick := act.hand()).shown, act.row(either_way=True), trick)


@_habit
def peeled_off_the_packet(act: Routine) -> None:
    trick = act.hand()
    act.spread(trick.shown[::-1], [act.spot(scale=HELD, slop=0.4) for _ in range(4)])
    for card in trick.shown[:3]:
        act.wait(act.pace)
        act.remove([card], 2, 0.5)
    act.now += 0.5
    act.expect(trick)


@_habit
def spread_into_a_fan(act: Routine) -> None:
    trick = act.hand()
    act.spread(trick.shown, [act.spot(scale=1.4, slop=0)] * 4)
    act.wait(0.5, 1.5)
    act.spread(trick.shown, act.fan(4), act.rng.uniform(0.5, 1.8))
    act.expect(trick)


@_habit
def beside_the_face_down_fifth(act: Routine) -> None:
    trick, places = act.hand(), act.row(5, either_way=True)
    act.deal([trick.hidden], [places[4]._replace(facing=-1)])
    act.deal(trick.shown, places, trick)
    act.wait(2.5)
    act.move(trick.hidden, places[4])


@_habit
def shown_and_then_laid_down(act: Routine) -> None:
    trick = act.hand()
    places = act.row(y=-0.65, either_way=True) if act.rng.random() < 0.6 else [act.spot(-1.5, slop=2) for _ in range(4)]
    for card, place in zip(trick.shown, places):
        act.move(card, act.spot(y=0.6, scale=1.25, slop=2), 0.2)
        act.wait(act.pace * 0.7)
        act.move(card, place)
        act.wait(0.4, 0.6)
    act.expect(trick)


@_habit
def put_down_under_the_hand(act: Routine) -> None:
    """The hand hides each card until it lies in its place."""
    trick = act.hand()
    for card, place in zip(trick.shown, act.row(either_way=True)):
        leaving = act.rng.uniform(0.3, 0.6)
        act.cover([(0, place.x, 3), (0.3, place.x, 0.1), (0.45, place.x, 0.1), (0.45 + leaving, place.x, 3)])
        act.now += 0.32
        act.lay(card, place)
        act.wait(act.pace + 0.3)
    act.expect(trick)


@_habit
def dealt_from_a_face_up_packet(act: Routine) -> None:
    trick = act.hand()
    act.spread(trick.shown[::-1], [act.spot(0.4, 0.65, slop=0.3) for _ in range(4)])
    act.wait(0.6, 1.5)
    act.deal(trick.shown, act.row(y=-0.6, either_way=True), trick)


@_habit
def picked_from_the_table(act: Routine) -> None:
    """The five lie face up from the start. Each of the four is picked up, shown and put away."""
    trick = act.hand()
    for card, place in zip(act.rng.sample([*trick.shown, trick.hidden], 5), act.row(5, y=-0.85)):
        act.lay(card, place._replace(scale=0.7, x=0.8 * place.x), since=0)
    act.wait(1, 3)
    for card in trick.shown:
        act.move(card, act.spot(y=0.45, scale=1.3, slop=2))
        act.wait(act.pace)
        act.remove([card])
    act.expect(trick, may_withhold=True)


@_habit
def two_at_a_time(act: Routine) -> None:
    trick, places = act.hand(), act.row()
    act.spread(trick.shown[:2], places[:2])
    act.wait(act.pace)
    act.spread(trick.shown[2:], places[2:])
    act.expect(trick)


@_habit
def uncovered_slowly(act: Routine) -> None:
    trick, way, seconds = act.hand(), act.rng.choice([1, -1]), act.rng.uniform(1.5, 6)
    for offset in (-0.9, 0.1, 1.1):
        act.cover(
            [(0, way * offset, 0.1), (1, way * offset, 0.1), (1 + seconds, way * (offset + 5), 0.1)], 3.6, -90 * way
        )
    act.now += 0.1
    for card, place in zip(trick.shown, act.row()):
        act.lay(card, place)
    act.now += 0.9 + 0.85 * seconds
    act.expect(trick, may_withhold=way < 0)


@_habit
def turned_over_under_the_hand(act: Routine) -> None:
    trick, places, backs = act.hand(), act.row(either_way=True), act.draw(4)
    act.spread(backs, [place._replace(facing=-1) for place in places])
    act.wait(1)
    for card, back, place in zip(trick.shown, backs, places):
        leaving = act.rng.uniform(0.6, 1.3)
        act.cover([(0, place.x, 3), (0.25, place.x, 0.1), (0.35, place.x, 0.1), (0.35 + leaving, place.x, 3)])
        act.now += 0.27
        act.move(back, place._replace(y=9, facing=-1), 0.01)
        act.lay(card, place._replace(layer=act.now))
        act.wait(act.pace)
    act.expect(trick)


@_habit
def pushed_along_to_make_room(act: Routine) -> None:
    trick = act.hand()
    for at, card in enumerate(trick.shown):
        act.shift(trick.shown[:at], -0.85, 0)
        act.wait(0.3)
        act.deal([card], [act.spot(1.3)], trick if at == 3 else None)


# Rhythm


@_habit
def uneven_rhythm(act: Routine) -> None:
    trick, pace = act.hand(), act.pace
    for card in trick.shown:
        act.pace = max(0.7, pace * act.rng.uniform(0.6, 1.7))
        act.hold_up([card], trick if card == trick.shown[-1] else None)


@_habit
def talk_between_two(act: Routine) -> None:
    trick, before = act.hand(), act.rng.randint(1, 3)
    act.hold_up(trick.shown[:before])
    act.wait(3, 18)
    act.hold_up(trick.shown[before:], trick)


@_habit
def talk_twice(act: Routine) -> None:
    trick, quick = act.hand(), act.rng.randrange(3)
    for at, card in enumerate(trick.shown[:3]):
        act.hold_up([card])
        act.wait(*((0, 0) if at == quick else (2, 7)))
    act.hold_up(trick.shown[3:], trick)


# Before the trick


@_habit
def five_sorted_in_view(act: Routine) -> None:
    trick = act.hand()
    act.spread(five := act.rng.sample([*trick.shown, trick.hidden], 5), act.fan(5))
    act.wait(1.5, 4)
    act.remove(five)
    act.wait(0.8, 2)
    act.hold_up(trick.shown, trick)


@_habit
def five_dealt_and_gathered(act: Routine) -> None:
    trick, pace = act.hand(), act.pace
    act.pace = act.rng.uniform(0.45, 0.65)
    act.deal(five := act.rng.sample([*trick.shown, trick.hidden], 5), act.row(5))
    act.wait(1)
    act.remove(five)
    act.pace = pace
    act.wait(1.5, 5)
    act.deal(trick.shown, act.row(), trick)


@_habit
def hidden_card_drawn_from_five(act: Routine) -> None:
    trick = act.hand()
    five = list(trick.shown)
    five.insert(act.rng.randrange(5), trick.hidden)
    act.spread(five, act.row(5))
    act.wait(1, 3)
    act.remove([trick.hidden])
    act.wait(0.5)
    act.spread(trick.shown, act.row())
    act.expect(trick)


@_habit
def deck_run_through(act: Routine) -> None:
    trick, run = act.hand(), act.draw(act.rng.randint(6, 11))
    act.spread(run[::-1], [act.spot(-0.6, scale=1.3, slop=0.4) for _ in run])
    act.wait(0.3)
    for card in run[:-1]:
        act.move(card, act.spot(0.7, scale=1.3, slop=0.4), 0.2)
        act.wait(0.42)
    act.remove(run)
    act.wait(2.5, 5)
    act.hold_up(trick.shown, trick)


@_habit
def deck_spread_on_the_table(act: Routine) -> None:
    trick, ribbon = act.hand(), act.draw(12)
    act.spread(ribbon, [act.spot(-1.6, slop=0.3)] * 12)
    act.spread(ribbon, [act.spot(0.28 * at - 1.6, slop=0.3) for at in range(12)], 1)
    act.wait(1, 3)
    act.remove(ribbon)
    act.wait(1.5, 4)
    act.deal(trick.shown, act.row(), trick)


@_habit
def scenery_tidied_away(act: Routine) -> None:
    act.lay((stray := act.draw(1))[0], act.spot(-1.8, -0.7, 0.85), since=0)
    act.wait(1, 3)
    act.remove(stray, -3)
    act.wait(0.5, 1.5)
    held_up(act)


@_habit
def abandoned_in_the_hand(act: Routine) -> None:
    act.hold_up(act.draw(act.rng.randint(1, 3)))
    act.wait(4, 10)
    act.hold_up((trick := act.hand()).shown, trick, may_withhold=True)


@_habit
def abandoned_on_the_table(act: Routine) -> None:
    act.deal(act.draw(act.rng.randint(1, 3)), act.row())
    act.clear()
    act.wait(1.5, 5)
    dealt_in_a_row(act)


# Slips, and putting them right


@_habit
def swapped_before_the_fourth(act: Routine) -> None:
    trick, places = act.hand(), act.row(either_way=True)
    first, second, third, fourth = trick.shown
    act.deal([first, third, second], places)
    act.swap(third, second)
    act.wait(0.5)
    act.deal([fourth], places[3:], trick)


@_habit
def swapped_after_the_fourth(act: Routine) -> None:
    trick, (one, other) = act.hand(), act.rng.sample(range(4), 2)
    wrong = list(trick.shown)
    wrong[one], wrong[other] = wrong[other], wrong[one]
    act.pace, pace = 0.8, act.pace
    act.deal(wrong, act.row(either_way=True))
    act.pace = pace
    act.wait(0, 4)
    act.swap(wrong[one], wrong[other])
    act.expect(trick, corrected=True)


@_habit
def fan_put_right(act: Routine) -> None:
    trick, places = act.hand(), act.fan(4)
    first, second, third, fourth = trick.shown
    act.spread([first, third, second, fourth], places)
    act.wait(0.4, 3)
    act.shift([second], 0, -0.6)
    act.wait(0.5)
    act.spread(trick.shown, places, 0.5)
    act.expect(trick, corrected=True)


@_habit
def replaced_after_the_fourth(act: Routine) -> None:
    trick, places, slot, wrong = act.hand(), act.row(either_way=True), act.rng.randrange(4), act.draw(1)
    act.deal([*trick.shown[:slot], *wrong, *trick.shown[slot + 1 :]], places)
    act.wait(0, 3)
    act.remove(wrong)
    act.wait(0.6, 2)
    act.move(trick.shown[slot], places[slot])
    act.now += 0.3
    act.expect(trick, corrected=True)


@_habit
def taken_back_from_the_row(act: Routine) -> None:
    trick, places, slot = act.hand(), act.row(either_way=True), act.rng.randrange(3)
    act.deal([*trick.shown[:slot], trick.hidden], places)
    act.remove([trick.hidden])
    act.wait(0.6, 2)
    act.deal(trick.shown[slot:], places[slot:], trick)


@_habit
def taken_back_from_the_pile(act: Routine) -> None:
    trick, places, slot = act.hand(), [act.spot(scale=1.3) for _ in range(4)], act.rng.randint(1, 2)
    act.deal([*trick.shown[:slot], *(wrong := act.draw(1))], places)
    act.remove(wrong)
    act.wait(1, 2)
    act.deal(trick.shown[slot:], places[slot:], trick)


@_habit
def forgotten_and_slipped_in(act: Routine) -> None:
    trick, places = act.hand(), act.row()
    first, second, third, fourth = trick.shown
    act.deal([first, second, fourth], places)
    act.move(fourth, places[3])
    act.wait(0.5)
    act.deal([third], places[2:], trick)


@_habit
def begun_again(act: Routine) -> None:
    trick = act.hand()
    act.hold_up([trick.shown[0], act.rng.choice(trick.shown[2:])])
    act.wait(0, 2)
    act.hold_up(trick.shown, trick, may_withhold=True)


@_habit
def dropped_and_shown_again(act: Routine) -> None:
    trick, slot = act.hand(), act.rng.randrange(3)
    act.hold_up(trick.shown[: slot + 1])
    act.wait(1, 3)
    act.hold_up(trick.shown[slot:], trick)


# Other cards in view


@_habit
def joker_left_in(act: Routine) -> None:
    """The assistant shows it as one of the four, and the spectator then shows the fifth card."""
    cards, slot = act.draw(5), act.rng.randrange(4)
    act.hold_up(cards)
    act.actors[slot - 5].joker = True


@_habit
def bottom_card_showing(act: Routine) -> None:
    trick, (bottom,) = act.hand(), act.draw(1)
    places = act.row(y=-0.55) if act.rng.random() < 0.6 else [act.spot(0.5, slop=2) for _ in range(4)]
    act.move(bottom, act.spot(-1.6, 0.75, 0.9)._replace(degrees=25))
    act.wait(0.8, 1.6)
    for card, place in zip(trick.shown, places):
        act.move(bottom, act.spot(-1.6, 0.75, 0.9, 4)._replace(degrees=25), 0.6)
        act.deal([card], [place], trick if card == trick.shown[-1] else None)


@_habit
def a_card_put_aside_before_the_fourth(act: Routine) -> None:
    trick, places = act.hand(), act.row(y=-0.55)
    act.deal([*trick.shown[:3], *act.draw(1)], [*places[:3], act.spot(-1.5, 0.7, 0.9)])
    act.wait(0, 5)
    act.deal(trick.shown[3:], places[3:], trick)


@_habit
def abandoned_row_left_lying(act: Routine) -> None:
    act.deal(act.draw(act.rng.randint(1, 3)), act.row(y=-0.65))
    act.wait(1, 5)
    act.deal((trick := act.hand()).shown, act.row(y=0.6), trick)


@_habit
def a_card_passes_by(act: Routine) -> None:
    trick, before, (stray,) = act.hand(), act.rng.randint(1, 3), act.draw(1)
    act.hold_up(trick.shown[:before])
    act.move(stray, act.spot(1.7, -0.6, 0.8), 0.3)
    act.shift([stray], 1.5, 0, act.rng.uniform(0.8, 2))
    act.hold_up(trick.shown[before:], trick)
    act.remove([stray])


@_habit
def table_bumped(act: Routine) -> None:
    trick, places, before = act.hand(), act.row(either_way=True), act.rng.randint(2, 4)
    x, y = act.rng.uniform(-0.45, 0.45), act.rng.uniform(-0.5, 0.5)
    act.deal(trick.shown[:before], places, trick if before == 4 else None)
    act.shift(trick.shown[:before], x, y, 0.2)
    act.wait(0.3)
    act.deal(trick.shown[before:], [at._replace(x=at.x + x, y=at.y + y) for at in places[before:]], trick)


# After the trick


@_habit
def back_to_back(act: Routine) -> None:
    for _ in range(3):
        held_up(act)
        act.wait(1.5, 3)


@_habit
def fifth_shown_and_another_trick(act: Routine) -> None:
    """The fifth card is the wrong one half of the time."""
    act.hold_up((trick := act.hand()).shown, trick)
    act.wait(1, 5)
    act.hold_up(act.rng.choice([[trick.hidden], act.draw(1)]))
    act.wait(3, 6)
    held_up(act)


@_habit
def shown_once_more_as_a_fan(act: Routine) -> None:
    act.hold_up((trick := act.hand()).shown, trick)
    act.wait(0.3, 1.5)
    act.spread(trick.shown, act.fan(4))
    act.wait(2)


@_habit
def old_row_left_lying(act: Routine) -> None:
    for y in (-0.6, 0.6):
        act.deal((trick := act.hand()).shown, act.row(y=y, either_way=True), trick)
        act.wait(2, 5)


@_habit
def dealt_onto_the_old_row(act: Routine) -> None:
    places = act.row()
    for _ in range(2):
        act.deal((trick := act.hand()).shown, [act.spot(at.x, at.y, slop=0.5) for at in places], trick)
        act.wait(2, 5)


@_habit
def row_squared_up_and_gathered(act: Routine) -> None:
    trick, places = act.hand(), act.row(either_way=True)
    act.deal(trick.shown, places, trick)
    act.spread(trick.shown, [at._replace(x=0.6 * at.x + 0.3, y=0, degrees=0) for at in places])
    act.wait(1.5, 3)
    for card in act.rng.sample(trick.shown, 4):
        act.move(card, act.spot(-1.2, 0.5))
        act.wait(0.4, 1)


@_habit
def arm_over_the_row(act: Routine) -> None:
    dealt_in_a_row(act)
    x, seconds = act.rng.uniform(-1, 1), act.rng.uniform(0.5, 4)
    act.cover([(0, x, 4), (0.3, x, 0.3), (0.3 + seconds, x, 0.3), (0.6 + seconds, x, 4)], 4)
    act.wait(seconds + 2)
