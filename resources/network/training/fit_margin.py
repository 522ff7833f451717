"""Fit the weights with which gpu/refine/margin.h estimates a classical matcher's margin.

    fit_margin.py EXAMPLES...

EXAMPLES are folders from `vergence-cli training-data --real 0`. They are matched again with the defaults.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from .examples import STEPS_PER_PIXEL, Batch, find_examples, read_example

CONSISTENT = 255
COVERED = 0.95
RADII = (2, 5, 12)
LINES = ((1, 0), (1, 1), (0, 1), (-1, 1))


def matched(program: str, example: Batch) -> tuple[Tensor, Tensor]:
    """The disparity above the range's start, and the outlier classes."""
    first, count = example.range.tolist()
    with tempfile.TemporaryDirectory() as folder:
        left, right, found, classes = (f"{folder}/{name}" for name in ("left.bmp", "right.bmp", "d.npy", "o.png"))
        for path, view in zip((left, right), example.views, strict=True):
            Image.fromarray(view.numpy()).save(path)
        options = ["--no-check", f"--disparities={first}:{first + count - 1}", "-o", found, "--outliers", classes]
        subprocess.run([program, "match", left, right, *options], check=True, capture_output=True)
        disparity = torch.from_numpy(np.nan_to_num(np.load(found), nan=np.inf))
        return disparity - first, torch.from_numpy(np.array(Image.open(classes)))


def moved(values: Tensor, right: int, down: int) -> Tensor:
    rows, columns = (
        (torch.arange(size) + step).clamp(0, size - 1) for size, step in zip(values.shape, (down, right), strict=True)
    )
    return values[rows][:, columns]


def terms_of(disparity: Tensor, classes: Tensor) -> Tensor:
    """Those of MarginEstimate, along the last axis."""

    def around(values: Tensor, radius: int) -> Tensor:
        return torch.stack([moved(values, side * radius * x, side * radius * y) for side in (-1, 1) for x, y in LINES])

    bends = [(sum(around(disparity, radius).chunk(2)) - 2 * disparity).abs().clamp(max=8).mean(0) for radius in RADII]
    outliers = torch.cat([around((classes != CONSISTENT).float(), radius) for radius in RADII]).mean(0)
    return torch.stack([torch.ones_like(disparity), *bends, outliers**2], 2)


def fit(terms: Tensor, errors: Tensor) -> Tensor:
    """The pinball loss is taken on logarithms, so that small margins count as much as large ones."""
    logarithms = torch.full(terms.shape[1:], -1.0, requires_grad=True)
    optimiser = torch.optim.Adam([logarithms], 0.05)
    for _ in range(400):
        miss = (errors + 0.02).log() - (terms @ logarithms.exp()).log()
        optimiser.zero_grad()
        torch.maximum(COVERED * miss, (COVERED - 1) * miss).mean().backward()
        optimiser.step()
    return logarithms.detach().exp()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("examples", type=Path, nargs="+")
    parser.add_argument("--program", default="vergence-cli")
    options = parser.parse_args()
    terms, errors = [], []
    for path in find_examples(options.examples):
        example = read_example(path)
        disparity, classes = matched(options.program, example)
        counted = (classes == CONSISTENT) & (example.truth > 0)
        if not counted.any():
            continue
        terms.append(terms_of(disparity, classes)[counted][::31])
        errors.append((disparity - example.truth / STEPS_PER_PIXEL).abs()[counted][::31])
    # Most examples are spoilt far beyond a sound camera's pictures, to make the refiner robust.
    sound = sorted(range(len(errors)), key=lambda i: float((errors[i] > 1).float().mean()))[: len(errors) // 6 + 1]
    weights = fit(torch.cat([terms[i] for i in sound]), torch.cat([errors[i] for i in sound]))
    print(", ".join(f"{weight:.3f}F" for weight in weights.tolist()))
