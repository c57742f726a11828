from doctor import linux
from doctor.scenario import scenario

DEVICES = "--device /dev/kfd --device /dev/dri"


@scenario("device-forbidden", report="unslothai/unsloth#10466")
def account_is_not_in_the_nodes_groups(desk):
    linux.working(desk, "gfx1151")
    desk.write("/etc/group", "video:x:44:\nrender:x:993:someone\n")
    linux.forbid(desk, 993, nodes=["dev/kfd"])
    linux.forbid(desk, 44, nodes=["dev/dri/renderD128"])
    finding = yield
    assert finding["fix"]["commands"] == ['sudo usermod -aG render,video "$USER"']
    linux.log_in(desk, 44, 993)


@scenario("device-forbidden")
def group_was_joined_after_the_login(desk):
    linux.working(desk, "gfx1100")
    desk.variables["USER"] = "quill"
    desk.write("/etc/group", "gpu:x:2001:other,quill\n")
    linux.forbid(desk, 2001)
    finding = yield
    assert finding["fix"]["commands"] == [] and "log out and in again" in finding["fix"]["text"]
    linux.log_in(desk, 2001)


@scenario("device-forbidden", report="ROCm/legacy-rocm-build#2838")
def kfd_admits_no_group(desk):
    desk.gpus("gfx90a", kfd="denied")
    finding = yield
    assert 'KERNEL=="kfd"' in "".join(finding["fix"]["commands"])
    (desk.root / "dev/kfd").chmod(0o660)
    desk.torch(targets=["gfx90a"])


@scenario("container-lacks-group", report="kyuz0/amd-strix-halo-vllm-toolboxes#6")
def containers_render_group_has_another_number(desk):
    linux.working(desk, "gfx1151")
    desk.write("/.dockerenv")
    desk.write("/etc/group", "render:x:109:root\n")
    linux.forbid(desk, 992)
    linux.log_in(desk, 109)
    finding = yield
    assert finding["fix"]["commands"] == [f"docker run {DEVICES} --group-add 992 IMAGE"]
    linux.log_in(desk, 109, 992)


@scenario("container-lacks-group")
def podman_drops_the_groups(desk):
    linux.working(desk, "gfx1100")
    desk.write("/run/.containerenv")
    linux.forbid(desk, 992)
    finding = yield
    assert finding["fix"]["commands"] == [f"podman run {DEVICES} --group-add keep-groups IMAGE"]
    linux.log_in(desk, 992)


@scenario("container-lacks-device")
def container_was_started_without_kfd(desk):
    linux.working(desk, "gfx1100", kfd="absent")
    desk.write("/.dockerenv")
    finding = yield
    assert finding["fix"]["commands"] == [f"docker run {DEVICES} IMAGE"]
    desk.write("/dev/kfd")


@scenario("container-lacks-device")
def pod_has_no_render_node(desk):
    linux.working(desk, {"chip": "gfx1100", "render": "absent"})
    desk.write("/proc/1/cgroup", "0::/kubepods/besteffort/pod1\n")
    finding = yield
    assert "amd.com/gpu" in finding["fix"]["text"]
    desk.write("/dev/dri/renderD128")


@scenario("container-lacks-device")
def kfd_in_a_container_lists_no_gpu(desk):
    linux.working(desk, "gfx1100")
    desk.write("/.dockerenv")
    restore = linux.hide_node(desk)
    finding = yield
    assert "Docker Engine" in finding["fix"]["text"]
    restore()


@scenario("device-missing")
def host_has_no_kfd_node(desk):
    linux.working(desk, "gfx1100", kfd="absent")
    finding = yield
    assert finding["evidence"] == ["/dev/kfd: no such file"]
    desk.write("/dev/kfd")


def move_to_docker_engine(desk):
    desk.root = desk.folder / "engine"
    desk.gpus("gfx1100")
    desk.write("/.dockerenv")


@scenario("docker-desktop", report="vllm-project/vllm#7207")
def docker_desktop_on_linux(desk):
    desk.torch()
    desk.write("/.dockerenv")
    desk.write("/dev/kfd")
    linux.set_kernel(desk, "6.6.32-linuxkit")
    finding = yield
    assert "Docker Engine" in finding["fix"]["text"]
    move_to_docker_engine(desk)


@scenario("docker-desktop", report="ROCm/legacy-rocm-build#1893")
def rocm_image_under_docker_on_windows(desk):
    desk.torch()
    desk.write("/.dockerenv")
    linux.set_kernel(desk, "5.15.167.4-microsoft-standard-WSL2")
    finding = yield
    assert "--device /dev/dxg" in finding["fix"]["commands"][0]
    move_to_docker_engine(desk)
