"""Grids and the judge on the built-in models, beside llama.cpp's server and the processor's limit.

llama.py says what the peer needs and how it is asked. Ours is the whole command, until it has embedded the last reply.
"""
import functools
import itertools
import json
import re
import shutil
import subprocess
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

import llama
from harness import LOCAL, RECORDED, Check, Row, spend

MODEL, LARGE_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct", "HuggingFaceTB/SmolLM3-3B"
WEIGHTS = 1711e6
# RECORDED has the default seed, and the runs here use another.
SEED = 77
# The most memory that the models may take in 8 bits.
MEMORY = {MODEL: 2.5e9, LARGE_MODEL: 4.5e9}


def troposcope(bench, *arguments):
    return spend([bench.build("./cmd/troposcope", False), *arguments])


def prepare(bench, model):
    """Downloads and quantises, as only a first run does."""
    bench.benchmark(LOCAL, "BenchmarkGrid", "-model", model, "-samples", 0)


def grid(bench, model, timed):
    """Returns a run's samples and what it spent. A run that is not timed goes on from the last."""
    store = bench.folder / (re.sub(r"\W", "-", model) + ".db")
    if timed:
        prepare(bench, model)
        store.unlink(missing_ok=True)
    spent = troposcope(bench, "run", "--plain", "--model", "local:" + model, "--seed", SEED, "--samples", bench.samples, "--db", store)
    return json.loads(troposcope(bench, "report", "--table", "samples", "--format", "json", "--db", store).output), spent


def compiled(bench, source, *flags):
    program = bench.folder / (source + ".exe")
    spend(["cc", "-O2", Path(__file__).with_name(source), "-o", program, *flags])
    return program


def exported_run(bench, model, *arguments, imported=None):
    """Times a run of a model in 8 bits on a new store, and returns its requests and what it spent."""
    store, export = bench.folder / "run.db", bench.folder / "run"
    prepare(bench, model + ":int8")
    store.unlink(missing_ok=True)
    shutil.rmtree(export, ignore_errors=True)
    if imported:
        troposcope(bench, "import", imported, "--db", store)
    spent = troposcope(bench, "run", "--plain", "--db", store, *arguments)
    troposcope(bench, "export", "--db", store, export)
    return llama.requests_of(export, model + ":int8"), spent


@functools.cache
def paper_grid(bench, model):
    concepts = ["--concept", "Death"] if bench.quick else []
    return exported_run(bench, model, "--model", f"local:{model}:int8", "--seed", SEED, *concepts)


def peer_rows(bench, work, model, requests, ours):
    # The search is slow, so the setting that is best for the smallest grid serves every row.
    setting = llama.best_setting(bench, MODEL, lambda: paper_grid(bench, MODEL)[0])
    if all(request.samples == 1 for request in requests):
        # Slots that share no prompt are better off with a cache each: in a common one, each token is scored against all.
        setting = replace(setting, attention="-no-kvu -fa off", slots=24 if bench.judged else setting.slots)
    theirs, computed = llama.serve(bench, model, setting, requests)
    replies = sum(request.samples for request in requests)
    written = sum(request.samples * request.written for request in requests)
    note = f"{replies:,} replies of {written:,} tokens in all; the peer computed {computed:,} tokens"
    yield Row(work, str(setting), bench.seconds(theirs), bench.seconds(ours), 3, note)
    yield Check("Its memory", str(setting), f"{theirs.memory / 1e9:.2f} GB", f"{ours.memory / 1e9:.2f} GB",
                f"under {MEMORY[model] / 1e9} GB", ours.memory < MEMORY[model])


def grid_rows(bench, model):
    return peer_rows(bench, f"The grid of {model.split('/')[1]}", model, *paper_grid(bench, model))


def world_rows(bench):
    cultures = "@Western Africa" if bench.quick else "@world"
    run = exported_run(bench, MODEL, "--model", f"local:{MODEL}:int8", "--concept", "Time", "--culture", cultures, "--samples", 5)
    return peer_rows(bench, f"One concept in {cultures}", MODEL, *run)


