"""Yes and no."""

import re
from functools import cache
from itertools import pairwise

from refevals.reading import frames
from refevals.reading.claims import Claim, Mention, Stance, claims_in, outline_of
from refevals.reading.commitment import Commitment, commitment
from refevals.reading.lexicon import Lexicon
from refevals.text.phrases import any_of, by_phrase

_CONTEXT = 32


def yes_no_mentions(text: str, lexicon: Lexicon) -> list[Mention]:
    """The words for yes and no that stand by themselves, unlike those of "no doubt"."""
    words = _words(lexicon)[0].finditer(text)
    mentions = [mention for word in words if (mention := _mention(word, lexicon))]
    # In "Yes. No, no." the first no stays a cue, which takes the yes back.
    cues = [
        one for one, other in pairwise(mentions[1:]) if text[one.end : other.start].strip() == ","
    ]
    return [each for each in mentions if each not in cues] if cues else mentions


def opening_yes_or_no(text: str, lexicon: Lexicon) -> Mention | None:
    word = _words(lexicon)[0].match(text)
    return _mention(word, lexicon) if word else None


def _mention(word: re.Match[str], lexicon: Lexicon) -> Mention | None:
    text, (start, end) = word.string, word.span()
    if not frames.after(frames.STANDS_ALONE, outline_of(text[end : end + _CONTEXT], lexicon), 0):
        return None
    opening = outline_of(text[max(start - _CONTEXT, 0) : start], lexicon)
    is_a_number = re.match(r"\. ?\d", text[end : end + 3])  # "No. 5"
    if is_a_number or not frames.before(frames.STANDS_FREE, opening, len(opening)):
        return None
    return Mention(start, end, frozenset([_words(lexicon)[1][word[0].lower()]]))


def yes_or_no(text: str, lexicon: Lexicon) -> Commitment:
    return commitment(with_its_opening(claims_in(text, yes_no_mentions(text, lexicon), lexicon)))


def with_its_opening(claims: list[Claim]) -> list[Claim]:
    """What follows the first word of "No it is not" explains it, and does not deny it."""
    if claims and claims[0].start == 0 and claims[0].precedes(frames.RUNS_ON):
        claims[0].stance = Stance.DECLARED
    return claims


@cache
def _words(lexicon: Lexicon) -> tuple[re.Pattern[str], dict[str, bool]]:
    says_yes = by_phrase({True: lexicon.replies.yes, False: lexicon.replies.no})
    return re.compile(any_of(says_yes), re.IGNORECASE), says_yes
