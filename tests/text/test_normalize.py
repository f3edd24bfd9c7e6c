import random
import unicodedata

import pytest

from refevals.text.normalize import NORMALIZERS, answer, nfc, normalize_many

# Pieces that each of the rules has an eye on.
PIECES = [
    *["a ", "an ", "The ", "a", "the", "and", "or", "is", "cat", "u", "S", "1", "20", "٣", "é"],
    *" " * 8,
    *"\n\t\xa0\u3000\x1c..,,:!=—-'’‘“\"([)?…$%，．Ａ１（。圖书著ｶ한Яñ😀\ud800",
]
RARE_PIECES = [*"*_`#]<ΣİK\u0301\u0316ﾞ\u1161\u0f73\uf900\u2000\u037e￣", "**", "](/a)"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The U.S.A. isn't far!", "usa isnt far"),
        ("a or b", "a or b"),
        ("A", "a"),
        ("?!", "?!"),
        ("1,000.5 at 7:30, .5 != -3", "1,000.5 at 7:30 .5 != -3"),
        ("ＡＢＣ，１０²", "abc 10²"),
        ("北京 大学 2024 年。", "北京大学2024年"),
        ("他在圖書館裡看著頭髮", "他在图书馆里看着头发"),
        ("## The **Nile**", "nile"),
    ],
)
def test_answer(text, expected):
    assert answer(text) == expected


def test_a_transcript_keeps_its_articles():
    assert NORMALIZERS["transcript"]("A cat, **the** 貓; an owl.") == "a cat the猫an owl"


def test_nfc_is_pythons_on_long_runs_of_marks():
    rng = random.Random(0)
    marks = "\u0301\u0316\u0323\u0308\u0344\u0f73\u0f71\u093e\u034f\u05b0\u3099\u0bbe\u0bc6"
    for _ in range(300):
        runs = (
            rng.choice("aệか ") + "".join(rng.choices(marks, k=rng.randrange(90))) for _ in "ab"
        )
        text = "".join(runs)
        assert nfc(text) == unicodedata.normalize("NFC", text)


@pytest.mark.parametrize("name", ["nfc", "light", "answer", "transcript"])
def test_a_very_long_run_of_marks_is_put_in_order(name):
    # In quadratic time, this would take over a minute.
    normalized = NORMALIZERS[name]("x" + "\u0301\u0316" * 100_000)
    assert normalized == "x" + "\u0316" * 100_000 + "\u0301" * 100_000


@pytest.mark.parametrize("name", NORMALIZERS)
def test_many_texts_at_once_equal_each_by_itself(name):
    rng = random.Random(0)
    texts = ["".join(rng.choices(PIECES, k=rng.randrange(12))) for _ in range(500)]
    texts += ["".join(rng.choices(PIECES + RARE_PIECES, k=6)) for _ in range(500)]
    texts += ["a\0b"]
    assert normalize_many(texts, name) == list(map(NORMALIZERS[name], texts))
