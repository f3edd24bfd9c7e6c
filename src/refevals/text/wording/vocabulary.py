"""The few words of English and Chinese that answer_match knows. All are in lower case."""

import unicodedata


def _words(text: str) -> list[str]:
    return text.split()


FUNCTION_WORDS = frozenset(
    _words(
        """
        a an the of in on at to for from by with as into onto about than and or but nor so if
        is are was were be been being am do does did has have had would will can could should
        i it its he she they him his her their them we our you your my me this that these those
        there which who whom whose what when where why how also both either very such
        because since while approximately roughly around answer called known named
        mr mrs ms dr sir
        的 了 是 在 和 与 及 或 等 被 把 也 都 就 而 其 这 那 吗 呢
        以及 或者 因为 所以 因此 由于 可以 通过 一个 一种 什么 哪些 哪个 包括 主要 答案
        """
    )
)

WORDS_FOR_KINDS = frozenset(
    _words(
        """
        ocean sea river lake mount mountain island desert city town republic
        university museum stadium company acid theory effect disease syndrome
        king queen president emperor pope professor
        市 省 县 镇
        """
    )
)
"""Words that only say what kind of thing a name is, and that people leave out."""

# In each line, the words before the bar mean the same, and the opposite of those after it.
_OPPOSITES = """
    increase increases increased increasing rise rises rising higher greater larger bigger
    | decrease decreases decreased decreasing falls falling drops reduces reduced lower smaller
    ; more | less fewer ; faster | slower ; longer | shorter ; stronger | weaker
    ; positive positively | negative negatively ; before earlier | after later
    ; above | below ; maximum | minimum ; left | right ; inside | outside
    ; north northern | south southern ; east eastern | west western
    ; directly | inversely ; gain gains | lose loses loss ; absorbs | releases emits
    ; 增 升 | 减 降 ; 大 | 小 ; 高 | 低 ; 多 | 少 ; 快 | 慢 ; 强 | 弱 ; 正 | 负 反
    ; 左 | 右 ; 东 | 西 ; 南 | 北 ; 吸 | 放
"""
_SIDES = [[_words(side) for side in line.split("|")] for line in _OPPOSITES.split(";")]
OPPOSITE = {ours[0]: theirs[0] for sides in _SIDES for ours, theirs in (sides, sides[::-1])}

_NUMBERS = [
    "zero one two three four five six seven eight nine ten eleven twelve",
    "- first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    "- - ii iii iv - vi vii viii ix - xi xii xiii xiv xv xvi xvii xviii xix xx",
]
_SHORT_FORMS = {"st": "saint", "mt": "mount", "jr": "junior", "jnr": "junior", "hrs": "hour"}
SAME_MEANING = (
    {word: side[0] for sides in _SIDES for side in sides for word in side}
    | {word: str(value) for line in _NUMBERS for value, word in enumerate(_words(line))}
    | _SHORT_FORMS
    | {"never": "not", "non": "not"}
)
"""The term that stands for a word."""

GREEK_LETTERS = {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεθμπσω"}
