"""PyTorch twins of FiLM and the Transformer, for twins.py. States are [x, batch, channel].

The usual form has FFTs and scaled_dot_product_attention. The tuned one has a truncated DFT as real matrix products,
and folds attention's first and last layers into the keys and values, so that no product has a head's few channels.
"""

import argparse
import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, rms_norm, scaled_dot_product_attention

if TYPE_CHECKING:
    from twins import Twin

MODES, DEPTH, HEADS, PAIRS = 16, 3, 4, 8


def normalise(h: Tensor) -> Tensor:
    return rms_norm(h, h.shape[-1:], eps=1e-5)


class Parts:
    """Makes a model's layers, and lists their parameters."""

    def __init__(self, a: argparse.Namespace, tuned: bool) -> None:
        self.a, self.tuned = a, tuned
        self.params: list[nn.Parameter] = []

    def linear(self, channels: int, out: int, *, bias: bool = True) -> nn.Linear:
        layer = nn.Linear(channels, out, bias)
        self.params += layer.parameters()
        return layer

    def block(self, channels: int) -> Callable[[Tensor], Tensor]:
        """GELU(spectral + pointwise)."""
        n, w = self.a.grid, self.a.width
        pointwise, mix = self.linear(channels, w), nn.Parameter(torch.randn(2, MODES, channels, w) / w)
        self.params.append(mix)
        phase = 2 * math.pi / n * torch.arange(MODES)[:, None] * torch.arange(n)
        to_waves = torch.stack([phase.cos(), -phase.sin()], 1).flatten(0, 1)
        to_points = (to_waves.T * torch.where(torch.arange(2 * MODES) < 2, 1, 2) / n).contiguous()

        def by_fft(h: Tensor) -> Tensor:
            waves = torch.einsum("bik,kio->bok", torch.fft.rfft(h.permute(1, 2, 0))[..., :MODES], torch.complex(*mix))
            return gelu(pointwise(h) + torch.fft.irfft(waves, n).permute(2, 0, 1))

        def by_products(h: Tensor) -> Tensor:
            re, im = mix.unbind()
            waves = (to_waves @ h.flatten(1)).view(MODES, 2, -1, channels).transpose(1, 2).flatten(2)
            waves = waves @ torch.cat([torch.cat([re, im], 2), torch.cat([-im, re], 2)], 1)
            waves = waves.view(MODES, -1, 2, w).transpose(1, 2).reshape(2 * MODES, -1)
            return gelu(torch.addmm(pointwise(h).flatten(1), to_points, waves)).view(n, -1, w)

        return by_products if self.tuned else by_fft

    def encoder(self) -> Callable[[], Tensor]:
        """Gives the tokens, [set, pair, channel], of support sets that are drawn once. pdekit draws them for each update."""
        pairs = torch.randn(self.a.grid, math.gcd(self.a.batch, 4) * PAIRS, 2)
        block, token = self.block(2), self.linear(self.a.width, self.a.width)
        return lambda: normalise(gelu(token(block(pairs).mean(0)))).unflatten(0, (-1, PAIRS))

    def attention(self) -> Callable[[Tensor, Tensor], Tensor]:
        """Adds to h, which is [set, point of the set, channel], its attention to the tokens."""
        w, d = self.a.width, math.ceil(self.a.width / HEADS)
        to_queries, to_both, out = self.linear(w, HEADS * d), self.linear(w, 2 * HEADS * d, bias=False), self.linear(HEADS * d, w)

        def fold(part: Tensor, matrix: Tensor) -> Tensor:
            return (part @ matrix.reshape(HEADS, d, -1)).flatten(1, 2)

        def attend(h: Tensor, tokens: Tensor) -> Tensor:
            keys, values = to_both(tokens).unflatten(2, (2, HEADS, d)).permute(2, 0, 3, 1, 4).unbind()
            if not self.tuned:
                queries = to_queries(normalise(h)).unflatten(2, (HEADS, d)).transpose(1, 2)
                change: Tensor = out(scaled_dot_product_attention(queries, keys, values).transpose(1, 2).flatten(2))
                return h + change
            keys = keys / math.sqrt(d)
            scores = torch.baddbmm(fold(keys, to_queries.bias), fold(keys, to_queries.weight), normalise(h).mT)
            shares = scores.unflatten(1, (HEADS, PAIRS)).softmax(2).flatten(1, 2)
            return torch.baddbmm(h, shares.mT, fold(values, out.weight.T) + out.bias / HEADS)

        return attend


def film(a: argparse.Namespace, tuned: bool, _: Tensor) -> "Twin":
    w, parts = a.width, Parts(a, tuned)
    encoder, lift, hidden, readout = parts.encoder(), parts.linear(1, w), parts.linear(w, w), parts.linear(w, 1)
    layers = [(parts.block(w), parts.linear(w, 2 * w)) for _ in range(DEPTH)]

    def predict(u: Tensor) -> Tensor:
        code, h = encoder().mean(1, keepdim=True), lift(u.T.contiguous()[..., None])
        for block, modulation in layers:
            scale, shift = modulation(code).chunk(2, 2)
            h = torch.addcmul(shift, block(h).unflatten(1, (len(code), -1)), 1 + scale).flatten(1, 2)
        change: Tensor = readout(gelu(hidden(h)))
        return u + change[..., 0].T

    return parts.params, predict


def transformer(a: argparse.Namespace, tuned: bool, _: Tensor) -> "Twin":
    w, parts = a.width, Parts(a, tuned)
    encoder, lift, embedding, readout = parts.encoder(), parts.linear(1, w), parts.block(w), parts.linear(w, 1)
    layers = [(parts.attention(), parts.linear(w, w), parts.linear(w, w)) for _ in range(DEPTH)]

    def predict(u: Tensor) -> Tensor:
        tokens = encoder()
        h = embedding(lift(u.T.contiguous()[..., None])).transpose(0, 1).reshape(len(tokens), -1, w)
        for attend, hidden, out in layers:
            h = attend(h, tokens)
            h = h + out(gelu(hidden(h)))
        change: Tensor = readout(h)
        return u + change.view(u.shape)

    return parts.params, predict
