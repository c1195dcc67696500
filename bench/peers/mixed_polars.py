"""mixed_polars.py FILE: time polars on a CSV with a header.

`read_s` gives a frame of typed columns, with no gaps filled and no text encoded.
"""

import json
import sys
from time import perf_counter, process_time

import polars as pl


def main(path: str) -> None:
    began, used = perf_counter(), process_time()
    frame = pl.read_csv(path)
    print(json.dumps({"read_s": perf_counter() - began, "cpu_s": process_time() - used, "rows": frame.height, "columns": frame.width}))


if __name__ == "__main__":
    main(sys.argv[1])
