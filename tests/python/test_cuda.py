import numpy as np
import pytest
from conftest import shifted_noise

import vergence

torch = pytest.importorskip("torch", reason="CUDA arrays need PyTorch.")
pytestmark = [
    pytest.mark.skipif(not torch.cuda.is_available(), reason="No GPU."),
    pytest.mark.filterwarnings("ignore::vergence.Notice"),
]
MAPS = ["disparity", "outliers", "confidence", "depth", "points"]


def on_gpu(views):
    return [torch.from_numpy(view).cuda() for view in views]


@pytest.mark.parametrize("kind", [np.uint8, np.uint16, np.float32])
def test_tensors_give_the_maps_of_arrays(kind, raw_rig):
    *views, calibration = raw_rig
    views = [view.astype(kind) * (1 if kind == np.uint8 else 3) for view in views]
    options = {"calibration": calibration, "baseline_unit": "m", "disparities": 32, "shift": 0.5}
    expected = vergence.Matcher(device="cpu", **options).match(*views)
    matcher = vergence.Matcher(device="cuda", **options)
    for result in [matcher.match(*on_gpu(views)) for _ in range(3)]:
        for name in MAPS:
            assert getattr(result, name).is_cuda
            assert np.array_equal(getattr(result, name).cpu(), getattr(expected, name)), name
        assert [stixel[:5] for stixel in result.stixels()] == [stixel[:5] for stixel in expected.stixels()]


@pytest.mark.parametrize("options", [{}, {"disparities": 32, "vertical": True}])
def test_what_needs_the_host_still_comes_out_on_the_gpu(options, views):
    views = [view.transpose(1, 0, 2).copy() if options else view for view in views]
    expected = vergence.Matcher(device="cpu", **options).match(*views).disparity
    matcher = vergence.Matcher(**options)
    for _ in range(2):
        with pytest.warns(vergence.Notice, match="copied to the host"):
            assert np.array_equal(matcher.match(*on_gpu(views)).disparity.cpu(), expected)


def test_planes_need_no_copy(views):
    matcher = vergence.Matcher(disparities=32)
    planes = [tensor.permute(2, 0, 1).contiguous().permute(1, 2, 0) for tensor in on_gpu(views)]
    expected = matcher.match(*views).disparity
    for _ in range(2):
        assert np.array_equal(matcher.match(*planes).disparity.cpu(), expected)


@pytest.mark.parametrize("preset", ["default", "learned", "neural", "neural-fast", "mccnn-census"])
def test_work_is_queued_on_the_present_stream_and_not_waited_for(preset):
    matcher = vergence.Matcher(preset=preset, disparities=16)
    old, new = on_gpu(shifted_noise(3)), on_gpu(shifted_noise(9))
    torch.cuda.synchronize()
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        for _ in range(3):
            matcher.match(*old).disparity.round()
        torch.cuda._sleep(1 << 30)
        for view, later in zip(old, new, strict=True):
            view.copy_(later)
        disparity = matcher.match(*old).disparity.round()
        assert not stream.query()
        assert disparity[20, 60].item() == 9


def test_cupy_arrays_come_back_as_such():
    cupy = pytest.importorskip("cupy")
    disparity = vergence.Matcher(disparities=16).match(*map(cupy.asarray, shifted_noise(5))).disparity
    assert isinstance(disparity, cupy.ndarray)
    assert round(float(disparity[20, 60])) == 5


def test_failures_are_sentences(views):
    left, right = on_gpu(views)
    for device, pair, sentence in [
        ("cpu", (left, right), "runs on the CPU"),
        ("cuda", (left, views[1]), "two arrays on the GPU"),
        ("cuda", (left.half(), right.half()), "uint8, uint16 or float32"),
        ("cuda", (left, right.float()), "same type"),
        ("cuda", (left.float().requires_grad_(), right.float()), "detach"),
    ]:
        with pytest.raises(vergence.Error, match=sentence):
            vergence.Matcher(device=device).match(*pair)
