"""Reads the examples that `vergence-cli training-data` writes. They stay on disk, so there can be any number."""

import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

MOST_DISPARITIES = 128
STEPS_PER_PIXEL = 128
UPSIDE_DOWN_SHARE = 0.1
RED_FOR_BLUE_SHARE = 0.3


class Batch(NamedTuple):
    """Examples as they are stored, with one more axis in front."""

    views: Tensor
    range: Tensor
    initial: Tensor
    outliers: Tensor
    truth: Tensor

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(tensor.to(device) for tensor in self))


def find_examples(folders: Sequence[Path]) -> list[Path]:
    files = []
    for folder in folders:
        found = sorted(folder.glob("[0-9]*.safetensors"))
        if not found:
            sys.exit(f"There are no examples in '{folder}'; make them with vergence-cli training-data.")
        files += found
    return files


def read_example(path: Path) -> Batch:
    try:
        return Batch(**load_file(path))
    except TypeError:
        sys.exit(f"Cannot read '{path}': it is not an example from vergence-cli training-data.")
    except (OSError, SafetensorError) as error:
        sys.exit(f"Cannot read '{path}': {error}")


def augment(example: Batch, draws: random.Random) -> Batch:
    """Changes one example in ways that keep its truth."""
    views, disparities, *maps = example
    if draws.random() < UPSIDE_DOWN_SHARE:
        views, maps = views.flip(1), [values.flip(0) for values in maps]
    if draws.random() < RED_FOR_BLUE_SHARE:
        views = views.flip(3)
    return Batch(views, disparities, *maps)


def read_batch(files: Sequence[Path], size: torch.Size, draws: random.Random | None = None) -> Batch:
    """With `draws`, the examples are augmented."""
    examples = [read_example(path) for path in files]
    for path, example in zip(files, examples, strict=True):
        if example.truth.shape != size:
            sys.exit(f"'{path}' differs in size from the first example.")
    if draws:
        examples = [augment(example, draws) for example in examples]
    return Batch(*map(torch.stack, zip(*examples, strict=True)))
