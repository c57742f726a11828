"""Machines that look like a fault of the driver, access, the bus or memory, and have none."""

import random

import pytest

import support
from doctor import linux
from doctor.linux import GIB

AREAS = ("driver", "access", "platform", "memory")


def found(desk):
    return [(each["id"], each["severity"]) for each in desk.doctor()["findings"] if each["area"] in AREAS]


@pytest.mark.parametrize("name", support.each_captured_machine())
def test_real_machines_have_no_such_fault(desk, captured_machine, name):
    desk.root = captured_machine(name)
    assert [each for each in found(desk) if each[1] != "info"] == []


def test_nodes_that_open_need_no_group(desk):
    linux.working(desk, "gfx1100")
    desk.write("/etc/group", "render:x:993:\nvideo:x:44:\n")
    linux.forbid(desk, 993, mode=0o666)
    assert found(desk) == []


def test_settings_that_did_not_stop_the_driver_are_no_fault(desk):
    linux.working(desk, "gfx1201")
    linux.set_kernel(desk, "6.8.0-51-generic")
    linux.boot_with(desk, "nomodeset modprobe.blacklist=amdgpu")
    desk.write("/etc/modprobe.d/amdgpu.conf", "blacklist amdgpu\n")
    desk.write(linux.SECURE_BOOT, b"\6\0\0\0\1")
    assert found(desk) == []


def test_lines_that_modprobe_does_not_obey_are_not_blamed(desk):
    linux.working(desk, "gfx1100")
    linux.unload_amdgpu(desk)
    linux.boot_with(desk, "modprobe.blacklist=amdgpu_xcp amdgpu.modeset=0 amdgpu.modeset=1 -- nomodeset")
    desk.write("/etc/modprobe.d/old.conf.bak", "blacklist amdgpu\n")
    desk.write("/etc/modprobe.d/gpu.conf", "# blacklist amdgpu\nblacklist radeon\n")
    desk.write("/usr/lib/modprobe.d/gpu.conf", "blacklist amdgpu\n")
    assert found(desk) == [("driver-not-loaded", "error")]


@pytest.mark.parametrize("access", ["absent", "blocked"])
def test_a_container_or_job_may_have_only_some_gpus(desk, access):
    linux.working(desk, "gfx90a", "gfx90a")
    desk.write("/.dockerenv")
    desk.replayed(lambda machine: machine["hardware"]["kfd_nodes"][1].update(render_access=access))
    assert found(desk) == []


def test_a_slurm_job_with_no_gpu_is_told_to_ask_for_one(desk):
    linux.working(desk, "gfx90a")
    desk.variables["SLURM_JOB_ID"] = "7"
    desk.replayed(lambda machine: machine["hardware"]["kfd_nodes"][1].update(render_access="blocked"))
    assert desk.doctor()["findings"][0]["fix"]["commands"] == ["srun --gpus=1 --pty bash"]


def test_a_second_card_may_be_lent_to_a_vm(desk):
    linux.working(desk, "gfx1100", "gfx1030")
    linux.bind(desk, "vfio-pci", 4)
    linux.drop_node(desk, 2)
    assert found(desk) == [("gpu-bound-to-vfio", "info")]


def test_an_apu_beside_a_working_nvidia_card_is_only_mentioned(desk):
    desk.gpus("gfx1103", kfd="denied")
    linux.add_nvidia(desk, "nvidia", "550.54.14")
    desk.torch("2.9.1", "cuda")
    desk.variables["PYTORCH_CUDA_ALLOC_CONF"] = "expandable_segments:True"
    assert found(desk) == [("device-forbidden", "info")]


def test_a_container_on_a_machine_with_no_gpu_is_healthy(desk):
    desk.write("/.dockerenv")
    desk.write("/dev/kfd")
    desk.torch("2.9.1", "cpu")
    assert found(desk) == []


@pytest.mark.parametrize(("domain", "count"), [("identity", 0), ("DMA-FQ", 1)])
def test_the_iommus_own_mode_decides(desk, domain, count):
    linux.working(desk, "gfx90a", "gfx90a")
    linux.boot_with(desk, "quiet")
    desk.write("/sys/class/iommu/ivhd0/uevent")
    desk.write(f"/{linux.pci()}/iommu_group/type", f"{domain}\n")
    assert found(desk) == [("iommu-not-passthrough", "info")] * count


def test_asking_for_more_shared_memory_than_there_is_gets_all_of_it(desk):
    linux.working(desk, {"chip": "gfx1151", "gtt": 64 * GIB})
    linux.boot_with(desk, "amdgpu.gttsize=131072 ttm.pages_limit=33554432")
    desk.write("/sys/module/ttm/parameters/pages_limit", "33554432\n")
    assert found(desk) == []


def test_a_capture_holds_no_disk_host_or_personal_group(desk):
    linux.working(desk, "gfx1100")
    linux.boot_with(desk, "iommu=pt nfsroot=fileserver:/srv")
    desk.write("/etc/passwd", "marlow:x:1234:1234::/:/bin/sh\n")
    desk.write("/etc/group", "marlow:x:1234:\n")
    linux.forbid(desk, 1234)
    capture = desk.run("capture", "-o", "-").stdout
    assert "iommu=pt" in capture
    assert not any(word in capture for word in ("5e1f-77aa", "fileserver", "marlow"))
    assert desk.doctor()["findings"][0]["fix"]["commands"] == ['sudo usermod -aG 1234 "$USER"']


def test_a_capture_without_the_kernels_state_says_what_was_not_checked(desk):
    linux.working(desk, "gfx1100")
    desk.replayed(lambda machine: machine.pop("kernel_state"))
    assert {"secure-boot", "device-forbidden"} <= {each["id"] for each in desk.doctor()["unchecked"]}


def test_a_blacklist_is_found_on_its_line_among_any_others(desk):
    linux.working(desk, "gfx1100")
    linux.unload_amdgpu(desk)
    words = ["options", "install", "alias", "amdgpu", "ttm", "=", "pages_limit=", "#", '"', "\t", "é", "\x1b"]
    chance = random.Random(1)
    for _ in range(20):
        lines = [" ".join(chance.choices(words, k=chance.randrange(5))) for _ in range(30)]
        at = chance.randrange(len(lines))
        lines[at] = "blacklist amdgpu"
        text = chance.choice(["\n", "\r\n"]).join(lines)
        desk.write("/run/modprobe.d/a.conf", text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"])))
        evidence = desk.doctor()["findings"][0]["evidence"]
        assert evidence[1:] == [f"/run/modprobe.d/a.conf:{at + 1} has `blacklist amdgpu`"]
