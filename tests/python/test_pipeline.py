"""A pipeline's queries, and its use from several threads and processes."""

import multiprocessing
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import framepass as fp


def test_queries():
    pipeline = fp.Pipeline("NV12(bt709)", ["gamma(2)", fp.letterbox((64, 32))], "i420", threads=2)
    pipeline.prepare((1920, 1080), batch=2)
    assert pipeline.output_size((1920, 1080)) == (64, 32)
    assert pipeline.live_values() == ["gamma.exponent"]
    assert "nv12" in pipeline.describe((1920, 1080))
    assert repr(pipeline) == (
        "Pipeline('nv12(bt709)', 'gamma(2) | letterbox(64x32)', 'i420(bt709)', "
        "device='auto', threads=2)"
    )


def test_the_default_output_suits_the_stages(noise):
    assert fp.Pipeline("rgb8", "gray")(noise(4, 6, 3)).shape == (4, 6)
    assert fp.Pipeline("rgb8", "recipe(yolo)")(noise(4, 6, 3)).dtype == np.float32


def test_pickling(noise, camera):
    stages = [fp.undistort(camera), fp.normalize(1 / 3, 1 / 7)]
    pipeline = fp.Pipeline("rggb8", stages, "chw_f16", device="cpu", threads=1)
    copies = pickle.loads(pickle.dumps((pipeline, stages, camera)))
    assert (repr(copies[0]), *copies[1:]) == (repr(pipeline), stages, camera)
    frame = noise(48, 64)
    assert_array_equal(copies[0](frame), pipeline(frame))


def test_threads_share_a_pipeline(noise):
    pipeline = fp.Pipeline("rggb8", "enhance | gamma(1)")
    jobs = [(noise(240, 320) // (1 + index), 0.5 + index / 16) for index in range(32)]

    def run(job):
        return pipeline(job[0], gamma=job[1])

    with ThreadPoolExecutor(4) as pool:
        assert_array_equal(list(pool.map(run, jobs)), list(map(run, jobs)))


def test_a_call_releases_the_gil(noise):
    pipeline = fp.Pipeline("rggb8", "enhance", threads=1)
    frame, out = noise(1024, 1024), np.empty((1024, 1024, 3), np.uint8)
    pipeline(frame, out=out)
    finished = []

    def work():
        for _ in range(50):
            pipeline(frame, out=out)
        finished.append(True)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # a thread now keeps the GIL until it lets go
    try:
        worker = threading.Thread(target=work)
        worker.start()
        ran_meanwhile = not finished
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert ran_meanwhile
    assert finished


def check_in_child(pipeline, frame, expected):
    assert_array_equal(pipeline(frame), expected)


@pytest.mark.filterwarnings("ignore:.*multi-threaded, use of fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_used_pipeline_works_in_a_child_process(noise, method):
    pipeline = fp.Pipeline("rggb8", "enhance", threads=2)
    frame = noise(1024, 1024)  # large enough to start the threads
    arguments = (pipeline, frame, pipeline(frame))
    child = multiprocessing.get_context(method).Process(target=check_in_child, args=arguments)
    child.start()
    child.join(120)
    child.kill()
    assert child.exitcode == 0


def test_only_numpy_is_imported_and_the_exit_is_quiet():
    program = """
import sys, numpy, framepass
pipeline = framepass.Pipeline("rgb8", "gamma(2)")
pipeline(numpy.zeros((4, 6, 3), "uint8"), gamma=1)
print(sorted({"torch", "cupy"} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "[]\n", "")
