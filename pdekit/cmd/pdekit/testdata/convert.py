"""Save a .npz file's u, x and t as users' libraries would: python convert.py FROM TO.

The ending of TO chooses the format.
"""

import sys
from pathlib import Path

import h5py
import numpy as np
import xarray as xr
from scipy import io

source, target = sys.argv[1:]
fields = dict(np.load(source))
u, x, t = fields["u"], fields["x"], fields["t"]

if target.endswith(".npy"):
    np.save(target, u)
elif target.endswith(".npz"):
    np.savez_compressed(target, u=u, x=x, t=t)
elif target.endswith("v5.mat"):
    io.savemat(target, fields)
elif target.endswith("v73.mat"):
    with h5py.File(target, "w", userblock_size=512) as f:
        for key, values in fields.items():
            f.create_dataset(key, data=np.atleast_2d(values).T, compression="gzip")
            f[key].attrs["MATLAB_class"] = np.bytes_("double")
    with Path(target).open("r+b") as raw:
        raw.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
elif target.endswith(".h5"):
    with h5py.File(target, "w") as f:
        f.update(fields)
else:
    xr.Dataset({"u": (("trajectory", "t", "x"), u)}, {"x": x, "t": t}).to_netcdf(target)
