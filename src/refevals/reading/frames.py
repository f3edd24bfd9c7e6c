"""The ways in which a sentence can stand by a value or turn from it, in any language.

A text's outline has one symbol for each of its pieces, so "Es ist nicht Oslo." and "It is not
Oslo." are both PRONOUN BE NOT X STOP. The frames are regular expressions over those symbols.
"""

import re
from functools import cache
from typing import Any

import regex

from refevals.reading.roles import symbols

# Parts of frames. Each names one symbol out of several, unless it has a quantifier.
_PARTS = {
    "SENTENCE_MARK": "[STOP QUERY LINE]",
    "CLAUSE_MARK": "[STOP QUERY LINE PAUSE SEMICOLON COLON]",
    "IN_CLAUSE": "[^STOP QUERY LINE PAUSE SEMICOLON COLON BUT]",
    "IN_SENTENCE": "[^STOP QUERY LINE]",
    "AT_START": "(?:^ | CLAUSE_MARK | [DASH OPEN])",
    "AT_END": """CLOSING*
        (?:$ | [STOP LINE PAUSE SEMICOLON COLON DASH OPEN CLOSE UNBOX TICK BECAUSE])""",
    # Words that change nothing: "is *most likely* X".
    "HUSH": "(?:[SOFT MAYBE ALSO SO THINKS SURE SMALL] PAUSE?){0,5}",
    # Words without content: "not *at all likely to be in the* X".
    "FILL": "[SOFT MAYBE ALSO THINKS SMALL BE ARTICLE PRONOUN CLOSING CHOOSES ANSWER LABEL OPTION]",
    # "Wait", and "No," or "Oh no," at the start of a clause.
    "TAKES_BACK": """(?:CORRECTION
        | (?: NO (?<=AT_START [WORD BUT ALTHOUGH SOFT]? NO) | WRONG (?<=AT_START WRONG{1,2})
            | [NOT NOT_BEFORE] (?<=AT_START [WORD BE]? .) ) (?=CLOSING? [PAUSE STOP DASH]))""",
    # The rest of a clause, and of one that depends on it: "*to me, that it is* X".
    "ONWARDS": "(?:[IN_CLAUSE--[SUPPOSES CORRECTION]] | PAUSE THAT){0,14}",
}

# What belongs to a mention: "the option (X)", "X项".
WRAPPING = "(?:ARTICLE? ANSWER? OPTION{1,2})? (?:OPEN X CLOSE | X CLOSE?) (?:OPTION (?!X))?"

# Between two mentions.

# "X, Y and Z", "XY".
AND = "[PAUSE SEMICOLON]? AND? ARTICLE? | ALSO"
# "X or Y", "X/Y", "X (or maybe Y)", "maybe X, maybe Y", "X or it could be Y".
# Also "it may be X, but also Y", and "X maybe, Y maybe". It takes in the second mention.
OR = """(?: WORD{0,2} [PAUSE STOP OPEN DASH CLOSING]{0,3}
        (?:SLASH | OR | EITHER | (?<!WORD) BUT? ALSO? MAYBE AND?) PAUSE? (?:[MAYBE SOFT] PAUSE)?
    | SMALL (?=X BE SOFT* MAYBE)
    | (?<=MAYBE [FILL DASH]{0,3} X) [BE CLOSING]? [PAUSE SEMICOLON]? [BUT ALTHOUGH]? FILL{0,2} ALSO
        [PAUSE DASH]?
    | SMALL? MAYBE [SMALL BUT PAUSE CLOSING STOP]{0,4} (?=X SMALL? MAYBE)
    ) [SOFT MAYBE ALSO SMALL BE ARTICLE PRONOUN]{0,4} X"""
# "X, or Y", which may give another name for X.
RENAMES = "X [PAUSE OPEN] OR ARTICLE? X"
# The same between whole claims: "Answer: X or Answer: Y", "X is right or Y is right".
OR_AGAIN = """(?:UNBOX | BE? RIGHT)? [LINE PAUSE STOP SLASH OPEN DASH]{0,6} (?:OR | ALSO MAYBE)
    [^STOP QUERY SEMICOLON CORRECTION SO X]{0,8}"""
# The text of one heading up to the next: "X. Rome, Y. Bern".
NEXT_HEADING = "[STOP COLON PAUSE]? [^STOP COLON QUERY LINE]{1,20} (?:[PAUSE SEMICOLON] | AND)"

# Before a mention. Each of these is matched backwards from it.

