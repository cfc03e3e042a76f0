import os

import numpy as np
import pytest
from gpu_libraries import CuPyOnGpu, TorchOnGpu

import framepass as fp


@pytest.fixture
def noise():
    """noise(2, 3) is a seeded uint8 array of that shape."""
    generator = np.random.default_rng(1)
    return lambda *shape: generator.integers(0, 256, shape, dtype=np.uint8)


@pytest.fixture
def camera():
    return fp.Camera([[60, 0, 31.5], [0, 60, 23.5], [0, 0, 1]], [-0.3, 0.1, 0, 0, 0], size=(64, 48))


def on_gpu(library):
    """Skips if the library cannot be used, or fails if FRAMEPASS_REQUIRE_GPU is set."""
    give_up = pytest.fail if os.environ.get("FRAMEPASS_REQUIRE_GPU") else pytest.skip
    if "cuda:0" not in fp.devices():
        give_up("framepass finds no GPU")
    try:
        return library()
    except ImportError as error:
        give_up(str(error))


@pytest.fixture
def torch_gpu():
    return on_gpu(TorchOnGpu)


@pytest.fixture
def cupy_gpu():
    return on_gpu(CuPyOnGpu)


@pytest.fixture(params=["torch_gpu", "cupy_gpu"])
def gpu(request):
    return request.getfixturevalue(request.param)
