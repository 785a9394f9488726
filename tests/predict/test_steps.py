"""A step of each trainer equals a step down the NumPy gradient, on the same samples."""

import os
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from wvlib import objectives
from wvlib.predict import _full_softmax, _kernels
from wvlib.predict._sampling import Windows
from wvlib.predict._training import LANES, padded, strip_width
from wvlib.predict.glove import _CELL

# Words repeat within a window, noise words repeat, and some noise equals the real word.
WORDS = np.array([0, 1, 2, 1, 3, 4], dtype=np.int32)
WINDOWS = Windows(WORDS, np.array([0, 2, 5, 2]), np.array([0, 0, 2, 1]), np.array([2, 5, 6, 4]))
CONTEXTS = [[1], [0, 1, 1, 3], [2, 1, 3], [1, 1]]
OUTPUTS = np.array(
    [[0, 3, 4, 5, 1, 2, 3], [2, 5, 5, 2, 0, 5, 1], [4, 0, 4, 1, 3, 3, 2], [2, 0, 1, 3, 4, 5, 0]],
    dtype=np.int32,
)
RATES = np.array([0.3, 0.2, 0.1, 0.2], dtype=np.float32)
TABLE_ERROR = 1.5e-3  # the kernels look up the sigmoid


def matrices(dim):
    V, U = np.random.default_rng(dim).normal(size=(2, 6, dim)) / dim**0.25
    return V, U, padded(V), padded(U)


def negative_step(V, U, groups, outputs, rate, divide=True):
    """One step on the summed loss of predicting outputs[0] from the mean of each group."""
    real, noise = outputs[0], [word for word in outputs[1:] if word != outputs[0]]
    results = [objectives.negative_sampling_loss(V[g].mean(0), U[real], U[noise]) for g in groups]
    for group, (_, d_h, d_real, d_noise) in zip(groups, results, strict=True):
        np.subtract.at(V, group, rate * d_h / (len(group) if divide else 1))
        U[real] -= rate * d_real
        np.subtract.at(U, noise, rate * d_noise)
    return sum(result[0] for result in results)


def run_kernel(model, V, U, windows, outputs, rates):
    """The loss and the new V and U. `model` is a CBOW gradient, or skip-gram's group size."""
    dim, is_cbow = V.shape[1], isinstance(model, str)
    V, U = (padded(matrix, strip_width(dim) if is_cbow else LANES) for matrix in (V, U))
    if is_cbow:
        loss = _kernels.cbow(V.shape[1])(V, U, windows, outputs, rates, model == "true")
    else:
        loss = _kernels.skip_gram(V.shape[1], model)(V, U, windows, outputs, rates)
    assert not V[:, dim:].any() and not U[:, dim:].any()
    return loss, V[:, :dim], U[:, :dim]


def run_numpy(model, V, U, contexts, outputs, rates):
    V, U, loss = V.copy(), U.copy(), 0
    for context, row, rate in zip(contexts, outputs, rates, strict=True):
        groups = [context] if isinstance(model, str) else [[word] for word in context]
        loss += negative_step(V, U, groups, row, rate, model == "true")
    return loss, V, U


@pytest.mark.parametrize("dim", [5, 100, 300])
@pytest.mark.parametrize("model", [3, 4, "true", "undivided"])
def test_a_long_step_is_exact_when_it_fits_one_tile(model, dim):
    V, U = matrices(dim)[:2]
    windows = Windows(WORDS, np.array([1, 4]), np.array([0, 3]), np.array([3, 6]))
    samples = (np.array([[1, 3, 5], [3, 0, 1]], dtype=np.int32), RATES[:2])
    fast = run_kernel(model, V, U, windows, *samples)
    plain = run_numpy(model, V, U, [[0, 2], [1, 4]], *samples)
    assert fast[0] == pytest.approx(plain[0], rel=TABLE_ERROR)
    assert_allclose(fast[1:], plain[1:], atol=TABLE_ERROR)
    assert np.abs(V - plain[1]).max() > 10 * TABLE_ERROR


@pytest.mark.parametrize("n_outputs", range(2, 8))
@pytest.mark.parametrize("dim", [5, 100, 300])
@pytest.mark.parametrize("model", [3, 4, "true", "undivided"])
def test_short_steps_follow_the_gradient(model, dim, n_outputs):
    """The kernels move vectors in the course of a window. That matters less as the rate shrinks."""
    before = matrices(dim)[:2]
    samples = (OUTPUTS[:, :n_outputs].copy(), RATES / 100)
    fast = run_kernel(model, *before, WINDOWS, *samples)
    plain = run_numpy(model, *before, CONTEXTS, *samples)
    assert fast[0] == pytest.approx(plain[0], rel=0.01)
    for start, ours, expected in zip(before, fast[1:], plain[1:], strict=True):
        error, moved = (np.linalg.norm(x - expected, axis=1) for x in (ours, start))
        assert moved.max() > 1e-3 and (error <= 0.03 * moved + 1e-6).all()


