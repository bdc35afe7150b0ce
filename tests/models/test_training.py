import contextlib
from functools import partial

import numpy as np
import pytest

from fifthcard.datasets.rendering.art import Art
from fifthcard.datasets.rendering.scenes import render_tiles
from fifthcard.datasets.rendering.tiles import Tiles, write_shard
from fifthcard.models.samples import reader_batches
from fifthcard.vision.recognition.inputs import FACE, INDEX
from fifthcard.vision.recognition.model_folder import SHIPPED
from fifthcard.vision.recognition.networks import Networks


def test_shipped_weights_are_small_and_hold_no_pickle():
    files = sorted(SHIPPED.glob("*.*"))
    assert sum(file.stat().st_size for file in files) < 6_000_000
    assert {file.suffix for file in files} == {".onnx", ".npz", ".json"}
    for file in SHIPPED.glob("*.npz"):
        with np.load(file, allow_pickle=False) as arrays:
            assert {arrays[name].dtype for name in arrays} == {np.dtype(np.float16)}


@pytest.mark.parametrize("kind", [INDEX, FACE])
def test_reader_targets_put_the_mark_near_the_middle_of_its_crop(tmp_path, kind):
    write_shard(tmp_path / "a.npz", render_tiles(0, 30, Art()), 0)
    _, labels, geometry = next(reader_batches(np.random.default_rng(0), Tiles([tmp_path / "a.npz"]), kind, 64))
    real = geometry[labels[:, 0] == kind]
    assert np.allclose(np.median(real[:, :3], 0), [(1, 0), (0, 1), (0, 0)], atol=0.1)
    assert (real[:, 3, 1] < real[:, 6, 1]).mean() > 0.9  # The rest have the suit beside the rank.


@pytest.mark.slow
def test_training_from_scratch_gives_a_model_and_keeps_its_folder_to_itself(cli, tmp_path):
    arguments = ("--tiles", "20", "--detector-samples", "20", "--reader-samples", "256")
    assert cli("train", "-o", tmp_path / "model", *arguments).status == 0
    Networks(tmp_path / "model")
    assert cli("train", "-o", tmp_path / "model", *arguments, "--seed", "1").refused("other settings")
    assert cli("train", "-o", tmp_path, *arguments).refused("not an empty folder")
    assert cli("train", "-o", tmp_path / "other", "--only", "seer").refused("face-reader")
    assert cli("train", "-o", tmp_path / "other", "--art", tmp_path / "mistyped").refused("mistyped")
    assert not (tmp_path / "other").exists()


def job_of(folder, samples):
    from fifthcard.models.fitting import Job

    write_shard(folder / "tiles.npz", render_tiles(0, 20, Art()), 0)
    return Job(folder, (folder / "tiles.npz",), samples, 0.001, None, "cpu", 1, 0)


def steps_taken(monkeypatch, train, job, stop_after=None):
    """How many steps the optimiser takes in one call, which is interrupted after ``stop_after`` of them."""
    from fifthcard.models.fitting import Muon

    taken, step = [], Muon.step

    def counted(optimiser, closure=None):
        if len(taken) == stop_after:
            raise InterruptedError
        taken.append(step(optimiser, closure))

    with monkeypatch.context() as patch, contextlib.suppress(InterruptedError):
        patch.setattr(Muon, "step", counted)
        train(job)
    return len(taken)


@pytest.mark.slow
def test_an_interrupted_reader_resumes_from_its_last_checkpoint(tmp_path, monkeypatch):
    from fifthcard.models import reader_training

    monkeypatch.setattr(reader_training, "_CHECKPOINT_EVERY", 2)
    job, train = job_of(tmp_path, samples=7 * 128), partial(reader_training.train_reader, name="reader")
    assert steps_taken(monkeypatch, train, job, stop_after=5) == 5
    assert not (tmp_path / "reader.onnx").exists()
    assert steps_taken(monkeypatch, train, job) == 3
    assert (tmp_path / "reader.onnx").exists()


@pytest.mark.slow
def test_an_interrupted_detector_resumes_from_its_last_epoch(tmp_path, monkeypatch):
    from fifthcard.models import detector_training

    monkeypatch.setattr(detector_training, "_EPOCH", 40)
    job = job_of(tmp_path, samples=4 * 40)
    assert steps_taken(monkeypatch, detector_training.train_detector, job, stop_after=5) == 5
    assert not (tmp_path / "detector.onnx").exists()
    assert steps_taken(monkeypatch, detector_training.train_detector, job) == 4
    assert (tmp_path / "detector.onnx").exists()
