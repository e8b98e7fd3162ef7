"""Each costly method, beside R and beside the plain Python library route."""

import pkgutil
import shutil
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from importlib import import_module

import matplotlib
import pandas as pd

from benchmarks import cases

ENOUGH = 2  # seconds: quicker work is repeated, three times at most, and its best time counts
_R = """d <- read.csv("d.csv", stringsAsFactors = TRUE)
.seconds <- function(code) {{
  times <- c()
  while (length(times) < 3 && sum(times) < {enough})
    times <- c(times, system.time(eval(code, globalenv()))[["elapsed"]])
  min(times)
}}
cat("\\n", .seconds(quote({{ {case.r} }})), .seconds(quote({{ {case.r_checks} }})))"""


def table() -> Iterator[list[str]]:
    matplotlib.use("agg")
    yield ["Work", "Ours, s", "R, s", "R / ours", "R's fit alone / ours", "Library / ours", "MB"]
    yield ["---"] * 7
    for module in pkgutil.iter_modules(cases.__path__):
        for case in import_module(f"{cases.__name__}.{module.name}").CASES:
            yield row(case)


def row(case: cases.Case) -> list[str]:
    data = case.data()
    tracemalloc.start()
    case.ours(data)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    ours = _seconds(case.ours, data)
    fit, checks = _in_r(case, data)
    others = [fit + checks, case.r_checks and fit, case.plain and _seconds(case.plain, data)]
    ratios = [f"{other / ours:.1f}" if other else "" for other in others]
    return [case.name, f"{ours:.2f}", f"{fit + checks:.2f}" if fit else "", *ratios, f"{peak:.0f}"]


def _seconds(work: Callable[[pd.DataFrame], object], data: pd.DataFrame) -> float:
    times: list[float] = []
    while len(times) < 3 and sum(times) < ENOUGH:
        start = time.perf_counter()
        work(data)
        times.append(time.perf_counter() - start)
    return min(times)


def _in_r(case: cases.Case, data: pd.DataFrame) -> tuple[float, float]:
    """The seconds of R's fit and of its checks, or zeros if R is not installed."""
    if not shutil.which("Rscript"):
        return 0, 0
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(f"{folder}/d.csv", index=False)
        script = _R.format(case=case, enough=ENOUGH)
        done = subprocess.run(
            ["Rscript", "-"], input=script, cwd=folder, capture_output=True, text=True, check=True
        )
    fit, checks = map(float, done.stdout.split()[-2:])
    return fit, checks
