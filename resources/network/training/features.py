"""The network that turns a grey view into a unit vector for each pixel."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .files import load_weights, save_weights

SHARPNESS = 20  # A softmax over a pixel's matches sees the dot products times this.


def gpu_autocast(values: Tensor, precision: torch.dtype) -> AbstractContextManager:
    return torch.autocast("cuda", precision, cache_enabled=False) if values.is_cuda else nullcontext()


class FeatureNetwork(nn.Module):
    def __init__(self, width: int, dilations: list[int]) -> None:
        super().__init__()
        self.dilations = dilations
        layers = [nn.Conv2d(width if i else 1, width, 3, padding=d, dilation=d) for i, d in enumerate(dilations)]
        with torch.no_grad():  # Start as contrast filters, which the later layers pass on.
            layers[0].weight.sub_(layers[0].weight.mean((2, 3), keepdim=True)).mul_(4)
            for layer in layers[1:-1]:
                layer.weight[:, :, 1, 1] += 0.8 * torch.eye(width)
            for layer in layers:
                nn.init.zeros_(layer.get_parameter("bias"))
        self.layers = nn.ModuleList(layers)

    def forward(self, image: Tensor) -> Tensor:
        for i, layer in enumerate(self.layers):
            image = layer(F.relu(image) if i else image)
        return image * torch.rsqrt(image.float().square().sum(1, keepdim=True) + 1e-5).to(image.dtype)

    def metadata(self) -> dict[str, str]:
        return {"version": "1", "dilations": " ".join(map(str, self.dilations))}

    def save(self, path: Path) -> None:
        save_weights(self, self.metadata(), path)

    @staticmethod
    def shaped_like(tensors: dict[str, Tensor], metadata: dict[str, str], prefix: str = "") -> "FeatureNetwork":
        return FeatureNetwork(len(tensors[prefix + "layers.0.bias"]), list(map(int, metadata["dilations"].split())))

    @staticmethod
    def load(path: Path) -> "FeatureNetwork":
        return load_weights(path, FeatureNetwork.shaped_like)


def similarities(network: FeatureNetwork, views: Tensor, gpu_precision: torch.dtype) -> Tensor:
    """Of each left pixel with each pixel of its row in the right view. All left views come first in `views`."""
    with gpu_autocast(views, gpu_precision):
        left, right = network(views[:, None].contiguous(memory_format=torch.channels_last)).chunk(2)
    precision = torch.half if views.is_cuda else torch.float  # bfloat16 is too coarse near 1.
    return left.permute(0, 2, 3, 1).to(precision) @ right.permute(0, 2, 1, 3).to(precision)


def interpolate(values: Tensor, positions: Tensor) -> Tensor:
    """Linearly, along the last axis; positions beyond its ends get the value there."""
    last = values.shape[-1] - 1
    positions = positions.clamp(0, last)
    below = positions.long()
    near, far = values.gather(-1, below), values.gather(-1, (below + 1).clamp(max=last))
    return torch.lerp(near.float(), far.float(), positions - below)


def hidden_by(match: Tensor) -> Tensor:
    """How far each pixel's column in the right view lies behind that of a pixel to its right."""
    return match - match.flip(-1).cummin(-1).values.flip(-1)
