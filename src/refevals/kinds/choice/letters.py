"""The options that a reference names, and those that a reply commits to."""

import re
from collections.abc import Iterator
from numbers import Real
from string import ascii_uppercase

from refevals.kinds.choice.commitment import Commitment, commitment
from refevals.kinds.choice.mentions import Mention, find_phrases, plain, words
from refevals.kinds.choice.option_lists import Options
from refevals.text.normalize import light

# Where the options are not known, a small letter or a run of capitals must be among these.
_USUAL_LETTERS = frozenset("ABCDEFGHIJ")

# Letters that stand alone, as in "B", "(b)" and "AC", but not in "B12", "e.g.", "°C" or "P(A)".
_LETTERS = re.compile(
    r"(?<![A-Za-z\d°\\^_'’à-ÿ])(?<![A-Za-z\d]-)(?<!\b[A-Za-z][.(])(?<!\d )"
    r"(?:[A-Z]{1,10}|[a-z]{1,4})"
    r"(?![A-Za-z\d^_+#à-ÿ]|['’][a-z]|-[a-z]|\.[A-Za-z]\b|\([\w,]\W| ?[=*∩∪])"
    r"|(?<=['’])(?<!\w.)[A-Za-z](?=['’])"
)
# What follows the letters A and I, and all small ones, but not the article or the pronoun.
_AFTER_A_LETTER = re.compile(
    r"(?! [\w\"“]|, (?:for|too|however|personally)\b)"
    r"| (?:is|are|and|or|nor|because|since|as|but|seems|fits|matches|which|it is"
    r"|would be|(?:could|might|may|must) (?:also )?be|isn['’]t|[A-Z]|[b-j]|[\u3400-\u9fff])"
    r"(?![A-Za-z]|-\w)"
)
# "option B", "选项B", or the opening of "(B)".
_NAMED_BEFORE = re.compile(r"(?:\b(?:options?|choices?|letter|answer) \(?|选项 ?|\()\Z", re.I)
# "B选项", "B项", or the closing of "(B)" and "B)".
_NAMED_AFTER = re.compile(r" ?选?项|\)")
# What makes a heading of a letter: "B. Paris", "B) 42", "B Paris", "B 巴黎", but not "B) is".
_HEADS_A_TEXT = re.compile(
    r"[.:、)\]]{1,2} ?(?!(?:is|are|and|or)\b)[^\s.,;)]| [A-Z][a-z]| [\u3400-\u9fff]"
)
# A word before a letter makes a name of it, as in "vitamin C", unless it is one of these.
_WORD_BEFORE = re.compile(r"\b([A-Za-z'’]+) \Z")
_LINKING_WORDS = re.compile(
    r"options?|choices?|letters?|answers?|is|are|be|was|(?:it|that|answer)['’]s|and|or|nor|but|not|so"
    r"|that|then|thus|hence|therefore|think|believe|say|guess|choose|chose|pick|select|with|for"
    r"|to|on|of|out|than|both|either|neither|between|because|since|while|whereas|maybe|perhaps"
    r"|leaves|leaving|matches|means?|meant|makes|towards?|if|whether|as|except|also|indeed|wait|no"
    r"|\w+ly|\w+n['’]t|eliminate|exclude|remains"
    r"|else|doubt|otherwise|only|about|est|ist|lautet|es|(?:al)?though|however|yet|over|unlike|vs|versus|[a-z]",
    re.IGNORECASE,
)
# What may part a letter from its option's text: "B. Paris", "(B) - 'Paris'", "B (Paris)".
_LETTER_TO_TEXT = re.compile(r"[ .,:、)\]–—(\"“'-]{0,6}(?:(?:the|an?) )?", re.IGNORECASE)
# The end of a sentence or a line.
_FULL_STOP = re.compile(r"[)\"”' ]{0,3}(?:$|\n|\.(?!\d)|。)")
# A number that is only part of a sum: "2 + 3", "4^2", "2 3/4".
_SUM_AFTER = re.compile(r" ?[-+*/^×÷=√] ?[\d(\\]| \d|[\\π{]")
_SUM_BEFORE = re.compile(r"(?:[\d)] ?[-+*/^×÷]|[√^_]|(?<!boxed)\{) ?\Z")
# The article that a reply may leave out of "The Nile".
_ARTICLE = re.compile(r"(?:the|an?) (?!(?:and|or|is)\b)(?=\w\w)", re.IGNORECASE)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_HAN_ORDINALS = "一二三四五六七八九十"
# "the third option" and "第三个选项".
_BY_PLACE = re.compile(
    rf"\b({'|'.join(_ORDINALS)}|last) option\b|第([{_HAN_ORDINALS}])个选项", re.IGNORECASE
)
# A reference that is only letters: "B", "(b).", "Option B", "A, C", "A and C", "AC".
_REFERENCE_FILLER = re.compile(
    r"\b(?:and|options?)\b|选项|[\s,、;&和()\[\]'\"。]|\.$", re.IGNORECASE
)


