"""One step of training the refiner: its loss, and a batch's way through the levels and their passes."""

import random
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .examples import MOST_DISPARITIES, STEPS_PER_PIXEL, Batch
from .features import SHARPNESS, hidden_by, interpolate
from .optimiser import Optimiser
from .pyramid import drop_prior, halve_map, prior_of, pyramid_of
from .refiner import (
    CONFIDENCE,
    LOG_MARGIN,
    Estimate,
    Level,
    Pair,
    Refiner,
    candidates_of,
    decode,
    estimate_of,
    inputs_of,
    prepare,
    similarity_volume,
    unrated,
)


class Lesson(NamedTuple):
    """How the network learns at one level."""

    weight: float  # Of the level's losses.
    prior_dropout: float  # A level must also work as the coarsest, so this share of examples goes without a prior.
    updates_after: tuple[int, ...]  # The passes after which the weights change; until then, gradients add up.


LESSONS = (Lesson(0.15, 1, ()), Lesson(0.4, 0.3, (1,)), Lesson(1, 0.12, (0, 1)))  # The coarsest comes first.
PASSES = 2  # At each level.
COVERAGE = 0.95  # The share of errors that the margin is to cover.
FEATURE_RATE = 0.15  # Relative to the U-Net's, since the features start out trained.
MATCHING_WEIGHT = 0.3
GRADIENT_SCALE = 1024  # Keeps the features' half-precision gradients above 0.

Function = TypeVar("Function", bound=Callable)


def mean_where(values: Tensor, counted: Tensor) -> Tensor:
    return (values * counted).sum() / counted.sum().clamp(min=1)


def pinball_loss(residual: Tensor, quantile: float) -> Tensor:
    """Its mean is least for the prediction that this share of the values stays below."""
    return torch.maximum(quantile * residual, (quantile - 1) * residual)


def pass_loss(outputs: Tensor, candidates: Tensor, truth: Tensor) -> Tensor:
    """Truth is negative where it is unknown."""
    outputs = outputs.float()
    disparity, choice = decode(outputs, candidates)
    error = (disparity - truth).abs()
    # The logarithm cares for fractions of a pixel, and the line keeps far misses from being given up.
    accuracy = torch.log1p(2 * error) + 0.03 * error
    misses = (candidates - truth[..., None]).abs()
    regret = (misses - misses.amin(3, keepdim=True)).clamp(max=6)
    selection = -(choice - regret).logsumexp(3)
    honesty = F.binary_cross_entropy_with_logits(outputs[..., CONFIDENCE], (error < 1).float(), reduction="none")
    # The margin follows the error, and must not pull the disparity toward itself.
    coverage = pinball_loss(torch.log(error.detach() + 0.02) - outputs[..., LOG_MARGIN], COVERAGE)
    return mean_where(accuracy + 0.15 * selection + 0.2 * honesty + 0.3 * coverage, truth >= 0)


def matching_loss(pair: Pair, truth: Tensor) -> Tensor:
    """The learned cost's own loss, which keeps the features good for the matcher while they serve the refiner."""
    match = pair.match(truth).masked_fill(truth < 0, 1e6)
    is_seen = (truth > 0) & (match >= 0) & (match <= truth.shape[2] - 1) & (hidden_by(match) < 0.5)
    scores = SHARPNESS * pair.similarity.float()
    return mean_where(scores.logsumexp(3) - SHARPNESS * interpolate(pair.similarity, truth[..., None])[..., 0], is_seen)


def levels_of(batch: Batch) -> tuple[list[Level], list[Tensor]]:
    """One level for each lesson, and their truths."""
    finest = Level(batch.views.float(), batch.range, MOST_DISPARITIES, batch.initial / STEPS_PER_PIXEL, batch.outliers)
    levels, truths = pyramid_of(finest, len(LESSONS)), [batch.truth / STEPS_PER_PIXEL]
    for level in reversed(levels[1:]):
        truths.insert(0, halve_map(truths[0], level))
    return levels, truths


def draw_dropped_priors(batch_size: int, draws: random.Random) -> Tensor:
    """For each level and example. A recorded step draws nothing itself, so that a resumed run can repeat it."""
    return torch.tensor([[draws.random() < lesson.prior_dropout for _ in range(batch_size)] for lesson in LESSONS])


def optimiser_for(parameters: dict[str, nn.Parameter], outer_layer: str, decay: float) -> Optimiser:
    hidden = {name for name, value in parameters.items() if value.dim() == 4 and not name.startswith(outer_layer)}
    return Optimiser(
        (value for name, value in parameters.items() if name in hidden),
        (value for name, value in parameters.items() if name not in hidden),
        decay,
    )


