"""The package installs outside the checkout. Build tools come from the configured package index; nothing else does."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from rig import torch_env
from slow import downloads
from support import ROOT, require_program

ACTIVATE = "import gpuready, os; gpuready.activate(); print(os.environ['HSA_OVERRIDE_GFX_VERSION'], gpuready.__file__)"


class Workshop:
    """A copy of the source, as a git repository, and the installers."""

    def __init__(self, folder):
        self.folder, self.source = folder, folder / "source"
        self.uv = downloads.conda_environment("uv") / "bin/uv"
        (folder / "tmp").mkdir()
        foreign = ("PYTHON", "GPUREADY_", "VIRTUAL_ENV", "CONDA_", "GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE")
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        # With every build in `build` of a source under one base, ccache sees the same commands each time.
        self.variables.update(
            CMAKE_CXX_COMPILER_LAUNCHER=require_program("ccache"),
            CCACHE_BASEDIR=str(folder),
            CCACHE_NOHASHDIR="1",
            SKBUILD_BUILD_DIR="build",
            CMAKE_BUILD_PARALLEL_LEVEL=str(len(os.sched_getaffinity(0))),
            TMPDIR=str(folder / "tmp"),
            UV_CACHE_DIR=str(folder / "uv"),
            UV_PYTHON_DOWNLOADS="never",
            PIP_CACHE_DIR=str(folder / "pip"),
        )
        self.variables.setdefault("CXX", "c++")  # CMake's own choice, so that what scripts/build compiled counts too.
        self._copy_source()
        # uv does not read pip's settings.
        settings = self.run(sys.executable, "-m", "pip", "config", "list").splitlines()
        for index in (line.partition("=")[2].strip("'") for line in settings if ".index-url=" in line):
            self.variables.setdefault("UV_DEFAULT_INDEX", index)

    def run(self, *command):
        done = subprocess.run(command, cwd=self.folder, env=self.variables, capture_output=True, text=True)
        assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
        return done.stdout

    def _copy_source(self):
        git = require_program("git")
        names = self.run(git, "-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        for name in filter(lambda name: (ROOT / name).is_file(), names.split("\0")):
            (self.source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.source / name)
        author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        for step in (["init"], ["add", "."], [*author, "commit", "-m", "Source"]):
            self.run(git, "-C", self.source, *step)

    def make_venv(self, folder, python=sys.executable):
        self.run(python, "-m", "venv", "--without-pip", folder)
        return folder / "bin/python"

    def install(self, installer, python, *arguments):
        if installer == "uv":
            self.run(self.uv, "pip", "install", "--python", python, *arguments)
        else:
            self.run(python39(), "-m", "pip", "--python", python, "install", *arguments)


def python39():
    """Its pip drives every install, as older ones lack `--python`."""
    return downloads.conda_environment("python=3.9", "pip") / "bin/python"


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    return Workshop(tmp_path_factory.mktemp("packaging"))


@pytest.fixture(scope="module")
def packages(workshop):
    dist = workshop.folder / "dist"
    workshop.run(workshop.uv, "build", "--python", sys.executable, "--out-dir", dist, workshop.source)
    (wheel,), (sdist,) = dist.glob("*.whl"), dist.glob("*.tar.gz")
    return {"wheel": wheel, "sdist": sdist, "git": f"git+{workshop.source.as_uri()}"}


def use(*command, **variables):
    variables = {name: str(value) for name, value in variables.items()}
    done = subprocess.run(command, cwd="/", env=variables, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_one_wheel_serves_every_python(packages):
    _, version, python, abi, platform = packages["wheel"].stem.split("-")
    assert (python, abi) == ("py3", "none")
    assert platform != "any"
    with zipfile.ZipFile(packages["wheel"]) as wheel:
        metadata = wheel.read(f"gpuready-{version}.dist-info/METADATA").decode()
        others = {name for name in wheel.namelist() if not name.endswith((".py", "/")) and ".dist-info/" not in name}
    assert others == {"gpuready/libgpuready.so", "gpuready/py.typed", f"gpuready-{version}.data/scripts/gpuready"}
    assert all("extra ==" in line for line in metadata.splitlines() if line.startswith("Requires-Dist"))


@pytest.mark.parametrize("installer", ["pip", "uv"])
@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_it_installs_and_runs(workshop, packages, make_machine, tmp_path, kind, installer):
    oldest = (kind, installer) in [("sdist", "pip"), ("wheel", "uv")]
    python = workshop.make_venv(tmp_path, python39() if oldest else sys.executable)
    workshop.install(installer, python, packages[kind])
    (site,) = tmp_path.glob("lib/python3.9/site-packages" if oldest else "lib/*/site-packages")
    variables = {"PATH": python.parent, "GPUREADY_SYSROOT": make_machine("gfx1031")}

    assert (python.parent / "gpuready").read_bytes().startswith(b"\x7fELF")
    assert use("gpuready", "--version", **variables).split()[1] == packages["wheel"].name.split("-")[1]
    plan = use("gpuready", "plan", "--json", **variables)
    assert json.loads(plan)["backend"] == "rocm"
    assert use(python, "-m", "gpuready", "plan", "--json", **variables) == plan
    torch_env.install_torch(site, targets=["gfx1030"])
    assert use(python, "-W", "error", "-c", ACTIVATE, **variables) == f"10.3.0 {site}/gpuready/__init__.py\n"


@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_python_finds_the_program_after_a_target_install(workshop, packages, tmp_path, installer):
    workshop.install(installer, python39(), "--target", tmp_path, packages["wheel"])
    assert use(python39(), "-m", "gpuready", "--version", PYTHONPATH=tmp_path).startswith("gpuready ")


def test_python_finds_the_program_after_a_user_install(packages, tmp_path):
    options = ["--quiet", "--user", "--no-index", "--no-warn-script-location", "--root-user-action=ignore"]
    use(python39(), "-m", "pip", "--disable-pip-version-check", "install", *options, packages["wheel"], HOME=tmp_path)
    assert use(python39(), "-m", "gpuready", "--version", HOME=tmp_path).startswith("gpuready ")


def test_an_enabled_python_outlives_the_package(workshop, packages, make_machine, tmp_path):
    python = workshop.make_venv(tmp_path, python39())
    workshop.install("uv", python, packages["wheel"])
    torch_env.install_torch(tmp_path / "lib/python3.9/site-packages", targets=["gfx1030"])
    use(python.parent / "gpuready", "enable", "--python", python)
    show = [python, "-W", "error", "-c", "import os; print(os.environ.get('HSA_OVERRIDE_GFX_VERSION'))"]
    machine = make_machine("gfx1031")
    assert use(*show, GPUREADY_SYSROOT=machine) == "10.3.0\n"
    workshop.run(workshop.uv, "pip", "uninstall", "--python", python, "gpuready")
    assert use(*show, GPUREADY_SYSROOT=machine) == "None\n"
