"""Tells from the names of a bag's topics which belong together."""

import re
from collections.abc import Collection
from os.path import commonprefix

from .._native import Error, warn_of

#: What stands for the left and the right camera where two names differ, the likeliest first.
SIDES = [("left", "right"), ("l", "r"), ("0", "1"), ("1", "2"), ("00", "01"), ("02", "03")]
NOT_A_VIEW = re.compile(r"depth|disparity|confidence|mask", re.IGNORECASE)


def is_rectified(topic: str) -> bool:
    return re.search(r"(?<![a-z])rect", topic.lower()) is not None


def side_rank(left: str, right: str) -> int | None:
    """The place in SIDES of the mark by which the two names differ, if they differ in nothing else."""
    lefts, rights = (
        re.findall(r"[a-z]+|\d+|.", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()) for name in (left, right)
    )
    marks = {pair for pair in zip(lefts, rights, strict=False) if pair[0] != pair[1]}
    if len(lefts) != len(rights) or not marks or not marks <= set(SIDES):
        return None
    return min(SIDES.index(mark) for mark in marks)


def choose_views(images: Collection[str], left: str | None, right: str | None) -> tuple[str, str]:
    listed = "Its image topics are: " + ", ".join(sorted(images)) + "." if images else "It holds no images."
    if left is not None or right is not None:
        by_name = {topic.strip("/"): topic for topic in images}
        if left is None or right is None or left.strip("/") == right.strip("/"):
            raise Error(f"give two different topics with --left and --right. {listed}")
        for topic in (left, right):
            if topic.strip("/") not in by_name:
                raise Error(f"it has no images on '{topic}'. {listed}")
        return by_name[left.strip("/")], by_name[right.strip("/")]

    # A depth camera's name may say "depth" for all its topics, so such topics only come last.
    pairs = sorted(
        (len(NOT_A_VIEW.findall(one)), rank, "compressed" in one, not is_rectified(one), "color" not in one, one, other)
        for one in images
        for other in images
        if (rank := side_rank(one, other)) is not None
    )
    if not pairs:
        raise Error(f"no two topics look like a stereo pair, so name them with --left and --right. {listed}")
    left, right = pairs[0][-2:]
    others = "; --left and --right choose others" if len(images) > 2 else ""
    warn_of([(f"The views are {left} and {right}{others}.", "cameras_chosen", "info")])
    return left, right


def info_topic_of(image: str, other_image: str, infos: Collection[str]) -> str | None:
    """The camera_info in the deepest namespace around the image topic, unless the other view shares that."""

    def letters_in_common(topic: str) -> int:
        return len(commonprefix([topic, image]))  # noqa: RUF071 (topics are not paths)

    own = [info for info in infos if letters_in_common(info) > letters_in_common(other_image)]
    around = [info for info in own if image.startswith(info.rpartition("/")[0] + "/")]
    return max(around, key=letters_in_common, default=None)
