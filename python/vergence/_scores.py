from typing import Any

import numpy as np

from ._arrays import Array, host_pixels, to_host
from ._frames import Frame
from ._native import Error, FileName, core, is_file_name


def evaluate(
    disparity: Array, truth: Array | FileName | Frame, *, occluded: Array = None, holes: str = "fill"
) -> dict[str, Any]:
    """Scores a map, under the keys of `vergence-cli eval --json`: "d1", "bad_2", "mean_error" and so on.

    `truth` is floats that are not finite where unknown, a file, or a frame from `open`. A frame knows its data
    set's occluded pixels; for an array, mark them in `occluded`. The scores at the top are those of the
    non-occluded pixels where these are known, and each region has its own under "non_occluded" and "all".
    `holes` is "fill", "bad" or "ignore".
    """
    scores = _truth_of(truth, occluded).score(host_pixels(disparity, "the disparity"), holes)
    regions = {
        name: {**region, "pixels": int(region["pixels"])}
        for name, region in (("non_occluded", scores.non_occluded), ("all", scores.all))
        if region
    }
    return {**next(iter(regions.values())), **regions}


def _truth_of(truth: Array | FileName | Frame, occluded: Array) -> core.TrueDisparity:
    if isinstance(truth, Frame):
        if truth._truth is None:
            raise Error(f"The frame '{truth.name}' has no ground truth.")
        known = truth._truth
    elif is_file_name(truth):
        known = core.TrueDisparity.load(truth, "")
    else:
        known = core.TrueDisparity(host_pixels(truth, "the truth"), None)
    if occluded is None:
        return known
    mask = (to_host(occluded, "the mask") != 0).astype(np.uint8)
    return core.TrueDisparity(known.values(), host_pixels(mask, "the mask"))
