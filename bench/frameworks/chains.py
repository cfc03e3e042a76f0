"""Times a job on PyTorch tensors beside each of its peers."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.profiler import ProfilerActivity, profile

import framepass as fp
from bench.common import CACHE_MULTIPLE, Array, Picture, Size, make_frames, print_head, print_row
from bench.frameworks import peers
from bench.frameworks.peers import SIDE, Contender, Peer

CALLS = 64  # between two events
ROUNDS = 5
GOAL = 2


@dataclass(frozen=True)
class Job:
    """A pipeline on a batch of frames."""

    pipeline: tuple[str, str, str]
    size: Size
    batch: int
    make_peers: Callable[[], list[Peer]]


JOBS = {
    "uyvy": Job(("uyvy(bt601)", "", "bgr8"), (3840, 2160), 1, peers.uyvy_peers),
    "letterbox": Job(
        ("nv12(bt601)", f"letterbox({SIDE}x{SIDE})", "chw_f32"),
        (1920, 1080),
        8,
        peers.letterbox_peers,
    ),
}


@dataclass(frozen=True)
class Result:
    """Microseconds a call, on one kind of content."""

    content: str
    agrees: bool
    difference: str
    ours: float
    stream: float | None  # the peer's
    kernels: float  # the peer's

    @property
    def ratio(self) -> float:
        """The better of the peer's two times over ours."""
        return min(self.kernels, self.stream or self.kernels) / self.ours


def _make_calls(contender: Contender) -> None:
    for call in islice(cycle(contender.calls), CALLS):
        call()


def _stream_micros(contender: Contender) -> float:
    event: Any = torch.cuda.Event  # which has no annotations
    start, stop = event(enable_timing=True), event(enable_timing=True)
    start.record()
    _make_calls(contender)
    stop.record()
    torch.cuda.synchronize()
    return float(start.elapsed_time(stop)) * 1000 / CALLS


def _kernel_micros(contender: Contender) -> float:
    with profile(activities=[ProfilerActivity.CUDA]) as trace:
        _make_calls(contender)
        torch.cuda.synchronize()
    durations = [
        event.time_range.elapsed_us()
        for event in trace.events() or []
        if event.device_type.name == "CUDA" and not event.name.startswith(("Memcpy", "Memset"))
    ]
    if len(durations) < CALLS:
        raise RuntimeError(f"the profiler saw {len(durations)} kernels in {CALLS} calls")
    return float(sum(durations)) / CALLS


def _first_output(contender: Contender) -> Array:
    torch.cuda.synchronize()
    contender.calls[0]()
    torch.cuda.synchronize()
    return np.asarray(contender.first_output().cpu())


def _measure(pipeline: fp.Pipeline, batch: int, peer: Peer, content: str, frame: Array) -> Result:
    items = torch.tensor(np.stack([frame] * batch), device="cuda")
    result: Tensor = pipeline(items)
    cache = torch.cuda.get_device_properties(0).L2_cache_size
    slots = CACHE_MULTIPLE * cache // (items.nbytes + result.nbytes) + 2
    inputs = torch.stack([items] * slots)
    outputs = result.new_full((2, slots, *result.shape), 205)
    ours = peers.on_each_slot(lambda source, out: pipeline(source, out=out), inputs, outputs[0])
    theirs = peer.prepare(inputs, outputs[1])
    checked = peer.tolerance.check(_first_output(ours), _first_output(theirs), content)

    timed = [ours] if peer.host_input else [ours, theirs]
    rounds = [[_stream_micros(contender) for contender in timed] for _ in range(1 + ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds[1:], strict=True)]
    stream = None if peer.host_input else medians[1]
    return Result(content, *checked, medians[0], stream, _kernel_micros(theirs))


def _print_result(name: str, peer: Peer, results: list[Result]) -> bool:
    worse = min(results, key=lambda result: result.ratio)
    agrees = all(result.agrees for result in results)
    verdict = "goal met" if worse.ratio >= GOAL else "must met" if worse.ratio > 1 else "MISSED"
    print_row(
        name,
        peer.name,
        worse.content,
        f"{worse.ours:.1f}",
        f"{worse.stream:.1f}" if worse.stream else "takes only host frames",
        f"{worse.kernels:.1f}",
        f"{worse.ratio:.2f}x",
        verdict if agrees else "WRONG: differs from the peer",
        ", ".join(result.difference for result in results),
    )
    return agrees


def compare(names: list[str], picture: Picture) -> bool:
    """Print the table, and return whether each installed peer ran and agreed with us."""
    print(
        f"\nMicroseconds a call: events around {CALLS} calls on a stream, medians of {ROUNDS} "
        f"rounds, on frames that rotate over {CACHE_MULTIPLE} times the L2.\nKernels is the peer's "
        "kernels alone, by the profiler. The ratio takes the better of its two times, and the "
        f"worse data. It must be above 1, and the goal is {GOAL}."
    )
    print_head(
        "Job", "Against", "Data", "Ours", "Peer", "Kernels", "Ratio", "Verdict", "Difference"
    )
    right = True
    for name in names:
        job = JOBS[name]
        pipeline = fp.Pipeline(*job.pipeline)
        frames = make_frames(picture, job.pipeline[0], job.size)
        for peer in job.make_peers():
            try:
                results = [_measure(pipeline, job.batch, peer, *item) for item in frames.items()]
                right &= _print_result(name, peer, results)
            except ImportError as error:
                print_row(name, peer.name, f"not measured: {error}")
            except (RuntimeError, TypeError, ValueError) as error:
                print_row(name, peer.name, f"FAILED: {error!r}")
                right = False
    return right
