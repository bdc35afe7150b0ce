"""The reader network: its definition, training and export."""

import warnings

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from fifthcard.core.files import replacing
from fifthcard.core.letters import GLYPHS
from fifthcard.datasets.rendering.tiles import Tiles
from fifthcard.models.fitting import Job, Muon, load_weights, save_weights
from fifthcard.models.quantising import quantised
from fifthcard.models.samples import reader_batches
from fifthcard.vision.recognition.inputs import CROP_HEIGHT, CROP_WIDTH, DECOY, FACE, INDEX, QUAD_UNIT

_BATCH = 128
_CHECKPOINT_EVERY = 250  # Batches.
_OUTPUTS = {"kind": 3, "glyph": 2 * len(GLYPHS), "suit": 4, "geometry": 14}


def _layer(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True))


class Reader(nn.Module):
    """From BGR crops (n, height, width, 3) to scores for kind, glyph (plain, then mirrored) and suit, and geometry."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(3, 24, 2), _layer(24, 24), _layer(24, 48, 2))
        self.middle = _layer(48, 48)
        self.reduce = _layer(48, 80, 2)
        self.coarse = _layer(80, 80)
        self.summary = nn.Sequential(
            _layer(80, 112, 2), nn.Flatten(), nn.Linear(112 * 9, 192, bias=False), nn.BatchNorm1d(192), nn.ReLU(True)
        )
        self.head = nn.Linear(192, sum(_OUTPUTS.values()))

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        x = crops.float().permute(0, 3, 1, 2) + 6
        # Dividing each colour by its mean about the index cancels the lamp's colour and strength.
        x = x / x[:, :, 8:-8, 10:-10].mean((2, 3), keepdim=True) - 1
        x = x / (x[:, :, 8:-8, 10:-10].abs().mean((1, 2, 3), keepdim=True) + 0.02)
        x = self.fine(x.clamp(-5, 5))
        x = self.reduce(x + self.middle(x))
        kind, glyph, suit, geometry = self.head(self.summary(x + self.coarse(x))).split(list(_OUTPUTS.values()), 1)
        scale = geometry.new_tensor([0.25] * 6 + [QUAD_UNIT / 2] * 8)
        return kind, glyph, suit, geometry * scale + geometry.new_tensor([1, 0, 0, 1] + [0] * 10)


def _losses(outputs: tuple[Tensor, ...], labels: Tensor, geometry: Tensor) -> Tensor:
    kind, glyph, suit, exact = labels.long().T
    weight = (kind == INDEX) + 0.4 * (kind == FACE)
    miss = (outputs[3] - geometry.flatten(1)).abs()
    corners = miss[:, 6:].mean(1) * torch.where(kind == FACE, 4.0, 0.5)
    parts = [
        functional.cross_entropy(outputs[0], kind, reduction="none"),
        functional.cross_entropy(outputs[1], glyph, reduction="none", label_smoothing=0.002) * weight,
        functional.cross_entropy(outputs[2], suit, reduction="none", label_smoothing=0.002) * weight,
        (4 * miss[:, :6].mean(1) + corners) * (kind != DECOY) * exact,
    ]
    return torch.stack(parts).mean(1)


def train_reader(job: Job) -> None:
    """Train, or resume from the folder's checkpoint, and write ``reader.npz`` and ``reader.onnx``."""
    torch.set_num_threads(job.threads)
    torch.manual_seed(job.seed)
    network = Reader()
    if job.base:
        load_weights(network, job.base / "reader.npz")
    network.to(job.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser, steps, start = Muon(network, job.rate), max(1, job.samples // _BATCH), 0
    checkpoint = job.folder / "checkpoints" / "reader.pt"
    checkpoint.parent.mkdir(exist_ok=True)
    if checkpoint.exists():
        weights, moments, start = torch.load(checkpoint, job.device, weights_only=True)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    batches = reader_batches(np.random.default_rng([job.seed, start]), Tiles(job.shards), _BATCH)
    recent = torch.zeros(4)
    bar = tqdm(range(start, steps), "reader", steps, initial=start, position=1, unit="batch", mininterval=5)
    for step in bar:
        for group in optimiser.param_groups:
            group["lr"] = job.rate * min((step + 1) / 60, 1, 1.3 * (1 - step / steps))
        crops, labels, geometry = (torch.from_numpy(part).to(job.device) for part in next(batches))
        losses = _losses(network(crops), labels, geometry)
        optimiser.zero_grad()
        losses.sum().backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        recent.lerp_(losses.detach().cpu(), max(0.01, 1 / (step - start + 1)))
        bar.set_postfix(dict(zip(_OUTPUTS, recent.tolist())), refresh=False)
        if (step + 1) % _CHECKPOINT_EVERY == 0 or step + 1 == steps:
            with replacing(checkpoint) as unfinished:
                torch.save((network.state_dict(), optimiser.state_dict(), step + 1), unfinished)
    export_reader(network.cpu().eval(), job)


def export_reader(network: Reader, job: Job) -> None:
    save_weights(network, job.folder / "reader.npz")
    example = torch.zeros((1, CROP_HEIGHT, CROP_WIDTH, 3), dtype=torch.uint8)
    exported = job.folder / "checkpoints" / "reader.onnx"
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (example,),
            exported,
            input_names=["crops"],
            output_names=list(_OUTPUTS),
            dynamic_axes={name: {0: "count"} for name in ("crops", *_OUTPUTS)},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load(exported)
    batches = reader_batches(np.random.default_rng(0), Tiles(job.shards[-2:]), 64)
    # Standardising the crop and the last layers need finer steps than 8 bits give, and cost little.
    convolutions = [at for at, node in enumerate(model.graph.node) if node.op_type == "Conv"]
    keep = [node.name for at, node in enumerate(model.graph.node) if not convolutions[0] <= at <= convolutions[-1] + 1]
    onnx.save(quantised(model, (next(batches)[0] for _ in range(32)), keep), job.folder / "reader.onnx")
