"""PyTorch twins of the models other than the plain FNO, which peers.py times.

Each has three forms. `torch` is the model as it is usually written. `torch-tuned` is the fastest eager form found:
channels last, and a truncated DFT as real matrix products. `torch-compile` is that under torch.compile.
"""

import argparse
import ctypes
import math
from collections.abc import Callable
from itertools import count

import conditioned
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, conv2d, gelu, interpolate, mse_loss

# A twin is its parameters, and its prediction for states [batch, x] or [batch, x, y].
Twin = tuple[list[nn.Parameter], Callable[[Tensor], Tensor]]
Layer = Callable[[Tensor], Tensor]


def periodic(layer: nn.Conv2d, h: Tensor, tuned: bool) -> Tensor:
    """Applies a circular convolution. The tuned form pads by concatenation, which is quicker and keeps the channels last."""
    if not tuned:
        usual: Tensor = layer(h)
        return usual
    for axis, size in zip((2, 3), layer.kernel_size, strict=True):
        if reach := size // 2:
            h = torch.cat([h.narrow(axis, -reach, reach), h, h.narrow(axis, 0, reach)], axis)
    return conv2d(h.contiguous(memory_format=torch.channels_last), layer.weight, layer.bias)


def convolutions(sizes: list[tuple[int, int]], kernel: tuple[int, int], tuned: bool) -> list[nn.Conv2d]:
    layers = [nn.Conv2d(i, o, kernel, padding=(kernel[0] // 2, kernel[1] // 2), padding_mode="circular") for i, o in sizes]
    return [layer.to(memory_format=torch.channels_last) if tuned else layer for layer in layers]


def unet_sizes(rival: int) -> list[tuple[int, int]]:
    """The channels into and out of each convolution of surrogate.UNetLike(FNO{Width: rival})."""

    def sizes(w: int, bottom: int) -> list[tuple[int, int]]:
        stages = (1, w), (w, 2 * w), (2 * w, bottom), (bottom + 2 * w, 2 * w), (3 * w, w)
        return [size for i, o in stages for size in ((i, o), (o, o))]

    def weights(w: int, bottom: int) -> int:
        return sum((5 * i + 1) * o for i, o in sizes(w, bottom)) + w + 1

    def nearest(of: Callable[[int], int]) -> int:
        return next(n for n in count(1) if of(n) + of(n + 1) >= 2 * (100 * rival**2 + 7 * rival + 1))

    width = nearest(lambda n: weights(n, 4 * n))
    return sizes(width, nearest(lambda n: weights(width, n)))


def unet(a: argparse.Namespace, tuned: bool, _: Tensor) -> Twin:
    """A circle is an image of one row, as it is inside PyTorch's own Conv1d, since only an image can have its channels last."""
    sizes = unet_sizes(a.width)
    layers, readout = convolutions(sizes, (1, 5), tuned), nn.Conv2d(sizes[-1][1], 1, 1)

    def twice(stage: int, h: Tensor) -> Tensor:
        return gelu(periodic(layers[2 * stage + 1], gelu(periodic(layers[2 * stage], h, tuned)), tuned))

    def join(coarse: Tensor, fine: Tensor) -> Tensor:
        return torch.cat([interpolate(coarse, fine.shape[2:]), fine], 1)

    def predict(u: Tensor) -> Tensor:
        whole = twice(0, u[:, None, None])
        half = twice(1, avg_pool2d(whole, (1, 2)))
        h = twice(3, join(twice(2, avg_pool2d(half, (1, 2))), half))
        change: Tensor = readout(twice(4, join(h, whole)))
        return u + change[:, 0, 0]

    return list(nn.ModuleList([*layers, readout]).parameters()), predict


def cnn2d(a: argparse.Namespace, tuned: bool, mask: Tensor) -> Twin:
    layers, readout = convolutions([(2, a.width)] + 3 * [(a.width, a.width)], (5, 5), tuned), nn.Conv2d(a.width, 1, 1)

    def predict(u: Tensor) -> Tensor:
        h = torch.stack([u, mask], 1)
        for layer in layers:
            h = gelu(periodic(layer, h, tuned))
        change: Tensor = readout(h)
        return u + change[:, 0]

    return list(nn.ModuleList([*layers, readout]).parameters()), predict


def spectral_by_fft(n: int, width: int, modes: int) -> tuple[nn.Parameter, Layer]:
    """The layer on [batch, channel, x, y]."""
    mix = nn.Parameter(torch.randn(width, width, 2 * modes - 1, modes, 2) / width**2)

    def apply(h: Tensor) -> Tensor:
        waves, weights = torch.fft.rfft2(h), torch.view_as_complex(mix)
        out = torch.zeros_like(waves)
        for rows in slice(modes), slice(1 - modes, None):
            out[:, :, rows, :modes] = torch.einsum("bixy,ioxy->boxy", waves[:, :, rows, :modes], weights[:, :, rows])
        result: Tensor = torch.fft.irfft2(out, (n, n))
        return result

    return mix, apply


def spectral_by_products(n: int, width: int, modes: int) -> tuple[nn.Parameter, Layer]:
    """The layer on [x, y, batch, channel], where every product is on the left and only the small spectrum is rearranged."""
    rows = 2 * modes - 1
    mix = nn.Parameter(torch.randn(rows * modes, width, 2 * width) / width**2)

    def waves(k: Tensor) -> tuple[Tensor, Tensor]:
        phase = 2 * math.pi / n * k[:, None] * torch.arange(n)
        return phase.cos(), -phase.sin()

    along_y, (re, im) = torch.cat(waves(torch.arange(modes))), waves(torch.arange(1 - modes, modes))
    along_x = torch.stack([torch.stack([re, -im], 2), torch.stack([im, re], 2)], 1).reshape(2 * rows, 2 * n)
    back_y = along_y.T * torch.where(torch.arange(2 * modes) % modes == 0, 1, 2) / n**2

    def apply(h: Tensor) -> Tensor:
        spectrum = along_x @ torch.bmm(along_y.expand(n, -1, -1), h.flatten(2)).view(2 * n, -1)
        parts = spectrum.view(rows, 2, modes, -1).transpose(1, 2).reshape(rows * modes, -1, width)
        of_re, of_im = (parts @ mix).view(rows, modes, 2, -1, 2, width).unbind(2)
        (rr, ri), (ir, ii) = of_re.unbind(3), of_im.unbind(3)
        lines = along_x.T @ torch.stack([rr - ii, ri + ir], 1).view(2 * rows, -1)
        return torch.bmm(back_y.expand(n, -1, -1), lines.view(n, 2 * modes, -1)).view(h.shape)

    return mix, apply


def fno2d(a: argparse.Namespace, tuned: bool, mask: Tensor) -> Twin:
    """12 modes and 4 blocks, with the mask as a second channel."""
    w = a.width
    mixes, spectrals = zip(*((spectral_by_products if tuned else spectral_by_fft)(a.grid, w, 12) for _ in range(4)), strict=True)
    layers = [nn.Linear(i, o) if tuned else nn.Conv2d(i, o, 1) for i, o in [(2, w), *5 * [(w, w)], (w, 1)]]
    lift, *skips, hidden, readout = layers

    def predict(u: Tensor) -> Tensor:
        h = torch.stack([u, mask], 1)
        h = lift(h.permute(2, 3, 0, 1).contiguous() if tuned else h)
        for spectral, skip in zip(spectrals, skips, strict=True):
            h = gelu(spectral(h) + skip(h))
        change: Tensor = readout(gelu(hidden(h)))
        return u + (change[..., 0].permute(2, 0, 1) if tuned else change[:, 0])

    return [*mixes, *nn.ModuleList(layers).parameters()], predict


def keep_freed_memory() -> None:
    """By default glibc unmaps a large tensor when it is freed, and the page faults then double the time of an update."""
    libc, trim_threshold, most_mappings = ctypes.CDLL(None), -1, -4
    if hasattr(libc, "mallopt"):
        libc.mallopt(trim_threshold, 2**31 - 1)
        libc.mallopt(most_mappings, 0)


def update(a: argparse.Namespace, states: NDArray[np.float64]) -> Callable[[], None]:
    """One update of the twin a.model on the mean square error, with clipping and fused Adam."""
    torch.set_flush_denormal(True)
    keep_freed_memory()
    u = torch.tensor(states, dtype=torch.float32)
    if a.model.endswith("2d"):
        u = u[:, :, None] * u.roll(1, 0)[:, None]
    twin = {"unet": unet, "fno2d": fno2d, "cnn2d": cnn2d, "film": conditioned.film, "transformer": conditioned.transformer}[a.model]
    target = u.roll(1, 1)
    params, predict = twin(a, a.peer != "torch", (u > 0.5).float())
    adam = torch.optim.Adam(params, 1e-3, fused=True)

    def error(u: Tensor) -> Tensor:
        return mse_loss(predict(u), target)

    loss = torch.compile(error) if a.peer == "torch-compile" else error

    def step() -> None:
        adam.zero_grad()
        loss(u).backward()
        nn.utils.clip_grad_norm_(params, 1.0, foreach=True)
        adam.step()

    return step
