"""Rewriting LaTeX, Markdown and Unicode forms as the plain text in which numbers are sought."""

import re
import unicodedata
from collections.abc import Callable

from refevals.kinds.quantity import cldr
from refevals.reading.clean import plain_characters
from refevals.reading.lexicon import Lexicon
from refevals.text.markdown import without_citations
from refevals.text.normalize import fold_width

Rule = tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]

_SYMBOLS = {
    **{"times": "×", "cdot": "·", "div": "÷", "pm": "±", "mp": "±", "sqrt": "√", "pi": "π"},
    **{"circ": "°", "degree": "°", "approx": "≈", "sim": "~", "mu": "μ", "quad": " ", "qquad": " "},
    **{"le": "≤", "leq": "≤", "leqslant": "≤", "ge": "≥", "geq": "≥", "geqslant": "≥"},
    **{"AA": "Å", "Omega": "Ω"},
    **dict.fromkeys(["left", "right", "displaystyle", "rm", "bf"], ""),
}
_RAISED = str.maketrans("0123456789n", "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿ")
_LATEX_SPACE = r"\\[,;:! ]|\\thinspace ?"
_GROUP = r"\{((?:[^{}]|\{[^{}]{0,99}\}){0,199})\}"


def _fraction(match: re.Match[str]) -> str:
    top, bottom = (part.strip() for part in match.groups() if part is not None)
    # A lone number, π or root needs no brackets.
    top, bottom = (
        part if re.fullmatch(r"-?[\d.,]*π?(?:√[{]?[\d.]+[}]?)?", part) else f"({part})"
        for part in (top, bottom)
    )
    follows_digit = match.string[match.start() - 1 : match.start()].isdigit()
    if bottom.startswith("-") and not top.startswith("-"):
        top, bottom = f"-{top}", bottom[1:]
    if not re.fullmatch(r"[\d.,]+|\(.*\)|π|√.*", bottom):
        bottom = f"({bottom})"
    return f"{' ' if follows_digit else ''}{top}/{bottom}"


def _repeating(match: re.Match[str]) -> str:
    whole, fixed, cycle = match.groups()
    top = int(whole + fixed + cycle) - int(whole + fixed)
    return f"{top}/{'9' * len(cycle)}{'0' * len(fixed)}"


def _superscript(match: re.Match[str]) -> str:
    return f"^({fold_width(unicodedata.normalize('NFKC', match[0]))})"


def _vulgar_fraction(match: re.Match[str]) -> str:
    return (match[1] and f"{match[1]} ") + unicodedata.normalize("NFKC", match[2]).replace("⁄", "/")


DIGIT_GROUPS: Rule = (  # 31,\!400, 31{,}400, 31\,400 and 31'400, or with a narrow space
    re.compile(
        rf"(?<=\d)(?:,\\! ?|\{{,\}}|{_LATEX_SPACE}|['_\u00a0\u2009\u202f]|~(?=0))(?=\d{{3}}(?!\d))"
    ),
    ",",
)
SPACED_DIGITS: Rule = (  # 12 000 and 120 000 are numbers, but 100 200 may be two.
    re.compile(r"\d(?<![\d.,^_/]\d)(?:\d?|\d\d(?= 0))(?: \d{3}(?![\d/])){1,9}"),
    lambda match: match[0].replace(" ", ","),
)
REPEATING: Rule = (  # 0.1\overline{6}
    re.compile(r"(?<!\d)(\d{1,30})\.(\d{0,30})\\(?:overline|bar|dot) ?\{(\d{1,30})\}"),
    _repeating,
)
SUPERSCRIPT: Rule = (re.compile("[⁻⁺]?[⁰¹²³⁴-⁹ⁿ]{1,99}(?!√)"), _superscript)  # 10⁻³
VULGAR_FRACTION: Rule = (re.compile(r"(\d?)([¼-¾⅐-⅞])"), _vulgar_fraction)  # 2½
# Accounts write a loss in brackets: "$(500) million" and "(2.5)%", but not the formula "$(5)^2$".
_ACCOUNTED: Rule = (
    re.compile(r"(?:([$€£]) ?)?\((\d[\d,.]{0,30})\)(?(1)(?![$(^]| ?[-+*/=\\] ?\S*[$\d])|(?=%))"),
    r"-\1\2",
)

