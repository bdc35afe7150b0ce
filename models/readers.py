"""The readers: small networks that name and locate the mark in an upright crop."""

from collections.abc import Callable
from typing import ClassVar

import torch
from torch import Tensor, nn

from fifthcard.core.letters import GLYPHS
from fifthcard.vision.recognition.inputs import CROPS, EDGE, FACE, INDEX
from fifthcard.vision.recognition.model_folder import READERS

OUTPUTS = ("kind", "glyph", "suit", "geometry")


def _layer(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(True))


class Reader(nn.Module):
    """From BGR crops (n, height, width, 3) to scores for kind, glyph (plain, then mirrored) and suit, and geometry.

    Attributes:
        reads: ``INDEX``, ``FACE`` or ``EDGE``.
        corner_unit: The head gives card corners in this many times the distance between the mark's two points.
    """

    reads: ClassVar[int]
    corner_unit: ClassVar[float]

    def __init__(self, fine: nn.Module, widths: tuple[int, int, int, int], kinds: int) -> None:
        super().__init__()
        self.name, self.crop = READERS[self.reads], CROPS[self.reads]
        middle, coarse, last, features = widths
        cells = -(-self.crop.width // 16) * -(-self.crop.height // 16)
        self._sizes = [kinds, 2 * len(GLYPHS), 4, 14]
        self.fine = fine
        self.middle = _layer(middle, middle)
        self.reduce = _layer(middle, coarse, 2)
        self.coarse = _layer(coarse, coarse)
        self.summary = nn.Sequential(
            _layer(coarse, last, 2),
            nn.Flatten(),
            nn.Linear(last * cells, features, bias=False),
            nn.BatchNorm1d(features),
            nn.ReLU(True),
        )
        self.head = nn.Linear(features, sum(self._sizes))

    def forward(self, crops: Tensor) -> tuple[Tensor, ...]:
        x = crops.float().permute(0, 3, 1, 2) + 6
        rim_x, rim_y = self.crop.width // 4, self.crop.height // 6
        # Dividing each colour by its mean about the mark cancels the lamp's colour and strength.
        x = x / x[:, :, rim_y:-rim_y, rim_x:-rim_x].mean((2, 3), keepdim=True) - 1
        x = x / (x[:, :, rim_y:-rim_y, rim_x:-rim_x].abs().mean((1, 2, 3), keepdim=True) + 0.02)
        x = self.fine(x.clamp(-5, 5))
        x = self.reduce(x + self.middle(x))
        features = self.summary(x + self.coarse(x))
        with torch.autocast(features.device.type, enabled=False):
            kind, glyph, suit, geometry = self.head(features.float()).split(self._sizes, 1)
        scale = geometry.new_tensor([0.25] * 6 + [self.corner_unit] * 8)
        return kind, glyph, suit, geometry * scale + geometry.new_tensor(self.usual_geometry())

    def usual_geometry(self) -> list[float]:
        """What the head's geometry is added to: an anchor that needs no correction, then the card's corners."""
        return [1.0, 0.0, 0.0, 1.0] + [0.0] * 10


class IndexReader(Reader):
    """Reads a corner index."""

    reads, corner_unit = INDEX, 2

    def __init__(self) -> None:
        super().__init__(nn.Sequential(_layer(3, 24, 2), _layer(24, 24), _layer(24, 48, 2)), (48, 80, 112, 192), 3)


class FaceReader(Reader):
    """Tells a face from a back and a joker, and names a face by its pips."""

    reads, corner_unit = FACE, 0.25

    def __init__(self) -> None:
        super().__init__(nn.Sequential(_layer(3, 16, 2), _layer(16, 48, 2)), (48, 80, 96, 128), 5)

    def usual_geometry(self) -> list[float]:
        x, y = 0.74, 1.09
        return [1, 0, 0, 1, 0, 0, -x, -y, x, -y, x, y, -x, y]


class FanReader(Reader):
    """Says whether a card without an index lies behind the index in a fan. Only its kind is used."""

    reads, corner_unit = EDGE, 1

    def __init__(self) -> None:
        super().__init__(nn.Sequential(_layer(3, 16, 2), _layer(16, 32, 2)), (32, 48, 32, 48), 6)


READER_CLASSES: dict[str, Callable[[], Reader]] = {
    READERS[reader.reads]: reader for reader in (IndexReader, FaceReader, FanReader)
}
