"""One interface to PyTorch and CuPy, so that each GPU test runs on both."""

import numpy as np

STALL_CYCLES = 1_000_000_000  # over half a second: the host gets far ahead of the stream


class TorchOnGpu:
    def __init__(self):
        import torch

        if not torch.cuda.is_available():
            raise ImportError("this PyTorch has no CUDA")
        self.module = torch
        self.array_type = torch.Tensor
        # Loading a kernel can wait for the device, so it must not happen in the middle of a test.
        torch.cuda._sleep(1)
        self.zeros((4,))
        self.synchronize()

    def upload(self, array):
        result = self.module.from_numpy(array).cuda()
        self.synchronize()
        return result

    def download(self, array):
        self.synchronize()
        return array.cpu().numpy()

    def zeros(self, shape):
        return self.module.zeros(shape, dtype=self.module.uint8, device="cuda")

    def copy(self, source, to):
        to.copy_(source)

    def synchronize(self):
        self.module.cuda.synchronize()

    def new_stream(self):
        return self.module.cuda.Stream()

    def using(self, stream):
        return self.module.cuda.stream(stream)

    def stall(self):
        self.module.cuda._sleep(STALL_CYCLES)

    def is_busy(self, stream):
        return not stream.query()

    def capture(self, work):
        """Returns what `work` returns, and a function that replays it."""
        graph = self.module.cuda.CUDAGraph()
        with self.module.cuda.graph(graph):
            result = work()
        return result, graph.replay

    def bytes_in_use(self):
        return self.module.cuda.memory_allocated()


class CuPyOnGpu:
    def __init__(self):
        import cupy

        self.module = cupy
        self.array_type = cupy.ndarray
        self._spin = cupy.RawKernel(
            """extern "C" __global__ void spin(long long cycles) {
                for (const long long start = clock64(); clock64() - start < cycles;) {}
            }""",
            "spin",
        )
        self._spin((1,), (1,), (np.int64(1),))
        self.zeros((4,))
        self.synchronize()

    def upload(self, array):
        result = self.module.asarray(array)
        self.synchronize()
        return result

    def download(self, array):
        self.synchronize()
        return array.get()

    def zeros(self, shape):
        return self.module.zeros(shape, np.uint8)

    def copy(self, source, to):
        to.data.copy_from_device_async(source.data, source.nbytes)

    def synchronize(self):
        self.module.cuda.runtime.deviceSynchronize()

    def new_stream(self):
        return self.module.cuda.Stream(non_blocking=True)

    def using(self, stream):
        return stream

    def stall(self):
        self._spin((1,), (1,), (np.int64(STALL_CYCLES),))

    def is_busy(self, stream):
        return not stream.done

    def capture(self, work):
        with self.new_stream() as stream:
            stream.begin_capture()
            try:
                result = work()
            finally:
                graph = stream.end_capture()
        return result, graph.launch

    def bytes_in_use(self):
        return self.module.get_default_memory_pool().used_bytes()
