"""What a language gives to the reader.

A text below is a list of phrases in lower case, with commas between them. Brackets spell out
variants, so "rule(|d) out" is "rule out" and "ruled out". Among the cues, a star at the end of a
word stands for any ending, as in "exclud*", and a star before a word makes it a particle that is
written onto other words. Of two phrases that fit, the longer counts. Anything may be left out.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from refevals.languages.speech import Speech

Table = Mapping[str, str]
"""For each key, the phrases that mean it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Cues:
    """The words that tell what a reply thinks of a value, X. A phrase has its first role."""

    no_cue: str = ""
    """Ordinary words that only look like cues: "non-profit"."""
    is_not: str = ""
    """A denial with its verb: "isn't"."""
    not_: str = ""
    """Denies what follows, or at the end of a clause what came before: "not X", "X is not"."""
    not_before: str = ""
    """Denies only what came before: "X-free"."""
    excludes: str = ""
    """Denies only what follows: "rather than X"."""
    ruled_out: str = ""
    """ "I rule out X", "X is ruled out"."""
    wrong: str = ""
    right: str = ""
    no: str = ""
    """A no that cannot deny a word: "nope"."""
    correction: str = ""
    """Takes back what was said: "wait", "I meant"."""
    supposes: str = ""
    """Opens a thought that the reply does not stand by: "whether", "some say"."""
    if_: str = ""
    although: str = ""
    because: str = ""
    so: str = ""
    but: str = ""
    and_: str = ""
    or_: str = ""
    either: str = ""
    """Opens a guess: "either", "one of"."""
    between: str = ""
    maybe: str = ""
    also: str = ""
    partly: str = ""
    than: str = ""
    answer: str = ""
    label: str = ""
    """What an answer may be called, though a working uses the word too: "result", "category"."""
    option: str = ""
    chooses: str = ""
    thinks: str = ""
    confidence: str = ""
    """A noun that makes a remark of a figure: "confidence: 90%"."""
    sure: str = ""
    """The same after the figure: "90% sure"."""
    chance: str = ""
    """The same only in brackets, since a question may ask for it: "(probability 90%)"."""
    aside: str = ""
    """With a colon, it opens a remark: "Note:"."""
    be: str = ""
    asks: str = ""
    """A particle that makes a question."""
    closing: str = ""
    """A particle that closes a statement."""
    soft: str = ""
    """Changes nothing: "probably", "not only"."""
    article: str = ""
    pronoun: str = ""
    """Stands for the thing asked about: "it", "this"."""
    that: str = ""
    """Opens a clause, with or without a comma before it: "I doubt that it is X"."""
    small: str = ""
    """The other words without content, such as prepositions. They also tell the language."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Replies:
    """Set phrases of a reply."""

    answer_labels: str = ""
    """With a colon or as a heading, these mark the final answer."""
    answer_phrases: str = ""
    """These mark it inside a sentence: "the answer is"."""
    answer_fillers: str = ""
    """These may stand between such a phrase and the answer: "therefore"."""
    no_answers: str = ""
    """After such a phrase, these are a remark and no answer: "the answer is below"."""
    titles: str = ""
    """Their full stop ends no sentence: "dr"."""
    sources: str = ""
    """What opens a citation in brackets: "[source 1]"."""
    before_values: str = ""
    """After these, brackets hold a value and no citation: "returns [1]"."""
    yes: str = ""
    no: str = ""
    undecided: str = ""
    refusals: str = ""
    pleasantries: str = ""
    """Greetings and offers of help, which state nothing."""
    lists_nothing: str = ""
    """A whole reply that is an empty list: "none"."""
    ordinals: str = ""
    """From "first" on, for "the second option"."""
    last: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Questions:
    """What shows that a question asks for these things."""

    several: str = ""
    order: str = ""
    place: str = ""
    who: str = ""
    how_many: str = ""
    explanation: str = ""
    in_units: str = ""
    """Stands before the unit that the answer is to be in."""
    in_full: str = ""
    """Every digit, or the very day."""
    identifier: str = ""
    true_or_false: str = ""
    winner: str = ""
    loser: str = ""
    either_way: str = ""
    """Has a denial but denies nothing: "or not"."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Numbers:
    """What Babel and text2num do not know about numbers, dates and units."""

    numerals: Mapping[int, str] = field(default_factory=dict)
    """Only for a language that no library reads. Neighbours add up, and scales multiply."""
    ordinals: Mapping[int, str] = field(default_factory=dict)
    """The same for the days of a month."""
    characters: str = ""
    """The numerals that are single characters, which cn2an reads."""
    counters: str = ""
    """What shows that the numeral before it is a number and no part of a word."""
    ones: str = ""
    """Words for 1 that are also articles or pronouns."""
    indefinite: str = ""
    """These count as 1 only before a scale or a fraction: "a thousand"."""
    not_numbers: str = ""
    """Phrases with a number word that give no number: "no one"."""
    point: str = ""
    fractions: Mapping[int, str] = field(default_factory=dict)
    """By denominator."""
    and_a_half: str = ""
    whole_and: str = ""
    """Adds a smaller part: "2 and 1/2", "2 hours and 5 minutes"."""
    under_over: str = ""
    """Parts a denominator from the numerator that follows it."""
    scales: Mapping[int, str] = field(default_factory=dict)
    shares: Mapping[int, str] = field(default_factory=dict)
    """What follows a share, by its whole: {100: "per cent"}."""
    minus: str = ""
    spelled: Table = field(default_factory=dict)
    """Other ways to say a value, by its plain form. Each # is a number, and the plain form may add
    to it: {"12:00": "noon", "#:30": "half past #", "#-1:45": "quarter to #"}. Number words are
    digits by then, and "and a half" is ".5"."""
    about: str = ""
    none: str = ""
    """Says zero without a number."""
    start: str = ""
    """The "from" of "from 4 to 6"."""
    to: str = ""
    """Parts the ends of a range."""
    odds: str = ""
    """Parts two numbers that are one figure: "1 in 3"."""
    of: str = ""
    """Leads from a scale or a fraction to what is counted: "a third of"."""
    at: str = ""
    """Parts a date from its time."""
    per: str = ""
    powers: Mapping[int, str] = field(default_factory=dict)
    """Before or after a unit: {2: "square"}."""
    units: Table = field(default_factory=dict)
    """By Pint's name, the currency's code, or symbols such as "km/h"."""
    endings: str = ""
    """What the name of a unit may end in, as it is inflected."""
    before: Table = field(default_factory=dict)
    """Words before a number that change what it says, by "aspect: value"."""
    after: Table = field(default_factory=dict)
    periods: str = ""
    """Makes a name of a number: the "century" of "5th century"."""
    ordinal_endings: str = ""
    date_links: str = ""
    """May stand between the parts of a date: "of"."""
    month_words: str = ""
    """Months that are also ordinary words, and so need a capital or a year."""
    year_marks: str = ""
    month_marks: str = ""
    day_marks: str = ""
    hour_marks: str = ""
    """Follows an hour: "o'clock"."""
    minute_marks: str = ""
    half_past: str = ""
    morning: str = ""
    afternoon: str = ""

    @property
    def openers(self) -> str:
        """The phrases that qualify the number after them."""
        return ",".join([self.about, *self.before.values()])


