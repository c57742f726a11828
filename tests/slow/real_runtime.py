"""AMD's runtime from conda-forge, ready to run on simulated machines."""

import functools
import os
import platform
import subprocess
import sys

import pytest

from rig import observe
from slow import downloads
from support import require_program

VERSIONS = ("6.0.2", "6.1.0", "6.3.3")
SEED = os.environ.get("GPUREADY_TEST_SEED", "1")


def sample_size(usual):
    return int(os.environ.get("GPUREADY_TEST_MACHINES", usual))


def prefix_of(version):
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        pytest.skip("AMD's runtime is built for x86-64 Linux only")
    return downloads.conda_environment(f"rocr-runtime={version}", f"hip-runtime-amd={version}")


@functools.cache
def _built_rig(folder):
    prefix = prefix_of(VERSIONS[-1])
    require_program("cc")
    require_program("unshare")
    subprocess.run([observe.HERE / "build", prefix, folder], check=True)
    return folder


def ask(tmp_path_factory, version, machine, environments, launcher=()):
    """What HIP shows under each environment: see observe.observe."""
    rig = _built_rig(tmp_path_factory.getbasetemp() / "rig")
    return observe.observe(machine, environments, prefix_of(version), rig, launcher)
