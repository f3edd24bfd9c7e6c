"""Whatever can change a judge's verdicts changes its fingerprint, and little else does."""

import os
import subprocess
import sys
from functools import cache

import pytest

from refevals.scoring.fingerprint import fingerprint

SOURCE = """
import functools, logging, re, threading
import argparse, numpy as np, pandas as pd, sacrebleu
from langchain_core.prompts import ChatPromptTemplate
from langchain_openai import ChatOpenAI
from langsmith import traceable
from refevals import create_bleu_evaluator

API_KEY = "first-key"
RUBRIC = {"steps": ["be fair"], "labels": {"yes", "no"}}
PATTERN, WEIGHTS, LOCK = re.compile("abc"), np.ones(3), threading.Lock()
model = ChatOpenAI(model="small", temperature=0.25, api_key=API_KEY, timeout=30, base_url="http://127.0.0.1:9")
chain = ChatPromptTemplate.from_template("Grade {x}") | model
bleu = create_bleu_evaluator(max_order=4), sacrebleu.CHRF(word_order=1).sentence_score
OPTIONS = argparse.Namespace(nested={"tries": 333}), pd.DataFrame({"points": [444]})

def helper(text, limit=10):
    return [PATTERN.match(word) for word in text] and text in {"a", "b", "c"}

class Grader:
    cutoff = 0.75
    def __init__(self):
        self._style = "strict"
    @property
    def bonus(self):
        return 111
    def grade(self, text):
        logging.info(text)
        return chain.invoke(text), helper(text), RUBRIC, WEIGHTS, LOCK, API_KEY, bleu, OPTIONS

def make(grader, scale):
    @traceable
    def judge(outputs, mode):
        return grader.grade(outputs) * scale
    return functools.partial(judge, mode="fast")

judge = make(Grader(), scale=222)
"""


@cache
def of(source):
    names = {"__name__": "a_users_script"}
    exec(source, names)
    return fingerprint(names["judge"]).digest


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("be fair", "be kind"),
        ('"no"', '"maybe"'),
        ("abc", "abd"),
        ("ones", "zeros"),
        ("small", "large"),
        ("0.25", "0.5"),
        ("Grade {x}", "Mark {x}"),
        ("max_order=4", "max_order=2"),
        ("limit=10", "limit=11"),
        ("] and", "] or"),
        ("0.75", "0.8"),
        ("strict", "lax"),
        ("111", "112"),
        ("222", "223"),
        ("fast", "slow"),
        ("333", "334"),
        ("444", "445"),
        ("word_order=1", "word_order=2"),
    ],
)
def test_a_change_is_seen(old, new):
    assert of(SOURCE.replace(old, new)) != of(SOURCE)


@pytest.mark.parametrize(
    ("old", "new"),
    [("first-key", "other-key"), ("timeout=30", "timeout=60"), ("\n\n", "\n\n# Moved.\n")],
)
def test_a_harmless_change_is_not(old, new):
    assert of(SOURCE.replace(old, new)) == of(SOURCE)


def test_another_process_finds_the_same():
    program = f"from {__name__} import *; print(of(SOURCE))"
    options = {"env": os.environ | {"PYTHONHASHSEED": "1"}, "text": True}
    assert subprocess.check_output([sys.executable, "-c", program], **options).strip() == of(SOURCE)
