"""Checks the refiner and its trainer, on a small example that `vergence-cli training-data` wrote."""

import random
import re
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from training import crops, pyramid, refiner, train_refiner
from training.examples import MOST_DISPARITIES, augment, read_batch, read_example
from training.features import FeatureNetwork
from training.refiner import CANDIDATES, LOG_MARGIN, NO_CONFIDENCE, Estimate, Level, Refiner, unrated
from training.refiner_step import LESSONS, Trainer, levels_of, matching_loss, pass_loss

ROOT = Path(__file__).resolve().parents[2]
CLI = ROOT / "build/release/bin/vergence-cli"
DATA = ROOT / "tests/data/network"
CASE = DATA / "refiner"
EXAMPLE = CASE / "example-v1.safetensors"
VERSION_1 = CASE / "refiner-v1.safetensors"


@pytest.fixture
def folder(tmp_path):
    shutil.copy(EXAMPLE, tmp_path / "0-000000.safetensors")
    return tmp_path


def train(folder, *options):
    small = ["--features", DATA / "weights-v1.safetensors", "--widths", 32, 32, "--batch", 1, "--steps", 4]
    weights = folder / "refiner.safetensors"
    with mock.patch("sys.argv", list(map(str, ["train_refiner.py", folder, "-o", weights, *small, *options]))):
        train_refiner.main()
    return Refiner.load(weights)


def example_batch():
    return read_batch([EXAMPLE], read_example(EXAMPLE).truth.shape)


@torch.no_grad()
def first_pass(network, level):
    """The pair, the candidates and the inputs of a level that has no prior."""
    pair = refiner.prepare(level, refiner.similarity_volume(network.features, level), unrated(level.initial))
    candidates = refiner.candidates_of(network, pair, pair.start.disparity)
    return pair, candidates, refiner.inputs_of(network, pair, candidates, pair.start.confidence)


@torch.no_grad()
def losses_of(network):
    """Of the first pass at full size, and of the features as a matching cost."""
    (*_, level), (*_, truth) = levels_of(example_batch())
    pair, candidates, inputs = first_pass(network, level)
    return pass_loss(network(inputs), candidates, truth), matching_loss(pair, truth)


def read_picture(path):
    return torch.from_numpy(np.array(Image.open(path)))


def read_map(path):
    return crops.read_values(path, 1, 1)


def level_from_files(folder, first, count, most_disparities):
    views = torch.stack([read_picture(folder / name) for name in ("left.png", "right.png")])
    initial, outliers = read_map(folder / "initial.pfm") - first, read_picture(folder / "classes.png")
    return Level(views[None].float(), torch.tensor([[first, count]]), most_disparities, initial[None], outliers[None])


def level_with(initial, first=0, count=MOST_DISPARITIES):
    """Of one black pair, all of whose pixels are matched."""
    initial = torch.as_tensor(initial, dtype=torch.float)[None]
    views, outliers = torch.zeros(1, 2, *initial.shape[1:], 3), torch.full(initial.shape, refiner.MATCHED)
    return Level(views, torch.tensor([[first, count]]), count, initial, outliers)


def test_a_few_steps_lower_the_loss_and_leave_the_features(folder):
    before, after = (losses_of(train(folder, "--steps", steps)) for steps in (0, 15))
    assert after[0] < 0.96 * before[0]
    assert after[1] == before[1]


def test_the_features_can_be_trained_along(folder):
    before, after = (losses_of(train(folder, "--train-features", "--steps", steps)) for steps in (0, 10))
    assert after[0] < 0.98 * before[0]
    assert after[1] < 0.995 * before[1]


def test_fine_tuning_starts_from_the_given_weights(folder):
    expected = train(folder, "--steps", 1).state_dict()
    start = (folder / "refiner.safetensors").rename(folder / "start.safetensors")
    torch.testing.assert_close(train(folder, "--start", start, "--steps", 0).state_dict(), expected, rtol=0, atol=0)


def test_a_refiner_of_version_1_is_upgraded(folder):
    old, new = load_file(VERSION_1), train(folder, "--start", VERSION_1, "--steps", 0).half().state_dict()
    with safe_open(folder / "refiner.safetensors", "pt") as file:
        assert (file.metadata()["kind"], file.metadata()["version"]) == ("refiner", "2")
    weight, bias = old["head.weight"].float(), old["head.bias"].float()
    old["head.weight"] = torch.cat([weight, -0.3 * weight[33, None]])
    old["head.bias"] = torch.cat([bias, 1 - 0.3 * bias[33, None]])
    old["stem.weight"][:, 85:] = 0
    assert len(new["head.bias"]) == 35
    torch.testing.assert_close(dict(new), old, check_dtype=False, rtol=1e-3, atol=1e-6)


