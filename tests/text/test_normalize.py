import random
import unicodedata
from concurrent.futures import ProcessPoolExecutor

import pytest

import refevals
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


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Fifty-eight well‑known COVID-19 cases", "fifty eight well known covid 19 cases"),
        ("Il partit--personne – rien - ici.", "il partit personne rien ici"),
        ("- pages 3–5, and/or 7-9", "pages 3 5 and or 7 9"),
        ("STRASSE GROẞ", "Straße groß"),
        ("İzmir İSTANBUL", "izmir istanbul"),
        ("IŞIK", "ışık"),
        ("Irmak çok hızlı", "ırmak çok hızlı"),
        ("It is Erdoğan I met In İzmir", "it is erdoğan i met in izmir"),
        ("Երևան և", "ԵՐԵՎԱՆ եւ"),
        ("Ինչպե՞ս ես։ Վա՜յ, արի՛", "ինչպես ես վայ արի"),
        ("ΟΔΟΣ ﬁne cœur", "οδοσ fine coeur"),
        ("كَتَبَ الـولد ٣ ﻻ؟", "كتب الولد 3 لا"),
        ("שָׁלוֹם בית־ספר", "שלום בית ספר"),
        ("می\u200cخواهم", "میخواهم"),
        ("Ещё за́мок", "еще замок"),
        ("don’t donʼt don´t don`t", "dont don't dont dont"),
        ("♪ la_la ♪ * yes 👍🏽", "la la yes"),
        ("1,500 or 10\u202f000 or 1.000.000, –5", "1500 or 10000 or 1000000 -5"),
    ],
)
def test_a_transcript_forgives_what_cannot_be_heard(one, other, either_path):
    evaluator = refevals.create_word_error_rate_evaluator(normalize="transcript")
    report = refevals.MetricSuite([evaluator]).evaluate([one, other], [other, one])
    assert report.scores == {"word_error_rate": 0}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *[("-5", "5"), ("1.5", "15"), ("1,5", "15"), ("1/2", "1 2"), ("50%", "50"), ("$5", "5")],
        *[("kır", "kir"), ("schon", "schön"), ("año", "ano"), ("काम", "कम"), ("мой", "мои")],
        *[("ไม่", "ไม"), ("か", "が"), ("100-200", "100200"), ("C#", "C"), ("the cat", "cat")],
    ],
)
def test_a_transcript_keeps_what_can_be_heard(one, other):
    assert NORMALIZERS["transcript"](one) != NORMALIZERS["transcript"](other)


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


WITH_THE_OPTION = [
    *["exact_match", "contains_match", "levenshtein_distance", "token_f1", "bleu", "chrf"],
    *["word_error_rate", "character_error_rate"],
]


def without_vowels(text):
    if "!" in text:
        raise ValueError("too loud")
    return text.translate(dict.fromkeys(map(ord, "aeiou")))


@pytest.mark.parametrize("name", WITH_THE_OPTION)
def test_a_function_normalises_both_sides_and_fails_only_its_row(name, either_path):
    create = getattr(refevals, f"create_{name}_evaluator")
    suite = refevals.MetricSuite([create(normalize=without_vowels)])
    report = suite.evaluate(["the cat sat", "no!", "a Big dog"], ["tho cut sit", "no", "a bag dig"])
    alone = create(normalize="none")(outputs=" Bg dg", reference_outputs=" bg dg")["score"]
    assert [row.scores.get(name) for row in report.rows] == ["error" not in name, None, alone]
    assert "too loud" in report.rows[1].errors[name]


def test_a_function_must_give_text():
    with pytest.raises(refevals.InputError, match="must return a string, not list"):
        refevals.create_bleu_evaluator(normalize=str.split)(outputs="a", reference_outputs="a")


def test_a_function_runs_on_an_executor_and_is_signed():
    def report(normalize, executor=None):
        suite = refevals.MetricSuite([refevals.create_chrf_evaluator(normalize=normalize)])
        return suite.evaluate(["cat", "dog"], ["cut", "fog"], executor=executor)

    def light(text):
        return text

    with ProcessPoolExecutor(1) as pool:
        assert report(without_vowels, pool) == report(without_vowels)
    for one, other in (str.lower, str.upper), (light, "light"):
        with pytest.raises(refevals.InputError, match="normalize"):
            refevals.compare(report(one), report(other))
