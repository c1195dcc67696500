"""parquet_polars.py FILE: time polars on a Parquet table whose last column is the label.

`read_s` gives a frame of columns. `load_s` goes on to what a trainer needs and Guagua's
loading ends with: rows of floats, with nulls filled in and texts one-hot encoded.
"""

import json
import sys
from time import perf_counter

import numpy as np  # noqa: F401  (so that to_numpy is not charged for the import)
import polars as pl


def main(path: str) -> None:
    began = perf_counter()
    frame = pl.read_parquet(path)
    read = perf_counter()
    features = frame[:, :-1]
    if texts := [name for name, kind in features.schema.items() if not kind.is_numeric()]:
        features = features.to_dummies(texts)
    rows = features.cast(pl.Float64).fill_null(strategy="mean").to_numpy(order="c")
    loaded = perf_counter()
    print(json.dumps({"read_s": read - began, "load_s": loaded - began, "rows": rows.shape[0], "features": rows.shape[1]}))


if __name__ == "__main__":
    main(sys.argv[1])
