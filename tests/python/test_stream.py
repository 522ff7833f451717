import numpy as np
import pytest
from conftest import run_cli, shifted_noise, write_pair

import vergence

pytestmark = pytest.mark.filterwarnings("ignore::vergence.Notice")


def camera(count):
    """Fills the same two arrays with each frame, as a camera's driver does."""
    buffers = np.empty((2, 48, 120), np.uint8)
    for frame in range(count):
        buffers[:] = shifted_noise(frame + 1)
        yield buffers[0], buffers[1], frame / 10


@pytest.fixture
def matcher():
    return vergence.Matcher(disparities=24, check=False, focal=100, baseline=0.6)


def test_results_come_in_order_with_their_time_and_depth(matcher):
    results = list(matcher.stream(camera(15), depth=True))
    assert [round(result.disparity[24, 80]) for result in results] == list(range(1, 16))
    assert [result.time for result in results] == [frame / 10 for frame in range(15)]
    assert results[11].depth[24, 80] == pytest.approx(5, abs=0.1)


def test_a_raw_rig_gives_the_bytes_of_match(raw_rig):
    left, right, calibration = raw_rig
    matcher = vergence.Matcher(calibration=calibration, disparities=32)
    alone = matcher.match(left, right)
    for result in matcher.stream([(left, right)] * 3, depth=True):
        for name in ("disparity", "outliers", "depth", "confidence"):
            np.testing.assert_array_equal(getattr(result, name), getattr(alone, name))


def test_frames_of_files_give_the_bytes_of_a_batch(tmp_path, views):
    for frame in range(8):
        files = write_pair(tmp_path, *(view[frame:][:150] for view in views))
        for file in files:
            (tmp_path / "in" / file.stem).mkdir(parents=True, exist_ok=True)
            file.rename(tmp_path / "in" / file.stem / f"{frame}.png")
    run_cli("batch", tmp_path / "in", "-o", tmp_path / "out")
    for frame, result in enumerate(vergence.Matcher().stream(vergence.open(tmp_path / "in"))):
        result.save(tmp_path / "python.pfm")
        assert (tmp_path / "python.pfm").read_bytes() == (tmp_path / "out" / f"{frame}.pfm").read_bytes()
    assert frame == 7


def test_a_bad_pair_fails_in_its_turn(matcher):
    left, right = shifted_noise(4)
    stream = matcher.stream([(left, right), (left, right), (left, right[:, :50]), (left, right)])
    assert [round(next(stream).disparity[24, 80]) for _ in range(2)] == [4, 4]
    with pytest.raises(vergence.Error, match="same size"):
        next(stream)
    assert round(matcher.match(left, right).disparity[24, 80]) == 4


def test_an_open_stream_has_the_matcher_to_itself(matcher):
    stream = matcher.stream(camera(9))
    next(stream)
    with pytest.raises(vergence.Error, match="submitted"):
        matcher.match(*shifted_noise(4))
    with pytest.raises(vergence.Error, match="stream open"):
        next(matcher.stream(camera(1)))
    assert round(next(stream).disparity[24, 80]) == 2
    stream.close()
    assert [round(result.disparity[24, 80]) for result in matcher.stream(camera(1))] == [1]