@dataclass(frozen=True, kw_only=True, eq=False)
class Words:
    """What free text is compared by, beyond its stems."""

    same: str = ""
    """Groups of words that mean the same, with a semicolon after each group."""
    opposites: str = ""
    """Such groups in pairs, with a slash between the two."""
    contrasts: str = ""
    """Groups of words of which only one can hold, such as the colours."""
    common: str = ""
    """Ordinary words that are cues in another language, so that they do not pass for it."""
    telling_endings: str = ""
    """Endings of words that show the language where a terse text has no cue: "ly"."""
    kinds: str = ""
    """These only say what kind of thing a name is, and people leave them out: "river"."""
    denying_prefixes: str = ""
    """These make the opposite of a label: "non"."""
    having: str = ""
    """What such a prefix replaces, if anything."""
    prefixes: str = ""
    """These make another word of the one that follows: "vice"."""
    suffixes: str = ""
    name_openers: str = ""
    """These make another place of a place: "new"."""
    relatives: str = ""
    """With these a reply has a name only to describe another: "rival"."""
    of: str = ""
    """Leads from such a word to the name: "a rival of X"."""
    whose: str = ""
    """Leads from the name to such a word: "X's rival"."""
    outdoes: str = ""
    """Stands before the one who comes second: "followed by X"."""
    beats: str = ""
    loses: str = ""
    doer: str = ""
    """Marks who acts in a passive sentence: "bought by X"."""
    either_way: str = ""
    """The words on its two sides can change places: "times"."""
    formulas: Table = field(default_factory=dict)
    """Words that mean something in a formula, by their LaTeX or by their part in it."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Patterns for what differs between spellings of a word, each with its replacement."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Examples:
    """The tests put each kind of answer into each frame. {x} is what the frame speaks of, and
    {other} is another value.
    """

    question: str
    plain: tuple[str, ...]
    denied: tuple[str, ...]
    ruled_out: tuple[str, ...]
    hedged: tuple[str, ...]
    corrected: tuple[str, ...]
    """These turn from {other} to {x}."""
    remarked: tuple[str, ...]
    """These give {x}, and then a remark."""
    names: tuple[str, str]
    yes: tuple[str, ...]
    """The word, and then other replies that say it."""
    no: tuple[str, ...]
    values: Mapping[str, str]
    """Numbers, measures and dates as the language writes them, each with its plain form."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    code: str
    """As Babel and text2num know it."""
    script: str
    """What tells it from the languages of other scripts, as the inside of a character class."""
    stemmer: str = ""
    """As PyStemmer knows it."""
    inflects: bool = False
    """Whether a label or a name changes its ending to suit the sentence."""
    capitalises_nouns: bool = False
    cues: Cues
    replies: Replies
    questions: Questions
    numbers: Numbers
    words: Words
    examples: Examples
    speech: Speech = field(default_factory=Speech)
