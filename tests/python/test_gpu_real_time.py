"""Slots and submissions beside PyTorch and CuPy."""

import gc

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import framepass as fp

RGB = (48, 64, 3)
CHAIN = ("rgb8", "gamma(1) | overlay", "rgb8")


def judge(frames, **values):
    return fp.Pipeline(*CHAIN, device="cpu")(frames, **values)


def test_a_slot_replays_on_rotating_arrays(gpu, noise):
    frames = noise(4, *RGB)
    values = [{"gamma": 0.5 + i, "overlay": np.tile([2, 3, 20, 30.0], (i, 1))} for i in range(4)]
    buffers = [gpu.upload(frame) for frame in frames]
    results = [gpu.upload(frame * 0) for frame in frames]
    slot = fp.Pipeline(*CHAIN).slot(buffers[0], detections=3)
    gpu.synchronize()
    first, replay = gpu.capture(slot.run)
    assert first is slot.out
    for buffer, result, own in zip(buffers, results, values, strict=True):
        slot.bind(buffer, out=result, values=own)
        replay()
    for frame, result, own in zip(frames, results, values, strict=True):
        assert_array_equal(gpu.download(result), judge(frame, values=own))


def test_a_slot_keeps_its_arrays_and_its_output(gpu, noise):
    first, second = noise(2, 2, *RGB)
    slot = fp.Pipeline(*CHAIN).slot(gpu.upload(first), gamma=2)
    gc.collect()
    gpu.upload(first * 0)  # would take the memory of a dropped array
    out = slot.run()
    assert_array_equal(gpu.download(out), judge(first, gamma=2))
    slot.bind(gpu.upload(second))
    gpu.upload(second * 0)
    assert slot.run() is out
    assert_array_equal(gpu.download(out), second)


def test_a_refused_bind_changes_nothing(gpu, noise):
    frame = noise(*RGB)
    slot = fp.Pipeline(*CHAIN).slot(gpu.upload(frame), gamma=2)
    with pytest.raises(ValueError, match="64x48"):
        slot.bind(gpu.zeros((24, 32, 3)), out=gpu.zeros((24, 32, 3)))
    with pytest.raises(ValueError, match="memory of cuda:0"):
        slot.bind(frame)
    assert_array_equal(gpu.download(slot.run()), judge(frame, gamma=2))


def test_submit_does_not_wait_but_dropping_its_completion_does(gpu, noise):
    pipeline = fp.Pipeline(*CHAIN, device="cuda")
    pipeline.prepare((64, 48), host_frames=True)
    frame = fp.pinned_empty(RGB, np.uint8)
    frame[:] = noise(*RGB)
    out = gpu.upload(frame * 0)
    stream = gpu.new_stream()
    with gpu.using(stream):
        gpu.stall()
        completion = pipeline.submit(frame, out, gamma=2)
    assert not completion.inputs_are_free()
    assert not completion.is_done()
    expected = judge(frame.copy(), gamma=2)
    del completion
    frame[:] = 0
    assert_array_equal(gpu.download(out), expected)
