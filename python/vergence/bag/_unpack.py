import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from .._native import Error, FileName, warn_of
from ._messages import Message, UnusableImage, calibration_text, has_baseline, write_image
from ._topics import choose_views, info_topic_of, is_rectified

if TYPE_CHECKING:
    from rosbags.highlevel import AnyReader

IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
INFO_TYPE = "sensor_msgs/msg/CameraInfo"
SIDES = ("left", "right")


def unpack(*bags: FileName, folder: FileName, left: str | None = None, right: str | None = None) -> tuple[int, int]:
    """Writes left/ and right/, with each image named by its time stamp in nanoseconds, and the calibration.

    `bags` are the files of one recording, or a ROS 2 bag's folder. `left` and `right` name the image topics, where
    their names do not tell. `folder` must be new or empty, and is made whole or not at all. Returns how many
    images each side has.
    """
    try:
        from rosbags.highlevel import AnyReader
        from rosbags.typesys import Stores, get_typestore
    except ImportError:
        raise Error("Reading bags needs the rosbags library, so run: pip install rosbags") from None

    target = Path(folder).resolve()
    names = " and ".join(f"'{bag}'" for bag in bags)
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise Error(f"'{folder}' is in use, so give a new or empty folder.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory(prefix=".vergence-", dir=target.parent) as scratch,
            AnyReader([Path(bag) for bag in bags], default_typestore=get_typestore(Stores.LATEST)) as reader,
        ):
            staged = Path(scratch, "frames")
            counts = _write_folder(reader, staged, left, right)
            staged.rename(target)
    except Exception as failure:  # A damaged bag fails in whichever decoder meets the damage.
        raise Error(f"Cannot unpack {names}: {str(failure).rstrip('.')}.") from failure
    return counts


def _write_folder(reader: "AnyReader", folder: Path, left: str | None, right: str | None) -> tuple[int, int]:
    types = {connection.topic: connection.msgtype for connection in reader.connections if connection.msgcount}
    views = choose_views([topic for topic, kind in types.items() if kind in IMAGE_TYPES], left, right)
    counts = _write_images(reader, views, folder)

    topics = [topic for topic, kind in types.items() if kind == INFO_TYPE]
    infos = [_first_message(reader, info_topic_of(view, other, topics)) for view, other in (views, views[::-1])]
    if any(info is None for info in infos):
        warn_of(
            [
                (
                    "The bag has no camera_info for both views, so the folder has no calibration.",
                    "no_calibration",
                    "warning",
                )
            ]
        )
    elif not has_baseline(infos):
        warn_of(
            [("The bag's camera_info has no baseline, so the folder has no calibration.", "no_calibration", "warning")]
        )
    else:
        for side, view, info in zip(SIDES, views, infos, strict=True):
            (folder / f"{side}.yaml").write_text(calibration_text(info, side, is_rectified(view)))
    return counts


def _first_message(reader: "AnyReader", topic: str | None) -> Message:
    if topic is None:
        return None
    connection, _, data = next(reader.messages([each for each in reader.connections if each.topic == topic]))
    return reader.deserialize(data, connection.msgtype)


def _write_images(reader: "AnyReader", views: tuple[str, str], folder: Path) -> tuple[int, int]:
    sides = dict(zip(views, SIDES, strict=True))
    stamps: dict[str, set[int]] = {side: set() for side in SIDES}
    failures = []
    for side in SIDES:
        (folder / side).mkdir(parents=True)
    for connection, recorded, data in reader.messages([each for each in reader.connections if each.topic in sides]):
        side = sides[connection.topic]
        image: Message = reader.deserialize(data, connection.msgtype)
        stamp = image.header.stamp.sec * 10**9 + image.header.stamp.nanosec
        # Some drivers do not stamp their images, or stamp them all alike.
        if stamp == 0 or stamp in stamps[side]:
            stamp = recorded
        try:
            write_image(image, folder / side / f"{stamp:019d}")
            stamps[side].add(stamp)
        except UnusableImage as failure:
            failures.append(f"the image on {connection.topic} at {stamp} ns. {failure}")
    if not all(stamps.values()):
        raise Error(f"one view has no image that can be used, such as {failures[0]}")
    if failures:
        warn_of(
            [(f"{len(failures)} of the images cannot be used, such as {failures[0]}", "frames_left_out", "warning")]
        )
    return len(stamps["left"]), len(stamps["right"])
