"""Keeps the thread pools of NumPy and SciPy from fighting over the cores."""

from collections.abc import Iterator
from contextlib import contextmanager

import scipy.linalg  # noqa: F401  # the controller finds only the libraries that are loaded
from threadpoolctl import ThreadpoolController

_POOLS = ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """Run a block, or a decorated function, with one BLAS thread.

    NumPy and SciPy each bring their own BLAS, whose idle threads spin. A loop that calls both in
    turn on small matrices, as under `scipy.optimize.minimize`, can otherwise take ten times
    as long.
    """
    with _POOLS.limit(limits=1, user_api="blas"):
        yield
