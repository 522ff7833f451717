import os
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from ._arrays import Array, GpuPlace, gpu_pixels, host_pixels, is_on_gpu
from ._calibration import Calibration, Camera
from ._frames import Frame, open
from ._native import Error, FileName, core, is_file_name, warn_of
from ._result import Result

Value = bool | int | float | FileName


class Matcher:
    """Matches stereo pairs as `vergence-cli match` does.

    `preset` is a preset's name or a parameter file, and `device` is "auto", "cpu", "cuda" or such as "cuda:1".
    `disparities` is a count, or the least and the greatest. The other arguments mean what the flags of their
    names mean, and take the place of what a parameter file says. A `network` runs in a process of this Python,
    unless `python` or VERGENCE_PYTHON names another.

    Until the range is set, each pair is checked and measured. After that, arrays of one size and type are
    taken for the frames of one rig, and only the first pair is examined, which makes a loop fast.
    """

    def __init__(
        self,
        preset: FileName = "default",
        calibration: Calibration | FileName | None = None,
        device: str = "auto",
        *,
        disparities: int | tuple[int, int] | None = None,
        check: bool = True,
        focal: float | None = None,
        baseline: float | None = None,
        baseline_unit: str | None = None,
        rectify: str | None = None,
        swap: bool | None = None,
        shift: float | None = None,
        vertical: bool = False,
        bayer: str | None = None,
        network: FileName | None = None,
        python: FileName | None = None,
    ) -> None:
        if calibration is not None and not isinstance(calibration, Calibration):
            calibration = Calibration.load(calibration, baseline_unit=baseline_unit)
        files, unit = (calibration.files, calibration.baseline_unit) if calibration else ((), None)
        self._native = core.StereoMatcher(str(device))
        self._is_streaming = False
        warn_of(self._native.notices())
        self._native.watch_signals(threading.main_thread().ident or 0)
        self._native.load_preset(preset)
        if network is not None:
            self._native.set_network(network, os.fspath(python or os.environ.get("VERGENCE_PYTHON") or sys.executable))
        self._native.set_input_check(check)
        options = core.ViewOptions(
            files, baseline_unit or unit or "", focal, baseline, rectify or "", bayer or "", swap, shift, vertical
        )
        if calibration:
            calibration._add_values_to(options)
        self._native.set_view_options(options)
        if disparities is not None:
            least, greatest = disparities if isinstance(disparities, tuple | list) else (0, disparities - 1)
            self.set("range.min", least)
            self.set("range.count", greatest - least + 1)

    @property
    def device(self) -> str:
        """The GPU's name, or "CPU"."""
        return self._native.device()

    @property
    def camera(self) -> Camera | None:
        """The rectified camera of the last pair; None if that had no metres."""
        return Camera._of(self._native.camera())

    def set(self, key: str, value: Value) -> None:
        """Sets one parameter, such as "sgm.p2". `vergence-cli params` lists them."""
        if isinstance(value, bool | np.bool_):
            value = "true" if value else "false"
        self._native.set(key, os.fspath(value) if isinstance(value, os.PathLike) else str(value))

    def match(
        self,
        left: Array | FileName | Frame,
        right: Array | FileName = None,
        *,
        stream: int | None = None,
        time: float | None = None,
    ) -> Result:
        """Matches two arrays, two files, one file that holds both views, or a frame from `open`.

        Arrays are grey or BGR, in 8 bits, 16 bits or floats. CUDA arrays stay on their GPU, and the call does not
        wait for it. The work runs on PyTorch's or CuPy's present stream, or on the cudaStream_t `stream`.
        `time` is the arrays' time stamp in seconds, which the result keeps.
        """
        if isinstance(left, Frame) and right is None:
            return Result(self._native.run_frame(left._source, left.index))
        if is_file_name(left) and (right is None or is_file_name(right)):
            frames = open(left) if right is None else open(left, right)
            if len(frames) > 1:
                raise Error(f"'{left}' holds {len(frames)} frames; go through them with vergence.open.")
            return Result(self._native.run_frame(frames._source, 0))
        if is_file_name(left) or is_file_name(right) or is_on_gpu(left) != is_on_gpu(right):
            raise Error("Give two files, two arrays on the host, or two arrays on the GPU.")
        if not is_on_gpu(left):
            views = host_pixels(left, "the left view"), host_pixels(right, "the right view")
            return Result(self._native.run_pixels(*views, 0, time))
        place = GpuPlace.of(left, stream)
        views = gpu_pixels(left, "the left view", place), gpu_pixels(right, "the right view", place)
        return Result(self._native.run_pixels(*views, place.stream, time), place)

    def stream(self, pairs: Iterable[Frame | tuple[Array, ...]], *, depth: bool = False) -> Iterator[Result]:
        """Gives what `match` would for each item, in order, and keeps several pairs in flight.

        An item is a frame from `open`, or two arrays on the host with an optional time stamp. The arrays may be reused
        for the next item. With `depth`, each result's depth is computed along the way.
        """
        if self._is_streaming:
            raise Error("This matcher has a stream open; finish or close that first.")
        items, waiting, self._is_streaming = iter(pairs), 0, True
        failure: Exception | None = None
        try:
            while True:
                try:
                    while failure is None and waiting < core.StereoMatcher.frames_in_flight():
                        self._submit(next(items), depth)
                        waiting += 1
                except Exception as error:  # It is raised in its turn, so that no earlier result is lost.
                    failure = error
                if waiting == 0:
                    break
                waiting -= 1
                yield Result(self._native.receive())
        finally:
            self._is_streaming = False
            self._native.discard_submitted()
        if failure is not None and not isinstance(failure, StopIteration):
            raise failure

    def _submit(self, item: Frame | tuple[Array, ...], depth: bool) -> None:
        if isinstance(item, Frame):
            self._native.submit_frame(item._source, item.index, depth)
            return
        if len(item) not in (2, 3) or any(is_file_name(view) or is_on_gpu(view) for view in item[:2]):
            raise Error("A stream takes frames from vergence.open, or two arrays on the host and maybe a time stamp.")
        views = host_pixels(item[0], "the left view"), host_pixels(item[1], "the right view")
        self._native.submit_pixels(*views, item[2] if len(item) == 3 else None, depth)

    def start_sequence(
        self, *, objects: bool = False, scene: bool = False, voxel: float | None = None, rate: float | None = None
    ) -> None:
        """Forgets the earlier frames, and follows those that come as one sequence.

        Their results then have `motion`, `pose` and `flicker`, and with `objects` also `objects()`. With `scene` they
        are fused for `save_scene`, in cubes of `voxel` metres. `rate` is in frames a second, for those without a time
        stamp.
        """
        if rate is not None:
            self.set("objects.rate", rate)
        self._native.start_sequence(core.SequenceOptions(objects, scene, voxel))

    def save_poses(self, file: FileName, format: str = "kitti") -> None:
        """Writes the sequence's poses as `vergence-cli odometry` does, as "kitti" or "tum"."""
        self._native.save_poses(file, format)
        warn_of(self._native.notices())

    def save_scene(self, file: FileName) -> None:
        """Writes the sequence's frames as one .ply cloud, without the things that move."""
        self._native.save_scene(file)
        warn_of(self._native.notices())

    def rectify(self, left: Array, right: Array) -> tuple[np.ndarray, np.ndarray]:
        """Returns the views as `match` would take them, on the host, without matching them."""
        first, second = self._native.rectify(host_pixels(left, "the left view"), host_pixels(right, "the right view"))
        warn_of(self._native.notices())
        return first.to_numpy(), second.to_numpy()


