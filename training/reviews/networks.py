"""The shipped heads in torch, for fitting. `tdi_core.reviews.shipped` runs the same sums in NumPy."""

from collections.abc import Callable, Sequence, Sized

import numpy as np
import torch
from torch import Tensor, nn

from tdi_core.reviews.shipped import ASPECTS, CHANNELS, CLAUSE_WIDTH, LENGTH_POWER


class Groups:
    """Groups of different sizes laid end to end, which spares the padding."""

    def __init__(self, groups: Sequence[Sized]) -> None:
        self.sizes = torch.tensor([len(group) for group in groups])
        self.owner = torch.repeat_interleave(self.sizes)

    def sum(self, values: Tensor) -> Tensor:
        return values.new_zeros(len(self.sizes), *values.shape[1:]).index_add(0, self.owner, values)

    def pool(self, scores: Tensor, values: Tensor) -> Tensor:
        """Each group's mean, weighted by the softmax of the scores."""
        weights = scores.clamp(-40, 40).exp()
        return self.sum(weights * values) / self.sum(weights)


class TokenLayer(nn.Module):
    """A hidden layer on each token, seen beside its clause's mean."""

    def __init__(self, width: int, noise: float) -> None:
        super().__init__()
        self.noise = noise
        self.token = nn.Linear(CHANNELS, width)
        self.context = nn.Linear(CHANNELS, width)
        self.token.weight.data *= 3  # the encoder's outputs are about a third of unit size
        self.context.weight.data = -self.token.weight.data / 2  # tokens mostly repeat their clause's mean

    def forward(self, clauses: Sequence[np.ndarray]) -> tuple[Groups, Tensor, Tensor]:
        """The clauses' groups, their means and their tokens' hidden values."""
        groups, tokens = Groups(clauses), torch.cat([torch.from_numpy(rows) for rows in clauses]).float()
        mean = groups.sum(tokens) / groups.sizes[:, None]
        # Noise moves a whole clause, as another language or kind of attraction does.
        shift = self.training * self.noise * torch.randn_like(mean)
        context = self.context(mean + shift) + shift @ self.token.weight.T
        return groups, mean + shift, (self.token(tokens) + context[groups.owner]).relu()


class SentimentNetwork(nn.Module):
    """Attention over each clause's tokens, then over a review's clauses."""

    def __init__(self, width: int = 128, noise: float = 0.13) -> None:
        super().__init__()
        self.tokens = TokenLayer(width, noise)
        self.token_attention = nn.Linear(width, 1)
        self.hidden = nn.Linear(CHANNELS + width, CLAUSE_WIDTH)
        self.hidden.weight.data[:, :CHANNELS] *= 12  # these inputs make a unit vector, and so are small
        self.attention = nn.Linear(CLAUSE_WIDTH, 1)
        self.opening = nn.Parameter(torch.zeros(1))  # a review's first clause is often its title
        self.review = nn.Linear(CLAUSE_WIDTH, 3)
        self.clause = nn.Linear(CLAUSE_WIDTH, 3)

    def forward(self, reviews: Sequence[Sequence[np.ndarray]]) -> tuple[Tensor, Tensor]:
        """Each review's evidence, and each clause's."""
        clauses, mean, tokens = self.tokens([clause for review in reviews for clause in review])
        hidden = self.hidden(
            torch.cat([nn.functional.normalize(mean), clauses.pool(self.token_attention(tokens), tokens)], 1)
        ).relu()
        groups = Groups(reviews)
        first = groups.owner.diff(prepend=torch.tensor([-1]))[:, None]
        pooled = groups.pool(self.attention(hidden) + first * self.opening, hidden)
        return self.review(pooled * groups.sizes[:, None] ** LENGTH_POWER), self.clause(hidden)


class AspectNetwork(nn.Module):
    """Each token votes for aspects, and for how their polarity departs from the clause's."""

    def __init__(self, width: int = 256, noise: float = 0.1) -> None:
        super().__init__()
        self.tokens = TokenLayer(width, noise)
        self.score = nn.Linear(width, len(ASPECTS))
        self.score.bias.data[:] = -5
        self.leaning = nn.Linear(width, 3)

    def forward(self, clauses: Sequence[np.ndarray]) -> tuple[Tensor, Tensor]:
        groups, _, tokens = self.tokens(clauses)
        scores = self.score(tokens)
        leanings = groups.pool(scores.detach()[..., None], self.leaning(tokens)[:, None])
        return groups.sum(scores.clamp(-40, 40).exp()).log(), leanings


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
    batches = [
        part for _ in range(epochs) for part in np.array_split(torch.randperm(count).numpy(), count // batch)
    ]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, len(batches))
    network.train()
    for places in batches:
        optimiser.zero_grad()
        loss(places).backward()
        optimiser.step()
        schedule.step()
    network.eval()


@torch.no_grad()
def predict(network: nn.Module, inputs: Sequence) -> list[Tensor]:
    parts = [network(inputs[start : start + 200]) for start in range(0, len(inputs), 200)]
    return [torch.cat(outputs) for outputs in zip(*parts, strict=True)]