def test_the_report_says_how_many_errors_the_margin_covers():
    network = Refiner.load(VERSION_1)
    trainer = Trainer(network, False, torch.device("cpu"))
    for log_margin, covered in ((6, "100.00"), (-30, "0.00")):
        network.head.weight.data[LOG_MARGIN], network.head.bias.data[LOG_MARGIN] = 0, log_margin
        report = train_refiner.validate(trainer, [EXAMPLE], 1)
        assert re.fullmatch(rf"[\d.]+ > [\d.]+ > [\d.]+ % wrong, {covered} % within the margin", report)


def test_the_loss_is_least_for_a_margin_that_covers_95_errors_in_100():
    errors = torch.linspace(0, 10, 1001).view(1, 1, -1)

    def loss_at(margin):
        outputs = torch.zeros(*errors.shape, LOG_MARGIN + 1)
        outputs[..., LOG_MARGIN] = np.log(margin)
        return pass_loss(outputs, torch.zeros(*errors.shape, CANDIDATES), errors)

    assert min((5, 9, 9.3, 9.5, 9.7, 10), key=loss_at) == 9.5


def test_a_dropped_prior_leaves_a_level_as_if_it_were_the_coarsest():
    batch, network = example_batch(), Refiner.load(VERSION_1)
    trainer = Trainer(network, False, torch.device("cpu"))
    dropped, kept = (trainer.step(batch, torch.full((len(LESSONS), 1), drops), rate=0) for drops in (True, False))
    (*_, level), (*_, truth) = levels_of(batch)
    _, alone = trainer.learn_level(LESSONS[-1], level, unrated(level.initial), truth)
    assert dropped == alone
    assert kept != alone


def test_an_example_is_turned_with_its_maps():
    example = read_example(EXAMPLE)
    changed = augment(example, mock.Mock(random.Random, random=lambda: 0))
    assert changed.views[:, 0, 5].tolist() == example.views[:, -1, 5, [2, 1, 0]].tolist()
    assert changed.range.equal(example.range)
    for name in ("initial", "outliers", "truth"):
        assert getattr(changed, name)[0].equal(getattr(example, name)[-1])


