from doctor.scenario import HOME, on_windows, scenario

ATTENTION = "TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL"


@scenario("miopen-search", "info", report="ROCm/MIOpen#3650")
def a_radeon_with_miopens_defaults(desk):
    desk.gpus("gfx1100")
    desk.torch(rocm="6.3")
    desk.run_fix((yield))


@scenario("miopen-search", "info", report="multimodal-art-projection/YuE#169")
def a_radeon_with_miopens_defaults_on_windows(desk):
    desk.replayed(on_windows(("744c", "AMD Radeon RX 7900 XTX")))
    desk.torch("2.11.0", targets=["gfx1100"], rocm="7.13.0", layout="therock", windows=True)
    desk.run_fix((yield))


@scenario("miopen-database", "info", report="ROCm/MIOpen#2214")
def a_home_on_a_network_file_system(desk):
    desk.gpus("gfx90a")
    desk.torch(targets=["gfx90a"])
    desk.write("/proc/mounts", "/dev/sda1 / ext4 rw 0 0\nfiler:/homes /home nfs4 rw,vers=4.2 0 0\n")
    desk.write(f"{HOME}/.profile")
    finding = yield
    assert finding["evidence"] == [f"{HOME}/.config/miopen is on nfs4", f"{HOME}/.cache/miopen is on nfs4"]
    desk.run_fix(finding)


@scenario("attention-off", "info", report="unslothai/unsloth#8821")
def attention_that_is_experimental_on_this_chip(desk):
    desk.replayed(on_windows(("7590", "AMD Radeon RX 9060 XT")))
    desk.torch("2.11.0", targets=["gfx1200"], rocm="7.13.0", layout="therock", windows=True)
    desk.run_fix((yield))
    assert desk.variables[ATTENTION] == "1"


@scenario("attention-off", "info")
def attention_turned_off(desk):
    desk.gpus("gfx1101")
    desk.torch(targets=["gfx1101"], aotriton="0.11.1")
    desk.variables[ATTENTION] = "0"
    desk.run_fix((yield))


@scenario("attention-faulty", "warning")
def attention_that_gives_nans(desk):
    desk.gpus("gfx1100")
    desk.torch(aotriton="0.11.0")
    desk.variables[ATTENTION] = "1"
    desk.run_fix((yield))
