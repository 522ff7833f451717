"""Loads the compiled module, and passes on its notices."""

import inspect
import os
import warnings
from collections.abc import Iterable
from typing import TypeGuard

import vergence._core as core
from vergence._core import Error

__all__ = ["Error", "FileName", "Notice", "core", "is_file_name", "warn_of"]

FileName = str | os.PathLike[str]


class Notice(UserWarning):
    """Something that Vergence did or chose, and that the command line would print."""

    def __init__(self, message: str, id: str = "", severity: str = "info") -> None:
        super().__init__(message)
        #: The kind, as in the command line's JSON, such as "vertical_offset".
        self.id = id
        #: "info" or "warning".
        self.severity = severity


def is_file_name(value: object) -> TypeGuard[FileName]:
    return isinstance(value, str | os.PathLike)


def warn_of(notices: Iterable[tuple[str, str, str]]) -> None:
    """Warns in the name of the caller's own line, so that a loop hears each notice once.

    Each is its text, its id and its severity.
    """
    for notice in notices:
        level, frame = 1, inspect.currentframe()
        while frame is not None and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(Notice(*notice), stacklevel=level)
