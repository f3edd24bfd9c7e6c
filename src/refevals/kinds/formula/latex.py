r"""One spelling for formulas, whether they come as LaTeX, Unicode or plain text.

A tidy formula has all its words inside \text{}, a semicolon for "or", and \land for "and".
"""

import re
import unicodedata

from refevals.kinds.formula.brackets import closing
from refevals.kinds.quantity.notation import DIGIT_GROUPS, REPEATING, SPACED_DIGITS, Rule, rewrite
from refevals.languages import all_languages, in_every_language
from refevals.text.normalize import fold_width
from refevals.text.phrases import any_of

FUNCTIONS = "(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|ln|lg|log|exp|min|max|gcd|lcm"
TEXT = r"\\text\{[^{}]*\}"


def words_for(meaning: str) -> str:
    """A pattern for the words of every language that have this meaning in a formula."""
    return any_of(",".join(each.words.formulas.get(meaning, "") for each in all_languages()))


_OR, _AND = words_for(";"), words_for(r"\land")
_ORDINAL = any_of(in_every_language("numbers", "ordinal_endings"))
_UNICODE = {
    **{"×": "times", "·": "cdot", "⋅": "cdot", "÷": "div", "±": "pm", "∓": "mp", "√": "sqrt"},
    **{"∛": "sqrt[3]", "∜": "sqrt[4]", "∞": "infty", "≤": "le", "⩽": "le", "≥": "ge", "⩾": "ge"},
    **{"≠": "ne", "≈": "approx", "∈": "in", "∪": "cup", "∩": "cap", "∅": "emptyset"},
    **{"∀": "forall", "…": "cdots", "ℝ": "mathbb{R}", "ℤ": "mathbb{Z}", "ℕ": "mathbb{N}"},
    **{"π": "pi", "α": "alpha", "β": "beta", "γ": "gamma", "θ": "theta", "λ": "lambda"},
    **{"μ": "mu", "ρ": "rho", "σ": "sigma", "φ": "phi", "ω": "omega", "Δ": "Delta"},
}
_TRANSLATION = str.maketrans(
    {sign: f"\\{name} " for sign, name in _UNICODE.items()}
    | {"°": r"^\circ ", "℃": r"^\circ C", "、": ",", "。": ". ", "–": "-", "∶": ":", "∣": "|"}
)
_SYNONYMS = {
    **dict.fromkeys(["dfrac", "tfrac", "cfrac"], r"\frac"),
    **dict.fromkeys(["dbinom", "tbinom"], r"\binom"),
    **dict.fromkeys(["leq", "leqslant", "leqq"], r"\le"),
    **dict.fromkeys(["geq", "geqslant", "geqq"], r"\ge"),
    **dict.fromkeys(["ldots", "dots"], r"\cdots"),
    **dict.fromkeys(["textbf", "textrm", "textit", "textnormal", "mbox", "mathrm"], r"\text"),
    **dict.fromkeys(["quad", "qquad", "displaystyle", "rm", "bf", "limits"], " "),
    **dict.fromkeys(["mathbf", "boldsymbol", "mathit", "boxed"], ""),
    **{"neq": r"\ne", "lt": "<", "gt": ">", "mid": "|", "vert": "|", "lvert": "|", "rvert": "|"},
    **{"lbrace": r"\{", "rbrace": r"\}", "varnothing": r"\emptyset", "bigcup": r"\cup"},
    **{"backslash": r"\setminus", "degree": r"^\circ", "varphi": r"\phi", "operatorname": r"\text"},
    **{"lor": ";", "vee": ";", "wedge": r"\land", "lg": r"\log", "colon": ":"},
}
_NUMBER_SET = r"(?:\\mathbb[ ]?\{?[NZQRC]\}?|[NZQR]\b)(?:[_^](?:\{[^{}]*\}|[\w+*]))*"
_VARIABLES = r"(?:[a-zA-Z](?:_\w)?[ ]?,[ ]?){0,9}[a-zA-Z](?:_\w)?"
# What says only where a variable lives: "for all x \in R", "(k \in Z)", "where c is a constant".
_DOMAIN = rf"""
    (?: {words_for("for all")}[ ] (?:{words_for("numbers")}[ ]?)?
        (?:{_VARIABLES} (?:[ ]?\\in[ ]?{_NUMBER_SET})?)?
      | (?:{words_for("where")}[ ]?|\\forall[ ]?|(?<=[,(])|(?<=,[ ]))
        {_VARIABLES} [ ]?\\in[ ]?{_NUMBER_SET}
      | {words_for("where")}[ ]{_VARIABLES}[ ]{words_for("is a number")} )
"""
_CLAUSE_END = rf"(?:[,.;]|\\\}}|{_AND}|{_OR}|$)"


