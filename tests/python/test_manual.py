import re
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, SAMPLE, run_cli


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


def has_cuda_tensors():
    try:
        import torch
    except ImportError:
        return False
    return torch.cuda.is_available()
