"""Checks the trainer on a generated scene. Run with: python -m unittest discover tests/resources"""

import contextlib
import io
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
import torch
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "resources/network"))
import train  # noqa: E402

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


class TrainTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.weights = self.folder / "weights.safetensors"
        write_scene(self.folder, "a/view1.png", "a/view5.png", "a/disp1.png")

    def train(self, *options):
        small = ["--width", 32, "--dilations", 1, 1, "--batch", 2, "--steps", 4, "--report", 2]
        arguments = map(str, ["train.py", self.folder, "-o", self.weights, *small, *options])
        with mock.patch("sys.argv", list(arguments)), contextlib.redirect_stdout(io.StringIO()) as printed:
            train.main()
        return printed.getvalue()

    def test_every_layout_gives_the_same_scene(self):
        write_scene(self.folder, "b/im0.png", "b/im1.png", "b/disp0GT.pfm")
        write_scene(self.folder, "c/image_2/0_10.png", "c/image_3/0_10.png", "c/disp_noc_0/0_10.png")
        write_scene(self.folder, "d/image_0/0_10.png", "d/image_1/0_10.png", "d/disp_noc/0_10.png")
        scenes = [train.read_scene(files, 3) for files in train.find_scenes(self.folder)]
        self.assertEqual(len(scenes), 4)
        self.assertEqual(scenes[0][2].nanmedian(), DISPARITY)
        for scene in scenes:
            torch.testing.assert_close(scene, scenes[0], equal_nan=True)

    def test_cleaning_drops_the_outside_the_hidden_and_the_saturated(self):
        left = torch.tensor([[0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 1, 0.5]])
        truth = torch.tensor([[1.0, 1, 1, 1, 1, 3, 3, 0]])
        self.assertEqual(train.clean_truth(left, truth).nan_to_num(-1).tolist(), [[-1, 1, 1, 1, -1, 3, -1, -1]])

    def test_crops_match_where_their_truth_says(self):
        torch.manual_seed(0)
        scenes = train.Scenes([train.read_scene(next(train.find_scenes(self.folder)), 3)], "cpu")
        for left, right, match in (scenes.cut(8), scenes.compose(8)):
            known = (match >= 0) & (match < train.WIDTH - 2)
            columns = [(match.nan_to_num(0) + shift).round().long().clamp(0, train.WIDTH - 1) for shift in (-1, 0, 1)]
            before, at, after = ((left - right.gather(2, column))[known].abs().mean() for column in columns)
            self.assertLess(at, 0.7 * min(before, after))

    def test_a_few_steps_lower_each_loss(self):
        scenes = train.Scenes([train.read_scene(next(train.find_scenes(self.folder)), 3)], "cpu")
        for loss in ("softmax", "hinge", "squared-hinge"):
            figures = []
            for steps in (0, 15):
                self.train("--loss", loss, "--steps", steps, "--report", 100)
                torch.manual_seed(9)
                views, match = scenes.batch(6, 0.5)
                figures.append(
                    train.mean_loss(train.similarities(train.Network.load(self.weights), views), match, loss)
                )
            self.assertLess(figures[1], 0.97 * figures[0], loss)

    def test_a_stopped_run_resumes_to_the_same_weights(self):
        self.train()
        expected = train.Network.load(self.weights).state_dict()
        with mock.patch("train.validate", side_effect=KeyboardInterrupt), self.assertRaises(KeyboardInterrupt):
            self.train()
        printed = self.train()
        self.assertNotIn("step 2/4", printed)
        self.assertRegex(printed, r"step 4/4 .* validation")
        torch.testing.assert_close(train.Network.load(self.weights).state_dict(), expected, rtol=0, atol=0)

    def test_the_engines_stored_case_is_what_this_network_gives(self):
        case = ROOT / "tests/data/network"
        grey = train.read_values(case / "picture.png", 255, 65535)
        standard = (grey - grey.mean()) / grey.std(unbiased=False)
        features = train.Network.load(case / "weights-v1.safetensors")(standard[None, None])[0].permute(1, 2, 0)
        torch.testing.assert_close(features.flatten(1), torch.from_numpy(np.load(case / "features.npy")))

    def test_a_damaged_file_is_named(self):
        (self.folder / "a/view5.png").write_text("no picture")
        with self.assertRaisesRegex(SystemExit, r"view5\.png"):
            self.train()