_DECLARES = """(?:
      %s RIGHT? (?:[SMALL PRONOUN RIGHT BECAUSE] IN_CLAUSE{0,16}?)? PAUSE? HUSH BE PAUSE?
        COLON? HUSH EITHER?
    | %s RIGHT? [COLON SIGN DASH LINE]+ HUSH
    ) [LINE COLON DASH]{0,6}"""
# "The answer is X", "Answer: X", \boxed{X}, "the best answer to this would be X".
ANSWERS = f"{_DECLARES % ('ANSWER', 'ANSWER')} | ANSWER RIGHT? | BOX LINE?"
# "Label: X", "the correct option is X", "the result is X".
LABELS = _DECLARES % ("(?:LABEL | [ARTICLE RIGHT] CLOSING? OPTION)", "(?:LABEL | (?<!WORD) OPTION)")
LABELS += "| AT_START BUT? RIGHT BE BUT? HUSH"  # "Correct is X"
# "I choose X", "so it must be X".
CHOOSES = """CHOOSES [SMALL ARTICLE COLON]{0,2}
    | [SO THINKS] PAUSE? (?:PRONOUN HUSH BE | (?<=[SO THINKS] PAUSE?) BE (?<!SO BE)) HUSH"""
# "It is X", "I think X", "Tone: X", "but X".
STATES = """(?:BE PRONOUN? HUSH [ARTICLE EITHER]? HUSH | . COLON LINE* | SIGN
    | [THINKS BUT EITHER BETWEEN SO] PAUSE? THAT? HUSH
    | AT_START [SOFT MAYBE]{1,3} PAUSE?) COLON?"""
# "It is X", and not "X is".
IS_PREDICATE = "BE HUSH ARTICLE?"
# "So it is X", "overall, the tone is X".
CONCLUDES = "(?:SO | AT_START THINKS) PAUSE? IN_CLAUSE{0,16}"
# "Therefore X (is correct)"
SUMS_UP = "SO PAUSE? SOFT?"
# "Wait, X", "Sorry, I misread. It should be X".
CORRECTS = """TAKES_BACK (?!SMALL ARTICLE) [CLAUSE_MARK DASH FILL BUT]{0,10} | PAUSE NOT_BEFORE
    | TAKES_BACK .{0,50} (?:(?:PRONOUN | AT_START) HUSH BE HUSH EITHER? | SO PAUSE?)
    | TAKES_BACK IN_SENTENCE{0,12} (?:BE PRONOUN HUSH | PAUSE PRONOUN)"""
# "Wait. ... X"
RECONSIDERS = "TAKES_BACK .{0,50} | PAUSE NOT_BEFORE"
# "not X", "I don't think it is X", "rule out X", "the wrong answer is X".
# Also "there is no evidence that it is X".
DENIES = """[NOT EXCLUDES] [FILL RIGHT EITHER]{0,8} | (?<!X BE) RULED_OUT FILL{0,3} COLON?
    | (?:NOT [FILL WORD X RIGHT SURE]{0,4} | WRONG) PAUSE? THAT [FILL EITHER]{0,4}
    | NOT [FILL WORD X]{0,5} THINKS PRONOUN? BE
    | (?<!X FILL*) WRONG (?:[ANSWER OPTION PRONOUN SMALL] FILL{0,6} COLON?)"""
# A denial further off: "does not look like X".
NEGATES = "[NOT EXCLUDES] [^STOP QUERY LINE PAUSE SEMICOLON COLON BUT AND SO BECAUSE]{0,10}"
# The same with at most a verb between them: "does not cost X".
NEGATES_VERB = "NOT FILL{0,3} WORD{1,2} FILL{0,3}"
# "I wonder whether X", "some say X", "While X (seems right)", "it is partly X".
SUPPOSES = """(?:(?<!X [SMALL CLOSING]) SUPPOSES | (?<=IN_CLAUSE) IF) ONWARDS
    | AT_START [PRONOUN SMALL]? SUPPOSES PAUSE PRONOUN? BE | AT_START ALTHOUGH | PARTLY"""
