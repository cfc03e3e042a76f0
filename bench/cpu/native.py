"""native.cpp, through ctypes: the floor, a raw unpacker and libyuv."""

import ctypes
from functools import partial
from pathlib import Path

from bench.common import Array, Call


class Native:
    """Makes calls with their arguments bound, so that timing them costs no conversions."""

    def __init__(self, library: Path, threads: int) -> None:
        if not library.exists():
            raise SystemExit(f"{library} is missing: scripts/bench builds it")
        self.library = ctypes.CDLL(str(library.resolve()))
        self._threads = threads

    def _bind(
        self, name: str, source: Array, first: int, output: Array, second: int
    ) -> partial[object]:
        read, written = (ctypes.c_void_p(array.ctypes.data) for array in (source, output))
        return partial(self.library[name], read, first, written, second, self._threads)

    def floor(self, source: Array, bytes_read: int, output: Array, bytes_written: int) -> Call:
        """Only read and write these many bytes."""
        return self._bind("move_bytes", source, bytes_read, output, bytes_written)

    def unpack_mipi12(self, source: Array, mosaic: Array, tables: Array) -> Call:
        """Unpack to 16 bits, through a table for each site of the Bayer cell."""
        height, width = mosaic.shape
        unpack = self._bind("unpack_mipi12", source, width, mosaic, height)
        return partial(unpack, tables.ctypes.data_as(ctypes.c_void_p))

    def libyuv(self, conversion: str, source: Array, output: Array) -> Call:
        """Convert with libyuv, a band of rows to a thread."""
        height, width = output.shape[:2]
        return self._bind(f"libyuv_{conversion}", source, width, output, height)
