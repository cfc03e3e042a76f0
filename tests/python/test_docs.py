"""The manual's samples run."""

import re
from pathlib import Path


def test_the_samples_of_the_python_page():
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    names = {}
    for sample in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(sample, names)
    assert (names["batch"].shape, names["batch"].dtype) == ((2, 3, 640, 640), "float16")
