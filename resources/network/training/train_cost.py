"""Train the network behind Vergence's learned matching cost.

    train.py DATA... -o weights.safetensors [--start weights.safetensors]

DATA is searched for Middlebury scenes and KITTI training folders. Half of each batch is cut from
them, and half is made of layers of their textures. A stopped run goes on where it was.
"""

import argparse
import sys
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from .crops import WIDTH, Crops, Scenes, find_scenes, read_scene
from .features import SHARPNESS, FeatureNetwork, interpolate, similarities
from .files import Checkpoint

MARGIN = 0.2


def mean_loss(scores: Tensor, match: Tensor, kind: str) -> Tensor:
    def at(values: Tensor, column: Tensor) -> Tensor:
        return interpolate(values, column[..., None])[..., 0]

    known = (match >= 0) & (match <= WIDTH - 1)
    match = match.nan_to_num(0)
    if kind == "softmax":
        losses = -at((SHARPNESS * scores).log_softmax(3), match)
    else:
        wrong = match + torch.empty_like(match).uniform_(4, 10) * torch.randn_like(match).sign()
        losses = F.relu(MARGIN + at(scores, wrong) - at(scores, match)) ** (2 if kind == "squared-hinge" else 1)
    return (losses * known).sum() / known.sum().clamp(min=1)


@torch.no_grad()
def validate(network: FeatureNetwork, crops: Crops) -> float:
    """The percentage of pixels whose best match in the row is more than one pixel off."""
    views, match = torch.cat(crops[:2]), crops[2]
    best = similarities(network, (views - views.mean()) / views.std(), torch.bfloat16).argmax(3)
    return 100 * float(((best - match).abs() > 1)[(match >= 0) & (match <= WIDTH - 1)].float().mean())


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--start", type=Path, help="weights to fine-tune, which also give the layers")
    parser.add_argument("--width", type=int, choices=(32, 64), default=64, help="features a pixel")
    parser.add_argument("--dilations", type=int, nargs="+", default=[1, 1, 1, 2, 1, 1, 1], help="one a layer")
    parser.add_argument("--loss", choices=("softmax", "hinge", "squared-hinge"), default="softmax")
    parser.add_argument("--steps", type=int, default=12000)
    parser.add_argument("--batch", type=int, default=16)
    parser.add_argument("--rate", type=float, default=2e-3, help="the highest learning rate")
    parser.add_argument("--generated", type=float, default=0.5, help="the share of made-up crops")
    parser.add_argument("--truth-scale", type=float, default=3, help="divides 8-bit truth; 3 for third size")
    parser.add_argument("--report", type=int, default=1000, help="steps between reports and checkpoints")
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def main() -> None:
    options, device = parse_options(), "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(options.seed)
    torch.backends.cudnn.deterministic = True
    scenes = [read_scene(files, options.truth_scale) for folder in options.data for files in find_scenes(folder)]
    if not scenes:
        sys.exit(f"There is no Middlebury or KITTI truth in {', '.join(map(str, options.data))}.")
    held_out = scenes[1::12]
    training = Scenes([scene for i, scene in enumerate(scenes) if i % 12 != 1], device)
    validation = Scenes(held_out or scenes, device).cut(2 * options.batch, strength=0)
    print(f"Training on {len(scenes) - len(held_out)} scenes, with {len(held_out)} held out.")

    network = FeatureNetwork.load(options.start) if options.start else FeatureNetwork(options.width, options.dilations)
    network.to(device)
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.99), weight_decay=0.02)
    checkpoint = Checkpoint(options.output, options, network, optimiser)
    done = int(checkpoint.restore().get("step", 0))

    losses = []
    for step in range(done + 1, options.steps + 1):
        torch.manual_seed(options.seed << 32 | step)  # So a resumed run sees the same crops.
        progress = (step - 0.5) / options.steps
        optimiser.param_groups[0]["lr"] = options.rate * min(20 * progress, 1, 1.5 * (1 - progress))
        views, match = training.batch(options.batch, options.generated)
        loss = mean_loss(similarities(network, views, torch.bfloat16), match, options.loss)
        optimiser.zero_grad()
        (4096 * loss).backward()  # Keeps half-precision gradients above 0.
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        losses.append(loss.detach())
        if step % options.report == 0 or step == options.steps:
            checkpoint.save(step=step)
            mean, wrong = torch.stack(losses).mean(), validate(network, validation)
            print(f"step {step}/{options.steps}  loss {mean:.4f}  validation {wrong:.2f} % wrong", flush=True)
            losses.clear()
    network.save(options.output)
    checkpoint.remove()
