"""K-means with polars and scikit-learn: kmeans_sklearn.py TABLE START DTYPE.

START is a file of centroids, for 20 Lloyd updates, or k, for the default start and stop.
"""

import json
import sys
import time

import numpy as np
import polars as pl
from sklearn.cluster import KMeans


def main(table: str, start: str, dtype: str) -> None:
    """Fit once, and print the times and the inertia."""
    began = time.perf_counter()
    rows = pl.read_csv(table, has_header=False).to_numpy(order="c", writable=True).astype(dtype, copy=False)
    loaded = time.perf_counter()
    if start.isdigit():
        model = KMeans(int(start), random_state=0, copy_x=False)
    else:
        given = np.loadtxt(start, delimiter=",", dtype=dtype)
        model = KMeans(len(given), init=given, n_init=1, max_iter=20, tol=0, copy_x=False)
    model.fit(rows)
    times = {"load_s": loaded - began, "fit_s": time.perf_counter() - loaded}
    print(json.dumps({**times, "iterations": model.n_iter_, "inertia": float(model.inertia_)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