def _script(mark: str) -> Rule:
    """x² becomes x^{2}, and x₁ becomes x_{1}."""
    signs = "[⁻⁺⁰¹²³⁴-⁹ⁿ]+" if mark == "^" else "[₀-₉ₙ]+"
    return re.compile(signs), lambda run: f"{mark}{{{_plain(run[0])}}}"


def _plain(text: str) -> str:
    return fold_width(unicodedata.normalize("NFKC", text))


def _text(match: re.Match[str]) -> str:
    """Short texts such as units stay marked as words. The rest is looked at again, word by word."""
    content = match[1].strip()
    is_short = re.fullmatch(r"[^\W\d]{1,3}(?:/[a-z]{1,3})?", content)
    if is_short and not re.fullmatch(
        rf"{FUNCTIONS}|{words_for('where')}|[ei]|.?(?:{_AND}|{_OR}).?", content
    ):
        return rf"\text{{{content}}}"
    return f" {content} "


_UNICODE_RULES: list[Rule] = [
    _script("^"),
    _script("_"),
    (re.compile("[¼-¾⅐-⅞]"), lambda sign: rf"\frac{{{_plain(sign[0])}}}".replace("⁄", "}{")),
    (re.compile("[①-⑳]+"), lambda run: ",".join(map(_plain, run[0]))),
    (re.compile(words_for("√")), "√"),
]
_RULES: list[Rule] = [
    DIGIT_GROUPS,
    REPEATING,
    (re.compile(r"<<[^<>]*>>"), ""),  # GSM8K's notes for a calculator: <<2*3=6>>
    (re.compile(r"<su([pb])>(.*?)</su\1>"), lambda m: f"{'^' if m[1] == 'p' else '_'}{{{m[2]}}}"),
    (re.compile(r"(?<=[\w)])( ?)\*\*\1(?=-?[\w(])"), "^"),  # x**2
    # Marks that only affect the look: emphasis, $, \left(, spacing and \text{}.
    (re.compile(r"\*\*|`|\\?\$|[€£¥]|(?<!\\)\\[()\[\]]"), ""),
    (re.compile(r"\\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z])\.?"), ""),
    (re.compile(r"(?<!\\)\\[,;:! ]|~|\s"), " "),
    (re.compile(r"\\([a-zA-Z]+)"), lambda name: _SYNONYMS.get(name[1], name[0])),
    (re.compile(r"\\text ?\{([^{}]*)\}"), _text),
    (re.compile(" +"), " "),
    SPACED_DIGITS,
    (re.compile(r" \^"), "^"),
    (re.compile(rf"\^\{{?\\text\{{{_ORDINAL}\}}\}}?"), ""),  # 12^{\text{th}}
    (re.compile(r"\bC_\{?(\d+)\}?\^(\{)?(\d+)(?(2)\})"), r"\\binom{\1}{\3}"),  # C_5^2
    # A condition belongs to the item before it.
    (re.compile(f", (?={words_for('condition')})"), " "),
    # Words that mean something in a formula.
    (re.compile(rf"(?i)^ ?{words_for('all reals')}"), r"\\mathbb{R}"),
    (re.compile(rf"(?i)^ ?{words_for('nothing')}"), r"\\emptyset"),
    (re.compile(r"(?i)\b([ap])\.m\b\.?"), r"\1m"),
    (re.compile(r"(?<=[\d}] )([a-zA-Z]/(?:s|h|kg|mol))\b"), r"\\text{\1}"),  # 9.8 m/s
    (  # \pmod{4}, (mod 4) or modulo 4
        re.compile(
            r"(\()?(?:\\[pb]?mod|\\text\{mod\}|\bmod(?:ulo)?(?![a-z])) ?(\{)?(\w+)(?(2)\})(?(1)\))"
        ),
        r" \\mod \3",
    ),
    (re.compile(rf",?[ ]?(?:\({_DOMAIN}\)|{_DOMAIN}(?=[ ]?{_CLAUSE_END}))", re.VERBOSE), ""),
    (re.compile(f",? ?{_OR}"), ";"),
    (re.compile(f",? ?{_AND}"), r" \\land "),
    # Mathematics in plain text: x <= 2, (0, inf) U (1, 2), sqrt(2), 50%.
    (re.compile("<="), r"\\le "),
    (re.compile(">="), r"\\ge "),
    (re.compile(r"(?<![\w)])!=| != "), r"\\ne "),
    (re.compile(r"(?<![\\a-zA-Z])(?:inf(?:inity)?|oo)\b(?! [a-z])"), r"\\infty "),
    (re.compile(r"(?<![a-zA-Z\\])a(?=(?:sin|cos|tan)h? ?\()"), "arc"),  # atan(x)
    (re.compile(r"(?<=[)\]]) ?U ?(?=[(\[])"), r"\\cup "),
    (
        re.compile(rf"(?<![\\a-zA-Z])({FUNCTIONS}|sqrt|pi)(?![a-zA-Z])(?<!\dmin)(?<!\d min)"),
        r"\\\1",
    ),
    (re.compile(r"\^ ?\{ ?\\circ ?\}"), r"^\\circ "),
    (re.compile(r"(?<!\\)%"), r"\\%"),
    (re.compile(r"(?<![\d.^_])(\d+) (\d+)/(\d+)"), r"\1\\frac{\2}{\3}"),  # 2 1/2
    (re.compile(r"\\frac ?(\w|\\pi)"), r"\\frac{\1}"),  # \frac12, in two steps
    (re.compile(r"(\\frac ?\{[^{}]*\}) ?(\w|\\pi)"), r"\1{\2}"),
    (re.compile(r"(\\sqrt(?:\[\w\])?) ?(\d+(?:\.\d+)?|[a-z]|\\pi)"), r"\1{\2}"),  # √12
    (re.compile(r"\^ ?(-(?:[\d.]*\d|[a-z]))"), r"^{\1}"),  # x^-1
    (re.compile(r"(?<![\d.])\.(?=\d)"), "0."),  # .5
    (  # A system of equations is a list.
        re.compile(r"^ ?\\begin\{cases\}([^&]*)\\end\{cases\}"),
        lambda system: system[1].replace("\\\\", ","),
    ),
    (re.compile(r"(?<!\.)\. ?(?=[)\]])"), ""),  # A stop inside the last bracket
]
# In a string that was not escaped, \text begins with a tab and \frac with a form feed.
_ESCAPES = {"\t": r"\t", "\f": r"\f", "\b": r"\b", "\r": r"\r"}
_SWALLOWED = re.compile(r"\t(?=ext|imes|heta)|\f(?=rac)|\x08(?=egin|eta|inom|oxed)|\r(?=ight)")
# "^" or "\sqrt" before a round bracket.
_ROUND_ARGUMENT = re.compile(r"(?:\^|\\sqrt(?:\[\w\])?) ?(?=\()")
# A command, a text, or a run of letters, which may be a word or a product of variables.
_LETTERS = re.compile(
    rf"{TEXT}|\\(?:begin|end|mathbb)\{{\w+\}}|\\[a-zA-Z]+|_\{{\w+\}}"
    r"|(?P<letters>[A-Za-z]+(?:['’][a-z]+)?|[^\W\x00-\x7f]+)"
)
_SHORT_WORD = re.compile(
    f"{words_for('short words')}|mm|cm|km|ft|mg|kg|lb|oz|ml|hr|ms|pm|mph|min|kph|kwh", re.IGNORECASE
)
# What shows that letters are in a formula: "+ " before them, or " = " after.
_OPERATOR_BEFORE = re.compile(r"(?:[-+*/^=<>({]|\\[a-z]+) ?$")
_OPERATOR_AFTER = re.compile(r" ?(?:[+*=<>_)}]|- ?\w(?![a-z])|- ?[a-z]{2}$|/\d)|[(^]")
# Neighbouring texts, as in \text{square} \text{units} or \text{km}/\text{h}.
_NEIGHBOURS = re.compile(rf"{TEXT}(?:[ /-]?{TEXT})+")


