import subprocess
import sys

import pytest

import support

pytest.importorskip("tomllib", reason="scripts/update_products.py needs Python 3.11")
AMDGPU_IDS = "1.0.0\n73DF,\tC1,\tAMD Radeon RX 6700 XT\n0001,\t00,\tAMD Radeon Unknown\n"
PCI_IDS = """#\tVersion: 2026.01.01
1002  AMD
\t744c  Navi 31 [Radeon RX 7900 XTX]
10de  NVIDIA Corporation
\t2684  AD102 [GeForce RTX 4090]
8086  Intel Corporation
\t56a0  DG2 [Arc A770]
"""


def test_it_names_the_known_ids(gpuready, tmp_path):
    (tmp_path / "amdgpu.ids").write_text(AMDGPU_IDS)
    (tmp_path / "pci.ids").write_text(PCI_IDS)
    arguments = ["amdgpu.ids", "pci.ids", "--libdrm-version", "2.4", "--output", "products.toml"]
    subprocess.run([sys.executable, support.ROOT / "scripts/update_products.py", *arguments], cwd=tmp_path, check=True)
    for pci_id, name in {"1002:73df": "AMD Radeon RX 6700 XT", "10de:2684": "NVIDIA GeForce RTX 4090"}.items():
        assert gpuready.json("plan", "--catalog", tmp_path, "--gpu", pci_id)["gpus"][0]["name"] == name
    assert "Unknown" not in (tmp_path / "products.toml").read_text()
