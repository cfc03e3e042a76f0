"""Pinned memory and `submit`, which work with or without a GPU."""

import mmap
import weakref

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import framepass as fp

RGB = (48, 64, 3)


@pytest.fixture(params=["cpu", "auto", "cuda"])
def pipeline(request):
    if request.param == "cuda" and "cuda:0" not in fp.devices():
        pytest.skip("framepass finds no GPU")
    return fp.Pipeline("rgb8", "gamma(1)", "rgb8", device=request.param)


def judge(frames, **values):
    return fp.Pipeline("rgb8", "gamma(1)", "rgb8", device="cpu")(frames, **values)


@pytest.mark.parametrize(("shape", "dtype"), [(RGB, np.uint8), (5, "float16"), ([0, 3], float)])
def test_pinned_empty_is_like_numpys(shape, dtype):
    array, model = fp.pinned_empty(shape, dtype), np.empty(shape, dtype)
    assert (type(array), array.shape, array.dtype) == (np.ndarray, model.shape, model.dtype)
    assert array.flags.writeable
    assert array.flags.c_contiguous
    assert array.ctypes.data % 256 == 0


def test_pinned_empty_refuses_what_it_cannot_hold():
    with pytest.raises(ValueError, match="negative"):
        fp.pinned_empty((-1, 4), np.uint8)
    with pytest.raises(TypeError, match="objects"):
        fp.pinned_empty(4, object)
    with pytest.raises(MemoryError):
        fp.pinned_empty(1 << 60, np.uint8)


def test_numpy_frames_run_on_every_device(pipeline, noise):
    frames = noise(2, *RGB)
    result = pipeline(frames[:, ::-1, 1:], gamma=0.5)
    assert_array_equal(result, judge(frames[:, ::-1, 1:], gamma=0.5), strict=True)


def test_a_pinned_mapping_stays_open_for_the_block(pipeline, noise):
    frame = noise(*RGB)
    mapping = mmap.mmap(-1, frame.nbytes)
    mapping.write(frame.tobytes())
    for _ in range(2):  # CUDA refuses to pin what is still pinned
        with fp.pinned(mapping) as same:
            assert same is mapping
            result = pipeline(fp.View(mapping, (64, 48)), gamma=2)
            with pytest.raises(BufferError):
                mapping.close()
        assert_array_equal(result, judge(frame, gamma=2))
    mapping.close()


@pytest.mark.parametrize(("part", "cause"), [(np.s_[:, 1:], "contiguous"), (np.s_[:0], "empty")])
def test_pinning_refuses_gaps_and_nothing(noise, part, cause):
    with pytest.raises(ValueError, match=cause), fp.pinned(noise(*RGB)[part]):
        pass


def test_submitted_frames_keep_their_values(pipeline, noise):
    frames, results = fp.pinned_empty((2, 8, *RGB), np.uint8)
    frames[:] = original = noise(8, *RGB)
    completions = [pipeline.submit(frames[i], results[i], gamma=1 + i) for i in range(8)]
    for i, completion in enumerate(completions):
        completion.wait_for_inputs()
        assert completion.inputs_are_free()
        frames[i] = 0
        assert_array_equal(completion.wait(), judge(original[i], gamma=1 + i))
        assert completion.is_done()
    assert_array_equal(results[7], judge(original[7], gamma=8))


def test_a_completion_keeps_its_arrays_alive(pipeline, noise):
    batch = [fp.pinned_empty(RGB, np.uint8)]
    batch[0][:] = frame = noise(*RGB)
    watched = weakref.ref(batch[0])
    completion = pipeline.submit(batch, gamma=2)
    batch.clear()
    assert watched() is not None
    assert_array_equal(completion.wait(), judge([frame], gamma=2))
    del completion
    assert watched() is None


def test_a_slot_refuses_host_arrays(pipeline, noise):
    with pytest.raises(ValueError, match="on a GPU"):
        pipeline.slot(noise(*RGB))
