"""Differences in writing that make no difference to the ear."""

import unicodedata

import regex

# Letters with two spellings, and apostrophes that are typed in several ways.
_RESPELT = {
    **dict.fromkeys("’‘ʼ´`′׳", "'"),
    **{"œ": "oe", "ĳ": "ij", "ё": "е", "ș": "ş", "ț": "ţ"},
    **{"ی": "ي", "ک": "ك", "\u066b": ".", "\u066c": ",", "\u066a": "%"},
}
_RESPELLING = str.maketrans(_RESPELT)
# Marks inside a word that writers may leave out: joiners and other invisible characters, Armenian's
# marks of intonation, Arabic's stretching, the vowel points of Arabic and Hebrew, and a stress mark
# in Cyrillic.
_OPTIONAL = (
    r"[\p{Default_Ignorable_Code_Point}\u055a-\u055c\u055e\u055f\u0640\u064b-\u0652\u0670"
    r"[\u0591-\u05c7&&\p{Mn}]]"
)
_OPTIONAL_MARK = regex.compile(rf"{_OPTIONAL}|\u0301(?<=\p{{Cyrillic}}.)|\u0307(?<=i.)", regex.V1)
# The shapes that Arabic and Hebrew letters take in print, and the digits of all scripts.
_OTHER_FORM = r"[\ufb1d-\ufdff\ufe70-\ufefc[\d--0-9]]"
_OTHER_FORMS = regex.compile(_OTHER_FORM, regex.V1)
# Marks that part words, as in "fifty-eight" and "and/or", and pictures. Those that are read aloud
# stay: % & @ # and the like. The stops, quotes and brackets of sentences are not dealt with here.
_SILENT = (
    r"[[\p{Pd}\p{Pc}\p{Po}\p{Extended_Pictographic}\p{Emoji_Modifier}♩-♬|~]"
    r"--[\p{Terminal_Punctuation}\p{Quotation_Mark}%‰‱&@#§\u066a]]"
)
# Such a mark, but not the sign in "-5", nor the stroke or the star in "1/2" and "2*3".
_SILENT_MARK = regex.compile(rf"{_SILENT}(?!(?<=(?<![\w\p{{Pd}}%])-|\d[/*])\.?\d)", regex.V1)
_EN_DASH_AS_SIGN = regex.compile(r"–(?<![\w%]\s?–)(?=\d)")
# Digits in groups that can be nothing else: "1,500", "1.500.000" and "1 000", but not "1.500".
_GROUPED = regex.compile(
    r"(?<![\d.,])[1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3}){2,}|(?=(?: \d{3}){0,3} 0\d\d\b)(?: \d{3})+)"
    r"(?!\d)"
)
# The capital of ı is I in Turkish and Azeri. These letters show such a text, unless they are only
# in a name: "hızlı", "Işık" and "AÇIK DEĞİL" do, but not "Erdoğan" or "İzmir".
_DOTLESS_TEXT = regex.compile(r"\b(?:ı|[I\p{Ll}]\p{Ll}{0,20}[ığ])|\p{Lu}[İĞ]|İ\p{Lu}|IŞ")
_CAPITAL_IN_A_WORD = regex.compile(r"I(?:(?=\p{L})|(?<=\p{L}I))")

CHANGED = (
    rf"[{_OPTIONAL}{_OTHER_FORM}{_SILENT}{''.join(_RESPELT)}\dığşւ\p{{Changes_When_Casefolded}}"
    r"--[’]]"
)
"""Lower-case text with none of these is left as it is, but for the shape of its apostrophes."""


def with_dotless_i(text: str) -> str:
    """Do this before the case is lowered."""
    if text.isascii() or "I" not in text or not _DOTLESS_TEXT.search(text):
        return text
    return _CAPITAL_IN_A_WORD.sub("ı", text)


def as_heard(text: str) -> str:
    """One spelling for all that sound the same, for a text in NFC."""
    text = text.casefold()
    if not text.isascii():
        text = _OTHER_FORMS.sub(_plain_form, text)
        # Armenian's և is spelt եւ or եվ when it is written apart.
        text = _OPTIONAL_MARK.sub("", text).translate(_RESPELLING).replace("եւ", "եվ")
        text = _EN_DASH_AS_SIGN.sub("-", text)
    return _GROUPED.sub(_digits, _SILENT_MARK.sub(" ", text.replace("`", "'")))


def _plain_form(found: "regex.Match[str]") -> str:
    digit = unicodedata.decimal(found[0], None)
    return unicodedata.normalize("NFKC", found[0]) if digit is None else str(digit)


def _digits(found: "regex.Match[str]") -> str:
    return "".join(filter(str.isdigit, found[0]))
