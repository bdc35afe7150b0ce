import pytest

from fifthcard.keys import Keys
from fifthcard.vision.trick.commands import Command


@pytest.mark.parametrize(
    ("typed", "commands", "unused"),
    [
        ("", [], ""),
        ("unt q", ["undo", "new", "reread", "cue"], "q"),
        ("s2\xff3", ["swap 2 3"], "\xff"),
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
