"""Write the fixtures in this folder with SciPy and NumPy: python make.py.

Every field is u = sin(x - t) + cos(2x)/2 + n for trajectory n, on 12 points of
[0, 2 pi) at the 5 times 0, 0.25, ..., 1.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import io, sparse

HERE = Path(__file__).parent


def wave(x: NDArray[np.float64], t: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return three trajectories as [trajectory, time, x]."""
    shape = np.sin(x - t[:, None]) + np.cos(2 * x) / 2
    return np.stack([shape + n for n in range(3)])


def main() -> None:
    """Write the files."""
    x, t = np.linspace(0, 2 * np.pi, 12, endpoint=False), np.linspace(0, 1, 5)
    u = wave(x, t)
    clutter = {
        "title": "a wave",
        "cell": np.array([1.0, "two"], dtype=object),
        "struct": {"nu": 0.1, "inner": u[0]},
        "sparse": sparse.eye(12, 5, format="csc"),
        "mask": u[0] > 0,
        "empty": np.zeros((0, 0)),
        "nu": 0.1,
        "T": np.int8(1),
    }
    for name, compress in ("plain.mat", False), ("compressed.mat", True):
        fields = {"usol": u[0].T + 1e-12j, "x": x[:, None], "tt": t}
        io.savemat(HERE / name, clutter | fields, do_compression=compress)

    closed = np.linspace(0, 2 * np.pi, 13)
    single = {"U": wave(closed, t).transpose(2, 0, 1), "X": closed, "Time": t}
    io.savemat(HERE / "single.mat", {k: np.float32(v) for k, v in single.items()})

    mesh_x, mesh_t = np.meshgrid(x, t)
    np.savez(
        HERE / "stored.npz",
        u=u[0],
        x=x,
        t=t,
        X=mesh_x,
        T=mesh_t,
        title="a wave",
        settings=np.array({"nu": 0.1}),
        records=np.zeros(2, dtype=[("a", "f8"), ("b", "i4")]),
    )
    np.savez_compressed(
        HERE / "fortran.npz",
        u=np.asfortranarray(u.transpose(1, 2, 0) + 0j, dtype=">c16"),
        x=x.astype(">f4"),
        t=t.astype("<f4"),
    )
    np.save(HERE / "bare.npy", u[:, :, None, :])


if __name__ == "__main__":
    main()
