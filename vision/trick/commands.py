"""What the magician can tell the program during a show."""

from collections.abc import Callable
from typing import Literal, NamedTuple, cast, get_args

from fifthcard.core.cards import Card
from fifthcard.core.errors import CardError
from fifthcard.core.reasons import Code
from fifthcard.vision.trick.visits import Role, Visit

Verb = Literal["undo", "new", "reverse", "cue", "reread", "swap", "set"]
_SLOTS = {"1": 0, "2": 1, "3": 2, "4": 3}


class Command(NamedTuple):
    """``slots`` count from 0: two for ``swap``, and one for ``set``, which also has a ``card``."""

    verb: Verb
    slots: tuple[int, ...] = ()
    card: Card | None = None

    @classmethod
    def parse(cls, text: str) -> Command:
        """Read ``undo``, ``swap 2 3``, ``set 2 7H`` and so on, whose slots count from 1."""
        match text.lower().split():
            case ["swap", one, other] if one in _SLOTS and other in _SLOTS:
                return cls("swap", (_SLOTS[one], _SLOTS[other]))
            case ["set", slot, card] if slot in _SLOTS:
                return cls("set", (_SLOTS[slot],), Card.parse(card))
            case [verb] if verb in get_args(Verb) and verb not in ("swap", "set"):
                return cls(cast(Verb, verb))
        raise CardError(f"{text[:40]!r} is not a command")


def edit(members: list[Visit], command: Command, unseen: Callable[[Visit | None], Visit]) -> Code | None:
    """Undo, swap or set among the visits that fill the slots, or say why that cannot be done.

    Args:
        unseen: Makes a visit for a card that the camera missed, given the card before it.
    """
    if command.verb == "undo":
        members.pop().role = Role.DISMISSED
    elif command.verb == "swap":
        chosen = [member for slot, member in enumerate(members) if slot in command.slots and member.card]
        if len(chosen) < 2:
            return Code.EMPTY_SLOT
        chosen[0].trade_names(chosen[1])
    else:
        (slot,) = command.slots
        if slot > len(members):
            return Code.EMPTY_SLOT
        if any(member.card == command.card for at, member in enumerate(members) if at != slot):
            return Code.CARD_TWICE
        if slot == len(members):
            members.append(unseen(members[-1] if members else None))
        members[slot].named = command.card
    return None
