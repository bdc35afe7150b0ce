import pickle

import numpy as np
import pytest

import fifthcard
from fifthcard.core.cards import DECK, Card, join
from fifthcard.core.errors import ModelError
from fifthcard.datasets.art import Art
from fifthcard.datasets.scenes import render_tiles
from fifthcard.datasets.stage import FACE, INDEX
from fifthcard.datasets.tiles import Tiles, write_shard
from fifthcard.models.networks import SHIPPED, Networks
from fifthcard.models.offline import prepare_ultralytics
from fifthcard.models.samples import reader_batches
from fifthcard.vision.rows import reading_order
from fifthcard.vision.yolo_recogniser import cards_of_boxes
from support import TRICK, photo

TINY = ("--tiles", "20", "--detector-samples", "20", "--reader-samples", "256")


def test_shipped_weights_are_small_and_hold_no_pickle():
    files = sorted(SHIPPED.glob("*.*"))
    assert sum(file.stat().st_size for file in files) < 6_000_000
    assert {file.suffix for file in files} == {".onnx", ".npz"}
    for file in SHIPPED.glob("*.npz"):
        with np.load(file, allow_pickle=False) as arrays:
            assert {arrays[name].dtype for name in arrays} == {np.dtype(np.float16)}


def test_reader_targets_put_the_mark_near_the_middle_of_its_crop(tmp_path):
    write_shard(tmp_path / "a.npz", render_tiles(0, 30, Art()), 0)
    _, labels, geometry = next(reader_batches(np.random.default_rng(0), Tiles([tmp_path / "a.npz"]), 64))
    real = geometry[np.isin(labels[:, 0], (INDEX, FACE))]
    assert np.allclose(np.median(real[:, :3], 0), [(1, 0), (0, 1), (0, 0)], atol=0.1)
    assert (real[:, 3, 1] < real[:, 6, 1]).all()


def test_training_from_scratch_gives_a_model_and_resumes(cli, tmp_path):
    folder = tmp_path / "model"
    assert cli("train", "-o", folder, *TINY).status == 0
    Networks(folder)
    checkpoints = {path: path.stat().st_mtime_ns for path in folder.rglob("*.pt")}
    weights = dict(np.load(folder / "detector.npz"))
    (folder / "detector.npz").unlink()
    assert cli("train", "-o", folder, *TINY).status == 0
    assert checkpoints == {path: path.stat().st_mtime_ns for path in folder.rglob("*.pt")}
    assert all(np.array_equal(value, weights[name]) for name, value in np.load(folder / "detector.npz").items())
    assert cli("train", "-o", folder, *TINY, "--seed", "1").refused("other settings")
    assert cli("train", "-o", tmp_path, *TINY).refused("not an empty folder")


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
