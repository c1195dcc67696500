"""Write the Parquet files of this folder with pyarrow, and the cells that they hold.

types.json has each column's texts and numbers, worked out here from the values
that pyarrow was given. Every other types-*.parquet stores the same table.
"""

import json
import random
import struct
import uuid
from collections.abc import Callable
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

HERE = Path(__file__).parent
ROWS = 150
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
dice = random.Random(1)

# A cell is what pyarrow is given, its text, and its number if it has one.
Cell = tuple[Any, str | None, float | None]


def integer(low: int, high: int) -> Cell:
    n = dice.choice([low, high, 7, dice.randint(low, high)])
    return n, str(n), float(n)


def real(code: str) -> Cell:
    x = struct.unpack(code, struct.pack(code, dice.randint(-900, 900) / 8))[0]
    if code == "d":
        x = dice.choice([x / 3, 0.1])
    return x, f"{Decimal(repr(x)).normalize():f}", x


def decimal(digits: int, scale: int) -> Cell:
    bound = 10 ** dice.choice([1, digits]) - 1
    d = Decimal(f"{dice.randint(-bound, bound)}e-{scale}")
    return d, f"{d:f}", float(d)


def word() -> Cell:
    text = dice.choice(["", "red", "reddish", "grün", f"red {dice.randint(0, 40)}"])
    return text, text, None


def boolean(chance: float) -> Cell:
    b = dice.random() < chance
    return b, str(b).lower(), None


def day() -> Cell:
    n = dice.randint(-9000, 30000)
    d = date(1970, 1, 1) + timedelta(days=n)
    return d, d.isoformat(), n * 86400


def instant(zone: str) -> Cell:
    seconds = dice.randint(-(10**8), 10**9) + 0.125
    t = EPOCH + timedelta(seconds=seconds)
    return t, t.strftime("%Y-%m-%dT%H:%M:%S.125") + zone, seconds


def clock() -> Cell:
    t = time(dice.randint(0, 23), 30, 15)
    return t, t.isoformat(), t.hour * 3600 + 1815


def identifier() -> Cell:
    u = uuid.UUID(int=dice.randint(0, 3) * 0x123456789ABCDEF0123456789ABCDEF)
    return u.bytes, str(u), None


COLUMNS: dict[str, tuple[Any, Callable[[], Cell]]] = {
    "required": (pa.int32(), lambda: integer(0, 9)),
    "int8": (pa.int8(), lambda: integer(-128, 127)),
    "int32": (pa.int32(), lambda: integer(-(2**31), 2**31 - 1)),
    "int64": (pa.int64(), lambda: integer(-(2**63), 2**63 - 1)),
    "uint32": (pa.uint32(), lambda: integer(0, 2**32 - 1)),
    "uint64": (pa.uint64(), lambda: integer(0, 2**64 - 1)),
    "half": (pa.float16(), lambda: real("e")),
    "float": (pa.float32(), lambda: real("f")),
    "double": (pa.float64(), lambda: real("d")),
    "nan": (pa.float64(), lambda: (float("nan"), None, None)),
    "null": (pa.null(), lambda: (None, None, None)),
    "decimal9": (pa.decimal128(9, 2), lambda: decimal(9, 2)),
    "decimal18": (pa.decimal128(18, 0), lambda: decimal(18, 0)),
    "decimal38": (pa.decimal128(38, 25), lambda: decimal(38, 25)),
    "boolean": (pa.bool_(), lambda: boolean(0.5)),
    "rare": (pa.bool_(), lambda: boolean(0.03)),
    "string": (pa.string(), word),
    "category": (pa.dictionary(pa.int32(), pa.string()), word),
    "uuid": (pa.uuid(), identifier),
    "date": (pa.date32(), day),
    "time": (pa.time32("ms"), clock),
    "millis": (pa.timestamp("ms"), lambda: instant("")),
    "nanos": (pa.timestamp("ns"), lambda: instant("")),
}
FULL = {"required", "int8", "float", "rare"}
INTEGERS = ["required", "int8", "int32", "int64", "uint32", "uint64", "date", "nanos"]
FIXED = ["half", "float", "double", "decimal9", "decimal38", "uuid"]

