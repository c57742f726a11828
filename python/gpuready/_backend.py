"""The backend, device and dtype that the installed torch can really use."""

from __future__ import annotations

import functools
import importlib
import logging
import os
import threading
from typing import Any, NamedTuple

from . import _core
from ._activate import activate, runtime_has_started

logger = logging.getLogger("gpuready")
_choosing = threading.RLock()


class _Choice(NamedTuple):
    backend: str
    device_index: int = 0


def backend() -> str:
    """`cuda`, `rocm`, `xpu`, `dml`, `mps` or `cpu`. It is chosen once, and needs no torch."""
    return _choice().backend


def device(backend: str | None = None) -> Any:
    """A value for `model.to()`, on the best backend or the one named."""
    torch = require_torch()
    name = backend or _choice().backend
    if name == "dml":
        return importlib.import_module("torch_directml").device()
    kind = "cuda" if name == "rocm" else name
    index = _choice().device_index if name == "rocm" else 0
    # With no index, it follows `torch.cuda.set_device()`, which distributed programs rely on.
    return torch.device(f"{kind}:{index}" if index else kind)


def dtype(backend: str | None = None) -> Any:
    """The fastest floating-point type that the chip behind `device()` computes correctly."""
    torch = require_torch()
    name = backend or _choice().backend
    report = _describe_device(torch) if name in ("cuda", "rocm") and name == _choice().backend else {}
    choice = _core.ask("torch", backend=name, **report)["dtype"]
    logger.debug("using %s: %s", choice["name"], choice["reason"])
    return getattr(torch, choice["name"])


def require_torch() -> Any:
    _choice()
    return importlib.import_module("torch")


def empty_cache(torch: Any) -> None:
    """Gives back the memory that torch has cached, on whichever GPU it has started."""
    for module in started_gpu_modules(torch):
        module.empty_cache()


def started_gpu_modules(torch: Any) -> list[Any]:
    """Those of `torch.cuda`, `torch.xpu` and `torch.mps` that may hold memory. It starts none."""
    modules = [getattr(torch, name, None) for name in ("cuda", "xpu")]
    started = [module for module in modules if module is not None and module.is_initialized()]
    return [*started, torch.mps] if _has_mps(torch) else started


def _choice() -> _Choice:
    with _choosing:
        return _choose()


@functools.cache
def _choose() -> _Choice:
    if not runtime_has_started():
        _activate_without_telling(_core.ask("torch")["device"]["cause"])
    answer = _core.ask("torch")
    advice = answer["device"]
    try:
        name = _first_usable(importlib.import_module("torch"), advice["lacks_kernels"])
    except Exception as error:  # A torch whose libraries do not load raises OSError, among others.
        name = "cpu"
        if not (isinstance(error, ModuleNotFoundError) and error.name == "torch"):
            advice["cause"] = f"torch does not start ({type(error).__name__}: {error})"
    if name == "cpu" and advice["has_gpu"]:
        logger.warning("using the CPU on a machine with a GPU: %s; %s", advice["cause"], advice["cure"])
    else:
        logger.info("using the %s backend", name)
    if answer["gtt"]["helps"] and os.environ.get("GPUREADY_GTT") != "1":
        logger.info("GPUREADY_GTT=1 would help: %s", answer["gtt"]["reason"])
    return _Choice(name, advice["index"] if name == "rocm" else 0)


def _activate_without_telling(cause: str) -> None:
    """The warning about the CPU names the cause, and one is enough."""

    def is_about_something_else(record: logging.LogRecord) -> bool:
        return cause not in record.getMessage()

    logger.addFilter(is_about_something_else)
    try:
        activate()
    finally:
        logger.removeFilter(is_about_something_else)


def _first_usable(torch: Any, lacks_kernels: bool) -> str:
    if not lacks_kernels and torch.cuda.is_available():
        return "rocm" if getattr(torch.version, "hip", None) else "cuda"
    if not lacks_kernels and hasattr(torch, "xpu") and torch.xpu.is_available():
        return "xpu"
    if _has_directml():
        return "dml"
    return "mps" if _has_mps(torch) else "cpu"


def _has_directml() -> bool:
    try:
        return bool(importlib.import_module("torch_directml").is_available())
    except Exception as error:  # A broken plug-in is no fault of torch's, and the next backend may work.
        logger.debug("no DirectML: %s", error)
        return False


def _has_mps(torch: Any) -> bool:
    mps = getattr(getattr(torch, "backends", None), "mps", None)
    return mps is not None and bool(mps.is_available())


def _describe_device(torch: Any) -> dict[str, Any]:
    index = _choice().device_index or torch.cuda.current_device()
    properties = torch.cuda.get_device_properties(index)
    if _choice().backend == "cuda":
        return {"index": str(index), "target": f"sm_{properties.major}{properties.minor}"}
    return {"index": str(index), "target": getattr(properties, "gcnArchName", None)}
