"""Make PyTorch work on the GPU that this machine has.

    import gpuready
    gpuready.activate()
    import torch

Importing gpuready changes nothing and imports no torch.
"""

# Every start of an application pays for what is imported here, so each name's module is loaded on first use.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._activate import activate as activate
    from ._answers import Gpu as Gpu
    from ._answers import Inspection as Inspection
    from ._answers import Plan as Plan
    from ._answers import gpus as gpus
    from ._answers import inspect as inspect
    from ._answers import plan as plan
    from ._backend import backend as backend
    from ._backend import device as device
    from ._backend import dtype as dtype
    from ._compile import CompilePolicy as CompilePolicy
    from ._compile import compile as compile
    from ._compile import compile_policy as compile_policy
    from ._core import Error as Error
    from ._doctor import Diagnosis as Diagnosis
    from ._doctor import Finding as Finding
    from ._doctor import doctor as doctor
    from ._excepthook import install_excepthook as install_excepthook
    from ._explain import Explanation as Explanation
    from ._explain import Match as Match
    from ._explain import explain as explain
    from ._extensions import build_targets as build_targets
    from ._extensions import rocm_home as rocm_home
    from ._extensions import rocm_version as rocm_version
    from ._memory import GpuMemory as GpuMemory
    from ._memory import mem_get_info as mem_get_info
    from ._memory import memory as memory
    from ._memory import memory_budget as memory_budget
    from ._verify import Verification as Verification
    from ._verify import verify as verify

    __version__: str

_MODULES = {
    "_activate": ["activate"],
    "_answers": ["Gpu", "Inspection", "Plan", "gpus", "inspect", "plan"],
    "_backend": ["backend", "device", "dtype"],
    "_compile": ["CompilePolicy", "compile", "compile_policy"],
    "_core": ["Error", "__version__"],
    "_doctor": ["Diagnosis", "Finding", "doctor"],
    "_excepthook": ["install_excepthook"],
    "_explain": ["Explanation", "Match", "explain"],
    "_extensions": ["build_targets", "rocm_home", "rocm_version"],
    "_memory": ["GpuMemory", "mem_get_info", "memory", "memory_budget"],
    "_verify": ["Verification", "verify"],
}
__all__ = [name for names in _MODULES.values() for name in names if not name.startswith("_")]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                value = globals()[name] = getattr(__import__(module, globals(), level=1), name)
                return value
        raise AttributeError(f"module 'gpuready' has no attribute {name!r}")


def __dir__() -> "list[str]":
    return sorted({*globals(), *__all__})
