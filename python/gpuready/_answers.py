"""The answers of `list`, `plan` and `inspect`, with the fields that docs/commands.md describes."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Optional, Union

from ._core import ask
from ._records import record
from ._torch_gpus import gpus_seen_by_torch


@dataclass(frozen=True)
class Gpu:
    vendor: str
    pci_address: Optional[str]
    pci_id: Optional[str]
    name: Optional[str]
    target: Optional[str]
    integrated: Optional[bool]
    partitions: Optional[int]
    vram_total_bytes: Optional[int]
    shared_total_bytes: Optional[int]
    driver: Optional[str]
    driver_version: Optional[str]
    driver_release: Optional[str]
    available: Optional[bool]


@dataclass(frozen=True)
class Rejection:
    channel: str
    why: str


@dataclass(frozen=True)
class Plan:
    gpus: list[Gpu]
    os: str
    python_version: Optional[str]
    backend: str
    channel: str
    torch_version: str
    oldest_python: str
    newest_python: str
    oldest_driver: Optional[str]
    index_url: Optional[str]
    requirements: list[str]
    command: list[str]
    env: dict[str, str]
    evidence: str
    steps: list[str]
    reasons: list[str]
    warnings: list[str]
    rejected: list[Rejection]


@dataclass(frozen=True)
class Python:
    version: Optional[str]
    kind: str
    prefix: str
    executable: Optional[str]


@dataclass(frozen=True)
class Torch:
    version: Optional[str]
    backend: str
    folder: str
    hip_version: Optional[str]
    rocm_version: Optional[str]
    cuda_version: Optional[str]
    targets: Optional[list[str]]
    rocblas_targets: Optional[list[str]]


@dataclass(frozen=True)
class Rocm:
    home: str
    version: Optional[str]
    kind: str
    found_by: str
    hip_version: Optional[str]
    hipcc: Optional[str]
    amdclang: Optional[str]
    needs_init: Optional[bool]


@dataclass(frozen=True)
class Inspection:
    python: Optional[Python]
    torch: Optional[Torch]
    rocm: list[Rocm]
    warnings: list[str]


def gpus(from_file: Union[str, "PathLike[str]", None] = None) -> list[Gpu]:
    """Every physical GPU, in PCI order. That is not the order of torch's devices.

    With `from_file`, those that a GPU tool's saved output lists.
    """
    found = ask("list", **{"from": from_file})["gpus"] or gpus_seen_by_torch()
    return [record(Gpu, fields) for fields in found]


def plan(
    gpu: Union[str, Sequence[str], None] = None,
    *,
    os: Optional[str] = None,
    python_version: Optional[str] = None,
    driver: Optional[str] = None,
    torch: Optional[str] = None,
    channel: Optional[str] = None,
    installer: Optional[str] = None,
    from_file: Union[str, "PathLike[str]", None] = None,
) -> Plan:
    """The best build for this machine, or for a described one. Raises Error, naming the nearest, if there is none."""
    fields = ask(
        "plan",
        gpu=gpu if gpu is None or isinstance(gpu, str) else list(gpu),
        os=os,
        python_version=python_version,
        driver=driver,
        torch=torch,
        channel=channel,
        installer=installer,
        **{"from": from_file},
    )
    return record(Plan, fields)


def inspect(python: Union[str, "PathLike[str]", None] = None) -> Inspection:
    """This interpreter's environment, or another: its torch and every ROCm, read from files."""
    return record(Inspection, ask("inspect", python=python))
