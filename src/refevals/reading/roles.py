"""The roles that the pieces of a text can have. Each is one character of a text's outline."""

from dataclasses import fields
from functools import cache

from refevals.languages.language import Cues

MARKS = {
    "PAUSE": ", 、",
    "SEMICOLON": ";",
    "STOP": ". 。 ! …",
    "QUERY": "?",
    "COLON": ": 】",
    "LINE": "\n",
    "DASH": "- -- — – •",
    "OPEN": "(",
    "CLOSE": ")",
    "SLASH": "/ |",
    "SIGN": "= ≈ → ->",
    "BOX": r"\boxed \fbox #### <answer> <final_answer> <label> <choice>",
    "UNBOX": "} </answer> </final_answer> </label> </choice> <eoa>",
    "TICK": "✓ ✔ ✅ 👉 ➡",
    "CROSS": "✗ ✘ ❌",
}
"""The roles of what is written alike in every language."""

CUES = {field.name: field.name.rstrip("_").upper() for field in fields(Cues)}
"""The role of each list of cues."""

SYMBOLS = {
    name: chr(0xC0 + at) for at, name in enumerate(["X", "WORD", "NUMBER", *MARKS, *CUES.values()])
}
"""X is a mention, WORD any word that is no cue, and NUMBER digits that are no mention."""

SYMBOLS |= {"NO_CUE": SYMBOLS["WORD"], "IS_NOT": SYMBOLS["BE"] + SYMBOLS["NOT"]}


@cache
def symbols(names: str) -> frozenset[str]:
    """PRONOUN takes in THAT, since many languages have one word for both."""
    return frozenset(SYMBOLS[name] for name in names.replace("PRONOUN", "PRONOUN THAT").split())
