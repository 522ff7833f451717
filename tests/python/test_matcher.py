import csv
import gc
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import warnings
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from conftest import SAMPLE, read, run_cli, shifted_noise, write_pair

import vergence

pytestmark = pytest.mark.filterwarnings("ignore::vergence.Notice")

PRESETS = [
    "default",
    "accurate",
    "bp",
    "learned",
    "neural",
    "neural-fast",
    "opencv-sgbm",
    "opencv-bm",
    "ad",
    "ad-census",
    "mccnn-census",
    "still-scene",
]


def cli_map(folder, *arguments):
    run_cli("match", *arguments, "-o", folder / "cli.pfm")
    return read(folder / "cli.pfm")


def test_the_list_of_presets_is_whole():
    with pytest.raises(vergence.Error) as caught:
        vergence.Matcher("best")
    assert ", ".join(PRESETS[:-1]) + " or " + PRESETS[-1] in str(caught.value)


@pytest.mark.parametrize("preset", PRESETS)
def test_arrays_give_the_bytes_of_the_command_line(preset, views, tmp_path):
    expected = cli_map(tmp_path, *write_pair(tmp_path, *views), "--preset", preset)
    assert vergence.Matcher(preset).match(*views).disparity.tobytes() == expected.tobytes()


@pytest.mark.parametrize("preset", PRESETS)
def test_every_frame_of_a_raw_rig_gives_the_bytes_of_the_command_line(preset, raw_rig, tmp_path):
    left, right, calibration = raw_rig
    flags = ["--preset", preset, "--disparities", 32, "--calib", calibration, "--baseline-unit", "m"]
    expected = cli_map(tmp_path, *write_pair(tmp_path, left, right), *flags, "--depth", tmp_path / "depth.pfm")
    matcher = vergence.Matcher(preset, vergence.Calibration.load(calibration, baseline_unit="m"), disparities=32)
    matcher.rectify(left // 2, right // 2)
    result = matcher.match(left, right)
    assert result.disparity.tobytes() == expected.tobytes()
    assert result.depth.tobytes() == read(tmp_path / "depth.pfm").tobytes()


def test_files_use_the_calibration_beside_them(tmp_path):
    result = vergence.Matcher().match(SAMPLE / "im0.png", str(SAMPLE / "im1.png"))
    kinds = {"depth": "d.pfm", "cloud": "c.ply", "confidence": "c.pfm", "error": "e.png", "rectified-left": "l.png"}
    run_cli(
        "match", SAMPLE, "-o", tmp_path / "map.pfm", *(f"--{kind}={tmp_path / name}" for kind, name in kinds.items())
    )
    for kind, name in {**kinds, "disparity": "map.pfm"}.items():
        result.save(tmp_path / f"own-{name}", kind)
        assert (tmp_path / f"own-{name}").read_bytes() == (tmp_path / name).read_bytes(), kind
    assert np.array_equal(result.confidence, read(tmp_path / "c.pfm"))


def test_depth_and_points_follow_from_the_camera():
    matcher = vergence.Matcher(disparities=16, focal=600, baseline=10, baseline_unit="cm")
    matcher.set("refine.subpixel", False)
    result = matcher.match(*shifted_noise(6))
    assert (result.disparity[20, 90], result.outliers[20, 90], result.depth[20, 90]) == (6, 255, 10)
    assert result.points[20, 90] == pytest.approx([(90 - 59.5) / 60, (20 - 23.5) / 60, 10])


def test_a_result_outlasts_later_pairs_changes_and_its_matcher(views):
    expected = vergence.Matcher(disparities=32).match(*views).confidence
    left, right = (view.copy() for view in views)
    matcher = vergence.Matcher(disparities=32)
    matcher.match(left, right)
    result = matcher.match(left, right)
    left[:] = 0
    matcher.set("sgm.p2", 20)
    matcher.match(*shifted_noise(3))
    del matcher
    gc.collect()
    assert np.array_equal(result.confidence, expected)
    assert np.array_equal(result.rectified()[0], views[0])


def test_stixels_are_those_of_the_command_line(tmp_path):
    run_cli("stixels", SAMPLE, "-o", tmp_path / "stixels.csv")
    rows = list(csv.DictReader((tmp_path / "stixels.csv").read_text().splitlines()))
    stixels = vergence.Matcher().match(SAMPLE).stixels()
    assert [(s.kind, s.x, s.top, s.bottom) for s in stixels] == [
        (row["class"], int(row["x"]), int(row["top"]), int(row["bottom"])) for row in rows
    ]
    assert stixels[0].disparity == pytest.approx(float(rows[0]["disparity"]), abs=1e-3)


@pytest.mark.parametrize(("kind", "scale", "extension"), [(np.uint16, 16, ".png"), (np.float32, 1 / 255, ".tiff")])
def test_deep_pixels_give_the_bytes_of_the_command_line(kind, scale, extension, views, tmp_path):
    left, right = ((view[..., 1] * float(scale)).astype(kind) for view in views)
    expected = cli_map(tmp_path, *write_pair(tmp_path, left, right, extension))
    assert np.array_equal(vergence.Matcher().match(left, right).disparity, expected)


@pytest.mark.parametrize(
    "arrange",
    [
        np.asfortranarray,
        lambda view: view[..., ::-1].copy()[..., ::-1],
        lambda view: view[::-1].copy()[::-1],
        lambda view: np.pad(view, ((0, 0), (0, 5), (0, 0)))[:, :-5],
        lambda view: cv2.cvtColor(view, cv2.COLOR_BGR2BGRA),
        lambda view: np.frombuffer(view.tobytes(), np.uint8).reshape(view.shape),
        lambda view: (view * np.uint16(257)).astype(">u2"),
        lambda view: view / 255,
    ],
)
def test_any_arrangement_gives_the_same_map(arrange, views):
    matcher = vergence.Matcher(disparities=32)
    expected = matcher.match(*views).disparity
    assert np.array_equal(matcher.match(*map(arrange, views)).disparity, expected)


def test_a_rig_is_examined_again_when_its_rows_move(views, tmp_path):
    left, right = views
    matcher = vergence.Matcher(disparities=32)
    level, offset = (left[:-2], right[:-2]), (left[2:], right[:-2])
    for pair in (level, offset, offset, level):
        expected = cli_map(tmp_path, *write_pair(tmp_path, *pair), "--disparities", 32)
        assert np.array_equal(matcher.match(*pair).disparity, expected)
    with pytest.raises(vergence.Error, match="swapped"):
        matcher.match(*level[::-1])


def test_arguments_replace_what_a_parameter_file_says(views, tmp_path):
    preset = tmp_path / "tuned.json"
    preset.write_text(json.dumps({"version": 1, "corrections": {"swap": True}}))
    expected = vergence.Matcher().match(*views).disparity
    with pytest.warns(vergence.Notice, match="swaps the views"):
        assert np.array_equal(vergence.Matcher(preset).match(*views[::-1]).disparity, expected)
    assert np.array_equal(vergence.Matcher(preset, swap=False).match(*views).disparity, expected)


def test_a_loop_hears_a_notice_once_and_at_its_own_line(raw_rig):
    left, right, calibration = raw_rig
    matcher = vergence.Matcher(calibration=calibration, baseline_unit="m", disparities=32)
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("default")
        for _ in range(3):
            matcher.match(left, right)
    assert [(notice.filename, str(notice.message)[:9]) for notice in heard] == [(__file__, "Rectified")]


GREY = np.zeros((8, 8), np.uint8)


@pytest.mark.parametrize(
    ("work", "sentence"),
    [
        (lambda m: m.match(GREY, GREY[:, :4]), "same size"),
        (lambda m: m.match(GREY, None), "right view: it is None"),
        (lambda m: m.match(GREY[0], GREY[0]), r"shape is \(8,\)"),
        (lambda m: m.match(np.zeros((3, 8, 8)), GREY), "permute"),
        (lambda m: m.match(GREY.astype(int), GREY), "holds int64"),
        (lambda m: m.match(GREY[:0], GREY[:0]), "left view"),
        (lambda m: m.match(GREY, "right.png"), "two files, two arrays"),
        (lambda m: m.match("no such \udcff.png", "right.png"), "no such"),
        (lambda m: m.match(GREY, GREY).depth, "no calibration"),
        (lambda m: m.match(GREY, GREY).save("map.pfm", "height"), "no kind of export"),
        (lambda m: m.match(SAMPLE).save(SAMPLE / "im0.png"), "one of the inputs"),
        (lambda m: m.set("sgm.p3", 1), "sgm.p3"),
        (lambda m: m.set("sgm.p2", -1), "sgm.p2"),
        (lambda _: vergence.Matcher(device="gpu"), "auto, cuda or cpu"),
        (lambda _: vergence.Matcher(focal=700), "needs a baseline"),
        (lambda _: vergence.Matcher(rectify="yes"), "features or off"),
        (lambda _: vergence.Calibration.load(SAMPLE / "im0.png"), "im0.png"),
    ],
)
def test_failures_are_sentences(work, sentence):
    matcher = vergence.Matcher()
    with pytest.raises(vergence.Error, match=sentence):
        work(matcher)
    assert matcher.match(*shifted_noise(4)).disparity[20, 60] == pytest.approx(4, abs=0.5)


def test_ctrl_c_stops_the_work_and_other_threads_run_meanwhile():
    matcher = vergence.Matcher("mccnn-census", device="cpu", disparities=64, check=False)
    matcher.set("aggregate.max_arm", 20)
    views = shifted_noise(5, (1000, 1500))
    # Only a thread that gets the GIL during the work can send the signal.
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        matcher.match(*views)
    assert "run_pixels" in str(caught.traceback[-1].statement)
    assert matcher.match(*shifted_noise(5)).disparity[20, 60] == pytest.approx(5, abs=0.5)


def test_threads_may_share_a_matcher():
    matcher = vergence.Matcher(disparities=16)
    found = {}

    def work(disparity):
        found[disparity] = round(float(matcher.match(*shifted_noise(disparity)).disparity[20, 60]))

    threads = [threading.Thread(target=work, args=(disparity,)) for disparity in range(2, 8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == {disparity: disparity for disparity in range(2, 8)}


def test_it_loads_no_qt_and_says_nothing():
    program = f"import vergence; vergence.Matcher().match({str(SAMPLE)!r}); print(open('/proc/self/maps').read())"
    done = subprocess.run([sys.executable, "-Wignore", "-c", program], capture_output=True, text=True, check=True)
    assert "libvergence" in done.stdout
    assert "libQt" not in done.stdout
    assert done.stderr == ""


def test_matrices_and_camera_info_give_what_the_file_gives(raw_rig):
    left, right, file = raw_rig
    expected = vergence.Matcher(calibration=file, disparities=32).match(left, right)
    size = left.shape[1::-1]
    rig = pickle.loads(pickle.dumps(vergence.Calibration.from_matrices(**np.load(file), size=size)))
    result = vergence.Matcher(calibration=rig, disparities=32).match(left, right, time=4.5)
    np.testing.assert_array_equal(result.depth, expected.depth)
    assert (result.time, expected.time) == (4.5, None)

    camera, values = result.camera, np.load(file)
    assert (camera.width, camera.height, camera.fx) == (*size, 330)
    assert camera.P2[0, 3] == pytest.approx(-330 * 0.193)
    shared = {"width": size[0], "height": size[1], "distortion_model": "plumb_bob"}
    ros_1 = shared | {"K": values["K1"], "D": values["D1"], "R": camera.R, "P": camera.P1}
    ros_2 = SimpleNamespace(**shared, k=values["K2"], d=values["D2"], r=camera.R @ values["R"].T, p=camera.P2)
    matcher = vergence.Matcher(calibration=vergence.Calibration.from_camera_info(ros_1, ros_2), disparities=32)
    assert matcher.camera is None
    assert np.isclose(matcher.match(left, right).depth, expected.depth, rtol=1e-3).mean() > 0.99
    assert matcher.camera.baseline_m == pytest.approx(0.193)

    with pytest.raises(vergence.Error, match="K1: it must have 9 numbers"):
        vergence.Calibration.from_matrices(**{**values, "K1": [1, 2]}, size=size)


def test_remedies_are_keywords(views):
    with pytest.raises(vergence.Error, match=r"Give swap=True; or swap=False") as refusal:
        vergence.Matcher().match(*views[::-1])
    assert "--" not in str(refusal.value)


def test_auto_says_when_it_takes_the_cpu():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        vergence.Matcher(device="cpu")
        assert not caught
        matcher = vergence.Matcher()
    assert [warning.message.id for warning in caught] == (["cpu_fallback"] if matcher.device == "CPU" else [])


def test_frames_carry_their_time(views, tmp_path):
    for side, view in zip(("left", "right"), views, strict=True):
        (tmp_path / side).mkdir()
        for nanoseconds in (1_700_000_000_250_000_000, 1_700_000_000_500_000_000):
            cv2.imwrite(str(tmp_path / side / f"{nanoseconds}.png"), view)
    frame = vergence.open(tmp_path)[1]
    assert frame.time == vergence.Matcher().match(frame).time == 1_700_000_000.5
