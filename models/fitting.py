"""What the training of both networks shares: the job, the optimiser and the stored weights."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from fifthcard.core.errors import ModelError


@dataclass(frozen=True)
class Job:
    """The training of one network.

    Attributes:
        folder: Receives the checkpoints and the finished files.
        samples: Tiles for the detector, crops for the reader.
        base: A model folder whose weights are the starting point.
    """

    folder: Path
    shards: tuple[Path, ...]
    samples: int
    rate: float
    base: Path | None
    device: str
    threads: int
    seed: int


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


def load_weights(network: torch.nn.Module, path: Path) -> None:
    try:
        with np.load(path) as stored:
            network.load_state_dict({name: torch.from_numpy(stored[name]) for name in stored})
    except (OSError, ValueError, RuntimeError) as error:
        raise ModelError(f"{path} does not hold weights made by 'fifthcard train'") from error