# "If the answer is X, (then ...)"
CONDITION = "IF IN_CLAUSE{0,14}"
# "If it asked about Italy, the answer would be X".
IMAGINES = "IF IN_SENTENCE{1,30} (?:SMALL BE | SOFT BE)"
# "Is the answer X?", "Could it be X?"
ASKS = "AT_START (?:OR | [BE MAYBE SMALL] IN_CLAUSE{0,10} | WORD [WORD SMALL]{1,4})"
# "I am torn between X and Y", "either X or Y".
WAVERS = "[EITHER BETWEEN] [FILL AND]{0,3}"
# "It could be X or Y"
GUESSES = "[MAYBE EITHER SUPPOSES] IN_SENTENCE{0,12} | OR"
# "It could also be X", "Or X", "otherwise X".
ALSO_ALLOWS = """(?:MAYBE [ALSO SOFT SMALL PRONOUN]{0,3} BE | ALSO [MAYBE SMALL] [BE CHOOSES]?
    | MAYBE FILL{0,3} ALSO BE? | (?<!BE) OR PAUSE? PRONOUN? BE?
    | [STOP QUERY] BUT? FILL{0,3} MAYBE [SOFT BUT ALSO]{0,2}) ARTICLE?"""
# "Confidence: X", "Note: it took X".
REMARKS = """CONFIDENCE [[FILL WORD]--THAT]{0,3} (?:[COLON SIGN DASH] [FILL WORD]{0,3})? OPEN? SOFT?
    | OPEN CHANCE [FILL COLON]{0,2} | SURE WORD? SMALL
    | (?<=AT_START) ASIDE COLON LINE? IN_SENTENCE{0,30} STOP?"""
# "It is X", "called X", "in X": what brings in an answer, or another name for one.
INTRODUCES = "[BE SMALL OR OPEN COLON CORRECTION] ARTICLE? | X PAUSE"
# "It is X", with nothing else in its sentence.
BARELY = "(?:^ | SENTENCE_MARK) (?:PRONOUN? BE)?"
# "x = X", "the rate is X", "a total of X", "(a) X".
LABELS_A_VALUE = "[SIGN COLON BE SMALL CLOSE] SOFT?"
# "larger than X"
OUTDONE = "THAN ARTICLE?"
# "It lies on the Seine. X"
SENTENCE_START = "[STOP QUERY]"
# "X (is the capital)", "Only X (satisfies both)".
SUBJECT_START = "AT_START | SOFT"
LINE_START = "(?:^ | LINE) [DASH TICK]?"
PARAGRAPH_START = "LINE LINE"
REPLY_START = "^ [DASH TICK]?"
# A short word is no part of a longer phrase: "it is no", but not "there is a no".
STANDS_FREE = """AT_START
    | [BE SOFT MAYBE THINKS THAT AND OR SO SIGN BOX SLASH CORRECTION EITHER NOT BUT BECAUSE]"""
# "about X", "x = X": what may come before an answer that is given at once.
OPENS = "^ (?:WORD{1,2} [SIGN CLOSE])? FILL{0,3}"

# After a mention.

# The clause ends: "X.", "X because", "X rather than Y".
ENDS = "[SOFT BE]{0,2} AT_END | EXCLUDES | SMALL THINKS AT_END | AND [SOFT OR]? NOT"
# "No.", "Yes and no", "No it is not", but not "no doubt".
RUNS_ON = "PAUSE | PRONOUN [BE SMALL] | BE NOT? AT_END"
STANDS_ALONE = f"AT_END | [AND OR SLASH QUERY BUT] | {RUNS_ON}"
# "X clips in 2 months": all that follows only explains it.
SETTLED = "WORD{0,4} (?:AT_END | SMALL)"
# "X is correct.", "X is the best answer", "X fits".
APPROVED = """CLOSING? HUSH (?:BE HUSH)? RIGHT (?:BE? AT_END | ARTICLE | ANSWER)
    | HUSH BE HUSH (?:PRONOUN AT_END | RIGHT? ANSWER AT_END
        | ARTICLE (?:RIGHT | RIGHT{0,2} [ANSWER LABEL OPTION] (?!SMALL)))
    | [SMALL SO] AT_END (?<!QUERY) | PRONOUN BE AT_END | SMALL? CHOOSES CLOSING* (?:$ | STOP)"""
# "X is wrong", "X can be ruled out", "X is not the answer", "X-free", "X? No".
DISMISSED = """DASH? FILL{0,6} (?:WRONG | RULED_OUT (?!FILL{0,3} COLON? X))
    | FILL{0,3} (?:BE RULED_OUT | WORD BE? NOT BE? RIGHT AT_END
        | RIGHT FILL{0,2} [NOT NOT_BEFORE] AT_END)
    | FILL{0,3} (?:WORD{1,2} | BE X) [FILL BECAUSE]{0,2} RULED_OUT [SMALL CLOSING]{0,3} (?:$ | STOP)
    | FILL{0,2} (?:BE [ARTICLE X]? | DASH) (?:[WORD X]? WRONG | [WORD X CLOSING]{2,3} WRONG AT_END)
    | WORD{0,2} FILL{0,4} NOT_BEFORE
    | FILL{0,6} NOT [FILL RIGHT]{0,5} AT_END (?<!COLON)
    | (?:[PAUSE DASH] SOFT+ THAT?)? [NOT NO] (?:$ | STOP)
    | [COLON SIGN] [NO NOT WRONG] AT_END | [ASKS CLOSING]* QUERY (?:NO | BE? NOT | WRONG)"""