def test_every_width_is_whole_strips_with_little_padding():
    for dim in range(1, 2049):
        width = padded(np.zeros((1, dim)), strip_width(dim)).shape[1]
        assert width % strip_width(width) == 0 and 0 <= width - dim < 32


@pytest.mark.parametrize("model", ["skip-gram", "true", "undivided"])
def test_full_softmax_minibatch(model):
    V, U, fast_V, fast_U = matrices(8)
    examples = list(zip(CONTEXTS, WORDS[WINDOWS.centre], strict=True))
    if model == "skip-gram":
        examples = [([centre], word) for context, centre in examples for word in context]
    results = [objectives.softmax_loss(V[group].mean(0), U, target) for group, target in examples]
    for (group, _), (_, d_h, d_U) in zip(examples, results, strict=True):
        np.subtract.at(V, group, RATES[0] * d_h / (len(group) if model == "true" else 1))
        U -= RATES[0] * d_U
    samples = (fast_V, fast_U, WINDOWS, RATES, np.random.default_rng(0))
    if model == "skip-gram":
        loss = _full_softmax.skip_gram(*samples)
    else:
        loss = _full_softmax.cbow(*samples, model == "true")
    assert loss == pytest.approx(sum(result[0] for result in results), rel=1e-5)
    assert_allclose(fast_V, V, atol=1e-5)
    assert_allclose(fast_U, U, atol=1e-5)


@pytest.mark.parametrize("dim", [5, 100])
def test_glove_kernel(dim):
    V, U, fast_V, fast_U = matrices(dim)
    counts = [(0, 1, 3.0), (1, 1, 250.0), (0, 2, 0.2), (0, 1, 40.0)]
    b, history, expected = np.zeros((2, 6)), np.ones((4, 6)), 0
    for i, j, count in counts:
        loss, *gradients = objectives.glove_loss(V[i], U[j], b[0, i], b[1, j], count)
        expected += loss
        for k, (values, row) in enumerate([(V, i), (U, j), (b[0], i), (b[1], j)]):
            history[k, row] += np.mean(gradients[k] ** 2)
            values[row] -= 0.1 * gradients[k] / np.sqrt(history[k, row])
    cells = np.array([(i, j, np.log(x), objectives.glove_weight(x)) for i, j, x in counts], _CELL)
    fast_b, fast_history = np.zeros((2, 6), "f4"), np.ones((4, 6), "f4")
    loss = _kernels.glove(fast_V.shape[1])(fast_V, fast_U, fast_b, fast_history, 0.1, dim, cells)
    assert loss == pytest.approx(expected, rel=1e-5)
    for fast, plain in [(fast_V[:, :dim], V), (fast_U[:, :dim], U), (fast_b, b)]:
        assert_allclose(fast, plain, atol=1e-5)


def test_a_new_process_does_not_compile_again():
    program = """
import wvlib
from wvlib.predict import _kernels as k
for model in wvlib.SkipGram, wvlib.CBOW, wvlib.GloVe:
    model(dim=8, subsample=None).fit([["a", "b"]])
kernels = [k.skip_gram(8, 3), k.cbow(8), k.glove(8)]
print(sum(len(kernel.stats.cache_misses) for kernel in kernels))
"""
    runs = [subprocess.check_output([sys.executable, "-c", program], text=True) for _ in range(2)]
    assert runs[1].strip() == "0"


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_a_read_only_installation_trains():
    program = """
import os, shutil, sys, tempfile
import numba, sklearn.base, sklearn.utils.extmath, wvlib
with tempfile.TemporaryDirectory() as folder:
    shutil.copytree(wvlib.__path__[0], folder + "/wvlib", ignore=shutil.ignore_patterns("__pyc*"))
    wvlib.__path__[0] = folder + "/wvlib"
    os.environ.update(HOME=folder, XDG_CACHE_HOME=folder)
    # A file where a folder is needed stops even root, who may write anywhere.
    for blocked in "wvlib/predict/__pycache__", "numba", "Library":
        open(f"{folder}/{blocked}", "w").close()
    print(len(wvlib.CBOW(dim=8, subsample=None).fit([["a", "b"]]).vectors_))
    print(sys.modules["wvlib.predict._kernels"].cbow(8).stats.cache_path)
"""
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    output = subprocess.check_output([sys.executable, "-c", program], text=True, env=environment)
    assert output.split() == ["2", "None"]
