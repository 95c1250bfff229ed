"""The built-in embedder against sentence-transformers and ONNX Runtime, on the same weights.

    pip install sentence-transformers onnxruntime 'tokenizers<1'

Each peer's settings are tried on a part of the work, and the fastest are then timed on all of it.
"""
import os
import random
import time

import numpy as np

from harness import Row, fastest, normalised

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
ONNX_EMBEDDER = "Xenova/all-MiniLM-L6-v2"

os.environ.update(TROPOSCOPE_REQUIRE_MODELS="1", HF_HUB_DISABLE_PROGRESS_BARS="1", TRANSFORMERS_VERBOSITY="error")


def timed(work):
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def faster_type(rows, width):
    """Without the processor's help bfloat16 is several times slower, which one product shows."""
    import torch

    def seconds(dtype):
        a, b = torch.ones(rows, width, dtype=dtype), torch.ones(4 * width, width, dtype=dtype)
        return fastest(lambda: [a @ b.T for _ in range(10)])[1]

    return min([torch.float32, torch.bfloat16], key=seconds)


def sentences(count):
    """Made-up sentences of 8 to 50 words, about as long as a grid's."""
    words = ("the a of that and in its river bamboo lantern monsoon grandmother's threshold harvest carries bends forgets "
             "quietly, weathered slow unbroken market courtyard thread song roots salt morning").split()
    rng = random.Random(1)
    return [f"Time is like {' '.join(rng.choices(words, k=int(rng.triangular(5, 47, 12))))}." for _ in range(count)]


def sentence_transformers():
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(EMBEDDER, device="cpu", model_kwargs={"dtype": faster_type(1000, 384)})
    return lambda texts, size: model.encode(texts, batch_size=size)


def onnx_runtime():
    """Texts are sorted by their tokens, so that next to nothing is padding."""
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(EMBEDDER, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)  # the model's window; the file says 128
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = os.cpu_count()
    session = onnxruntime.InferenceSession(hf_hub_download(ONNX_EMBEDDER, "onnx/model.onnx"), options)

    def encode(texts, size):
        tokens = [encoding.ids for encoding in tokenizer.encode_batch_fast(texts)]
        order, vectors = np.argsort(list(map(len, tokens))), np.empty((len(texts), 384), np.float32)
        for batch in np.split(order, range(size, len(order), size)):
            ids = np.array([tokens[i] + [0] * (len(tokens[batch[-1]]) - len(tokens[i])) for i in batch])
            mask = np.sign(ids)
            states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
            vectors[batch] = (mask[:, None].astype(np.float32) @ states)[:, 0]
        return normalised(vectors)

    return encode


def embedding_rows(bench):
    texts, given, written = sentences(1000 if bench.quick else 10_000), bench.folder / "texts.txt", bench.folder / "texts.f32"
    given.write_text("\n".join(texts))
    our_seconds = bench.measure("./engine/internal/model/local", "BenchmarkEmbed", "-texts", given, "-vectors", written)["seconds"]
    ours, seconds, shortfall = np.fromfile(written, "<f4").reshape(len(texts), -1).astype(float), {}, {}
    for peer, load in {"sentence-transformers": sentence_transformers, "ONNX Runtime": onnx_runtime}.items():
        encode = load()
        encode(texts[:64], 64)
        size = min([8, 16, 32, 128], key=lambda size: timed(lambda: encode(texts[: len(texts) // 10], size))[1])
        name = f"{peer}, batches of {size}"
        vectors, seconds[name] = fastest(lambda: encode(texts, size))
        shortfall[name] = 1 - (normalised(vectors.astype(float)) * normalised(ours)).sum(1).min()
    best, other = sorted(seconds, key=seconds.get)
    note = f"our products may be rounded to 16 bits: cosines with the peer's within {shortfall[best]:.0e} of 1; {other}: {seconds[other]:.1f} s"
    yield Row(f"Embedding {len(texts):,} sentences", best, seconds[best], our_seconds, 1.2, note, shortfall[best] < 1e-4)
