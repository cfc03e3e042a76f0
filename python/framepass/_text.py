"""Stages as values, and Python values in the text form."""

import os
from typing import Any

from . import _core


class Stage:
    """One stage or several, checked for spelling. `|` joins stages and `str` gives their text."""

    def __init__(self, text: str) -> None:
        self._text = _core.canonical_stages(text)

    def __or__(self, other: "Stage | str") -> "Stage":
        return Stage(join([self, other]))

    def __ror__(self, other: str) -> "Stage":
        return Stage(join([other, self]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stage) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Stage({self._text!r})"


def join(stages: Any) -> str:
    """Return the text of a stage, or of a list of stages and texts."""
    if isinstance(stages, str | Stage):
        return str(stages)
    texts = []
    for stage in stages:
        if not isinstance(stage, str | Stage):
            raise TypeError(f"expected a stage's text or a Stage, such as gray(), not {stage!r}")
        # Each is parsed alone, so that a quote left open in one cannot run into the next.
        texts.append(_core.canonical_stages(str(stage)))
    return " | ".join(filter(None, texts))


def spell(value: Any) -> str:
    """Return a parameter's value in the text form. Strings are quoted, so they stay one value."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        return repr(value).removesuffix(".0")  # a float array may hold classes or sizes
    if isinstance(value, str | os.PathLike):
        return "'" + os.fsdecode(value).replace("'", "''") + "'"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(spell, value)) + "]"
    raise TypeError(f"a stage takes numbers, words, paths and lists, not {type(value).__name__}")
