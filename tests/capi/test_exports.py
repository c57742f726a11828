import re
import subprocess

import support


def test_the_library_exports_the_headers_functions_and_nothing_else():
    nm = [support.require_program("nm"), "--dynamic", "--defined-only", support.PROGRAM.with_name("libgpuready.so")]
    exported = {line.split()[-1] for line in subprocess.check_output(nm, text=True).splitlines()}
    header = (support.ROOT / "include/gpuready.h").read_text()
    assert exported == set(re.findall(r"^GPUREADY_API [^(]*\b(gpuready_\w+)\(", header, re.MULTILINE))
