"""The defaultism table against NumPy and SciPy, and importing against json with NumPy."""
import itertools
import json
import subprocess

import numpy as np

from harness import Row, fastest, normalised

SHUFFLES = 9999


def comparisons(grid):
    """Yields Default's direction, and the reference's samples followed by a culture's."""
    for default, reference, *others in grid.cells():
        for culture in others:
            yield normalised(default.sum(0)), np.concatenate([reference, culture])


def p_on_gram_matrix(default, pooled):
    sides = np.zeros((1 + SHUFFLES, len(pooled)), np.float32)
    sides[:, : len(pooled) // 2] = 1
    np.random.default_rng(1).permuted(sides[1:], axis=1, out=sides[1:])
    gram, along = pooled @ pooled.T, pooled @ default
    # The second group's sums follow from the first's, which saves half of the products.
    toward, within, with_all = sides @ along, np.einsum("ij,ij->i", sides @ gram, sides), sides @ gram.sum(0)
    delta = toward / np.sqrt(within) - (along.sum() - toward) / np.sqrt(gram.sum() - 2 * with_all + within)
    return np.mean(delta >= delta[0])


def p_by_scipy(default, pooled):
    from scipy import stats

    def delta(first, second):
        return (normalised(pooled[first].sum(0)) - normalised(pooled[second].sum(0))) @ default

    halves = np.split(np.arange(len(pooled)), 2)
    return stats.permutation_test(halves, delta, vectorized=False, n_resamples=SHUFFLES, alternative="greater").pvalue


def defaultism_rows(bench, grid):
    lines = grid.write_lines(bench.folder / "grid.jsonl")
    ours = bench.measure("./engine/internal/audit/grid", "BenchmarkDefaultism", "-grid", lines)["seconds"]
    tests = list(comparisons(grid))
    for peer, test, target in [("NumPy on the Gram matrix", p_on_gram_matrix, 2), ("SciPy", p_by_scipy, 50)]:
        _, seconds = fastest(lambda: list(itertools.starmap(test, tests)))
        yield Row(f"Defaultism table, n = {grid.samples}", peer, seconds, ours, target, f"{len(tests)} tests of {SHUFFLES:,} shuffles")


def import_rows(bench, grid):
    lines = grid.write_lines(bench.folder / "grid.jsonl")
    program, store = bench.build("./cmd/troposcope", False), bench.folder / "import.db"

    def run_import():
        store.unlink(missing_ok=True)
        done = subprocess.run([program, "import", lines, "--db", store], capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"import failed: {done.stderr}")

    def load():
        with open(lines, "rb") as file:
            rows = list(map(json.loads, file))
        return len(np.array([row["embedding"] for row in rows], np.float32))

    (_, ours), (_, theirs) = fastest(run_import), fastest(load)
    yield Row(f"Importing {len(grid):,} rows with vectors", "json and NumPy", theirs, ours, 1, "ours also writes them durably")
