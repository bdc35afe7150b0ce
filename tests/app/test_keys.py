import pytest

from fifthcard.keys import Keys, key_name
from fifthcard.vision.trick.commands import Command


@pytest.mark.parametrize(
    ("typed", "commands", "unused"),
    [
        ("", [], ""),
        ("unt q", ["undo", "new", "reread", "cue"], "q"),
        ("s23", ["swap 2 3"], ""),
        ("e2qhe4ts", ["set 2 QH", "set 4 TS"], ""),
        ("s5u", ["undo"], ""),
        ("e1xq", [], "q"),
    ],
)
def test_keys_become_commands_and_the_q_of_a_queen_does_not_quit(typed, commands, unused):
    sent = []
    keys = Keys(sent.append)
    assert "".join(key for key in typed if not keys.take(key)) == unused
    assert sent == [Command.parse(text) for text in commands]


@pytest.mark.parametrize(
    ("right", "page_down", "harmless"),
    [
        (0xFF53, 0xFF56, [0xFF50, 0xFF51, 0xFF52, 0xFF54, 0xFF55, 0xFF57]),
        (0x270000, 0x220000, [0x210000, 0x250000, 0x260000, 0x280000]),
        (0xF703, 0xF72D, [0xF700, 0xF701, 0xF702, 0xF72C]),
    ],
    ids=["X11", "Windows", "macOS"],
)
def test_a_clicker(right, page_down, harmless):
    sent = []
    assert all(Keys(sent.append).take(key_name(code)) for code in (right, page_down))
    assert [command.verb for command in sent] == ["cue", "cue"]
    assert {key_name(code) for code in (*harmless, -1)} == {None}
