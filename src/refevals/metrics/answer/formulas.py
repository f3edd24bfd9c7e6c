"""References that are a formula. math_match's check decides, unless the reply is prose."""

import re

from refevals.kinds.formula.final import reference_formula
from refevals.kinds.formula.verdict import formula_said, formulas_equal
from refevals.kinds.formula.worker import TooHardError
from refevals.kinds.phrase.standing import Sought, Stand, standing
from refevals.kinds.phrase.wording import Wording
from refevals.metrics.answer.objections import OF_A_STAND
from refevals.metrics.answer.row import Row
from refevals.metrics.answer.rules import Finding, Rule
from refevals.reading.clean import plain_characters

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
# Each of those has one of these, which are much cheaper to look for.
_ANY_SIGN = re.compile(r"[\\\d^=<>≤≥√π∞∪±²³①-⑨+*/(\[{$-]")
# "Ctrl+C" and "Settings > Billing" have none of these.
_SURE_SIGN = re.compile(r"[\d\\=^≤≥√π]")
# Names and text that a formula may hold: \alpha, \text{ metres}.
_COMMAND = re.compile(r"\\(?:text|mathrm|mbox|begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+")
_NAME = re.compile(r"\\[A-Za-z]+")
# A word, or two characters of Chinese.
_WORD = re.compile(r"(?!sqrt)[A-Za-zÀ-ÿА-я]{4,}|[\u3040-\u9fff가-힣]{2}")
# What algebra may miss the sense of: words, a list, cases, "...", or a decimal that was rounded.
_OPEN_TO_READING = re.compile(r"\\(?:text|begin|[lc]?dots|sum|prod|int)|[,;…]|\.[\d.]")
_MOST_WORDS_IN_A_FORMULA = 2
_LONGEST_FORMULA = 1_000
# What only sets a formula's look: the $ and \( around it, and the * of a product.
_LOOK = re.compile(r"\\[()\[\]]|[$*{}]|\\(?=[A-Za-z])")
# What shows that a formula goes on: "x^2" is not in "x^2 + 1" or "3x^2".
_GOES_ON = r"[-+/^=<>_(]"


def is_formula(text: str) -> bool:
    if len(text) > _LONGEST_FORMULA or not (_ANY_SIGN.search(text) and _MATHEMATICS.search(text)):
        return False
    words = _words_in(text)
    return not words or (words <= _MOST_WORDS_IN_A_FORMULA and bool(_SURE_SIGN.search(text)))


def is_bare_formula(text: str) -> bool:
    return is_formula(text) and not _WORD.search(_NAME.sub("", text))


def is_prose(text: str) -> bool:
    return _words_in(text) > _MOST_WORDS_IN_A_FORMULA


def compare_formulas(row: Row, reference: str) -> Finding:
    answer = row.final[0]
    finding = Finding(Rule.OTHER_FORMULA, answer, reference, read=row.reply)
    has_signs = _SURE_SIGN.search(answer) or _MATHEMATICS.search(answer)
    if _words_in(answer) and not has_signs and "\\" not in reference:
        # This spares starting the algebra.
        return finding._replace(rule=Rule.REFUSAL if row.refuses else Rule.FORMULA_AMONG_WORDS)
    try:
        expected = reference_formula(reference)
        ours, said = formula_said(row.reply, expected, row.lexicon)
        finding = finding._replace(ours=ours or answer, span=said.span)
        if ours is None:
            return finding._replace(rule=Rule.HEDGED if said.commitment.hedged else Rule.DENIED)
        if formulas_equal(ours, expected):
            return finding._replace(rule=Rule.SAME_FORMULA)
        if said.text != row.reply:  # It turned to this formula from any other.
            return finding
    except TooHardError:
        finding = finding._replace(rule=Rule.HARD_FORMULA)
    if quoted := _quoted(row, reference):
        return quoted
    if is_prose(answer) or _words_in(reference):
        return finding._replace(rule=Rule.FORMULA_AMONG_WORDS)
    is_single = not _OPEN_TO_READING.search(f"{finding.ours} {reference}")
    is_unequal = finding.rule is Rule.OTHER_FORMULA and is_single and not _words_in(answer)
    return finding._replace(rule=Rule.OTHER_EXPRESSION) if is_unequal else finding


def _quoted(row: Row, reference: str) -> Finding | None:
    """As in "It is E = mc^2, of 1905". A working has many formulas on its way, so none counts."""
    answer = row.final[0]
    if not _words_in(answer) or answer.count("=") > reference.count("=") + 1:
        return None
    text, wanted = (plain_characters(_LOOK.sub("", each)) for each in (answer, reference))
    spaced = " ?".join(map(re.escape, "".join(wanted.split())))
    edge = rf"[a-z\d]|{_GOES_ON}"
    pattern = rf"(?i)(?<!{edge})(?<![-+/^] ){spaced}(?!{edge}| [-+/^] |\.\d)"
    spans = [each.span() for each in re.finditer(pattern, text)] if spaced else []
    if not spans:
        return None
    stand, span = standing(Wording(text, row.lexicon), spans, Sought(set(), row.question, False))
    rule = Rule.FORMULA_QUOTED if stand in (Stand.STANDS, Stand.AMONG_RIVALS) else OF_A_STAND[stand]
    return Finding(rule, text[slice(*span)], reference, span, text)


def _words_in(text: str) -> int:
    return len(_WORD.findall(_COMMAND.sub("", text[:_LONGEST_FORMULA])))