def tidy(formula: str) -> str:
    if not formula.isascii():
        formula = rewrite(fold_width(formula), _UNICODE_RULES).translate(_TRANSLATION)
    formula = _SWALLOWED.sub(lambda letter: _ESCAPES[letter[0]], formula)
    if "\\begin" not in formula:
        formula = re.sub(r"\\\\(?=[a-zA-Z]{2})", r"\\", formula)  # Escaped once too often.
    formula = _with_braces(rewrite(formula, _RULES))
    formula = _LETTERS.sub(_word_as_text, formula)
    formula = _NEIGHBOURS.sub(_one_text, formula)
    return " ".join(formula.split()).strip(" ,;").removesuffix(".").strip()


def _one_text(texts: re.Match[str]) -> str:
    return re.sub(r"\}( ?|[/-])\\text\{", lambda gap: gap[1] or " ", texts[0])


def _with_braces(formula: str) -> str:
    r"""2^(n+1) becomes 2^{n+1}, and \sqrt(2) becomes \sqrt{2}."""
    for mark in reversed(list(_ROUND_ARGUMENT.finditer(formula))):
        if bracket := closing(formula, mark.end()):
            argument = formula[mark.end() + 1 : bracket.start()]
            formula = f"{formula[: mark.end()]}{{{argument}}}{formula[bracket.end() :]}"
    return formula


