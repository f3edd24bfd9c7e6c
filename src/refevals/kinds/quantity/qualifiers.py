"""The words beside a number that change what it says: "at most 5" is not "at least 5"."""

import re
from collections.abc import Iterator

Qualifier = tuple[str, str]
"""What is qualified, such as "bound", and the line of the table that says how."""

_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_ZONES = "utc,gmt cet cest bst ist jst aest est,edt,et cst,cdt,ct mst,mdt pst,pdt,pt"

# A line has the phrases that stand before a number, then a bar, then those that stand after it.
# The phrases of a line mean the same, and another thing than those of the other lines.
_TABLE = {
    "bound": [
        "more than,greater than,over,above,>,大于,多于,高于,超过 |",
        "less than,fewer than,under,below,<,小于,少于,低于,不到,不足 |",
        "at least,no less than,not less than,no fewer than,≥,>=,至少,最少,不少于,不小于,不低于,"
        "大于等于 | or more,or above,以上",
        "at most,no more than,not more than,≤,<=,至多,最多,不超过,不多于,不大于,不高于,"
        "小于等于 | or less,or fewer,or below,以下,以内",
    ],
    "change": [
        "up,rose,rise,grew,gained,increase,increased,gain,profit,增长,增加,上升,上涨,提高,盈利"
        " | increase,rise,gain,profit,more,higher",
        "down,fell,fall,dropped,lost,decrease,decreased,loss,减少,下降,下跌,降低,亏损"
        " | decrease,drop,fall,loss,less,fewer,lower",
    ],
    "direction": ["北纬 | n,north", "南纬 | s,south", "东经 | e,east", "西经 | w,west"],
    "era": ["公元前 |", "公元 |"],
    "period": [f"{name} | {name}" for name in ("q1", "q2", "q3", "q4", "h1", "h2")],
    "day": [
        f"{day},周{han},星期{han} | on {day}"
        for day, han in zip(_DAYS.split(), "一二三四五六日", strict=True)
    ],
    "time zone": [f"| {names}" for names in _ZONES.split()],
}


def _phrases(side: int) -> Iterator[tuple[str, Qualifier]]:
    for aspect, lines in _TABLE.items():
        for line in lines:
            for phrase in filter(None, line.split("|")[side].strip().split(",")):
                yield phrase, (aspect, line)


BEFORE, AFTER = dict(_phrases(0)), dict(_phrases(1))
# "at least", "fell by" or "a loss of", at the end of what stands before a number.
_BEFORE = re.compile(rf"(?:(?<![a-z])|(?![a-z]))({'|'.join(BEFORE)})(?: by| of| at|[,了])? ?\Z")
_AFTER = re.compile(rf" ?[个人]?({'|'.join(AFTER)})(?!(?<=[a-z\d])[a-z\d])")
_REACH = 20


def qualifiers_between(before: str, after: str) -> tuple[Qualifier, ...]:
    """Those of a number that has these texts on its two sides."""
    opening = _BEFORE.search(before[-_REACH:].lower())
    closing = _AFTER.match(after[:_REACH].lower())
    found = opening and BEFORE[opening[1]], closing and AFTER[closing[1]]
    return tuple(filter(None, found))
