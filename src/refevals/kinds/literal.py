"""Addresses, paths, identifiers and code, which are equal only as a whole."""

import re

from refevals.reading.clean import Span

_ADDRESS = r"""
      [a-z][a-z+]*://\S+ | www\.\S+ | [\w.+-]+@[\w-]+(?:\.[\w-]+)+      # a URL or an email address
    | (?:[.~]{0,2}|[A-Z]:) [/\\] [\w.-]+ (?:[/\\][\w.*{}:-]*)* (?<![A-Za-z]\\[a-z])  # /etc/hosts
    | [\w.-]+ (?:/[\w.-]+)* /[\w-]+\.[a-z]{1,5}                         # src/main.py
    | [\w-]+ (?:\.[a-z]{2,})+ /\S+                                      # example.com/help
"""
_IDENTIFIER = r"""
      --?[A-Za-z][\w-]*                                                 # --force
    | [A-Za-z_$]\w+ (?:(?:\.|::)[A-Za-z_]\w+)+ (?:\(\))? | \w\w+\(\)    # os.path.join, main()
    | [A-Z]{2,} (?:-[A-Z]*\d[A-Z\d]*){2,}                              # ORD-2024-0017
    | _* [A-Za-z]{2}[A-Za-z\d]* (?:_+[A-Za-z\d]*)+ | [a-z]{2,}(?:[A-Z][a-z]+)+  # max_size, getName
"""
_LITERAL = re.compile(f"(?!\\\\)(?:{_ADDRESS}|{_IDENTIFIER})", re.VERBOSE | re.ASCII)
_CODE = re.compile(
    r"""
      [A-Za-z_]{3}\w* \( (?:[^()]*[,='"][^()]*)? \) (?=[:;.]\s*\S|[;:]?\Z|\s*\{)   # add(a, b):
    | [=!]==? [ ] | => | && | \w\.\w+\(                                 # a == b, x.get(
    | \A [a-z][\w.-]+ (?:[ ][\w./-]+){0,3} [ ]--?[A-Za-z]               # git reset --hard
    """,
    re.VERBOSE | re.ASCII,
)
# Each of those has one of these, which are much cheaper to look for.
_SIGN_OF_CODE = re.compile("[(=&-]")
_SIGN_OF_A_LITERAL = re.compile(r"[/\\@_(-]|[.:]\S")
# ASCII characters between spaces, without the punctuation around them.
_WORD = re.compile(r"""(?![("'`])[!-~]+(?<![.,;:!?"'`])(?<![^(]\))""")
_SIGN_OR_WORD = re.compile(r"\w+|[^\w\s]")
# O(n log n)
_COMPLEXITY = re.compile(r"\b[OΘΩ]\(((?:[^()]|\([^()]{1,20}\)){1,30})\)")


def is_literal(text: str) -> bool:
    return " " not in text and bool(_LITERAL.fullmatch(text.removesuffix(".")))


def is_code(text: str) -> bool:
    return "\\" not in text and bool(_SIGN_OF_CODE.search(text) and _CODE.search(text))


def literal_spans(text: str) -> list[Span]:
    """The addresses and identifiers among a text's words."""
    if not _SIGN_OF_A_LITERAL.search(text):
        return []
    words = (word for word in _WORD.finditer(text) if not word[0].isalpha())
    return [word.span() for word in words if _LITERAL.fullmatch(word[0])]


def literals_in(text: str) -> set[str]:
    return {text[start:end] for start, end in literal_spans(text)}


def whole_mentions(literal: str, text: str) -> list[Span]:
    """Where the text has it, and nothing makes a longer one of it. Spaces in code do not count."""
    if is_literal(literal):
        literal = literal.removesuffix(".")
        host = re.match(r"(?:\w+://|www\.|\S+@)[^/]*", literal)  # Its case means nothing.
        head = f"(?i:{re.escape(host[0])})" if host else ""
        body = head + re.escape(literal[host.end() if host else 0 :].removesuffix("/")) + "/?"
    else:
        body = r"\s*".join(map(re.escape, _SIGN_OR_WORD.findall(literal.removesuffix(";"))))
        body = re.sub("['\"]", "['\"]", body)
    pattern = rf"(?<![\w/\\@-])(?<!\w\.){body}(?![\w/\\@-]|[.?#:=]\w| [-+*/] )"
    return [match.span() for match in re.finditer(pattern, text, re.ASCII)]


def complexities(text: str) -> set[str]:
    """Each O(...) of a text, without what only sets its look."""
    found = _COMPLEXITY.findall(text) if "(" in text else []
    return {re.sub(r"\\cdot|\\times|[\W_]", "", each).lower().replace("²", "2") for each in found}