# "X is not the capital", unless it goes on with "but".
NEGATED = """(?:[SOFT SMALL MAYBE BE PRONOUN]{1,4} NOT | NOT (?!FILL{0,3} X)
    | SMALL ARTICLE [WORD X]{1,2} NOT [WORD X] STOP
    | [IN_CLAUSE--[OPEN CLOSING]]{0,10} NOT_BEFORE) (?!IN_SENTENCE{0,30} BUT)"""
# "X is not the number of valves"
IS_NOT_THE = "HUSH (?:BE PRONOUN? HUSH NOT | NOT BE) ARTICLE"
# "X is also possible"
ALSO_ALLOWED = """[BE MAYBE]{0,2} ALSO [BE SMALL]? (?:[RIGHT MAYBE WORD SMALL]) BE? AT_END
    | BE WORD ALSO AT_END | (?<=[STOP PAUSE] [AND BUT]? X) SMALL? MAYBE AT_END"""
# "X and Y could be correct"
POSSIBLE = "[SOFT BE SMALL OR]{0,3} [MAYBE EITHER BETWEEN]"
# "X or not"
LEFT_OPEN = "PAUSE? OR (?:NOT AT_END | NUMBER | WORD{1,2} AT_END)"
# "X?" and "is X right?", unless the X is the reply's last word, or it goes on to agree.
# Also "X may seem right, but".
ASKED = """(?:[SMALL CLOSING]{0,2} ASKS QUERY? | CLOSING? QUERY (?!$)
        | [IN_CLAUSE--OPEN]{0,4} [BE RIGHT ANSWER] [IN_CLAUSE--OPEN]{0,6} (?:ASKS QUERY? | QUERY))
        (?!QUERY | [WORD BE RIGHT] CLOSING? [PAUSE STOP])
    | [SMALL CLOSING BE ARTICLE]{0,3} SUPPOSES
        (?: [FILL WORD X RIGHT SUPPOSES]{0,8} (?:PAUSE? BUT | [CLOSING NOT_BEFORE])
        | [WORD BE]? [PAUSE STOP X])"""
QUESTION_MARK = "QUERY (?![WORD BE RIGHT] [PAUSE STOP])"
# "X sure"
REMARKED = "[SMALL CLOSING SOFT]? [SURE CONFIDENCE] | (?<=OPEN X) SMALL? CHANCE"
# "X + 1 = 13", but not "X (12 + 1 = 13)".
WORKED_ON = "[^OPEN STOP LINE]* SIGN"
# "X. Wait, no."
TAKEN_BACK = """[WORD FILL]{0,3} [STOP PAUSE QUERY DASH LINE]{1,4} (?:
      (?:CORRECTION [PAUSE STOP DASH]{0,3})+ BUT? (?:NO | (?:PRONOUN? BE)? (?:NOT RIGHT? | WRONG))
    | BUT (?:PRONOUN? BE NOT | NOT BE) RIGHT? | (?:BUT | PRONOUN BE) FILL{0,3} WRONG
    ) AT_END | THINKS MAYBE? BE PAUSE WRONG"""
# A heading such as "Why not the others:" comes before the next mention.
EXPLAINED = "[^LINE]* LINE+ [^X LINE COLON]{1,8} COLON"
PARAGRAPH_END = "STOP? LINE LINE"
SENTENCE_END = "CLOSING* (?:$ | STOP | LINE)"
# "It comes down to X.", but not "It has vitamin X."
ENDS_IT = """(?<!WORD X) [FILL THINKS SURE]{0,4} (?:$ | [STOP BUT OPEN])
    | (?<![WORD ARTICLE] X) FILL{0,2} PAUSE | CLOSING STOP"""
REPLY_END = "CLOSING* STOP? $"
# "X is", "X and Y are", "X satisfies".
VERB = "[BE WORD SOFT RIGHT] | SMALL WORD"
IS = "BE | SOFT"
# What follows a letter, but not an article or a pronoun: "A is", "A or", "I because".
LINKED = """[AND OR BUT BECAUSE RIGHT NOT] | [SMALL MAYBE] ALSO? BE
    | PRONOUN? BE (?!NOT? [SURE SUPPOSES] | NOT [WORD THINKS])"""
