"""Runs one configuration, and prints its hardware, versions and table as Markdown."""

import argparse
import os
import platform
import re
import statistics
from pathlib import Path

import cv2

from bench.common import CACHE_MULTIPLE, load_picture, print_head, print_row, select
from bench.cpu.jobs import THE_FLOOR, Job, all_jobs
from bench.cpu.measure import Bench, Result, median_ratio
from bench.cpu.native import Native
from bench.cpu.peers import aligned

FLOOR_MARGIN = 1.05  # within this of the floor counts as reaching it
LEAST_ARENA = 128 << 20  # several of the largest frames, however small the cache


def _last_cache_bytes() -> int:
    """Add up the highest-level caches of the cores that this process may use."""
    caches = {
        tuple((index / name).read_text().strip() for name in ("level", "shared_cpu_list", "size"))
        for core in os.sched_getaffinity(0)
        for index in Path(f"/sys/devices/system/cpu/cpu{core}/cache").glob("index*")
    }
    if not caches:
        raise SystemExit("Linux reports no cache sizes here, so buffers cannot be sized")
    last = max(level for level, _, _ in caches)
    return sum(int(size.removesuffix("K")) << 10 for level, _, size in caches if level == last)


def _print_heading(bench: Bench, cache: int, picture: Path | None) -> None:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(
        f"{model[1] if model else platform.machine()}, {cache >> 20} MiB of last cache. "
        f"framepass on {bench.device}. Threads: {bench.threads}. OpenCV {cv2.__version__} "
        f"({cv2.getCPUFeaturesLine()}; ? is off), {cv2.ipp.getIppVersion()}. "
        f"libyuv {bench.native.library.libyuv_version()}.\n\n"
        f"Milliseconds a call from Python, medians of {bench.rounds} rounds, on frames that rotate "
        f"over {bench.arena.size >> 20} MiB. Data is the worse of noise and "
        f"{picture.name if picture else 'a drawn scene'}.\n"
        "Cached is ours / peer / floor (ratio) on one frame again and again. Difference is ours "
        "against the peer's on noise, then on the picture (the limit).\n"
        "OpenCV runs the calls that it does not thread on one core. Peers in italics are "
        "restructured by hand; the targets are set against the others, for AVX-512 with VBMI."
    )
    times = ("Ours", "Peer", "Floor", "Ratio")
    print_head("Job", "Against", "Data", *times, "Must", "Goal", "Verdict", "Cached", "Difference")


def _verdict(job: Job, result: Result) -> str:
    if median_ratio(result.floor.rotating, result.ours.rotating) > 2:
        return "UNRELIABLE: the floor is slow, so the machine is busy"
    if result.peer.tuned:
        return "ahead" if result.ratio >= 1 else "behind"
    if result.ratio < job.must:
        return "MISSED"
    if job.goal == THE_FLOOR:
        reached = median_ratio(result.ours.rotating, result.floor.rotating) <= FLOOR_MARGIN
    else:
        reached = job.goal is not None and result.ratio >= job.goal
    return "goal met" if reached else "must met"


def _milliseconds(seconds: list[float]) -> str:
    return f"{statistics.median(seconds) * 1000:.3f}"


def _print_result(name: str, job: Job, results: list[Result]) -> bool:
    worse = min(results, key=lambda result: result.ratio)
    agrees = all(result.agrees for result in results)
    timings = (worse.ours, worse.theirs, worse.floor)
    goal = {None: "", THE_FLOOR: "the floor"}.get(job.goal, f"{job.goal}x")
    print_row(
        name,
        f"*{worse.peer.name}*" if worse.peer.tuned else worse.peer.name,
        worse.content,
        *(_milliseconds(timing.rotating) for timing in timings),
        f"{worse.ratio:.2f}x",
        *(("", "") if worse.peer.tuned else (f"{job.must}x", goal)),
        _verdict(job, worse) if agrees else "WRONG: differs from the peer",
        " / ".join(_milliseconds(timing.cached) for timing in timings)
        + f" ({median_ratio(worse.theirs.cached, worse.ours.cached):.2f}x)",
        ", ".join(result.difference for result in results),
    )
    return agrees


def run(options: argparse.Namespace) -> bool:
    """Return whether every job ran and gave the right output."""
    threads = options.threads or len(os.sched_getaffinity(0))
    cv2.setNumThreads(threads)
    native = Native(options.build / "bin/libframepass_bench_native.so", threads)
    if options.avx2:
        native.library.hold_libyuv_to_avx2()
    jobs = all_jobs(native)
    names = select(options.jobs, jobs)
    cache = _last_cache_bytes()
    bench = Bench(
        device="cpu:avx2" if options.avx2 else "cpu",
        threads=threads,
        rounds=options.rounds,
        native=native,
        picture=load_picture(options.picture),
        arena=aligned((max(CACHE_MULTIPLE * cache, LEAST_ARENA),)),
    )
    _print_heading(bench, cache, options.picture)
    right = True
    for name in names:
        try:
            for results in bench.measure(jobs[name]):
                right &= _print_result(name, jobs[name], results)
        except (cv2.error, RuntimeError, ValueError) as error:
            print_row(name, f"FAILED: {error!r}")
            right = False
    return right
