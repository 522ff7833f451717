#!/usr/bin/env python3
"""Time each feature through the window, the command line and Python, on an input and on ten times its pixels."""

import argparse
import json
import math
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import cv2

import vergence

FRAMES = 10


class Feature(NamedTuple):
    title: str
    command: str
    in_python: Callable[[Path, Path], object] | None = None


def saved(kind: str, name: str, preset: str = "default") -> Callable[[Path, Path], None]:
    return lambda frames, out: vergence.Matcher(preset).match(vergence.open(frames)[0]).save(out / name, kind)


def save_frames(frames: Path, out: Path, earlier: int = 0) -> None:
    matcher = vergence.Matcher()
    matcher.set("temporal.frames", earlier)
    for index, result in enumerate(matcher.stream(vergence.open(frames))):
        result.save(out / f"{index}.pfm")


def save_drive(frames: Path, out: Path) -> None:
    matcher = vergence.Matcher()
    matcher.start_sequence(scene=True)
    for _ in matcher.stream(vergence.open(frames)):
        pass
    matcher.save_scene(out / "drive.ply")


def save_superres(frames: Path, out: Path) -> None:
    cv2.imwrite(str(out / "sharp.png"), vergence.super_resolve(frames, reference=0))


# The keys are those that window-times prints.
FEATURES = {
    "match": Feature("open, check and match", "match ../frames -o d.pfm", saved("disparity", "d.pfm")),
    "accurate": Feature(
        "`accurate`", "match ../frames --preset accurate -o d.pfm", saved("disparity", "d.pfm", "accurate")
    ),
    "neural": Feature("`neural`", "match ../frames --preset neural -o d.pfm", saved("disparity", "d.pfm", "neural")),
    "confidence": Feature("confidence", "match ../frames -o d.pfm --confidence c.pfm", saved("confidence", "c.pfm")),
    "stixels": Feature("stixels", "stixels ../frames -o s.json", saved("stixels", "s.json")),
    "cloud": Feature("a cloud as PLY", "match ../frames -o d.pfm --cloud c.ply", saved("cloud", "c.ply")),
    "picture": Feature("a colour PNG", "match ../frames -o d.pfm --color c.png", saved("color", "c.png")),
    "superres": Feature("super-resolution", "superres ../frames --reference 0 -o sharp.png", save_superres),
    "frames": Feature(f"{FRAMES} frames as PFM", "batch ../frames --no-flicker -o .", save_frames),
    "steady": Feature(
        "the same, steadied",
        "batch ../frames --no-flicker --set temporal.frames=4 -o .",
        lambda frames, out: save_frames(frames, out, 4),
    ),
    "drive": Feature("the same, as one scene", "odometry ../frames -o poses.txt --cloud drive.ply", save_drive),
    "tune": Feature("a sweep, or `tune`, of 21 trials", "tune ../frames --frame 0 --trials 21 -o tuned.json"),
    "calibrate": Feature("calibrating", "calibrate ../boards --board 9x6 --square 0.025 -o rig.yaml"),
}


def write_enlarged(source: Path, target: Path, scale: float) -> None:
    for side in ("left", "right"):
        (target / side).mkdir(parents=True)
        for index, frame in enumerate(vergence.open(source)[:FRAMES]):
            view = cv2.resize(getattr(frame, side), None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
            cv2.imwrite(str(target / side / f"{index:06}.png"), view)


def write_calibration(source: Path, target: Path, scale: float) -> None:
    camera = vergence.Matcher().match(vergence.open(source)[0]).camera
    assert camera is not None, f"{source} has no calibration"
    projections = [matrix * [[scale], [scale], [1]] for matrix in (camera.P1, camera.P2)]
    lines = [f"P{index}: {' '.join(map(str, matrix.flat))}\n" for index, matrix in enumerate(projections)]
    (target / "calib.txt").write_text("".join(lines))


def measure(folder: Path, programs: Path) -> dict[str, list[float | None]]:
    in_window = json.loads(subprocess.check_output([programs / "window-times", folder / "frames", folder / "boards"]))
    times = {}
    for key, feature in FEATURES.items():
        out = Path(tempfile.mkdtemp(dir=folder))
        start = time.perf_counter()
        subprocess.run([programs / "vergence-cli", *feature.command.split()], cwd=out, check=True, capture_output=True)
        middle = time.perf_counter()
        if feature.in_python:
            feature.in_python(folder / "frames", Path(tempfile.mkdtemp(dir=folder)))
        times[key] = [in_window[key], middle - start, time.perf_counter() - middle if feature.in_python else None]
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sequence", type=Path, help="a rectified sequence with its calibration")
    parser.add_argument("boards", type=Path, help="pairs of a chessboard with 9 by 6 inner corners")
    parser.add_argument("--programs", type=Path, default=Path(__file__).parents[1] / "build/release/bin")
    options = parser.parse_args()
    warnings.simplefilter("ignore", vergence.Notice)
    sizes = []
    for scale in (1, math.sqrt(10)):
        with tempfile.TemporaryDirectory() as scratch:
            write_enlarged(options.sequence, Path(scratch, "frames"), scale)
            write_calibration(options.sequence, Path(scratch, "frames"), scale)
            write_enlarged(options.boards, Path(scratch, "boards"), scale)
            sizes.append(measure(Path(scratch), options.programs.resolve()))
    for key, feature in FEATURES.items():
        times = zip(sizes[0][key], sizes[1][key], strict=True)
        cells = (f"{small:.2f} / {large:.2f}" if small else "" for small, large in times)
        print(f"| {feature.title} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
