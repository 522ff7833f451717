#!/usr/bin/env python3
"""Measure the tables of docs/performance.md, on the GPU if there is one."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
MATCHING = [
    "",
    "--set sgm.paths=8",
    "--preset accurate",
    "--preset learned",
    "--preset neural",
    "--preset neural-fast",
    "--preset bp",
    "--preset bp --disparities 1024",
    "--set matcher=bp --set check.enabled=false",
    "--preset mccnn-census --disparities 228",
]
MADE_UP = [
    "--size 1242x375",
    "--size 1280x720",
    "--size 1756x530 --disparities 256",
    "--size 3928x1186",
    "--size 1920x1080 --disparities 256",
    "--size 1920x1080 --disparities 256 --set sgm.paths=8",
]
LARGE = "--size 6000x4000 --disparities 320 --memory 4096 --runs 1"


def run(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr.strip())
    return done.stdout


def frames_per_second(cli: Path, pair: list[Path], count: int, flags: str) -> float:
    """Runs a batch over copies of one pair."""
    with tempfile.TemporaryDirectory() as scratch:
        frames = Path(scratch, "frames")
        for side, view in zip(("left", "right"), pair, strict=True):
            (frames / side).mkdir(parents=True)
            for index in range(count):
                (frames / side / f"{index}{view.suffix}").symlink_to(view.resolve())
        report = run(cli, "batch", frames, "-o", Path(scratch, "maps"), "--json", *flags.split())
        return json.loads(report)["frames_per_second"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pair", nargs=2, type=Path, help="the left and right images of a road")
    parser.add_argument("calibration", type=Path)
    parser.add_argument("--programs", type=Path, help="a folder of programs; by default it builds them")
    options = parser.parse_args()
    programs = options.programs or ROOT / "build/release/bin"
    if not options.programs:
        run("cmake", "--build", programs.parent, "--target", "vergence", "vergence-cli", "slider-latency")

    def bench(what: str, flags: str, *inputs: object) -> Any:  # noqa: ANN401
        report = json.loads(run(programs / "vergence-cli", "bench", what, *inputs, *runs, *flags.split(), "--json"))
        beside = {key: report.get(key) for key in ("stream_ms", "iteration_ms", "opencv_sgbm_ms")}
        notes = ", ".join(f"{key} {value:.4g}" for key, value in beside.items() if value)
        times = f"{report['total_ms']:.4g} ms | host to host {report['with_transfers_ms']:.4g} ms"
        print(f"| {what} {flags} | {times} | {report['peak_mib']:.0f} MiB | {notes} |", flush=True)
        return report

    runs: list[str] = []
    device = bench("match", MATCHING[0], *options.pair)["device"]
    runs = ["--runs", "3" if device == "CPU" else "21"]
    for flags in MATCHING[1:]:
        bench("match", flags, *options.pair)
    for flags in ("", "--set stixels.ground=given"):
        bench("stixels", flags, *options.pair, "--calib", options.calibration)
    for method in ("btv", "map"):
        bench("superres", f"--scale 4 --method {method}")
    runs = ["--runs", "3" if device == "CPU" else "7"]
    for flags in MADE_UP:
        bench("match", flags)
    runs = []
    bench("match", LARGE)

    for flags in ("", "--disparities 128"):
        rate = frames_per_second(programs / "vergence-cli", options.pair, 100 if device == "CPU" else 2000, flags)
        print(f"| batch {flags} | {rate:.0f} frames a second | | |", flush=True)

    slider = json.loads(run(programs / "slider-latency", *(path.resolve() for path in options.pair)))
    print(f"| slider to paint, 95th percentile | {slider['p95_ms']:.3g} ms | | stages_ms {slider['stages_ms']:.3g} |")
    print(f"| a step of orbiting the 3D view, mean | {slider['orbit_ms']:.3g} ms | | |")
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        run(programs / "vergence", "--screenshot", Path(folder) / "window.png")
        print(f"| start, first picture, screenshot and exit | {time.perf_counter() - start:.2f} s | | |")
    print(f"On the {device}.")


if __name__ == "__main__":
    main()
