import pickle

import numpy as np
import pytest

import fifthcard
from fifthcard.core.cards import DECK, Card, join
from fifthcard.core.errors import ModelError
from fifthcard.vision.recognition.offline import prepare_ultralytics
from fifthcard.vision.recognition.rows import reading_order
from fifthcard.vision.recognition.yolo_recogniser import cards_of_boxes
from support import TRICK, photo


def save_yolo(path, favourite):
    """Stock 52-class weights, rigged to see one card everywhere, with the classes in text order."""
    prepare_ultralytics()
    import torch
    from ultralytics.nn.tasks import DetectionModel

    network = DetectionModel("yolov8n.yaml", nc=52, verbose=False)
    names = sorted(card.numeral + card.suit.lower() for card in DECK)
    network.names = dict(enumerate(names))
    network.model[-1].cv3[2][-1].bias.data[names.index(favourite)] = 5
    torch.save({"model": network, "train_args": {}}, path)


def test_a_users_own_weights_are_read_by_class_name(tmp_path):
    save_yolo(tmp_path / "bob's.pt", "10h")
    assert join(fifthcard.read(photo(TRICK), model=tmp_path / "bob's.pt").cards) == "TH"


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_weights_cannot_run_code(tmp_path):
    prepare_ultralytics()
    import torch

    torch.save({"model": Trap(tmp_path / "ran")}, tmp_path / "a.pt")
    (tmp_path / "b.pt").write_bytes(pickle.dumps(Trap(tmp_path / "ran"), 2))
    for name in ("a.pt", "b.pt"):
        with pytest.raises(ModelError, match="safely"):
            fifthcard.read(photo(""), model=tmp_path / name)
    assert not (tmp_path / "ran").exists()


def test_missing_models_are_named(cli, tmp_path, clip):
    assert cli("watch", clip, "--model", tmp_path / "yolov8n.pt").refused("no model")
    assert cli("read", "a.jpg", "--model", tmp_path).refused("holds no detector.onnx")


def test_index_boxes_become_one_card_each_in_row_order():
    boxes = {
        Card(2, "C"): [(300, 0, 320, 50, 0.9), (420, 150, 440, 200, 0.8)],
        Card(3, "C"): [(150, 0, 170, 50, 0.9)],
        Card(4, "C"): [(0, 0, 20, 50, 0.3)],
    }
    seen = reading_order(cards_of_boxes({card: np.array(rows, float) for card, rows in boxes.items()}))
    assert [str(card.card) for card in seen] == ["None", "3C", "2C"]
