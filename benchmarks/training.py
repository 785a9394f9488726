"""wvlib against gensim: the same tokens and settings, in turn, in one run.

    python benchmarks/training.py [PART ...]

The parts are compile, skip-gram, cbow, settings, scoring, counting, glove and scale. The default
is all of them. Run it on an idle machine. It exits with 1 if a target is missed.
"""

import argparse
import os
import resource
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path
from typing import Any

# Before NumPy loads: a run with one thread must not get help from a second inside BLAS.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", WVLIB_PROGRESS="0")

import numpy as np

import wvlib
from wvlib import datasets

SETTINGS = {"dim": 100, "window": 5, "negatives": 5, "subsample": 1e-4, "epochs": 5}
OTHER_SETTINGS = [(50, 2), (50, 20), (128, 10), (300, 2), (300, 5), (300, 20)]  # dim, negatives
MODELS = {"SkipGram": 5, "CBOW": 4}  # how many times as fast as gensim each must be
GENSIM_RATE = 0.05  # wvlib's rate for skip-gram, and word2vec's own for CBOW
RUNS = [(0, 1), (1, 2), (2, 2)]  # seed, threads
Result = tuple[str, bool]  # a line to print, and whether its target was met


def timed(function: Callable[..., Any], *args: Any, **options: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    return function(*args, **options), time.perf_counter() - start


def in_new_process(function: Callable[..., Any], *args: Any) -> Any:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def peak_mb() -> float:
    status = Path("/proc/self/status")
    if status.exists():  # on Linux, ru_maxrss would include the parent process's peak
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def quality(vectors: wvlib.WordVectors) -> tuple[float, float]:
    analogies = wvlib.evaluate_analogies(vectors, datasets.analogies())
    return analogies.accuracy, wvlib.evaluate_similarity(
        vectors, datasets.word_pairs("men")
    ).spearman


def describe(scores: Any) -> str:
    return f"analogies {scores[0]:.1%}, MEN {scores[1]:.3f}"


def write_shuffled(corpus: wvlib.Corpus, folder: str) -> str:
    lines = [" ".join(passage) + "\n" for passage in corpus if passage]
    np.random.default_rng(0).shuffle(lines)
    path = Path(folder, "corpus.txt")
    path.write_text("".join(lines), encoding="utf-8")
    return str(path)


def train_gensim(name: str, path: str, seed: int, threads: int, **settings: Any) -> Any:
    """Only the training is timed: gensim builds its vocabulary for free."""
    from gensim.models import Word2Vec

    model = Word2Vec(
        vector_size=settings["dim"],
        window=settings["window"],
        negative=settings["negatives"],
        sample=settings["subsample"],
        sg=int(name == "SkipGram"),
        alpha=GENSIM_RATE,
        min_count=1,
        seed=seed,
        workers=threads,
    )
    model.build_vocab(corpus_file=path)
    words, epochs = model.corpus_total_words, settings["epochs"]
    _, seconds = timed(model.train, corpus_file=path, total_words=words, epochs=epochs)
    return wvlib.WordVectors(model.wv.index_to_key, model.wv.vectors), seconds


def train_wvlib(name: str, corpus: wvlib.Corpus, seed: int, threads: int, **settings: Any) -> Any:
    model = getattr(wvlib, name)
    model(**settings | {"subsample": None}).fit([["compile", "first"]])
    fitted, seconds = timed(model(random_state=seed, n_jobs=threads, **settings).fit, corpus)
    return fitted.vectors_, seconds


def first_fit(name: str) -> float:
    return timed(getattr(wvlib, name)(subsample=None).fit, [["first", "fit"]])[1]


def compiling(folder: str) -> Iterator[Result]:
    os.environ["NUMBA_CACHE_DIR"] = folder
    for name in MODELS:
        cold, warm = (in_new_process(first_fit, name) for _ in range(2))
        yield (
            f"{name}, first fit ever {cold:.1f} s, first in a new process {warm:.1f} s",
            warm < cold,
        )
    del os.environ["NUMBA_CACHE_DIR"]


def training(name: str, folder: str, variants: dict[str, dict[str, str]]) -> Iterator[Result]:
    """`variants` names each form of our model, with its extra arguments."""
    corpus = datasets.wikipedia()
    path = write_shuffled(corpus, folder)
    scores = defaultdict(list)
    for seed, threads in RUNS:
        theirs, slow = train_gensim(name, path, seed, threads, **SETTINGS)
        scores["gensim"].append(quality(theirs))
        for label, extra in variants.items():
            ours, fast = train_wvlib(name, corpus, seed, threads, **SETTINGS, **extra)
            scores[label].append(quality(ours))
            times = f"wvlib {fast:.1f} s, gensim {slow:.1f} s, {slow / fast:.1f} x"
            yield f"{label}, {threads} thread(s): {times}", slow / fast >= MODELS[name]
    for label in variants:
        we, they = (np.mean(scores[who], axis=0) for who in (label, "gensim"))
        good = bool((we >= they - [0.01, 0.02]).all())
        yield f"{label}, mean of 3 seeds: wvlib {describe(we)}; gensim {describe(they)}", good


def other_settings(folder: str) -> Iterator[Result]:
    corpus = datasets.wikipedia()
    path = write_shuffled(corpus, folder)
    yield f"One thread, {corpus}", True
    for dim, negatives in OTHER_SETTINGS:
        epochs = max(1, 10 // negatives)  # five epochs of 20 negatives take gensim 20 minutes
        settings = SETTINGS | {"dim": dim, "negatives": negatives, "epochs": epochs}
        for name, target in MODELS.items():
            # Ours runs before and after, in case the machine's speed drifts in between.
            before = train_wvlib(name, corpus, 0, 1, **settings)[1]
            slow = train_gensim(name, path, 0, 1, **settings)[1]
            after = train_wvlib(name, corpus, 0, 1, **settings)[1]
            ratio = 2 * slow / (before + after)
            times = f"wvlib {before:.1f} and {after:.1f} s, gensim {slow:.1f} s, {ratio:.1f} x"
            yield (
                f"{name}, dim {dim}, {negatives} negatives, {epochs} epoch(s): {times}",
                ratio >= target,
            )


def scoring(folder: str) -> Iterator[Result]:
    from gensim.models import KeyedVectors

    vectors, questions = datasets.vectors(), datasets.analogies()
    path = Path(folder, "questions.txt")
    path.write_text(": all\n" + "".join(" ".join(question[1:]) + "\n" for question in questions))
    oracle = KeyedVectors(vectors.matrix.shape[1])
    oracle.add_vectors(vectors.words, vectors.matrix)
    (accuracy, _), slow = timed(oracle.evaluate_word_analogies, path, restrict_vocab=30_000)
    ours, fast = timed(lambda: wvlib.evaluate_analogies(vectors, questions).accuracy)
    yield f"Scoring: wvlib {fast:.2f} s, gensim {slow:.1f} s, {slow / fast:.1f} x", slow >= 4 * fast
    yield f"Accuracy: wvlib {ours:.3%}, gensim {accuracy:.3%}", abs(ours - accuracy) < 1e-4


def fit_on_30000_words(name: str) -> Any:
    model, seconds = timed(getattr(wvlib, name)().fit, datasets.wikipedia(max_words=30_000))
    return model.vectors_, seconds, peak_mb()


def counting(_: str) -> Iterator[Result]:
    vectors, seconds, memory = in_new_process(fit_on_30000_words, "CountSVD")
    share = seconds / train_wvlib("SkipGram", datasets.wikipedia(), 0, 1, **SETTINGS)[1]
    costs = f"{seconds:.1f} s ({share:.2f} x skip-gram), {memory:.0f} MB"
    yield f"CountSVD: {costs}, {describe(quality(vectors))}", share < 1 and memory < 600


def glove(_: str) -> Iterator[Result]:
    vectors, seconds, memory = in_new_process(fit_on_30000_words, "GloVe")
    scores = quality(vectors)
    good = scores[0] >= 0.28 and scores[1] >= 0.52 and memory < 1000
    yield f"GloVe: {seconds:.1f} s, {memory:.0f} MB, {describe(scores)}", good


def build_and_train(path: str, copies: int) -> Any:
    def texts() -> Iterator[str]:
        for _ in range(copies):
            with open(path, encoding="utf-8") as file:
                yield from file

    first_fit("SkipGram")
    corpus, building = timed(wvlib.Corpus.from_texts, texts())
    seconds = timed(wvlib.SkipGram(epochs=1).fit, corpus)[1]
    return corpus.n_tokens, building, seconds, peak_mb()


def scale(folder: str) -> Iterator[Result]:
    path = write_shuffled(datasets.wikipedia(), folder)
    small, large = (np.array(in_new_process(build_and_train, path, n)) for n in (1, 10))
    for run in small, large:
        yield (
            "{:,.0f} tokens: built in {:.1f} s, an epoch in {:.1f} s, {:.0f} MB".format(*run),
            True,
        )
    building, epoch = (large / small)[1:3]
    per_token = (large - small)[3] * 1e6 / (large - small)[0]
    growth = f"building {building:.1f} x, training {epoch:.1f} x, {per_token:.1f} bytes a token"
    yield f"Ten times the text: {growth}", max(building, epoch) < 12.5 and per_token < 5.5


PARTS = {
    "compile": compiling,
    "skip-gram": partial(training, "SkipGram", variants={"SkipGram": {}}),
    "cbow": partial(
        training, "CBOW", variants={"CBOW": {}, "CBOW, undivided": {"gradient": "undivided"}}
    ),
    "settings": other_settings,
    "scoring": scoring,
    "counting": counting,
    "glove": glove,
    "scale": scale,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(PARTS))
    parts = parser.parse_args().parts
    if not set(parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    packages = ["numpy", "scipy", "scikit-learn", "numba", "gensim"]
    print(f"Python {sys.version.split()[0]},", ", ".join(f"{p} {version(p)}" for p in packages))
    missed = False
    for part in parts:
        with tempfile.TemporaryDirectory() as folder:
            for line, met in PARTS[part](folder):
                print(line if met else f"{line}  MISSED", flush=True)
                missed |= not met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
