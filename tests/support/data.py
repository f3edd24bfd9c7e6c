"""Public data sets, which are not in the repository. docs/contributing.md has their sources."""

import csv
import gzip
import json
import os
import zlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
DATA = Path(os.environ.get("REFEVALS_DATA") or ROOT.parent / "shared" / "data")
SYSTEMS = ["DLUT", "JDExploreAcademy", "Lan-Bridge", "Online-B", "Online-G", "Online-W"]
MINILM = "huggingface:sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "huggingface:sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="REFEVALS_DATA has no public data")


def lines(path):
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def wmt(pair, name):
    """`name` is a system, or the reference "A" or "B"."""
    kind = "hyp" if name in SYSTEMS else "ref"
    return lines(DATA / "wmt22" / pair / f"{kind}.{name}.{pair[-2:]}")


def published_wmt():
    """Scores from 0 to 1, by pair, system and metric."""
    rows = csv.DictReader(lines(DATA / "wmt22" / "published-scores.tsv"), delimiter="\t")
    return {(r["pair"], r["system"], r["metric"]): float(r["score"]) / 100 for r in rows}


def stsb(language):
    first, second, ratings = zip(
        *csv.reader(lines(DATA / "stsb" / f"stsb-{language}-dev.csv")), strict=True
    )
    return first, second, list(map(float, ratings))


def nq301():
    """Predictions, references, questions and the annotators' labels."""
    rows = list(map(json.loads, lines(DATA / "nq301" / "answers.jsonl")))
    keys = "prediction", "references", "question", "human_correct"
    return [[row[key] for row in rows] for key in keys]


def labelled_answers(name):
    """Rows with question, references, prediction, correct and group."""
    with gzip.open(DATA / "answers" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        return list(map(json.loads, file))


def cases(name):
    """Small inputs with the right score, from tests/fixtures."""
    return list(map(json.loads, lines(FIXTURES / f"{name}.jsonl")))


def is_held_back(group):
    """A third of each labelled set, by question. No rule is written while looking at these rows."""
    return zlib.crc32(str(group).encode()) % 3 == 0
