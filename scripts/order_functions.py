#!/usr/bin/env python3
"""Rewrite cmake/start_up.ld with the functions that the quick commands run. It needs valgrind and a built program.

The linker puts those side by side, so that a run touches a few pages of code and not all of them. A stale list only
makes the program slower.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("GPUREADY_BIN") or ROOT / "build/gpuready").resolve()
SCRIPT = ROOT / "cmake/start_up.ld"
NAME_LENGTH = 100  # A longer name is a template's, and its start is as good.


def functions_run_by(arguments: list[str], scratch: Path) -> set[str]:
    profile = scratch / "profile"
    valgrind = [
        "valgrind",
        "--tool=callgrind",
        "--demangle=no",
        "--compress-strings=no",
        f"--callgrind-out-file={profile}",
    ]
    subprocess.run([*valgrind, str(PROGRAM), *arguments], check=True, capture_output=True)
    names = re.findall(r"^fn=(_Z\w+|__\w+)", profile.read_text(), re.MULTILINE)
    # A constructor or destructor has several names, and its section has one of them.
    return {re.sub(r"([CD])[012]([EI])", r"\1?\2", name)[:NAME_LENGTH] for name in names}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        machine = str(scratch / "machine")
        subprocess.run([sys.executable, ROOT / "tests/rig/mktree.py", "mi300x8", machine], check=True)
        names = functions_run_by(["list", "--json", "--sysroot", machine], scratch)
        names |= functions_run_by(["list", "--sysroot", machine], scratch)
    lines = [
        "/* Written by scripts/order_functions.py. */",
        "SECTIONS { .text.start_up : {",
        "*(.text.startup .text.startup.*) *crt*.o(.text)",
        "/* valgrind lacks openat2, so it misses these. */",
        "*(.text.*last_failure* .text.*open_confined* .text.*near_folder* .text.*Shortcut*)",
    ]
    lines += [f"*(.text.{name}*)" for name in sorted(names)]
    SCRIPT.write_text("\n".join([*lines, "} } INSERT BEFORE .text;", ""]))


if __name__ == "__main__":
    main()
