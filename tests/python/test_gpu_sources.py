import pytest

from tool_samples import SAMPLES

TORCH = """
from types import SimpleNamespace as S
version = S(hip="7.0")
card = S(name="AMD Radeon RX 6800", gcnArchName="gfx1030:xnack-", total_memory=2**34)
cuda = S(is_available=lambda: True, device_count=lambda: 1, get_device_properties=lambda index: card)
"""
LIST = "import gpuready\nresult = [[gpu.vendor, gpu.target, gpu.vram_total_bytes] for gpu in gpuready.gpus()]"


@pytest.mark.parametrize(
    ("source", "expected"),
    [(TORCH, [["amd", "gfx1030", 2**34]]), ("raise OSError('no libhsa')", [])],
    ids=["ok", "broken"],
)
def test_torch_is_the_last_source(gpuready, in_python, make_machine, tmp_path, source, expected):
    if gpuready.json("list")["gpus"]:
        pytest.skip("this machine has a GPU, so torch is not asked")
    (tmp_path / "torch.py").write_text(source)
    assert in_python(LIST, path=[tmp_path])[0] == expected
    assert in_python(LIST, make_machine(), path=[tmp_path])[0] == []


def test_plan_and_gpus_read_a_saved_output(in_python, tmp_path):
    file = str(tmp_path / "report.txt")
    (tmp_path / "report.txt").write_text(SAMPLES["collect-env"].text)
    code = f"""
        import gpuready
        plan = gpuready.plan(from_file={file!r})
        result = [plan.os, plan.python_version[:4], gpuready.gpus(from_file={file!r})[0].target]
    """
    assert in_python(code)[0] == ["windows", "3.11", "sm_86"]
