"""Write the fixtures with the libraries that users have: python make.py FOLDER.

Every field is u = sin(x - t) + cos(2x)/2 + n for trajectory n, on 12 points of
[0, 2 pi) at the 5 times 0, 0.25, ..., 1. In the plane it gains sin(pi y + 1),
on [0, 2).
"""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

import h5py
import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray
from scipy import io, sparse

Array: TypeAlias = NDArray[np.float64]


def wave(x: Array, t: Array) -> Array:
    """Return three trajectories as [trajectory, time, x]."""
    shape = np.sin(x - t[:, None]) + np.cos(2 * x) / 2
    return np.stack([shape + n for n in range(3)])


def plane(x: Array, y: Array) -> Array:
    """Return three trajectories as [trajectory, time, x, y]."""
    return np.asarray(wave(x, T)[..., None] + np.sin(np.pi * y + 1))


X, T = np.arange(12) * np.pi / 6, np.linspace(0, 1, 5)
Y, SQUARE_Y = np.arange(8) / 4, np.arange(12) / 6
U = wave(X, T)


def scipy_and_numpy() -> None:
    """Write MAT v5, .npz and .npy files."""
    x, t, u = X, T, U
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
        io.savemat(name, clutter | fields, do_compression=compress)

    closed = np.linspace(0, 2 * np.pi, 13)
    single = {"U": wave(closed, t).transpose(2, 0, 1), "X": closed, "Time": t}
    io.savemat("single.mat", {k: np.float32(v) for k, v in single.items()})

    mesh_x, mesh_t = np.meshgrid(x, t)
    np.savez(
        "stored.npz",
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
        "fortran.npz",
        u=np.asfortranarray(u.transpose(1, 2, 0) + 0j, dtype=">c16"),
        x=x.astype(">f4"),
        t=t.astype("<f4"),
    )
    np.save("bare.npy", u[:, :, None, :])

    closed_y = np.linspace(0, 2, 9)
    both_ends = np.float32(plane(closed, closed_y).transpose(3, 2, 1, 0))
    np.savez_compressed("plane.npz", u=both_ends, x=closed, y=closed_y, t=t)
    np.savez_compressed("square.npz", u=plane(x, SQUARE_Y)[0], x=x, y=SQUARE_Y, t=t)


def save_v73(name: str, fields: Mapping[str, NDArray[np.generic]]) -> None:
    """Write as MATLAB does: behind its header, with each array's axes reversed."""
    classes = {"float32": "single", "uint8": "logical"}
    with h5py.File(name, "w", userblock_size=512) as f:
        for key, values in fields.items():
            f.create_dataset(key, data=values.T, compression="gzip")
            kind = classes.get(values.dtype.name, "double")
            f[key].attrs["MATLAB_class"] = np.bytes_(kind)
    with Path(name).open("r+b") as raw:
        raw.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


def fno_and_apebench() -> None:
    """Write the layouts that have no coordinates."""
    io.savemat("fno_pair.mat", {"a": U[:, 0], "u": U[:, 1], "a_x": U[:, 2]})
    output = U.copy()
    output[:, 0] = 0
    io.savemat("fno_generator.mat", {"input": U[:, 0], "output": output, "tspan": T})
    flow = np.float32(plane(X, SQUARE_Y).transpose(0, 2, 3, 1))
    fields = {"a": np.take(flow, 0, axis=3), "u": flow, "t": T[None]}
    save_v73("fno_plane.mat", fields)

    np.save("ape_train.npy", np.float32(U[:, :, None]))
    info = {"domain_extent": 2 * np.pi, "dt": 0.25, "num_points": 12}
    Path("ape.json").write_text(json.dumps({"name": "ape", "info": info}))


def matlab_hdf5() -> None:
    """Write MAT v7.3."""
    usol = np.rec.fromarrays([U[0].T, U[0].T * 1e-12], names="real,imag")
    fields = {"usol": usol, "x": X[:, None], "t": T[None], "nu": np.array([[0.1]])}
    save_v73("v73.mat", fields | {"mask": np.uint8(U[0].T > 0)})


def pdebench() -> None:
    """Write PDEBench's two layouts."""
    centres = X + np.pi / 12
    u = np.float32(wave(centres, T))
    for name, tensor in ("pdebench.h5", u), ("devices.h5", np.stack([u, u + 3])):
        with h5py.File(name, "w") as f:
            f["tensor"], f["x-coordinate"] = tensor, np.float32(centres)
            f["t-coordinate"] = np.float32(np.append(T, 1.25))
            f.attrs["Nu"] = 0.01
    for name, data in ("samples.h5", U), ("samples_plane.h5", plane(X, SQUARE_Y)):
        with h5py.File(name, "w") as f:
            for n in range(3):
                group = f.create_group(str(n + 9))  # As text, 10 comes before 9.
                values = np.float32(data[n, ..., None])
                group.create_dataset(
                    "data", data=values, compression="lzf", shuffle=True
                )
                group["grid/x"], group["grid/t"] = np.float32(X), np.float32(T)
                group.attrs["nu"] = n / 10
                if data is not U:
                    group["grid/y"] = np.float32(SQUARE_Y)


