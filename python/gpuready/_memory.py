"""Free GPU memory, counting every process.

Nothing here takes a lock, so a fork cannot leave one held. Threads that race may each open a meter; one is kept.
"""

import ctypes
import importlib
import operator
import os
import sys
from dataclasses import dataclass
from typing import Any, Callable, Optional

from . import _core
from ._activate import runtime_has_started
from ._core import Error
from ._records import record

DEFAULT_RESERVE = 512 << 20
_LARGEST_INDEX = 2**31 - 1
_KINDS = ("mps",) if sys.platform == "darwin" else ("cuda", "xpu")

_Reader = Callable[[], tuple[int, int]]
_Reading = ctypes.c_uint64 * 2
_open = _core.declare("meter_open", ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
_read = _core.declare("meter_read", ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
_close = _core.declare("meter_close", None, ctypes.c_void_p)


@dataclass(frozen=True)
class ProcessMemory:
    pid: int
    name: Optional[str]
    bytes: int
    vram_bytes: int
    shared_bytes: int


@dataclass(frozen=True)
class PartitionMemory:
    partition: int
    total_bytes: Optional[int]
    free_bytes: Optional[int]


@dataclass(frozen=True)
class GpuMemory:
    pci_address: Optional[str]
    name: Optional[str]
    vram_total_bytes: Optional[int]
    vram_used_bytes: Optional[int]
    vram_free_bytes: Optional[int]
    shared_total_bytes: Optional[int]
    shared_used_bytes: Optional[int]
    compute_pool: Optional[str]
    compute_total_bytes: Optional[int]
    compute_free_bytes: Optional[int]
    source: Optional[str]
    partitions: list[PartitionMemory]
    processes: list[ProcessMemory]


def memory() -> list[GpuMemory]:
    """Every physical GPU's memory and the processes that hold it, in PCI order."""
    return [record(GpuMemory, fields) for fields in _core.ask("memory")["gpus"]]


def mem_get_info(device: object = None) -> tuple[int, int]:
    """(free, total) in bytes, as torch.cuda.mem_get_info gives, but counting every process. Never cached.

    `device` is torch's index, a name such as "cuda:1" or a torch.device. None is torch's current device, or 0 if torch
    has not started.
    """
    key = _identify(device)
    return _current_devices().reader(key)()


def memory_budget(device: object = None, reserve: int = DEFAULT_RESERVE) -> int:
    """The bytes that can still be allocated while leaving `reserve` bytes free; never below 0."""
    if not reserve >= 0 or 0 < reserve < 1:
        raise Error(f"`reserve` is a number of bytes, 0 or more, not {reserve!r}")
    return int(max(mem_get_info(device)[0] - reserve, 0))


def _started_torch(kind: str) -> Any:
    """torch.cuda or torch.xpu if it is in use, else None. torch may be only half imported."""
    module = getattr(sys.modules.get("torch"), kind, None)
    is_initialized = getattr(module, "is_initialized", None)
    return module if is_initialized is not None and is_initialized() else None


def _identify(device: Any) -> tuple[str, int]:
    """The kind and the index. An int, as in torch, is a device of whichever kind torch has."""
    if device is None:
        started = _started_torch("cuda") or _started_torch("xpu")
        return "", started.current_device() if started else 0
    if hasattr(device, "__index__") and not isinstance(device, bool):
        kind, index = "", operator.index(device)
    else:
        kind, colon, number = str(device).partition(":")
        if kind not in _KINDS or (colon and not (number.isascii() and number.isdigit())):
            raise Error(f"{device!r} is not a GPU device; give an index, or a name such as 'cuda:0'")
        started = None if colon else _started_torch(kind)
        index = int(number) if colon else started.current_device() if started else 0
    if not 0 <= index <= _LARGEST_INDEX:
        raise Error(f"there is no device {index}")
    return kind, index


class _Meter:
    """Closed when the last thread that is reading it lets go."""

    def __init__(self, index: int, variables: list[str]) -> None:
        self._index = index
        self._handle = ctypes.c_void_p()
        self._close = _close  # the module's names may be gone by the time of __del__
        with _core.Answer(_open(index, _core.c_options({"variable": variables}), ctypes.byref(self._handle))):
            pass

    def __del__(self) -> None:
        self._close(self._handle)

    def read(self) -> tuple[int, int]:
        reading = _Reading()
        if _read(self._handle, reading):
            raise Error(f"the driver no longer gives the memory use of device {self._index}")
        return reading[0], reading[1]


def _torch_reader(kind: str, index: int, why: str) -> _Reader:
    try:
        torch = importlib.import_module("torch")
        kind = kind or ("xpu" if getattr(torch.version, "xpu", None) else "cuda")
        ask_torch: Callable[[int], tuple[int, int]] = getattr(torch, kind).mem_get_info
        ask_torch(index)
    except Exception as error:  # torch raises many kinds, AssertionError among them
        raise Error(f"neither gpuready nor torch ({error}) can read this device's memory: {why}") from error
    _core.warn_once("mem_get_info() gives torch's own numbers here, which may leave out other programs' memory")
    return lambda: ask_torch(index)


def _raw_variables() -> Any:
    """Comparing the dict behind os.environ costs less than looking up even a few names through it."""
    return getattr(os.environ, "_data", os.environ)


class _Devices:
    """What torch's indexes mean under the variables of one moment."""

    def __init__(self) -> None:
        self.raw_variables = dict(_raw_variables())
        self.settled = runtime_has_started()
        self._variables = [f"{os.fsdecode(name)}={os.fsdecode(value)}" for name, value in self.raw_variables.items()]
        self._readers: dict[tuple[str, int], _Reader] = {}

    def reader(self, key: tuple[str, int]) -> _Reader:
        return self._readers.get(key) or self._readers.setdefault(key, self._open_reader(*key))

    def _open_reader(self, kind: str, index: int) -> _Reader:
        if kind == "xpu":
            return _torch_reader(kind, index, "gpuready has no source for the memory of xpu devices")
        try:
            return _Meter(index, self._variables).read
        except Error as error:
            why = str(error)
        return _torch_reader(kind, index, why)


_devices: Optional[_Devices] = None


def _current_devices() -> _Devices:
    """The runtime reads its variables once, so they are followed until it has started and not after."""
    global _devices
    devices = _devices
    if devices is None or (not devices.settled and devices.raw_variables != _raw_variables()):
        devices = _devices = _Devices()
    elif not devices.settled and _started_torch("cuda"):
        devices.settled = True
    return devices
