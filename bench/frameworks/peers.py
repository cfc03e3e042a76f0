"""The other frameworks' ways to do the two jobs. Frames are BT.601, which is all that some know."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

import torch
from torch import Tensor

from bench.common import Call, Tolerance

SIDE = 640  # of the letterbox
FILL = 114


@dataclass(frozen=True)
class Contender:
    """A call for each slot of the rotating buffers, and a way to read slot 0's output."""

    calls: list[Call]
    first_output: Callable[[], Tensor]


@dataclass(frozen=True)
class Peer:
    """`prepare` takes the inputs and outputs, each with slots, then items, on its first axes."""

    name: str
    prepare: Callable[[Tensor, Tensor], Contender]
    tolerance: Tolerance
    host_input: bool = False  # it takes no frame on the GPU, so only its kernels' time counts


def on_each_slot(
    work: Callable[[Tensor, Tensor], object], inputs: Tensor, outputs: Tensor
) -> Contender:
    """Bind `work` to each slot's input and output."""
    calls: list[Call] = [partial(work, *slot) for slot in zip(inputs, outputs, strict=True)]
    return Contender(calls, lambda: outputs[0])


def _to_rgb(luma: Tensor, blue: Tensor, red: Tensor, order: Tensor) -> Tensor:
    """Return levels of 255. `order` numbers the channels, R as 0, on the axis that is wanted."""
    y, u, v = (luma - 16.0) * (255 / 219), blue - 128.0, red - 128.0
    green = y - 0.391762 * u - 0.812968 * v
    red_or_blue = torch.where(order == 0, y + 1.596027 * v, y + 2.017232 * u)
    return torch.where(order == 1, green, red_or_blue).clamp(0, 255)


def torch_uyvy(uyvy: Tensor, bgr: Tensor) -> None:
    """Convert by broadcasting alone, which Inductor can fuse."""
    groups = uyvy.view(-1, 2, 2, 1)
    order = torch.arange(2, -1, -1, device=uyvy.device)
    levels = _to_rgb(groups[:, :, 1], groups[:, :1, 0], groups[:, 1:, 0], order)
    bgr.view(-1, 2, 3).copy_(levels + 0.5)


def _nv12_size(nv12: Tensor) -> tuple[int, int, int]:
    """Return the frames' width and height, and the rows that they take in the letterbox."""
    width, height = nv12.shape[-1], nv12.shape[-2] * 2 // 3
    return width, height, round(height * SIDE / width)


