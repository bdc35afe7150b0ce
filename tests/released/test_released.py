"""What users have stored with a release must open in every later one. The files beside this one never change.

Both were written by commit 630f49f. The model is a short ``fifthcard train --photos`` on rendered photos, without its
``tiles`` and ``checkpoints``, and with the two paths in ``recipe.json`` shortened.
"""

import json
import shutil
from pathlib import Path

import cv2
import pytest

import fifthcard
from fifthcard.core.cards import join
from fifthcard.settings import active_convention
from fifthcard.vision.recognition.model_folder import FORMAT
from support import HIDDEN, TRICK, photo

HERE = Path(__file__).parent
MODEL = HERE / "model-630f49f"


def test_a_convention_of_format_1_opens(monkeypatch):
    monkeypatch.setenv("FIFTHCARD_CONFIG", str(HERE))
    assert active_convention() == ("suit", "CDHS", "high", ("LHM", "LMH", "MLH", "MHL", "HLM", "HML"), "sum", "left")
    assert str(fifthcard.decode("8S 8C 7H JD")) == "QH"


def test_an_unnumbered_model_reads_and_watches(cli, clip, tmp_path):
    cv2.imwrite(str(tmp_path / "row.jpg"), photo(TRICK))
    assert f"{TRICK} -> {HIDDEN}" in cli("read", tmp_path / "row.jpg", "--model", MODEL).out
    assert f"{TRICK} -> {HIDDEN}" in cli("watch", clip, "--no-window", "--model", MODEL).out


@pytest.mark.slow
def test_an_unnumbered_model_is_trained_further_into_a_numbered_one(cli, tmp_path):
    sizes = ("--tiles", "20", "--detector-samples", "20", "--reader-samples", "256")
    assert cli("train", "--from", MODEL, "-o", tmp_path / "model", *sizes).status == 0
    assert join(fifthcard.read(photo(TRICK), model=tmp_path / "model").cards) == TRICK
    assert json.loads((tmp_path / "model" / "model.json").read_text()) == {"format": FORMAT}


@pytest.mark.parametrize(("manifest", "cause"), [('{"format": 99}', "upgrade"), ("[]", "damaged"), ("{", "damaged")])
def test_a_model_of_an_unknown_format_is_refused(cli, tmp_path, manifest, cause):
    shutil.copytree(MODEL, tmp_path / "model")
    (tmp_path / "model" / "model.json").write_text(manifest)
    assert cli("read", "row.jpg", "--model", tmp_path / "model").refused(cause)
