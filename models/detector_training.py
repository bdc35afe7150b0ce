"""The detector, an Ultralytics pose model: its loss, training and export."""

from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from fifthcard.datasets.rendering.scenes import TILE
from fifthcard.datasets.rendering.tiles import Tiles
from fifthcard.models.fitting import Job, Muon, load_weights, mix_in_base, mixed_precision, save_weights
from fifthcard.models.quantising import quantised, taking_bytes
from fifthcard.models.samples import detector_sample
from fifthcard.vision.recognition.inputs import white_balanced
from fifthcard.vision.recognition.offline import prepare_ultralytics

prepare_ultralytics()
from ultralytics.engine.exporter import Exporter  # noqa: E402
from ultralytics.models.yolo.pose import PoseTrainer  # noqa: E402
from ultralytics.nn.tasks import PoseModel, load_checkpoint  # noqa: E402

_YAML = Path(__file__).with_name("detector.yaml")
_BATCH = 20
_EPOCH = 2000  # Tiles between checkpoints.


def build_detector() -> Any:
    """The network with random weights. Its head is cut to one 1x1 convolution per branch, as the neck does the work."""
    network = PoseModel(str(_YAML), verbose=False)
    head = network.model[-1]
    width = head.cv3[0][0].conv.in_channels
    head.cv2, head.cv3, head.cv4 = (torch.nn.ModuleList([torch.nn.Conv2d(width, count, 1)]) for count in (4, 2, 4))
    torch.nn.init.constant_(head.cv3[0].bias, -4)
    return network


def _loss(predicted: dict[str, Tensor], batch: dict[str, Tensor]) -> tuple[Tensor, dict[str, Tensor]]:
    """A focal loss on each cell's score and a distance loss on its two points. Boxes are not used.

    Fixed targets teach a network from scratch in far fewer tiles than the stock task-aligned assigner.
    """
    scores, points = predicted["scores"].float(), predicted["kpts"].float().transpose(1, 2)
    entropy = functional.binary_cross_entropy_with_logits(scores, batch["heat"], reduction="none")
    heat = (entropy * (scores.sigmoid() - batch["heat"]).square() * batch["counts"]).sum((0, 2))
    miss, swapped = ((points - batch["points"].roll(shift, -1)).abs().mean(-1) for shift in (0, 2))
    miss = torch.where(batch["either_way"], 0.6 * torch.minimum(miss, swapped), miss)
    parts = {"index": heat[0], "face": 0.5 * heat[1], "points": 2 * (miss * batch["pull"]).sum()}
    parts = {name: part / len(scores) for name, part in parts.items()}
    return torch.stack(list(parts.values())), {name: part.detach() for name, part in parts.items()}


class _Samples(Dataset[dict[str, Any]]):
    def __init__(self, job: Job, done: int) -> None:
        self._tiles, self._length = Tiles(job.shards), max(_BATCH, min(job.samples, _EPOCH))
        self._rng = np.random.default_rng([job.seed, done])

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, _: int) -> dict[str, Any]:
        return detector_sample(self._rng, *self._tiles[int(self._rng.integers(len(self._tiles)))])


