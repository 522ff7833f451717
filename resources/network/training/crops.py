"""The crops that the learned cost is trained on: cut from real scenes, or composed of their textures."""

import math
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor

from .features import hidden_by

HEIGHT, WIDTH = 64, 256  # Of a crop.
# Left, right, and the right view's column for each left pixel (NaN if unknown).
Crops = tuple[Tensor, Tensor, Tensor]


def find_scenes(folder: Path) -> Iterator[tuple[Path, Path, Path]]:
    for truth in sorted(folder.rglob("*")):
        here, parent = truth.parent, truth.parent.parent
        if truth.name in ("disp0GT.pfm", "disp0.pfm"):
            yield here / "im0.png", here / "im1.png", truth
        elif truth.name == "disp1.png":
            yield here / "view1.png", here / "view5.png", truth
        elif here.name == "disp_noc_0" and truth.suffix == ".png":
            yield parent / "image_2" / truth.name, parent / "image_3" / truth.name, truth
        elif here.name == "disp_noc" and truth.suffix == ".png":
            yield parent / "image_0" / truth.name, parent / "image_1" / truth.name, truth


def read_values(path: Path, scale_8_bits: float, scale_16_bits: float) -> Tensor:
    try:
        if path.suffix == ".pfm":
            _, size, order, values = path.read_bytes().split(b"\n", 3)
            grid = np.frombuffer(values, "<f4" if float(order) < 0 else ">f4").reshape(-1, int(size.split()[0]))
            return torch.from_numpy(grid[::-1].astype("f4"))
        image = Image.open(path)
        scale = scale_16_bits if image.mode.startswith("I") else scale_8_bits
        return torch.from_numpy(np.array(image.convert("F"))) / scale
    except (OSError, ValueError) as error:
        sys.exit(f"Cannot read '{path}': {error}")


def clean_truth(left: Tensor, disparity: Tensor) -> Tensor:
    """NaN where the truth is unknown, saturated, or matches nothing that the right view shows."""
    known = disparity.isfinite() & (disparity > 0)
    match = torch.where(known, torch.arange(left.shape[1]) - disparity, torch.tensor(math.inf))
    usable = known & (match >= 0) & (hidden_by(match) <= 0.5) & (left < 0.995)
    return disparity.masked_fill(~usable, math.nan)


def read_scene(files: tuple[Path, Path, Path], truth_scale: float) -> Tensor:
    left, right = (read_values(path, 255, 65535) for path in files[:2])
    truth = read_values(files[2], truth_scale, 256)
    if not left.shape == right.shape == truth.shape:
        sys.exit(f"'{files[2]}' and its two views differ in size.")
    truth = clean_truth(left, truth)
    if truth.isnan().all():
        sys.exit(f"'{files[2]}' has no usable disparity.")
    return torch.stack([left, right, truth])


