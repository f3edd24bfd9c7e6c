"""Finding the formula that a reply gives as its answer."""

import re
from decimal import Decimal

import regex

from refevals.kinds.formula.brackets import split
from refevals.kinds.formula.items import SEPARATOR, items_of
from refevals.kinds.formula.latex import TEXT, tidy, words_for
from refevals.kinds.formula.remarks import without_remarks
from refevals.kinds.formula.without_algebra import WITHOUT_ALGEBRA, is_time_or_measure
from refevals.kinds.formula.worker import TooHardError
from refevals.kinds.quantity.answer import final_quantity, quantities
from refevals.kinds.quantity.quantity import Quantity
from refevals.reading.lexicon import Lexicon
from refevals.reading.markers import last_marked
from refevals.text.phrases import UNSPACED

_LONGEST_FORMULA = 2_000
_LINES_TRIED = 20
_EMOJI = r"(?:\p{Emoji_Presentation}|\p{Extended_Pictographic}\ufe0f){1,9}"
# What stands around a formula and is no part of it.
_TRIMMING = regex.compile(
    rf"""
      <\|\w{{1,30}}\|> | </s> | <end_of_turn>          # a model's closing token
    | (?:\[\d{{1,3}}\]:?[ ])? https?://[!-~]+          # [1] https://example.org/a/12
    | ^ {_EMOJI} [ ] (?![-+*/=×÷][ ])                  # ✅ x = 2, but not 🍎 + 1
    | (?<![-+*/=×÷]) [ ] {_EMOJI} $
    | ^ >[ ] (?=[^\n=]{{1,99}}=)                       # the quotation "> x = 2", but not "> 2"
    """,
    regex.VERBOSE | regex.MULTILINE,
)
# A formula that runs over several lines: \[ ... \], $$ ... $$ or \begin{pmatrix} ... \end{pmatrix}.
_BLOCK = re.compile(r"\\\[.*?\\\]|\$\$.*?\$\$|\\begin\{(\w+)\}.*?\\end\{\1\}", re.DOTALL)
# A long word, or Chinese, either of which shows that a long text is not all one formula.
_PROSE = re.compile(rf"(?<![\\\w])[^\W\d]{{4,20}} [^\W\d]{{2}}|[{UNSPACED}]")
# A digit, a sign or a command.
_MATHS = re.compile(r"[\d+^=<>]|\\(?!text|land)[a-zA-Z]")
# A number without any algebra, such as "1,200.50" or "50\%", and perhaps a citation after it.
_BARE_NUMBER = re.compile(r"(?:-? ?\d+(?:[.,]\d+)* ?(?:\\%)?)?(?: ?\[\d+\])*")
# A last line that is only a number, as "26" or "A: 26" is, needs no tidying.
_NUMBER_ALONE = re.compile(r"(?:[A-Z]: )?(-?[0-9]{1,99}(?:\.[0-9]{1,99})?)")
# A number with a word or a citation, which the reader of quantities knows: "3 million", "1932 [3]".
_FOR_QUANTITIES = re.compile(rf"-?[\d.,]+(?: ?{TEXT}[\d.]*)+|.*\d \[\d+\]")
# Words, perhaps with a unit's exponent, or the end of a sentence.
_BETWEEN_FORMULAS = rf"{TEXT}(?:\^\{{?-?\d\}}?|!)?|[.?](?: |$)|(?<! ): "
_LOOSE_ENDS = re.compile(r"^(?:[ ,;:=]|\\land)+|(?:[ ,;:]|\\land)+$")
# $5M, which is not the formula $5M$.
_SCALED_DOLLARS = re.compile(r"\$\d{1,9}(?:\.\d{1,9})?(?:[KMB]|bn)\b(?![^$\n]{0,99}\$(?!\d))")
# The mark in "She sold 72!" is no factorial.
_EXCLAIMED = re.compile(r"[^\W\d]{2} \$?[\d,.]+!$")
# What follows the answer in "The answer is 5, reached when x = 1".
_CIRCUMSTANCE = re.compile(
    rf"\\text\{{(?:[^{{}}]* )?{words_for('circumstance')}\}}[^,]*[=<>][^,]*$"
)
# A clause that only sets the scene, as in "After 2 months, she has 72".
_SCENE = re.compile(rf"\\text\{{{words_for('scene')}", re.IGNORECASE)


