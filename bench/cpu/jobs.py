"""The table of jobs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from bench.common import Size
from bench.cpu import peers
from bench.cpu.native import Native

UHD = (3840, 2160)
FULL_HD = (1920, 1080)
FIVE_MEGAPIXELS = (2448, 2048)
THE_FLOOR = math.inf  # as a goal


@dataclass(frozen=True)
class Job:
    """A pipeline, its peers and its targets, which are least ratios of a peer's time to ours."""

    pipeline: tuple[str, str, str]
    make_peers: Callable[[], list[peers.Peer]]
    must: float = 1
    goal: float | None = None
    size: Size = FULL_HD
    bytes_read: int | None = None  # if not the whole frame; in place, as many are written
    in_place: bool = False
    exposure: float = 1  # of the picture: low-light jobs get a dark one
    values: dict[str, Any] | None = None  # given with each call


def _bayer(stages: str, make: Callable[[], list[peers.Peer]], must: float, goal: float) -> Job:
    pipeline = ("rggb8", "demosaic(bilinear)" + stages, "rgb8")
    return Job(pipeline, make, must, goal, FIVE_MEGAPIXELS, exposure=0.2 if stages else 1)


def _raw(native: Native, output: str) -> Job:
    matrix = [1.6, -0.4, -0.2, -0.3, 1.5, -0.2, -0.1, -0.5, 1.6]
    settings = peers.Development(black=256, gains=[1.9, 1, 1.6], matrix=matrix)
    stages = f"white_balance({settings.gains}) | demosaic(malvar) | color_matrix({matrix}) | srgb"
    return Job(
        (f"rggb12_mipi(black={settings.black})", stages, output),
        partial(peers.develop, native, UHD, settings, to_nv12=output != "rgb8"),
        must=3,
        size=UHD,
        exposure=0.5,  # so that white balance clips little
    )


def _letterbox(size: Size, rows_read: int, must: float = 1, goal: float | None = None) -> Job:
    """`rows_read` counts the luma and chroma rows that get any weight."""
    pipeline = ("nv12(bt601)", "letterbox(640x640)", "chw_f32")
    return Job(pipeline, partial(peers.letterbox, size, 640), must, goal, size, rows_read * size[0])


def _overlay(count: int) -> Job:
    colors = [[230, 25, 75], [60, 180, 75], [0, 130, 200], [255, 225, 25]]
    opacity = 0.47
    random = np.random.default_rng(count)
    sides = random.integers(32, 200, (count, 2), endpoint=True)
    corners = random.integers(0, np.subtract(FULL_HD, sides), endpoint=True)
    boxes = np.column_stack([corners, corners + sides, np.arange(count) % len(colors)]).tolist()
    painted = np.zeros(FULL_HD[::-1], bool)
    for left, top, right, bottom, _ in boxes:
        painted[top:bottom, left:right] = True
    return Job(
        ("rgb8", f"overlay(line=0, opacity={opacity}, colors={colors})", "rgb8"),
        partial(peers.overlay, boxes, colors, opacity),
        must=2,
        goal=4,
        bytes_read=3 * int(painted.sum()),
        in_place=True,
        values={"overlay": np.array(boxes, np.float64)},
    )


def all_jobs(native: Native) -> dict[str, Job]:
    """Return the jobs by name."""
    exponent = 1 / 2.2
    max_gain = 32
    matrix = [1750, 0, 1230.5, 0, 1748, 1019.2, 0, 0, 1]  # a 70-degree lens with barrel distortion
    lens = [-0.21, 0.09, 0.0007, -0.0004, -0.018]
    enhance = f" | enhance({max_gain})"
    undistort = f" | undistort(matrix={matrix}, distortion={lens})"
    rectify = partial(peers.rectify, FIVE_MEGAPIXELS, max_gain, matrix, lens)
    gamma = ("rgb8", f"gamma({exponent})", "rgb8")
    return {
        "uyvy": Job(("uyvy(bt601)", "", "bgr8"), partial(peers.uyvy, native), 1.6, THE_FLOOR),
        "nv12": Job(("nv12(bt601)", "", "rgb8"), partial(peers.nv12, native), 1, THE_FLOOR),
        "gamma": Job(gamma, partial(peers.gamma, exponent), 3, THE_FLOOR),
        "demosaic": _bayer("", peers.demosaic, 1.5, 2.5),
        "enhance": _bayer(enhance, partial(peers.enhance, FIVE_MEGAPIXELS, max_gain), 3, 6),
        "rectify": _bayer(enhance + undistort, rectify, 2.5, 5),
        "letterbox": _letterbox(FULL_HD, 360 + 360, 2.5, 5),
        "overlay": _overlay(100),
        "raw": _raw(native, "rgb8"),
        "raw-nv12": _raw(native, "nv12(bt601)"),
        "menon": Job(("rggb8", "demosaic(menon)", "rgb8"), peers.menon, 3, size=FIVE_MEGAPIXELS),
        "letterbox-1600x900": _letterbox((1600, 900), 720 + 450),
    }
