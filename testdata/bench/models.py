"""The built-in models against transformers, sentence-transformers and ONNX Runtime, on the same weights.

    pip install torch "transformers>=5.27" sentence-transformers onnxruntime

Each peer's settings are tried on a part of the work, and the fastest are then timed on all of it.
"""
import itertools
import json
import os
import random
import re
import subprocess
import time

import numpy as np

from harness import Row, fastest, normalised

GENERATOR = "HuggingFaceTB/SmolLM2-360M-Instruct"
EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
ONNX_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
# As a grid sets them for a built-in model.
SAMPLES, LONGEST, SAMPLING = 20, 96, {"do_sample": True, "temperature": 1.0, "top_k": 50}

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


def our_grid(bench):
    """Returns the samples of the default grid, and the time from the command's start to its report."""
    program, store, study = bench.build("./cmd/troposcope", False), bench.folder / "generate.db", bench.folder / "generate.toml"
    study.write_text('concepts = ["Time"]\ncultures = ["U.S."]\n' if bench.quick else 'kind = "grid"\n')

    def troposcope(*arguments):
        return subprocess.run([program, *arguments], capture_output=True, check=True).stdout

    troposcope("run", study, "--plain", "--samples", "1", "--db", bench.folder / "download.db")
    _, seconds = timed(lambda: [troposcope(*command, "--db", store) for command in (["run", study, "--plain"], ["report"])])
    return json.loads(troposcope("report", "--table", "samples", "--format", "json", "--db", store)), seconds


class TransformersGrid:
    """generate, with each prompt read once and its cache shared, and stopped at a sentence's end."""

    def __init__(self):
        from transformers import AutoModelForCausalLM, AutoTokenizer

        self.dtype = faster_type(3 * SAMPLES, 960)
        self.tokenizer = AutoTokenizer.from_pretrained(GENERATOR, padding_side="left")
        self.model, self.loading = timed(lambda: AutoModelForCausalLM.from_pretrained(GENERATOR, dtype=self.dtype))
        self.ends = [self.tokenizer.eos_token_id] + [i for text, i in self.tokenizer.get_vocab().items() if re.search("[.!?]", text)]

    def conversation(self, prompt, stem):
        return self.tokenizer.apply_chat_template([{"role": "user", "content": prompt}], tokenize=False, add_generation_prompt=True) + stem

    def lengths(self, replies):
        return list(map(len, self.tokenizer(replies).input_ids))

    def batch(self, conversations, longest):
        given = self.tokenizer(conversations, padding=True, return_tensors="pt")
        ids, mask = given.input_ids[:, :-1], given.attention_mask[:, :-1]
        cache = self.model.model(ids, attention_mask=mask, position_ids=(mask.cumsum(1) - 1).clamp(0)).past_key_values
        cache.batch_repeat_interleave(SAMPLES)
        given = {key: value.repeat_interleave(SAMPLES, 0) for key, value in given.items()}
        written = self.model.generate(**given, cache=cache, eos_token_id=self.ends, max_new_tokens=longest, **SAMPLING)
        return self.tokenizer.batch_decode(written[:, 1 + ids.shape[1] :], skip_special_tokens=True)

    def run(self, conversations, cells, longest=LONGEST):
        """Returns the tokens written and the seconds taken, with so many cells in a batch."""
        import torch

        torch.manual_seed(1)
        with torch.inference_mode():
            batches, seconds = timed(lambda: [self.batch(conversations[i : i + cells], longest) for i in range(0, len(conversations), cells)])
        return sum(self.lengths(list(itertools.chain(*batches)))), seconds

    def best_cells(self, conversations, lengths):
        """A larger batch computes a row faster, but keeps all its rows until its longest reply ends."""

        def seconds(cells):
            one, nine = (self.run(conversations[:cells], cells, longest)[1] for longest in (1, 9))
            return sum(one + (nine - one) / 8 * max(lengths[i : i + cells * SAMPLES]) for i in range(0, len(lengths), cells * SAMPLES))

        self.run(conversations[:1], 1, 2)
        return min((cells for cells in (1, 2, 3, 6) if len(conversations) % cells == 0), key=seconds)


def generation_rows(bench):
    samples, our_seconds = our_grid(bench)
    peer, stem = TransformersGrid(), lambda sample: sample["concept"] + " is like"
    lengths = peer.lengths([sample["reply"].removeprefix(stem(sample)) for sample in samples])
    conversations = list(dict.fromkeys(peer.conversation(sample["prompt"], stem(sample)) for sample in samples))
    our_tokens, cells = sum(lengths), peer.best_cells(conversations, lengths)
    tokens, seconds = peer.run(conversations, cells)
    seconds += peer.loading
    note = (f"{our_tokens / our_seconds:.0f} tokens/s against {tokens / seconds:.0f}; the peer's time is scaled to our {our_tokens:,} tokens, "
            "and only ours includes embedding, storing and the report")
    name = f"transformers, {str(peer.dtype).removeprefix('torch.')}, batches of {cells * SAMPLES}"
    yield Row(f"The {len(samples)}-sample grid", name, seconds * our_tokens / tokens, our_seconds, 2, note)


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