class Trainer(nn.Module):
    """Holds all that a checkpoint needs. On a GPU, a step is compiled and then replayed as one CUDA graph."""

    def __init__(self, network: Refiner, trains_features: bool, device: torch.device) -> None:
        super().__init__()
        self.network = network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.trains_features, self.device = trains_features, device
        network.features.requires_grad_(trains_features)
        unet = {name: value for name, value in network.named_parameters() if not name.startswith("features.")}
        self.optimiser = optimiser_for(unet, "head.", decay=0.05).to(device)
        self.feature_optimiser = optimiser_for(dict(network.features.named_parameters()), "layers.0.", 0).to(device)
        self.graph: torch.cuda.CUDAGraph | None = None

        self.similarity_volume, self.prepare = self.compiled(similarity_volume), self.compiled(prepare)
        self.candidates_of, self.inputs_of = self.compiled(candidates_of), self.compiled(inputs_of)
        self.run_unet, self.estimate_of = self.compiled(network.forward), self.compiled(estimate_of)
        self.pass_loss, self.matching_loss = self.compiled(pass_loss), self.compiled(matching_loss)

    def compiled(self, function: Function) -> Function:
        can_compile = self.device.type == "cuda" and hasattr(torch, "compile")
        return torch.compile(function, dynamic=False) if can_compile else function  # type: ignore[attr-defined]

    def learn_level(self, lesson: Lesson, level: Level, prior: Estimate, truth: Tensor) -> tuple[Estimate, Tensor]:
        """Gives the last pass's result and its loss. No gradient flows between passes."""
        similarity = self.similarity_volume(self.network.features, level)
        pair = self.prepare(level, similarity.detach(), prior)
        # The passes' gradients gather here, and go back through the features once.
        pair = replace(pair, similarity=similarity.detach().requires_grad_(self.trains_features))
        estimate, scale = pair.start, GRADIENT_SCALE * lesson.weight
        for index in range(PASSES):
            candidates = self.candidates_of(self.network, pair, estimate.disparity)
            outputs = self.run_unet(self.inputs_of(self.network, pair, candidates, estimate.confidence))
            estimate = self.estimate_of(pair, outputs.detach(), candidates)
            loss = self.pass_loss(outputs, candidates, truth)
            (scale * loss).backward()
            if index in lesson.updates_after:
                self.optimiser.step()
        if self.trains_features:
            (scale * MATCHING_WEIGHT * self.matching_loss(pair, truth)).backward()
            similarity.backward(pair.similarity.grad)
        return estimate, loss.detach()

    def learn(self, batch: Batch, dropped_priors: Tensor) -> Tensor:
        """Gives the loss of the finest level's last pass."""
        estimate = None
        for lesson, level, truth, is_dropped in zip(LESSONS, *levels_of(batch), dropped_priors, strict=True):
            if estimate is None:
                prior = unrated(level.initial)
            else:
                prior = drop_prior(prior_of(estimate, level), level, is_dropped)
            estimate, loss = self.learn_level(lesson, level, prior, truth)
        if self.trains_features:
            self.feature_optimiser.step()
        return loss

    def warm_up(self, batch: Batch) -> None:
        """Compiles and records the step on a GPU, and leaves the weights and the optimisers as they were."""
        if self.device.type != "cuda":
            return
        before = {name: value.clone() for name, value in self.state_dict().items()}
        self.recorded_batch = batch.to(self.device)
        self.recorded_drops = draw_dropped_priors(len(batch.views), random.Random(0)).to(self.device)
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(2):
                self.learn(self.recorded_batch, self.recorded_drops)
        torch.cuda.synchronize()
        self.graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self.graph, stream=stream):
            self.recorded_loss = self.learn(self.recorded_batch, self.recorded_drops)
        self.load_state_dict(before)

    def step(self, batch: Batch, dropped_priors: Tensor, rate: float) -> Tensor:
        """On a GPU this only starts the work, so that the next batch can be read meanwhile."""
        self.optimiser.rate.fill_(rate)
        self.feature_optimiser.rate.fill_(FEATURE_RATE * rate)
        if self.graph is None:
            return self.learn(batch.to(self.device), dropped_priors.to(self.device))
        pinned = [tensor.pin_memory() for tensor in (*batch, dropped_priors)]
        torch.cuda.synchronize()
        for recorded, tensor in zip((*self.recorded_batch, self.recorded_drops), pinned, strict=True):
            recorded.copy_(tensor, non_blocking=True)
        self.graph.replay()
        return self.recorded_loss.clone()
