from hypothesis import strategies as st

import refevals

LEXICAL = [
    *["exact_match", "contains_match", "numeric_match", "levenshtein_distance", "length_ratio"],
    *["bleu", "chrf", "rouge_1", "rouge_2", "rouge_l", "rouge_lsum", "token_f1"],
    *["word_error_rate", "character_error_rate"],
]

# Random characters rarely match, so most pieces come from a small set that tokenizers trip on.
_PIECES = [
    *["the", "The", "cat", "cats", "running", "runs", "a", "b", "é", "e\u0301", "İ", "ß", "😀"],
    *["仓", "库", "货", "𠮷", "あ", "ไ", "ม่", "한", "。", "，", "！", "“", "—", "１", "…"],
    *[" ", " ", " ", " ", "\n", "\t", "\u00a0", "\u3000", "\x1f", "\x85", "\u2028", "\ud800"],
    *["1", "2", "3.5", ".", ".", ",", "-", "'", "$", "(", "!", "&amp;", "<skipped>", "-\n"],
]
texts = st.lists(st.one_of(*[st.sampled_from(_PIECES)] * 5, st.text(max_size=3)), max_size=25).map(
    "".join
)
reference_lists = st.lists(texts, min_size=1, max_size=3)


def lexical_suite():
    return refevals.MetricSuite([getattr(refevals, name) for name in LEXICAL])


def score(evaluator, output, reference):
    return evaluator(outputs=output, reference_outputs=reference)["score"]
