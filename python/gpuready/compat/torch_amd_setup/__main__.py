"""Prints what `device_info()` finds, and the install guide."""

import sys

import gpuready

from . import device_info, get_install_guide


def main() -> None:
    try:
        rows = [f"  {key:<25} {value}" for key, value in device_info().items()]
        print("== torch-amd-setup diagnostics ==", *rows, "", "== Install guide ==", get_install_guide(), sep="\n")
    except gpuready.Error as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