class Scenes:
    """All scenes in one tall image on the device, so that a whole batch is cut in one call."""

    def __init__(self, scenes: list[Tensor], device: str) -> None:
        widest = max(scene.shape[2] for scene in scenes)
        tall = torch.cat([F.pad(scene, (0, widest - scene.shape[2]), value=math.nan) for scene in scenes], 1)
        self.views, self.truth = tall[:2].nan_to_num(0.5).to(device), tall[2].to(device)
        self.known = self.truth.isfinite().nonzero()
        self.u = torch.arange(WIDTH, device=device).view(1, 1, -1) - WIDTH / 2
        self.v = torch.arange(HEIGHT, device=device).view(1, -1, 1) - HEIGHT / 2

    def uniform(self, count: int, low: float, high: float) -> Tensor:
        return torch.empty(count, 1, 1, device=self.u.device).uniform_(low, high)

    def spread(self, count: int, most: float) -> Tensor:
        """Within ±most, and mostly near 0."""
        return self.uniform(count, -1, 1) * self.uniform(count, 0, most)

    def places(self, count: int) -> tuple[Tensor, Tensor]:
        y, x = self.known[torch.randint(len(self.known), (count, 1, 1), device=self.u.device)].unbind(3)
        return x, y

    def sample(self, image: Tensor, x: Tensor, y: Tensor, mode: str = "bicubic") -> Tensor:
        x, y = torch.broadcast_tensors(2 * x / (image.shape[1] - 1) - 1, 2 * y / (image.shape[0] - 1) - 1)
        grid = torch.stack([x, y], 3).view(1, -1, WIDTH, 2)
        border = "zeros" if mode == "nearest" else "reflection"
        return F.grid_sample(image[None, None], grid, mode, border, align_corners=True).view(x.shape)

    def cut(self, count: int, strength: float = 1) -> Crops:
        """Crops that are scaled, sheared, and slanted as a road is."""
        x0, y0 = self.places(count)
        scale = self.spread(count, 0.6 * strength).exp()
        squeezed = scale * self.spread(count, 0.15 * strength).exp()
        shear, slant = self.spread(count, 0.4 * strength), self.spread(count, 0.7 * strength)
        x = x0 + scale * self.u + shear * self.v
        y = y0 + scale * self.v * self.uniform(count, -1, 3).sign()
        origin = x0 - self.truth[y0, x0] + self.uniform(count, -24, 24).round() + (shear + slant) * self.v
        right = self.sample(self.views[1], origin + squeezed * self.u, y + self.spread(count, 0.7 * strength))
        truth = self.sample(self.truth, x, y, "nearest")
        match = (x - truth.masked_fill(truth == 0, math.nan) - origin) / squeezed + WIDTH / 2
        return self.sample(self.views[0], x, y), right, match

    def compose(self, count: int, layers: int = 4) -> Crops:
        """Textured planes with ragged outlines in front of a wall or a road."""
        outlines = torch.randn(256, 256, device=self.u.device)
        views = torch.zeros(2, count, HEIGHT, WIDTH, device=self.u.device)
        owners, match = torch.zeros_like(views), torch.zeros_like(views[0])
        depth, row_error = self.uniform(count, -24, 0), self.spread(count, 0.7)
        for layer in range(layers):
            slant = self.spread(count, 0.3) + (0.35 * (self.uniform(count, 0, 1) < 0.5) if layer == 0 else 0)
            tilt, offset = self.spread(count, 0.3), depth + slant * self.v
            depth = depth + self.uniform(count, 1, 20)
            (x0, y0), turn = self.places(count), self.uniform(count, 0, 2 * math.pi)
            zoom, contrast = self.uniform(count, -0.7, 0.7).exp(), self.uniform(count, -1.2, 0.8).exp()
            level, cover = self.uniform(count, 0.1, 0.8), self.uniform(count, 0.2, 1.2)
            wide, high = self.uniform(count, 2, 4.5).exp(), self.uniform(count, 2.5, 5).exp()
            for view, (u, v) in enumerate([(self.u, self.v), ((self.u + offset) / (1 - tilt), self.v + row_error)]):
                x, y = zoom * (turn.cos() * u + turn.sin() * v), zoom * (turn.cos() * v - turn.sin() * u)
                shade = level + contrast * (self.sample(self.views[0], x0 + x, y0 + y) - 0.45)
                outline = self.sample(outlines, x0 + u / wide, y0 + v / high) - cover if layer else x * 0 + 1
                views[view] = torch.lerp(views[view], shade, (outline * wide + 0.5).clamp(0, 1))
                owners[view].masked_fill_(outline > 0, layer)
            match = torch.where(owners[0] == layer, self.u * (1 - tilt) - offset + WIDTH / 2, match)
        hidden = owners[1].gather(2, match.round().long().clamp(0, WIDTH - 1)) != owners[0]
        return views[0], views[1], match.masked_fill(hidden, math.nan)

    def photograph(self, left: Tensor, right: Tensor) -> Tensor:
        """Both views as two unequal cameras would see them, through glass that mirrors another scene."""
        count = len(left)
        glare = (left.roll(1, 0) - 0.45) * self.uniform(count, -0.6, 0.3).clamp(min=0)
        gamma, gain = self.spread(count, 0.9), self.uniform(count, -1, 0.4)
        noise, softness = self.uniform(count, -7, -4.2).exp(), self.uniform(count, -0.5, 0.8)
        mean, deviation = self.uniform(count, 0.2, 0.6), self.uniform(count, 0.12, 0.35)
        views = []
        for view in (left + glare, right + glare.roll(int(torch.randint(-30, 30, ())), 2)):
            blurred = F.avg_pool2d(view, 3, 1, 1, count_include_pad=False)
            view = torch.lerp(view, blurred, softness + self.spread(count, 0.3)).clamp(min=1e-3)
            light = gain + self.spread(count, 0.3) + self.spread(count, 0.002) * self.u
            view = view ** (gamma + self.spread(count, 0.2)).exp() * light.exp()
            view = ((view + noise * torch.randn_like(view)).clamp(0, 1) * 255).round() / 255
            views.append((view - mean + self.spread(count, 0.03)) / deviation)
        return torch.cat(views)

    def batch(self, count: int, generated_share: float) -> tuple[Tensor, Tensor]:
        generated = round(count * generated_share)
        parts = [make(n) for make, n in ((self.cut, count - generated), (self.compose, generated)) if n]
        left, right, match = map(torch.cat, zip(*parts, strict=True))
        return self.photograph(left, right), match