def super_resolve(
    frames: Iterable[Array] | Iterable[FileName] | FileName,
    scale: int | None = None,
    *,
    reference: int | None = None,
    region: tuple[int, int, int, int] | None = None,
    camera: str | None = None,
    layout: str = "auto",
    preset: FileName = "default",
    parameters: Mapping[str, Value] | None = None,
    device: str = "auto",
) -> np.ndarray:
    """Rebuilds a sharper frame from those around it, as `vergence-cli superres` does, in the frames' type.

    `frames` are arrays, image files, a folder or a video. `reference` is the frame to rebuild, by default the
    middle one, and `region` its part as x, y, width and height. `camera` picks a side of stereo files.
    """
    matcher = Matcher(preset, device=device)
    for key, value in (parameters or {}).items():
        matcher.set(key, value)
    if scale is not None:
        matcher.set("superres.scale", scale)
    if reference is not None and reference < 0:
        raise Error(f"There is no frame {reference}; the first is 0.")
    options = core.ClipOptions(reference, region, camera or "", layout)
    items = [frames] if isinstance(frames, str | os.PathLike) else list(frames)
    if all(map(is_file_name, items)):
        image = matcher._native.super_resolve_files(items, options)
    else:
        pixels = [host_pixels(frame, f"frame {index}") for index, frame in enumerate(items)]
        image = matcher._native.super_resolve_pixels(pixels, options)
    warn_of(matcher._native.notices())
    return image.to_numpy()
