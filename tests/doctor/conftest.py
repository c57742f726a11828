import pytest

from doctor.scenario import Desk


@pytest.fixture
def desk(gpuready, tmp_path):
    return Desk(gpuready, tmp_path)
