"""Checks the learned cost's trainer on a generated scene."""

from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import torch
from PIL import Image
from training import crops, train_cost
from training.features import FeatureNetwork, similarities

CASE = Path(__file__).resolve().parents[1] / "data/network"
DISPARITY = 8


def write_scene(folder, left_name, right_name, truth_name):
    noise = np.random.default_rng(0).integers(0, 256, (60, 160), np.uint8)
    texture = np.array(Image.fromarray(noise).resize((320 + DISPARITY, 120), Image.BICUBIC))
    for name in (left_name, right_name, truth_name):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(texture[:, :-DISPARITY]).save(folder / left_name)
    Image.fromarray(texture[:, DISPARITY:]).save(folder / right_name)
    truth = np.full((120, 320), DISPARITY)
    if truth_name.endswith(".pfm"):
        (folder / truth_name).write_bytes(b"Pf\n320 120\n-0.003922\n" + truth.astype("<f4").tobytes())
    elif truth_name.endswith("disp1.png"):
        Image.fromarray((3 * truth).astype(np.uint8)).save(folder / truth_name)
    else:
        Image.fromarray((256 * truth).astype(np.uint16)).save(folder / truth_name)


@pytest.fixture
def folder(tmp_path):
    write_scene(tmp_path, "a/view1.png", "a/view5.png", "a/disp1.png")
    return tmp_path


@pytest.fixture
def scenes(folder):
    return crops.Scenes([crops.read_scene(next(crops.find_scenes(folder)), 3)], "cpu")


def train(folder, *options):
    small = ["--width", 32, "--dilations", 1, 1, "--batch", 2, "--steps", 4, "--report", 2]
    weights = folder / "weights.safetensors"
    with mock.patch("sys.argv", list(map(str, ["train.py", folder, "-o", weights, *small, *options]))):
        train_cost.main()
    return FeatureNetwork.load(weights)


def test_every_layout_gives_the_same_scene(folder):
    write_scene(folder, "b/im0.png", "b/im1.png", "b/disp0GT.pfm")
    write_scene(folder, "c/image_2/0_10.png", "c/image_3/0_10.png", "c/disp_noc_0/0_10.png")
    write_scene(folder, "d/image_0/0_10.png", "d/image_1/0_10.png", "d/disp_noc/0_10.png")
    scenes = [crops.read_scene(files, 3) for files in crops.find_scenes(folder)]
    assert len(scenes) == 4
    assert scenes[0][2].nanmedian() == DISPARITY
    for scene in scenes:
        torch.testing.assert_close(scene, scenes[0], equal_nan=True)


def test_cleaning_drops_the_outside_the_hidden_and_the_saturated():
    left = torch.tensor([[0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 1, 0.5]])
    truth = torch.tensor([[1.0, 1, 1, 1, 1, 3, 3, 0]])
    assert crops.clean_truth(left, truth).nan_to_num(-1).tolist() == [[-1, 1, 1, 1, -1, 3, -1, -1]]


def test_crops_match_where_their_truth_says(scenes):
    torch.manual_seed(0)
    for left, right, match in (scenes.cut(8), scenes.compose(8)):
        known = (match >= 0) & (match < crops.WIDTH - 2)
        columns = [(match.nan_to_num(0) + shift).round().long().clamp(0, crops.WIDTH - 1) for shift in (-1, 0, 1)]
        before, at, after = ((left - right.gather(2, column))[known].abs().mean() for column in columns)
        assert at < 0.7 * min(before, after)


@pytest.mark.parametrize("loss", ["softmax", "hinge", "squared-hinge"])
def test_a_few_steps_lower_each_loss(folder, scenes, loss):
    figures = []
    for steps in (0, 15):
        network = train(folder, "--loss", loss, "--steps", steps, "--report", 100)
        torch.manual_seed(9)
        views, match = scenes.batch(6, 0.5)
        figures.append(train_cost.mean_loss(similarities(network, views, torch.bfloat16), match, loss))
    assert figures[1] < 0.97 * figures[0]


def test_a_stopped_run_resumes_to_the_same_weights(folder, capsys):
    expected = train(folder).state_dict()
    with mock.patch.object(train_cost, "validate", side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        train(folder)
    capsys.readouterr()
    resumed = train(folder).state_dict()
    printed = capsys.readouterr().out
    assert "step 2/4" not in printed
    assert "step 4/4" in printed
    torch.testing.assert_close(resumed, expected, rtol=0, atol=0)


def test_the_engines_stored_case_is_what_this_network_gives():
    grey = crops.read_values(CASE / "picture.png", 255, 65535)
    standard = (grey - grey.mean()) / grey.std(unbiased=False)
    features = FeatureNetwork.load(CASE / "weights-v1.safetensors")(standard[None, None])[0].permute(1, 2, 0)
    torch.testing.assert_close(features.flatten(1), torch.from_numpy(np.load(CASE / "features.npy")))


def test_a_damaged_file_is_named(folder):
    (folder / "a/view5.png").write_text("no picture")
    with pytest.raises(SystemExit, match=r"view5\.png"):
        train(folder)
