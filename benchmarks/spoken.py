"""normalize="spoken" beside whisper-normalizer, on WMT22's English references.

Each sentence is written as it would be read aloud: in capitals, without punctuation, with its
numbers in num2words' words. A normaliser should find no error in that, and should find one where a
number or a word was misheard.
"""

import random
import re
from statistics import fmean

from num2words import num2words
from whisper_normalizer.english import EnglishTextNormalizer

import refevals
from benchmarks.common import row, table
from tests.support.data import SYSTEMS, is_held_back, wmt

# "$1,200.50", "21st" or "5%", but not the digits of "5G" or "7:30".
NUMBER = re.compile(r"(?<![\w:.,])(\$?)(\d+(?:,\d{3})*(?:\.\d+)?)(st|nd|rd|th|%|)(?![\w:]|[.,]\d)")
# whisper-normalizer drops what is in brackets, on purpose.
BRACKET = re.compile(r"[(\[<]")


def number_aloud(found):
    dollar, digits, ending = found.groups()
    is_year = not dollar and not ending and re.fullmatch(r"(19|20)\d\d", digits)
    kind = "year" if is_year else "ordinal" if ending.isalpha() else "cardinal"
    words = num2words(int(digits) if is_year else digits.replace(",", ""), to=kind)
    return words + " dollars" * bool(dollar) + " percent" * (ending == "%")


def aloud(text):
    text = NUMBER.sub(number_aloud, text).upper()
    return " ".join(re.sub(r"[-–—“”\"]|[.,;:!?](?!\w)", " ", text).split())


def with_another_number(text):
    def changed(found):
        digits = found[2]
        return found[1] + digits[:-1] + str((int(digits[-1]) + 1) % 10) + found[3]

    return NUMBER.sub(changed, text, count=1)


def without_a_word(text, chance):
    words = text.split()
    del words[chance.randrange(len(words))]
    return " ".join(words)


def report(normalize, outputs, references):
    evaluator = refevals.create_word_error_rate_evaluator(normalize=normalize)
    return refevals.MetricSuite([evaluator]).evaluate(outputs, references)


def share_with_errors(normalize, outputs, references):
    rows = report(normalize, outputs, references).rows
    return f"{fmean(each.scores['word_error_rate'] > 0 for each in rows):.1%}"


def main(written):
    chance = random.Random(0)
    written = [text for text in written if not BRACKET.search(text)]
    numeric = [text for text in written if NUMBER.search(text)]
    others = [text for text in written if not NUMBER.search(text)]
    trials = {
        f"false errors, {len(numeric)} sentences with numbers": (map(aloud, numeric), numeric),
        f"false errors, {len(others)} others": (map(aloud, others), others),
        "a misheard number is found": (map(aloud, map(with_another_number, numeric)), numeric),
        "a missing word is found": ((without_a_word(aloud(t), chance) for t in written), written),
    }
    normalizers = "transcript", "spoken", EnglishTextNormalizer()
    table("share of sentences", '"transcript"', '"spoken"', "whisper-normalizer")
    for name, (outputs, references) in trials.items():
        texts = list(outputs), references
        row(name, *(share_with_errors(each, *texts) for each in normalizers))

    texts = wmt("zh-en", SYSTEMS[0]), wmt("zh-en", "A")
    rates = (report(each, *texts).corpus_scores["word_error_rate"] for each in normalizers)
    row(f"word error rate of {SYSTEMS[0]}'s translations", *map("{:.1%}".format, rates))


if __name__ == "__main__":
    # whisper-normalizer knows only the straight apostrophe, which would hide all else.
    main([text.replace("’", "'") for text in wmt("zh-en", "A") if is_held_back(text)])
