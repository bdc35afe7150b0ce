import random
import re
import subprocess
import sys

import cv2
import pytest

import fifthcard
from fifthcard.core.cards import DECK, join
from fifthcard.core.conventions import Convention, layouts
from fifthcard.practice import fault_in
from fifthcard.settings import active_convention, settings_path
from support import cards, photo


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("decode 7H 8S 8C JD", "QH"),
        ("decode seven of hearts, 8♠,8c jack_of_diamonds", "QH"),
        ("decode 3D AH 2D QC --convention MIT --ace high", "8D"),
        ("encode JD 8S 7H 8C QH", "7H 8S 8C JD (hide QH)"),
        ("encode --all 2S 3S 9C TC 4D", "9C 4D 2S 3S (hide TC)\n2S 9C TC 4D (hide 3S)"),
        ("rounds --trump spades 9S 9H", "9H 9S"),
        ("rounds --trump C 9D 8H", "IMPOSSIBLE"),
    ],
)
def test_answers(cli, command, output):
    assert cli(*command.split()) == (0, output + "\n", "")


def test_explain_shows_the_steps(cli):
    assert "HLM, step 5" in cli("decode", "--explain", "7H 8S 8C JD").out


@pytest.mark.parametrize(
    ("command", "typed", "cause"),
    [
        ("decode 7H 7h 8C JD", "", "7H appears twice"),
        ("decode 7H 8S", "", "expected 4 cards, got 2"),
        ("decode 7H 8H 2C 2D", "", "which is showing"),
        ("decode 7H 8S 8C 1X", "", "'1X' is not a card"),
        ("decode --convention nope", "", "nope"),
        ("decode", "", "empty"),
        ("decode", "3\n7H 8S 8C JD\n", "announces 3 rows"),
        ("decode", "2\n7H 8S 8C JD\n7H 8S 8C\n", "line 3"),
        ("decode", b"\xff\xfe1\0", "UTF-8"),
        ("encode gone.jpg", "", "gone.jpg"),
        ("rounds 7S 3S", "", "--trump"),
        ("rounds --trump X 7S 3S", "", "not a suit"),
        ("rounds --trump S 7S", "", "even number"),
        ("rounds", "1\n2\nS\n7S 3S\n", "line 4"),
        ("convention 7H 8S 8C JD", "", "five cards"),
        ("convention 7H 8H 8C JD 2S", "", "no convention"),
    ],
)
def test_refusals(cli, command, typed, cause):
    result = cli(*command.split(), typed=typed)
    assert result.refused(cause)
    assert result.out == ""


@pytest.mark.parametrize("typed", ["2\n7H 8S 8C JD\nTC 2D 1S 5H\n", "\ufeff2\r\n\r\n7h, 8s, 8c, jd \r\n10C\t2D AS 5H"])
def test_the_trick_contest(cli, typed):
    assert cli("decode", typed=typed).out == "QH\n1C\n"


def test_the_trump_contest(cli):
    assert cli("rounds", typed="2\n1\nS\n7S 3S\n2\nC\n3S 5D 9S 6H\n").out == "3S 7S\nIMPOSSIBLE\n"


def test_photos_stand_in_for_typed_cards(cli, tmp_path):
    cv2.imwrite(str(tmp_path / "hand.jpg"), photo("JD 8S 7H 8C QH"))
    cv2.imwrite(str(tmp_path / "pile.jpg"), photo("9S 9H"))
    assert cli("encode", tmp_path / "hand.jpg").out == "7H 8S 8C JD (hide QH)\n"
    assert cli("rounds", "--trump", "S", tmp_path / "pile.jpg").out == "9H 9S\n"


def test_text_commands_load_no_opencv():
    code = "import sys; from fifthcard.__main__ import run; run(['decode', '7H 8S 8C JD'])\n"
    code += "print({'cv2', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-P", "-c", code], text=True) == "QH\nset()\n"


def test_the_crib_lists_the_presets_and_follows_the_options(cli):
    out = cli("convention", "-c", "chased").out
    assert all(words in out for words in ("  acm", "* chased", "clubs < hearts < spades < diamonds"))
    assert not settings_path().exists()


