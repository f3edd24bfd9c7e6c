"""Whether two expressions are equal, with math-verify's parser and proofs. Only workers load it."""

import importlib
import random
import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy
from latex2sympy2_extended.latex2sympy2 import ConversionConfig, latex2sympy
from math_verify import verify
from sympy.core.function import AppliedUndef
from sympy.parsing import sympy_parser

from refevals.kinds.formula import without_algebra
from refevals.kinds.formula.latex import FUNCTIONS
from refevals.kinds.formula.worker import TooHardError

Expression = Any
"""sympy has no type annotations."""

_DEGREES = r"^\circ"
# Expressions with these can agree at every point that is tried, and still differ elsewhere.
_HAS_CORNERS = (sympy.Abs, sympy.Min, sympy.Max, sympy.floor, sympy.ceiling, sympy.Mod, sympy.sign)
_SCRIPTS = r"(?: ?[_^] ?(?:\{[^{}]*\}|\\[a-z]+|\w))*"
# The parser takes "\sin x \cdot y" for sin(xy). So an argument such as 2x^2 or π/6 gets brackets.
_FACTOR = (
    r"(?:[\d.]+(?![\d.])|[a-zA-Z]|\\pi ?/ ?\d+"
    r"|\\(?:pi|alpha|beta|theta|phi|omega)|\\frac ?\{[^{}]*\} ?\{[^{}]*\})"
)
_BARE_ARGUMENT = re.compile(
    rf"(?P<function>\\(?:{FUNCTIONS})(?![a-z]){_SCRIPTS}) ?"
    rf"(?P<argument>(?:{_FACTOR}{_SCRIPTS} ?){{1,4}})(?=$|[-+*/)}}]|\\(?:cdot|times|{FUNCTIONS}))"
)
# The parser takes x(x+1) for a function, and both 2(3) and 2\binom{3}{1} for the mixed number 5.
# So a sign is put into such products, but not after \sin^2 or into f(x+1) and P(x).
_UNSIGNED_PRODUCT = re.compile(
    rf"(?P<function>(?:\\(?:{FUNCTIONS}|Gamma)|(?<![a-zA-Z])[fg]){_SCRIPTS} ?\("
    r"|(?<![a-zA-Z])[hpqA-Z]\((?=\w\)|[^()]*,)|\\(?:cdot|times|div|lfloor|lceil) ?(?:\(|\\binom))"
    r"|(?<=[\w)}!]) ?(?=\(|\\binom)|(?<=\}) ?(?=\\frac)"
)


class UnreadableError(TooHardError):
    """A text is not an expression."""


def forbid_code() -> None:
    """sympy turns text into a value with eval(). From now on it takes only numerals, exactly."""

    def numeral(text: str, *_: object, **__: object) -> Expression:
        if re.fullmatch(r"\d+/\d+", text):  # sympy writes some constants of its own so.
            return sympy.Rational(*map(int, text.split("/")))
        if not re.fullmatch(r"[-+]?[\d.]+(?:[eE][-+]?\d{1,6})?", text.strip()):
            raise ValueError("Text is never run as code.")
        return sympy.Rational(*Decimal(text).as_integer_ratio())

    # simplify() loads this module, which parses its own names as it loads.
    importlib.import_module("sympy.physics.units")
    sympy_parser.parse_expr = sympy_parser.eval_expr = numeral


@lru_cache(maxsize=1024)
def parse(formula: str) -> Expression:
    if (value := without_algebra.plain_value(formula)) is not None and "%" not in formula:
        return sympy.Rational(value)
    latex = _BARE_ARGUMENT.sub(r"\g<function>(\g<argument>)", formula)
    latex = _UNSIGNED_PRODUCT.sub(lambda match: match["function"] or r" \cdot ", latex)
    latex = latex.replace(r"\%", r" \cdot \frac{1}{100}")
    if not re.search(r"\\int|\\frac ?\{d", latex):  # Else "dx" would be one symbol.
        latex = re.sub(r"\\[a-zA-Z]+|(d)(?= ?[a-zA-Z\\])", lambda m: "{d}" if m[1] else m[0], latex)
    unreadable = UnreadableError(f"'{formula:.60}' could not be read as a formula.")
    if re.search(r"(?<![\^_])\d \d|\\text", latex):
        raise unreadable
    try:
        parsed = latex2sympy(
            latex,
            is_real=True,
            convert_degrees=True,
            normalization_config=None,
            conversion_config=ConversionConfig(lowercase_symbols=False),
        )
    except (MemoryError, RecursionError):
        raise
    except Exception:  # The parser raises Exception itself.
        raise unreadable from None
    if not isinstance(parsed, sympy.Expr | sympy.MatrixBase):
        raise unreadable
    parsed = parsed.replace(_is_odd_root, lambda root: -sympy.Pow(-root.base, root.exp))
    return parsed.doit().subs(sympy.Symbol("i", real=True), sympy.I)


