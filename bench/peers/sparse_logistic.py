"""sparse_logistic.py FILE SOLVER L2 TOLERANCE: fit Guagua's logistic objective to a LIBSVM file with scikit-learn."""

import json
import sys
from time import perf_counter

import numpy as np
from sklearn.datasets import load_svmlight_file
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler


def main(path: str, solver: str, l2: float, tolerance: float) -> None:
    began = perf_counter()
    x, y = load_svmlight_file(path)
    loaded = perf_counter()
    x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
    # The intercept is free, so leaving the means in changes no weight.
    x = StandardScaler(with_mean=False, copy=False).fit_transform(x)
    # Only liblinear penalises the intercept, which a large scaling all but undoes.
    model = LogisticRegression(C=1 / (l2 * len(y)), solver=solver, tol=tolerance, max_iter=1000, intercept_scaling=100)
    model.fit(x, y)
    fitted = perf_counter()
    margins = model.decision_function(x)
    loss = float((np.logaddexp(0, margins) - y * margins).mean())
    report = {
        "load_s": loaded - began,
        "fit_s": fitted - loaded,
        "iterations": int(model.n_iter_[0]),
        "loss": loss,
        "objective": loss + l2 / 2 * float((model.coef_**2).sum()),
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], float(sys.argv[3]), float(sys.argv[4]))