def final_formula(text: str, *, as_list: bool = False, lexicon: Lexicon | None = None) -> str:
    """The marked answer, or else the whole text or its last formula, as tidy LaTeX.

    With `as_list`, each clause of the last sentence gives a formula: "the most is 5, the least 1".
    """
    if not text.isascii() or ">" in text or "://" in text:
        text = _TRIMMING.sub("", text)
    text = without_remarks(text.rstrip())
    if _EXCLAIMED.search(text[-40:]):
        text = text[:-1]
    start, end = text[:-_LONGEST_FORMULA], text[-_LONGEST_FORMULA:]
    text = start + _SCALED_DOLLARS.sub(lambda amount: _as_formula(*quantities(amount[0])), end)
    marked = last_marked(text)
    answer = without_remarks(marked.answer) if marked else text
    if alone := _NUMBER_ALONE.fullmatch(answer.rpartition("\n")[2]):
        return alone[1]
    lines = _last_lines(answer)
    if len(answer) <= _LONGEST_FORMULA and (whole := _whole_formula(lines)) is not None:
        return whole
    if marked and marked.opens_the_text:  # "Answer:" may only open the working.
        lines = _last_lines(text)
    for line in map(tidy, reversed(lines)):
        if marked and _MATHS.search(head := _CIRCUMSTANCE.sub("", line)):
            line = head
        if (
            as_list
            and len(formulas := _one_for_each_clause(line)) > 1
            and not _ends_in_a_date(line)
        ):
            return ", ".join(formulas)
        if formula := _last_formula(line):
            break
    else:
        formula = ""
    if _BARE_NUMBER.fullmatch(formula):
        quantity = final_quantity(text, lexicon)
        formula = _as_formula(quantity) if quantity else ""
    elif WITHOUT_ALGEBRA.fullmatch(formula):
        quantity = final_quantity(text, lexicon)
        formula = _as_formula(quantity) if quantity and is_time_or_measure(quantity) else formula
    return formula or tidy(answer[-_LONGEST_FORMULA:])


def reference_formula(text: str) -> str:
    """A reference that is one sentence may give several values. A longer one is working."""
    if _NUMBER_ALONE.fullmatch(text) and text[0].isdigit():
        return text
    return final_formula(text, as_list=not re.search(r"\n|[.。] ?[^\W\d]", text.strip()))


def _last_lines(text: str) -> list[str]:
    text = text.strip()
    tail = text[-_LONGEST_FORMULA:]
    if tail != text and "\n" not in tail and not _PROSE.search(tail):
        raise TooHardError(f"A formula of more than {_LONGEST_FORMULA:,} characters is not read.")
    tail = _BLOCK.sub(lambda block: block[0].replace("\n", " "), tail)
    return [line for line in tail.split("\n") if line.strip()][-_LINES_TRIED:]


def _whole_formula(lines: list[str]) -> str | None:
    """The lines as one formula, unless they are prose or working."""
    if len(lines) > 1:  # "x = 1" over "y = 2" is one answer, but "2x = 6" over "x = 3" is not.
        if not all("=" in line for line in lines):
            return None
        lines = [line.removeprefix("- ") for line in lines]
    formula = ", ".join(map(tidy, lines))
    items = items_of(formula)
    if len(lines) > 1 and len({item.label for item in items if item.label}) < len(items):
        return None
    has_words = any(len(split(item.value, _BETWEEN_FORMULAS)) > 1 for item in items)
    return None if has_words or _FOR_QUANTITIES.fullmatch(formula) else formula


def _ends_in_a_date(line: str) -> bool:
    """The comma in "March 15, 2024" parts no clauses."""
    quantity = final_quantity(line)
    return quantity is not None and is_time_or_measure(quantity)


def _one_for_each_clause(line: str) -> list[str]:
    sentence = split(line, r"[.?] ")[-1]
    clauses = [clause for clause in split(sentence, SEPARATOR) if _MATHS.search(clause)]
    if clauses and _SCENE.match(clauses[0]):
        del clauses[0]
    return list(filter(None, map(_last_formula, clauses)))


def _last_formula(line: str) -> str:
    """The last stretch of mathematics between the line's words."""
    # Brackets that hold words are an aside, as in "72 (in 2 months)".
    line = re.sub(rf"(?<=[\w}}] )\([^()]*{TEXT}[^()]*\)", "", line)
    for stretch in reversed(split(line, _BETWEEN_FORMULAS)):
        if _MATHS.search(stretch := _LOOSE_ENDS.sub("", stretch)):
            return stretch
    return ""


def _as_formula(quantity: Quantity) -> str:
    if quantity.kind != "number" or quantity.numerator is None:
        return tidy(quantity.written[:_LONGEST_FORMULA])
    sign, digits, exponent = quantity.numerator.as_tuple()
    number = (
        Decimal((sign, digits, int(exponent) + 2)) if quantity.is_percent else quantity.numerator
    )
    formula = f"{number:f}" if abs(int(exponent)) < 100 else f"{number:E}"
    if quantity.denominator != 1:
        formula += f"/{quantity.denominator}"
    if quantity.is_percent:
        return formula + r"\%"
    if quantity.unit and quantity.unit.written == "°":
        return formula + r"^\circ"
    return rf"{formula} \text{{{quantity.unit.written}}}" if quantity.unit else formula
