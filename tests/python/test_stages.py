"""The stage functions, which come from the catalog."""

import inspect
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import framepass as fp

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("info", fp.stages(), ids=repr)
def test_every_stage_has_a_documented_function(info):
    function = getattr(fp, info.name)
    assert list(inspect.signature(function).parameters) == [each.name for each in info.parameters]
    assert info.summary in function.__doc__
    assert all(each.help in function.__doc__ for each in info.parameters)


@pytest.mark.parametrize(
    "info", [info for info in fp.stages() if not any(p.required for p in info.parameters)], ids=repr
)
def test_a_signatures_defaults_are_the_real_ones(info):
    function = getattr(fp, info.name)
    defaults = [each.default for each in inspect.signature(function).parameters.values()]
    assert str(function(*defaults)) == info.name


@pytest.mark.parametrize(
    ("stage", "text"),
    [
        (fp.letterbox((640, 480)), "letterbox(640x480)"),
        (fp.letterbox("64x48", (1, 2, 3), True), "letterbox(64x48, [1,2,3], true)"),
        (fp.resize(np.array([8, 4]), filter="nearest"), "resize(8x4, nearest)"),
        (fp.normalize(np.float32([0.5, 0.25, 0]), 1e-20), "normalize([0.5,0.25,0], 1e-20)"),
        (fp.overlay(detections=np.float32([[1, 2, 3, 4, 5]])), "overlay(detections=[[1,2,3,4,5]])"),
        (fp.enhance() | fp.gamma(0.1), "enhance | gamma(0.1)"),
        ("enhance" | fp.gray() | "gamma(2)", "enhance | gray | gamma(2)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_functions_equal_the_text_form(stage, text):
    assert stage == fp.Stage(text)


def test_a_string_stays_one_value():
    stage = fp.overlay(Path("""it's') | gray | overlay('a "b".csv"""))
    assert str(stage) == """overlay('it''s'') | gray | overlay(''a "b".csv')"""
    with pytest.raises(ValueError, match="nearest, antialias=false"):
        fp.resize((4, 4), "nearest, antialias=false")
    with pytest.raises(ValueError, match="closing quote"):
        fp.Pipeline("rgb8", ["overlay('a", "b')"])


def test_bad_arguments_are_caught_at_once():
    with pytest.raises(TypeError, match=r"letterbox\(size, .*missing .*size"):
        fp.letterbox()
    with pytest.raises(TypeError, match="not dict"):
        fp.gamma({})
    with pytest.raises(ValueError, match="out of range"):
        fp.letterbox((0, 640))
    with pytest.raises(ValueError, match="pinhole or fisheye"):
        fp.Camera(np.eye(3), model="wide")


def test_the_stub_is_current():
    command = [sys.executable, ROOT / "python/tools/write_stage_stub.py"]
    written = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    stub = (ROOT / "python/framepass/_stages.pyi").read_text()
    assert stub == written, "run python/tools/write_stage_stub.py as its docstring says"
