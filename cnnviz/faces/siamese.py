"""A small Siamese network for digits, and the two ways to train it."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

SIZE = 32


class DigitEncoder(nn.Module):
    """Digits (N, 1, 28, 28) in 0..1 -> encodings (N, 32).

    For the triplet loss they have length 1. For the logistic head they lie in 0..1, since χ² terms need them ≥ 0.
    """

    def __init__(self, objective: str, generator: torch.Generator) -> None:
        super().__init__()
        self.objective = objective
        self.layers = nn.Sequential(
            nn.Conv2d(1, 16, 5, stride=2), nn.ReLU(),  # 12×12×16
            nn.Conv2d(16, 32, 3), nn.MaxPool2d(2), nn.ReLU(),  # 5×5×32
            nn.Flatten(), nn.Linear(800, SIZE),
        )  # fmt: skip
        for name, values in self.layers.named_parameters():  # the global generator is shared with other visitors
            if name.endswith("weight"):
                nn.init.kaiming_normal_(values, generator=generator)
            else:
                nn.init.zeros_(values)
        self.w = nn.Parameter(torch.full((SIZE,), -0.5))
        self.b = nn.Parameter(torch.tensor(2.0))

    def forward(self, digits: Tensor) -> Tensor:
        outputs: Tensor = self.layers(digits)
        return F.normalize(outputs) if self.objective == "triplet" else outputs.sigmoid()

    def unlikeness(self, first: Tensor, second: Tensor) -> Tensor:
        """d for the triplet loss, or the logistic head's −z, where ŷ = σ(z). Encodings broadcast."""
        if self.objective == "triplet":
            return (first - second).square().sum(-1)
        terms = chi_squared(first, second) if self.objective == "chi2" else (first - second).abs()
        return -(terms @ self.w + self.b)

    def losses(self, anchors: Tensor, positives: Tensor, negatives: Tensor, margin: float) -> Tensor:
        """The loss of each triplet. The logistic head reads it as a pair with y = 1 and a pair with y = 0."""
        to_positive, to_negative = self.unlikeness(anchors, positives), self.unlikeness(anchors, negatives)
        if self.objective == "triplet":
            return (to_positive - to_negative + margin).relu()
        return F.softplus(to_positive) + F.softplus(-to_negative)  # −log ŷ(A, P) − log(1 − ŷ(A, N))


def chi_squared(first: Tensor, second: Tensor) -> Tensor:
    """(f_k − f'_k)² / (f_k + f'_k) for encodings ≥ 0, and 0 where both are 0."""
    return (first - second).square() / (first + second).clamp_min(1e-6)


def choose_negatives(unlikeness: Tensor, labels: Tensor, hard: bool, generator: torch.Generator) -> Tensor:
    """For each row of `unlikeness` (N, N), the index of another class's example: the most alike, or any."""
    order = unlikeness if hard else torch.rand(unlikeness.shape, generator=generator)
    return order.masked_fill(labels[:, None] == labels, torch.inf).argmin(1)
