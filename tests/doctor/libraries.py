"""What the tests of libraries and extensions build their machines from."""

import shlex
import shutil

from rig.linked import shared_object
from rig.torch_env import add_distribution, make_rocm, write

SYSTEM = "/usr/lib/x86_64-linux-gnu"


def radeon(desk, *torch, **options):
    desk.gpus("gfx1100")
    return desk.torch(*torch, **options)


def torch_library(desk, name, *needed, **options):
    return write(desk.python.torch / "lib" / name, shared_object(*needed, **options))


def link_torch(desk, *needed, **options):
    """Gives torch these needs, and leaves its GPU code as it is."""
    return torch_library(desk, "libtorch_global_deps.so", *needed, **options)


def add_glibc(desk, version="2.39"):
    desk.write(
        f"{SYSTEM}/libc.so.6", shared_object("ld-linux-x86-64.so.2", defines=["GLIBC_2.2.5", f"GLIBC_{version}"])
    )
    desk.write(f"{SYSTEM}/ld-linux-x86-64.so.2", shared_object())


def add_rocm(desk, version):
    """Gives its lib folder."""
    make_rocm(desk.root / f"opt/rocm-{version}", version, compilers=False)
    for name in ("libamdhip64.so", f"libamdhip64.so.{version.split('.')[0]}", "libhipblas.so.2"):
        desk.write(f"/opt/rocm-{version}/lib/{name}", shared_object())
    return f"/opt/rocm-{version}/lib"


def add_extension(desk, path, *needed, **options):
    add_distribution(desk.python.site, path.split("/")[0], "1.0")
    return write(desk.python.site / path, shared_object(*needed, **options))


def uninstall(desk, finding, package):
    """Does what the fix's one command says."""
    (command,) = finding["fix"]["commands"]
    assert shlex.split(command) == [str(desk.python.python), "-m", "pip", "uninstall", package.replace("_", "-")]
    shutil.rmtree(desk.python.site / package)
