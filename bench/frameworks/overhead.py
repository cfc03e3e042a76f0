"""Times calls on a frame so small that only their overhead is left."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
import torch

import framepass as fp
from bench.common import Array, Call, print_head, print_row

CALLS = 200  # in a round: too few to fill the GPU's queue
ROUNDS = 25
LIMIT_MICROS = 10

KINDS: dict[str, Callable[[Array], Any]] = {
    "NumPy": np.asarray,
    "PyTorch, CPU": torch.tensor,
    "PyTorch, CUDA": partial(torch.tensor, device="cuda"),
    "CuPy": lambda frame: import_module("cupy").asarray(frame),
}


def _micros(call: Call) -> float:
    rounds = []
    for _ in range(ROUNDS):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(CALLS):
            call()
        rounds.append(time.perf_counter() - start)
    return statistics.median(rounds) * 1e6 / CALLS


def report() -> None:
    """Print the table."""
    print(
        "\nMicroseconds of the calling thread for a 16x2 frame, the kernel's launch included. "
        f"The limit, with out=, is {LIMIT_MICROS} above the launch."
    )
    print_head("Arrays", "With out=", "With a new result")
    pipeline = fp.Pipeline("uyvy(bt601)", "", "bgr8")
    for name, convert in KINDS.items():
        try:
            frame = convert(np.full((2, 16, 2), 128, np.uint8))
        except ImportError as error:
            print_row(name, f"not measured: {error}")
            continue
        calls = partial(pipeline, frame, out=pipeline(frame)), partial(pipeline, frame)
        print_row(name, *(f"{_micros(call):.1f}" for call in calls))
