import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import cv2
import numpy as np
import onnx
import pytest
from conftest import read, run_cli, write_pair
from onnx import TensorProto, helper, numpy_helper

import vergence

pytestmark = pytest.mark.filterwarnings("ignore::vergence.Notice")

SHIFT = 6
RED = {"0-255": 200, "0-1": 200 / 255, "-1-1": 145 / 255, "imagenet": (200 / 255 - 0.485) / 0.229}


def texture(height=40, width=100):
    grey = cv2.resize(np.random.default_rng(1).integers(0, 256, (height // 2, width), np.uint8), (2 * width, height))
    left, right = (np.dstack([grey[:, start : start + width]] * 3) for start in (0, SHIFT))
    left[:4, :4], right[:4, :4] = (200, 200, 200), (50, 50, 50)
    return left, right


def write_onnx(
    file, inputs, outputs, values, *, last=False, sign=1, kind=TensorProto.FLOAT, gain=10, notes=None, shift=SHIFT
):
    """Its last output is `shift` everywhere, and `gain` times as much more as the left view's first value is off."""
    first = next(name for name in inputs if "right" not in name and "init" not in name)

    def constant(name, value, dtype=np.int64):
        return numpy_helper.from_array(np.array(value, dtype), name)

    scale = gain / RED[values]
    constants = [
        constant("zeros", [0] * 4),
        constant("ones", [1] * 4),
        constant("plane", [1, 9999, 9999, 1] if last else [1, 1, 9999, 9999]),
    ]
    constants += [
        constant(name, value, np.float32)
        for name, value in {"nil": 0, "scale": sign * scale, "rest": sign * (shift - gain)}.items()
    ]
    nodes = [
        helper.make_node("Cast", [first], ["view"], to=TensorProto.FLOAT),
        helper.make_node("Slice", ["view", "zeros", "ones"], ["corner"]),
        helper.make_node("Slice", ["view", "zeros", "plane"], ["channel"]),
        helper.make_node("Mul", ["channel", "nil"], ["flat"]),
        helper.make_node("Mul", ["corner", "scale"], ["scaled"]),
        helper.make_node("Sum", ["flat", "scaled", "rest"], [outputs[-1]]),
        *(helper.make_node("Identity", ["corner"], [name]) for name in outputs[:-1]),
    ]
    tensors = [helper.make_tensor_value_info(name, kind, shape) for name, shape in inputs.items()]
    results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
    graph = helper.make_graph(nodes, "tiny", tensors, results, constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    helper.set_model_props(model, notes or {})
    onnx.save(model, file)
    return file


def pair_of(*names, shape=(1, 3, "h", "w")):
    return dict.fromkeys(names, shape)


CONVENTIONS = {
    "hitnet": ({"input:0": ("n", "h", "w", 2)}, ["reference_output_disparity:0"], "0-1", {"last": True}),
    "hitnet port": ({"input": (1, 6, 48, 128)}, ["reference_output_disparity"], "0-1", {}),
    "lite": (pair_of("right", "left"), ["disparity"], "0-255", {}),
    "raft": (pair_of("left", "right"), ["disparity", "upscaled_disparity"], "0-255", {"sign": -1}),
    "foundation": (pair_of("left_image", "right_image"), ["disparity"], "imagenet", {}),
    "monster": (pair_of("left_image", "right_image"), ["disparity"], "0-255", {}),
    "s2m2": (
        pair_of("input_left", "input_right"),
        ["output_conf", "output_disp"],
        "0-255",
        {"kind": TensorProto.UINT8},
    ),
    "ess": (pair_of("input_left", "input_right", shape=(1, 3, 64, 128)), ["output_left"], "-1-1", {}),
    "crestereo": (
        pair_of("init_left", "init_right", shape=(1, 3, 32, 64))
        | pair_of("next_left", "next_right", shape=(1, 3, 64, 128)),
        ["next_output"],
        "0-255",
        {},
    ),
    "stated": (pair_of("a", "b"), ["c"], "imagenet", {"gain": 0.1, "notes": {"values": "imagenet"}}),
    "unknown flow": (pair_of("a", "b", shape=(1, "h", "w", 3)), ["c"], "0-255", {"last": True, "sign": -1}),
    "shrunken": (pair_of("left", "right", shape=(1, 3, 32, 50)), ["disp"], "0-255", {"shift": SHIFT / 2}),
}


def matcher_of(network):
    return vergence.Matcher(network=network, disparities=16, check=False, device="cpu")


@pytest.mark.parametrize("name", CONVENTIONS)
def test_each_convention_gives_the_known_answer(name, tmp_path):
    inputs, outputs, values, options = CONVENTIONS[name]
    matcher = matcher_of(write_onnx(tmp_path / "tiny.onnx", inputs, outputs, values, **options))
    with pytest.warns(vergence.Notice, match=f"with values {values}"):
        first = matcher.match(*texture()).disparity
    assert first.shape == (40, 100)
    assert np.allclose(first, SHIFT, atol=1e-3)
    assert np.array_equal(matcher.match(*texture()).disparity, first)


def attempt(folder, *arguments, command="match"):
    files = write_pair(folder, *texture())
    words = ["vergence-cli", command, *files, "--no-check", "--python", sys.executable, *arguments]
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, cwd=folder)


def test_values_that_nothing_settles_are_asked_for(tmp_path):
    network = write_onnx(tmp_path / "tiny.onnx", pair_of("a", "b"), ["c"], "0-1", gain=0.2)
    for command in ("match", "batch"):
        refused = attempt(tmp_path, "--network", network, "-o", command + ".pfm", command=command)
        assert refused.returncode == 1
        assert "--set network.values=0-1, network.values=-1-1 or network.values=imagenet" in refused.stderr
    assert attempt(tmp_path, "--network", network, "--set", "network.values=0-1", "-o", "d.pfm").returncode == 0
    assert np.allclose(read(tmp_path / "d.pfm"), SHIFT)


@pytest.mark.parametrize(
    ("body", "sentence"),
    [
        ("import no_such_thing", "lacks the package 'no_such_thing'"),
        ("raise ValueError('bad weights')", "line 4 raised ValueError: bad weights"),
        ("return np.zeros((3, 4))", "returned shape (3, 4), and not one map of shape (40, 100)"),
        ("return None", "returned a NoneType"),
        ("return np.full(left.shape[:2], np.nan)", "NaN everywhere"),
        ("os.kill(os.getpid(), 11)", "crashed with signal 11"),
        ("os._exit(3)", "ended with status 3"),
        ("time.sleep(99)", "no answer in 3 s"),
    ],
)
def test_a_failing_script_gets_a_sentence(body, sentence, tmp_path):
    (tmp_path / "net.py").write_text(f"import os, time\nimport numpy as np\ndef match(left, right):\n    {body}\n")
    limit = 3 if "sleep" in body else 120
    failed = attempt(tmp_path, "--network", "net.py", "--set", f"network.timeout={limit}", "-o", "d.pfm")
    assert failed.returncode == 1
    assert sentence in failed.stderr
    assert "net.py" in failed.stderr
    assert not (tmp_path / "d.pfm").exists()


def test_a_script_gets_rgb_is_loaded_once_and_is_checked(tmp_path):
    script = tmp_path / "net.py"
    script.write_text(
        "import numpy as np\nopen(__file__ + '.loads', 'a').write('x')\n"
        "def match(left, right):\n"
        "    print('chatter')\n"
        "    d = np.where(left[..., 0] == 255, 20, 6.0)\n"
        "    d[0, 0] = np.nan\n"
        "    return d\n"
    )
    left, right = (np.minimum(view, 250) for view in texture())
    left[10:20, 50:60, 2] = 255
    matcher = matcher_of(script)
    matcher.set("network.check", True)
    with pytest.warns(vergence.Notice, match="NaN"):
        results = [matcher.match(left, right) for _ in range(3)]
    assert (results[2].disparity[15, 55], results[2].disparity[30, 55], results[2].disparity[0, 0]) == (20, 6, np.inf)
    assert results[2].outliers[15, 55] != 255
    assert results[2].outliers[30, 55] == 255
    assert Path(f"{script}.loads").read_text() == "x"
    assert json.loads(attempt(tmp_path, "--network", script, "-o", "d.pfm", "--json").stdout)["width"] == 100


def test_a_saved_file_runs_nothing_unasked(tmp_path):
    (tmp_path / "net.py").write_text("open('ran', 'w')\ndef match(left, right):\n    return left[..., 0] * 0.0\n")
    (tmp_path / "numpy.py").write_text("open('stray', 'w')")
    (tmp_path / "saved.json").write_text(run_cli("params", "--network", tmp_path / "net.py"))
    assert "not run unasked" in attempt(tmp_path, "--preset", "saved.json", "-o", "d.pfm").stderr
    assert not (tmp_path / "ran").exists()
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "net.py").rename(tmp_path / "elsewhere/net.py")
    assert attempt(tmp_path, "--preset", "saved.json", "--network", "elsewhere/net.py", "-o", "d.pfm").returncode == 0
    assert (tmp_path / "ran").exists()
    assert not (tmp_path / "stray").exists()


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_program(stop, tmp_path):
    (tmp_path / "net.py").write_text(
        "import os, subprocess, sys\ndef match(left, right):\n"
        "    helper = subprocess.Popen(['sleep', '999'])\n"
        "    print(os.getpid(), helper.pid, file=sys.stderr, flush=True)\n"
        "    helper.wait()\n"
    )
    words = [
        "vergence-cli",
        "match",
        *write_pair(tmp_path, *texture()),
        "--no-check",
        "--network",
        "net.py",
        "-o",
        "d.pfm",
    ]
    environment = os.environ | {"VERGENCE_PYTHON": sys.executable}
    with subprocess.Popen(words, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True) as program:
        pids = program.stderr.readline().split()
        assert all(map(is_running, pids))
        program.send_signal(stop)
        program.stderr.read()  # It ends only when all that share it have gone.
    while any(map(is_running, pids)):
        time.sleep(0.01)


@pytest.mark.parametrize("preset", ["opencv-sgbm", "opencv-bm"])
def test_the_exported_python_gives_the_same_bytes(preset, views, tmp_path):
    dice = np.random.default_rng(3)
    for _ in range(4):
        settings = {
            "block_size": dice.choice([5, 7, 9]),
            "p1": dice.integers(600),
            "mode": dice.choice(["sgbm", "hh", "sgbm-3way", "hh4"]),
            "color": dice.integers(2),
            "pre_filter_type": dice.choice(["xsobel", "normalized-response"]),
            "uniqueness_ratio": dice.integers(20),
            "speckle_window_size": dice.choice([0, 50]),
        }
        options = [
            "--preset",
            preset,
            "--disparities",
            30,
            *(f"--set=opencv.{key}={value}" for key, value in settings.items()),
        ]
        run_cli("match", *write_pair(tmp_path, *views), "--no-check", "-o", tmp_path / "d.pfm", *options)
        names = {}
        exec(run_cli("params", "--as", "opencv-python", *options), names)
        assert np.array_equal(names["match"](*views), read(tmp_path / "d.pfm"))