def well() -> None:
    """Write The Well's layout."""
    for name, boundary in ("well.h5", "PERIODIC"), ("well_wall.h5", "WALL"):
        with h5py.File(name, "w") as f:

            def add(path: str, values: Array, *, sample: bool, time: bool) -> None:
                made = f.create_dataset(path, data=np.float32(values))
                made.attrs.update(sample_varying=sample, time_varying=time)

            u = plane(X, Y).swapaxes(2, 3)
            add("t0_fields/density", u, sample=True, time=True)
            add("t0_fields/mask", u[0, 0], sample=False, time=False)
            flow = np.stack([u[0], u[0]], axis=-1)
            add("t1_fields/velocity", flow, sample=False, time=True)
            add("dimensions/time", np.stack([T] * 3), sample=True, time=True)
            add("dimensions/x", X, sample=False, time=False)
            add("dimensions/y", Y, sample=False, time=False)
            f["dimensions"].attrs["spatial_dims"] = ["y", "x"]
            add("scalars/nu", np.arange(3) / 10, sample=True, time=False)
            for side, kind in ("x", "PERIODIC"), ("y", boundary):
                f.create_group(f"boundary_conditions/{side}").attrs["bc_type"] = kind


def netcdf() -> None:
    """Write netCDF-4 through both of xarray's engines."""
    square = xr.Dataset(
        {"h": (("run", "time", "x", "y"), plane(X, SQUARE_Y))},
        {"time": T, "x": X, "y": SQUARE_Y, "nu": ("run", np.arange(3) / 10)},
    )
    square.transpose("y", "time", "run", "x").to_netcdf(
        "xarray.nc", engine="netcdf4", encoding={"h": {"zlib": True}}
    )
    dates = pd.date_range("2020-01-01", periods=5, freq="h")
    line = xr.Dataset({"h": (("s", "time"), U[0].T.copy())}, {"s": X, "time": dates})
    packing = {"dtype": "i2", "scale_factor": 1e-4, "add_offset": 1, "_FillValue": -1}
    line.to_netcdf("packed.nc", engine="h5netcdf", encoding={"h": packing})
    line["h"][7, 3] = np.nan
    line.to_netcdf("holed.nc", engine="netcdf4", encoding={"h": packing})


def home_made() -> None:
    """Write HDF5 in no known layout, and what must be refused."""
    with h5py.File("groups.h5", "w", libver=("v110", "v110")) as f:
        for name, period in ("fine", 1), ("long", 2):
            f.create_dataset(f"{name}/u", data=U + 0j, compression="gzip", fletcher32=1)
            f[f"{name}/x"], f[f"{name}/t"] = X * period, T.astype(">f4")
        f["nowhere"] = h5py.SoftLink("/absent/u")
        f["elsewhere"] = h5py.ExternalLink("pdebench.h5", "/tensor")
        f["fine/loop"] = h5py.SoftLink("/fine/loop")
    with h5py.File("numbered.h5", "w") as f:
        f.update({"x": X, "t": T} | {str(j): U[0, j] for j in range(5)})
    with h5py.File("labelled.h5", "w") as f:
        f.update(x=X, t=T, u=U[0])
        f["u"].dims[0].label, f["u"].dims[1].label = "time", "n"
    with h5py.File("refused.h5", "w") as f:
        f["x"], f["t"] = X, T
        claimed = (10**12, 5, 12)
        f.create_dataset("claimed", claimed, "f4", chunks=(1, 5, 12))[:3] = U
        filtered = f.create_dataset(
            "filtered", U.shape, "f4", compression=300, allow_unknown_filter=True
        )
        filtered.id.write_direct_chunk((0, 0, 0), b"unknown")
        f["system"] = np.stack([U, U], axis=-1)
        f["system"].dims[3].label = "channel"


def tables() -> None:
    """Write CSV with pandas and NumPy."""
    coordinates = {"run": ["b", "a", "c"], "t": T, "x": X}
    rows = xr.DataArray(U, coordinates, name="u").to_dataframe().reset_index()
    rows.to_csv("long.csv")
    pd.DataFrame(U[0], pd.Index(T, name="t"), X).to_csv("wide.csv")
    np.savetxt("matrix.csv", U[0].T, header="u, with a row for each point")


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    scipy_and_numpy()
    fno_and_apebench()
    matlab_hdf5()
    pdebench()
    well()
    netcdf()
    home_made()
    tables()
