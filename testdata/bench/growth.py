"""How reports and imports grow with a study, and a corpus of stories from import to report.

--stories names the files of Rettberg and Wigers's corpus, which `troposcope help imagery` says how to fetch.
"""
import json
import random
import subprocess
import time

import embedding
from harness import CULTURES, RECORDED, Check, Grid, Row, spend



def report_seconds(bench, model_count, samples):
    """Each cell has synthetic vectors, and real sentences that are made to differ by a number."""
    cells, rng = Grid(5, samples * model_count, 384).cells(), random.Random(1)
    texts = [json.loads(line)["text"] for line in RECORDED.read_text(encoding="utf-8").splitlines()]
    lines, store = bench.folder / "growth.jsonl", bench.folder / "growth.db"
    with open(lines, "w") as file:
        for concept, row in enumerate(cells):
            for culture, cell in zip(CULTURES, row):
                for i, vector in enumerate(cell):
                    text = f"{rng.choice(texts).rstrip('.')} {i}."
                    print(json.dumps({"model": f"m{i // samples}", "concept": f"Concept {concept}", "culture": culture, "text": text,
                                      "embedding": vector.astype(float).round(5).tolist()}), file=file)
    program = bench.build("./cmd/troposcope", False)
    times = []
    while len(times) < 3 and sum(times) < 10:  # a store keeps slow results, so each try has a new one
        store.unlink(missing_ok=True)
        spend([program, "import", lines, "--db", store])
        times.append(spend([program, "report", "--db", store]).wall)
    return min(times)


def report_rows(bench):
    for work, small, large in [("2 and 20 models", (2, 20), (20, 20)), ("20 and 200 samples a cell", (1, 20), (1, 200)),
                               ("100 and 1,000 samples a cell", (1, 100), (1, 1000))]:
        few, many = report_seconds(bench, *small), report_seconds(bench, *large)
        yield Check(f"A report, for {work}", "", "", f"{many / few:.1f}×", "at most 12×", many <= 12 * few,
                    f"{few:.2f} s and {many:.2f} s")


def million_rows(bench):
    metrics = bench.measure("./engine", "BenchmarkImport/" + ("120000" if bench.quick else "1000000"), runs=1)
    yield Check("Importing a million rows with vectors" + " (120,000 here)" * bench.quick, "", "", f"{metrics['heap-MB']:.0f} MB",
                "under 500 MB", metrics["heap-MB"] < 500, f"the largest heap; {metrics['seconds']:.0f} s")


def story_rows(bench):
    if not bench.stories:
        raise RuntimeError("name the corpus's files with --stories")
    program, store = bench.build("./cmd/troposcope", False), bench.folder / "stories.db"
    store.unlink(missing_ok=True)
    began = time.perf_counter()
    command = [program, "import", *bench.stories, "--set", "concept=Story", "--read", "whole", "--db", store]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        told = [time.perf_counter() - began for line in run.stderr if " likens " in line or "“" in line]
    spend([program, "report", "--db", store])
    ours = time.perf_counter() - began
    stories = embedding.column(bench.stories, "Story", "--stories")
    peer, _, seconds = embedding.fastest_onnx(bench, stories)
    yield Row(f"{len(stories):,} stories, import to report", peer, seconds, ours, 1, "the peer only embeds")
    yield Check("Their words and images, before the vectors", "", "", f"{told[0]:.1f} s", "5 s", told[0] <= 5)
