"""The refining network, and one pass of it. This is the reference for gpu/refiner.

Maps are (batch, height, width), and count disparities from the start of each pair's range.
"""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .features import FeatureNetwork, gpu_autocast, hidden_by, interpolate, similarities
from .files import load_weights, save_weights

# The pixels whose disparities are candidates, as (right, down).
NEIGHBOURS = [
    *((step * x, step * y) for step in (1, 2, 4, 8, 16, 32) for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))),
    *((3, 3), (-3, 3), (3, -3), (-3, -3)),
]
CANDIDATES = 4 + len(NEIGHBOURS)
CORRECTION, CONFIDENCE, LOG_MARGIN = range(CANDIDATES, CANDIDATES + 3)  # The outputs after the candidates' weights.
NEARBY = (-3, -2, -1, -0.5, 0.5, 1, 2, 3)  # The cost is also sampled this far from the present disparity.
INPUTS = 88
CONFIDENCE_INPUTS = 3  # The last inputs, which version 1 left at 0.
MATCHED, OCCLUDED, MISMATCHED = 255, 128, 0
NO_CONFIDENCE = -1.0
VERSION = "2"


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
        self.register_buffer("offsets", torch.tensor([(0, 0), (0, 0), *NEIGHBOURS, (0, 0), (0, 0)]), persistent=False)
        self.register_buffer("nearby", torch.tensor(NEARBY), persistent=False)
        self.stem = nn.Conv2d(INPUTS, widths[0], 1)
        self.encoder = nn.ModuleList(
            nn.Sequential(*(Block(width) for _ in range(count))) for width, count in zip(widths, blocks, strict=True)
        )
        self.down = nn.ModuleList(nn.Conv2d(fine, coarse, 2, stride=2) for fine, coarse in pairwise(widths))
        self.up = nn.ModuleList(nn.Conv2d(coarse, fine, 1) for fine, coarse in pairwise(widths))
        self.decoder = nn.ModuleList(Block(width) for width in widths[:-1])
        self.head = nn.Conv2d(widths[0], LOG_MARGIN + 1, 1)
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
        save_weights(self, self.features.metadata() | {"kind": "refiner", "version": VERSION}, path)

    @staticmethod
    def load(path: Path) -> "Refiner":
        """A file of version 1 is upgraded."""

        def shaped_like(tensors: dict[str, Tensor], metadata: dict[str, str]) -> Refiner:
            if metadata["version"] == "1":
                tensors.update(upgraded_layers(tensors))
            elif metadata["version"] != VERSION:
                raise ValueError(f"it has version {metadata['version']}, and this trainer knows only 1 and {VERSION}.")
            levels = range(1 + sum(name.startswith("down.") for name in tensors) // 2)
            widths = [len(tensors[f"encoder.{level}.0.first.bias"]) for level in levels]
            blocks = [sum(name.startswith(f"encoder.{level}.") for name in tensors) // 4 for level in levels]
            return Refiner(FeatureNetwork.shaped_like(tensors, metadata, "features."), widths, blocks)

        return load_weights(path, shaped_like)


def upgraded_layers(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    """The tensors that a refiner of version 1 needs changed, to be a good start for training."""
    stem, weight, bias = (tensors[name].float().clone() for name in ("stem.weight", "head.weight", "head.bias"))
    # These weights were never trained, since their inputs were always 0.
    stem[:, -CONFIDENCE_INPUTS:] = 0
    # The margin starts out narrow where the confidence is high.
    return {
        "stem.weight": stem,
        "head.weight": torch.cat([weight, -0.3 * weight[CONFIDENCE:]]),
        "head.bias": torch.cat([bias, 1 - 0.3 * bias[CONFIDENCE:]]),
    }


class Level(NamedTuple):
    """A batch of pairs at one size, with what the matcher made of them."""

    views: Tensor  # (batch, 2, height, width, 3), from 0 to 255.
    ranges: Tensor  # The start and the count of each.
    most_disparities: int  # No range has more. It does not depend on the batch, so that shapes stay the same.
    initial: Tensor  # The matcher's map.
    outliers: Tensor


class Estimate(NamedTuple):
    disparity: Tensor
    confidence: Tensor  # NO_CONFIDENCE for a map that no pass has given.


def unrated(disparity: Tensor) -> Estimate:
    return Estimate(disparity, torch.full_like(disparity, NO_CONFIDENCE))


@dataclass
class Pair:
    """What all passes over a level share."""

    initial: Tensor  # The matcher's map.
    prior: Estimate  # The coarser level's result, or else the matcher's map.
    start: Estimate  # What the first pass works on.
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


def similarity_volume(features: FeatureNetwork, level: Level) -> Tensor:
    """For the level's most disparities from each range's start, and 0 outside the right view."""
    views, ranges, count = level.views, level.ranges, level.most_disparities
    grey, mean, deviation = grey_of(views.transpose(0, 1).flatten(0, 1))
    whole_rows = similarities(features, (grey - mean) / deviation.clamp(min=1 / 257), torch.half)
    columns = torch.arange(views.shape[3], device=views.device)
    match = columns[:, None] - torch.arange(count, device=views.device) - ranges[:, 0].view(-1, 1, 1, 1)
    inside = match.clamp(0, len(columns) - 1)
    return whole_rows.gather(3, inside.expand(-1, views.shape[2], -1, -1)) * (inside == match)


def prepare(level: Level, similarity: Tensor, prior: Estimate) -> Pair:
    views, ranges, _, initial, outliers = level
    grey, mean, deviation = grey_of(views)
    left, right = ((views - mean[..., None]) / (deviation[..., None] + 2)).unbind(1)
    contrast = grey[:, 0] - F.avg_pool2d(grey[:, :1], 5, 1, 2, count_include_pad=False)[:, 0]
    others = [0.5 * torch.asinh(0.5 * contrast), grey[:, 0] / 128 - 1, outliers == OCCLUDED, outliers == MISMATCHED]
    appearance = torch.cat([left, torch.stack([channel.float() for channel in others], 3)], 3)
    first, last = ranges[:, 0].view(-1, 1, 1).float(), ranges[:, 1].view(-1, 1, 1) - 1.0
    is_beyond = torch.arange(similarity.shape[3], device=views.device) > last[..., None]
    best = similarity.masked_fill(is_beyond, -2).argmax(3).float()
    # The matcher's consistent pixels hold the thin things, which a coarser level loses.
    start = unrated(torch.where(outliers == MATCHED, initial, prior.disparity))
    return Pair(initial, prior, start, first, last, similarity, best, left, right, appearance)


def candidates_of(network: Refiner, pair: Pair, disparity: Tensor) -> Tensor:
    """The pixel's own disparity, its most similar one, those of its neighbours, the matcher's and the prior's."""
    height, width = disparity.shape[1:]
    right, down = network.offsets.unbind(1)
    rows = (torch.arange(height, device=down.device)[:, None, None] + down).clamp(0, height - 1)
    columns = (torch.arange(width, device=down.device)[:, None] + right).clamp(0, width - 1)
    candidates, places = disparity[:, rows, columns], torch.arange(CANDIDATES, device=down.device)
    for place, values in ((1, pair.best), (CANDIDATES - 2, pair.initial), (CANDIDATES - 1, pair.prior.disparity)):
        candidates = torch.where(places == place, values[..., None], candidates)
    return candidates


def inputs_of(network: Refiner, pair: Pair, candidates: Tensor, confidence: Tensor) -> Tensor:
    """The network's input, given the last pass's confidence.

    It holds only differences of disparities, so that any range works.
    """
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
        (pair.prior.confidence != NO_CONFIDENCE).float()[..., None],
        pair.prior.confidence.clamp(min=0)[..., None],
        (confidence + 0.5).clamp(min=0)[..., None],  # The offset tells a confidence of 0 from none.
    ]
    return torch.cat([channel.bfloat16() if own.is_cuda else channel for channel in channels], 3)


def decode(outputs: Tensor, candidates: Tensor) -> tuple[Tensor, Tensor]:
    """The new disparity, and the logarithm of each candidate's weight."""
    outputs = outputs.float()
    choice = (2 * outputs[..., :CANDIDATES]).log_softmax(3)
    correction = 0.5 * torch.sinh(outputs[..., CORRECTION].clamp(-4, 4))
    return (choice.exp() * candidates).sum(3) + correction, choice


def estimate_of(pair: Pair, outputs: Tensor, candidates: Tensor) -> Estimate:
    return Estimate(pair.clamp(decode(outputs, candidates)[0]), outputs[..., CONFIDENCE].float().sigmoid())


def margin_of(outputs: Tensor) -> Tensor:
    """The error in pixels that 95 % of such pixels stay within, against exact truth."""
    return outputs[..., LOG_MARGIN].float().exp()
