"""Reports on wide tables, each beside one on ten columns and as many rows."""

import shlex
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import tables
from benchmarks.timing import Bench
from manyvars import reading

CASES = [
    ("kmeans", 100, 5_000, ""),
    ("pca", 100, 5_000, ""),
    ("hclust", 130, 4_300, ""),
    ("mds", 130, 4_300, ""),
    ("knn", 130, 4_300, "--response group"),
    ("regression", 3_000, 800, "--response score"),
    ("discriminant", 2_700, 350, "--response group"),
    ("manova", 2_700, 350, "--group group"),
    ("cancor", 2_700, 350, "--against x0:x4"),
    ("efa", 2_700, 250, "--factors 2"),
    ("mixture", 2_700, 45, ""),
]


def table() -> Iterator[list[str]]:
    yield ["Work", "Wide", "Narrow, or pandas", "Ratio", "Wide, from Python"]
    yield ["---"] * 5
    with Bench() as bench:
        for method, rows, columns, options in CASES:
            files = [bench.file(tables.wide, rows, width) for width in (columns, 10)]
            words = shlex.split(options)
            broad, narrow = (bench.command(method, file, words)[0] for file in files)
            times = [f"{broad:.1f} s", f"{narrow:.1f} s", f"{broad / narrow:.1f}"]
            python = bench.function(method, files[0], words)
            yield [f"{method}, {rows:,} x {columns:,}", *times, f"{python:.1f} s"]
        for work, file, ours, theirs in _readings(bench):
            own = min(_seconds(partial(reading.read, file, **ours)) for _ in range(3))
            plain = min(_seconds(partial(pd.read_csv, file, **theirs)) for _ in range(3))
            yield [f"Reading, {work}", f"{own:.2f} s", f"{plain:.2f} s", f"{own / plain:.1f}", ""]


def _readings(bench: Bench) -> Iterator[tuple[str, Path, dict, dict]]:
    """Each file to read, with the keywords of `reading.read` and of `pandas.read_csv`."""
    for rows in (100, 1_700):
        yield f"{rows:,} x 5,000", (file := bench.file(tables.wide, rows, 5_000)), {}, {}
    european = file.with_name("european.csv")
    european.write_bytes(file.read_bytes().translate(bytes.maketrans(b",.", b";,")))
    yield "the same with decimal commas", european, {}, {"sep": ";", "decimal": ","}
    yield "1,300 x 3,000 with gaps", bench.file(_gappy, 1_300, 3_000), {"impute": True}, {}
    words = bench.file(_genotypes, 600, 2_500)
    yield "600 x 2,500 of categories", words, {"kind": "categorical"}, {"dtype": "category"}
    tall = bench.file(tables.survey, 400_000)
    yield "400,000 x 41", tall, {}, {}
    yield "two of those columns", tall, {"columns": "x0,x1"}, {"usecols": ["x0", "x1"]}


def _gappy(rows: int, columns: int) -> pd.DataFrame:
    table = tables.wide(rows, columns)
    return table.mask(np.random.default_rng(3).random(table.shape) < 0.05)


def _genotypes(rows: int, columns: int) -> pd.DataFrame:
    words = np.random.default_rng(4).choice(["AA", "AB", "BB"], (rows, columns))
    return pd.DataFrame(words).add_prefix("marker")


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
