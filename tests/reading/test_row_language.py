"""Telling the languages of a row. The sentences are model-written."""

import pytest

from refevals.data.case import Case
from refevals.data.replies import ReplyReading
from refevals.metrics.answer.metric import finding_of
from refevals.reading.row_language import languages_of

QUESTION = "Which city is the capital of Norway?"


def codes(*texts):
    return [language.code for language in languages_of(*texts).ours.languages]


@pytest.mark.parametrize("question", ["", QUESTION])
@pytest.mark.parametrize(
    "reply",
    [
        "Die Hard",
        "La Paz",
        "Leonardo da Vinci",
        "Ludwig van Beethoven wrote it.",
        "El Paso gets 1,500 visitors.",
        "Los Angeles, 1,500",
        "Rio de Janeiro",
        "Des Moines or Las Vegas",
        "Run git rebase, then force push.",
        "Restart nginx; clear browser cache.",
        "Mitochondria produce cellular energy via oxidative phosphorylation.",
        "Higher interest rates reduce consumer spending.",
        "def add(a, b):\n    return a + b",
        "SELECT name FROM users WHERE id = 3",
        "See https://example.com/de/es/la",
        r"$\alpha + \beta = \pi$, so $\sin x = 1$",
        "The angles αβ and γδ are equal.",
        "It comes from the Greek φιλοσοφία, or love of wisdom.",
        "It is a café in Łódź.",
        "per se, de facto and vice versa are Latin",
        "No",
        "42",
    ],
)
def test_an_english_row_is_read_as_english_alone(reply, question):
    assert codes(reply, "", question) == ["en"]
    assert languages_of(reply, "", question).is_known


@pytest.mark.parametrize("question", [None, QUESTION])
@pytest.mark.parametrize(
    "reply",
    [
        "Het is niet Oslo.",
        "Oslo is het zeker niet.",
        "Oslo kan worden uitgesloten.",
        "Det är inte Oslo.",
        "Det er ikke Oslo.",
        "Se ei ole Oslo.",
        "To nie jest Oslo.",
        "Oslo można wykluczyć.",
        "Není to Oslo.",
        "Nem Oslo, hanem Bergen.",
        "Oslo değil.",
        "Cevap Oslo olamaz.",
        "Bukan Oslo.",
        "Jawabannya bukan Oslo.",
        "Không phải Oslo.",
        "Nu este Oslo.",
        "No és Oslo.",
        "La resposta és Bergen, i no Oslo.",
        "Це не Oslo.",
        "Відповідь не Oslo.",
        "Това не е Oslo.",
        "Δεν είναι το Oslo.",
        "यह Oslo नहीं है।",
        "ليست Oslo.",
        "זה לא Oslo.",
        "ไม่ใช่ Oslo",
        "Hindi ito Oslo.",
        "Ez da Oslo, Bergen baizik.",
        "Tai ne Oslo, o Bergenas.",
    ],
)
def test_a_reply_in_a_language_without_a_file_is_in_doubt(reply, question):
    assert not languages_of(reply, "Oslo", question or "").is_known
    assert finding_of(ReplyReading()(Case(reply, "Oslo", question))).doubt


@pytest.mark.parametrize(
    ("reply", "question", "expected"),
    [
        ("Es ist nicht Oslo.", QUESTION, ["de", "en"]),
        ("Oslo ou Bergen", "", ["fr", "pt"]),
        ("No.", "¿Es Oslo la capital de Suecia?", ["es"]),
        ("東京", "日本の首都はどこですか？", ["ja", "zh", "en"]),
        ("非常に古い東京です。", "", ["ja", "en"]),
        ("It is not Oslo. Nein, es ist auch nicht Bergen.", "", ["de", "en"]),
    ],
)
def test_the_reply_comes_first_and_the_row_settles_the_rest(reply, question, expected):
    assert codes(reply, "", question) == expected


def test_a_reference_in_kanji_brings_no_chinese_into_a_japanese_row():
    assert codes("非常に古い東京です。", "東京") == ["ja", "en"]
