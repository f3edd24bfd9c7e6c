"""The options that a reference names, and those that a reply commits to."""

import re
from collections.abc import Iterator
from functools import cache, partial
from numbers import Real
from string import ascii_uppercase

from refevals.kinds.choice.mentions import find_phrases, plain, words
from refevals.kinds.choice.option_lists import Options
from refevals.reading import frames
from refevals.reading.claims import Mention, claims_in, outline_of, without_article
from refevals.reading.commitment import Commitment, commitment, final_part
from refevals.reading.lexicon import Lexicon
from refevals.reading.roles import SYMBOLS, symbols
from refevals.reading.row_language import languages_of
from refevals.text.normalize import light
from refevals.text.phrases import LETTER, UNSPACED, any_of, ending_at, has, phrases, starting_at

# Where the options are not known, a small letter or a run of capitals must be among these.
_USUAL_LETTERS = frozenset("ABCDEFGHIJ")

# Letters that stand alone, as in "B", "(b)" and "AC", but not in "B12", "e.g.", "°C" or "P(A)".
_LETTERS = re.compile(
    r"(?<![A-Za-z\d°\\^_'’à-ÿ])(?<![A-Za-z\d]-)(?<!\b[A-Za-z][.(])(?<!\d )(?<!N/)(?!N/A)"
    r"(?:[A-Z]{1,10}|[a-z]{1,4})"
    r"(?![A-Za-z\d^_+#à-ÿ]|['’][a-z]|-[a-z]|\.[A-Za-z]\b|\([\w,]\W| ?[=*∩∪])"
    r"|(?<=['’])(?<!\w.)[A-Za-z](?=['’])"
)
# What makes a heading of a letter: "B. Paris", "B) 42", "B Paris", "B 巴黎". The group is its text.
_HEADS_A_TEXT = re.compile(rf"[.:、)\]]{{1,2}} ?([^\s.,;)]+)| ([A-Z][a-z]+|[{UNSPACED}])")
# A word before a letter makes a name of it, as in "vitamin C", unless it is a cue.
_WORD_BEFORE = re.compile(rf"{LETTER}(?:{LETTER}|')+ \Z")
# What shows that "a" or "I" may be a word: another word follows, and no letter.
_WORD_AFTER = re.compile(rf",? (?![A-Zb-j](?![A-Za-z]|-\w)|[{UNSPACED}])[\w\"“]")
_CAPITAL_AFTER = re.compile(" [A-Z]")
# Cyrillic letters that look like Latin ones, where they can be no word: "Ответ: В".
_LOOK_ALIKES = {"А": "A", "В": "B", "С": "C", "Е": "E"}
_LOOK_ALIKE = re.compile(rf"\b[{''.join(_LOOK_ALIKES)}](?=\)|\.?$)", re.MULTILINE)
_CONTEXT = 24
_WORD = SYMBOLS["WORD"]
# What may part a letter from its option's text: "B. Paris", "(B) - 'Paris'", "B (Paris)".
_LETTER_TO_TEXT = re.compile(r"[ .,:、)\]–—(\"“'-]{0,6}(?:\w{1,3} )?")
# The end of a sentence or a line.
_FULL_STOP = re.compile(r"[)\"”' ]{0,3}(?:$|\n|\.(?!\d)|。)")
# A number that is only part of a sum: "2 + 3", "4^2", "2 3/4".
_SUM_AFTER = re.compile(r" ?[-+*/^×÷=√] ?[\d(\\]| \d|[\\π{]")
_SUM_BEFORE = re.compile(r"(?:[\d)] ?[-+*/^×÷]|[√^_]|(?<!boxed)\{) ?\Z")
# What may stand among a reference's letters: "(b).", "A, C".
_AMONG_LETTERS = r"[\s,、;&()\[\]'\"。]|\.$"


def reply_choices(reply: str, options: Options, lexicon: Lexicon) -> tuple[Commitment, str]:
    """The letters that a reply commits to or hedges between, and the text as it was read."""
    if letters := _only_letters(reply, options, lexicon) or _only_text(reply, options, lexicon):
        return Commitment(letters), reply
    text = plain(reply)
    if options and not text.isascii():
        text = _LOOK_ALIKE.sub(lambda letter: _LOOK_ALIKES[letter[0]], text)
    answer, is_marked = final_part(text, lexicon)
    if (
        is_marked
        and has(lexicon.replies.refusals, answer)
        and not _mentions(answer, options, lexicon)
    ):
        return Commitment(), text
    found = commitment(claims_in(text, _mentions(text, options, lexicon), lexicon))
    if found.chosen and found.claim and found.claim.precedes(frames.LEFT_OPEN):
        return found._replace(chosen=frozenset(), hedged=found.chosen), text
    return found, text


