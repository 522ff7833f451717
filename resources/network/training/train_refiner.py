"""Train Vergence's refining network.

    train_refiner.py EXAMPLES... -o refiner.safetensors [--start refiner.safetensors]

EXAMPLES are folders from `vergence-cli training-data`. A stopped run goes on where it was.
"""

import argparse
import random
import time
from pathlib import Path

import torch

from .examples import find_examples, read_batch, read_example
from .features import FeatureNetwork
from .files import Checkpoint
from .pyramid import refine
from .refiner import Refiner
from .refiner_step import PASSES, Trainer, draw_dropped_priors, levels_of

BUNDLED_FEATURES = Path(__file__).resolve().parents[1] / "weights.safetensors"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("examples", type=Path, nargs="+")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--start", type=Path, help="a refiner to fine-tune, of either version; it gives the layers")
    parser.add_argument("--features", type=Path, default=BUNDLED_FEATURES, help="those of a new refiner")
    parser.add_argument("--train-features", action="store_true", help="train the features along with it")
    parser.add_argument(
        "--widths",
        type=int,
        nargs="+",
        default=[32, 64, 96, 128, 128],
        choices=(32, 64, 96, 128),
        help="channels, one a level",
    )
    parser.add_argument("--validation", type=Path, help="examples to report on; by default 1 in 50 is held out")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--steps", type=int, default=30000)
    length.add_argument("--minutes", type=float, help="train for this long instead")
    parser.add_argument("--batch", type=int, default=6)
    parser.add_argument("--rate", type=float, default=3e-3, help="the highest learning rate")
    parser.add_argument("--report", type=int, default=5000, help="steps between reports and checkpoints")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if min(options.batch, options.report, options.rate, 1 if options.minutes is None else options.minutes) <= 0:
        parser.error("--batch, --report, --rate and --minutes must be above 0")
    return options


def split_examples(options: argparse.Namespace) -> tuple[list[Path], list[Path]]:
    """Those to train on, and those to validate on. A single example serves for both."""
    files = find_examples(options.examples)
    if options.validation:
        return files, find_examples([options.validation])
    held_out = files[1::50][:256]
    return sorted(set(files) - set(held_out)), held_out or files


@torch.no_grad()
def validate(trainer: Trainer, files: list[Path], batch_size: int) -> str:
    """Says how many pixels are over 1 px off, and how many errors the last margin covers.

    The first figure is the matcher's, and the others follow each pass at the finest level.
    """
    size = read_example(files[0]).truth.shape
    wrong, covered, known = torch.zeros(PASSES + 1, dtype=torch.long, device=trainer.device), 0, 0
    for start in range(0, len(files), batch_size):
        levels, (*_, truth) = levels_of(read_batch(files[start : start + batch_size], size).to(trainer.device))
        passes, margin = refine(trainer.network, levels, PASSES)
        maps = torch.stack([levels[-1].initial, *(estimate.disparity for estimate in passes)])
        errors, is_known = (maps - truth).abs(), truth >= 0
        wrong += (~(errors <= 1) & is_known).sum((1, 2, 3))
        covered += int(((errors[-1] <= margin) & is_known).sum())
        known += int(is_known.sum())

    def percentage(count: int) -> str:
        return f"{100 * count / max(known, 1):.2f}"

    return f"{' > '.join(map(percentage, wrong.tolist()))} % wrong, {percentage(covered)} % within the margin"


def new_network(options: argparse.Namespace) -> Refiner:
    # A second block costs little on the coarser levels.
    blocks = [1 if level < 2 else 2 for level in range(len(options.widths))]
    return Refiner(FeatureNetwork.load(options.features), options.widths, blocks)


def main() -> None:
    options, device = parse_options(), torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(options.seed)
    torch.backends.cudnn.benchmark = True
    training, validation = split_examples(options)
    size = read_example(training[0]).truth.shape
    print(f"Training on {len(training)} examples, and validating on {len(validation)}.", flush=True)

    network = Refiner.load(options.start) if options.start else new_network(options)
    trainer = Trainer(network, options.train_features, device)
    checkpoint = Checkpoint(options.output, options, trainer)
    counters = checkpoint.restore()
    trainer.warm_up(read_batch(training[:1] * options.batch, size))
    step, started = int(counters.get("step", 0)), time.monotonic() - counters.get("seconds", 0)

    def progress() -> float:
        if options.minutes:
            return (time.monotonic() - started) / (60 * options.minutes)
        return step / options.steps if options.steps > 0 else 1

    losses, done = [], progress()
    while done < 1:
        step += 1
        # Each step has a seed of its own, so that a resumed run sees the same examples.
        draws = random.Random(options.seed << 32 | step)
        batch = read_batch(draws.choices(training, k=options.batch), size, draws)
        rate = options.rate * min(0.1 + 50 * done, 1, 1.3 * (1 - done))
        losses.append(trainer.step(batch, draw_dropped_priors(options.batch, draws), rate))
        done = progress()
        if step % options.report == 0 or done >= 1:
            seconds = time.monotonic() - started
            checkpoint.save(step=step, seconds=seconds)
            loss, scores = torch.stack(losses).mean(), validate(trainer, validation, options.batch)
            print(f"step {step}  {seconds:.0f} s  loss {loss:.4f}  validation {scores}", flush=True)
            losses.clear()
    network.save(options.output)
    checkpoint.remove()
