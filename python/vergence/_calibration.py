from dataclasses import dataclass
from pathlib import Path

from ._native import FileName, core, warn_of


@dataclass(frozen=True)
class Calibration:
    """A stereo rig's calibration, in any format that Vergence reads. Make one with `load`."""

    files: tuple[Path, ...]
    baseline_unit: str | None
    format: str
    #: Whether it describes views that need no rectifying.
    is_rectified: bool
    focal_px: float | None
    #: It is None as long as the baseline's unit is unknown.
    baseline_m: float | None

    @classmethod
    def load(cls, *files: FileName, baseline_unit: str | None = None) -> "Calibration":
        """Reads the files of one calibration, or their folder.

        `baseline_unit` is "m", "cm", "mm" or "in", for a file that does not state it. A matcher reads the
        files again once it knows the size of the views, so leave them in place.
        """
        kind, is_rectified, focal_px, baseline_m, notices = core.summarise_calibration(files, baseline_unit or "")
        warn_of(notices)
        paths = tuple(Path(file).absolute() for file in files)
        return cls(paths, baseline_unit, kind, is_rectified, focal_px, baseline_m)