STYLES: dict[str, dict[str, Any]] = {
    "default": {},
    "spark": {"use_deprecated_int96_timestamps": True, "version": "2.4"}
    | {"store_decimal_as_integer": True, "compression": "gzip"},
    "plain": {"use_dictionary": False, "compression": "none"}
    | {"write_page_checksum": True},
    "pages": {"data_page_version": "2.0", "compression": "zstd", "row_group_size": 80}
    | {"dictionary_pagesize_limit": 64, "write_batch_size": 23, "data_page_size": 90},
    "delta": {"data_page_version": "2.0", "compression": "lz4", "use_dictionary": False}
    | {
        "column_encoding": dict.fromkeys(INTEGERS, "DELTA_BINARY_PACKED")
        | dict.fromkeys(["string", "decimal38"], "DELTA_BYTE_ARRAY")
        | {"category": "DELTA_LENGTH_BYTE_ARRAY"}
    },
    "split": {"compression": "brotli", "use_dictionary": False}
    | {"use_byte_stream_split": INTEGERS + FIXED},
}


def write(table: pa.Table, name: str, **style: Any) -> None:
    path = HERE / f"{name}.parquet"
    pq.write_table(table, path, store_schema=False, write_statistics=False, **style)


def write_types() -> None:
    fields, arrays, expected = [], [], []
    for name, (arrow_type, make) in COLUMNS.items():
        cells = [
            make() if name in FULL or dice.random() < 0.8 else (None, None, None)
            for _ in range(ROWS)
        ]
        values, texts, numbers = zip(*cells, strict=True)
        fields.append(pa.field(name, arrow_type, nullable=name != "required"))
        arrays.append(pa.array(values, arrow_type))
        expected.append(json.dumps({"Name": name, "Texts": texts, "Numbers": numbers}))
    (HERE / "types.json").write_text("[\n" + ",\n".join(expected) + "\n]\n")
    for name, style in STYLES.items():
        write(pa.table(arrays, schema=pa.schema(fields)), f"types-{name}", **style)


def write_odd_ones() -> None:
    nested = {
        "tags": pa.array([[1, 2], [], None]),
        "x": pa.array([1.5, None, 3.5]),
        "point": pa.array([{"a": 1, "b": {"c": 2}}] * 3),
        "at": pa.array([EPOCH] * 3, pa.timestamp("us", "UTC")),
        "y": pa.array(["no", "yes", "no"]),
        "__index_level_0__": pa.array([4, 0, 9]),
    }
    write(pa.table(nested), "nested")
    write(pa.table({"x": pa.array([], pa.float64())}), "empty")
    # Statistics make this page's header longer than a first read.
    pq.write_table(pa.table({"text": ["a" * 4000, "b" * 4000]}), HERE / "long.parquet")


def write_table() -> None:
    """Write a table to train on, both as text and as Parquet."""
    rows = []
    for _ in range(120):
        mass, age = round(dice.gauss(70, 12), 1), dice.randint(18, 90)
        region = dice.choice(["north", "south", "west"])
        smokes = dice.random() < 0.3
        risk = mass / 12 + age / 20 + smokes + (region == "west") + dice.gauss(0, 2)
        known_mass = mass if dice.random() < 0.9 else None
        rows.append((known_mass, age, region, smokes, "ill" if risk > 9 else "well"))
    names = ("mass", "age", "region", "smokes", "state")
    with (HERE / "table.csv").open("w") as text:
        for row in [names, *rows]:
            cells = ("" if cell is None else str(cell).lower() for cell in row)
            print(",".join(cells), file=text)
    columns = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
    write(pa.table(columns), "table", row_group_size=35)


if __name__ == "__main__":
    write_types()
    write_odd_ones()
    write_table()
