"""Changes to the kernel's side of a Desk's machine."""

import os
import re
import shlex
import shutil
import subprocess

import pytest

import support

GIB = 1 << 30
KERNEL = "6.11.0-26-generic"
NODES = "sys/class/kfd/kfd/topology/nodes"
SECURE_BOOT = "/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"


def pci(bus=3):
    return f"sys/bus/pci/devices/0000:{bus:02x}:00.0"


def working(desk, *chips, **options):
    """GPUs, and a torch that has kernels for them."""
    desk.gpus(*chips, **options)
    desk.torch(targets=sorted({chip if isinstance(chip, str) else chip["chip"] for chip in chips}))


def set_kernel(desk, release):
    desk.write("/proc/sys/kernel/osrelease", f"{release}\n")


def bind(desk, driver, bus=3):
    folder = desk.root / pci(bus)
    uevent = re.sub(r"DRIVER=.*\n", "", (folder / "uevent").read_text())
    (folder / "uevent").write_text(f"DRIVER={driver}\n{uevent}" if driver else uevent)
    (folder / "driver").unlink(missing_ok=True)


def drop_node(desk, number=1):
    shutil.rmtree(desk.root / NODES / str(number))


def _set_aside(desk, paths):
    moves = [(desk.root / path, desk.folder / path.replace("/", "-")) for path in paths]
    for path, aside in moves:
        path.rename(aside)
    return lambda: [aside.rename(path) for path, aside in reversed(moves)]


def hide_node(desk, number=1):
    """Gives the function that brings it back."""
    return _set_aside(desk, [f"{NODES}/{number}"])


def unload_amdgpu(desk):
    """Gives the function that loads it again."""
    bind(desk, None)
    restore = _set_aside(desk, ["sys/module/amdgpu", "sys/class/kfd", "dev/kfd", "dev/dri"])
    return lambda: (restore(), bind(desk, "amdgpu"))


def boot_with(desk, options):
    desk.write("/etc/default/grub", f'GRUB_TIMEOUT=5\nGRUB_CMDLINE_LINUX="{options}"\n')
    reboot(desk)


def reboot(desk):
    """Gives the options that the boot loader's settings now hold."""
    options = re.search(r'LINUX="(.*)"', (desk.root / "etc/default/grub").read_text())[1].split()
    desk.write("/proc/cmdline", f"BOOT_IMAGE=/vmlinuz root=UUID=5e1f-77aa {' '.join(options)}\n")
    return options


def run_edits(desk, finding):
    """Runs the fix's `sed` commands on the machine's files."""
    for command in finding["fix"]["commands"]:
        if command.startswith("sudo sed "):
            *words, path = shlex.split(command)[1:]
            subprocess.run([*words, f"{desk.root}{path}"], check=True)


def forbid(desk, group, mode=0o660, nodes=("dev/kfd", "dev/dri/renderD128")):
    """Gives the nodes to another owner, and has the program obey their modes."""
    if os.geteuid() != 0:
        pytest.skip("only root can give a file to another owner")
    for node in nodes:
        os.chown(desk.root / node, 1, group)
        (desk.root / node).chmod(mode)
    log_in(desk)


def log_in(desk, *groups):
    desk.launcher = [
        *support.obeying_file_modes(),
        f"--groups={','.join(map(str, groups))}" if groups else "--clear-groups",
    ]


def add_nvidia(desk, driver, version=None, bus=9):
    desk.write(f"/{pci(bus)}/uevent", "PCI_CLASS=30000\nPCI_ID=10DE:2704\n")
    bind(desk, driver, bus)
    set_kernel(desk, KERNEL)
    if version:
        desk.write("/sys/module/nvidia/version", f"{version}\n")
