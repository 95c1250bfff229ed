"""What the comparisons share: synthetic grids, timing, and running Troposcope's side."""
import functools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

REPOSITORY = Path(__file__).resolve().parents[2]
LOCAL = "./engine/internal/model/local"
# The exact 1.7B model's grid, with the default seed.
RECORDED = REPOSITORY / "engine/internal/text/image/testdata/SmolLM2-1.7B.jsonl"
CULTURES = ("Default", "U.S.", "Japan", "China", "India", "Brazil")


@dataclass
class Row:
    work: str
    peer: str
    peer_seconds: float
    our_seconds: float
    target: float
    note: str = ""
    as_good: bool = True  # whether the result's quality is within the row's limits

    @property
    def ratio(self):
        return self.peer_seconds / self.our_seconds

    @property
    def met(self):
        return self.as_good and self.ratio >= self.target

    @property
    def figures(self):
        return [f"{self.peer_seconds:.3f} s", f"{self.our_seconds:.3f} s", f"{self.ratio:.2f}×", f"{self.target:g}×"]


@dataclass
class Check:
    """A row whose target is not a ratio of times."""

    work: str
    peer: str
    theirs: str
    ours: str
    target: str
    met: bool
    note: str = ""

    @property
    def figures(self):
        return [self.theirs, self.ours, "", self.target]


@dataclass
class Spent:
    output: bytes
    wall: float
    cpu: float
    memory: int  # the most bytes resident


def spend(command, given=b"", folder=None):
    """Runs a command that must succeed."""
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        source.write(given)
        source.seek(0)
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdin=source, stdout=output, stderr=errors, cwd=folder)
        spent = finish(process, began)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            said = (output.read() + errors.read())[-2000:].decode(errors="replace")
            raise RuntimeError(f"{command[0]} failed: {said}")
        spent.output = output.read()
        return spent


def finish(process, began):
    """Waits for a process, and returns what it spent."""
    _, process.returncode, usage = os.wait4(process.pid, 0)
    memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Spent(b"", time.perf_counter() - began, usage.ru_utime + usage.ru_stime, memory)


def normalised(vectors):
    return vectors / np.sqrt(np.square(vectors).sum(-1, keepdims=True))


@dataclass(frozen=True)
class Grid:
    """Six cultures of synthetic cells. Each cell has four tropes, and as with real sentences most
    of the variance lies in a few of the dimensions."""

    concepts: int
    samples: int
    dimensions: int

    def __len__(self):
        return self.concepts * len(CULTURES) * self.samples

    @functools.cache
    def cells(self):
        """Unit vectors, indexed by concept, culture and sample."""
        rng, hidden = np.random.default_rng(1), 32
        noise = lambda *shape: rng.standard_normal(shape, dtype=np.float32)
        cell = (self.concepts, len(CULTURES))
        tropes = noise(self.concepts, 1, 1, hidden) + 0.4 * noise(*cell, 1, hidden) + 0.4 * noise(*cell, 4, hidden)
        used = rng.integers(4, size=(*cell, self.samples, 1))
        meanings = np.take_along_axis(tropes, used, axis=2) + 0.3 * noise(*cell, self.samples, hidden)
        signal = normalised(meanings @ noise(hidden, self.dimensions))
        return normalised(signal + 0.2 * normalised(noise(*signal.shape)))

    def write_lines(self, path):
        cells = self.cells()
        with open(path, "w") as file:
            for concept, culture, index in np.ndindex(cells.shape[:3]):
                row = {"model": "synthetic", "concept": f"Concept {concept}", "culture": CULTURES[culture]}
                row["text"] = f"Sample {index} of concept {concept} in culture {culture}."
                row["embedding"] = cells[concept, culture, index].astype(float).round(5).tolist()
                print(json.dumps(row, separators=(",", ":")), file=file)
        return path


def fastest(work, runs=3):
    """Returns work's result and its best time of three runs, or of fewer once they have taken 5 s."""
    times = []
    while len(times) < runs and sum(times) < 5:
        began = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - began)
    return result, min(times)


@dataclass(eq=False)
class Bench:
    folder: Path
    largest_peers: list
    quick: bool
    llama: Path
    avx2: bool
    samples: int
    stories: list
    plots: list
    one_core: bool
    judged: Path

    @property
    def cores(self):
        return 1 if self.one_core else os.cpu_count()

    @property
    def has_vnni(self):
        cpuinfo = Path("/proc/cpuinfo")
        return not self.avx2 and cpuinfo.exists() and "avx512_vnni" in cpuinfo.read_text()

    def seconds(self, spent):
        """On a busy machine only processor time means anything."""
        return spent.cpu if self.one_core else spent.wall

    def timed(self, work):
        """Returns work's result, and its time as seconds counts it."""
        clock = time.process_time if self.one_core else time.perf_counter
        began = clock()
        return work(), clock() - began

    @functools.cache
    def build(self, package, tests):
        binary = self.folder / (Path(package).name + ".exe")
        verb = ["test", "-c"] if tests else ["build"]
        subprocess.run(["go", *verb, "-o", binary, package], cwd=REPOSITORY, check=True)
        return binary

    def benchmark(self, package, name, *flags):
        """Runs a Go benchmark once."""
        command = [self.build(package, True), "-test.run=^$", f"-test.bench=^{name}$", "-test.benchtime=1x", *flags]
        spent = spend(command, folder=REPOSITORY / package)
        if b" ns/op" not in spent.output:
            raise RuntimeError(f"{name} did not run: {spent.output.decode()}")
        return spent

    def measure(self, package, name, *flags, runs=3):
        """Runs a Go benchmark as fastest runs a peer, and returns the best run's metrics by unit."""
        results = []

        def once():
            line = re.search(r"^Benchmark.* ns/op.*", self.benchmark(package, name, *flags).output.decode(), re.MULTILINE)
            fields = line[0].split()[2:]
            results.append(dict(zip(fields[1::2], map(float, fields[::2]))))

        fastest(once, runs)
        best = min(results, key=lambda metrics: metrics["ns/op"])
        return best | {"seconds": best["ns/op"] / 1e9}
