"""Writes, into the folder that is named, files that could be misread in silence."""

import os
import sys

import h5py
import numpy as np

os.chdir(sys.argv[1])
x, t = np.arange(16) * np.pi / 8, np.arange(5) * 0.25
u = np.sin(x - t[:, None]) * np.arange(1.0, 7.0)[:, None, None]

np.savez("no_y.npz", u=u.transpose(1, 0, 2), x=x, t=t)
np.savez("mesh.npz", u=u.transpose(1, 0, 2), x=x, t=t, y=np.meshgrid(x, np.arange(6.0))[1])

with h5py.File("traps.h5", "w") as file:
    file["x"], file["t"], file.attrs["nu"] = x, t, 0.1
    file["t"].attrs["units"] = "milliseconds"
    for group in ("a", "z"):
        file[f"{group}/u"] = u
        file[group].attrs["nu"] = 0.3
    crashed = file.create_dataset("crashed", u.shape, "f8", chunks=(1, 1, 16), compression="gzip")
    crashed[:5], crashed[5, :3] = u[:5], u[5, :3]
    holed = u.astype("f4")
    holed[2, 1, 3] = -999.9
    file["holed"] = holed
    file["holed"].attrs["missing_value"] = -999.9