class _Trainer(PoseTrainer):  # type: ignore[misc]
    """Ultralytics' trainer, fed from our tiles. It validates nothing: ``fifthcard eval`` scores the whole pipeline."""

    def __init__(self, job: Job, overrides: dict[str, Any]) -> None:
        self._job = job
        super().__init__(overrides=overrides)
        torch.set_num_threads(job.threads)

    def get_dataset(self) -> dict[str, Any]:
        names = {0: "index", 1: "face"}
        return {"train": "", "val": "", "nc": 2, "names": names, "channels": 3, "kpt_shape": [2, 2]}

    def get_model(self, cfg: Any = None, weights: Any = None, verbose: bool = False) -> Any:
        network = build_detector()
        if weights:
            network.load_state_dict(weights.float().state_dict())
        elif self._job.base:
            load_weights(network, self._job.base / "detector.npz")
        network.criterion = _loss
        return network.to(memory_format=torch.channels_last)

    def get_dataloader(self, path: str, batch_size: int, rank: int, mode: str) -> Any:
        if mode != "train":
            return self.train_loader
        return DataLoader(_Samples(self._job, len(self.read_results_csv().get("epoch", ()))), batch_size)

    def preprocess_batch(self, batch: dict[str, Tensor]) -> Any:
        batch["img"] = batch["img"].contiguous(memory_format=torch.channels_last)
        return super().preprocess_batch(batch)

    def _setup_train(self) -> None:
        super()._setup_train()
        # Ultralytics mixes precision only on GPUs. Wrapped after the EMA's copy is made, this stays out of checkpoints.
        self.model.forward = mixed_precision(self._job.device)(self.model.forward)

    def build_optimizer(self, model: torch.nn.Module, **_: Any) -> Muon:
        return Muon(model, self._job.rate)

    def get_validator(self) -> SimpleNamespace:
        return SimpleNamespace(metrics=SimpleNamespace(keys=[]))

    def validate(self) -> tuple[dict[str, float], float]:
        return {}, 0.0

    def final_eval(self) -> None:
        """Leave the last checkpoint whole."""


def train_detector(job: Job) -> None:
    """Train, or resume from the folder's checkpoint, and write ``detector.npz`` and ``detector.onnx``."""
    run = job.folder.resolve() / "checkpoints" / "detector"
    last, epochs = run / "weights" / "last.pt", max(1, job.samples // _EPOCH)
    settings = {
        **{"model": str(_YAML), "data": str(_YAML), "save_dir": str(run), "resume": last.exists() and str(last)},
        **{"epochs": epochs, "batch": _BATCH, "nbs": _BATCH, "imgsz": TILE, "device": job.device, "seed": job.seed},
        **{"lrf": 0.01, "warmup_epochs": 1, "close_mosaic": 0, "patience": 0, "deterministic": False},
        **{"amp": False, "val": False, "plots": False, "pretrained": False},
    }
    trainer = _Trainer(job, settings)
    done = trainer.read_results_csv().get("epoch", [0])[-1]
    if done < epochs:
        with tqdm(desc="detector", total=epochs, initial=done, unit="epoch") as bar:
            trainer.add_callback("on_model_save", lambda _: _advance(bar, trainer.tloss))
            trainer.train()
    export_detector(trainer.get_model(weights=load_checkpoint(str(last))[0]), job)


def _advance(bar: Any, losses: dict[str, Tensor]) -> None:
    bar.set_postfix({name: float(value) for name, value in losses.items()}, refresh=False)
    bar.update()


def export_detector(network: Any, job: Job) -> None:
    """Export with Ultralytics, keep the graph only up to the raw score and keypoint maps, and quantise it."""
    mix_in_base(network, job, "detector")
    save_weights(network, job.folder / "detector.npz")
    first = network.model[0].conv
    first.weight.data = first.weight.data.flip(1)  # From Ultralytics' RGB to OpenCV's BGR.
    network.pt_path, network.task = str(job.folder / "checkpoints" / "detector.pt"), "pose"
    exporter = Exporter(overrides={"format": "onnx", "imgsz": TILE, "dynamic": True, "simplify": False, "opset": 17})
    whole = onnx.load(exporter(model=network.to(memory_format=torch.contiguous_format)))
    heads = [node for node in whole.graph.node if node.op_type == "Conv"][-2:]
    extractor = onnx.utils.Extractor(onnx.shape_inference.infer_shapes(whole))
    model = extractor.extract_model(["images"], [node.output[0] for node in heads])
    tiles, rng = Tiles(job.shards[-2:]), np.random.default_rng(0)
    chosen = [white_balanced(tiles[int(at)][0]) for at in rng.integers(len(tiles), size=320)]
    batches = np.array(chosen, np.uint8).reshape(-1, 16, TILE, TILE, 3)
    batches[:, 0, 0, :2] = [[0], [255]]  # So that the input's steps come out as exactly 1/255.
    planes = (batch.transpose(0, 3, 1, 2) / np.float32(255) for batch in batches)
    onnx.save(taking_bytes(quantised(model, planes, [node.name for node in heads])), job.folder / "detector.onnx")
