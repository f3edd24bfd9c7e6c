"""What is forgiven in a text that is a field, an argument or an item."""

import re
from collections.abc import Callable

import regex

from refevals.text.chinese import simplified
from refevals.text.normalize import as_typed, fold_width, light, nfc

# Emphasis around a whole value: **Oslo** or `Oslo`. Inside one, stars and backticks may be code.
_WRAPPED = re.compile(r"(\*\*|`)([^*`]+)\1([.。]?)")
# An email address, a URL or a path. Each mark counts: a.b@x.org is not ab@x.org, nor ./run /run.
_ADDRESS = re.compile(r"[\w.+-]+@[\w.-]+|[a-z]+://\S+|[.~]{0,2}/\S+", re.IGNORECASE)
# Letters, digits and hyphens in words that single spaces part, as in "Order AB-12".
_ONLY_WORDS = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]*(?: [A-Za-z0-9][A-Za-z0-9-]*)*")
_KEEPS_ITS_CASE = re.compile(
    r"""(
      (?<![^\s"'(=\[]) (?: --?[A-Za-z][\w-]*        # the flags -D and --Force
                         | [.~]{0,2}/[^\s/]\S* )    # the path ./Run
    | (?<=://) [^\s/]* /\S*                         # a URL's host and path
    | \$\{?[A-Za-z_]\w* | [%\\][A-Za-z]             # $HOME, %Y and \D
    )""",
    re.VERBOSE,
)
_NOT_IN_WORDS = bytes(code for code in range(128) if not chr(code).isalnum())
_HOST = re.compile(r"(?<=://)[^\s/]+")
_CURLY_QUOTES = str.maketrans("‘’“”", "''\"\"")
# The point after a word, as in "Dr. Lee" and "It is 5.", but not those in "git add ." and "a.b".
_FULL_STOP = regex.compile(r"\.(?:(?<=\p{L}\.)(?![^\s,])|(?<=[\w)%]\.)\Z)|。\Z")
# A space that changes nothing. The one in "rm -rf / tmp" does, and so does the one in "1, 200".
_IDLE_SPACE = regex.compile(
    r"""[ ] (?: (?=[,;:()\[\]{}=<>+|&\p{Han}])
              | (?<=[;:(\[{=<>+|&\p{Han}][ ]) | (?<=,[ ]) (?!(?<=\d,[ ])\d{3}\b)
              | (?<=[\d)][ ]) (?=[-*/][ ][\d(]) | (?<=[\d)][ ][-*/][ ]) (?=[\d(]) )""",
    regex.VERBOSE,
)


def without_wrapping(text: str) -> str:
    """In plain characters, and without emphasis around the whole."""
    text = (text if text.isascii() else fold_width(as_typed(text))).strip()
    wrapped = _WRAPPED.fullmatch(text) if text.startswith(("*", "`")) else None
    return wrapped[2] + wrapped[3] if wrapped else text


def as_written(text: str) -> str:
    """Without spacing, the case of words and full stops. Articles and symbols stay."""
    if _ONLY_WORDS.fullmatch(text):
        return text.lower()
    text = without_wrapping(text)
    if not text.isascii():
        text = nfc(simplified(text)).translate(_CURLY_QUOTES)
    text = _HOST.sub(lambda host: host[0].lower(), text) if "://" in text else text
    pieces = _KEEPS_ITS_CASE.split(" ".join(text.split()))
    pieces[::2] = map(str.casefold, pieces[::2])
    return _IDLE_SPACE.sub("", _FULL_STOP.sub("", "".join(pieces)))


def differ_in_words(ours: str, theirs: str) -> bool:
    """A quick sign that `as_written` cannot make two texts equal."""
    if not (ours.isascii() and theirs.isascii()):
        return False
    our, their = ours.lower().encode(), theirs.lower().encode()
    return our.translate(None, _NOT_IN_WORDS) != their.translate(None, _NOT_IN_WORDS)


def as_item(normalize: Callable[[str], str]) -> Callable[[str], str]:
    """The same normaliser, except that it leaves the marks in an address."""
    return lambda text: (
        light(text).removesuffix(".") if _ADDRESS.fullmatch(text.strip()) else normalize(text)
    )