def reference_choices(reference: object, options: Options) -> frozenset[str] | None:
    """The letters that a reference means, or None if it is no choice among these options.

    It may be letters, an option's text, both, or a zero-based index.
    """
    text = str(reference)
    lexicon = languages_of(text).ours
    if isinstance(reference, Real) and not isinstance(reference, bool):
        return indexed(float(reference), options) or _only_text(f"{reference:g}", options, lexicon)
    if letters := _only_letters(text, options, lexicon) or _only_text(text, options, lexicon):
        return letters
    if re.fullmatch(r"\d\d?", text.strip()):  # An index that a CSV file has made text.
        return indexed(int(text), options)
    # Here an option's text must be whole, or "Paris, Texas" would pass for "Paris".
    text = plain(text)
    mentions = list(_letters(text, options, lexicon))
    return commitment(claims_in(text, mentions, lexicon)).chosen or None


def bare_letters(text: str, lexicon: Lexicon) -> str:
    """What is left of "Option B" or "A, C and D" without all but its letters."""
    return _among_letters(lexicon).sub("", plain(text))


@cache
def _among_letters(lexicon: Lexicon) -> re.Pattern[str]:
    fillers = phrases(f"{lexicon.cues.and_},{lexicon.cues.option}")
    words = (each for each in fillers if len(each.encode()) > 1 and each[0] != "*")
    return re.compile(f"{any_of(words)}|{_AMONG_LETTERS}", re.IGNORECASE)


def indexed(index: float, options: Options) -> frozenset[str] | None:
    """The letter at a zero-based index."""
    letters = list(options or ascii_uppercase)
    return frozenset(letters[int(index)]) if index in range(len(letters)) else None


def _only_letters(text: str, options: Options, lexicon: Lexicon) -> frozenset[str] | None:
    if len(text) > 100:
        return None
    letters = bare_letters(text, lexicon)
    if len(letters) == 1 and letters.isascii() and letters.upper() in (options or ascii_uppercase):
        return frozenset(letters.upper())
    is_a_word = text.islower() and text.isalpha() and outline_of(text, lexicon) != SYMBOLS["WORD"]
    if _is_a_run(letters, options) and not is_a_word and not _only_text(text, options, lexicon):
        return frozenset(letters.upper())
    return None


def _is_a_run(letters: str, options: Options) -> bool:
    """Whether these are several options' letters: "AC", "CA" or "ac", but not "DNA" or "bad"."""
    capitals = letters.upper()
    if len(set(capitals)) != len(capitals) or not set(capitals) <= set(options or _USUAL_LETTERS):
        return False
    if letters.isupper():
        return True
    return letters.islower() and list(letters) == sorted(letters) and letters != "hi"


def _only_text(text: str, options: Options, lexicon: Lexicon) -> frozenset[str] | None:
    """The option whose whole text this is, by the strictest comparison that finds one."""
    if options and len(text) <= 2 * max(map(len, options.values())) + 20:
        for form in (str.strip, light, partial(_loosely, lexicon)):
            said = form(text)
            for letter, option in options.items():
                if said and form(option) == said:
                    return frozenset(letter)
    return None


def _loosely(lexicon: Lexicon, text: str) -> str:
    return " ".join(words(without_article(plain(text), lexicon)))


def _mentions(text: str, options: Options, lexicon: Lexicon) -> list[Mention]:
    """Every letter and option's text in the reply, in order. "B. Paris" is one mention."""
    found = [*_letters(text, options, lexicon), *_texts(text, options, lexicon)]
    found = found or [*_places(text, options, lexicon)]
    mentions: list[Mention] = []
    for mention in sorted(found, key=lambda each: (each.start, -each.end)):
        if mentions and mention.start < mentions[-1].end:
            continue
        if mentions and _is_its_text(text, mentions[-1], mention):
            letter = mentions.pop()
            # Two options can have the same text. A letter beside another's text names both.
            names = (
                letter.values if letter.values <= mention.values else letter.values | mention.values
            )
            mention = Mention(letter.start, mention.end, names, is_heading=True)
        mentions.append(mention)
    return mentions


