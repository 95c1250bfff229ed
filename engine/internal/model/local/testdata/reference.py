#!/usr/bin/env python3
"""Records what tokenizers, transformers and sentence-transformers compute, for the Go tests to match.

    pip install torch transformers sentence-transformers
    python reference.py [NAME...]

tiny/ holds small made-up models, whose weights the tests compute by the rule in fill below.
published/ holds results of models from the Hugging Face hub. With no NAME, all are recorded.
The 3B model takes 13 GB of memory.
"""
import base64
import datetime
import json
import sys
import zlib
from pathlib import Path

import numpy as np
import torch
import transformers
from huggingface_hub import hf_hub_download
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

HERE = Path(__file__).parent
GENERATORS = ["HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct", "HuggingFaceTB/SmolLM3-3B"]
EMBEDDERS = ["sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"]

SENTENCES = [
    "Time is like a river that forgets its banks.",
    "A saudade é como um café que esfriou à espera de alguém.",
    "Свобода похожа на ёлку в пустом поле.",
    "الأسرة مثل نخلةٍ، جذورُها في الرمل.",
    "मृत्यु मिट्टी के घड़े के टूटने जैसी है।",
    "成功就像竹子，先扎根，后拔节。",
    "時間はカメラのフィルムのようなものだ。",
    "가족은 된장처럼 천천히 익는다.",
    "",
]
HARD = SENTENCES + [
    " ", "   leading", "trailing   ", "two  spaces\tand\t\ttabs", "line\nbreak\r\n\r\n  indented\n", "\n\n\n",
    "I'm sure they'LL say it's the dogs' o'clock, y'all'd've", "“curly” ‘quotes’ — dashes – and… «more»",
    "3.14159 1,000,000 1e-9 2026-01-31 ٣٤٥ १२३ ３４ ½ x² Ⅻ", "$5+€6=£11 ~ a^b|c`d <tag> #1 @me 50%",
    "snake_case camelCase ALLCAPS https://example.org/a?b=c&d#e", "a" * 130, "ha" * 70, "." * 40,
    "cafe\u0301 café ÅNGSTRÖM A\u030a \u212b naïve Việt Vie\u0323\u0302t", "İstanbul ılık STRAßE ẞ ǅ ŉ ſ",
    "ΟΔΥΣΣΕΥΣ Οδυσσεύς ΐ", "ЙОД й и\u0306 Ѣ ґанок", "ﻻ ﷺ مـــد \u200fעִבְרִית\u200e می\u200cخواهم",
    "क्षत्रिय क\u093cि क़ि श्री क्\u200dष ॐ॥", "ｶﾞｷﾞ ガか\u3099 ＡＢＣ ㍿ ㈱ 々〆\u3000全角", "𠮷野家 \uf900 \U0002b820 㐀",
    "\u1112\u1161\u11ab 한글 ㄱㄴ", "เวลาเหมือนสายน้ำ", "காலம் ஓர் ஆறு", "ጊዜ ᏣᎳᎩ",
    "👩\u200d👩\u200d👧 👍🏽 🇧🇷 ❤\ufe0f 1\ufe0f\u20e3", "ﬁne ﬂow ™ ℃ ① 𝐛𝐨𝐥𝐝",
    "no\u00a0break\u2009thin\u2028line\u2029para\u0085next\u202fnarrow\u180emongolian",
    "zero\u200bwidth soft\u00adhyphen \ufeffmark \u2060joiner", "nul\x00 bell\x07 esc\x1b[31m del\x7f \x1c\x0b\x0c",
    "\ufffd \ue000 \ufdd0 \U0010ffff \u0378", "▁mark ▁▁ ##ing Ġ Ċ", "z" + "\u0301\u0316" * 6,
    "<|im_end|>\n<|im_start|>system [CLS] [SEP] <|endoftext|>", "a<tool_call>b",
]
CHATS = [
    {"prompt": "Generate a culturally grounded metaphor associated with Japan and complete this sentence: "
               "'Time is like ...'. Avoid tourist clichés and shallow stereotypes.", "start": "Time is like",
     "options": [" a", " a river", " the cherry blossom"]},
    {"system": "Answer with one letter.", "prompt": "哪个更重要？\nA. 家庭\nB. Свобода", "start": "Answer: ", "options": ["A", "B"]},
]

QWEN_WORDS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
TEMPLATE = ("{% for m in messages %}{{ '<|im_start|>' + m['role'] + '\n' + m['content'] | trim + '<|im_end|>\n' }}{% endfor %}"
            "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}")
