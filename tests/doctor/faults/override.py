from doctor.scenario import HOME, on_windows, scenario

OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"


@scenario("override-missing", report="AshleyYakeley/stable-diffusion-rocm#4")
def navi_22_with_a_wheel_for_navi_21(desk):
    desk.gpus("gfx1031")
    desk.torch()
    finding = yield
    assert finding["fix"]["commands"] == [f"export {OVERRIDE}=10.3.0"]
    desk.run_fix(finding)


@scenario("override-missing", report="invoke-ai/InvokeAI#3967")
def a_fish_variable_that_is_not_exported(desk):
    desk.gpus("gfx1032")
    desk.torch("2.2.1", rocm="5.7")
    desk.write(f"{HOME}/.config/fish/fish_variables", f"# VERSION: 3.0\nSETUVAR {OVERRIDE}:10\\x2e3\\x2e0\n")
    desk.variables["SHELL"] = "/usr/bin/fish"
    finding = yield
    assert f"{HOME}/.config/fish/fish_variables:2 sets it without exporting it" in finding["evidence"][1]
    assert finding["fix"]["commands"] == [f"set -gx {OVERRIDE} 10.3.0"]
    desk.variables[OVERRIDE] = "10.3.0"


@scenario("override-missing", report="ROCm/legacy-rocm-build#2536")
def an_editor_that_does_not_read_bashrc(desk):
    desk.gpus("gfx1031")
    desk.torch()
    desk.write(f"{HOME}/.bashrc", f"alias ll='ls -l'\n\nexport {OVERRIDE}=10.3.0\n")
    finding = yield
    assert finding["evidence"][1].startswith(f"{HOME}/.bashrc:3 sets it, but this process was not started from")
    desk.run_fix(finding)


@scenario("override-missing", "warning")
def a_second_card_that_needs_its_own_override(desk):
    desk.gpus("gfx1100", "gfx1032")
    desk.torch()
    finding = yield
    assert finding["fix"]["commands"] == [f"export {OVERRIDE}_2=10.3.0"]
    desk.run_fix(finding)


@scenario("override-wrong-family", report="ollama/ollama#8851")
def rdna3_named_on_rdna2(desk):
    desk.gpus("gfx1031")
    desk.torch()
    profile = desk.write(f"{HOME}/.profile", f"umask 022\nexport {OVERRIDE}=11.0.0\n")
    desk.variables.update({OVERRIDE: "11.0.0", "HIP_VISIBLE_DEVICES": "0"})
    finding = yield
    desk.run_fix(finding)
    assert desk.variables[OVERRIDE] == "10.3.0"
    assert profile.read_text() == f"umask 022\n# export {OVERRIDE}=11.0.0\n"


@scenario("override-wrong-family", report="unslothai/unsloth#8480")
def a_work_around_that_hid_strix_halo_from_the_installer(desk):
    desk.gpus({"chip": "gfx1151", "vram": 96 << 30})
    desk.torch(rocm="6.3")
    desk.variables[OVERRIDE] = "11.0.0"
    finding = yield
    assert finding["fix"]["commands"][0] == f"unset {OVERRIDE}"
    assert finding["fix"]["commands"][1].startswith("gpuready install")
    del desk.variables[OVERRIDE]
    desk.torch(targets=["gfx1151"], rocm="7.2")


@scenario("override-disputed", "info", report="AUTOMATIC1111/stable-diffusion-webui#9283")
def rdna1_on_rdna2_kernels(desk):
    desk.gpus("gfx1010")
    desk.torch("2.0.0", rocm="5.4.2")
    desk.variables[OVERRIDE] = "10.3.0"
    finding = yield
    assert finding["fix"]["commands"][1].startswith("gpuready install")
    del desk.variables[OVERRIDE]
    desk.torch(targets=["gfx1010"], rocm="7.1")


@scenario("override-stale")
def an_override_that_hides_the_only_kernels(desk):
    desk.gpus("gfx1031")
    desk.torch(targets=["gfx1031"])
    desk.variables[OVERRIDE] = "10.3.0"
    desk.run_fix((yield))


@scenario("override-stale", "info")
def an_override_that_works_and_is_no_longer_needed(desk):
    desk.gpus("gfx1031")
    desk.torch(targets=["gfx1030", "gfx1031"])
    desk.variables[OVERRIDE] = "10.3.0"
    desk.run_fix((yield))


@scenario("override-malformed", report="ROCm/ROCR-Runtime#354")
def an_empty_override(desk):
    desk.gpus("gfx1201", "gfx1201")
    desk.variables[OVERRIDE] = ""
    finding = yield
    assert finding["fix"]["commands"] == [f"unset {OVERRIDE}"]
    desk.run_fix(finding)


@scenario("override-malformed")
def a_target_written_as_the_override(desk):
    desk.gpus("gfx1031")
    desk.torch()
    desk.variables[OVERRIDE] = "gfx1030"
    desk.run_fix((yield))
    assert desk.variables[OVERRIDE] == "10.3.0"


@scenario("override-two-families", report="ROCm/legacy-rocm-build#5069")
def one_override_for_rdna4_and_rdna2(desk):
    desk.gpus({"chip": "gfx1201", "target": 120000, "device": 0x7590}, "gfx1032")
    desk.torch(targets=["gfx1030", "gfx1200"])
    desk.variables[OVERRIDE] = "10.3.0"
    desk.run_fix((yield))
    assert (desk.variables.get(OVERRIDE), desk.variables[f"{OVERRIDE}_2"]) == (None, "10.3.0")


@scenario("override-ignored", report="ROCm/TheRock#1719")
def an_override_on_windows(desk):
    desk.replayed(on_windows(("73df", "AMD Radeon RX 6700 XT")))
    desk.torch(rocm="7.9", layout="therock", family="gfx110X-all", windows=True)
    desk.variables[OVERRIDE] = "10.3.0"
    finding = yield
    assert finding["fix"]["commands"][0] == f"$env:{OVERRIDE} = $null"
    assert finding["fix"]["commands"][-1].startswith("gpuready install")
    del desk.variables[OVERRIDE]
    desk.torch("2.12.0", rocm="7.14.0", targets=["gfx1031"], layout="therock", windows=True)


@scenario("override-ignored")
def an_override_numbered_as_torch_numbers_devices(desk):
    desk.gpus("gfx1031")
    desk.torch()
    desk.variables[f"{OVERRIDE}_0"] = "10.3.0"
    finding = yield
    assert "override-missing" in [each["id"] for each in finding["consequences"]]
    desk.run_fix(finding)