# "X if you mean Italy", "X in 1940".
QUALIFIED = "SOFT? IF | (?<=SMALL BE X) SMALL"
# "X: 0.1, Y: 0.9"
SCORED = "COLON NUMBER WORD? [PAUSE SEMICOLON] X"
# The verdict on a line that opens with a mention: "X. Rome - wrong", "X) Paris ✓".
_VERDICT = "[^LINE]{0,60}? (?:[DASH COLON OPEN PAUSE STOP] PRONOUN? BE? SOFT? %s AT_END | %s)"
LINE_APPROVED = _VERDICT % ("RIGHT", "TICK")
LINE_DISMISSED = _VERDICT % ("[WRONG NO NOT RULED_OUT]", "CROSS")
# A later answer that is no mention: "the answer is Lyon", "the answer is none of these".
ANSWERS_OTHERWISE = "[^X]*? ANSWER (?:BE | COLON+) LINE? FILL{0,3} [WORD NUMBER] [^X]* $"
ANSWERS_NONE = "[^X]*? TAKES_BACK [^X]*? ANSWER (?:BE | COLON) (?:NOT | SUPPOSES) [^X]* $"

# A whole text.

# "3, 5 and x = 15", "(1, 2)", or a value on each line.
ONLY_A_LIST = """(?:[LINE PAUSE SEMICOLON AND OR DASH OPEN CLOSE UNBOX STOP]*
    (?:. [SIGN CLOSE])? X)+ [STOP PAUSE SEMICOLON CLOSE UNBOX LINE]*"""
# The signs of a working, whose answer comes last: "= 12", "so", or a last line such as "Total: 12".
IS_A_WORKING = (
    ".*? (?:SIGN X | SO | TAKES_BACK | AT_START THINKS | LINE [^X LINE]? COLON? X STOP? $)"
)
# "Sorry, I meant 7 days."
CORRECTS_A_VALUE = "TAKES_BACK [CORRECTION NO NOT PAUSE FILL]* WORD{1,3} STOP? $"
ONLY_MAYBE = "MAYBE STOP?"
# "It is.", "They cannot."
SHORT_STATEMENT = """(?: [PRONOUN SMALL]? [SOFT SURE]? [BE SMALL] SOFT?
    | [PRONOUN SMALL SOFT BE]{0,4} [NOT NOT_BEFORE] [SOFT BE PRONOUN CLOSING]{0,2} ) STOP?"""
# "That is a myth"
CALLS_IT_WRONG = ".*? BE SOFT? ARTICLE? WORD? WRONG"
# What follows a marked answer and reopens it: "Wait, ...", "Or ...", "It could also be ...".
REOPENS = ".*? (?:TAKES_BACK | SENTENCE_MARK OR | MAYBE ALSO | ALSO MAYBE)"


def before(frame: str, outline: str, position: int) -> bool:
    """Whether the frame ends at this position."""
    return _compiled(frame, regex.REVERSE).match(outline, 0, position) is not None


def after(frame: str, outline: str, position: int) -> bool:
    """Whether the frame starts at this position."""
    return _compiled(frame).match(outline, position) is not None


def between(frame: str, outline: str, start: int, end: int) -> bool:
    return _compiled(frame).fullmatch(outline, start, end) is not None


def is_plain(outline: str) -> bool:
    """Whether it has no cue that could turn a value."""
    return between("[WORD NUMBER ARTICLE SMALL BE PRONOUN STOP CLOSING]*", outline, 0, len(outline))


def is_negative(outline: str) -> bool:
    return after(".*? [NOT NOT_BEFORE]", outline, 0)


def replaced(frame: str, symbol: str, outline: str) -> str:
    return str(_compiled(frame).sub(symbol, outline))


@cache
def _compiled(frame: str, flags: int = 0) -> Any:
    """Compiling them all takes a while, so each waits until it is needed."""
    return regex.compile(_in_symbols(frame), flags | regex.V1)


def _in_symbols(frame: str) -> str:
    def spell(name: re.Match[str]) -> str:
        if name[0] in _PARTS:
            return _in_symbols(_PARTS[name[0]])
        several = "".join(sorted(symbols(name[0])))
        return several if len(several) == 1 else f"[{several}]"

    return "".join(re.sub(r"[A-Z_]+", spell, frame).split())