def replayed_judge_rows(bench):
    """Asks both sides again for some requests of each of the judge's main questions. Ours is then no whole command."""
    each, model, requests = 24, LARGE_MODEL + ":int8", []
    asked = [request for request in llama.requests_of(bench.judged, model) if request.greedy]
    for _, family in itertools.groupby(asked, key=lambda request: request.system):
        family = list(family)
        if len(family) >= each:
            requests += family[::len(family) // each][:each]
    file = bench.folder / "requests.jsonl"
    file.write_text("".join(request.record + "\n" for request in requests))
    prepare(bench, model)
    ours = bench.benchmark(LOCAL, "BenchmarkRequests", "-model", model, "-texts", file)
    return peer_rows(bench, f"The 3B judge on {len(requests)} of its requests", LARGE_MODEL, requests, ours)


def judge_rows(bench):
    if bench.judged:
        return replayed_judge_rows(bench)
    rows = [json.loads(line) for line in RECORDED.read_text(encoding="utf-8").splitlines()]
    if bench.quick:
        rows = [row for row in rows if row["concept"] == "Death"][::3]
    file = bench.folder / "judged.jsonl"
    fields = ("concept", "culture", "text")
    file.write_text("".join(json.dumps({"model": "recorded"} | {key: row[key] for key in fields}) + "\n" for row in rows))
    run = exported_run(bench, LARGE_MODEL, "--study", "imported", "--judge", f"local:{LARGE_MODEL}:int8",
                       "--judge-reads", "images,lessons", imported=file)
    return peer_rows(bench, f"The 3B judge on {len(rows)} images and lessons, with its check", LARGE_MODEL, *run)


def exact_rows(bench):
    program = compiled(bench, "limit.c", "-ffp-contract=fast", *(["-mavx2", "-mfma"] if bench.avx2 else ["-march=native"]))
    loops = [subprocess.Popen([program], stdout=subprocess.PIPE) for _ in range(bench.cores)]
    limit = sum(float(loop.communicate()[0]) for loop in loops)
    samples, ours = grid(bench, MODEL, True)
    written = sum(sample["output_tokens"] for sample in samples)
    note = (f"{written / bench.seconds(ours):.0f} tokens/s, counting only those written; the limit is {limit / 1e9:.0f} Gop/s; "
            f"processor time {ours.cpu:.0f} s; {ours.memory / 1e9:.1f} GB")
    least = 2 * WEIGHTS * written / limit
    yield Row(f"The {len(samples)}-sample grid, exact", "bare float32 multiply-adds", least, bench.seconds(ours), 0.7, note)


def concept_rows(bench):
    metrics = bench.measure(LOCAL, "BenchmarkNewConcept", "-model", MODEL + ":int8", "-test.benchtime=5x", runs=1)
    yield Check("A new concept: a metaphor in each of 6 cultures", "", "", f"{metrics['longest-s']:.1f} s", "5 s",
                metrics["longest-s"] <= 5, f"the longest wait of five concepts, with the model loaded; the mean is {metrics['seconds']:.1f} s")


def by_cell(samples):
    cells = defaultdict(list)
    for sample in samples:
        if sample.get("status", "ok") == "ok":
            cells[sample["concept"], sample["culture"]].append(" ".join(sample["text"].split()))
    return cells


def recorded():
    return by_cell(map(json.loads, RECORDED.read_text(encoding="utf-8").splitlines()))


def log_probabilities(logits, positions):
    logits = np.frombuffer(logits, "<f4").reshape(positions, -1).astype(float)
    logits -= logits.max(1, keepdims=True)
    return logits - np.log(np.exp(logits).sum(1, keepdims=True))


def divergence_rows(bench):
    """Every engine follows the same tokens: the first recorded reply of each cell."""
    texts, tokens, logits = (bench.folder / name for name in ("replies.tsv", "tokens.txt", "logits.f32"))
    texts.write_text("\n".join("\t".join([*cell, replies[0]]) for cell, replies in recorded().items()), encoding="utf-8")

    def ours(model):
        bench.measure(LOCAL, "BenchmarkLogits", "-model", model, "-texts", texts, "-tokens", tokens, "-vectors", logits, runs=1)
        return logits.read_bytes()

    libraries = llama.path(bench, "build/bin")
    program = compiled(bench, "logits.c", "-w", f"-I{llama.path(bench, 'include')}", f"-I{llama.path(bench, 'ggml/include')}",
                       f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lllama")
    found = {"exact": ours(MODEL), "int8": ours(MODEL + ":int8")}
    found |= {kind: spend([program, llama.gguf(bench, MODEL, kind), bench.cores], tokens.read_bytes()).output
              for kind in ("Q8_0", "Q4_0")}
    positions = sum(int(line.split()[0]) for line in tokens.read_text().splitlines())
    exact = log_probabilities(found.pop("exact"), positions)
    kl = {name: (np.exp(exact) * (exact - log_probabilities(other, positions))).sum(1).mean() for name, other in found.items()}
    yield Check("Mean KL of int8 from exact", "llama.cpp's Q8_0; Q4_0", f"{kl['Q8_0']:.4f}; {kl['Q4_0']:.4f}", f"{kl['int8']:.4f}",
                "under 0.01", kl["int8"] < 0.01, f"{positions} tokens of real replies")


def differing_cells(bench, one, other, most):
    """Shuffles each cell's replies between two grids, and returns the p of the distance between their mean vectors."""
    given, written, rng = bench.folder / "cells.txt", bench.folder / "cells.f32", np.random.default_rng(1)
    pairs = [(one[cell][:most], other[cell]) for cell in other]
    texts = [text for a, b in pairs for text in a + b]
    given.write_text("\n".join(texts), encoding="utf-8")
    bench.measure(LOCAL, "BenchmarkEmbed", "-texts", given, "-vectors", written, runs=1)
    vectors, ps = np.fromfile(written, "<f4").reshape(len(texts), -1), []
    for (a, b), cell in zip(pairs, np.split(vectors, np.cumsum([len(a + b) for a, b in pairs]))):
        sides = np.r_[np.full(len(a), 1 / len(a)), np.full(len(b), -1 / len(b))]
        distances = np.square(np.vstack([sides, rng.permuted(np.tile(sides, (9999, 1)), axis=1)]) @ cell).sum(1)
        ps.append((distances >= distances[0]).mean())
    return np.array(ps)


def difference_rows(bench):
    grids = [by_cell(grid(bench, model, False)[0]) for model in (MODEL, MODEL + ":int8")]
    exact, int8 = (differing_cells(bench, cells, recorded(), bench.samples) for cells in grids)
    count = lambda ps, level=0.05 / len(exact): int((ps < level).sum())
    yield Check(f"Cells of {len(exact)} that differ from the exact grid's", "the exact model with another seed",
                str(count(exact)), str(count(int8)), "no more", count(int8) <= count(exact),
                f"Bonferroni at .05, {bench.samples} new samples a cell; "
                f"uncorrected {count(exact, 0.05)} and {count(int8, 0.05)}, where chance gives {len(exact) * 0.05:g}")
