import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import ROOT, SAMPLE, run_cli, shifted_noise

import vergence


@pytest.mark.filterwarnings("ignore::vergence.Notice")
def test_the_examples_of_the_manual_run(tmp_path, monkeypatch):
    """They run in order and as one program, beside the files that they name."""
    monkeypatch.chdir(tmp_path)
    for source, name in (("im0.png", "left.png"), ("im1.png", "right.png")):
        shutil.copy(SAMPLE / source, name)
    Path("rig.yaml").write_text("K: [995, 0, 370, 0, 995, 250, 0, 0, 1]\nbaseline: 0.193\n")
    shutil.copytree(Path(shutil.which("vergence-cli")).parents[1] / "share/vergence/samples/street", "drive")
    Path("tuned.json").write_text(run_cli("params", "--preset", "accurate"))
    names = {}
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    for example in examples:
        if "import torch" in example and not has_cuda_tensors():
            continue
        exec(example, names)
    assert names["result"].disparity.ndim == 2
    assert names["scores"]["d1"] < 10
    assert Path("cloud.ply").stat().st_size > 0


@pytest.mark.filterwarnings("ignore::vergence.Notice")
def test_the_ros_node_publishes_depth():
    example = re.search(r"```python\n(def depth_callback.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    names = {"vergence": vergence}
    exec(example[1], names)
    camera = np.array([[300.0, 0, 160], [0, 300, 60], [0, 0, 1]])
    shared = {
        "width": 320,
        "height": 120,
        "distortion_model": "plumb_bob",
        "k": camera,
        "d": np.zeros(5),
        "r": np.eye(3),
    }
    infos = [SimpleNamespace(**shared, p=np.c_[camera, [-300 * baseline, 0, 0]]) for baseline in (0, 0.1)]
    bridge = SimpleNamespace(imgmsg_to_cv2=lambda message, _: message.data, cv2_to_imgmsg=lambda *parts: parts)
    published = []
    on_images = names["depth_callback"](*infos, bridge, SimpleNamespace(publish=published.append))
    on_images(*(SimpleNamespace(data=np.dstack([view] * 3), header="now") for view in shifted_noise(12, (120, 320))))
    [(depth, encoding, header)] = published
    assert (depth.dtype, encoding, header) == (np.float32, "32FC1", "now")
    assert np.median(depth) == pytest.approx(300 * 0.1 / 12, rel=0.01)


def has_cuda_tensors():
    try:
        import torch
    except ImportError:
        return False
    return torch.cuda.is_available()
