from doctor.scenario import HOME, scenario
from doctor.setups import adapters, gcc, msvc, words_of
from rig.torch_env import add_distribution, make_rocm, write, write_program


@scenario("compile-needs-msvc", "info", report="unslothai/unsloth#7704")
def triton_without_msvc(desk):
    environment = desk.torch(targets=["gfx1100"], layout="therock", rocm="7.1.1", windows=True)
    add_distribution(environment.site, "triton-windows", "3.5.1")
    adapters(desk, "windows", "RX 7900")
    assert "VCTools" in (yield)["fix"]["commands"][0]
    msvc(desk)


@scenario("cxx-headers-missing", "warning", report="ROCm/legacy-rocm-build#1889")
def a_newer_gcc_without_its_cxx_library(desk):
    desk.gpus("gfx1030")
    desk.torch("2.0.0.dev20230105", rocm="5.3")
    gcc(desk, 9)
    gcc(desk, 11)
    gcc(desk, 12, headers=False)
    assert (yield)["fix"]["commands"] == ["sudo apt-get install libstdc++-12-dev"]
    gcc(desk, 12)


@scenario("msvc-headers-missing", "info")
def miopen_without_msvc(desk):
    """As in ROCm/legacy-rocm-build#6150, but with MIOpen's search off: that risk would be listed first."""
    desk.variables["MIOPEN_FIND_MODE"] = "FAST"
    desk.torch("2.13.0", targets=["gfx1151"], layout="therock", rocm="10.0.0", windows=True)
    adapters(desk, "windows", "8060S")
    assert words_of((yield))[:2] == ["winget", "install"]
    msvc(desk, sdk=False)


@scenario("rocm-home-lacks-headers", "info", report="ROCm/TheRock#1894")
def nothing_points_at_the_development_package(desk):
    desk.gpus("gfx1151")
    environment = desk.torch(targets=["gfx1151"], layout="therock", family="gfx1151", rocm="7.9.0")
    add_distribution(environment.site, "rocm-sdk-devel", "7.9.0")
    root = environment.site / "_rocm_sdk_devel"
    write(root / "include/thrust/complex.h")
    desk.run_fix((yield))
    assert desk.variables["ROCM_HOME"] == desk.variables["ROCM_PATH"] == str(root)


@scenario("rocm-home-lacks-headers", "info", report="pytorch/pytorch#180723")
def hipcc_is_the_environments_wrapper(desk):
    desk.gpus("gfx1100")
    environment = desk.torch("2.11.0", targets=["gfx1100"], layout="therock", rocm="7.13.0")
    write(environment.site / "_rocm_sdk_core/include/hip/hip_runtime.h")
    desk.variables["PATH"] = write_program(environment.folder / "bin/hipcc").parent
    finding = yield
    assert f"torch takes `{environment.folder}`" in finding["evidence"][1]
    desk.run_fix(finding)
    assert desk.variables["ROCM_HOME"] == str(environment.site / "_rocm_sdk_core")


@scenario("rocm-home-lacks-headers", "info")
def a_variable_outlived_its_rocm(desk):
    desk.gpus("gfx1100")
    desk.torch()
    make_rocm(desk.root / "opt/rocm")
    desk.variables["ROCM_PATH"] = "/opt/rocm-5.7.1"
    desk.write(f"{HOME}/.bashrc", "export ROCM_PATH=/opt/rocm-5.7.1\n")
    desk.run_fix((yield))
    assert desk.variables["ROCM_PATH"] == "/opt/rocm"


@scenario("toolchain-mismatch", "info")
def hipcc_of_a_newer_rocm(desk):
    desk.gpus("gfx1100")
    desk.torch()
    make_rocm(desk.root / "opt/rocm", "7.2.0")
    make_rocm(desk.root / "opt/rocm-6.4.1")
    desk.run_fix((yield))
    assert desk.variables["ROCM_PATH"] == "/opt/rocm-6.4.1"


@scenario("no-build-targets", "info", report="huggingface/kernel-builder#142")
def a_build_machine_without_a_gpu(desk):
    make_rocm(desk.root / "nix/store/rocm")
    desk.variables["PATH"] = "/nix/store/rocm/bin"
    desk.run_fix((yield))


@scenario("rocminfo-missing", "info", report="bitsandbytes-foundation/bitsandbytes#1444")
def bitsandbytes_in_a_slim_image(desk):
    desk.gpus("gfx942")
    add_distribution(desk.torch("2.4.0", targets=["gfx942"], rocm="6.1").site, "bitsandbytes", "0.44.1")
    desk.variables["PATH"] = "/usr/bin"
    assert (yield)["fix"]["commands"] == ["sudo apt-get install rocminfo"]
    desk.write("/usr/bin/rocminfo")


@scenario("rocminfo-missing", "info")
def rocminfo_off_the_path(desk):
    desk.gpus("gfx1100")
    add_distribution(desk.torch().site, "bitsandbytes", "0.46.0")
    write_program(make_rocm(desk.root / "opt/rocm") / "bin/rocminfo")
    desk.variables["PATH"] = "/usr/bin"
    desk.run_fix((yield))
    assert desk.variables["PATH"] == "/usr/bin:/opt/rocm/bin"
