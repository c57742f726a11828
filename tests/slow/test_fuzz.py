"""Each libFuzzer target in tests/fuzz, briefly, under ASan and UBSan. GPUREADY_FUZZ_SECONDS makes it longer."""

import os
import re
import shutil
import subprocess
import zipfile

import pytest

from explain.logs import VARIANTS
from gpu_binaries import bundle, compressed, elf, kpack, kpack_reference, library, pe, wheel
from rig.linked import dll, loader_cache, shared_object
from support import ROOT, require_program
from tool_samples import SAMPLES

SECONDS = int(os.environ.get("GPUREADY_FUZZ_SECONDS", "5"))
PLAIN = bundle("gfx1100", "gfx90a:xnack-")
PACKED = [compressed(PLAIN, version, method) for version in (1, 2, 3) for method in ("zstd", "zlib")]
REFERENCE = kpack_reference("../.kpack/blas_@GFXARCH@.kpack")
SEEDS = {
    "elf": [
        library("gfx1100"),
        elf({".hip_fatbin": PACKED[0]}, bits=32),
        elf({".rocm_kpack_ref": REFERENCE}),
        elf({}, machine=224, flags=0xE3F),
    ],
    "pe": [pe({".hip_fat": PLAIN}), pe({".kpackrf": REFERENCE})],
    "bundle": [PLAIN, *(one + bytes(9) + PLAIN for one in PACKED)],
    "kpack": [kpack("gfx1100", "gfx1101")],
    "kpack-reference": [REFERENCE],
    "imports": [
        shared_object("libc.so.6", soname="a.so", runpath="$ORIGIN", defines=["A_1"], wants={"libc.so.6": ["B_2"]}),
        dll("KERNEL32.dll", "c10.dll"),
    ],
    "loader-cache": [loader_cache({"libz.so.1": "/lib/libz.so.1"})],
    "zip": [wheel({"a.so": library("gfx942"), "b": PLAIN}, how) for how in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)],
    "tool-output": [sample.text.encode() for sample in SAMPLES.values()],
    "log": [
        b"{hip|cuda} error*device**x$\n" + save(["HIP error: no device, " * 4 + "x"]) for save in VARIANTS.values()
    ],
    "file-name": [b"Kernels.so-000-gfx90a-xnack-.hsaco", b"TensileLibrary_lazy_gfx10-3-generic.dat.zlib"],
}


@pytest.fixture(scope="module")
def fuzzer():
    build = ROOT / "build/fuzz"
    options = [f"-DCMAKE_CXX_COMPILER={require_program('clang++')}"]
    if shutil.which("ccache"):
        options.append("-DCMAKE_CXX_COMPILER_LAUNCHER=ccache")
    subprocess.run([require_program("cmake"), "-S", ROOT / "tests/fuzz", "-B", build, *options], check=True)
    subprocess.run(["cmake", "--build", build, "--parallel", "2"], check=True)
    return build / "fuzz"


def test_every_parser_has_seeds(fuzzer):
    listing = subprocess.run([fuzzer, "-runs=1"], env={}, capture_output=True, text=True)
    assert sorted(listing.stdout.split()) == sorted(SEEDS)


@pytest.mark.parametrize("parser", SEEDS)
def test_parser_survives(fuzzer, tmp_path, parser):
    for index, seed in enumerate(SEEDS[parser]):
        (tmp_path / f"seed-{index}").write_bytes(seed)
    limits = [f"-max_total_time={SECONDS}", "-timeout=5", "-malloc_limit_mb=32"]
    environment = {**os.environ, "FUZZ_PARSER": parser}
    done = subprocess.run([fuzzer, "-seed=1", *limits, "."], cwd=tmp_path, env=environment, capture_output=True)
    log = done.stderr.decode(errors="replace")
    assert done.returncode == 0, f"the input is in {tmp_path}\n{log[-6000:]}"
    assert re.search(r"#\d+\s+NEW", log), "the fuzzer found no new path, so it does not reach the parser"
