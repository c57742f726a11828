"""What the drop-ins have in common."""

from __future__ import annotations

import functools
import importlib
import logging
import os
import sys
from collections.abc import Callable
from typing import Any

import gpuready
from gpuready import _core
from gpuready._activate import runtime_has_started

GIB = 1 << 30
ATTENTION_VARIABLE = "TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL"

logger = logging.getLogger("gpuready")


def optional_module(name: str) -> Any:
    """The module, or None if it is missing or its libraries do not load."""
    try:
        return importlib.import_module(name)
    except Exception as error:  # A broken install raises OSError, ValueError or TypeError, among others.
        logger.debug("%s cannot be imported: %s", name, error)
        return None


def activate_before_torch() -> None:
    if sys.modules.get("torch") is None:
        gpuready.activate()
    else:
        _activate_before_the_runtime()


@functools.cache
def _activate_before_the_runtime() -> None:
    """Most programs import torch on their first lines, and the runtime reads its variables only when it starts."""
    if not runtime_has_started():
        gpuready.activate()


def required_torch() -> Any:
    activate_before_torch()
    try:
        return importlib.import_module("torch")
    except ImportError as error:
        raise ImportError(f"PyTorch cannot be imported ({error}); `gpuready install` installs it") from error


def optional_torch() -> Any:
    activate_before_torch()
    return optional_module("torch")


def first_usable(kinds: tuple[str, ...], log: logging.Logger) -> str:
    """The first of "cuda", "dml" and "mps" that works, or "cpu".

    Unlike `gpuready.backend()`, it asks torch on every call, and only about the kinds that an interface has.
    """
    torch = optional_torch()
    advice = _core.ask("torch")["device"]
    probes: dict[str, Callable[[], bool]] = {
        "cuda": lambda: not advice["lacks_kernels"] and is_available(torch, "cuda"),
        "dml": lambda: torch is not None and has_directml(),
        "mps": lambda: has_mps(torch),
    }
    usable = next((kind for kind in kinds if probes[kind]()), "cpu")
    if usable == "cpu" and advice["has_gpu"]:
        log.warning("this machine's GPU goes unused: %s; %s", advice["cause"], advice["cure"])
    return usable


def has_directml() -> bool:
    directml = optional_module("torch_directml")
    try:
        return directml is not None and directml.device() is not None
    except Exception as error:  # With no adapter it raises a bare Exception.
        logger.debug("DirectML has no device: %s", error)
        return False


def torch_build(torch: Any, runtime: str) -> str | None:
    """The version of "hip" or "cuda" that this torch was built with."""
    return getattr(getattr(torch, "version", None), runtime, None) or None


def is_available(parent: Any, name: str) -> bool:
    """`parent.name.is_available()`, where any part may be missing."""
    check = getattr(getattr(parent, name, None), "is_available", None)
    return check is not None and bool(check())


def has_mps(torch: Any) -> bool:
    return is_available(getattr(torch, "backends", None), "mps")


def device_type_of(device: object) -> str:
    return str(getattr(device, "type", device)).partition(":")[0]


def visible_amd_devices() -> list[dict[str, Any]] | None:
    """In HIP's order. None where that cannot be predicted, as on Windows."""
    try:
        return list(_core.ask("visible")["devices"])
    except gpuready.Error as error:
        logger.debug("%s", error)
        return None


def enable_flash_attention() -> None:
    """Turns on AOTriton's experimental kernels by default, unless they give wrong results on this GPU."""
    if ATTENTION_VARIABLE in os.environ:
        return
    os.environ[ATTENTION_VARIABLE] = "1"
    if ATTENTION_VARIABLE in _core.ask("env", repair=True)["unset"]:
        del os.environ[ATTENTION_VARIABLE]


def is_rocm_torch() -> bool | None:
    """Without importing torch. None if there is no torch, or one that is for no GPU."""
    loaded = sys.modules.get("torch")
    if torch_build(loaded, "hip") or torch_build(loaded, "cuda"):
        return torch_build(loaded, "hip") is not None
    torch = _core.ask("inspect")["torch"]
    return None if torch is None or torch["backend"] == "cpu" else bool(torch["backend"] == "rocm")
