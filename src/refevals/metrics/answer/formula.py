"""References that are a formula. math_match's check decides, unless the reply is prose."""

import re

from refevals.kinds.formula import TooHardError, final_formula, same_answer
from refevals.metrics.answer.rules import Finding, Rule
from refevals.text.wording import stance
from refevals.text.wording.terms import fold

_MATHEMATICS = re.compile(
    r"""
      \\[A-Za-z{] | [\^=<>≤≥√π∞∪±²³] | \d!               # \frac, x^2, a = b, 5!
    | \A \s* \d+ [ ]?:[ ]? [\d(/)]+ \s* \Z | [①-⑨]       # 2:1, ②③
    | [\w)] [ ]? [+*] [ ]? [\w(]                         # 2x + 1
    | \b\d*[a-z] [ ]? [-/] [ ]? \d*[a-z\d]\b | \b\d+ [ ]? [-/] [ ]? [a-z]\b  # n - 1, 1/x
    | [(\[{] [ ]? -?[\w./]+ [ ]? , .{1,60} [)\]}]        # (1, 2)
    | \$ [^$\d] [^$]* \$                                 # $n$
    | \A \s* -?\d\d?[abinxyz] \s* \Z                     # 2n
    """,
    re.VERBOSE,
)
# "Ctrl+C" and "Simon + Garfunkel" have none of these.
_SURE_SIGN = re.compile(r"[\d\\=^<>≤≥√π]")
# Names and text that a formula may hold: \alpha, \text{ metres}.
_COMMAND = re.compile(r"\\(?:text|mathrm|mbox|begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+")
_NAME = re.compile(r"\\[A-Za-z]+")
# A word, or two characters of Chinese.
_WORD = re.compile(r"(?!sqrt)[A-Za-z]{4,}|[\u4e00-\u9fff]{2}")
_MOST_WORDS_IN_A_FORMULA = 2
_LONGEST_FORMULA = 1_000
# What only sets a formula's look: the $ and \( around it, and the * of a product.
_LOOK = re.compile(r"\\[()\[\]]|[$*{}]|\\(?=[A-Za-z])")
# What shows that a formula goes on: "x^2" is not in "x^2 + 1" or "3x^2".
_GOES_ON = r"[-+/^=<>_(]"


def is_formula(text: str) -> bool:
    if len(text) > _LONGEST_FORMULA or not _MATHEMATICS.search(text):
        return False
    words = _words_in(text)
    return not words or (words <= _MOST_WORDS_IN_A_FORMULA and bool(_SURE_SIGN.search(text)))


def is_bare_formula(text: str) -> bool:
    return is_formula(text) and not _WORD.search(_NAME.sub("", text))


def is_prose(text: str) -> bool:
    return _words_in(text) > _MOST_WORDS_IN_A_FORMULA


def compare_formulas(reply: str, answer: str, reference: str) -> Finding:
    """`answer` is the part of the reply that is marked as its answer, or else all of it."""
    is_only_words = _words_in(answer) and not (
        _SURE_SIGN.search(answer) or _MATHEMATICS.search(answer)
    )
    if is_only_words and "\\" not in reference:
        return Finding(Rule.OTHER_FORMULA, answer, reference)  # This spares starting the algebra.
    try:
        ours = final_formula(reply)
        rule = Rule.SAME_FORMULA if same_answer(reply, reference) else Rule.OTHER_FORMULA
    except TooHardError:
        ours, rule = answer, Rule.HARD_FORMULA
    if rule.passes:
        return Finding(rule, ours, reference)
    if (quoted := _quoted(answer, reference)) is not None:
        return Finding(quoted, answer, reference)
    if is_prose(answer) or _words_in(reference):
        rule = Rule.FORMULA_AMONG_WORDS
    return Finding(rule, ours, reference)


def _quoted(answer: str, reference: str) -> Rule | None:
    """As in "It is E = mc^2, of 1905". A working has many formulas on its way, so none counts."""
    if not _words_in(answer) or answer.count("=") > reference.count("=") + 1:
        return None
    text, wanted = (fold(_LOOK.sub("", each)) for each in (answer, reference))
    spaced = " ?".join(map(re.escape, "".join(wanted.split())))
    edge = rf"[a-z\d]|{_GOES_ON}"
    pattern = rf"(?<!{edge})(?<![-+/^] ){spaced}(?!{edge}| [-+/^] |\.\d)"
    mention = re.search(pattern, text) if spaced else None
    if mention is None:
        return None
    if stance.denies(text, *mention.span(), question=""):
        return Rule.DENIED
    return Rule.HEDGED if stance.other_guess(text, *mention.span()) else Rule.FORMULA_QUOTED


def _words_in(text: str) -> int:
    return len(_WORD.findall(_COMMAND.sub("", text[:_LONGEST_FORMULA])))
