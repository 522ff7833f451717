"""The refining network, and one pass of it. This is the reference for gpu/refiner.

Maps are (batch, height, width), and count disparities from the start of each pair's range.
"""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .features import FeatureNetwork, gpu_autocast, hidden_by, interpolate, similarities
from .files import load_weights, save_weights

# The pixels whose disparities are candidates, as (right, down).
NEIGHBOURS = [
    *((step * x, step * y) for step in (1, 2, 4, 8, 16, 32) for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))),
    *((3, 3), (-3, 3), (3, -3), (-3, -3), (64, 0), (-64, 0)),
]
CANDIDATES = 2 + len(NEIGHBOURS)
NEARBY = (-3, -2, -1, -0.5, 0.5, 1, 2, 3)  # The cost is also sampled this far from the present disparity.
INPUTS = 88
OCCLUDED, MISMATCHED = 128, 0


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first, self.second = nn.Conv2d(width, width, 3, padding=1), nn.Conv2d(width, width, 3, padding=1)
        self.second.weight.data *= 0.3

    def forward(self, values: Tensor) -> Tensor:
        return values + self.second(self.first(values.relu()).relu())


class Refiner(nn.Module):
    """A U-Net, with the features that it was trained on."""

    offsets: Tensor
    nearby: Tensor

    def __init__(self, features: FeatureNetwork, widths: list[int], blocks: list[int]) -> None:
        super().__init__()
        self.features = features
        self.register_buffer("offsets", torch.tensor([(0, 0), (0, 0), *NEIGHBOURS]), persistent=False)
        self.register_buffer("nearby", torch.tensor(NEARBY), persistent=False)
        self.stem = nn.Conv2d(INPUTS, widths[0], 1)
        self.encoder = nn.ModuleList(
            nn.Sequential(*(Block(width) for _ in range(count))) for width, count in zip(widths, blocks, strict=True)
        )
        self.down = nn.ModuleList(nn.Conv2d(fine, coarse, 2, stride=2) for fine, coarse in pairwise(widths))
        self.up = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for fine, coarse in pairwise(widths))
        self.decoder = nn.ModuleList(Block(width) for width in widths[:-1])
        self.head = nn.Conv2d(widths[0], CANDIDATES + 2, 1)
        with torch.no_grad():  # At first, a pass mostly keeps each pixel's own disparity.
            self.head.weight *= 0.1
            self.head.get_parameter("bias").zero_()[0] = 2

    def forward(self, inputs: Tensor) -> Tensor:
        """Inputs and outputs have their channels last."""
        height, width = inputs.shape[1:3]
        multiple = 2 ** len(self.down)
        with gpu_autocast(inputs, torch.bfloat16):
            values = self.stem(inputs.permute(0, 3, 1, 2))
            if height % multiple or width % multiple:
                values = F.pad(values, (0, -width % multiple, 0, -height % multiple), "replicate")
            skips = [self.encoder[0](values)]
            for down, blocks in zip(self.down, self.encoder[1:], strict=True):
                skips.append(blocks(down(skips[-1])))
            values = skips.pop()
            for level in reversed(range(len(skips))):
                values = self.decoder[level](skips[level] + F.interpolate(self.up[level](values), scale_factor=2.0))
            # Tensor cores want a multiple of 8 outputs.
            spare = -self.head.out_channels % 8
            weight, bias = (
                F.pad(self.head.weight, (0,) * 7 + (spare,)),
                F.pad(self.head.get_parameter("bias"), (0, spare)),
            )
            return F.conv2d(values, weight, bias).permute(0, 2, 3, 1)[:, :height, :width]

    def save(self, path: Path) -> None:
        save_weights(self, self.features.metadata() | {"kind": "refiner"}, path)

    @staticmethod
    def load(path: Path) -> "Refiner":
        def shaped_like(tensors: dict[str, Tensor], metadata: dict[str, str]) -> Refiner:
            levels = range(1 + sum(name.startswith("down.") for name in tensors) // 2)
            widths = [len(tensors[f"encoder.{level}.0.first.bias"]) for level in levels]
            blocks = [sum(name.startswith(f"encoder.{level}.") for name in tensors) // 4 for level in levels]
            return Refiner(FeatureNetwork.shaped_like(tensors, metadata, "features."), widths, blocks)

        return load_weights(path, shaped_like)


@dataclass
class Pair:
    """What all passes over a batch of pairs share."""

    initial: Tensor  # The matcher's map.
    first: Tensor  # The start of each range, as (batch, 1, 1).
    last: Tensor  # Its end, counted from the start.
    similarity: Tensor  # (batch, height, width, disparities)
    best: Tensor  # The disparity that is most similar.
    left: Tensor  # Standardised colours, as (batch, height, width, 3).
    right: Tensor
    appearance: Tensor  # The input channels that no pass changes.

    def match(self, disparity: Tensor) -> Tensor:
        """Each pixel's column in the right view."""
        return torch.arange(disparity.shape[2], device=disparity.device) - self.first - disparity

    def clamp(self, disparity: Tensor) -> Tensor:
        return torch.minimum(disparity.clamp(min=0), self.last)


def grey_of(views: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The grey levels of (…, height, width, 3) colours, with each view's mean and deviation."""
    red, green, blue = views.float().unbind(-1)
    grey = (77 * red + 150 * green + 29 * blue) / 256
    return grey, grey.mean((-2, -1), keepdim=True), grey.std((-2, -1), unbiased=False, keepdim=True)


def similarity_volume(features: FeatureNetwork, views: Tensor, ranges: Tensor, count: int) -> Tensor:
    """For `count` disparities from each range's start, and 0 outside the right view.

    `views` is (batch, 2, height, width, 3), and each range is its start and its count.
    """
    grey, mean, deviation = grey_of(views.transpose(0, 1).flatten(0, 1))
    whole_rows = similarities(features, (grey - mean) / deviation.clamp(min=1 / 257), torch.half)
    columns = torch.arange(views.shape[3], device=views.device)
    match = columns[:, None] - torch.arange(count, device=views.device) - ranges[:, 0].view(-1, 1, 1, 1)
    inside = match.clamp(0, len(columns) - 1)
    return whole_rows.gather(3, inside.expand(-1, views.shape[2], -1, -1)) * (inside == match)


def prepare(views: Tensor, ranges: Tensor, initial: Tensor, outliers: Tensor, similarity: Tensor) -> Pair:
    grey, mean, deviation = grey_of(views)
    left, right = ((views - mean[..., None]) / (deviation[..., None] + 2)).unbind(1)
    contrast = grey[:, 0] - F.avg_pool2d(grey[:, :1], 5, 1, 2, count_include_pad=False)[:, 0]
    others = [0.5 * torch.asinh(0.5 * contrast), grey[:, 0] / 128 - 1, outliers == OCCLUDED, outliers == MISMATCHED]
    appearance = torch.cat([left, torch.stack([channel.float() for channel in others], 3)], 3)
    first, last = ranges[:, 0].view(-1, 1, 1).float(), ranges[:, 1].view(-1, 1, 1) - 1.0
    is_beyond = torch.arange(similarity.shape[3], device=views.device) > last[..., None]
    best = similarity.masked_fill(is_beyond, -2).argmax(3).float()
    return Pair(initial, first, last, similarity, best, left, right, appearance)


def candidates_of(network: Refiner, pair: Pair, disparity: Tensor) -> Tensor:
    """The pixel's own disparity, its most similar one, and those of its neighbours."""
    height, width = disparity.shape[1:]
    right, down = network.offsets.unbind(1)
    rows = (torch.arange(height, device=down.device)[:, None, None] + down).clamp(0, height - 1)
    columns = (torch.arange(width, device=down.device)[:, None] + right).clamp(0, width - 1)
    is_best = torch.arange(CANDIDATES, device=down.device) == 1
    return torch.where(is_best, pair.best[..., None], disparity[:, rows, columns])


def inputs_of(network: Refiner, pair: Pair, candidates: Tensor) -> Tensor:
    """The network's input. It holds only differences of disparities, so that any range works."""
    own = candidates[..., :1]
    sampled = torch.cat([candidates, own + network.nearby, pair.best[..., None]], 3)
    cost = torch.log(1.03 - interpolate(pair.similarity, torch.minimum(sampled, pair.last[..., None])).clamp(max=1))
    match = pair.match(own[..., 0])
    warped = interpolate(pair.right.transpose(2, 3), match[:, :, None].expand(-1, -1, 3, -1)).transpose(2, 3)
    to_edge = torch.minimum(match, match.shape[2] - 1 - match)
    channels = [
        0.7 * cost[..., :1] + 1,
        cost[..., 1:] - cost[..., :1],
        0.4 * torch.asinh(2 * (candidates[..., 1:] - own)),
        0.5 * torch.asinh(pair.initial[..., None] - own),
        pair.appearance,
        0.5 * torch.asinh(8 * (warped - pair.left)),
        0.5 * hidden_by(match).clamp(max=2)[..., None],
        0.5 - to_edge.clamp(-8, 8)[..., None] / 16,
        torch.zeros_like(pair.left),
    ]
    return torch.cat([channel.bfloat16() if own.is_cuda else channel for channel in channels], 3)


def decode(outputs: Tensor, candidates: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The new disparity, the logarithm of each candidate's weight, and the logit of the confidence."""
    outputs = outputs.float()
    choice = (2 * outputs[..., :CANDIDATES]).log_softmax(3)
    correction = 0.5 * torch.sinh(outputs[..., CANDIDATES].clamp(-4, 4))
    return (choice.exp() * candidates).sum(3) + correction, choice, outputs[..., CANDIDATES + 1]


@torch.no_grad()
def refine(network: Refiner, pair: Pair, passes: int) -> list[tuple[Tensor, Tensor]]:
    """The disparity and the confidence after each pass."""
    disparity, results = pair.initial, []
    for _ in range(passes):
        candidates = candidates_of(network, pair, disparity)
        disparity, _, confidence = decode(network(inputs_of(network, pair, candidates)), candidates)
        disparity = pair.clamp(disparity)
        results.append((disparity, confidence.sigmoid()))
    return results
