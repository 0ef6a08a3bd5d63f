"""Check the files that python_system_test.go writes: python read.py FOLDER."""

import os
import sys

import numpy as np
import pandas as pd
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal


def check_trajectories(name: str, space: list[str]) -> None:
    """Compare the .npz with its formula, and the CSV with the .npz."""
    saved = np.load(f"{name}.npz")
    assert_allclose(saved["x"], np.arange(6) * np.pi / 3)
    assert_array_equal(saved["coef_nu"], [0.1, 0.3])
    axes = {"trajectory": [0, 1]} | {key: saved[key] for key in ["t", *space]}
    u = xr.DataArray(saved["u"], axes)
    exact = u.trajectory + np.sin(-u.t + u.x) + u.coords.get("y", 0)
    assert_allclose(u, exact, atol=1e-15)

    rows = pd.read_csv(f"{name}.csv", float_precision="round_trip")
    xr.testing.assert_equal(rows.set_index(list(axes)).to_xarray()["u"], u)
    columns = np.genfromtxt(f"{name}.csv", delimiter=",", names=True)
    assert_array_equal(columns["coef_nu"], np.repeat([0.1, 0.3], u.size // 2))


def check_results() -> None:
    """Read the table, whose text stays text."""
    for results, first in (
        (np.load("results.npz"), "=1+1"),
        (pd.read_csv("results.csv"), "'=1+1"),
    ):
        assert_array_equal(results["arm"], [first, 'λ, "big"'])
        assert_array_equal(results["ρ"], [-0.5, np.nan])
        assert_array_equal(results["error"], [1.7e-05, np.inf])


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    check_trajectories("line", ["x"])
    check_trajectories("plane", ["x", "y"])
    check_results()
