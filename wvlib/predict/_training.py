"""What the iterative models share: matrices, threads, and checks on the training."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import require_count
from ..vectors import Floats

LANES = 8  # floats in one SIMD block
_STRIPS = (56, 48, 40, 32)  # floats: two strips must fit in a processor's 16 registers
_CACHE_LINE = 16  # floats
_MAX_DIM = 2048
_MAX_WINDOW = 1000
_MAX_NUMBERS = 1_000_000_000  # in one matrix: 4 GB
_HUGE = 100  # healthy vectors hold numbers below 10


def strip_width(dim: int) -> int:
    """How many columns CBOW takes at a time: the choice that needs the least padding."""
    if dim <= _STRIPS[0]:
        return ceil(dim / LANES) * LANES
    return min(_STRIPS, key=lambda strip: -dim % strip)


def padded(matrix: NDArray[Any], multiple: int = LANES) -> Floats:
    """A copy for the kernels: aligned float32 rows, widened with zeros to a multiple."""
    n, dim = matrix.shape
    width = ceil(dim / multiple) * multiple
    memory = np.zeros(n * width + _CACHE_LINE, dtype=np.float32)
    start = -memory.ctypes.data // 4 % _CACHE_LINE
    result = memory[start : start + n * width].reshape(n, width)
    result[:, :dim] = matrix
    return result


@contextmanager
def thread_pool(n_jobs: int) -> Iterator[ThreadPoolExecutor]:
    """Threads that update the same matrices without locks, which seldom touch the same row.

    The work comes in short batches and the caller only waits, so Jupyter's Stop gets through.
    """
    pool = ThreadPoolExecutor(os.cpu_count() if n_jobs == -1 else n_jobs)
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # not even for a kernel that is compiling


def require_sizes(n_words: int, dim: int, window: int, epochs: int, n_jobs: int) -> None:
    require_count("dim", dim)
    require_count("window", window, maximum=_MAX_WINDOW)
    require_count("epochs", epochs)
    if n_jobs != -1:
        require_count("n_jobs (or -1, for all cores)", n_jobs)
    limit = min(_MAX_DIM, _MAX_NUMBERS // n_words)
    if dim > limit:
        raise ValueError(f"dim={dim} is too large: use {limit} or less. 50 to 300 is usual.")


def is_tame(*matrices: Floats) -> bool:
    """Training can blow up to huge values without ever producing a NaN."""
    return all(matrix.min() > -_HUGE and matrix.max() < _HUGE for matrix in matrices)


def require_stable(stable: bool, rate: float) -> None:
    if not stable:
        raise ValueError(
            f"The loss exploded: learning_rate={rate:g} is too high. "
            "Try a tenth of it, or leave it at its default."
        )
