"""The retrieval paper's attention residual shrinkage network, as a head over the encoder's patch map."""

import math
from collections.abc import Mapping

import numpy as np
import torch
from torch import nn
from torch.nn import functional

BOTTLENECK = 64
DROPOUT = 0.1


class ShrinkageBlock(nn.Module):
    """A 1x1, 3x3, 1x1 residual block whose small responses are shrunk to zero, channel by channel."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.convolutions = nn.Sequential(
            nn.Conv2d(channels, BOTTLENECK, 1),
            nn.ELU(),
            nn.Conv2d(BOTTLENECK, BOTTLENECK, 3, padding=1),
            nn.ELU(),
            nn.Dropout2d(DROPOUT),
            nn.Conv2d(BOTTLENECK, channels, 1),
        )
        self.shrinkage = nn.Sequential(
            nn.Linear(channels, BOTTLENECK), nn.ELU(), nn.Linear(BOTTLENECK, channels), nn.Sigmoid()
        )

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        response = self.convolutions(features)
        size = response.abs().mean((2, 3))
        threshold = (size * self.shrinkage(size))[..., None, None]
        return features + response - response.clamp(-threshold, threshold)


class AttentionHead(nn.Module):
    """Corrects a query's vector towards that of the same scene in good conditions.

    Only queries pass through it, so the stored vectors stay as they are. Untrained, it changes nothing.
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.trunk = nn.Sequential(ShrinkageBlock(channels), ShrinkageBlock(channels))
        self.mask = nn.Sequential(ShrinkageBlock(channels), nn.Conv2d(channels, 1, 1), nn.Sigmoid())
        self.correction = nn.Sequential(
            nn.Linear(2 * channels, channels), nn.ELU(), nn.Linear(channels, channels)
        )
        nn.init.zeros_(self.correction[-1].weight)
        nn.init.zeros_(self.correction[-1].bias)

    def forward(self, vectors: torch.Tensor, patches: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The corrected unit vectors, and the masks as (photos, rows, columns)."""
        side, scale = math.isqrt(patches.shape[1]), math.sqrt(patches.shape[2])
        features = (
            functional.normalize(patches.float(), dim=2).unflatten(1, (side, side)).permute(0, 3, 1, 2)
            * scale
        )
        mask = self.mask(features)
        pooled = ((1 + mask) * self.trunk(features)).mean((2, 3))
        correction = self.correction(torch.cat([vectors * scale, pooled], 1)) / scale
        return functional.normalize(vectors + correction), mask[:, 0]

    def infer(self, vectors: np.ndarray, patches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        with torch.inference_mode():
            corrected, masks = self.eval()(torch.from_numpy(vectors), torch.from_numpy(patches))
        return corrected.numpy(), masks.numpy()

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: tensor.numpy() for name, tensor in self.state_dict().items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "AttentionHead":
        head = cls(len(arrays["correction.2.bias"]))
        head.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
        return head
