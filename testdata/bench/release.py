"""Today's code beside the last release, which is built from the repository's history.

--plots names the summaries of Rettberg and Wigers's corpus, which `troposcope help atlas` says how to fetch.
"""
import functools
import re
import shutil
import subprocess

from harness import REPOSITORY, Check, Row, spend

RELEASE = "596af2c"
MB = 1e6


@functools.cache
def released_source(bench):
    folder = bench.folder / RELEASE
    folder.mkdir(exist_ok=True)
    archive = subprocess.run(["git", "archive", RELEASE], cwd=REPOSITORY, check=True, capture_output=True).stdout
    spend(["tar", "-x"], archive, folder)
    return folder


def build_released(bench, verb, package):
    binary = bench.folder / f"released-{verb[0]}.exe"
    spend(["go", *verb, "-o", binary, package], folder=released_source(bench))
    return binary


def world_rows(bench):
    released, ours = build_released(bench, ["build"], "./cmd/troposcope"), bench.build("./cmd/troposcope", False)
    world = bench.folder / "world.db"
    if not world.exists():
        if not bench.plots:
            raise RuntimeError("name the corpus's files with --plots")
        spend([released, "import", *bench.plots, "--set", "concept=Story", "--read", "whole", "--db", world])

    def on_a_fresh_copy(program, command):  # a store keeps slow results
        folder = bench.folder / "world"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        shutil.copy(world, folder / "troposcope.db")
        return spend([program, *command.split()], folder=folder)

    for command in ("report -o r.html", "export out"):
        before, now = on_a_fresh_copy(released, command), on_a_fresh_copy(ours, command)
        yield Row(f"The world's plots: {command}", RELEASE, bench.seconds(before), bench.seconds(now), 3)
    yield Check("The memory of that export", RELEASE, f"{before.memory / MB:.0f} MB", f"{now.memory / MB:.0f} MB",
                "under 300 MB", now.memory < 300 * MB)


def first_visit(bench, tests, source, samples):
    """Returns the seconds to the last finding, and the largest heap in MB."""
    command = [tests, "-test.run=^$", f"-test.bench=^BenchmarkScale$/^{samples}$", "-test.benchtime=1x", "-test.timeout=0"]
    output = spend(command, folder=source / "engine").output.decode()
    metrics = {unit: float(value) for value, unit in re.findall(r"([\d.]+) ([a-z-]+-(?:ms|MB))", output)}
    return sum(metrics[f"new-{part}-ms"] for part in ("heatmap", "map", "rest")) / 1000, metrics["heap-MB"]


def visit_rows(bench):
    samples = 120_000 if bench.quick else 1_000_000
    before, heap_before = first_visit(bench, build_released(bench, ["test", "-c"], "./engine"), released_source(bench), samples)
    now, heap = first_visit(bench, bench.build("./engine", True), REPOSITORY, samples)
    yield Row(f"A first visit to {samples:,} samples, to the last finding", RELEASE, before, now, 2, "wall time")
    yield Check("Its largest heap", RELEASE, f"{heap_before:.0f} MB", f"{heap:.0f} MB", "under 400 MB", heap < 400)
