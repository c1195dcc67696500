"""logistic_sklearn.py FILE SOLVER L2 TOLERANCE: fit Guagua's logistic objective to a CSV without a header."""

import json
import sys

import numpy as np
import polars as pl
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler


def main(path: str, solver: str, l2: float, tolerance: float) -> None:
    frame = pl.read_csv(path, has_header=False)
    y = frame.drop_in_place(frame.columns[-1]).to_numpy()
    x = StandardScaler(copy=False).fit_transform(frame.to_numpy(order="c", writable=True))
    model = LogisticRegression(C=1 / (l2 * len(y)), solver=solver, tol=tolerance, max_iter=1000).fit(x, y)
    margins = model.decision_function(x)
    print(json.dumps({"iterations": int(model.n_iter_[0]), "loss": float((np.logaddexp(0, margins) - y * margins).mean())}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], float(sys.argv[3]), float(sys.argv[4]))
