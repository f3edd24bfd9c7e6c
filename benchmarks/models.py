"""Embedding requests against OpenEvals, and BERTScore against the bert-score package."""

import asyncio
import os
from multiprocessing import get_context
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np

import refevals
from benchmarks.common import fresh_pairs, row, table, timed, verdict
from tests.support.data import MULTILINGUAL
from tests.support.embedding_server import EmbeddingServer

MODEL, LAYER = "google-bert/bert-base-multilingual-cased", 9


def serve(pipe):
    """In its own process, so that the server's work does not slow the client's."""
    with EmbeddingServer() as server:
        server.latency, server.width = 0.05, 1_536
        pipe.send(server.url)
        pipe.recv()
        pipe.send((len(server.requests), server.connections))


async def score_200_pairs(evaluator):
    outputs, references = fresh_pairs("zh-en", 200)
    limit = asyncio.Semaphore(16)

    async def score(output, reference):
        async with limit:
            await evaluator(outputs=output, reference_outputs=reference)

    await asyncio.gather(*map(score, outputs, references[:50] * 4))


def against_a_server(create):
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    server = context.Process(target=serve, args=[theirs], daemon=True)
    server.start()
    url = ours.recv()
    with patch.dict(os.environ, OPENAI_BASE_URL=url, OPENAI_API_BASE=url, OPENAI_API_KEY="test"):
        seconds, _ = timed(asyncio.run, score_200_pairs(create()))
    ours.send("stop")
    return seconds, *ours.recv()


def embeddings():
    from openevals.string.embedding_similarity import create_async_embedding_similarity_evaluator

    # tiktoken would download its vocabulary.
    encoding = SimpleNamespace(encode_ordinary=lambda text: list(text.encode()))
    with patch("tiktoken.encoding_for_model", return_value=encoding):
        theirs = against_a_server(create_async_embedding_similarity_evaluator)
    create = refevals.create_async_embedding_similarity_evaluator
    ours = sorted(against_a_server(create) for _ in range(3))[1]
    table("200 pairs", "s", "requests", "connections", "times as fast", "target")
    row("OpenEvals", f"{theirs[0]:.2f}", *theirs[1:], "", "")
    ratio = theirs[0] / ours[0]
    row("refevals", f"{ours[0]:.2f}", *ours[1:], f"{ratio:.1f}", verdict(ratio, least=7))


def bertscore():
    from bert_score import BERTScorer

    scorers = {"bert-score": BERTScorer(model_type=MODEL, num_layers=LAYER).score}
    for dtype in "float32", "bfloat16":
        scorers[dtype] = refevals.MetricSuite(
            [refevals.create_bertscore_evaluator(dtype=dtype)]
        ).evaluate
    seconds, gaps = {}, {name: [] for name in scorers}
    for rows in 8, 200:  # The first round loads the models.
        texts = fresh_pairs("zh-en", rows)
        for name, score in scorers.items():
            seconds[name], result = timed(score, *texts)
            if name == "bert-score":
                expected = result[2].numpy()
            else:
                gaps[name] += np.abs(result.to_pandas()["bertscore"] - expected).tolist()
    headers = "largest difference", "rows beyond 0.002", "times as fast", "target"
    table("BERTScore of 200 pairs", "s", *headers)
    row("bert-score", f"{(theirs := seconds['bert-score']):.1f}", "", "", "", "")
    for dtype, target in ("float32", 1.5), ("bfloat16", 3):
        ratio = theirs / (ours := seconds[dtype])
        beyond = f"{sum(gap > 0.002 for gap in gaps[dtype])} of {len(gaps[dtype])}"
        figures = f"{ours:.1f}", f"{max(gaps[dtype]):.2g}", beyond, f"{ratio:.1f}"
        row(f"refevals, {dtype}", *figures, verdict(ratio, least=target))


def local_models():
    embedding = refevals.create_embedding_similarity_evaluator(model=MULTILINGUAL)
    table("metric, on 200 pairs of sentences", "ms a pair")
    for evaluator in refevals.entailment, embedding:
        suite = refevals.MetricSuite([evaluator])
        suite.evaluate(*fresh_pairs("zh-en", 2))  # This loads the model.
        seconds, _ = timed(suite.evaluate, *fresh_pairs("zh-en", 200))
        row(f"`{evaluator.__name__}`", f"{seconds / 200 * 1e3:.0f}")


if __name__ == "__main__":
    embeddings()
    bertscore()
    local_models()
