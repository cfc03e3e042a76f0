"""Lens calibrations."""

import os
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core


class Camera(_core.Camera):
    """A calibration in OpenCV's and ROS's conventions, for `undistort`. It is immutable.

    matrix: K, 3x3 or 9 numbers.
    distortion: up to 14 pinhole coefficients in OpenCV's order, or 4 fisheye ones.
    model: needed with four coefficients, which fit both models.
    rectification: R, 3x3; the identity by default.
    projection: P, 3x3 or 3x4, the output's camera; K by default.
    size: the (width, height) that was calibrated. Frames of another size are then refused.
    """

    def __init__(
        self,
        matrix: ArrayLike,
        distortion: ArrayLike = (),
        model: Literal["pinhole", "fisheye"] | None = None,
        rectification: ArrayLike = (),
        projection: ArrayLike = (),
        size: tuple[int, int] | None = None,
    ) -> None:
        super().__init__(
            _flat(matrix),
            _flat(distortion),
            _lens_model(model),
            _flat(rectification),
            _flat(projection),
            (0, 0) if size is None else size,
        )

    @classmethod
    def from_file(
        cls, path: str | os.PathLike[str], model: Literal["pinhole", "fisheye"] | None = None
    ) -> "Camera":
        """Read a ROS or OpenCV calibration. `model` replaces the one that the file names."""
        read = _core.read_calibration(os.fsdecode(path), _lens_model(model))
        named: Any = None if read._model is None else read._model.name
        return cls(
            read.matrix, read.distortion, named, read.rectification, read.projection, read._size
        )

    @property
    def model(self) -> str | None:
        """The lens model's name, if one was given."""
        return None if self._model is None else self._model.name

    @property
    def size(self) -> tuple[int, int] | None:
        """The (width, height) that was calibrated, if known."""
        return None if self._size == (0, 0) else self._size

    def _fields(self) -> dict[str, Any]:
        names = ("matrix", "distortion", "model", "rectification", "projection", "size")
        return {name: getattr(self, name) for name in names}

    def __reduce__(self) -> tuple[Any, ...]:
        return Camera, tuple(self._fields().values())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Camera) and self._fields() == other._fields()

    def __hash__(self) -> int:
        return hash((*self.matrix, *self.distortion))

    def __repr__(self) -> str:
        given = (f"{name}={value!r}" for name, value in self._fields().items() if value)
        return f"Camera({', '.join(given)})"


def stage_arguments(camera: Camera) -> dict[str, Any]:
    """Return the stage parameters that spell this camera out."""
    fields = camera._fields()
    fields["camera_size"] = fields.pop("size")
    return {name: value for name, value in fields.items() if value}


def _lens_model(name: str | None) -> _core.LensModel | None:
    models = _core.LensModel.__members__
    if name is not None and name not in models:
        raise ValueError(f"model must be {' or '.join(models)}, not {name!r}")
    return None if name is None else models[name]


def _flat(numbers: ArrayLike) -> list[float]:
    return [float(number) for number in np.ravel(numbers)]
