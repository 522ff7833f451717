import cv2
import numpy as np
import pytest
from conftest import read, run_cli

import vergence


@pytest.fixture(scope="module")
def pass_by(tmp_path_factory):
    """A camera moves 4 cm to the right in each frame, along a wall that is 2 m away."""
    folder = tmp_path_factory.mktemp("pass")
    dice = np.random.default_rng(1)
    wall = cv2.resize(dice.uniform(0, 255, (40, 100)), (400, 160), interpolation=cv2.INTER_CUBIC)
    for view, disparity in (("left", 0), ("right", 10)):
        (folder / view).mkdir()
        for index in range(5):
            grey = wall[:, 4 * index + disparity :][:, :240] + dice.normal(0, 3, (160, 240))
            cv2.imwrite(str(folder / view / f"{index:06}.png"), grey.clip(0, 255).astype(np.uint8))
    (folder / "calib.txt").write_text("P0: 200 0 120 0 0 200 80 0 0 0 1 0\nP1: 200 0 120 -20 0 200 80 0 0 0 1 0\n")
    return folder


def test_arrays_and_frames_are_followed_as_the_command_line_does(pass_by, tmp_path):
    options = "--disparities", 32, "--set", "temporal.frames=2"
    run_cli("odometry", pass_by, "-o", tmp_path / "cli.txt", "--cloud", tmp_path / "cli.ply", *options)
    run_cli("match", pass_by, "--frame", 4, "-o", tmp_path / "4.pfm", "--margin", tmp_path / "m.pfm", *options)
    frames = vergence.open(pass_by)
    for as_arrays in (False, True):
        matcher = vergence.Matcher(calibration=pass_by / "calib.txt", disparities=32)
        matcher.set("temporal.frames", 2)
        matcher.start_sequence(scene=True, rate=10)
        chosen = frames if as_arrays else (frames[0], frames[4])
        results = [matcher.match(frame.left, frame.right) if as_arrays else matcher.match(frame) for frame in chosen]
        assert results[0].motion is None
        assert results[-1].motion[0, 3] == pytest.approx(0.04, abs=0.003)
        assert results[-1].pose[0, 3] == pytest.approx(0.16, abs=0.01)
        assert results[-1].flicker < 10
        assert np.array_equal(results[-1].disparity, read(tmp_path / "4.pfm"))
        assert np.array_equal(results[-1].margin, read(tmp_path / "m.pfm"))
        wall = max(results[-1].objects(), key=lambda found: found.width_m)
        assert wall.z_m == pytest.approx(2, abs=wall.z_margin_m)
        assert abs(wall.vx_mps) < 0.05
        matcher.save_poses(tmp_path / "ours.txt")
        matcher.save_scene(tmp_path / "ours.ply")
        assert (tmp_path / "ours.txt").read_text() == (tmp_path / "cli.txt").read_text()
        assert (tmp_path / "ours.ply").read_bytes() == (tmp_path / "cli.ply").read_bytes()


def test_what_needs_a_sequence_says_so(pass_by, tmp_path):
    matcher = vergence.Matcher(disparities=32)
    frames = vergence.open(pass_by)
    with pytest.raises(vergence.Error, match="sequence"):
        matcher.match(frames[1]).objects()
    with pytest.raises(vergence.Error, match="sequence"):
        matcher.save_poses(tmp_path / "poses.txt")
    matcher.start_sequence()
    matcher.match(frames[1])
    with pytest.raises(vergence.Error, match="cannot follow"):
        matcher.match(frames[0])
