"""Opt-in: any OpenAI-compatible server that serves all-MiniLM-L6-v2. See docs/contributing.md."""

import os
import re

import pytest

import refevals
from tests.support.data import MINILM

URL = os.environ.get("REFEVALS_SERVER_URL")
pytestmark = [pytest.mark.models, pytest.mark.skipif(not URL, reason="needs REFEVALS_SERVER_URL")]

LONG = " ".join(f"Parcel {n} left the depot on day {n % 28 + 1}." for n in range(300))
OUTPUTS = ["The train left late.", "Café naïve", "", LONG, "Paris"]
REFERENCES = ["The train was delayed.", "A simple coffee", "nothing", "Parcels were sent.", "Paris"]


def suite(**options):
    served = refevals.create_embedding_similarity_evaluator(
        model=f"openai:{os.environ.get('REFEVALS_SERVER_MODEL', 'minilm')}",
        base_url=URL,
        api_key=os.environ.get("REFEVALS_SERVER_KEY"),
        **options,
    )
    local = refevals.create_embedding_similarity_evaluator(model=MINILM, **options)
    return refevals.MetricSuite().register("served", served).register("local", local)


async def test_the_server_agrees_with_the_local_model():
    # With one limit, both split the long text at the same places.
    both = suite(max_characters=500), suite(max_characters=500)
    for report in (
        both[0].evaluate(OUTPUTS, REFERENCES),
        await both[1].aevaluate(OUTPUTS, REFERENCES),
    ):
        for row in report.rows:
            assert row.scores["served"] == pytest.approx(row.scores["local"], abs=1e-3)


def test_text_that_the_server_refuses_is_split_and_fails_nothing():
    report = suite().evaluate(OUTPUTS, REFERENCES)
    assert report.error_counts == {"served": 0, "local": 0}
    for row in report.rows[:3]:
        assert row.scores["served"] == pytest.approx(row.scores["local"], abs=1e-3)
    # The server's window may be wider than the local model's, so it is its own yardstick here.
    pieces = int(re.search(r"split into (\d+)", report.rows[3].comments["served"])[1])
    unrefused = suite(max_characters=len(LONG) * 3 // (2 * pieces)).evaluate(OUTPUTS, REFERENCES)
    assert report.scores["served"] == pytest.approx(unrefused.scores["served"], abs=1e-4)
