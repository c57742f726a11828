#!/usr/bin/env python3
"""Fail on any #include that goes against the layers of src/. docs/architecture.md gives the reasons for them."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

# What each folder may include besides itself.
MAY_INCLUDE: dict[str, set[str]] = {
    "base": set(),
    "model": {"base"},
    "host": {"base"},
    "formats": {"base", "model"},
    "catalog": {"base", "model"},
    "probe": {"base", "model", "host", "formats", "catalog"},
    "decide": {"base", "model", "catalog"},
    "act": {"base", "model", "host", "formats", "catalog", "probe", "decide"},
    "report": {"base", "model"},
    "app": {"base", "model", "host", "formats", "catalog", "probe", "decide", "act", "report"},
    "cli": {"base", "model", "report", "app"},
    "capi": {"base", "model", "report", "app"},
}
SOURCE_SUFFIXES = {".h", ".c", ".cpp", ".inc", ".in", ".mm"}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def objection(layer: str, header: str) -> str | None:
    """Why a file of this layer may not include the header, if it may not."""
    parts = PurePosixPath(header).parts
    if ".." in parts or parts[0] in ("/", "src"):
        return 'write the path from src/, as in "base/text.h"'
    if parts[0] in MAY_INCLUDE and parts[0] != layer and parts[0] not in MAY_INCLUDE[layer]:
        return f"{layer} may include only {', '.join([layer, *sorted(MAY_INCLUDE[layer])])}"
    return None


def violations(src: Path) -> Iterator[str]:
    for path in sorted(src.rglob("*")):
        if path.suffix not in SOURCE_SUFFIXES:
            continue
        layer = path.relative_to(src).parts[0]
        if layer not in MAY_INCLUDE:
            yield f"{path}: is in no layer; scripts/check_includes.py lists them"
            continue
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
            if (include := INCLUDE.match(line)) and (why := objection(layer, include[1])):
                yield f"{path}:{number}: includes {include[1]}: {why}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("src", type=Path, help="the folder that holds the layers")
    src = parser.parse_args().src
    if not src.is_dir():
        parser.error(f"{src} is not a folder")
    found = list(violations(src))
    for violation in found:
        print(violation, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
