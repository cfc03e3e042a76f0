"""The pipeline's constructor and pickling. Its calls go straight to C++."""

import functools
import warnings
from collections.abc import Iterable
from typing import Any

from . import _core
from ._text import Stage, join


class Pipeline(_core.Pipeline):
    """A chain of stages between two formats, planned once and called on frames of any size.

    input: a format, such as "nv12(bt709)"; `formats()` lists them.
    stages: text such as "enhance | letterbox(640x640)", or a list such as
        `[enhance(), letterbox((640, 640))]`.
    output: a format. By default "chw_f32" after `normalize` or a recipe, else "rgb8" or "gray8".
    device: "cpu", "cuda", "cuda:N", or "auto": CUDA arrays run on their GPU, and host arrays on
        the CPU or, if the process already uses a GPU, on the faster of the two.
    threads: on the CPU; 0 for one per core.

    It is immutable: threads and streams may share one, and it can be pickled.
    """

    def __init__(
        self,
        input: str,
        stages: str | Stage | Iterable[str | Stage] = "",
        output: str | None = None,
        *,
        device: str = "auto",
        threads: int = 0,
    ) -> None:
        super().__init__(input, join(stages), output, str(device), threads)  # also a torch.device
        for note in self._notes:
            warnings.warn(note, stacklevel=2)

    def __reduce__(self) -> tuple[Any, ...]:
        build = functools.partial(Pipeline, device=self.device, threads=self.threads)
        return build, (self.input_format, self.stages, self.output_format)

    def __repr__(self) -> str:
        return (
            f"Pipeline({self.input_format!r}, {self.stages!r}, {self.output_format!r}, "
            f"device={self.device!r}, threads={self.threads})"
        )
