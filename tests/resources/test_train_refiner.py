"""Checks the refiner and its trainer, on a small example that `vergence-cli training-data` wrote."""

import shutil
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import torch
from PIL import Image
from training import crops, refiner, train_refiner
from training.examples import MOST_DISPARITIES, Batch, read_example
from training.features import FeatureNetwork
from training.refiner import Refiner
from training.refiner_step import matching_loss, pair_of, pass_loss

DATA = Path(__file__).resolve().parents[1] / "data/network"
CASE = DATA / "refiner"
EXAMPLE = CASE / "example-v1.safetensors"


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


@torch.no_grad()
def losses_of(network):
    """Of the first pass, and of the features as a matching cost."""
    batch = Batch(*(tensor[None] for tensor in read_example(EXAMPLE)))
    pair, truth = pair_of(
        batch, refiner.similarity_volume(network.features, batch.views, batch.range, MOST_DISPARITIES)
    )
    candidates = refiner.candidates_of(network, pair, pair.initial)
    outputs = network(refiner.inputs_of(network, pair, candidates))
    return pass_loss(outputs, candidates, truth)[0], matching_loss(pair, truth)


def stored_pair(network, count):
    views = torch.from_numpy(np.stack([Image.open(CASE / name) for name in ("left.png", "right.png")]))[None]
    outliers = torch.from_numpy(np.array(Image.open(CASE / "classes.png")))[None]
    ranges = torch.tensor([[-4, 24]])
    similarity = refiner.similarity_volume(network.features, views, ranges, count)
    return refiner.prepare(views, ranges, stored_map("initial.pfm")[None] + 4, outliers, similarity)


def stored_map(name):
    return crops.read_values(CASE / name, 1, 1)


def test_a_few_steps_lower_the_loss_and_leave_the_features(folder):
    before, after = (losses_of(train(folder, "--steps", steps)) for steps in (0, 15))
    assert after[0] < 0.96 * before[0]
    assert after[1] == before[1]


def test_the_features_can_be_trained_along(folder):
    before, after = (losses_of(train(folder, "--train-features", "--steps", steps)) for steps in (0, 10))
    assert after[0] < 0.98 * before[0]
    assert after[1] < 0.995 * before[1]


def test_fine_tuning_starts_from_the_given_weights(folder):
    start = CASE / "refiner-v1.safetensors"
    torch.testing.assert_close(
        train(folder, "--start", start, "--steps", 0).state_dict(), Refiner.load(start).state_dict()
    )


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
    candidates = refiner.candidates_of(network, mock.Mock(best=disparity * 0 + 7), disparity)[0, 4, 2].tolist()
    assert candidates[:10] == [402, 7, 403, 401, 502, 302, 404, 400, 602, 202]
    assert candidates[22:] == [434, 400, 902, 2, 705, 700, 105, 100, 466, 400]


@pytest.mark.parametrize("count", [24, MOST_DISPARITIES])
def test_the_engines_stored_case_is_what_this_network_gives(count):
    # Training keeps a volume that is larger than the range, which must change nothing.
    network = Refiner.load(CASE / "refiner-v1.safetensors")
    pair = stored_pair(network, count)
    (first, _), (second, confidence) = refiner.refine(network, pair, 2)
    inputs = refiner.inputs_of(network, pair, refiner.candidates_of(network, pair, pair.initial))
    found = {"pass1.pfm": first - 4, "pass2.pfm": second - 4, "confidence2.pfm": confidence}
    for name, values in found.items():
        torch.testing.assert_close(values[0], stored_map(name), rtol=0, atol=2e-3)
    torch.testing.assert_close(
        inputs[0].flatten(1), torch.from_numpy(np.load(CASE / "inputs1.npy")).float(), rtol=0, atol=2e-3
    )


def test_bad_files_are_named(folder):
    with pytest.raises(SystemExit, match=r"weights-v1\.safetensors.*another kind"):
        train(folder, "--start", DATA / "weights-v1.safetensors")
    with pytest.raises(SystemExit, match=r"no examples in .*missing"):
        train(folder, "--validation", folder / "missing")
    (folder / "0-000000.safetensors").write_text("no example")
    with pytest.raises(SystemExit, match=r"0-000000\.safetensors"):
        train(folder)