def _word_as_text(match: re.Match[str]) -> str:
    return rf"\text{{{match[0]}}}" if match["letters"] and _is_word(match) else match[0]


def _is_word(match: re.Match[str]) -> bool:
    """Whether letters are a word, as in "5 days", and not a product, as in "ax + by" or "abc"."""
    letters = match[0]
    if not (letters.isascii() and letters.isalpha()):
        return True
    before, after = match.string[max(match.start() - 8, 0) : match.start()], match.end()
    if len(letters) == 1:  # "a day" and "I think", or the h of km/h
        is_article = letters in "aAI" and re.match(" [a-z]{2}", match.string[after : after + 3])
        is_a_rate = re.search(r"[a-z]{2}/$", before)
        return bool(is_a_rate or (is_article and not _OPERATOR_BEFORE.search(before)))
    is_short_word = bool(_SHORT_WORD.fullmatch(letters))
    is_unit = is_short_word and re.search(r"\d ?$", before)
    in_formula = _OPERATOR_BEFORE.search(before) or _OPERATOR_AFTER.match(match.string, after)
    if is_unit and re.match(r"\^|$", match.string[after : after + 1]):
        return True
    if (len(letters) <= 3 and in_formula) or match.string[after : after + 1] == "(":
        return False
    has_vowel = re.search("[aeiouy]", letters) or re.match("[AEIOU][a-z]", letters)
    is_product = len(letters) < 3 or set(letters) <= set("abcdxyz") or not has_vowel
    return is_short_word or not is_product