def torch_letterbox(nv12: Tensor, tensor: Tensor) -> None:
    """Convert only the samples that the resize takes, with no frame-sized RGB between."""
    width, height, rows = _nv12_size(nv12)
    steps = torch.arange(SIDE, device=nv12.device)
    down = (steps - (SIDE - rows) // 2)[:, None]
    order = torch.arange(3, device=nv12.device)[:, None, None]

    def taps(index: Tensor, length: int) -> list[tuple[Tensor, Tensor]]:
        position = ((index + 0.5) * (width / SIDE) - 0.5).clamp(0, length - 1)
        first, fraction = position.int(), position.frac()
        return [(first, 1 - fraction), ((first + 1).clamp(max=length - 1), fraction)]

    def sample(y: Tensor, x: Tensor) -> Tensor:
        planes, row, column = nv12[:, None], height + y // 2, x // 2 * 2
        chroma = planes[..., row, column], planes[..., row, column + 1]
        return _to_rgb(planes[..., y, x], *chroma, order)

    picture = sum(
        sample(y, x) * (a * b) for y, a in taps(down, height) for x, b in taps(steps, width)
    )
    tensor.copy_(torch.where((down >= 0) & (down < rows), picture, FILL) / 255)


def _compiled(work: Callable[[Tensor, Tensor], None], *, one_kernel: bool) -> Peer:
    """Left to itself, Inductor stores the results of long expressions in temporaries."""
    limits = ("opcount", "reads", "acc_reads") if one_kernel else ()
    options: dict[str, Any] = {f"realize_{limit}_threshold": 10_000 for limit in limits}
    compiled = torch.compile(work, fullgraph=True, dynamic=False, options=options)
    name = "torch.compile, with no temporaries" if one_kernel else "torch.compile"
    return Peer(name, partial(on_each_slot, compiled), Tolerance(levels=1))


def _kornia_letterbox(inputs: Tensor, outputs: Tensor) -> Contender:
    kornia = import_module("kornia_rs")
    width, height, _ = _nv12_size(inputs)
    stream = kornia.cuda.Stream.default(0)
    fused = kornia.Preprocessor(mode="letterbox", format="nv12", pad_value=FILL, stream=stream)
    frames = inputs[0].flatten(1).cpu().numpy()
    slots = [[fused.alloc_output(SIDE, SIDE) for _ in slot] for slot in outputs]

    def run(tensors: list[object]) -> None:
        for frame, tensor in zip(frames, tensors, strict=True):
            fused.run(frame, width, height, SIDE, SIDE, out=tensor)

    return Contender(
        [partial(run, tensors) for tensors in slots],
        lambda: torch.cat([torch.tensor(tensor.numpy()) for tensor in slots[0]]),
    )


def _cvcuda_uyvy(inputs: Tensor, outputs: Tensor) -> Contender:
    cvcuda = import_module("cvcuda")
    stream = cvcuda.as_stream(torch.cuda.current_stream())
    calls: list[Call] = [
        partial(
            cvcuda.cvtcolor_into,
            cvcuda.as_tensor(bgr, "NHWC"),
            cvcuda.as_tensor(uyvy.flatten(2)[..., None], "NHWC"),  # it wants one wide channel
            cvcuda.ColorConversion.YUV2BGR_UYVY,
            stream=stream,
        )
        for uyvy, bgr in zip(inputs, outputs, strict=True)
    ]
    return Contender(calls, lambda: outputs[0])


def _cvcuda_letterbox(inputs: Tensor, outputs: Tensor) -> Contender:
    """Its fused call takes no YUV and does not pad, so the outputs are padded here, once."""
    cvcuda = import_module("cvcuda")
    stream = cvcuda.as_stream(torch.cuda.current_stream())
    width, height, rows = _nv12_size(inputs)
    rgb = cvcuda.as_tensor(inputs.new_empty(inputs.shape[1], height, width, 3), "NHWC")
    pictures = outputs.fill_(FILL / 255).narrow(-2, (SIDE - rows) // 2, rows)

    def run(nv12: object, picture: object) -> None:
        cvcuda.cvtcolor_into(rgb, nv12, cvcuda.ColorConversion.YUV2RGB_NV12, stream=stream)
        cvcuda.resize_crop_convert_reformat_into(
            picture, rgb, (SIDE, rows), cvcuda.Interp.LINEAR, (0, 0), scale=1 / 255, stream=stream
        )

    calls: list[Call] = [
        partial(run, cvcuda.as_tensor(nv12[..., None], "NHWC"), cvcuda.as_tensor(picture, "NCHW"))
        for nv12, picture in zip(inputs, pictures, strict=True)
    ]
    return Contender(calls, lambda: outputs[0])


def uyvy_peers() -> list[Peer]:
    """kornia-rs converts UYVY only on the CPU."""
    return [
        _compiled(torch_uyvy, one_kernel=True),
        Peer("CV-CUDA cvtcolor", _cvcuda_uyvy, Tolerance(levels=2)),
    ]


def letterbox_peers() -> list[Peer]:
    """kornia-rs samples with no half-pixel offset, so its picture lies a source pixel off."""
    shifted = Tolerance(psnr=25, scene_only=True)
    return [
        _compiled(torch_letterbox, one_kernel=False),
        _compiled(torch_letterbox, one_kernel=True),
        Peer("CV-CUDA cvtcolor, fused resize", _cvcuda_letterbox, Tolerance(levels=2)),
        Peer("kornia-rs Preprocessor", _kornia_letterbox, shifted, host_input=True),
    ]