def reply_choices(reply: str, options: Options) -> Commitment:
    """The letters that a reply commits to, or those between which it hedges."""
    if letters := _only_letters(reply, options) or _only_text(reply, options):
        return Commitment(letters)
    text = plain(reply)
    return commitment(text, _mentions(text, options))


def reference_choices(reference: object, options: Options) -> frozenset[str] | None:
    """The letters that a reference means, or None if it is no choice among these options.

    It may be letters, an option's text, both, or a zero-based index.
    """
    if isinstance(reference, Real) and not isinstance(reference, bool):
        return indexed(float(reference), options) or _only_text(f"{reference:g}", options)
    text = str(reference)
    if letters := _only_letters(text, options) or _only_text(text, options):
        return letters
    if re.fullmatch(r"\d\d?", text.strip()):  # An index that a CSV file has made text.
        return indexed(int(text), options)
    # Here an option's text must be whole, or "Paris, Texas" would pass for "Paris".
    text = plain(text)
    mentions = list(_letters(text, options))
    return commitment(text, mentions).chosen or None


def indexed(index: float, options: Options) -> frozenset[str] | None:
    """The letter at a zero-based index."""
    letters = list(options or ascii_uppercase)
    return frozenset(letters[int(index)]) if index in range(len(letters)) else None


def _only_letters(text: str, options: Options) -> frozenset[str] | None:
    if len(text) > 100:
        return None
    letters = _REFERENCE_FILLER.sub("", plain(text))
    if len(letters) == 1 and letters.isascii() and letters.upper() in (options or ascii_uppercase):
        return frozenset(letters.upper())
    if _is_a_run(letters, options) and not _only_text(text, options):
        return frozenset(letters.upper())
    return None


def _is_a_run(letters: str, options: Options) -> bool:
    """Whether these are several options' letters: "AC", "CA" or "ac", but not "DNA" or "bad"."""
    capitals = letters.upper()
    if len(set(capitals)) != len(capitals) or not set(capitals) <= set(options or _USUAL_LETTERS):
        return False
    if letters.isupper():
        return True
    return letters.islower() and list(letters) == sorted(letters) and letters not in ("be", "hi")


def _only_text(text: str, options: Options) -> frozenset[str] | None:
    """The option whose whole text this is, by the strictest comparison that finds one."""
    if options and len(text) <= 2 * max(map(len, options.values())) + 20:
        for form in (str.strip, light, _loosely):
            said = form(text)
            for letter, option in options.items():
                if said and form(option) == said:
                    return frozenset(letter)
    return None


def _loosely(text: str) -> str:
    return " ".join(words(_without_article(plain(text))))


def _without_article(text: str) -> str:
    article = _ARTICLE.match(text)
    return text[article.end() :] if article else text