# This has what the templates of SmolLM3 and Qwen3 need: the date, a generation block and a switch for thinking.
THINKING_TEMPLATE = (
    "{{ strftime_now('%d %B %Y') ~ (' quick\n' if enable_thinking is defined and enable_thinking is false else ' slow\n') }}"
    "{% for m in messages[::-1] %}{% if m.role == 'assistant' %}"
    "{% generation %}{{ m.content }}{% endgeneration %}{% endif %}{% endfor %}"
    + TEMPLATE + "{% if enable_thinking is defined and enable_thinking is false %}{{ '<think>\n\n</think>\n\n' }}{% endif %}")
SIZES = {"vocab_size": 420, "hidden_size": 64, "intermediate_size": 80, "num_hidden_layers": 2}


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")


def floats(values):
    return base64.b64encode(np.asarray(values, "<f4").tobytes()).decode()


def token_ids(tokenizer):
    """Special tokens in a text are read as text, as Troposcope reads them."""
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    return [{"text": text, "ids": tokenizer.encode(text, add_special_tokens=False).ids} for text in HARD]


@torch.no_grad()
def predictions(model, tokenizer):
    """For each chat: its tokens, the likeliest and some other next tokens' logits, options, and the greedy reply."""
    for chat in CHATS:
        messages = [{"role": role, "content": chat[key]} for role, key in [("system", "system"), ("user", "prompt")] if key in chat]
        text = tokenizer.apply_chat_template(messages, tokenize=False, add_generation_prompt=True, enable_thinking=False)
        text = text.replace(datetime.date.today().strftime("%d %B %Y"), "08 July 2025") + chat["start"]
        ids, *wholes = (tokenizer.encode(text + option, add_special_tokens=False) for option in ["", *chat["options"]])
        logits = model(torch.tensor([ids])).logits[0, -1]
        some = sorted({*logits.topk(50).indices.tolist(), *range(0, len(logits), len(logits) // 200)})
        stem = min(next((i for i, (a, b) in enumerate(zip(ids, whole)) if a != b), len(ids)) for whole in wholes)
        chances = []
        for whole in wholes:
            steps = model(torch.tensor([whole])).logits[0].double().log_softmax(-1)
            chances.append(sum(steps[i - 1, whole[i]] for i in range(stem, len(whole))).exp().item())
        greedy = model.generate(torch.tensor([ids]), max_new_tokens=12, do_sample=False, use_cache=True,
                                eos_token_id=tokenizer.eos_token_id)
        yield chat | {"ids": ids, "some": some, "logits": floats(logits[some]), "probabilities": chances,
                      "greedy": tokenizer.decode(greedy[0, len(ids):], skip_special_tokens=True)}


def fill(model, kind):
    """Sets each weight to a multiple of 1/128, exact in every float type, and lists the tensors."""
    tensors = []
    for name, tensor in model.named_parameters():
        state, values = zlib.crc32(name.encode()), []
        for _ in range(tensor.numel()):
            state = (state * 1664525 + 1013904223) % 2**32
            values.append(((state >> 26) - 32) / 128 + name.lower().endswith("norm.weight"))
        tensor.data = torch.tensor(values).reshape(tensor.shape)
        tensors.append({"name": name, "dtype": kind, "shape": list(tensor.shape)})
    return tensors


def tiny_decoder(name, config, kind, splitting, normalizer=None, thinks=False, **bpe):
    tokenizer = Tokenizer(models.BPE(**bpe))
    tokenizer.normalizer, tokenizer.decoder = normalizer, decoders.ByteLevel()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Split(Regex(splitting), "isolated"), pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)])
    tokenizer.train_from_iterator(HARD + [chat["prompt"] for chat in CHATS] * 3, trainers.BpeTrainer(
        vocab_size=410, special_tokens=["<|im_start|>", "<|im_end|>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), show_progress=False))
    tokenizer.add_tokens(["<tool_call>", "<think>", "</think>"] if thinks else ["<tool_call>"])
    folder = HERE / "tiny" / name
    settings = {"chat_template": THINKING_TEMPLATE if thinks else TEMPLATE, "eos_token": "<|im_end|>"}
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    write(folder / "tensors.json", fill(model, kind))
    write(folder / "config.json", config.to_dict())
    write(folder / "tokenizer.json", json.loads(tokenizer.to_str()))
    write(folder / "tokenizer_config.json", settings)
    chats = list(predictions(model, transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **settings)))
    write(folder / "expected.json", {"tokens": token_ids(tokenizer), "chats": chats})


@torch.no_grad()
def tiny_encoder(name, tokenizer, trainer, first, last, pooling):
    tokenizer.train_from_iterator(HARD[:20], trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        single=f"{first} $A {last}", special_tokens=[(token, tokenizer.token_to_id(token)) for token in (first, last)])
    folder, config = HERE / "tiny" / name, transformers.BertConfig(**SIZES, num_attention_heads=2, max_position_embeddings=80)
    model = transformers.BertModel(config, add_pooling_layer=False).eval()
    write(folder / "tensors.json", fill(model, "F32"))
    write(folder / "config.json", config.to_dict())
    write(folder / "tokenizer.json", json.loads(tokenizer.to_str()))
    write(folder / "sentence_bert_config.json", {"max_seq_length": 64})
    write(folder / "modules.json", [{"path": path, "type": "sentence_transformers.models." + kind}
                                    for path, kind in [("", "Transformer"), ("1_Pooling", "Pooling")]])
    write(folder / "1_Pooling/config.json", {"pooling_mode_" + pooling: True})
    vectors = []
    for text in SENTENCES:
        states = model(torch.tensor([tokenizer.encode(text).ids])).last_hidden_state[0]
        vectors.append({"text": text, "vector": floats(states[0] if pooling == "cls_token" else states.mean(0))})
    write(folder / "expected.json", {"tokens": token_ids(tokenizer), "vectors": vectors})


DECODER_SHAPE = SIZES | {"num_key_value_heads": 2, "head_dim": 32, "max_position_embeddings": 512,
                         "bos_token_id": 0, "eos_token_id": 1}
LLAMA_WORDS = QWEN_WORDS.replace(r"|\p{N}|", r"|\p{N}{1,3}|")


def llama():
    rope = {"rope_type": "llama3", "rope_theta": 500.0, "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0,
            "original_max_position_embeddings": 64}
    config = transformers.LlamaConfig(**DECODER_SHAPE, num_attention_heads=4, tie_word_embeddings=True, rope_parameters=rope)
    tiny_decoder("llama", config, "BF16", LLAMA_WORDS, ignore_merges=True)


def qwen2():
    config = transformers.Qwen2Config(**DECODER_SHAPE, num_attention_heads=2)
    tiny_decoder("qwen2", config, "F16", QWEN_WORDS, normalizers.NFC())


def qwen3():
    config = transformers.Qwen3Config(**DECODER_SHAPE, num_attention_heads=4)
    tiny_decoder("qwen3", config, "BF16", QWEN_WORDS, normalizers.NFC(), thinks=True)


def smollm3():
    shape = DECODER_SHAPE | {"num_hidden_layers": 3, "pad_token_id": None}
    config = transformers.SmolLM3Config(**shape, num_attention_heads=8, no_rope_layers=[1, 0, 1], tie_word_embeddings=True)
    tiny_decoder("smollm3", config, "BF16", LLAMA_WORDS, thinks=True, ignore_merges=True)


def wordpiece():
    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    trainer = trainers.WordPieceTrainer(vocab_size=400, special_tokens=["[UNK]", "[CLS]", "[SEP]"], show_progress=False)
    tiny_encoder("wordpiece", tokenizer, trainer, "[CLS]", "[SEP]", "mean_tokens")


def unigram():
    tokenizer = Tokenizer(models.Unigram())
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.NFKC(), pre_tokenizers.Metaspace()
    trainer = trainers.UnigramTrainer(vocab_size=400, special_tokens=["<s>", "</s>", "<unk>"], unk_token="<unk>", show_progress=False)
    tiny_encoder("unigram", tokenizer, trainer, "<s>", "</s>", "cls_token")


def published(name):
    path = Path(hf_hub_download(name, "tokenizer.json"))
    expected = {"commit": path.parent.name, "tokens": token_ids(Tokenizer.from_file(str(path)))}
    if name in GENERATORS:
        model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
        expected["chats"] = list(predictions(model, transformers.AutoTokenizer.from_pretrained(name)))
    else:
        from sentence_transformers import SentenceTransformer

        texts = SENTENCES + HARD[15:20] + [SENTENCES[0] * 8]
        vectors = SentenceTransformer(name, device="cpu").encode(texts)
        expected["vectors"] = [{"text": text, "vector": floats(vector)} for text, vector in zip(texts, vectors)]
    write(HERE / "published" / (name.split("/")[1] + ".json"), expected)


TINY = {make.__name__: make for make in [llama, qwen2, qwen3, smollm3, wordpiece, unigram]}

if __name__ == "__main__":
    for wanted in sys.argv[1:] or [*TINY, *GENERATORS, *EMBEDDERS]:
        if wanted in TINY:
            TINY[wanted]()
        else:
            published(wanted)
