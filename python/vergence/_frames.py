from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import overload

import numpy as np

from ._native import FileName, core, warn_of


@dataclass(frozen=True, eq=False)
class Frame:
    """One pair as it was recorded. `Matcher.match(frame)` also uses the calibration that lies beside it."""

    name: str
    #: Grey or BGR, in 8 bits, 16 bits or floats.
    left: np.ndarray = field(repr=False)
    right: np.ndarray = field(repr=False)
    #: The data set's true disparity, +inf where unknown; or None.
    truth: np.ndarray | None = field(repr=False)
    index: int
    _source: core.StereoFrames = field(repr=False)
    _truth: core.TrueDisparity | None = field(repr=False)
    #: When it was taken, in seconds on the input's own clock; or None.
    time: float | None = None


class Frames(Sequence[Frame]):
    """The frames of an input, which are read as you ask for them. Make one with `open`."""

    def __init__(self, source: core.StereoFrames) -> None:
        self._source = source

    def __len__(self) -> int:
        return self._source.size()

    @overload
    def __getitem__(self, index: int) -> Frame: ...
    @overload
    def __getitem__(self, index: slice) -> list[Frame]: ...
    def __getitem__(self, index: int | slice) -> Frame | list[Frame]:
        chosen = range(len(self))[index]
        return self._read(chosen) if isinstance(chosen, int) else [self._read(each) for each in chosen]

    def _read(self, index: int) -> Frame:
        frame = self._source.read(index)
        warn_of(frame.notices())
        truth = None if frame.truth is None else frame.truth.values().to_numpy()
        views = frame.left.to_numpy(), frame.right.to_numpy()
        return Frame(frame.name, *views, truth, index, self._source, frame.truth, frame.time_s)


def open(*inputs: FileName, layout: str = "auto") -> Frames:
    """Opens two images, videos or folders, or one that holds both views, such as a data set.

    `layout` takes what --layout takes: "side-by-side", "top-bottom", "cross-eyed" or "LEFT,RIGHT".
    """
    source = core.StereoFrames(inputs, layout)
    warn_of(source.notices())
    return Frames(source)