def _mentions(text: str, options: Options) -> list[Mention]:
    """Every letter and option's text in the reply, in order. "B. Paris" is one mention."""
    found = [*_letters(text, options), *_texts(text, options)] or [*_places(text, options)]
    mentions: list[Mention] = []
    for mention in sorted(found, key=lambda each: (each.start, -each.end)):
        if mentions and mention.start < mentions[-1].end:
            continue
        if mentions and _is_its_text(text, mentions[-1], mention):
            letter = mentions.pop()
            # Two options can have the same text. A letter beside another's text names both.
            names = letter.names if letter.names <= mention.names else letter.names | mention.names
            mention = Mention(letter.start, mention.end, names, is_heading=True)
        mentions.append(mention)
    return mentions


def _is_its_text(text: str, letter: Mention, said: Mention) -> bool:
    if letter.end - letter.start > 1 or text[letter.start].upper() not in letter.names:
        return False
    if not _LETTER_TO_TEXT.fullmatch(text, letter.end, said.start):
        return False
    is_a_letter = set(text[said.start : said.end].upper()) == said.names
    return not is_a_letter and bool(letter.names <= said.names or _FULL_STOP.match(text, said.end))


def _letters(text: str, options: Options) -> Iterator[Mention]:
    for match in _LETTERS.finditer(text):
        said, (start, end) = match[0], match.span()
        if len(said) > 1 and not (said.isupper() and _is_a_run(said, options)):
            continue
        known = options or (ascii_uppercase if said.isupper() else _USUAL_LETTERS)
        if said[0].upper() not in known:
            continue
        context = text[max(start - 20, 0) : start]
        named = _NAMED_BEFORE.search(context)
        is_clear = bool(_NAMED_AFTER.match(text, end) or (named and named[0] != "("))
        if not is_clear or said in ("a", "I"):
            if (word := _WORD_BEFORE.search(context)) and not _LINKING_WORDS.fullmatch(word[1]):
                continue
            if _may_be_a_word(said, context) and not _is_used_as_a_letter(text, match, options):
                continue
        is_heading = bool(_HEADS_A_TEXT.match(text, end))
        yield Mention(start, end, frozenset(said.upper()), is_clear and said.isupper(), is_heading)


def _may_be_a_word(said: str, context: str) -> bool:
    """A capital A after a word is a letter, since the article would be small there."""
    return said in ("a", "I", "i") or (said == "A" and not _WORD_BEFORE.search(context))


def _is_used_as_a_letter(text: str, letter: re.Match[str], options: Options) -> bool:
    if _AFTER_A_LETTER.match(text, letter.end()):
        return True
    own_text = plain(options.get(letter[0].upper(), "")).lower()
    return bool(own_text) and text[letter.end() + 1 :][: len(own_text)].lower() == own_text


def _places(text: str, options: Options) -> Iterator[Mention]:
    letters = list(options)
    for match in _BY_PLACE.finditer(text):
        if match[2]:
            at = _HAN_ORDINALS.index(match[2])
        else:
            word = match[1].casefold()
            at = _ORDINALS.index(word) if word in _ORDINALS else len(letters) - 1
        if at in range(len(letters)):
            yield Mention(*match.span(), frozenset(letters[at]), is_clear=True)


def _texts(text: str, options: Options) -> Iterator[Mention]:
    phrases = [(_without_article(plain(option)), letter) for letter, option in options.items()]
    for mention in find_phrases(text, phrases):
        said = text[mention.start : mention.end]
        if len(said) == 1 and said.upper() in options:
            continue  # An option such as blood group "A": the letter wins.
        if said[-1].isdigit() and _SUM_AFTER.match(text, mention.end):
            continue
        if _SUM_BEFORE.search(text, max(mention.start - 8, 0), mention.start):
            continue
        if len(mention.names) > 1:  # Only case or punctuation tells them apart: (0, 1) and [0, 1].
            around = text[max(mention.start - 2, 0) : mention.end + 2]
            exact = frozenset(name for name in mention.names if plain(options[name]) in around)
            mention = mention._replace(names=exact or mention.names)
        # A number or a very short word turns up in any working, so it needs a context.
        yield mention._replace(is_clear=len(said.encode()) > 2 and any(map(str.isalpha, said)))
