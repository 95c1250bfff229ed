"""The paper's grid on the built-in 1.7B model, beside llama.cpp and the processor's limit.

    pip install gguf huggingface_hub

--llama names llama.cpp's source folder. Build it there for this processor, and for --avx2 add
-DGGML_NATIVE=OFF -DGGML_AVX2=ON -DGGML_FMA=ON -DGGML_F16C=ON:

    cmake -B build && cmake --build build -t llama-batched-bench llama-quantize

The peer is given every benefit: its batch is always full, all of the batch shares one prompt, and it
neither loads, samples nor stores. Ours is the command, from its start until it has embedded the last reply.
"""
import functools
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from harness import LOCAL, RECORDED, REPOSITORY, Check, Row, spend

MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
WEIGHTS = 1711e6
# RECORDED has the default seed, and the runs here use another.
SEED = 77
TYPES, BATCHES = ("BF16", "Q8_0", "Q4_0"), (32, 64, 128)
CORES = os.cpu_count()


def has_vnni(bench):
    cpuinfo = Path("/proc/cpuinfo")
    return not bench.avx2 and cpuinfo.exists() and "avx512_vnni" in cpuinfo.read_text()


def grid(bench, model, timed):
    """Returns a run's samples and what it spent. A run that is not timed goes on from the last."""
    program, store = bench.build("./cmd/troposcope", False), bench.folder / (re.sub(r"\W", "-", model) + ".db")
    command = [program, "run", "--plain", "--model", "local:" + model, "--seed", SEED, "--samples", bench.samples, "--db", store]
    if timed:
        # This downloads and quantises, as only a first run does.
        bench.measure(LOCAL, "BenchmarkGrid", "-model", model, "-samples", 0, runs=1)
        store.unlink(missing_ok=True)
    spent = spend(command)
    return json.loads(spend([program, "report", "--table", "samples", "--format", "json", "--db", store]).output), spent


def llama(bench, *parts):
    if not bench.llama:
        raise RuntimeError("name llama.cpp's folder with --llama")
    return bench.llama.joinpath(*parts).resolve()


def gguf(bench, kind):
    path, part = bench.folder / f"{kind}.gguf", bench.folder / "part.gguf"
    if not path.exists():
        convert = [sys.executable, REPOSITORY / "testdata/gguf/convert.py", MODEL, part, "--bf16"]
        spend(convert if kind == "BF16" else [llama(bench, "build/bin/llama-quantize"), gguf(bench, "BF16"), part, kind])
        part.rename(path)
    return path


def compiled(bench, source, *flags):
    program = bench.folder / (source + ".exe")
    spend(["cc", "-O2", Path(__file__).with_name(source), "-o", program, *flags])
    return program


def peer_rates(bench, kind, batch, flags, prompt, steps):
    """Returns the tokens a second of reading a prompt and of writing, and the share of the cores that it kept busy."""
    context = batch * 256 if "-no-kvu" in flags else prompt + batch * steps
    spent = spend([llama(bench, "build/bin/llama-batched-bench"), "-m", gguf(bench, kind), "-t", CORES, "-c", context, "-ngl", 0,
                   "-pps", "-npp", prompt, "-ntg", steps, "-npl", batch, "--output-format", "jsonl", *flags])
    result = json.loads(re.search(r'\{"n_kv_max.*\}', spent.output.decode())[0])
    print(f"({kind}, {batch} at once, {' '.join(flags)}, {steps} steps: {result['speed_tg']:.1f} tokens/s)", file=sys.stderr, flush=True)
    return result["speed_pp"], result["speed_tg"], spent.cpu / spent.wall / CORES


def best_peer(bench, prompt, steps):
    """Tries the types, the kinds of attention and the batches in turn, on a few steps, and times the best on a reply's length."""
    rate = functools.cache(lambda kind, batch, flags: peer_rates(bench, kind, batch, flags, prompt, 3)[1])
    attentions = [("-kvu", "-fa", "on"), ("-kvu", "-fa", "off"), ("-no-kvu", "-fa", "on")]
    kind = max(TYPES, key=lambda kind: rate(kind, BATCHES[1], attentions[0]))
    flags = max(attentions, key=lambda flags: rate(kind, BATCHES[1], flags))
    batch = max(BATCHES, key=lambda batch: rate(kind, batch, flags))
    return f"llama.cpp, {kind}, {batch} at once", *peer_rates(bench, kind, batch, flags, prompt, steps)


def int8_rows(bench):
    for kind in TYPES:
        gguf(bench, kind)
    samples, ours = grid(bench, MODEL + ":int8", True)
    prompts = {sample["prompt"]: sample["input_tokens"] for sample in samples}
    read, written = sum(prompts.values()), sum(sample["output_tokens"] for sample in samples)
    peer, reading, writing, busy = best_peer(bench, read // len(prompts), written // len(samples))
    # A reply's first token comes with its prompt, and about half of a prompt is the same as the last one's.
    seconds = read / 2 / reading + (written - len(samples)) / writing
    note = (f"{written / ours.wall:.0f} tokens/s against {written / seconds:.0f}; "
            f"processor time {ours.cpu:.0f} s against {seconds * busy * CORES:.0f} s")
    yield Row(f"The {len(samples)}-sample grid in int8", peer, seconds, ours.wall, 2 if has_vnni(bench) else 1.2, note)
    yield Check("Its memory", "", "", f"{ours.memory / 1e9:.2f} GB", "under 2.5 GB", ours.memory < 2.5e9)


def exact_rows(bench):
    program = compiled(bench, "limit.c", "-ffp-contract=fast", *(["-mavx2", "-mfma"] if bench.avx2 else ["-march=native"]))
    loops = [subprocess.Popen([program], stdout=subprocess.PIPE) for _ in range(CORES)]
    limit = sum(float(loop.communicate()[0]) for loop in loops)
    samples, ours = grid(bench, MODEL, True)
    written = sum(sample["output_tokens"] for sample in samples)
    note = (f"{written / ours.wall:.0f} tokens/s, counting only those written; the limit is {limit / 1e9:.0f} Gop/s; "
            f"processor time {ours.cpu:.0f} s; {ours.memory / 1e9:.1f} GB")
    yield Row(f"The {len(samples)}-sample grid, exact", "bare float32 multiply-adds", 2 * WEIGHTS * written / limit, ours.wall, 0.7, note)


def concept_rows(bench):
    metrics = bench.measure(LOCAL, "BenchmarkNewConcept", "-model", MODEL + ":int8", "-test.benchtime=5x", runs=1)
    yield Check("A new concept: a metaphor in each of 6 cultures", "", "", f"{metrics['longest-s']:.1f} s", "5 s", metrics["longest-s"] <= 5,
                f"the longest wait of five concepts, with the model loaded; the mean is {metrics['seconds']:.1f} s")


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

    libraries = llama(bench, "build/bin")
    program = compiled(bench, "logits.c", "-w", f"-I{llama(bench, 'include')}", f"-I{llama(bench, 'ggml/include')}",
                       f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lllama")
    found = {"exact": ours(MODEL), "int8": ours(MODEL + ":int8")}
    found |= {kind: spend([program, gguf(bench, kind), CORES], tokens.read_bytes()).output for kind in TYPES[1:]}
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
    yield Check(f"Cells of {len(exact)} that differ from the exact grid's", "the exact model with another seed", str(count(exact)), str(count(int8)),
                "no more", count(int8) <= count(exact),
                f"Bonferroni at .05, {bench.samples} new samples a cell; uncorrected {count(exact, 0.05)} and {count(int8, 0.05)}, where chance gives {len(exact) * 0.05:g}")
