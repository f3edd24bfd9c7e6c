"""A stand-in for OpenAI's and Azure's embeddings and chat, which can be made to misbehave."""

import hashlib
import json
import time

import numpy as np

from tests.support.server import Server


def vector_of(text, width=8):
    seed = int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "big")
    return np.random.default_rng(seed).normal(size=width)


def cosine(first, second):
    first, second = (vector_of(v) if isinstance(v, str) else v for v in (first, second))
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def error_reply(status, message, kind="error"):
    return status, {"error": {"message": message, "type": kind}}


def failure(*error):
    return lambda _: error_reply(*error)


def for_a_while(seconds, *reply):
    """A refusal of everything, from the first request on."""
    times = []

    def refusal(request):
        times.append(time.monotonic())
        return reply if times[-1] < times[0] + seconds else None

    return refusal


class EmbeddingServer(Server):
    def __init__(self):
        super().__init__()
        self.faults = []
        """Each spoils one reply in turn: it takes the items, and gives others or a whole reply."""
        self.refusal = lambda request: None
        """Gives a whole reply for each request that is to be refused, the judge's too."""
        self.latency = 0
        self.width = 8
        self.longest_text = self.largest_batch = float("inf")
        self.active = self.most_active = 0

    @property
    def texts(self):
        return [text for request in self.requests for text in request.body["input"]]

    def reply(self, request):
        with self.lock:
            self.active += 1
            self.most_active = max(self.most_active, self.active)
        self.closing.wait(self.latency)
        with self.lock:
            self.active -= 1
        if refusal := self.refusal(request):
            return refusal
        if request.path.endswith("/chat/completions"):
            return self._judge(request.body)
        texts = request.body["input"]
        if len(texts) > self.largest_batch:
            return 413, {"error": f"batch size {len(texts)} > maximum allowed batch size"}
        if not all(texts):
            return 400, {"error": {"message": "input cannot be an empty string"}}
        if max(map(len, texts)) > self.longest_text:
            return 400, {"error": {"message": "This model's maximum context length is 8192 tokens"}}
        width = request.body.get("dimensions", self.width)
        items = [
            {"object": "embedding", "index": at, "embedding": vector_of(str(text), width).tolist()}
            for at, text in enumerate(texts)
        ]
        spoilt = self.faults.pop(0)(items) if self.faults else items
        return spoilt if isinstance(spoilt, tuple) else (200, {"object": "list", "data": spoilt})

    def _judge(self, body):
        """Passes an output unless the prompt holds the word WRONG."""
        verdict = {"reasoning": "Checked.", "score": "WRONG" not in json.dumps(body["messages"])}
        message = {"role": "assistant", "content": json.dumps(verdict)}
        return 200, {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}
