import pytest

from slow import downloads


@pytest.fixture(scope="session")
def real_torch():
    """The prefix of a conda environment with conda-forge's CPU torch. Tests share it, so they must not change it."""
    return downloads.conda_environment("python=3.12", "pytorch-cpu")
