"""Hands arrays to the library and back, on the host through NumPy and on a GPU through DLPack."""

import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._native import Error, core

#: A NumPy array, or an array of the library whose CUDA arrays were matched.
Array = Any

DLPACK_CUDA = 2
DEFAULT_STREAM = 1  # This is DLPack's number for CUDA's null stream.


def is_on_gpu(array: Array) -> bool:
    return hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] == DLPACK_CUDA


@dataclass(frozen=True)
class GpuPlace:
    """Where a CUDA array came from, and where its results go."""

    library: Any
    gpu: int
    stream: int

    @classmethod
    def of(cls, array: Array, stream: int | None) -> "GpuPlace":
        """Takes the present stream of the array's library, unless one is given."""
        gpu = array.__dlpack_device__()[1]
        packages = [kind.__module__.partition(".")[0] for kind in type(array).__mro__]
        library: Any
        if "torch" in packages:
            library = sys.modules["torch"]
            present = library.cuda.current_stream(gpu).cuda_stream
        elif "cupy" in packages:
            library = sys.modules["cupy"]
            with library.cuda.Device(gpu):
                present = library.cuda.get_current_stream().ptr
        else:
            library = array.__array_namespace__() if hasattr(array, "__array_namespace__") else None
            present = 0
        return cls(library, gpu, (present if stream is None else stream) or DEFAULT_STREAM)

    def made_current(self) -> AbstractContextManager:
        """PyTorch and CuPy exchange only the arrays of their current GPU."""
        name = getattr(self.library, "__name__", "")
        if name == "torch":
            return self.library.cuda.device(self.gpu)
        return self.library.cuda.Device(self.gpu) if name == "cupy" else nullcontext()

    def array_of(self, pixels: core.Pixels, owner: core.StereoResult) -> Array:
        exported = GpuArray(pixels, self, owner)
        with self.made_current():
            return exported if self.library is None else self.library.from_dlpack(exported)


@dataclass(frozen=True)
class GpuArray:
    """A map on the GPU, for any library's from_dlpack."""

    pixels: core.Pixels
    place: GpuPlace
    owner: core.StereoResult

    def __dlpack_device__(self) -> tuple[int, int]:
        return DLPACK_CUDA, self.place.gpu

    def __dlpack__(self, *, stream: int | None = None, **_: object) -> object:
        if (stream or DEFAULT_STREAM) not in (-1, self.place.stream):
            self.owner.wait()
        return self.pixels.to_capsule(self.place.gpu)


def with_channels_last(array: Array, role: str) -> Array:
    shape = tuple(array.shape)
    if len(shape) == 2 or (len(shape) == 3 and shape[2] in (1, 3)):
        return array
    if len(shape) == 3 and shape[2] == 4:
        return array[:, :, :3]
    if len(shape) == 3 and shape[0] == 1:
        return array[0]
    hint = " For a tensor of RGB planes, give tensor.permute(1, 2, 0).flip(2)." if shape[:-2] == (3,) else ""
    raise Error(
        f"Cannot use {role}: its shape is {shape}, and must be (height, width) for grey "
        f"or (height, width, 3) for blue, green and red.{hint}"
    )


def to_host(array: Array, role: str) -> np.ndarray:
    if array is None:
        raise Error(f"Cannot use {role}: it is None, which is what OpenCV gives for a file that it cannot read.")
    try:
        # NumPy before 2.1 has no `device`, and its TypeError says so.
        return np.from_dlpack(array, device="cpu") if is_on_gpu(array) else np.asarray(array)  # type: ignore[call-arg]
    except (BufferError, RuntimeError, TypeError, ValueError) as failure:
        raise Error(f"Cannot use {role}: {failure}") from failure


def host_pixels(array: Array, role: str) -> core.Pixels:
    """Copies only what is not on the host, or not in a type of ours."""
    values = with_channels_last(to_host(array, role), role)
    if values.dtype.kind != "f" and values.dtype.name not in ("uint8", "uint16"):
        raise Error(f"Cannot use {role}: it holds {values.dtype}, so convert it to uint8, uint16 or float32.")
    native = np.float32 if values.dtype.kind == "f" else values.dtype.newbyteorder("=")
    return core.Pixels(np.require(values, native, "A"))


def gpu_pixels(array: Array, role: str, place: GpuPlace) -> core.Pixels:
    try:
        with place.made_current():
            return core.Pixels(with_channels_last(array, role).__dlpack__(stream=place.stream))
    except (BufferError, TypeError) as failure:
        raise Error(f"Cannot use {role}: {failure}") from failure
