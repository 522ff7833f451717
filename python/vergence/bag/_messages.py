"""Writes sensor_msgs as the files that Vergence reads."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np

from .._arrays import host_pixels
from .._native import Error

#: rosbags makes the classes of messages at run time.
Message = Any

#: Where the brightness lies among the two bytes of a pixel.
LUMA_OF_PACKED_YUV = {"yuv422": 1, "uyvy": 1, "yuv422_yuy2": 0, "yuyv": 0}
PLANAR_YUV = ("nv12", "nv21", "nv24")
EXTENSION_BY_SIGNATURE = {b"\xff\xd8": ".jpg", b"\x89P": ".png", b"II": ".tiff", b"MM": ".tiff"}


class UnusableImage(Error):
    """One message cannot be written, though the others may."""


def layout_of(encoding: str) -> tuple[str, int]:
    """The NumPy type of an encoding's values, and how many of them a pixel has."""
    if encoding in LUMA_OF_PACKED_YUV or encoding in PLANAR_YUV:
        return "u1", 1 if encoding in PLANAR_YUV else 2
    if named := re.fullmatch(r"(mono|bayer_[rgb]{4}|rgba?|bgra?)(8|16)", encoding):
        return f"u{int(named[2]) // 8}", len(named[1]) if named[1][:3] in ("rgb", "bgr") else 1
    if typed := re.fullmatch(r"(8u|16u|32f)c([134])", encoding):
        return {"8u": "u1", "16u": "u2", "32f": "f4"}[typed[1]], int(typed[2])
    raise UnusableImage(f"Its encoding, '{encoding}', is not one of grey, colour, Bayer or YUV pixels.")


def pixels_of(image: Message) -> np.ndarray:
    """Grey or BGR. Of YUV only the brightness is kept, and a Bayer mosaic stays one."""
    encoding = image.encoding.lower()
    kind, channels = layout_of(encoding)
    dtype = np.dtype((">" if image.is_bigendian else "<") + kind)
    row_bytes = image.width * channels * dtype.itemsize
    step = max(image.step, row_bytes)
    if not image.width or not image.height or len(image.data) < step * (image.height - 1) + row_bytes:
        raise UnusableImage("Its pixels end early.")
    shape = (image.height, image.width, channels)
    strides = (step, channels * dtype.itemsize, dtype.itemsize)
    values: np.ndarray = np.ndarray(shape, dtype, image.data, strides=strides)
    if encoding in LUMA_OF_PACKED_YUV:
        return values[:, :, LUMA_OF_PACKED_YUV[encoding]]
    return values[:, :, 2::-1] if encoding.startswith("rgb") else values


def write_image(image: Message, stem: Path) -> None:
    """A compressed image keeps its bytes, and a raw one is saved without loss."""
    if hasattr(image, "encoding"):
        values = pixels_of(image)
        host_pixels(values, "the image").save(stem.with_suffix(".tiff" if values.dtype.kind == "f" else ".png"))
        return
    extension = EXTENSION_BY_SIGNATURE.get(image.data[:2].tobytes())
    if extension is None:
        raise UnusableImage(f"Its format, '{image.format}', is not JPEG, PNG or TIFF.")
    stem.with_suffix(extension).write_bytes(image.data)


def matrix_of(info: Message, name: str) -> np.ndarray:
    """ROS 1 names the matrices in capitals, and ROS 2 does not."""
    values = np.array(getattr(info, name) if hasattr(info, name) else getattr(info, name.lower()), float)
    return values.reshape(1 if name == "D" else 3, values.size if name == "D" else values.size // 3)


def has_baseline(infos: list[Message]) -> bool:
    return any(matrix_of(info, "P")[:2, 3].any() for info in infos)


def calibration_text(info: Message, name: str, views_are_rectified: bool) -> str:
    """The camera as a camera_info file, for the images as the topic has them."""
    camera, distortion, rotation, projection = (matrix_of(info, letter) for letter in "KDRP")
    model = info.distortion_model
    if views_are_rectified:
        camera, rotation = projection[:, :3], np.eye(3)
    if views_are_rectified or not distortion.size:
        model, distortion = "plumb_bob", np.zeros((1, 5))
    lines = [
        f"image_width: {info.width}",
        f"image_height: {info.height}",
        f"camera_name: {name}",
        f"distortion_model: {json.dumps(model)}",
        f"binning_x: {info.binning_x}",
        f"binning_y: {info.binning_y}",
        "roi:",
        *(f"  {key}: {getattr(info.roi, key)}" for key in ("x_offset", "y_offset", "width", "height")),
    ]
    for key, matrix in (
        ("camera_matrix", camera),
        ("distortion_coefficients", distortion),
        ("rectification_matrix", rotation),
        ("projection_matrix", projection),
    ):
        lines += [
            f"{key}:",
            f"  rows: {len(matrix)}",
            f"  cols: {matrix.shape[1]}",
            f"  data: {matrix.ravel().tolist()}",
        ]
    return "\n".join(lines) + "\n"
