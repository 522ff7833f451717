"""The refiner's optimiser. It keeps all its state in tensors that stay in place, as a CUDA graph needs."""

from collections import defaultdict
from collections.abc import Iterable

import torch
from torch import Tensor, nn


def orthogonalise(matrices: Tensor) -> Tensor:
    """Brings the singular values of each matrix near 1, by Newton-Schulz iteration."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalise(matrices.mT).mT
    x = matrices / (matrices.square().sum((1, 2), keepdim=True).sqrt() + 1e-12)
    x = x.bfloat16() if x.is_cuda else x
    for _ in range(4):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.float()


class Optimiser(nn.Module):
    """Muon (Jordan and others, 2024) for the hidden convolutions' weights, and Adam for the rest."""

    rate: Tensor
    steps: Tensor
    mean: Tensor
    variance: Tensor

    def __init__(self, hidden: Iterable[Tensor], others: Iterable[Tensor], decay: float) -> None:
        super().__init__()
        # Weights of one shape are updated together, in few launches.
        by_shape = defaultdict(list)
        for weight in hidden:
            by_shape[weight.shape].append(weight)
        self.groups, self.others, self.decay = list(by_shape.values()), list(others), decay
        for index, group in enumerate(self.groups):
            self.register_buffer(f"momentum{index}", torch.zeros(len(group), len(group[0]), group[0][0].numel()))
        for name in ("rate", "steps"):
            self.register_buffer(name, torch.zeros(()))
        for name in ("mean", "variance"):
            self.register_buffer(name, torch.zeros(sum(value.numel() for value in self.others)))

    @torch.no_grad()
    def step(self) -> None:
        """Uses up the gradients. One that has overflowed counts as 0."""
        for index, group in enumerate(self.groups):
            # Convolutions keep their input channels last, so these rows are views of the weights.
            rows = [weight.permute(0, 2, 3, 1) for weight in group]
            gradient = torch.stack([take_gradient(weight).permute(0, 2, 3, 1) for weight in group]).nan_to_num(0, 0, 0)
            momentum = self.get_buffer(f"momentum{index}").lerp_(gradient.flatten(2), 0.06)
            direction = orthogonalise(gradient.flatten(2).lerp(momentum, 0.94)).reshape(gradient.shape)
            change = (self.decay * torch.stack(rows) + direction) * -self.rate
            torch._foreach_add_(rows, list(change))

        gradient = torch.cat([take_gradient(value).flatten() for value in self.others]).nan_to_num(0, 0, 0)
        self.steps += 1
        mean = self.mean.lerp_(gradient, 0.1) / (1 - 0.9**self.steps)
        variance = self.variance.lerp_(gradient.square(), 0.02) / (1 - 0.98**self.steps)
        changes = (-0.3 * self.rate * mean / (variance.sqrt() + 1e-8)).split([value.numel() for value in self.others])
        for value, change in zip(self.others, changes, strict=True):
            value += change.view(value.shape)


def take_gradient(value: Tensor) -> Tensor:
    gradient, value.grad = value.grad, None
    assert gradient is not None
    return gradient
