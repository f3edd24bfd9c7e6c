"""No source file outside languages/ looks for a word of any language."""

import ast
import re
from dataclasses import asdict

import pytest

from refevals.languages import all_languages
from refevals.text.phrases import phrases
from tests.support.data import ROOT

SOURCE = ROOT / "src" / "refevals"
# These quote the messages of servers and libraries, the names of keys, or the grammar of SQL.
QUOTING = "running/", "models/", "kinds/query/", "cli/arguments.py", "data/secret_attributes.py"
# Terms of LaTeX, JSON, Python, HTML, citations and chat formats, which some language has as words.
NOTATION = {
    *("al", "et", "in", "per", "last", "sin", "ne", "le", "of", "hr", "ms", "right", "del", "com"),
    *("true", "false", "class", "version", "all", "call", "doc", "return", "to", "id", "code"),
    *("answer", "final", "choice", "label", "it", "em"),
}
# Escapes, the names of groups, character classes and comments in a pattern are no words.
NO_WORDS = re.compile(
    r"\\[pPN]\{[^}]*\}|\\+[A-Za-z]+|\(\?P?[<(]\w+[>)]|\(\?[a-z-]+[:)]|%\(\w+\)s|\[[^\]]*\]|\s# .*"
)
IS_A_PATTERN = re.compile(r"\(\?[:=!<P]|\\[bsSwWd]|\w\|\w")
WORD = re.compile(r"[^\W\d_]{2,}")
SEARCHES = {"startswith", "endswith", "partition", "rpartition", "split", "find", "count"}
# Two letters that are neither Latin nor Greek, and are no range of a character class.
OTHER_SCRIPT = re.compile(r"(?<!-)[А-яぁ-ヿ\u3400-\u9fff가-힣]{2,}(?!-)")


def cue_words():
    lists = [
        listed
        for language in all_languages()
        for listed in (*asdict(language.cues).values(), language.replies.yes, language.replies.no)
    ]
    return {word for word in phrases(",".join(lists)) if word.isalpha()} - NOTATION


def words_looked_for(code, cues):
    """In regular expressions and in searches of a string. Messages and docstrings are neither."""
    tree = ast.parse(code)
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    searched = {
        id(each)
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in SEARCHES
        for argument in node.args
        for each in ast.walk(argument)
    }
    for node in ast.walk(tree):
        is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
        if is_text and id(node) not in docstrings:
            text = NO_WORDS.sub(" ", node.value)
            yield from OTHER_SCRIPT.findall(text)
            if IS_A_PATTERN.search(node.value) or id(node) in searched:
                yield from cues.intersection(WORD.findall(text))


@pytest.mark.parametrize(
    "code", [r're.compile(r"\b(?:not|never)\b")', 'text.startswith("nicht ")', 'DENIAL = "不是"']
)
def test_a_cue_in_code_is_noticed(code):
    assert [*words_looked_for(code, cue_words())]


def test_cue_words_stand_only_in_the_languages():
    cues = cue_words()
    found = {
        str(path.relative_to(SOURCE)): words
        for path in SOURCE.rglob("*.py")
        if not path.relative_to(SOURCE).as_posix().startswith(("languages/", *QUOTING))
        and (words := set(words_looked_for(path.read_text(encoding="utf-8"), cues)))
    }
    assert found == {}