def _is_its_text(text: str, letter: Mention, said: Mention) -> bool:
    if letter.end - letter.start > 1 or text[letter.start].upper() not in letter.values:
        return False
    if not _LETTER_TO_TEXT.fullmatch(text, letter.end, said.start):
        return False
    is_a_letter = set(text[said.start : said.end].upper()) == said.values
    return not is_a_letter and bool(
        letter.values <= said.values or _FULL_STOP.match(text, said.end)
    )


def _letters(text: str, options: Options, lexicon: Lexicon) -> Iterator[Mention]:
    for match in _LETTERS.finditer(text):
        said, (start, end) = match[0], match.span()
        if len(said) > 1 and not (said.isupper() and _is_a_run(said, options)):
            continue
        known = options or (ascii_uppercase if said.isupper() else _USUAL_LETTERS)
        if said[0].upper() not in known:
            continue
        is_clear = text.startswith(")", end) or _is_named(text, start, end, lexicon)
        is_also_a_word = lexicon.role_of(said) != SYMBOLS["WORD"]
        if not is_clear or (is_also_a_word and said != "A"):
            word = _WORD_BEFORE.search(text, max(start - _CONTEXT, 0), start)
            if word and outline_of(text[max(start - _CONTEXT, 0) : start], lexicon)[-1] == _WORD:
                continue
            # A capital A after a word is a letter, since the article would be small there.
            may_be_a_word = is_also_a_word and not (word and said not in "I" + said.lower())
            if may_be_a_word and not _is_used_as_a_letter(text, match, options, lexicon):
                continue
        heading = _HEADS_A_TEXT.match(text, end)
        is_heading = bool(heading and not _is_linked(heading[1] or heading[2], lexicon))
        yield Mention(start, end, frozenset(said.upper()), is_clear and said.isupper(), is_heading)


def _is_named(text: str, start: int, end: int, lexicon: Lexicon) -> bool:
    """As in "option B" and "B选项"."""
    names, opening = lexicon.cues.option, start - text.startswith("(", start - 1)
    before = ending_at(f"{names},{lexicon.cues.answer}", text, opening)
    return bool(before or (starting_at(names, text, end) and text[end] != " "))


def _is_linked(text: str, lexicon: Lexicon) -> bool:
    return frames.after(frames.LINKED, outline_of(text[:_CONTEXT], lexicon), 0)


def _is_used_as_a_letter(
    text: str, letter: re.Match[str], options: Options, lexicon: Lexicon
) -> bool:
    rest = text[letter.end() : letter.end() + _CONTEXT]
    if letter[0].islower() and lexicon.role_of(letter[0]) in symbols("AND OR"):
        return not rest.startswith(" ")  # The "e" of Portuguese
    if letter[0].islower() and _CAPITAL_AFTER.match(rest):
        return False  # The "a" of "é a B"
    if not _WORD_AFTER.match(rest) or _is_linked(rest, lexicon):
        return True
    own_text = plain(options.get(letter[0].upper(), "")).lower()
    return bool(own_text) and text[letter.end() + 1 :][: len(own_text)].lower() == own_text


def _places(text: str, options: Options, lexicon: Lexicon) -> Iterator[Mention]:
    """Options that are named by their place, as in "the third option"."""
    letters = list(options)
    for language in lexicon.languages if letters else ():
        places = [*zip(language.replies.ordinals.split(","), letters, strict=False)]
        for ordinal, letter in *places, (language.replies.last, letters[-1]):
            for match in re.finditer(any_of(ordinal), text, re.IGNORECASE):
                if named := starting_at(lexicon.cues.option, text, match.end()):
                    yield Mention(match.start(), named.end(), frozenset(letter))


def _texts(text: str, options: Options, lexicon: Lexicon) -> Iterator[Mention]:
    spellings = [
        (without_article(plain(each), lexicon), letter) for letter, each in options.items()
    ]
    for mention in find_phrases(text, spellings, lexicon):
        said = text[mention.start : mention.end]
        if len(said) == 1 and said.upper() in options:
            continue  # An option such as blood group "A": the letter wins.
        if said[-1].isdigit() and _SUM_AFTER.match(text, mention.end):
            continue
        if _SUM_BEFORE.search(text, max(mention.start - 8, 0), mention.start):
            continue
        if len(mention.values) > 1:  # Only case or punctuation tells them apart: (0, 1) and [0, 1].
            around = text[max(mention.start - 2, 0) : mention.end + 2]
            exact = frozenset(name for name in mention.values if plain(options[name]) in around)
            mention = mention._replace(values=exact or mention.values)
        # A number or a very short word turns up in any working, so it needs a context.
        yield mention._replace(is_clear=len(said.encode()) > 2 and any(map(str.isalpha, said)))
