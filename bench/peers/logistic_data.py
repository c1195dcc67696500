"""logistic_data.py DIR: write a narrow and a wide seeded table, with correlated features and a 0/1 label."""

import sys
from pathlib import Path

import numpy as np
import polars as pl


def main(folder: str) -> None:
    random = np.random.default_rng(7)
    for name, rows, columns in ("lr_narrow", 4_000_000, 5), ("lr_wide", 20_000, 2000):
        x = random.standard_normal((columns, rows))
        for j in range(1, columns):
            x[j] = 0.9 * x[j - 1] + np.sqrt(1 - 0.9**2) * x[j]
        margin = random.standard_normal(columns) @ x
        label = random.random(rows) < 1 / (1 + np.exp(-2 * margin / margin.std()))
        frame = pl.DataFrame(x, orient="col").with_columns(label=label.astype(np.int8))
        frame.write_csv(Path(folder) / f"{name}.csv", include_header=False, float_precision=4)


if __name__ == "__main__":
    main(sys.argv[1])