def test_a_stopped_run_resumes_to_the_same_weights(folder, capsys):
    options = ("--train-features", "--report", 2)
    expected = train(folder, *options).state_dict()
    with mock.patch.object(train_refiner, "validate", side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        train(folder, *options)
    with pytest.raises(SystemExit, match="other options"):
        train(folder, *options, "--seed", 1)
    capsys.readouterr()
    resumed = train(folder, *options).state_dict()
    printed = capsys.readouterr().out
    assert "step 2 " not in printed
    assert "step 4 " in printed
    torch.testing.assert_close(resumed, expected, rtol=0, atol=0)
    assert not list(folder.glob("*.checkpoint"))


def test_candidates_by_hand():
    network = Refiner(FeatureNetwork(32, [1, 1]), [32], [1])
    disparity = 100 * torch.arange(10.0)[None, :, None] + torch.arange(70.0)
    pair = mock.Mock(best=disparity * 0 + 7, initial=disparity * 0 + 8, prior=unrated(disparity * 0 + 9))
    candidates = refiner.candidates_of(network, pair, disparity)[0, 4, 2].tolist()
    assert candidates[:10] == [402, 7, 403, 401, 502, 302, 404, 400, 602, 202]
    assert candidates[22:] == [434, 400, 902, 2, 705, 700, 105, 100, 8, 9]


def test_halving_by_hand():
    # The blocks hold a surface, an outline, a lone near pixel, an unknown pixel and an odd column.
    level = level_with([[10, 11, 10, 30, 10, 10, -1, 10, 6], [10, 11, 10, 32, 10, 40, 10, 10, 7]])
    coarse = pyramid.halve(level)
    assert coarse.initial.tolist() == [[[5.25, 15, 5, -1, 3.25]]]
    assert coarse.ranges.tolist() == [[0, 64]]
    assert coarse.views.shape == (1, 2, 1, 5, 3)


def test_the_prior_is_smooth_on_surfaces_and_sharp_at_outlines():
    coarse = Estimate(torch.tensor([[[4, 4.5, 20]]]), torch.tensor([[[0.25, 0.5, 1]]]))
    prior = pyramid.prior_of(coarse, level_with(torch.zeros(1, 5)))
    assert prior.disparity.tolist() == [[[8, 8.25, 8.75, 9, 40]]]
    assert prior.confidence.tolist() == [[[0.25, 0.25, 0.5, 0.5, 1]]]


@pytest.mark.parametrize("first", [-63, -6, -1, 0, 5])
def test_every_level_sees_the_same_disparity_wherever_the_range_starts(first):
    disparity = 12
    texture = 255 * torch.rand(16, 96 + disparity, 3, generator=torch.Generator().manual_seed(0))
    finest = level_with(torch.full((16, 96), disparity - first), first)
    levels = pyramid.pyramid_of(finest._replace(views=torch.stack([texture[:, :96], texture[:, disparity:]])[None]), 3)
    network = Refiner.load(VERSION_1)
    network.features = FeatureNetwork.load(train_refiner.BUNDLED_FEATURES)
    for scale, level in zip((4, 2, 1), levels, strict=True):
        start, count = level.ranges[0].tolist()
        assert (start, start + count - 1) == (first // scale, (first + MOST_DISPARITIES - 1) // scale)
        assert count <= level.most_disparities
        assert (level.initial + start == disparity / scale).all()
        assert first_pass(network, level)[0].best.median() + start == disparity / scale
    for coarse, fine in pairwise(levels):
        assert pyramid.prior_of(unrated(coarse.initial), fine).disparity.equal(fine.initial)


def test_a_level_starts_from_the_prior_where_the_matcher_failed_and_sees_both_confidences():
    network = Refiner.load(VERSION_1)
    level = level_with([[1, 2, 3]])._replace(outliers=torch.tensor([[[255, 128, 0]]]))
    prior = Estimate(torch.tensor([[[7.0, 8, 9]]]), torch.tensor([[[NO_CONFIDENCE, 0, 0.75]]]))
    pair = refiner.prepare(level, refiner.similarity_volume(network.features, level), prior)
    assert pair.start.disparity.tolist() == [[[1, 8, 9]]]
    candidates = refiner.candidates_of(network, pair, pair.start.disparity)
    inputs = refiner.inputs_of(network, pair, candidates, torch.tensor([[[0.25, NO_CONFIDENCE, 0]]]))
    assert inputs[0, 0, :, 85:].tolist() == [[0, 0, 0.75], [1, 0, 0], [1, 0.75, 0.5]]


@pytest.mark.parametrize("most_disparities", [24, MOST_DISPARITIES])
def test_the_inputs_that_version_2_kept_are_those_of_the_engines_stored_case(most_disparities):
    # Training keeps a volume that is larger than the range, which must change nothing.
    *_, inputs = first_pass(Refiner.load(VERSION_1), level_from_files(CASE, -4, 24, most_disparities))
    stored = torch.from_numpy(np.load(CASE / "inputs1.npy")).float().view(inputs.shape)
    # The others are the costs and the distances of the last two candidates.
    kept = [channel for channel in range(refiner.INPUTS) if channel not in (30, 31, 70, 71)]
    torch.testing.assert_close(inputs[..., kept], stored[..., kept], rtol=0, atol=2e-3)


@pytest.mark.skipif(not CLI.exists(), reason="vergence-cli has not been built")
def test_the_engine_refines_a_single_level_as_this_network_does(tmp_path):
    first, count = -4, 48
    for name, view in zip(("left.png", "right.png"), read_example(EXAMPLE).views, strict=True):
        Image.fromarray(view[:36].numpy()).save(tmp_path / name)

    def match(options):
        common = f"match left.png right.png --no-check --device cpu --disparities={first}:{first + count - 1}"
        subprocess.run(
            [CLI, *common.split(), "--preset", "neural", "--set", "fill.largest_guess=100", *options.split()],
            cwd=tmp_path,
            check=True,
        )

    match("--set refine.passes=0 -o initial.pfm --outliers classes.png")
    match("-o disparity.pfm --confidence confidence.pfm --margin margin.pfm")
    network = Refiner.load(ROOT / "resources/network/refiner.safetensors")
    passes, margin = pyramid.refine(network, [level_from_files(tmp_path, first, count, count)], 3)
    expected = {
        "disparity.pfm": (passes[-1].disparity + first, {"rtol": 0, "atol": 0.1}),
        "confidence.pfm": (passes[-1].confidence, {"rtol": 0, "atol": 0.005}),
        "margin.pfm": (margin.hypot(torch.tensor(0.2)), {"rtol": 0.02}),
    }
    for name, (values, tolerance) in expected.items():
        # The engine rounds to 16 bits, which can tip a pixel's best disparity and so move its neighbours.
        assert read_map(tmp_path / name).isclose(values[0], **tolerance).float().mean() > 0.98, name


def test_bad_files_are_named(folder):
    with pytest.raises(SystemExit, match=r"weights-v1\.safetensors.*another kind"):
        train(folder, "--start", DATA / "weights-v1.safetensors")
    save_file(load_file(VERSION_1), folder / "newer.safetensors", {"kind": "refiner", "version": "3"})
    with pytest.raises(SystemExit, match=r"newer\.safetensors.*version 3"):
        train(folder, "--start", folder / "newer.safetensors")
    with pytest.raises(SystemExit, match=r"no examples in .*missing"):
        train(folder, "--validation", folder / "missing")
    (folder / "0-000000.safetensors").write_text("no example")
    with pytest.raises(SystemExit, match=r"0-000000\.safetensors"):
        train(folder)
