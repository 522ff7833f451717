"""One step of training the refiner: its loss, and a batch's way through the passes."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .examples import MOST_DISPARITIES, STEPS_PER_PIXEL, Batch
from .features import SHARPNESS, hidden_by, interpolate
from .optimiser import Optimiser
from .refiner import Pair, Refiner, candidates_of, decode, inputs_of, prepare, similarity_volume

PASSES = 3
FEATURE_RATE = 0.15  # Relative to the U-Net's, since the features start out trained.
MATCHING_WEIGHT = 0.3
GRADIENT_SCALE = 1024  # Keeps the features' half-precision gradients above 0.

Function = TypeVar("Function", bound=Callable)


def mean_where(values: Tensor, counted: Tensor) -> Tensor:
    return (values * counted).sum() / counted.sum().clamp(min=1)


def pass_loss(outputs: Tensor, candidates: Tensor, truth: Tensor) -> tuple[Tensor, Tensor]:
    """The loss and the new disparity. Truth is negative where it is unknown."""
    disparity, choice, confidence = decode(outputs, candidates)
    error = (disparity - truth).abs()
    # The logarithm cares for fractions of a pixel, and the line keeps far misses from being given up.
    accuracy = torch.log1p(2 * error) + 0.03 * error
    misses = (candidates - truth[..., None]).abs()
    regret = (misses - misses.amin(3, keepdim=True)).clamp(max=6)
    selection = -(choice - regret).logsumexp(3)
    honesty = F.binary_cross_entropy_with_logits(confidence, (error < 1).float(), reduction="none")
    return mean_where(accuracy + 0.15 * selection + 0.2 * honesty, truth >= 0), disparity.detach()


def matching_loss(pair: Pair, truth: Tensor) -> Tensor:
    """The learned cost's own loss, which keeps the features good for the matcher while they serve the refiner."""
    match = pair.match(truth).masked_fill(truth < 0, 1e6)
    is_seen = (truth > 0) & (match >= 0) & (match <= truth.shape[2] - 1) & (hidden_by(match) < 0.5)
    scores = SHARPNESS * pair.similarity.float()
    return mean_where(scores.logsumexp(3) - SHARPNESS * interpolate(pair.similarity, truth[..., None])[..., 0], is_seen)


def pair_of(batch: Batch, similarity: Tensor) -> tuple[Pair, Tensor]:
    """With its truth."""
    pair = prepare(batch.views, batch.range, batch.initial / STEPS_PER_PIXEL, batch.outliers, similarity)
    return pair, batch.truth / STEPS_PER_PIXEL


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
        self.unet = {name: value for name, value in network.named_parameters() if not name.startswith("features.")}
        self.optimiser = optimiser_for(self.unet, "head.", decay=0.05).to(device)
        self.feature_optimiser = optimiser_for(dict(network.features.named_parameters()), "layers.0.", 0).to(device)
        self.graph: torch.cuda.CUDAGraph | None = None

        self.similarity_volume, self.pair_of = self.compiled(similarity_volume), self.compiled(pair_of)
        self.candidates_of, self.inputs_of = self.compiled(candidates_of), self.compiled(inputs_of)
        self.run_unet = self.compiled(network.forward)
        self.pass_loss, self.matching_loss = self.compiled(pass_loss), self.compiled(matching_loss)

    def compiled(self, function: Function) -> Function:
        can_compile = self.device.type == "cuda" and hasattr(torch, "compile")
        return torch.compile(function, dynamic=False) if can_compile else function  # type: ignore[attr-defined]

    def learn(self, batch: Batch) -> Tensor:
        """The U-Net learns after each pass, and no gradient flows between passes. Gives the last one's loss."""
        similarity = self.similarity_volume(self.network.features, batch.views, batch.range, MOST_DISPARITIES)
        pair, truth = self.pair_of(batch, similarity.detach())
        # The passes' gradients gather here, and go back through the features once.
        pair = replace(pair, similarity=similarity.detach().requires_grad_(self.trains_features))
        disparity = pair.initial
        for _ in range(PASSES):
            candidates = self.candidates_of(self.network, pair, disparity)
            inputs = self.inputs_of(self.network, pair, candidates)
            loss, disparity = self.pass_loss(self.run_unet(inputs), candidates, truth)
            (GRADIENT_SCALE * loss).backward()
            nn.utils.clip_grad_norm_(self.unet.values(), GRADIENT_SCALE)
            self.optimiser.step()
            disparity = pair.clamp(disparity)
        if self.trains_features:
            (GRADIENT_SCALE * MATCHING_WEIGHT * self.matching_loss(pair, truth)).backward()
            similarity.backward(pair.similarity.grad)
            self.feature_optimiser.step()
        return loss.detach()

    def warm_up(self, batch: Batch) -> None:
        """Compiles and records the step on a GPU, and leaves the weights and the optimisers as they were."""
        if self.device.type != "cuda":
            return
        before = {name: value.clone() for name, value in self.state_dict().items()}
        self.recorded_batch = batch.to(self.device)
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            for _ in range(2):
                self.learn(self.recorded_batch)
        torch.cuda.synchronize()
        self.graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(self.graph, stream=stream):
            self.recorded_loss = self.learn(self.recorded_batch)
        self.load_state_dict(before)

    def step(self, batch: Batch, rate: float) -> Tensor:
        """On a GPU this only starts the work, so that the next batch can be read meanwhile."""
        self.optimiser.rate.fill_(rate)
        self.feature_optimiser.rate.fill_(FEATURE_RATE * rate)
        if self.graph is None:
            return self.learn(batch.to(self.device))
        pinned = [tensor.pin_memory() for tensor in batch]
        torch.cuda.synchronize()
        for recorded, tensor in zip(self.recorded_batch, pinned, strict=True):
            recorded.copy_(tensor, non_blocking=True)
        self.graph.replay()
        return self.recorded_loss.clone()