def _is_odd_root(part: Expression) -> bool:
    """In school the cube root of -8 is -2. In sympy it is a complex number."""
    if not (isinstance(part, sympy.Pow) and part.exp.is_Rational and part.base.is_negative):
        return False
    return bool(part.exp.p == 1 and part.exp.q % 2)


def same_expressions(output: str, reference: str) -> bool:
    if (verdict := without_algebra.same_plain_numbers(output, reference)) is not None:
        return verdict
    for ours, theirs in _readings(output, reference):
        first, second = parse(ours), parse(theirs)
        if are_equal(_renamed(first, second), second):
            return True
        if _rounds_to(first, theirs, True) or _rounds_to(second, ours, False):
            return True
    return False


def _readings(output: str, reference: str) -> Iterator[tuple[str, str]]:
    r"""45^\circ is π/4 and also 45, as 50\% is 0.5 and also 50. Beside \ln, \log may mean it."""
    yield output, reference
    for mark in _DEGREES, r"\%":
        if output.endswith(mark) != reference.endswith(mark):
            yield output.removesuffix(mark), reference.removesuffix(mark)
    if (r"\ln" in output) != (r"\ln" in reference) and r"\log" in output + reference:
        ours, theirs = (re.sub(r"\\log(?! ?_)", r"\\ln", side) for side in (output, reference))
        yield ours, theirs


def _renamed(output: Expression, reference: Expression) -> Expression:
    """Any letter will do for a constant (C or c), or for a whole number of turns (kπ or nπ)."""
    ours = output.free_symbols - reference.free_symbols
    theirs = reference.free_symbols - output.free_symbols
    names = {symbol.name for symbol in ours | theirs}
    is_free = names == {"c", "C"} or (names <= set("kmn") and reference.has(sympy.pi))
    return output.subs(*ours, *theirs) if len(ours) == len(theirs) == 1 and is_free else output


def _rounds_to(exact: Expression, written: str, is_reference: bool) -> bool:
    if "." not in written or not (getattr(exact, "is_number", False) and exact.is_real):
        return False
    if exact.is_Rational and not without_algebra.never_ends(Fraction(exact.p, exact.q)):
        return False
    return without_algebra.rounds_to(
        Fraction(str(exact.evalf(60))), written, is_reference=is_reference
    )


def are_equal(first: Expression, second: Expression) -> bool:
    """Values at a few points settle most pairs at once. math-verify has to prove the others."""
    if first == second:
        return not first.has(sympy.nan, sympy.zoo)
    if not (first.is_Matrix or second.is_Matrix):
        difference = first - second
        if difference.is_Rational or difference.has(sympy.oo, -sympy.oo, sympy.nan, sympy.zoo):
            return bool(difference == 0)
        vanishes = _vanishes(difference)
        if vanishes is False or (vanishes and not difference.has(*_HAS_CORNERS)):
            return vanishes
    return bool(verify(second, first, timeout_seconds=None))


def _vanishes(difference: Expression) -> bool | None:
    """Whether it is 0 at each point that is tried, or None if it has no value at any."""
    unknowns = {call: sympy.Dummy(real=True) for call in difference.atoms(AppliedUndef)}
    if unknowns:  # f(x) stands for any number, but then a difference proves nothing.
        return _vanishes(difference.xreplace(unknowns)) or None
    verdict = None
    # Constants can be very close, as √(10^100 + 1) and 10^50 are. Functions soon drift apart.
    precisions = (15, 25) if difference.free_symbols else (100, 150)
    for point in _points(difference):
        rough, fine = (
            difference.evalf(digits, subs=point, maxn=4 * digits) for digits in precisions
        )
        if not (fine.is_number and fine.is_finite):
            continue
        if min(point.values(), default=0) < 0 and not fine.is_real and not difference.has(sympy.I):
            continue  # A negative variable took a root or a logarithm out of its domain.
        # What is left of a true 0 is only rounding, which shrinks as the digits grow.
        if fine != 0 and abs(rough - fine) < abs(fine) / 10**6:
            return False
        verdict = True
    return verdict


def _points(expression: Expression) -> Iterator[dict[Expression, Expression]]:
    """Points of growing size, and then one for each variable at which it is negative."""
    variables = sorted(expression.free_symbols, key=str)
    draw = random.Random(0)

    def point(size: int) -> dict[Expression, Expression]:
        return {each: sympy.Rational(size * draw.randrange(300, 1000), 1009) for each in variables}

    yield point(1)
    if variables:
        yield from map(point, (4, 30))
        # A root can hide a corner far out, as √(x² - 200x + 10000) does.
        if any(power.exp == sympy.S.Half for power in expression.atoms(sympy.Pow)):
            yield point(10_000)
    for variable in variables:
        values = point(4)
        yield values | {variable: -values[variable]}
