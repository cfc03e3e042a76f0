"""Host memory that a GPU reads and writes directly. Without a GPU it is ordinary memory."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core

_Buffer = TypeVar("_Buffer")


def pinned_empty(shape: int | Sequence[int], dtype: DTypeLike) -> NDArray[Any]:
    """Like `numpy.empty`, in pinned memory. Allocating it is slow, so keep the array."""
    model = np.broadcast_to(np.empty((), dtype), shape)  # checks both, and takes no memory
    if model.dtype.hasobject:
        raise TypeError("pinned memory cannot hold Python objects")
    return np.ndarray(model.shape, model.dtype, _core.pinned_bytes(max(model.nbytes, 1)))


@contextlib.contextmanager
def pinned(buffer: _Buffer) -> Iterator[_Buffer]:
    """Pin a contiguous buffer, such as a NumPy array or an `mmap`, for a `with` block.

    Pinning takes about a millisecond, so do it once for each buffer. Work that was submitted on the
    buffer must be done before the block ends.
    """
    exporter: Any = buffer
    with memoryview(exporter) as memory:  # also stops the buffer from being closed or resized
        if not memory.contiguous:
            raise ValueError("only contiguous memory can be pinned: pin the array that was sliced")
        registration = _core.PinnedRange(memory)
        try:
            yield buffer
        finally:
            registration.release()
