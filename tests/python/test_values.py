"""Stage parameters that change with each call."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import framepass as fp

GAMMA = fp.Pipeline("rgb8", "gamma(1)")
OVERLAY = fp.Pipeline("rgb8", "overlay")


def fixed(stages, frame):
    return fp.Pipeline("rgb8", stages)(frame)


@pytest.mark.parametrize("two", [2, 2.0, np.float32(2), np.array(2)], ids=repr)
def test_numbers(noise, two):
    frame = noise(4, 6, 3)
    assert_array_equal(GAMMA(frame, gamma=two), fixed("gamma(2)", frame))
    assert_array_equal(GAMMA(frame), frame)


@pytest.mark.parametrize(
    ("stage", "usual", "changed"),
    [
        ("white_balance", [1, 1, 1], [2, 1, 0.5]),
        ("curve", [0, 0.5, 1], [0, 0.9, 1]),
        ("crop", [0, 0, 3, 2], [2, 1, 3, 2]),
    ],
)
def test_lists_of_numbers(noise, stage, usual, changed):
    frame = noise(4, 6, 3)
    pipeline = fp.Pipeline("rgb8", f"{stage}({usual})")
    assert_array_equal(pipeline(frame, **{stage: changed}), fixed(f"{stage}({changed})", frame))
    assert not np.array_equal(pipeline(frame), pipeline(frame, **{stage: changed}))


@pytest.mark.parametrize("no", [False, np.False_], ids=repr)
def test_bools(noise, no):
    pipeline = fp.Pipeline("rgb8", "enhance")
    frame = noise(4, 6, 3) // 8
    assert "enhance.enabled" in pipeline.live_values()
    assert pipeline(frame).mean() > 2 * frame.mean()
    assert_array_equal(pipeline(frame, values={"enhance.enabled": no}), frame)


def test_an_items_values_override_the_calls(noise):
    frames = noise(2, 4, 6, 3)
    result = GAMMA(frames, values=[{"gamma": 0.5}, {}], gamma=2)
    assert_array_equal(result, [fixed("gamma(0.5)", frames[0]), fixed("gamma(2)", frames[1])])


@pytest.mark.parametrize("columns", [4, 5, 6, 7])
@pytest.mark.parametrize("form", [list, np.float32, np.int32, np.asfortranarray])
def test_detections(noise, columns, form):
    frame = noise(20, 20, 3)
    boxes = [[2, 3, 12, 14, 1, 8, 5][:columns], [8, 8, 18, 19, 2, 9, 0][:columns]]
    result = OVERLAY(frame, overlay=form(boxes))
    assert (result != frame).any()
    assert_array_equal(result, fixed(f"overlay(detections={boxes})", frame))


def test_whatever_a_network_emits(noise):
    frame = noise(20, 20, 3)
    for nothing in ([], np.empty((0, 6)), [[np.nan, 0, 9, 9]]):
        assert_array_equal(OVERLAY(frame, overlay=nothing), frame)
    result = OVERLAY(frame, overlay=[[2, 2, 9, 9, np.nan], [9, 9, 15, 15, 1e30]])
    assert_array_equal(result, OVERLAY(frame, overlay=[[2, 2, 9, 9, 0], [9, 9, 15, 15, 2**31 - 1]]))


def test_a_camera_for_each_item(noise, camera):
    other = fp.Camera(camera.matrix, [0.2, 0, 0, 0], model="fisheye")
    frame = noise(48, 64, 3)
    pipeline = fp.Pipeline("rgb8", fp.undistort(camera))
    left, right = pipeline([frame, frame], values=[{}, {"undistort": other}])
    assert (left != right).any()
    assert_array_equal(left, pipeline(frame))
    assert_array_equal(right, fixed(fp.undistort(other), frame))


@pytest.mark.parametrize(
    ("pipeline", "values", "error", "message"),
    [
        (GAMMA, {"gama": 2}, ValueError, "gamma"),
        (GAMMA, {"gamma": -1}, ValueError, "gamma"),
        (GAMMA, {"gamma": "2"}, TypeError, "gamma: expected .* not str"),
        (GAMMA, {"gamma": None}, TypeError, "not NoneType"),
        (GAMMA, {"gamma": [1, 2]}, ValueError, "a value per item"),
        (GAMMA, {1: 2}, TypeError, "must be a str"),
        (GAMMA, [{}, {}], ValueError, "list of 2, but there are 1"),
        (GAMMA, 2, TypeError, "must be a dict"),
        (OVERLAY, {"overlay": np.zeros((2, 3))}, ValueError, r"\(N, 4 to 7\), not shape \(2, 3\)"),
        (OVERLAY, {"overlay": [[0, 0, 9, 9, 0.87, 2]]}, ValueError, "score"),
        (OVERLAY, {"overlay": np.zeros((65537, 4))}, ValueError, "65536"),
    ],
)
def test_bad_values(noise, pipeline, values, error, message):
    with pytest.raises(error, match=message):
        pipeline(noise(4, 6, 3), values=values)
