"""Stages that name calibration and detection files."""

import os
import pickle

import pytest
from numpy.testing import assert_array_equal

import framepass as fp

CALIBRATION = """
image_width: 64
image_height: 48
camera_matrix: {rows: 3, cols: 3, data: [60, 0, 31.5, 0, 60, 23.5, 0, 0, 1]}
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [K1, 0.1, 0, 0, 0]}
"""


def calibration(path, k1):
    path.write_text(CALIBRATION.replace("K1", str(k1)))
    return path


@pytest.mark.parametrize("name", ["it's (a) | b.yaml", os.fsdecode(b"gr\xf6\xdfe.yaml")], ids=ascii)
def test_a_calibration_is_read_once_and_travels_in_the_pickle(tmp_path, noise, camera, name):
    path = calibration(tmp_path / name, -0.3)
    assert fp.Camera.from_file(path).distortion == camera.distortion
    pipeline = fp.Pipeline("rgb8", fp.undistort(path))
    path.unlink()
    frame = noise(48, 64, 3)
    expected = fp.Pipeline("rgb8", fp.undistort(camera))(frame)
    assert_array_equal(pickle.loads(pickle.dumps(pipeline))(frame), expected)
    with pytest.raises(OSError, match=r"\.yaml"):
        fp.Pipeline("rgb8", fp.undistort(path))


def test_a_calibration_for_each_item(tmp_path, noise):
    paths = [calibration(tmp_path / "left.yaml", -0.3), calibration(tmp_path / "right.yaml", 0.2)]
    stereo = pickle.loads(pickle.dumps(fp.Pipeline("rgb8", fp.undistort(paths))))
    frame = noise(48, 64, 3)
    expected = [fp.Pipeline("rgb8", fp.undistort(path))(frame) for path in paths]
    assert_array_equal(stereo([frame, frame]), expected)
    with pytest.raises(ValueError, match="2 calibration files"):
        stereo(frame)


def test_detections_by_frame(tmp_path, noise):
    path = tmp_path / "boxes.csv"
    path.write_text("frame,left,top,right,bottom,mood\n0,1,1,5,5,glad\n2,3,3,9,9,sad\n")
    with pytest.warns(UserWarning, match="mood"):
        pipeline = fp.Pipeline("rgb8", fp.overlay(path))
    frame = noise(12, 12, 3)
    first, last = (
        fp.Pipeline("rgb8", "overlay")(frame, overlay=[box]) for box in ([1, 1, 5, 5], [3, 3, 9, 9])
    )
    assert_array_equal(pipeline(frame, frame_number=2), last)
    assert_array_equal(pipeline([frame] * 3, frame_number=[0, 1, 2]), [first, frame, last])
    assert_array_equal(pipeline(frame, frame_number=2, overlay=[[1, 1, 5, 5]]), first)
    with pytest.raises(ValueError, match="frame_number"):
        pipeline(frame)
