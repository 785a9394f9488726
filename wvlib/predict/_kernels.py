"""The training loops, compiled by numba.

Read them beside `objectives`. V and U hold the input and the output vectors. `load(V, i, c, n)` is
V[i, c : c + n], and `store(V, i, c, row)` writes it back. Each kernel is compiled for one width.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from ..text.corpus import Ids
from ._products import dots, move
from ._rows import dot, load, prefetch, store, zeros
from ._sampling import Windows
from ._training import strip_width

Floats = NDArray[np.float32]
Kernel = Callable[..., Any]

# exp and log would cost more than the dot product itself, so look them up, as word2vec.c does.
_LIMIT, _STEPS = 10, 128
_SCORES = np.linspace(-_LIMIT, _LIMIT, 2 * _LIMIT * _STEPS + 1)
_SIGMOID = (1 / (1 + np.exp(-_SCORES))).astype(np.float32)
_SOFTPLUS = np.log1p(np.exp(_SCORES)).astype(np.float32)
# Rare words' rows lie far away in memory, so they are ordered this many steps before use.
_AHEAD, _WORDS_AHEAD = 2, 8


def _compiled(function: Kernel, *sizes: int) -> Kernel:
    """Compile `function` on its first call, and keep the result on disk for later runs."""
    function.__qualname__ += "".join(f"_{n}" for n in sizes)  # or all would share one cached name
    options = {"nogil": True, "fastmath": {"contract"}, "error_model": "numpy"}
    try:
        kernel: Kernel = numba.njit(function, cache=True, **options)
    except RuntimeError:  # there is no folder that numba may write to
        kernel = numba.njit(function, **options)
    return kernel


@numba.njit(inline="always")
def _error_and_loss(score: float, k: int, outputs: Ids, t: int) -> tuple[np.float32, np.float32]:
    """σ(score) - label, and the loss, for output k of window t. Output 0 is the real word."""
    i = int(score * np.float32(_STEPS) + np.float32(_LIMIT * _STEPS + 0.5))
    i = min(max(i, 0), len(_SIGMOID) - 1)
    if k == 0:
        return _SIGMOID[i] - np.float32(1), _SOFTPLUS[len(_SIGMOID) - 1 - i]
    if outputs[t, k] == outputs[t, 0]:  # the noise drew the real word by accident
        return np.float32(0), np.float32(0)
    return _SIGMOID[i], _SOFTPLUS[i]


@numba.njit(inline="always")
def _context(windows: Windows, t: int, room: Ids) -> Ids:
    """The words of window t without its centre, written at the start of `room`."""
    words, centre, first, stop = windows
    n = stop[t] - first[t] - 1
    for j in range(n):
        room[j] = words[first[t] + j + (first[t] + j >= centre[t])]
    return room[:n]


@cache
def skip_gram(width: int, group: int) -> Kernel:
    """Each context word tells the centre from the noise. One step for each `group` outputs."""

    def train(V: Floats, U: Floats, windows: Windows, outputs: Ids, rates: Floats) -> float:
        n_windows, n_outputs = outputs.shape
        room = np.empty((windows.stop - windows.first).max(), dtype=np.int32)
        scores = np.empty((len(room), group), dtype=np.float32)
        steps = np.empty_like(scores)
        total = 0.0
        for t in range(n_windows):
            prefetch(V, outputs[min(t + _WORDS_AHEAD, n_windows - 1), 0], 0, width)
            soon = min(t + _AHEAD, n_windows - 1)
            context = _context(windows, t, room)

            for start in range(0, n_outputs, group):
                targets = outputs[t, start : start + group]
                dots(V, context, U, targets, scores, width, group)  # score = u·v
                for k in range(len(targets)):
                    prefetch(U, outputs[soon, start + k], 0, width)
                    for j in range(len(context)):  # error = σ(score) - label
                        error, loss = _error_and_loss(scores[j, k], start + k, outputs, t)
                        steps[j, k] = -rates[t] * error
                        total += loss
                # ∂loss/∂v = Σ error u, and ∂loss/∂u = Σ error v
                move(V, context, U, targets, steps, width, group)
        return total

    return _compiled(train, width, group)


@cache
def cbow(width: int) -> Kernel:
    """The mean of the context tells the centre from the noise. One gradient step per window.

    A whole vector is too long for the processor's registers, so it goes a strip at a time.
    """
    strip = strip_width(width)

    def train(
        V: Floats, U: Floats, windows: Windows, outputs: Ids, rates: Floats, divide: bool
    ) -> float:
        n_windows, n_outputs = outputs.shape
        room = np.empty((windows.stop - windows.first).max(), dtype=np.int32)
        mean = np.empty((1, width), dtype=np.float32)
        scores = np.zeros(n_outputs, dtype=np.float32)
        errors = np.empty_like(scores)
        total = 0.0
        for t in range(n_windows):
            later, soon = min(t + _WORDS_AHEAD, n_windows - 1), min(t + _AHEAD, n_windows - 1)
            context = _context(windows, t, room)
            n, rate = len(context), rates[t]

            for c in range(0, width, strip):
                prefetch(V, outputs[later, 0], c, strip)
                h = zeros(strip)
                for j in range(n):  # h = the mean of the context
                    h = h + load(V, context[j], c, strip)
                h = 1 / n * h
                store(mean, 0, c, h)
                for k in range(n_outputs):  # score = u·h
                    scores[k] += dot(load(U, outputs[t, k], c, strip), h)

            for k in range(n_outputs):  # error = σ(score) - label
                errors[k], loss = _error_and_loss(scores[k], k, outputs, t)
                scores[k] = 0
                total += loss

            for c in range(0, width, strip):
                h, d_h = load(mean, 0, c, strip), zeros(strip)
                for k in range(n_outputs):
                    prefetch(U, outputs[soon, k], c, strip)
                    u = load(U, outputs[t, k], c, strip)
                    d_h = d_h + errors[k] * u  # ∂loss/∂h = Σ error u
                    store(U, outputs[t, k], c, u - rate * errors[k] * h)  # ∂loss/∂u = error h
                step = (rate / n if divide else rate) * d_h  # ∂loss/∂v = ∂loss/∂h / n
                for j in range(n):
                    store(V, context[j], c, load(V, context[j], c, strip) - step)
        return total

    return _compiled(train, width)


@cache
def glove(width: int) -> Kernel:
    """One AdaGrad step for each cell (word, context, log X, f(X)) of the co-occurrence matrix.

    `biases` has shape (2, |V|): b and b'. `history` has shape (4, |V|): the sums of squared
    gradients so far for v, u, b and b'. A vector has one sum, the mean over its `dim` numbers.
    """

    def train(
        V: Floats,
        U: Floats,
        biases: Floats,
        history: Floats,
        rate: float,
        dim: int,
        cells: NDArray[Any],
    ) -> float:
        total = 0.0
        for t in range(len(cells)):
            soon = cells[min(t + _WORDS_AHEAD, len(cells) - 1)]
            prefetch(V, soon["word"], 0, width)
            prefetch(U, soon["context"], 0, width)

            i, j, weight = cells[t]["word"], cells[t]["context"], cells[t]["weight"]
            v, u = load(V, i, 0, width), load(U, j, 0, width)
            error = dot(v, u) + biases[0, i] + biases[1, j] - cells[t]["log_count"]
            total += weight * error**2
            slope = 2 * weight * error  # ∂loss/∂v = slope u, and ∂loss/∂u = slope v

            history[0, i] += slope**2 * dot(u, u) / dim
            history[1, j] += slope**2 * dot(v, v) / dim
            history[2, i] += slope**2
            history[3, j] += slope**2
            store(V, i, 0, v - rate / np.sqrt(history[0, i]) * slope * u)
            store(U, j, 0, u - rate / np.sqrt(history[1, j]) * slope * v)
            biases[0, i] -= rate / np.sqrt(history[2, i]) * slope
            biases[1, j] -= rate / np.sqrt(history[3, j]) * slope
        return total

    return _compiled(train, width)
