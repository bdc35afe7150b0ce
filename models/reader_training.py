"""The training and export of a reader."""

import warnings

import numpy as np
import onnx
import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from fifthcard.core.files import replacing
from fifthcard.datasets.rendering.tiles import Tiles
from fifthcard.models.fitting import Job, Muon, load_weights, mix_in_base, mixed_precision, save_weights
from fifthcard.models.quantising import dividing_by_rows, quantised
from fifthcard.models.readers import OUTPUTS, READER_CLASSES, Reader
from fifthcard.models.samples import reader_batches
from fifthcard.vision.recognition.inputs import DECOY, FACE, INDEX
from fifthcard.vision.recognition.model_folder import network_file

_BATCH = 128
_CHECKPOINT_EVERY = 250  # Batches.


def _losses(outputs: tuple[Tensor, ...], labels: Tensor, geometry: Tensor) -> Tensor:
    kind, glyph, suit, exact = labels.long().T
    weight = (kind == INDEX) | (kind == FACE)
    miss = (outputs[3] - geometry.flatten(1)).abs()
    corners = miss[:, 6:].mean(1) * torch.where(kind == INDEX, 0.5, 8.0)
    parts = [
        functional.cross_entropy(outputs[0], kind, reduction="none"),
        functional.cross_entropy(outputs[1], glyph, reduction="none", label_smoothing=0.002) * weight,
        functional.cross_entropy(outputs[2], suit, reduction="none", label_smoothing=0.002) * weight,
        (4 * miss[:, :6].mean(1) + corners) * (kind != DECOY) * exact,
    ]
    return torch.stack(parts).mean(1)


def train_reader(job: Job, name: str) -> None:
    """Train, or resume from the folder's checkpoint, and write the reader's ``.npz`` and ``.onnx`` files."""
    torch.set_num_threads(job.threads)
    torch.manual_seed(job.seed)
    network = READER_CLASSES[name]()
    if job.base:
        load_weights(network, network_file(job.base, f"{name}.npz"))
    network.to(job.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser, steps, start = Muon(network, job.rate), max(1, job.samples // _BATCH), 0
    checkpoint = job.folder / "checkpoints" / f"{name}.pt"
    checkpoint.parent.mkdir(exist_ok=True)
    if checkpoint.exists():
        weights, moments, start = torch.load(checkpoint, job.device, weights_only=True)
        network.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    batches = reader_batches(np.random.default_rng([job.seed, start]), Tiles(job.shards), network.reads, _BATCH)
    recent = torch.zeros(4)
    bar = tqdm(
        range(start, steps),
        name,
        steps,
        initial=start,
        position=1 + list(READER_CLASSES).index(name),
        unit="batch",
        mininterval=5,
    )
    for step in bar:
        for group in optimiser.param_groups:
            group["lr"] = job.rate * min((step + 1) / 60, 1, 1.3 * (1 - step / steps))
        crops, labels, geometry = (torch.from_numpy(part).to(job.device) for part in next(batches))
        with mixed_precision(job.device):
            outputs = network(crops)
        losses = _losses(outputs, labels, geometry)
        optimiser.zero_grad()
        losses.sum().backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        recent.lerp_(losses.detach().cpu(), max(0.01, 1 / (step - start + 1)))
        bar.set_postfix(dict(zip(OUTPUTS, recent.tolist())), refresh=False)
        if (step + 1) % _CHECKPOINT_EVERY == 0 or step + 1 == steps:
            with replacing(checkpoint) as unfinished:
                torch.save((network.state_dict(), optimiser.state_dict(), step + 1), unfinished)
    export_reader(network.cpu().eval(), job)


def export_reader(network: Reader, job: Job) -> None:
    mix_in_base(network, job, network.name)
    save_weights(network, job.folder / f"{network.name}.npz")
    example = torch.zeros((1, network.crop.height, network.crop.width, 3), dtype=torch.uint8)
    exported = job.folder / "checkpoints" / f"{network.name}.onnx"
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (example,),
            exported,
            input_names=["crops"],
            output_names=list(OUTPUTS),
            dynamic_axes={name: {0: "count"} for name in ("crops", *OUTPUTS)},
            opset_version=17,
            dynamo=False,
        )
    model = onnx.load(exported)
    batches = reader_batches(np.random.default_rng(0), Tiles(job.shards[-2:]), network.reads, 64)
    # Standardising the crop and the last layers need finer steps than 8 bits give, and cost little.
    convolutions = [at for at, node in enumerate(model.graph.node) if node.op_type == "Conv"]
    keep = [node.name for at, node in enumerate(model.graph.node) if not convolutions[0] <= at <= convolutions[-1] + 1]
    model = quantised(model, (next(batches)[0] for _ in range(32)), keep)
    onnx.save(dividing_by_rows(model, network.crop.width), job.folder / f"{network.name}.onnx")
