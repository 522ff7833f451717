import json

import cv2
import numpy as np
import pytest
from conftest import SAMPLE, read, run_cli, write_pair

import vergence

pytestmark = pytest.mark.filterwarnings("ignore::vergence.Notice")


def test_a_calibration_tells_what_it_holds(raw_rig):
    assert vergence.Calibration.load(raw_rig[2], baseline_unit="in").baseline_m == pytest.approx(0.193 * 0.0254)
    rig = vergence.Calibration.load(raw_rig[2], baseline_unit="m")
    assert (rig.is_rectified, rig.focal_px, rig.baseline_m) == (False, 330, pytest.approx(0.193))
    assert vergence.Calibration.load(SAMPLE / "calib.txt").is_rectified


def test_frames_come_as_they_were_recorded(views, tmp_path):
    for side, view in zip(("left", "right"), views, strict=True):
        (tmp_path / side).mkdir()
        cv2.imwrite(str(tmp_path / side / "2.png"), view)
        cv2.imwrite(str(tmp_path / side / "10.png"), view[..., 0] * np.uint16(16))
    frames = vergence.open(tmp_path)
    assert [(frame.name, frame.truth) for frame in frames] == [("2", None), ("10", None)]
    assert np.array_equal(frames[0].right, views[1])
    assert np.array_equal(frames[-1].left, views[0][..., 0] * np.uint16(16))


def test_one_file_may_hold_both_views(views, tmp_path):
    cv2.imwrite(str(tmp_path / "both.png"), np.hstack(views[::-1]))
    assert np.array_equal(vergence.open(tmp_path / "both.png", layout="cross-eyed")[0].left, views[0])


def test_scores_are_those_of_the_command_line(tmp_path):
    run_cli("match", SAMPLE, "-o", tmp_path / "map.pfm")
    expected = json.loads(run_cli("eval", tmp_path / "map.pfm", SAMPLE / "disp0GT.pfm", "--json"))
    (frame,) = vergence.open(SAMPLE)
    disparity = vergence.Matcher().match(frame).disparity
    for truth in (frame, frame.truth, SAMPLE / "disp0GT.pfm"):
        scores = vergence.evaluate(disparity, truth)
        assert scores == {key: expected[key] for key in scores}


def test_scores_worked_out_by_hand():
    truth = np.array([[10, 10, 10, 10, np.nan]])
    disparity = np.array([[10, 11.5, 14, np.inf, 0]])
    scores = vergence.evaluate(disparity, truth, occluded=[[0, 0, 1, 1, 0]], holes="bad")
    assert (scores["pixels"], scores["d1"], scores["bad_1"], scores["mean_error"]) == (2, 0, 50, 0.75)
    assert (scores["all"]["pixels"], scores["all"]["d1"], scores["all"]["density"]) == (4, 50, 75)
    with pytest.raises(vergence.Error, match="whole numbers"):
        vergence.evaluate(disparity, np.ones((1, 5), np.uint16))
    with pytest.raises(vergence.Error, match="and the truth is"):
        vergence.evaluate(disparity[:, :4], truth)


def test_super_resolution_gives_the_frame_of_the_command_line(tmp_path):
    sharp = read(SAMPLE / "im0.png")
    frames = [
        cv2.resize(sharp[100 + i : 228 + i, 300 + 2 * i : 460 + 2 * i], (80, 64), interpolation=cv2.INTER_AREA)
        for i in range(5)
    ]
    files = [tmp_path / f"{index}.png" for index in range(len(frames))]
    for file, frame in zip(files, frames, strict=True):
        cv2.imwrite(str(file), frame)
    run_cli("superres", *files, "--scale", 3, "--reference", 1, "-o", tmp_path / "sharp.png")
    for clip in (frames, np.stack(frames), files):
        assert np.array_equal(vergence.super_resolve(clip, scale=3, reference=1), read(tmp_path / "sharp.png"))
    deep = vergence.super_resolve([frame * np.uint16(16) for frame in frames], 2, region=(8, 8, 32, 16))
    assert (deep.shape, deep.dtype) == ((32, 64, 3), np.uint16)
    assert deep.mean() == pytest.approx(16 * frames[2][8:24, 8:40].mean(), rel=0.02)
    for clip, options in (([], {}), (frames, {"reference": 5}), (frames, {"scale": 100})):
        with pytest.raises(vergence.Error):
            vergence.super_resolve(clip, **options)


def test_rectifying_gives_the_views_of_the_command_line(raw_rig, tmp_path):
    left, right, calibration = raw_rig
    files = write_pair(tmp_path, left, right)
    run_cli("match", *files, "--calib", calibration, "-o", tmp_path / "d.pfm", "--rectified-right", tmp_path / "r.png")
    assert np.array_equal(vergence.Matcher(calibration=calibration).rectify(left, right)[1], read(tmp_path / "r.png"))
