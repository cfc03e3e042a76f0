"""Bad arguments get an ordinary exception that says what was expected."""

import numpy as np
import pytest

import framepass as fp


def zeros(*shape, dtype=np.uint8):
    return np.zeros(shape, dtype)


@pytest.mark.parametrize(
    ("name", "frames", "error", "message"),
    [
        ("rgb8", zeros(4, 6, 3, dtype=np.float32), TypeError, "expected dtype uint8, not float32"),
        ("gray16", zeros(4, 6, dtype=">u2"), TypeError, "native byte order"),
        ("rgb8", None, TypeError, "not NoneType"),
        ("rgb8", [zeros(4, 6, 3), "left.png"], TypeError, "not str"),
        ("rgb8", zeros(4, 6, 4), ValueError, r"\(H, W, 3\), not \(4, 6, 4\)"),
        ("rgb8", zeros(4, 6), ValueError, r"\(H, W, 3\), not \(4, 6\)"),
        ("rgb8", zeros(), ValueError, r"\(H, W, 3\), not \(\)"),
        ("rgb8", zeros(1, 1, 4, 6, 3), ValueError, "5 axes"),
        ("rggb8", zeros(4, 6, 3), ValueError, r"\(H, W\), not \(4, 6, 3\)"),
        ("uyvy(bt601)", zeros(4, 5, 2), ValueError, r"\(H, W, 2\) with W even"),
        ("nv12(bt601)", zeros(4, 6), ValueError, r"\(H\*3/2, W\), not \(4, 6\)"),
        ("nv12(bt601)", zeros(6, 5), ValueError, "tuple of planes"),
        ("i420(bt601)", zeros(6, 8)[:, :6], ValueError, "must be contiguous"),
        ("rgb8", zeros(4, 6, 3)[..., ::-1], ValueError, "side by side"),
        ("rgb8", zeros(4, 6, 3)[:, ::2], ValueError, "side by side"),
        ("rgb8", zeros(3, 4, 6).transpose(1, 2, 0), ValueError, "side by side"),
        ("gray8", np.broadcast_to(zeros(6), (4, 6)), ValueError, "broadcast"),
        ("gray8", zeros(0, 6), ValueError, "between 1 and 32768"),
        ("gray8", np.broadcast_to(zeros(), (1, 2**62)), ValueError, "between 1 and 32768"),
        ("gray8", np.broadcast_to(zeros(), (2**62, 1)), ValueError, "between 1 and 32768"),
        ("gray8", [], ValueError, "1 to 4096 frames, not 0"),
        ("gray8", np.broadcast_to(zeros(8, 8), (2**40, 8, 8)), ValueError, "1 to 4096 frames"),
        ("rgb8", (zeros(4, 6, 3), zeros(4, 6, 3)), ValueError, "a batch is a list"),
        ("rgb8", (), ValueError, "a batch is a list"),
        ("nv12(bt601)", (zeros(4, 6), zeros(2, 3)), ValueError, r"\(2, 6\) for plane 1"),
        ("nv12(bt601)", fp.View(zeros(35), (6, 4)), ValueError, "24 to 36 of an array that has 35"),
        (
            "nv12(bt601)",
            fp.View(zeros(99), (6, 4), offset=(0, 1, 2)),
            ValueError,
            "2 planes, not 3",
        ),
        ("gray8", fp.View(zeros(24), (6, 4), stride=-6), ValueError, "bytes -18 to 6"),
        ("gray8", fp.View(zeros(24), (6, 4), offset=2**63 - 1), ValueError, "far outside"),
        ("gray8", fp.View(zeros(9, 9)[:, :8], (6, 4)), ValueError, "contiguous"),
        ("gray8", fp.View((), (6, 4)), ValueError, "not 0"),
        ("yuyv(bt601)", fp.View(zeros(9999), (640, 2), stride=640), ValueError, "1280"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input(name, frames, error, message):
    with pytest.raises(error, match=message):
        fp.Pipeline(name, "", "rgb8")(frames)


@pytest.mark.parametrize(
    ("out", "error", "message"),
    [
        (zeros(2, 3, 4, 6, dtype=np.float16), TypeError, "expected dtype uint8, not float16"),
        (zeros(2, 4, 6, 3), ValueError, r"expected shape \(3, 4, 6\), not \(4, 6, 3\)"),
        (zeros(3, 3, 4, 6), ValueError, "expected 2 frames, as in the input, not 3"),
        (zeros(3, 4, 6), ValueError, "expected 2 frames"),
        ([zeros(3, 4, 6), zeros(3, 4, 7)], ValueError, r"\(3, 4, 6\), not \(3, 4, 7\)"),
        ([zeros(3, 4, 6), fp.View(zeros(99), (5, 4))], ValueError, "6x4"),
        (np.frombuffer(bytes(144), np.uint8).reshape(2, 3, 4, 6), ValueError, "read-only"),
        (np.ndarray((2, 3, 4, 6), np.uint8, zeros(72), 0, (0, 24, 6, 1)), ValueError, "overlap"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_out_is_left_untouched(out, error, message):
    with pytest.raises(error, match=message):
        fp.Pipeline("rgb8", "", "chw_u8")(zeros(2, 4, 6, 3) + 9, out=out)
    assert not out[0].any()


@pytest.mark.parametrize(
    ("arguments", "options", "error", "message"),
    [
        (["rgb9"], {}, ValueError, "unknown format"),
        (["nv12", "", "rgb8"], {}, ValueError, "bt709"),
        (["rgb8", "gamma(0)"], {}, ValueError, "gamma"),
        (["rgb8", [fp.gray]], {}, TypeError, r"such as gray\(\)"),
        (["rgb8"], {"device": "tpu"}, ValueError, "tpu"),
        (["rgb8"], {"device": "cuda:99"}, RuntimeError, "(?i)cuda"),
        (["rgb8"], {"threads": -1}, ValueError, "thread"),
    ],
)
def test_bad_pipeline(arguments, options, error, message):
    with pytest.raises(error, match=message):
        fp.Pipeline(*arguments, **options)