_LATEX_RULES: list[Rule] = [
    DIGIT_GROUPS,
    REPEATING,
    (re.compile(r"\\(?:text[a-z]{0,6}|math[a-z]{2}|mbox|boxed) ?\{([^{}]{0,199})\}"), r"\1"),
    (re.compile(rf"{_LATEX_SPACE}|\\[()\[\]]|~(?=[a-zA-Z\\])"), " "),
    (re.compile(r"\\(?=[%$])"), ""),
    (re.compile(rf"\\({'|'.join(_SYMBOLS)})(?![a-zA-Z])"), lambda match: _SYMBOLS[match[1]]),
    (re.compile(r"√ ?\[([\dn]{1,3})\]"), lambda match: f"{match[1].translate(_RAISED)}√"),  # √[3]
    (re.compile(r"\^ ?(?:°|\{ ?° ?\}) ?"), "°"),  # 45^{\circ}
    (re.compile(r"^( *-) (?=\\|√)"), r"\1"),  # In "- \frac{1}{2}" the dash is no bullet.
    # \frac{1}{2} or \frac12. The second pass takes a fraction inside another.
    *[(re.compile(rf"\\[dtc]?frac ?(?:{_GROUP}|(\d)) ?(?:{_GROUP}|(\d))"), _fraction)] * 2,
]
_UNICODE_RULES: list[Rule] = [
    DIGIT_GROUPS,
    SUPERSCRIPT,
    VULGAR_FRACTION,
    (re.compile("⁄"), "/"),
    (re.compile("∛"), "³√"),
    (re.compile("∜"), "⁴√"),
    (re.compile("∓"), "±"),
]
# Each rule with a text that must be there for it to apply, since looking for that is cheap.
_RULES: list[tuple[str, Rule]] = [
    ("://", (re.compile(r"(?:\[\d{1,3}\]:? )?\bhttps?://[!-~]+"), "")),  # With its source's number
    ("<<", (re.compile(r"<<[^<>]{1,99}>>"), "")),  # GSM8K's notes for a calculator: <<2*3=6>>
    ("<sup>", (re.compile(r"<sup>(\[[^<]{1,20}\])</sup>"), r"\1")),
    ("<sup>", (re.compile(r"<sup>([^<]{1,20})</sup>"), r"^(\1)")),
    ("**", (re.compile(r"(?<=[\d)])( ?)\*\*\1(?=-?[\d(])"), "^")),  # 2**3
    ("*", (re.compile(r"\*\*+|(?<![\w)])\*(?=\S)|(?<=\S)\*(?![\w(√])"), "")),  # Emphasis
    ("`", (re.compile("`"), "")),
    ("(", _ACCOUNTED),
    # The marks of a formula in "$5$", but not the dollars of "$5 and $6".
    ("$", (re.compile(r"(?<!\\)\$\$?([^$]{1,999})(?<!\\)\$\$?(?![\d.]?\d)"), r"\1")),
    *((clue, DIGIT_GROUPS) for clue in ("{,}", "_", "~", "'")),
]
_LAST_RULES: list[tuple[str, Rule]] = [
    ("{", (re.compile(r"(?<=[\^√_])\{([^{}]{0,99})\}"), r"(\1)")),  # 2^{10}
    ("sqrt", (re.compile(r"(?<![a-z])sqrt"), "√")),
    ("+", (re.compile(r"\+/?-(?= ?\d)"), "±")),
    ("  ", (re.compile("  +"), " ")),
    ("- ", (re.compile(r"(?:(?<=[=(≈] )|(?<=[=(≈]))- (?=\d)"), "-")),  # x = - 5
    (" ", SPACED_DIGITS),
]
# The citations "(Smith, 2019)" and "(Li et al., 2019)".
_AUTHOR_AND_YEAR = re.compile(r"\(([A-Z][a-z]+)(?: et al\.| \S{1,3} [A-Z][a-z]+)?, \d{4}\)")
# What is left of "1932 [3]" and "1932.^[3]", which is a citation wherever it follows a number.
_CITED_NUMBER = re.compile(r"(?<=\d)(\.?)[ ^]?(?:\[\d{1,3}\]){1,9}")

_APART = r"(?<![\d.,])(?<!\d[.,])(?:%s)(?![.,]?\d)"
# 1.234,56 has a decimal comma in any language, and so have "9,99 €" and "6,3 km".
_PLAIN_COMMA = r"[1-9]\d{0,2}(?:\.\d{3})+,\d+|\d+,\d\d?(?= ?(?:[%€₽°]|[kcm]?[mgl]\b))"
_MAY_BE_A_DECIMAL_COMMA = re.compile(r",(?:\d\d?(?!\d)|(?<=\.\d{3},))")  # This only saves time.
_COMMA_NUMBERS = {
    False: re.compile(_APART % _PLAIN_COMMA),
    True: re.compile(_APART % r"[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?|\d+(?:,|\{,\})\d+"),
}
_MARKS_SWAPPED = str.maketrans(".,", ",.", "{}")
# What any of the rules needs. Most prose has none of it.
_NOTATION = re.compile(r"[\\\[(<*`$_~{+=]|\d[ ,'.]\d|://|sqrt|  ")
_ARABIC_MARKS = str.maketrans("٫٬٪", ".,%")


def rewrite(text: str, rules: list[Rule]) -> str:
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text


def plain_notation(text: str, lexicon: Lexicon, decimal_comma: bool) -> str:
    """The text with its numbers written in one way, with a decimal point."""
    if not text.isascii():
        text = plain_characters(text).translate(_ARABIC_MARKS)
    if text.isascii() and not _NOTATION.search(text):
        return text
    if decimal_comma or _MAY_BE_A_DECIMAL_COMMA.search(text):
        text = _COMMA_NUMBERS[decimal_comma].sub(lambda n: n[0].translate(_MARKS_SWAPPED), text)
    if not text.isascii():
        text = rewrite(text, _UNICODE_RULES)
    text = _rewrite_where_needed(without_citations(text, ()), _RULES)
    if "\\" in text:
        text = rewrite(text, _LATEX_RULES)
    if "[" in text:
        text = _CITED_NUMBER.sub(r"\1", text)
    if "(" in text:
        months = cldr.months(lexicon)
        text = _AUTHOR_AND_YEAR.sub(lambda cited: cited[0] * (cited[1].lower() in months), text)
    return _rewrite_where_needed(text, _LAST_RULES)


def _rewrite_where_needed(text: str, rules: list[tuple[str, Rule]]) -> str:
    for clue, (pattern, replacement) in rules:
        if clue in text:
            text = pattern.sub(replacement, text)
    return text
