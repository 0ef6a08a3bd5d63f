"""Times what a researcher would use in place of pdekit, and prints one JSON line.

    peers.py train --peer jax-dft --width 32     one run on all cores
    peers.py train --peer jax-dft --per-core     one run on each core, as a sweep would
    peers.py train --members 90                  a stack of runs under vmap and scan, as a GPU would
    peers.py train --peer torch --model unet     another model, from twins.py
    peers.py solve --grid 64 --batch 64
    peers.py boost --csv FiresRu.csv --per-core  LightGBM on the wildfire table
    peers.py boost --rows 1000000 --columns 50   on a synthetic one; --loss adds the held-out `loss`

The figure is `ms`: milliseconds of the whole machine per unit of work, compilation left out.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from jax import Array
    from lightgbm import Booster
    from optax import OptState
    from torch import Tensor

    Layer = tuple[Array, Array]
    Params = tuple[Layer, list[tuple[Array, Array, Layer]], Layer, Layer]
    State = tuple[Params, OptState]

DT, NU, WEIGHT, MODES, DEPTH = 5e-3, 0.02, 0.1, 16, 3
SCAN = 50  # Updates in one call of a stack.

# A job is a call, and the number of units of work that it does.
Job = tuple[Callable[[], object], int]
# A table by row, and its binary target.
Events = tuple[NDArray[np.float64], NDArray[np.bool_]]


def fields(batch: int, grid: int) -> NDArray[np.float64]:
    """Smooth random states, [batch, grid]."""
    rng, k = np.random.default_rng(0), np.arange(1, 5)[:, None]
    phase = k * np.arange(grid) * 2 * np.pi / grid
    u = rng.normal(size=(batch, 4)) @ (np.cos(phase) / k) + rng.normal(size=(batch, 4)) @ (np.sin(phase) / k)
    return np.asarray(u / np.abs(u).max(1, keepdims=True))


def jax_train(a: argparse.Namespace) -> Job:
    """Burgers FNO update with the residual loss. jax-fft is the usual way, jax-dft the fastest found."""
    import jax
    import jax.numpy as jnp
    import optax

    jax.config.update("jax_default_matmul_precision", "highest")
    n, w, rng = a.grid, a.width, np.random.default_rng(0)

    def draw(*shape: int) -> "Array":
        return jnp.asarray(rng.normal(size=shape) / w, "float32")

    def layer(i: int, o: int) -> "Layer":
        return draw(i, o), draw(o)

    def dense(p: "Layer", x: "Array") -> "Array":
        return x @ p[0] + p[1]

    phase = 2 * np.pi * np.outer(np.arange(MODES), np.arange(n)) / n
    forward = np.stack([np.cos(phase), -np.sin(phase)], 1).astype("f4")
    inverse = forward * (np.where(np.arange(MODES) == 0, 1, 2) / n).astype("f4")[:, None, None]
    k = np.arange(n // 2 + 1, dtype="f4")

    def spectral(h: "Array", re: "Array", im: "Array") -> "Array":
        if a.peer == "jax-fft":
            return jnp.fft.irfft(jnp.einsum("bki,kio->bko", jnp.fft.rfft(h, axis=1)[:, :MODES], re + 1j * im), n, axis=1)
        x = jnp.einsum("kpn,nbc->kbpc", forward, h).reshape(MODES, a.batch, 2 * w)
        block = jnp.concatenate([jnp.concatenate([re, im], 2), jnp.concatenate([-im, re], 2)], 1)
        return jnp.einsum("kpn,kbpc->nbc", inverse, (x @ block).reshape(MODES, a.batch, 2, w))

    def layout(x: "Array") -> "Array":
        return x if a.peer == "jax-fft" else x.T

    def model(p: "Params", u: "Array") -> "Array":
        h = dense(p[0], layout(u)[..., None])
        for re, im, skip in p[1]:
            h = jax.nn.gelu(spectral(h, re, im) + dense(skip, h))
        return u + layout(dense(p[3], jax.nn.gelu(dense(p[2], h)))[..., 0])

    def rhs(u: "Array") -> "Array":
        v = jnp.fft.rfft(u)
        return jnp.fft.irfft(-NU * k * k * v, n) - u * jnp.fft.irfft(1j * k * v, n)

    def loss(p: "Params", u0: "Array", u1: "Array") -> "Array":
        v = model(p, u0)
        return jnp.mean((v - u1) ** 2) + WEIGHT * jnp.mean(((v - u0) / DT - (rhs(u0) + rhs(v)) / 2) ** 2)

    adam = optax.chain(optax.clip_by_global_norm(1.0), optax.adam(1e-3))

    def start() -> "State":
        params = layer(1, w), [(draw(MODES, w, w), draw(MODES, w, w), layer(w, w)) for _ in range(DEPTH)], layer(w, w), layer(w, 1)
        return params, adam.init(params)

    def update(state: "State", u0: "Array", u1: "Array") -> "State":
        change, moments = adam.update(jax.grad(loss)(state[0], u0, u1), state[1])
        return optax.apply_updates(state[0], change), moments

    def updates(state: "State", u0: "Array", u1: "Array", rows: "Array") -> "State":
        final: State = jax.lax.scan(lambda s, i: (update(s, u0[i], u1[i]), None), state, rows)[0]
        return final

    u0 = jnp.asarray(fields(a.batch, n), "float32")
    data = [u0, u0 + DT * rhs(u0)]
    if a.members == 1:
        run, state, units = jax.jit(update, donate_argnums=0), start(), 1
    else:
        run, units = jax.jit(jax.vmap(updates, (0, None, None, 0)), donate_argnums=0), SCAN * a.members
        state = jax.tree.map(lambda *leaves: jnp.stack(leaves), *[start() for _ in range(a.members)])
        data.append(jnp.asarray(rng.integers(a.batch, size=(a.members, SCAN, a.batch))))

    def step() -> None:
        nonlocal state
        state = jax.block_until_ready(run(state, *data))

    return step, units


def torch_train(a: argparse.Namespace) -> Job:
    """The same update in eager PyTorch."""
    import torch
    from torch import nn
    from torch.nn.functional import gelu

    n, w = a.grid, a.width
    lift, hidden, head = nn.Linear(1, w), nn.Linear(w, w), nn.Linear(w, 1)
    mixes = nn.ParameterList(torch.randn(w, w, MODES, dtype=torch.cfloat) / w for _ in range(DEPTH))
    skips = nn.ModuleList(nn.Conv1d(w, w, 1) for _ in range(DEPTH))
    params = list(nn.ModuleList([lift, hidden, head, mixes, skips]).parameters())
    adam, k = torch.optim.Adam(params, 1e-3), torch.arange(n // 2 + 1.0)

    def rhs(u: "Tensor") -> "Tensor":
        v = torch.fft.rfft(u)
        return torch.fft.irfft(-NU * k * k * v, n) - u * torch.fft.irfft(1j * k * v, n)

    u0 = torch.tensor(fields(a.batch, n), dtype=torch.float32)
    u1 = u0 + DT * rhs(u0)

    def step() -> None:
        h = lift(u0[..., None]).transpose(1, 2)
        for mix, skip in zip(mixes, skips, strict=True):
            h = gelu(torch.fft.irfft(torch.einsum("bik,iok->bok", torch.fft.rfft(h)[..., :MODES], mix), n) + skip(h))
        v = u0 + head(gelu(hidden(h.transpose(1, 2))))[..., 0]
        adam.zero_grad()
        (((v - u1) ** 2).mean() + WEIGHT * (((v - u0) / DT - (rhs(u0) + rhs(v)) / 2) ** 2).mean()).backward()
        nn.utils.clip_grad_norm_(params, 1.0)
        adam.step()

    return step, 1


def twin_train(a: argparse.Namespace) -> Job:
    import twins

    return twins.update(a, fields(a.batch, a.grid)), 1


def jax_solve(a: argparse.Namespace) -> Job:
    """200 float64 ETDRK4 steps of dealiased Burgers for a batch of states."""
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    n, h = a.grid, 0.064 / a.grid
    k = np.arange(n // 2 + 1.0)
    z = -h * NU * k[:, None] ** 2 + np.exp(2j * np.pi * (np.arange(32) + 0.5) / 32)
    e, full, half = np.exp(z), np.exp(-h * NU * k**2), np.exp(-h * NU * k**2 / 2)
    contours = (np.exp(z / 2) - 1) / z, (-4 - z + e * (4 - 3 * z + z * z)) / z**3, (2 + z + e * (z - 2)) / z**3, (-4 - 3 * z - z * z + e * (4 - z)) / z**3
    q, f1, f2, f3 = (h * f.mean(1).real for f in contours)

    def flux(v: "Array") -> "Array":
        return -0.5j * k * (k < n / 3) * jnp.fft.rfft(jnp.fft.irfft(v, n) ** 2)

    def advance(_: int, v: "Array") -> "Array":
        nv = flux(v)
        first = half * v + q * nv
        na = flux(first)
        nb = flux(half * v + q * na)
        return full * v + f1 * nv + 2 * f2 * (na + nb) + f3 * flux(half * first + q * (2 * nb - nv))

    run = jax.jit(lambda u: jnp.fft.irfft(jax.lax.fori_loop(0, 200, advance, jnp.fft.rfft(u)), n))
    u = jnp.asarray(fields(a.batch, n))
    return lambda: run(u).block_until_ready(), 1


def events(a: argparse.Namespace) -> Events:
    """The table of Wildfire or Synthetic in internal/bench/boost.go."""
    if a.csv:
        with open(a.csv, newline="") as file:
            fires = list(csv.DictReader(file))
        names = "temperature_c", "relative_humidity", "wind_speed_ms", "precipitation_mm", "lat", "lon"
        return np.array([[float(fire[name]) for name in names] for fire in fires]), np.isin([int(fire["type_id"]) for fire in fires], [2, 3, 4])

    def cells(column: int) -> NDArray[np.float64]:
        z = (np.arange(a.rows, dtype=np.uint64) + np.uint64(column * a.rows + 1)) * np.uint64(0x9E3779B97F4A7C15)
        z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
        return np.asarray(((z ^ z >> 31) >> 11) * 2.0**-52 - 1)

    x = [cells(f) for f in range(a.columns)]
    score = sum(x[f] * ((-1) ** f + 2 * x[f // 2]) / np.sqrt(1 + f) for f in range(a.columns))
    return np.stack(x, 1), score > 3 * cells(a.columns)


def lightgbm_fit(a: argparse.Namespace, x: NDArray[np.float64], y: NDArray[np.bool_]) -> "Booster":
    """One monotone binary booster, binning included."""
    import lightgbm

    settings = {
        "objective": "binary", "learning_rate": 0.06, "num_leaves": 31, "min_data_in_leaf": 40, "lambda_l2": 1, "verbose": -1,
        "monotone_constraints": ([1, -1, 1, -1] + [0] * x.shape[1])[: x.shape[1]], "num_threads": len(os.sched_getaffinity(0)),
    }
    return lightgbm.train(settings, lightgbm.Dataset(x, y), a.trees)


def lightgbm_boost(a: argparse.Namespace) -> Job:
    x, y = events(a)
    lightgbm_fit(a, x[:100], y[:100])  # Loads the library.
    return lambda: lightgbm_fit(a, x, y), 1


def held_out_loss(a: argparse.Namespace) -> float:
    """The mean log loss on rows 0, 5, 10 and so on, of a booster fitted to the others."""
    x, y = events(a)
    held = np.arange(len(y)) % 5 == 0
    p = np.asarray(lightgbm_fit(a, x[~held], y[~held]).predict(x[held]))
    return float(-np.log(np.maximum(np.where(y[held], p, 1 - p), 1e-15)).mean())


def median_ms(job: Job, seconds: float, *, compiles: bool) -> float:
    """A job that compiles is run once untimed, and then at least three times. Any other is run at least once."""
    work, units = job
    if compiles:
        work()
    times: list[float] = []
    end = time.perf_counter() + seconds
    while time.perf_counter() < end or len(times) < (3 if compiles else 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1e3 * float(np.median(times)) / units


def per_core_ms() -> float:
    command = [sys.executable] + [arg for arg in sys.argv if arg not in ("--per-core", "--loss")]
    runs = [
        subprocess.Popen(["taskset", "-c", str(core), *command], stdout=subprocess.PIPE, env=os.environ | {"OMP_NUM_THREADS": "1"})
        for core in os.sched_getaffinity(0)
    ]
    return 1 / sum(1 / float(json.loads(run.communicate()[0])["ms"]) for run in runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=["train", "solve", "boost"])
    parser.add_argument("--peer", choices=["jax-dft", "jax-fft", "torch", "torch-tuned", "torch-compile", "lightgbm"], default="jax-dft")
    parser.add_argument("--model", choices=["fno", "unet", "fno2d", "cnn2d", "film", "transformer"], default="fno")
    for name, default in {"width": 32, "grid": 64, "batch": 64, "members": 1, "rows": 26681, "columns": 6, "trees": 300}.items():
        parser.add_argument("--" + name, type=int, default=default)
    parser.add_argument("--seconds", type=float, default=4)
    parser.add_argument("--per-core", action="store_true")
    parser.add_argument("--csv")
    parser.add_argument("--loss", action="store_true")
    a = parser.parse_args()
    if a.peer != "torch" and a.peer.startswith("torch") != (a.model != "fno"):
        parser.error("the peers of the model fno are jax-dft, jax-fft and torch, and those of any other are torch, torch-tuned and torch-compile")
    if a.model == "fno2d" and a.grid < 24:
        parser.error("fno2d has 12 modes, and needs a grid of at least 24")
    if a.model in ("film", "transformer") and a.grid < 2 * MODES:
        parser.error(f"{a.model} has {MODES} modes, and needs a grid of at least {2 * MODES}")
    if a.peer.startswith("torch") and a.members != 1:
        parser.error("only the JAX peers train a stack")
    if a.job != "boost" and (a.loss or a.peer == "lightgbm"):
        parser.error("--loss and the peer lightgbm are for boost")
    train = twin_train if a.model != "fno" else torch_train if a.peer == "torch" else jax_train
    build = {"train": train, "solve": jax_solve, "boost": lightgbm_boost}[a.job]
    ms = per_core_ms() if a.per_core else median_ms(build(a), a.seconds, compiles=a.job != "boost")
    print(json.dumps({"ms": round(ms, 4)} | ({"loss": held_out_loss(a)} if a.loss else {})))


if __name__ == "__main__":
    main()
