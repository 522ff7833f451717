"""Stereo matching, stixels and super-resolution, with the results of Vergence's window and command line.

>>> matcher = vergence.Matcher(preset="accurate")
>>> matcher.match(left, right).disparity
"""

from ._calibration import Calibration, Camera
from ._frames import Frame, Frames, open
from ._matcher import Matcher, super_resolve
from ._native import Error, Notice
from ._result import Object, Result, Stixel
from ._scores import evaluate

__all__ = [
    "Calibration",
    "Camera",
    "Error",
    "Frame",
    "Frames",
    "Matcher",
    "Notice",
    "Object",
    "Result",
    "Stixel",
    "evaluate",
    "open",
    "super_resolve",
]
