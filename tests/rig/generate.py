"""Random machines, and the variables that people, schedulers and typing mistakes set on them."""

from rig import mktree

ROCR, HIP, CUDA = "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"
OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"

# Chips before Vega are left out: naming one may crash the runtime, which is warned of and not predicted.
TARGETS = "9.0.0 9.0.6 9.0.10 9.4.2 9.4.0 10.1.0 10.3.0 10.3.1 11.0.0 11.0.2 11.5.0 11.5.1 11.5.2 12.0.0 12.0.1"
ODD_TARGETS = "0.0.0 11.0.9 63.0.0 9.5.0 10.3.16 1.16.0 0.0.1 64.0.0 10.256.0 10.3 10.3.0.1 10..0 gfx1030 9.0.a 10,3,0"
ODD_NUMBERS = "+{} 0{} 0x{:x} 0X{:X} 0{:o} -{} {}x {}.0 '{}' \"{}\" [{}] 0b{:b} +0x{:x} {};0"
ODD_ENTRIES = ["", " ", "all", "none", "-1", "-0", "0x", "+", '"', '""', "é", "G", "GPU", "GPU-", "GPU-X", "GPU-XX"]


def _gpu(random, bus):
    gpu = {"chip": random.choice(sorted(mktree.CHIPS)), "bus": bus}
    # Some ids are missing, some equal, and many share a prefix or start with a zero.
    prefix = random.choice([0x5A1, 0x5AB, 0x00D, 0xE3A])
    gpu["unique_id"] = random.choices([prefix << 52 | random.getrandbits(52), prefix << 52, 0], [6, 1, 2])[0]
    gpu["render"] = random.choices(["ok", "absent", "denied"], [50, 5, 1])[0]
    if gpu["chip"] == "gfx942":
        gpu["partitions"] = random.choice([1, 2, 4, 8])
    if random.random() < 0.1:
        gpu["domain"] = random.choice([1, 0x10])
    if random.random() < 0.1:
        gpu["device"] = random.choice([0x73BF, 0x73DF, 0x744C, 0x7FFF])  # a PCI id that belies the driver
    return gpu


def machine(random):
    """Arguments of mktree.make_tree."""
    gpus = [_gpu(random, bus) for bus in random.sample(range(1, 256), random.randint(1, 6))]
    if random.random() < 0.2:
        gpus[-1].update(chip="gfx942", partitions=random.choice([2, 8]))
    kfd = random.choices(["ok", "absent", "denied"], [60, 1, 1])[0]
    return {"gpus": gpus, "cpu_nodes": random.choice([1, 1, 2]), "kfd": kfd}


def device_count(spec):
    return sum(gpu.get("partitions", 1) for gpu in spec["gpus"])


def _padded(random, text):
    return random.choice([" {}", "{} ", "\t{}", "{}\n", " {} ", "{}\r"]).format(text)


def _uuid(random, spec):
    whole = f"GPU-{random.choice(spec['gpus'])['unique_id']:016x}"
    text = random.choice([whole, whole, whole[: random.randint(5, 19)]])
    return random.choices([text, text.upper(), text.lower(), text[4:], text + "0", "x" + text], [12, 2, 1, 1, 1, 1])[0]


def _entry(random, spec):
    index = random.randrange(device_count(spec) + (random.random() < 0.2))
    spellings = [
        (60, str(index)),
        (20, _uuid(random, spec)),
        (8, random.choice(ODD_NUMBERS.split()).format(index)),
        (2, str(random.choice([1 << 31, 1 << 32, -(1 << 32), 1 << 63, 1 << 64, -(1 << 64)]) + index)),
        (4, random.choice(ODD_ENTRIES)),
    ]
    weights, texts = zip(*spellings)
    text = random.choices(texts, weights)[0]
    return _padded(random, text) if random.random() < 0.06 else text


def device_list(random, spec):
    text = ",".join(_entry(random, spec) for _ in range(random.choices(range(8), [1, 6, 8, 8, 4, 2, 1, 1])[0]))
    odd = random.choice(["{},", '"{}"', ' "{}" ', '"{}', '{}"', '"{}",0', "{},,", '" {}"', '\t"{}"'])
    return odd.format(text) if random.random() < 0.15 else text


def _override(random):
    if random.random() < 0.12:
        return random.choice([*ODD_TARGETS.split(), ""])
    parts = random.choice(TARGETS.split()).split(".")
    if random.random() < 0.2:
        at = random.randrange(3)
        odd = ["+" + parts[at], "0" + parts[at], "-" + parts[at], _padded(random, parts[at])]
        parts[at] = random.choice([*odd, str(int(parts[at]) + random.choice([1 << 32, 1 << 64]))])
    return ".".join(parts)


def variables(random, spec):
    chances = {ROCR: 0.5, HIP: 0.45, CUDA: 0.25, "GPU_DEVICE_ORDINAL": 0.1}
    chosen = {name: device_list(random, spec) for name, chance in chances.items() if random.random() < chance}
    if random.random() < 0.2:
        chosen[OVERRIDE] = _override(random)
    while random.random() < 0.3:
        node = random.randrange(spec["cpu_nodes"] + device_count(spec) + 1)
        chosen[f"{OVERRIDE}_{'0' if random.random() < 0.05 else ''}{node}"] = _override(random)
    return chosen
