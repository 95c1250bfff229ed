"""llama.cpp's server, given the requests that a Troposcope run made, and timed from its start to its end.

    pip install gguf huggingface_hub

--llama names llama.cpp's source folder. Build it there for this processor, and for --avx2 add
-DGGML_NATIVE=OFF -DGGML_AVX2=ON -DGGML_FMA=ON -DGGML_F16C=ON:

    cmake -B build && cmake --build build -t llama-server llama-quantize

The server writes as many tokens as Troposcope did, with no grammar and no search for a sentence's end. A prompt's samples
are one request, requests are sorted so that like prompts follow each other, and shared instructions are read once and copied to the other slots.
"""
import functools
import itertools
import json
import os
import socket
import subprocess
import sys
import time
import urllib.request
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from harness import REPOSITORY, finish, spend

ATTENTIONS = ("-kvu -fa on", "-kvu -fa off", "-no-kvu -fa on")


@dataclass(frozen=True)
class Request:
    system: str
    prompt: str
    start: str
    greedy: bool
    samples: int
    read: int
    written: int  # the mean over its samples
    record: str  # as the export has it


@dataclass(frozen=True)
class Setting:
    kind: str = "Q4_0"
    attention: str = ATTENTIONS[0]
    slots: int = 60

    def __str__(self):
        return f"llama.cpp's server, {self.kind}, {self.slots} slots, {self.attention}"


def requests_of(export, model):
    """Reads what an exported study asked of a model."""
    def records(name):
        return map(json.loads, (export / "records" / name).read_text(encoding="utf-8").splitlines())

    replies, requests = defaultdict(list), []
    for reply in records("replies.jsonl"):
        replies[reply["series"]].append(reply)
    for series in records("prompts.jsonl"):
        asked, own = series["request"], replies[series["series"]]
        if asked.get("model") == "local:" + model and own:
            settings, written = asked.get("settings", {}), sum(reply["output_tokens"] for reply in own)
            requests.append(Request(settings.get("system", ""), asked["prompt"], settings.get("start", ""),
                                    settings.get("temperature") == 0, len(own), own[0]["input_tokens"], round(written / len(own)), json.dumps(asked)))
    return sorted(requests, key=lambda request: (request.system, request.prompt))


def path(bench, *parts):
    if not bench.llama:
        raise RuntimeError("name llama.cpp's folder with --llama")
    return bench.llama.joinpath(*parts).resolve()


def gguf(bench, model, kind):
    whole, part = bench.folder / f"{model.split('/')[1]}.{kind}.gguf", bench.folder / "part.gguf"
    if not whole.exists():
        if kind == "BF16":
            spend([sys.executable, REPOSITORY / "testdata/gguf/convert.py", model, part, "--bf16"])
        else:
            spend([path(bench, "build/bin/llama-quantize"), gguf(bench, model, "BF16"), part, kind, bench.cores])
        part.rename(whole)
    return whole


class Client:
    def __init__(self, server, port):
        self.address, self.opener = f"http://127.0.0.1:{port}", urllib.request.build_opener(urllib.request.ProxyHandler({}))
        while not self.is_ready():
            if server.poll() is not None:
                raise RuntimeError("llama-server stopped: see llama.log")
            time.sleep(0.05)

    def is_ready(self):
        try:
            return self.opener.open(self.address + "/health").status == 200
        except OSError:
            return False

    def post(self, route, **body):
        request = urllib.request.Request(self.address + route, json.dumps(body).encode(), {"Content-Type": "application/json"})
        return json.load(self.opener.open(request))

    def text(self, request):
        messages = [{"role": role, "content": text} for role, text in [("system", request.system), ("user", request.prompt)] if text]
        rendered = self.post("/apply-template", messages=messages, chat_template_kwargs={"enable_thinking": False})
        return rendered["prompt"] + request.start

    def complete(self, text, samples, tokens, greedy, slot=-1):
        """Returns how many tokens the server computed."""
        sampling = {"temperature": 0, "top_k": 1} if greedy else {"top_k": 50}
        answers = self.post("/completion", prompt=text, n_cmpl=samples, n_predict=tokens, ignore_eos=True, id_slot=slot, **sampling)
        answers = answers if isinstance(answers, list) else [answers]
        return answers[0]["timings"]["prompt_n"] + sum(answer["tokens_predicted"] - 1 for answer in answers)

    def ask(self, requests, slots):
        """Asks requests that have the same instructions."""
        texts, computed = [self.text(request) for request in requests], 0
        at_once = min(len(texts), max(1, slots // max(request.samples for request in requests)))
        if len(texts) > 1:
            computed += self.complete(os.path.commonprefix(texts), 1, 1, True, slot=0)
            self.post("/slots/0?action=save", filename="prefix.bin")
            for slot in range(1, at_once):
                self.post(f"/slots/{slot}?action=restore", filename="prefix.bin")
        with ThreadPoolExecutor(at_once) as pool:
            return computed + sum(pool.map(lambda text, r: self.complete(text, r.samples, r.written, r.greedy), texts, requests))


def serve(bench, model, setting, requests):
    """Returns what the server spent, and how many tokens it computed."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    longest = max(request.read + request.written for request in requests) + 16
    command = [path(bench, "build/bin/llama-server"), "-m", gguf(bench, model, setting.kind), "--host", "127.0.0.1", "--port", port,
               "-t", bench.cores, "-np", setting.slots, "-c", setting.slots * longest, "--threads-http", setting.slots + 2,
               "--slot-save-path", bench.folder, "--cache-ram", 0,
               "--no-warmup", "--fit", "off", "--timeout", 7200, *setting.attention.split()]
    began = time.perf_counter()
    with open(bench.folder / "llama.log", "w") as log:
        server = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
    try:
        client = Client(server, port)
        families = itertools.groupby(requests, key=lambda request: request.system)
        computed = sum(client.ask(list(family), setting.slots) for _, family in families)
    finally:
        server.terminate()
    return finish(server, began), computed


def best_setting(bench, model, get_requests):
    """Tries the types, the kinds of attention and the numbers of slots in turn, on the first few tokens of some requests."""
    kept = bench.folder / "llama-setting.json"
    if kept.exists():
        return Setting(**json.loads(kept.read_text()))
    part = [replace(request, written=8) for request in get_requests()[:6]]

    @functools.cache
    def seconds(setting):
        spent = bench.seconds(serve(bench, model, setting, part)[0])
        print(f"({setting}: {spent:.1f} s)", file=sys.stderr, flush=True)
        return spent

    best = Setting()
    for key, values in {"kind": ("Q4_0", "Q8_0"), "attention": ATTENTIONS, "slots": (20, 60, 120)}.items():
        best = min((replace(best, **{key: value}) for value in values), key=seconds)
    kept.write_text(json.dumps(vars(best)))
    return best