def test_a_saved_convention_is_the_default_and_flags_override_it(cli):
    cli("convention", "--save", "-c", "mit", "--ace", "high")
    assert [cli("decode", "3D AH 2D QC", *flags).out for flags in ([], ["--ace", "low"], ["-c", "acm"])] == [
        "8D\n",
        "4D\n",
        "5D\n",
    ]
    assert str(fifthcard.decode("3D AH 2D QC")) == "8D"


def test_a_convention_is_found_by_questions_and_saved(cli, monkeypatch):
    secret = Convention("rank", "SDCH", "high", ("HML", "LMH", "MLH", "LHM", "HLM", "MHL"), "sum")
    shown, hidden = fifthcard.encode("2C 9C KD 4H AS", secret)
    assert cli("convention", join([*shown, hidden])).refused("nothing was saved")
    monkeypatch.setattr("fifthcard.practice.ask", lambda question: str(secret.named(cards(question[-12:-1]))))
    assert cli("convention", join([*shown, hidden])).status == 0
    assert active_convention() == secret


def test_finding_a_convention_leaves_the_order_alone(cli):
    assert cli("convention", "8H 3S AS KC AH", typed="epfl\n").status == 0
    assert (active_convention().name, active_convention().order) == ("epfl", "auto")


def test_settings_of_format_1_open_and_others_are_refused(cli):
    settings_path().parent.mkdir()
    stored = (
        'first = "rank"\nsuits = "CHSD"\nace = "high"\ntable = "HML HLM MHL MLH LHM LMH"\nkey = "sum"\norder = "left"\n'
    )
    settings_path().write_text("format = 1\n" + stored)
    assert active_convention() == ("rank", "CHSD", "high", ("HML", "HLM", "MHL", "MLH", "LHM", "LMH"), "sum", "left")
    for text, cause in [
        ("format = 2\n" + stored, "format = 1"),
        ("format = 1\nsuits = 'CD'", "suits"),
        ("= =", "line 1"),
    ]:
        settings_path().write_text(text)
        assert cli("decode", "7H 8S 8C JD").refused(cause)
    assert cli("convention", "--save", "-c", "acm").status == 0


def test_practice_scores_and_explains(cli):
    deal = random.Random(1)
    hidden = deal.choice(layouts(deal.sample(DECK, 5))).hidden
    wrong_row = layouts(deal.sample(DECK, 5))[0].shown[::-1]
    out = cli("practice", "--seed", "1", typed=f"oops\n{hidden}\n{join(wrong_row)}\nq\n").out
    assert re.search(r"not a card.*Right, in [\d.]+ s.*Wrong.*Legal: show.*1 of 2 right", out, re.DOTALL)


def test_practice_accepts_every_legal_layout_and_names_each_kind_of_mistake():
    hand = cards("2S 3S 9C TC 4D")
    assert [fault_in(shown, hand, Convention()) for shown, _ in layouts(hand)] == [[], []]
    for row, fault in [
        ("4D 2S 3S 9C", "share its suit"),
        ("3S 9C TC 4D", "hide 3S instead"),
        ("2S TC 9C 4D", "needs LMH"),
    ]:
        assert fault in fault_in(cards(row), hand, Convention())[0]


def test_encode_explains_the_assistant_s_part(cli):
    out = cli("encode", "KH 2H 9C 3S 4D", "--explain", "--key", "sum").out
    assert "KH to 2H is 2 (A 2), and the way back is 11" in out and "so hide 2H" in out
    assert "The key goes second, since the four ranks add up to 29" in out
    assert out.endswith("Step 2 is the order LHM, so they go 9C 3S 4D.\n9C KH 3S 4D (hide 2H)\n")


def test_a_table_of_one_s_own_shows_in_the_summary(cli):
    assert "table LHM LMH MLH" in cli("decode", "7H 8S 8C JD", "--explain", "--table", "LHM,LMH,MLH,MHL,HLM,HML").out


def test_the_crib_prints_on_one_page_with_its_clock(cli, tmp_path, browser):
    cli("convention", "--key", "sum", "--crib", tmp_path / "crib.html")
    page = browser.new_page()
    page.goto((tmp_path / "crib.html").as_uri())
    assert " ".join(page.locator("svg text").all_text_contents()) == "A 2 3 4 5 6 7 8 9 10 J Q K +1 +2 +3 +4 +5"
    assert [len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) for paper in ("A4", "Letter")] == [1, 1]
