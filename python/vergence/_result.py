from typing import NamedTuple

import numpy as np

from ._arrays import Array, GpuPlace
from ._calibration import Camera
from ._native import FileName, core, warn_of


class Stixel(NamedTuple):
    """A strip of one column, with its rows counted from the top and both ends included. NaN is unknown."""

    #: "ground", "object" or "sky".
    kind: str
    x: int
    width: int
    top: int
    bottom: int
    disparity: float
    distance_m: float
    height_m: float


class Object(NamedTuple):
    """Stixels that belong together, in axes on the ground: x to the right and z ahead. NaN is unknown."""

    id: int
    x_m: float
    z_m: float
    width_m: float
    height_m: float
    vx_mps: float
    vz_mps: float
    ttc_s: float
    z_margin_m: float
    speed_margin_mps: float
    #: Its left, top, right and bottom pixel.
    box: tuple[int, int, int, int]


class Result:
    """All that follows from one pair, for the left view as it was matched.

    The maps are NumPy arrays, or CUDA arrays of the library that the views came from. Those beyond disparity
    and outliers are computed when you first ask, with the parameters of the time of the match.
    """

    def __init__(self, native: core.StereoResult, place: GpuPlace | None = None) -> None:
        self._native = native
        self._place = place
        self._maps: dict[str, Array] = {}
        self._notices_given = 0
        self._warn()

    @property
    def disparity(self) -> Array:
        """In pixels, as float32; +inf where invalid."""
        return self._map("disparity")

    @property
    def outliers(self) -> Array:
        """As uint8: 255 consistent, 128 occluded, 64 no evidence, 0 mismatched."""
        return self._map("outliers")

    @property
    def confidence(self) -> Array:
        """From 0 to 1, as float32."""
        return self._map("confidence")

    @property
    def margin(self) -> Array:
        """The error in pixels that is exceeded one time in twenty, as float32; +inf where there is none."""
        return self._map("margin")

    @property
    def depth(self) -> Array:
        """In metres, as float32; +inf where there is none. It needs a calibration."""
        return self._map("depth")

    @property
    def points(self) -> Array:
        """X (right), Y (down) and Z in metres, of shape (height, width, 3); +inf where there is no depth."""
        return self._map("points")

    @property
    def camera(self) -> Camera | None:
        """The rectified camera; None if there are no metres."""
        return Camera._of(self._native.camera())

    @property
    def time(self) -> float | None:
        """The time stamp of the frame in seconds, or the one that was given with the arrays."""
        return self._native.time_s()

    @property
    def motion(self) -> np.ndarray | None:
        """The 4x4 matrix from this camera to that of the frame before; None at the start and where the way was lost."""
        values = self._native.motion()
        return None if values is None else np.reshape(values, (4, 4))

    @property
    def pose(self) -> np.ndarray:
        """The 4x4 matrix from this camera to that of the sequence's first frame."""
        return np.reshape(self._native.pose(), (4, 4))

    @property
    def flicker(self) -> float | None:
        """The percentage of pixels that jumped since the frame before; None without the camera's motion."""
        return self._native.flicker()

    def objects(self) -> list[Object]:
        """Returns the objects from left to right. It needs `Matcher.start_sequence(objects=True)`."""
        return [Object(*row) for row in self._native.objects()]

    def rectified(self) -> tuple[np.ndarray, np.ndarray]:
        """Returns both views as they were matched, on the host. The left one gives the points their colours."""
        left, right = self._native.views()
        return left.to_numpy(), right.to_numpy()

    def stixels(self) -> list[Stixel]:
        """Returns the stixels from left to right, and from the top down in each column."""
        rows = self._native.stixels()
        self._warn()
        return [Stixel(*row) for row in rows]

    def save(
        self,
        file: FileName,
        kind: str = "disparity",
        *,
        cloud_clean: bool = False,
        cloud_near: float | None = None,
        cloud_far: float | None = None,
    ) -> None:
        """Writes what the command line would, in the format that the name's extension says.

        `kind` is "disparity", or a word of `batch --also`, such as "depth", "cloud", "color" or "stixels".
        """
        self._native.save(file, kind, core.CloudOptions(cloud_clean, cloud_near, cloud_far))
        self._warn()

    def _map(self, name: str) -> Array:
        if name not in self._maps:
            pixels = getattr(self._native, name)()
            self._maps[name] = pixels.to_numpy() if self._place is None else self._place.array_of(pixels, self._native)
            self._warn()
        return self._maps[name]

    def _warn(self) -> None:
        fresh = self._native.notices()[self._notices_given :]
        self._notices_given += len(fresh)
        warn_of(fresh)
