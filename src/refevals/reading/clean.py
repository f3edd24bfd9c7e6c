"""A reply without its formatting, and the way back to where a part of it was written."""

import re
from functools import lru_cache

from rapidfuzz.distance import Indel

from refevals.reading.markers import last_marked
from refevals.text.chinese import simplified
from refevals.text.markdown import without_markdown
from refevals.text.normalize import as_typed, fold_width, nfc

Span = tuple[int, int]

# LaTeX that only sets the look of some text: \text{B}, \mathbf{B}.
_TEXT_COMMAND = re.compile(r"\\(?:text|math)(?:bf|rm|it|sf|tt)?\s?\{([^{}]*)\}")
# LaTeX's delimiters and spaces: the $ of "$x$" but not of "$5", \(, \], \, and "\ ".
_LATEX_MARK = re.compile(r"\$(?!\d[^$]*(?:\$\d|\Z))|\\[()\[\],;! ]")
# Text that is struck out, and HTML that only sets a look: ~~A~~, <b>.
_NOT_READ = re.compile(
    r"~~[^~\n]+~~ ?|</?(?:strong|em|code|span)>|<([biu])>(?=[^<]*</\1>)|</[biu]>"
)
# A letter in bold, as in **B** or **B.**
_BOLD_LETTER = re.compile(r"\*\*([A-Z])([.:]?)\*\*")
# Tabs, and spaces of any kind or number.
_SPACES = re.compile(r"[^\S\n ][^\S\n]*| [^\S\n]+")
# Aligning two texts takes the product of their lengths.
_LONGEST_ALIGNED = 20_000
_LONGEST_REWRITING = 10


def plain_characters(text: str) -> str:
    """One form for characters that look alike. Its lower case is as long as it is."""
    if text.isascii():
        return text
    return simplified(nfc(fold_width(as_typed(text)))).replace("’", "'").replace("İ", "I")


def plain_text(text: str) -> str:
    """The text without its formatting, but with its case, lines and punctuation."""
    text = plain_characters(text)
    if "~~" in text or "<" in text:
        text = _NOT_READ.sub("", text)
    text = without_markdown(_BOLD_LETTER.sub(r"(\1)\2", text) if "**" in text else text)
    if "\\" in text or "$" in text:
        text = _LATEX_MARK.sub("", _TEXT_COMMAND.sub(r"\1", _TEXT_COMMAND.sub(r"\1", text)))
    return _SPACES.sub(" ", text).strip()


def both_ends(text: str, head: int, tail: int) -> str:
    """An answer stands at the start or at the end. Leaving out the middle bounds the time."""
    return text if len(text) <= head + tail else f"{text[:head]}\n{text[-tail:]}"


def traced(span: Span | None, read: str, written: str) -> Span | None:
    """Where a span of a text, which was made from `written`, stands in `written` itself.

    An end that was rewritten, as "seventy" is to 70, takes in all that was replaced.
    """
    if span is None:
        return None
    if read == written or written.count(read) == 1:
        shift = written.index(read)
        return span[0] + shift, span[1] + shift
    marked = last_marked(written)
    if marked and len(read) <= 2 * len(marked.answer) + _LONGEST_REWRITING:
        # Only the marked answer was read, and its look-alikes elsewhere must not be taken for it.
        return _aligned(span, read, written[marked.start : marked.end], marked.start)
    if written.rstrip().endswith(read[span[0] :].rstrip()):
        shift = len(written.rstrip()) - len(read.rstrip())
        return span[0] + shift, span[1] + shift
    return _aligned(span, read, written, 0) if len(written) <= _LONGEST_ALIGNED else None


def _aligned(span: Span, read: str, written: str, shift: int) -> Span | None:
    blocks = _blocks_in_common(read, written)
    at, to, size = next(each for each in reversed(blocks) if each[0] <= span[0])
    start = to + min(span[0] - at, size)
    at, to, size = next(each for each in blocks if each[0] + each[2] >= span[1])
    end = to + max(span[1] - at, 0)
    return (shift + start, shift + end) if written[start:end].strip() else None


@lru_cache(maxsize=1)
def _blocks_in_common(read: str, written: str) -> list[tuple[int, int, int]]:
    blocks = Indel.opcodes(read, written).as_matching_blocks()
    return [(0, 0, 0), *((block.a, block.b, block.size) for block in blocks)]
