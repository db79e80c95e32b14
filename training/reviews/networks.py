"""The shipped heads in torch, for fitting. `tdi_core.text.reviews.shipped` runs the same sums in NumPy."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from tdi_core.text.reviews.shipped import ASPECTS

CHANNELS = 384


class Groups:
    """Arrays of different lengths as one tensor of rows, which spares the padding."""

    def __init__(self, arrays: Sequence[np.ndarray]) -> None:
        self.rows = torch.from_numpy(np.concatenate(arrays)).float()
        self.sizes = torch.tensor([len(array) for array in arrays])
        self.owner = torch.repeat_interleave(self.sizes)

    def sum(self, values: Tensor) -> Tensor:
        return values.new_zeros(len(self.sizes), *values.shape[1:]).index_add(0, self.owner, values)


class SentimentNetwork(nn.Module):
    """Attention over a review's clauses. More clauses are more evidence, though far from independent."""

    def __init__(self, width: int = 192, noise: float = 0.025) -> None:
        super().__init__()
        self.noise = noise
        self.hidden = nn.Linear(CHANNELS, width)
        self.hidden.weight.data *= 12  # its inputs are unit vectors, and so are small
        self.attention = nn.Linear(width, 1)
        self.opening = nn.Parameter(torch.zeros(1))  # a review's first clause is often its title
        self.review = nn.Linear(width, 3)
        self.clause = nn.Linear(width, 3)

    def forward(self, reviews: Groups) -> tuple[Tensor, Tensor]:
        vectors = reviews.rows + self.training * self.noise * torch.randn_like(reviews.rows)
        hidden = self.hidden(vectors).relu()
        first = reviews.owner.diff(prepend=torch.tensor([-1]))[:, None]
        attention = (self.attention(hidden) + first * self.opening).exp()
        pooled = reviews.sum(attention * hidden) / reviews.sum(attention) * reviews.sizes[:, None] ** 0.25
        return self.review(pooled), self.clause(hidden)


class AspectNetwork(nn.Module):
    """Each token, seen beside its clause's mean, votes for aspects and for their polarity."""

    def __init__(self, width: int = 192, dropout: float = 0.2) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.token = nn.Linear(CHANNELS, width)
        self.context = nn.Linear(CHANNELS, width)
        self.token.weight.data *= 3
        self.context.weight.data = -self.token.weight.data / 2  # tokens mostly repeat their clause's mean
        self.score = nn.Linear(width, len(ASPECTS))
        self.score.bias.data[:] = -5
        self.leaning = nn.Linear(width, 3)

    def forward(self, clauses: Groups) -> tuple[Tensor, Tensor]:
        kept = self.dropout(torch.ones(len(clauses.sizes), CHANNELS))
        tokens = clauses.rows * kept[clauses.owner]
        mean = clauses.sum(tokens) / clauses.sizes[:, None]
        hidden = (self.token(tokens) + self.context(mean)[clauses.owner]).relu()
        votes = self.score(hidden).clamp(-40, 40).exp()
        total = clauses.sum(votes)
        leanings = clauses.sum(votes.detach()[..., None] * self.leaning(hidden)[:, None])
        return total.log(), leanings / total.detach()[..., None]


def optimise(
    network: nn.Module,
    loss: Callable[[np.ndarray], Tensor],
    count: int,
    *,
    epochs: int,
    batch: int,
    rate: float,
) -> None:
    """`loss` is given the places of a batch among `count` examples."""
    shuffle = np.random.default_rng(torch.initial_seed()).permutation
    batches = [places for _ in range(epochs) for places in np.array_split(shuffle(count), count // batch)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, len(batches))
    network.train()
    for places in batches:
        optimiser.zero_grad()
        loss(places).backward()
        optimiser.step()
        schedule.step()
    network.eval()
