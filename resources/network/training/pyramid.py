"""The refiner's way from coarse to fine. Each level has half the size and half the range of the next."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from .refiner import (
    NO_CONFIDENCE,
    Estimate,
    Level,
    Refiner,
    candidates_of,
    estimate_of,
    inputs_of,
    margin_of,
    prepare,
    similarity_volume,
    unrated,
)

SURFACE_SPREAD = 2  # Four neighbouring disparities that span less than this lie on one surface.
OUTLINE_SHIFT = 0.25  # Interpolation that moves a disparity this far has crossed an outline.


def quads_of(values: Tensor) -> Tensor:
    """The blocks of four pixels of a map, as (batch, 4, height, width). An odd side repeats its last pixel."""
    height, width = values.shape[1:]
    return F.pixel_unshuffle(F.pad(values[:, None], (0, width % 2, 0, height % 2), "replicate"), 2)


def start_remainder(level: Level) -> Tensor:
    """The coarser level's range starts at a whole disparity, and so this far below the level's own: 0 or 1."""
    return (level.ranges[:, 0] % 2).view(-1, 1, 1)


def halve_map(disparity: Tensor, level: Level) -> Tensor:
    """Takes a map of `level` to the coarser one. Negative values are unknown, and make their block so."""
    quads = quads_of(disparity).sort(1).values
    farthest, _, second_nearest, nearest = quads.unbind(1)
    # A mean across an outline would float between two surfaces.
    merged = torch.where(nearest - farthest < SURFACE_SPREAD, quads.mean(1), second_nearest)
    return ((merged + start_remainder(level)) / 2).masked_fill(farthest < 0, -1)


def halve(level: Level) -> Level:
    views = F.avg_pool2d(level.views.flatten(0, 1).permute(0, 3, 1, 2), 2, ceil_mode=True)
    first, count = level.ranges.unbind(1)
    first, last = (torch.div(end, 2, rounding_mode="floor") for end in (first, first + count - 1))
    return Level(
        views.permute(0, 2, 3, 1).unflatten(0, (-1, 2)),
        torch.stack([first, last - first + 1], 1),
        level.most_disparities // 2 + 1,
        halve_map(level.initial, level),
        level.outliers[:, ::2, ::2].contiguous(),
    )


def pyramid_of(finest: Level, count: int) -> list[Level]:
    """The coarsest level comes first."""
    levels = [finest]
    while len(levels) < count:
        levels.insert(0, halve(levels[0]))
    return levels


def prior_of(coarse: Estimate, level: Level) -> Estimate:
    """Enlarges the coarser level's result for `level`: bilinearly on surfaces, and by nearest neighbour at outlines."""
    height, width = level.initial.shape[1:]

    def enlarged(values: Tensor, mode: str) -> Tensor:
        return F.interpolate(values[:, None], scale_factor=2.0, mode=mode)[:, 0, :height, :width]

    smooth, blocky = enlarged(coarse.disparity, "bilinear"), enlarged(coarse.disparity, "nearest")
    disparity = 2 * torch.where((smooth - blocky).abs() < OUTLINE_SHIFT, smooth, blocky) - start_remainder(level)
    return Estimate(disparity.clamp(min=0), enlarged(coarse.confidence, "nearest"))


def drop_prior(prior: Estimate, level: Level, is_dropped: Tensor) -> Estimate:
    """The chosen pairs of the batch start as a coarsest level does."""
    is_dropped = is_dropped.view(-1, 1, 1)
    return Estimate(
        torch.where(is_dropped, level.initial, prior.disparity), prior.confidence.masked_fill(is_dropped, NO_CONFIDENCE)
    )


class Refined(NamedTuple):
    passes: list[Estimate]  # The result of each pass at the finest level.
    margin: Tensor  # That of the last one.


@torch.no_grad()
def refine(network: Refiner, levels: list[Level], passes: int) -> Refined:
    """Runs so many passes at each level."""
    estimates: list[Estimate] = []
    for level in levels:
        prior = prior_of(estimates[-1], level) if estimates else unrated(level.initial)
        pair = prepare(level, similarity_volume(network.features, level), prior)
        estimates = [pair.start]
        for _ in range(passes):
            candidates = candidates_of(network, pair, estimates[-1].disparity)
            outputs = network(inputs_of(network, pair, candidates, estimates[-1].confidence))
            estimates.append(estimate_of(pair, outputs, candidates))
    return Refined(estimates[1:], margin_of(outputs))
