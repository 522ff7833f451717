from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._native import Error, FileName, core, warn_of


@dataclass(frozen=True)
class Calibration:
    """A stereo rig's calibration. Make one with `load`, `from_matrices` or `from_camera_info`."""

    files: tuple[Path, ...]
    baseline_unit: str | None
    format: str
    #: Whether it describes views that need no rectifying.
    is_rectified: bool
    focal_px: float | None
    #: It is None as long as the baseline's unit is unknown.
    baseline_m: float | None
    #: The values of a calibration that has no files. They are plain, so that it can be pickled.
    _matrices: tuple | None = field(default=None, repr=False)
    _camera_info: tuple | None = field(default=None, repr=False)

    @classmethod
    def load(cls, *files: FileName, baseline_unit: str | None = None) -> "Calibration":
        """Reads the files of one calibration, or their folder.

        `baseline_unit` is "m", "cm", "mm" or "in", for a file that does not state it. A matcher reads the
        files again once it knows the size of the views, so leave them in place.
        """
        return cls._summarised(tuple(Path(file).absolute() for file in files), baseline_unit)

    @classmethod
    def from_matrices(
        cls,
        K1: ArrayLike,
        D1: ArrayLike | None,
        K2: ArrayLike,
        D2: ArrayLike | None,
        R: ArrayLike,
        T: ArrayLike,
        size: tuple[int, int],
        *,
        fisheye: bool = False,
        baseline_unit: str = "m",
    ) -> "Calibration":
        """Takes what cv2.stereoCalibrate returns, for images of `size`, which is width and height."""
        lenses = _numbers("K1", K1, 9), _numbers("D1", D1), _numbers("K2", K2, 9), _numbers("D2", D2)
        sides = tuple(map(int, _numbers("size", size, 2)))
        matrices = sides, *lenses, _numbers("R", R, 9), _numbers("T", T, 3), bool(fisheye)
        return cls._summarised((), baseline_unit, matrices=matrices)

    @classmethod
    def from_camera_info(cls, left: Any, right: Any) -> "Calibration":  # noqa: ANN401
        """Takes two sensor_msgs/CameraInfo of ROS 1 or 2, or dictionaries with their fields."""
        return cls._summarised((), None, camera_info=(_camera_info_values(left), _camera_info_values(right)))

    @classmethod
    def _summarised(
        cls, files: tuple[Path, ...], unit: str | None, matrices: tuple | None = None, camera_info: tuple | None = None
    ) -> "Calibration":
        options = core.ViewOptions(files, unit or "", None, None, "", "", None, None, False)
        cls(files, unit, "", False, None, None, matrices, camera_info)._add_values_to(options)
        kind, is_rectified, focal_px, baseline_m, notices = core.summarise_cameras(options)
        warn_of(notices)
        return cls(files, unit, kind, is_rectified, focal_px, baseline_m, matrices, camera_info)

    def _add_values_to(self, options: core.ViewOptions) -> None:
        if self._matrices:
            options.matrices = core.StereoMatrices(*self._matrices)
        if self._camera_info:
            options.camera_info = [core.CameraInfo(*values) for values in self._camera_info]


@dataclass(frozen=True, eq=False)
class Camera:
    """The left camera of the views as they were matched. Depth is fx * baseline_m / (disparity + doffs)."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    baseline_m: float
    doffs: float
    #: The second camera is below the first, and fy takes the place of fx in the depth.
    vertical: bool
    #: From the raw left camera's frame to this one, as OpenCV's R1.
    R: np.ndarray

    @classmethod
    def _of(cls, native: core.RectifiedCamera | None) -> "Camera | None":
        if native is None:
            return None
        values = list(native.values())
        values[-1] = np.reshape(values[-1], (3, 3))
        return cls(*values)

    @property
    def P1(self) -> np.ndarray:
        """The left view's 3x4 projection, as in OpenCV and ROS."""
        return np.array([[self.fx, 0, self.cx, 0], [0, self.fy, self.cy, 0], [0, 0, 1, 0]])

    @property
    def P2(self) -> np.ndarray:
        """The right view's."""
        matrix, axis = self.P1, int(self.vertical)
        matrix[axis, 2:] += self.doffs, -matrix[axis, axis] * self.baseline_m
        return matrix


def _numbers(name: str, values: ArrayLike | None, count: int | None = None) -> tuple[float, ...]:
    try:
        numbers = tuple(np.ravel(np.asarray(() if values is None else values, np.float64)).tolist())
    except (TypeError, ValueError) as failure:
        raise Error(f"Cannot use {name}: {failure}") from failure
    if count is not None and len(numbers) != count:
        raise Error(f"Cannot use {name}: it must have {count} numbers, and has {len(numbers)}.")
    return numbers


def _field(message: Any, name: str, default: Any = None) -> Any:  # noqa: ANN401
    """ROS 1 names its matrices in capitals, and ROS 2 does not."""
    for spelling in (name, name.upper()):
        value = message.get(spelling) if isinstance(message, Mapping) else getattr(message, spelling, None)
        if value is not None:
            return value
    if default is None:
        raise Error(f"Cannot use the CameraInfo: it has no field '{name}'.")
    return default


def _camera_info_values(info: Any) -> tuple:  # noqa: ANN401
    roi = _field(info, "roi", {})
    return (
        int(_field(info, "width")),
        int(_field(info, "height")),
        str(_field(info, "distortion_model", "")),
        _numbers("D", _field(info, "d", ())),
        *(_numbers(name.upper(), _field(info, name), count) for name, count in (("k", 9), ("r", 9), ("p", 12))),
        int(_field(info, "binning_x", 0)),
        int(_field(info, "binning_y", 0)),
        tuple(int(_field(roi, name, 0)) for name in ("x_offset", "y_offset", "width", "height")),
    )
