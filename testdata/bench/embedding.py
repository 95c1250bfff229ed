"""The built-in embedders against ONNX Runtime, on real sentences, plots and stories.

    pip install onnxruntime huggingface_hub tokenizers

The peer's float32 and 8-bit models are tried with several batch sizes on a part of the work, and the fastest is timed
on all of it. Both sides load the model and tokenize. Sentences come from the repository, and the rest from --plots and --stories.
"""
import csv
import functools
import json
import os

import numpy as np

from harness import LOCAL, RECORDED, Check, Row, normalised

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
ONNX_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
ONNX_FILES = {"float32": "onnx/model.onnx", "8 bits": "onnx/model_quantized.onnx"}
WINDOW = 256

os.environ.update(TROPOSCOPE_REQUIRE_MODELS="1", HF_HUB_DISABLE_PROGRESS_BARS="1", TOKENIZERS_PARALLELISM="false")


@functools.cache
def downloaded(repository, file):
    from huggingface_hub import hf_hub_download

    return hf_hub_download(repository, file)


def chunks_of(texts):
    """Yields each text's number with its tokens, cut into equal parts that fit the window as Troposcope cuts them."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(downloaded(EMBEDDER, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    for number, encoding in enumerate(tokenizer.encode_batch_fast(texts)):
        first, *tokens, last = encoding.ids
        parts = max(1, -(-len(tokens) // (WINDOW - 2)))
        for i in range(parts):
            yield number, [first, *tokens[i * len(tokens) // parts:(i + 1) * len(tokens) // parts], last]


def onnx_vectors(bench, texts, kind, size):
    """Chunks are sorted by length, so that next to nothing is padding."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = bench.cores
    session = onnxruntime.InferenceSession(downloaded(ONNX_EMBEDDER, ONNX_FILES[kind]), options)
    chunks = sorted(chunks_of(texts), key=lambda chunk: len(chunk[1]))
    sums = np.zeros((len(texts), 384), np.float32)
    for at in range(0, len(chunks), size):
        numbers, rows = zip(*chunks[at:at + size])
        ids = np.array([row + [0] * (len(rows[-1]) - len(row)) for row in rows])
        mask = np.sign(ids)
        states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        np.add.at(sums, list(numbers), (mask[:, None].astype(np.float32) @ states)[:, 0])
    return normalised(sums)


def fastest_onnx(bench, texts):
    """Returns the peer's name, its vectors and its time."""
    part = texts[:max(2, len(texts) // 10)]
    onnx_vectors(bench, part[:1], "8 bits", 1)
    settings = [("float32", 4), ("8 bits", 1), ("8 bits", 4), ("8 bits", 16)]
    kind, size = min(settings, key=lambda setting: bench.timed(lambda: onnx_vectors(bench, part, *setting))[1])
    return f"ONNX Runtime, {kind}, batches of {size}", *bench.timed(lambda: onnx_vectors(bench, texts, kind, size))


def our_vectors(bench, texts, embedder):
    given, written = bench.folder / "texts.txt", bench.folder / "texts.f32"
    given.write_text("\n".join(" ".join(text.split()) for text in texts), encoding="utf-8")
    spent = bench.benchmark(LOCAL, "BenchmarkEmbed", "-embedder", embedder, "-texts", given, "-vectors", written)
    return np.fromfile(written, "<f4").reshape(len(texts), -1), bench.seconds(spent)


def column(paths, name, option):
    if not paths:
        raise RuntimeError(f"name the corpus's files with {option}")
    return [row[name] for path in paths for row in csv.DictReader(path.open(encoding="utf-8", newline=""))]


def distance(vectors, exact):
    return 1 - (normalised(vectors.astype(float)) * normalised(exact.astype(float))).sum(1)


def rows(bench, kind, texts):
    peer, theirs, peer_seconds = fastest_onnx(bench, texts)
    ours, our_seconds = our_vectors(bench, texts, EMBEDDER + ":int8")
    exact, exact_seconds = our_vectors(bench, texts, EMBEDDER)
    note = f"without :int8, {exact_seconds:.1f} s"
    yield Row(f"Embedding {len(texts):,} {kind} with :int8", peer, peer_seconds, our_seconds, 2.5 if bench.has_vnni else 1.5, note)
    theirs, ours = distance(theirs, exact), distance(ours, exact)
    yield Check("Their mean 1 − cosine with the exact vectors", peer, f"{theirs.mean():.5f}", f"{ours.mean():.5f}", "less",
                ours.mean() < theirs.mean(), f"at most {theirs.max():.5f} and {ours.max():.5f}")


def sentence_rows(bench):
    texts = [json.loads(line)["text"] for line in RECORDED.read_text(encoding="utf-8").splitlines()]
    return rows(bench, "sentences", texts * (4 if bench.quick else 16))


def plot_rows(bench):
    return rows(bench, "plots", column(bench.plots, "Summaries", "--plots")[:1200 if bench.quick else None])


def story_rows(bench):
    return rows(bench, "stories", column(bench.stories, "Story", "--stories")[:50 if bench.quick else None])
