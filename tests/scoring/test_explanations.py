import pytest
from hypothesis import given

import refevals
from refevals.text.align import differences
from tests.support.strategies import LEXICAL, texts


@given(texts, texts)
def test_aligned_pieces_spell_both_texts(output, reference):
    pieces = differences(output, reference)
    assert "".join(piece[0] for piece in pieces) == output
    assert "".join(piece[1] for piece in pieces) == reference
    assert [ours == theirs for ours, theirs in pieces][:-1] == [
        ours != theirs for ours, theirs in pieces[1:]
    ]


@pytest.mark.parametrize(
    ("output", "reference", "edits"),
    [
        ("we met on Monday", "we met on Friday", "replace 'Monday' with 'Friday'"),
        ("货物明天发出", "货物今天发出", "replace '明' with '今'"),
        ("a  b", "a b", "replace '  ' with ' '"),
        ("x y z cat", "cat p q r", "delete 'x y z ', insert ' p q r'"),
    ],
)
def test_edits_are_listed_by_word(output, reference, edits):
    evaluator = refevals.create_levenshtein_distance_evaluator(explain=True)
    comment = evaluator(outputs=output, reference_outputs=reference)["comment"]
    assert comment == f"To reach the reference: {edits}."


def test_long_texts_are_aligned_from_their_first_difference():
    evaluator, shared = refevals.create_exact_match_evaluator(explain=True), "货物发出" * 100_000
    result = evaluator(outputs=f"{shared}早{shared}", reference_outputs=f"{shared}晚上{shared}")
    assert result["comment"].endswith("up to character 404,940: replace '早' with '晚上'.")


@given(texts, texts)
def test_explaining_changes_no_score(output, reference):
    values = {"outputs": output, "reference_outputs": reference}
    for name in LEXICAL:
        family, options = ("rouge", {"variant": name}) if "rouge" in name else (name, {})
        result = getattr(refevals, f"create_{family}_evaluator")(explain=True, **options)(**values)
        assert result["comment"], name
        assert result["score"] == getattr(refevals, name)(**values)["score"], name
