"""Finding where a reply names one of a few candidates, such as options or labels."""

import re
from collections import defaultdict
from collections.abc import Callable

import regex

from refevals.kinds.phrase.terms import terms_of
from refevals.reading.claims import Mention
from refevals.reading.clean import Span, both_ends, plain_text
from refevals.reading.lexicon import Lexicon
from refevals.reading.markers import last_marked
from refevals.reading.row_language import languages_of
from refevals.reading.unread_denial import unread_denial
from refevals.text.scripts import ALPHANUMERIC, UNSPACED

_HEAD, _TAIL = 10_000, 40_000
_AROUND_A_MARKER = 1_000
_PARTLY_READ = (
    f"Only the reply's first {_HEAD:,} and last {_TAIL:,} characters were read, "
    "and its last marked answer."
)
_LONGEST_WITHOUT_ENDING = 3
# Korean writes particles onto a word, so it is compared by syllables too.
_SYLLABLE = rf"[{UNSPACED}\p{{Hangul}}]"
_LETTER = f"[{ALPHANUMERIC}--{_SYLLABLE}]"
# A word, a number or a symbol. Punctuation is skipped, so "Non-toxic, C++ or -1.5!" is
# "Non", "toxic", "C++", "or" and "-1.5".
_TOKEN = regex.compile(
    rf"(?:(?<!{_LETTER})-\.?(?=\d))?(?:{_LETTER}|(?<=\d)[.,:/](?=\d)|(?<=\p{{L}})['’](?=\p{{L}}))++"
    rf"(?:[+#%]++|-(?![\w-]))?|{_SYLLABLE}|[[\p{{S}}%]--[$`<>|]]|(?<=[\s\d])[<>]",
    regex.V1,
)
# Punctuation that ends a clause.
_PAUSE = re.compile(r"[,;:!?。\n]|\. ")


def plain(text: str) -> str:
    """Of a very long text only both ends are kept, and a marked answer between them."""
    if len(text) <= _HEAD + _TAIL:
        return plain_text(text)
    marked = last_marked(text)
    cut = min(max(marked.start + _AROUND_A_MARKER, _HEAD), len(text) - _TAIL) if marked else _HEAD
    head = both_ends(text[:cut], _HEAD, 2 * _AROUND_A_MARKER)
    return plain_text(both_ends(head + text[cut:], len(head), _TAIL))


def with_what_was_not_read(comment: str | None, reply: str) -> str | None:
    is_whole = len(reply) <= _HEAD + _TAIL
    return comment if is_whole else f"{comment or ''} {_PARTLY_READ}".lstrip()


def words(text: str) -> tuple[str, ...]:
    return tuple(token.lower() for token in _TOKEN.findall(text))


def find_phrases(text: str, phrases: list[tuple[str, str]], lexicon: Lexicon) -> list[Mention]:
    """Where plain text has each (phrase, name), as whole words. The longest phrase wins."""
    form = _form_of_words([phrase for phrase, _ in phrases], lexicon)
    names: dict[tuple[str, ...], set[str]] = defaultdict(set)
    may_pause = set()
    for phrase, name in phrases:
        if key := tuple(map(form, words(phrase))):
            names[key].add(name)
            if _PAUSE.search(phrase):
                may_pause.add(key)
    by_first_word = defaultdict(list)
    for key in sorted(names, key=len, reverse=True):
        by_first_word[key[0]].append(key)

    tokens = list(_TOKEN.finditer(text)) if names else []
    said = tuple(form(token[0].lower()) for token in tokens)
    mentions: list[Mention] = []
    taken = 0
    for first, word in enumerate(said):
        for key in by_first_word.get(word, ()) if first >= taken else ():
            if said[first : first + len(key)] == key:
                start, end = tokens[first].start(), tokens[first + len(key) - 1].end()
                if key in may_pause or not _PAUSE.search(text, start, end):
                    mentions.append(Mention(start, end, frozenset(names[key])))
                    taken = first + len(key)
                    break
    return mentions


def denial_in_an_unread_row(reply: str, span: Span | None, question: str) -> str | None:
    """The comment for a reply such as "Dit is geen spam.", whose commitment cannot be trusted."""
    is_unread = span and not languages_of(reply, question=question).is_known
    return unread_denial(reply, span) if is_unread else None


def _form_of_words(phrases: list[str], lexicon: Lexicon) -> Callable[[str], str]:
    """The stem, so that "positiva" is "positivo", unless endings tell the phrases apart."""
    if not lexicon.languages[0].inflects:
        return str
    stem = terms_of(lexicon).stem

    def form(word: str) -> str:
        return stem(word) if word.isalpha() and len(word) > _LONGEST_WITHOUT_ENDING else word

    whole = set(map(words, phrases))
    return form if len({tuple(map(form, each)) for each in whole}) == len(whole) else str
