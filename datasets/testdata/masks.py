"""Writes, into the folder that is named, one field around obstacles in the forms that users have."""

import os
import sys

import h5py
import numpy as np
import pandas as pd
import xarray as xr
from scipy.io import savemat

os.chdir(sys.argv[1])
x, y, t = np.arange(12) * np.pi / 6, np.arange(8) * np.pi / 4, np.arange(5) * 0.25
inside = np.zeros((3, 12, 8), dtype=bool)
for n in range(3):
    inside[n, 3 + n : 6 + n, 2:4] = True
free = np.sin(x[:, None] - t[:, None, None] + 1) * np.cos(y + 1) + np.arange(2.0, 5.0)[:, None, None, None]
u = np.where(inside[:, None], 0, free)
in_time = np.broadcast_to(inside[:, None], u.shape)

np.savez("masks.npz", u=u, x=x, y=y, t=t, obstacles=inside)
savemat("masks.mat", {"u": u, "x": x, "y": y, "t": t, "mask": inside})
with h5py.File("masks.h5", "w") as file:
    file["u"], file["x"], file["y"], file["t"], file["mask"] = u, x, y, t, in_time
xr.Dataset(
    {
        "u": (("sample", "t", "x", "y"), np.where(in_time, np.nan, u)),
        "obstacles": (("y", "sample", "x"), inside.transpose(2, 0, 1)),
    },
    coords={"x": x, "y": y, "t": t},
).to_netcdf("masks.nc")
rows = pd.MultiIndex.from_product([np.arange(3), t, x, y], names=["trajectory", "t", "x", "y"])
pd.DataFrame({"u": u.ravel(), "obstacle": in_time.ravel()}, index=rows).sample(frac=1, random_state=0).to_csv("masks.csv")

np.savez("shared.npz", u=u, x=x, y=y, t=t, obstacles=inside[0])
np.savez("fluid.npz", u=u, x=x, y=y, t=t, mask=~inside)
np.savez("moving.npz", u=u, x=x, y=y, t=t, obstacles=in_time & (t > 0)[:, None, None])
np.savez("image.npz", u=u, x=x, y=y, t=t, obstacles=255 * inside)
np.savez("turned.npz", u=u, x=x, y=y, t=t, obstacles=inside.transpose(0, 2, 1))
