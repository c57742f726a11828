"""Puts memory use, and the processes behind it, on a machine from mktree."""

KFD = "sys/class/kfd/kfd"


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{text}\n")


def set_used(machine, bus, pool, used):
    _write(machine / f"sys/bus/pci/devices/0000:{bus:02x}:00.0/mem_info_{pool}_used", used)


def set_bank(machine, node, size):
    _write(machine / KFD / f"topology/nodes/{node}/mem_banks/0/properties", f"heap_type 1\nsize_in_bytes {size}")


def add_compute(machine, pid, node, size, name="python"):
    gpu_id = (machine / KFD / f"topology/nodes/{node}/gpu_id").read_text().strip()
    _write(machine / KFD / f"proc/{pid}/vram_{gpu_id}", size)
    _write(machine / f"proc/{pid}/comm", name)


def add_descriptor(machine, pid, number, target, info=""):
    _write(machine / f"proc/{pid}/fdinfo/{number}", f"pos:\t0\nflags:\t02100002\n{info}")
    (machine / f"proc/{pid}/fd").mkdir(exist_ok=True)
    (machine / f"proc/{pid}/fd/{number}").symlink_to(target)


def add_client(machine, pid, number, client, sizes, name="python", bus=3):
    """`sizes` is fdinfo's own text, such as "drm-memory-vram:\t2048 KiB"."""
    info = f"drm-driver:\tamdgpu\ndrm-client-id:\t{client}\ndrm-pdev:\t0000:{bus:02x}:00.0\n{sizes}"
    add_descriptor(machine, pid, number, "/dev/dri/renderD128", info)
    _write(machine / f"proc/{pid}/comm", name)
