"""What the training of all the networks shares: the job, the optimiser and the stored weights."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from fifthcard.core.errors import ModelError
from fifthcard.vision.recognition.model_folder import network_file

_FORMAT_1_OUTPUTS = 61


@dataclass(frozen=True)
class Job:
    """The training of one network.

    Attributes:
        folder: Receives the checkpoints and the finished files.
        samples: Tiles for the detector, crops for the reader.
        base: A model folder whose weights are the starting point.
        keep: The share of those weights that is mixed back in at the end.
    """

    folder: Path
    shards: tuple[Path, ...]
    samples: int
    rate: float
    base: Path | None
    device: str
    threads: int
    seed: int
    keep: float = 0.0


def mixed_precision(device: str) -> torch.autocast:
    """Computes in bfloat16 on the CPUs that have it, which is half as fast again."""
    native = device == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast("cpu", torch.bfloat16, enabled=native, cache_enabled=False)


class Muon(torch.optim.AdamW):
    """AdamW, except that hidden layers step along their orthogonalised momentum, which needs fewer steps.

    PyTorch's own Muon takes no convolutions, and computes in bfloat16, which most CPUs only emulate.
    """

    def __init__(self, network: torch.nn.Module, rate: float) -> None:
        hidden = [p for p in network.parameters() if p.ndim > 1 and len(p) >= 16 and p.shape[1] > 3]
        others = [p for p in network.parameters() if not any(p is q for q in hidden)]
        groups = [{"params": hidden, "weight_decay": 0.06}, {"params": others, "weight_decay": 0.0}]
        super().__init__(groups, rate, betas=(0.9, 0.99))

    def step(self, closure: Callable[[], float] | None = None) -> Any:
        group = self.param_groups[0]
        for weight in (weight for weight in group["params"] if weight.grad is not None):
            state = self.state[weight]
            state.setdefault("step", torch.tensor(0.0))
            momentum = state.setdefault("momentum", torch.zeros_like(weight.data)).lerp_(weight.grad, 0.1)
            update = weight.grad.lerp(momentum, 0.9).flatten(1)
            update /= update.norm() + 1e-7
            for _ in range(5):  # A Newton-Schulz iteration drives every singular value towards 1.
                gram = update @ update.T
                update = torch.addmm(
                    update, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), update, beta=3.4445
                )
            weight.data.mul_(1 - group["lr"] * group["weight_decay"])
            weight.data.add_(update.view(weight.shape), alpha=-0.2 * group["lr"] * max(update.shape) ** 0.5)
            weight.grad = None
        return super().step(closure)


def save_weights(network: torch.nn.Module, path: Path) -> None:
    """Store a network's state as plain half-precision arrays, for later fine-tuning."""
    state: dict[str, Any] = {
        name: value.cpu().clamp(-6e4, 6e4).half().numpy()
        for name, value in network.state_dict().items()
        if value.is_floating_point()
    }
    np.savez_compressed(path, **state)


def _with_cyrillic(rows: torch.Tensor, fill: float) -> torch.Tensor:
    """The head of a format 1 index reader, with rows for the two letters that follow its plain and mirrored glyphs."""
    new = torch.full_like(rows[:2], fill)
    return torch.cat([rows[:23], new, rows[23:43], new, rows[43:]])


def load_weights(network: torch.nn.Module, path: Path) -> None:
    try:
        with np.load(path) as stored:
            state = {name: torch.from_numpy(stored[name]) for name in stored}
        if "head.bias" in state and len(state["head.bias"]) == _FORMAT_1_OUTPUTS:
            state |= {name: _with_cyrillic(state[name], fill) for name, fill in (("head.weight", 0), ("head.bias", -6))}
        network.load_state_dict(state)
    except (OSError, ValueError, RuntimeError) as error:
        raise ModelError(f"{path} does not hold weights made by 'fifthcard train'") from error


def mix_in_base(network: torch.nn.Module, job: Job, name: str) -> None:
    """Average the trained weights with those that they started from, which keeps what other decks need."""
    if job.base and job.keep:
        trained = {key: value.clone() for key, value in network.state_dict().items() if value.is_floating_point()}
        load_weights(network, network_file(job.base, f"{name}.npz"))
        for key, value in trained.items():
            network.state_dict()[key].lerp_(value, 1 - job.keep)
