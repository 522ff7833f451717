import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "resources/samples/motorcycle"


def read(file):
    return cv2.imread(str(file), cv2.IMREAD_UNCHANGED)


def run_cli(*arguments):
    done = subprocess.run(["vergence-cli", *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def write_pair(folder, left, right, extension=".png"):
    files = folder / f"left{extension}", folder / f"right{extension}"
    for file, view in zip(files, (left, right), strict=True):
        cv2.imwrite(str(file), view)
    return files


def shifted_noise(disparity, shape=(48, 120)):
    left = np.random.default_rng(disparity).integers(0, 256, shape, np.uint8)
    return left, np.roll(left, -disparity, axis=1)


@pytest.fixture(scope="session")
def views():
    """The sample at a third of its size, where its disparities are below 24."""
    return tuple(
        cv2.resize(read(SAMPLE / name), (248, 166), interpolation=cv2.INTER_AREA) for name in ("im0.png", "im1.png")
    )


@pytest.fixture(scope="session")
def raw_rig(views, tmp_path_factory):
    """The same scene through distorting lenses, with the right camera turned; and the calibration's file."""
    height, width = views[0].shape[:2]
    camera = np.array([[330, 0, width / 2], [0, 330, height / 2], [0, 0, 1]])
    distortion = np.array([-0.2, 0.05, 0, 0, 0])
    turn = cv2.Rodrigues(np.array([0.02, 0.0, 0.015]))[0]
    grid = np.stack(np.meshgrid(np.arange(width), np.arange(height)), -1).astype(np.float32)
    raw = []
    for view, rotation in zip(views, (np.eye(3), turn), strict=True):
        places = cv2.undistortPoints(grid.reshape(-1, 1, 2), camera, distortion, R=rotation.T, P=camera)
        raw.append(cv2.remap(view, places.reshape(grid.shape), None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT))
    file = tmp_path_factory.mktemp("rig") / "rig.npz"
    np.savez(file, K1=camera, D1=distortion, K2=camera, D2=distortion, R=turn, T=turn @ [-0.193, 0, 0])
    return raw[0], raw[1], file
