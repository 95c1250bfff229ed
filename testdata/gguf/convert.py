"""Convert a small model from the Hugging Face hub to GGUF, for the test and the comparison with llama.cpp.

    python convert.py HuggingFaceTB/SmolLM2-135M-Instruct chat.gguf
    python convert.py sentence-transformers/all-MiniLM-L6-v2 embed.gguf

The weights are widened to float32. With --bf16 after the file, matrices are stored as bfloat16.
It needs gguf, numpy and huggingface_hub, and knows just SmolLM2, SmolLM3 and BERT.
"""

import json
import struct
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download


def read_json(repo, name):
    return json.loads(Path(hf_hub_download(repo, name)).read_text(encoding="utf-8"))


def weights(repo, config):
    files = ["model.safetensors"]
    if config["model_type"] == "smollm3":
        files = sorted(set(read_json(repo, "model.safetensors.index.json")["weight_map"].values()))
    for file in files:
        yield from tensors(hf_hub_download(repo, file))


def tensors(path):
    """Yield each floating-point tensor of a safetensors file, as float32."""
    data = np.memmap(path, mode="r")
    (length,) = struct.unpack("<Q", data[:8])
    for name, entry in json.loads(bytes(data[8 : 8 + length])).items():
        if entry.get("dtype") not in ("F32", "BF16"):
            continue
        start, end = (8 + length + offset for offset in entry["data_offsets"])
        raw = np.array(data[start:end])
        if entry["dtype"] == "BF16":
            raw = raw.view("<u2").astype("<u4") << 16
        yield name, raw.view("<f4").reshape(entry["shape"])


def vocabulary(tokenizer):
    """Return the tokens in order of id, and whether each is a control token."""
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(ids, key=ids.get)
    return tokens, [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]


def interleave(matrix, heads):
    """Reorder each head's rows: llama.cpp rotates neighbours, where transformers rotates halves."""
    return matrix.reshape(heads, 2, -1, matrix.shape[1]).swapaxes(1, 2).reshape(matrix.shape)


def describe_llama(writer, repo, config):
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    tokenizer = read_json(repo, "tokenizer.json")
    tokens, kinds = vocabulary(tokenizer)
    writer.add_tokenizer_model("gpt2")
    third = config["model_type"] == "smollm3"
    writer.add_tokenizer_pre("smaug-bpe" if third else "smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    if third:
        writer.add_chat_template(Path(hf_hub_download(repo, "chat_template.jinja")).read_text(encoding="utf-8"))
    else:
        writer.add_chat_template(read_json(repo, "tokenizer_config.json")["chat_template"])


def describe_bert(writer, repo, config):
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.MEAN)
    tokens, kinds = vocabulary(read_json(repo, "tokenizer.json"))
    # WordPiece marks the pieces that continue a word, and llama.cpp those that start one.
    spelt = [
        token if kind == gguf.TokenType.CONTROL else token[2:] if token.startswith("##") else "\u2581" + token
        for token, kind in zip(tokens, kinds)
    ]
    writer.add_tokenizer_model("bert")
    writer.add_token_list(spelt)
    writer.add_token_types(kinds)
    writer.add_bos_token_id(tokens.index("[CLS]"))
    writer.add_eos_token_id(tokens.index("[SEP]"))
    writer.add_sep_token_id(tokens.index("[SEP]"))
    writer.add_unk_token_id(tokens.index("[UNK]"))
    writer.add_token_type_count(config["type_vocab_size"])


FAMILIES = {
    "llama": (gguf.MODEL_ARCH.LLAMA, describe_llama),
    "smollm3": (gguf.MODEL_ARCH.SMOLLM3, describe_llama),
    "bert": (gguf.MODEL_ARCH.BERT, describe_bert),
}


def convert(repo, path, halves):
    config = read_json(repo, "config.json")
    architecture, describe = FAMILIES[config["model_type"]]
    writer = gguf.GGUFWriter(path, config["model_type"])
    writer.add_name(repo)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    describe(writer, repo, config)

    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for name, tensor in weights(repo, config):
        if name.startswith("pooler."):
            continue
        if name.endswith("q_proj.weight"):
            tensor = interleave(tensor, config["num_attention_heads"])
        if name.endswith("k_proj.weight"):
            tensor = interleave(tensor, config["num_key_value_heads"])
        kind = gguf.GGMLQuantizationType.BF16 if halves and tensor.ndim == 2 else None
        if kind:
            tensor = np.ascontiguousarray(tensor.view("<u2")[:, 1::2])
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), tensor, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[3:] not in ([], ["--bf16"]):
        sys.exit(__doc__)
    convert(*sys.argv[1:3], halves=len(sys.argv) > 3)
