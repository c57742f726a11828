"""A drop-in for torch-amd-setup."""

from .detect import (
    AMD_ROCM_ENV,
    DeviceType,
    device_info,
    get_best_device,
    get_dtype,
    get_install_guide,
    get_torch_device,
    get_wsl2_install_guide,
)

__version__ = "0.1.0"
__all__ = [  # noqa: RUF022 (the original's order)
    "get_best_device",
    "get_torch_device",
    "get_dtype",
    "device_info",
    "get_install_guide",
    "get_wsl2_install_guide",
    "AMD_ROCM_ENV",
    "DeviceType",
]
