#!/usr/bin/env python3
"""Time a loop over pairs in Python, beside the pipeline alone."""

import argparse
import json
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import vergence

DISPARITIES = 128


def median_ms(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pair", nargs=2, type=Path, help="the left and right images")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    options = parser.parse_args()
    command = ["vergence-cli", "bench", "match", *options.pair, "--device", options.device, "--json"]
    (frame,) = vergence.open(*options.pair)
    matcher = vergence.Matcher(device=options.device, disparities=DISPARITIES)

    # The two take turns, because a machine's speed drifts by more than they differ.
    pipeline, arrays = [], []
    for _ in range(31):
        pipeline.append(json.loads(subprocess.check_output([*command, "--runs", "5"]))["total_ms"])
        arrays.append(median_ms(lambda: matcher.match(frame.left, frame.right).disparity, 7))
    print(f"the pipeline: {statistics.median(pipeline):.3f} ms")
    more = statistics.median(whole - part for whole, part in zip(arrays, pipeline, strict=True))
    print(f"NumPy arrays: {statistics.median(arrays):.3f} ms, and {more:.3f} ms more in the median turn")
    pairs = [(frame.left, frame.right)] * (20 if options.device == "cpu" else 200)
    stream_ms = median_ms(lambda: all(result.disparity.size for result in matcher.stream(pairs)), 7)
    print(f"a stream of NumPy arrays: {stream_ms / len(pairs):.3f} ms")
    if options.device == "cpu":
        return

    import torch

    tensors = torch.from_numpy(frame.left).cuda(), torch.from_numpy(frame.right).cuda()

    def loop(count: int) -> None:
        for _ in range(count):
            assert matcher.match(*tensors).disparity.is_cuda
        torch.cuda.synchronize()

    print(f"tensors, in a loop: {median_ms(lambda: loop(100), 7) / 100:.3f} ms")
    print(f"tensors, waiting for each: {median_ms(lambda: loop(1), 101):.3f} ms")


if __name__ == "__main__":
    main()
