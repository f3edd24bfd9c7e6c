"""The words around a mention that tell what a reply thinks of it, in English and Chinese.

In the examples, X is the mention. In the text that these patterns see, every mention has been
replaced by MASK, so that the "not" of an option "not guilty" negates nothing.
"""

from functools import cache
from typing import Any

import regex

MASK = "\ufffc"

# Words that change nothing: "is *most likely* X", "答案*应该*是X".
_SOFT = (
    r"(?:(?:\w{2,15}ly|most|more|very|quite|rather|just|still|now|also|indeed|therefore|thus|then"
    r"|best|overall|maybe|perhaps|of course|in fact|I think|I believe),? ){0,3}"
)
# "is", "would probably be", "seems"
_IS = (
    rf"(?:['’]s|\b(?:is|are|remains|(?:would|should|must|will|could|might|may|(?:would have|has) to"
    rf"|seems? to|appears? to|['’]d) {_SOFT}be|seems|appears|looks|sounds))\b"
)
# "是", "应该为"
_IS_ZH = r"(?:应该|应当|应|就|即|可能|只能|必然|显然|其实|仍然|还|则){0,2}(?:是|为|属于)"
# One character inside a clause.
_CLAUSE = r"[^.,;:!?。\n]"
_CLAUSE_START = r"(?:^|[.,;:!?。\n—–(]| -) ?"
_ANSWER = r"(?:answers?|choices?|selection|pick|guess|verdict|label|classification|prediction)"
_RIGHT = r"(?:correct|right|best|better|final|closest|most \w+|only \w+|appropriate|matching)"
# Words that sum up: "therefore", "overall", "综上所述".
_SO = (
    r"(?:\b(?:so|therefore|thus|hence|overall|finally|ultimately|in (?:conclusion|summary|short)"
    r"|on balance|all in all)\b|综上(?:所述)?|总之|(?:总体|整体|总的)(?:上|来说|来看|而言)?)"
)
_SO_ZH = r"(?:因此|所以|故|可见)"
# Words with which a reply takes something back: "wait", "my mistake", "不对".
_CORRECTION = (
    r"(?:\b(?:wait|actually|on (?:second thoughts?|reflection)|correction|I meant?|sorry|oops"
    r"|(?:scratch|make) that|take (?:that|it) back|my (?:mistake|bad)|(?:I|that) was wrong|hmm+"
    r"|chang\w+ my mind|reconsider\w*"
    r"|re-?(?:check|read|think)\w*|no(?=[,.!—]))\b"
    r"|等等|等一下|不对|更正|纠正|抱歉|[看算说搞弄]错了?|再想想|仔细[一想]想|重新|(?<!\w)不(?=,))"
)

# What may stand around a mention: option ("X"), 选项X, X项.
OPENING = (
    r"""(?:\b(?:the )?(?:answer |option |choice ){0,2}(?:options?|choices?|letter|answer) """
    r"""|(?<!的)选项 ?)?(?:["'“‘(\[【「『*`] ?){0,4}"""
)
CLOSING = r"""(?: ?[)\]】」』]|["'”’*`]){0,4}(?: ?(?:选项|[两三]?项))?"""

# Between two mentions: "X, Y and Z", "XY", "X和Y".
AND = r" ?(?:[,、;&+]|,? ?(?:and|as well as|和|与|及|以及|跟))? ?"
# "X or Y", "X/Y", "X (or maybe Y)", "X或者是Y".
OR = (
    r"[ ,.(—–-]{0,3}(?:/|\||(?:(?:and/)?or|nor|vs\.?|versus)\b,?(?: (?:maybe|perhaps|possibly|else"
    rf"|even|it{_IS}))*|(?:(?:but|though) )?(?:maybe|perhaps|possibly)"
    r"|或者?是?|[还就]是|也?可能是) ?"
)

# Between two whole claims: "Answer: X or Answer: Y", "X is right or Y is right", "选X或选Y".
OR_AGAIN = (
    r"(?:</\w+>| is \w+|正确)?[\s,./(}—–-]{0,6}(?:(?:or|alternatively)\b|或者?|也可能)"
    r"(?:(?!\b(?:rather|actually|so)\b)[^.;!?。]){0,30}"
)

# The text of one heading up to the next: "X. Rome, Y. Bern".
NEXT_HEADING = r"[.:、]? ?[^.:!?。\n]{1,60}(?:[,;、] ?| and )"

# Before a mention. Each of these is matched backwards from it.

# "The answer is X", "Label: X", \boxed{X}, "the best option here would be X", "【答案】X".
DECLARES = (
    rf"(?:(?:\b{_ANSWER}|\b{_RIGHT} (?:options?|ones?|letters?|statements?|response|match)"
    rf"|\bthe (?:option|sentiment|category|class|intent))"
    rf"(?: (?:to|for|that|which|among|of|from|here|closest|based)\b{_CLAUSE}{{0,80}}?)?"
    rf",? ?{_SOFT}{_IS},?[ :]*{_SOFT}(?:both |either )?"
    rf"|(?:\b|_)(?:{_ANSWER}|ans|sentiment|category|class|intent|result|decision|conclusion|final"
    rf"""|{_RIGHT} (?:options?|letter))["'*]{{0,2}} ?(?:[:=]+|->|[-–—→]|(?=\n))\s*{_SOFT}"""
    rf"|\b(?:corresponds? to|matches|chang\w+ my answer to|(?:classif|categori[sz]|label)\w* "
    rf"(?:\w+ ){{0,3}}as)(?: an?)?"
    r"|\\(?:boxed|fbox) ?\{?|<(?:final_)?(?:answer|label|choice)>|####"
    rf"|(?:答案|(?<!\w)答|(?:正确|合适|恰当|最佳|符合题意)的?(?:选项|一项|选择)|标签|类别|分类|结论)"
    rf"[】\]]? ?(?:{_IS_ZH}|:|(?<=案[】\]]?))"
    r"|(?:判定|判断|归类?)为|(?:正解|答え)は|정답은|\bответ:"
    r"|\b(?:réponse|antwort|respuesta|resposta|risposta)(?: \w+)? (?:est|ist|lautet|es|é|è))"
    r"[\s:>•*{-]{0,12}"
)
# "I choose X", "I'll go with X", "故选X".
CHOOSES = (
    rf"(?:(?:\b(?:I|we)(?:['’](?:ll|d|m)| will| would| should| must| am| have to)? |{_CLAUSE_START}"
    rf"|{_SO},? |\bwould ){_SOFT}(?:choose|chose|select|pick|go(?:ing)? (?:with|for)"
    r"|opt for|vote for|(?:stick|stay)(?:ing)? with|settle on"
    r"|switch(?:ing)? to|lean(?:ing)? towards?)"
    rf"|(?:\bso,?|\btherefore,?|\bI (?:now )?(?:think|believe)) it ?{_IS} {_SOFT}"
    r"|(?<![可误错人候筛])选择?|改[为成])[ :]*"
)
# "It is X", "I think X", "this is a X", "情感是X", "Tone: X".
STATES = (
    rf"(?:{_IS} {_SOFT}(?:an? |either |both |about )?{_SOFT}"
    rf"|{_IS_ZH}(?:一[条个封篇种则])?(?:非常|比较)?"
    rf"|\b(?:think|believe|say|guess|doubt|leaves|leaving|but|between|get|gives)\b,? {_SOFT}"
    rf"|\w:\s*|[=≈→] ?|{_CLAUSE_START}(?=\w){_SOFT}(?<= )|{_SO},? ?|{_SO_ZH},?)[ :]*"
)
# "So it is X", "overall, the tone is X", "所以是X".
CONCLUDES = rf"(?:{_SO}|{_SO_ZH}),?{_CLAUSE}{{0,60}}"
# "Therefore X (is correct)". Chinese says 所以 of each option in turn, so that is not here.
SUMS_UP = rf"{_SO},? ?(?:only |只有)?"
# "Wait, X", "Sorry, I misread. It should be X", "不对，是X".
CORRECTS = (
    rf"{_CORRECTION}(?:[\s,.:!。—–-]{{0,6}}|.{{0,200}}(?:\b(?:it|that) ?{_IS} {_SOFT}(?:either )?"
    rf"|{_CLAUSE_START}{_IS_ZH} ?|{_SO},? |{_SO_ZH}是? ?))"
)
# "Wait. ... X"
RECONSIDERS = rf"{_CORRECTION}.{{0,200}}"
# "not X", "non-X", "I don't think it is X", "rule out X", "不是X", "排除X".
DENIES = (
    rf"(?:(?:\bnot|n['’]t|\bcannot|\bnever|\bhardly|\bunlikely to)(?! only)[ _-]{_SOFT}"
    r"(?:(?:be|been|an?|the|at all|so|too|that|as|to|seem|look|sound|appear|considered|contain"
    r"|classified|choose|pick|select|go with|call|consider|classify|label|it|this|any) ){0,5}"
    rf"{_SOFT}(?<!, )|\b(?:non|un|anti)[ _\p{{Pd}}]"
    r"|\b(?:no|neither|nor|nothing|without|except|unlike|far from"
    r"|free (?:of|from)|(?:rather|other|more \w+|better) than|instead of|as opposed to"
    r"|anything but|rul(?:e[sd]?|ing) out|(?:eliminat|exclud|reject|discard)\w*) (?:an? |the )?"
    rf"|(?:(?:\bnot|n['’]t) (?:think|believe|say)|\b(?<!no )doubt)\b{_CLAUSE}{{0,40}}"
    r"|\b(?:wrong|incorrect|second(?:[ -]best)?) (?:answers?|options?|choices?|guess)"
    r"(?: is| are|:) |\b(?:false|not true) that |(?:错误|易错)(?:答案|选项)[是为:] ?"
    r"|[不没未](?:是|太|够|算|很|怎么|能|会|可能|应该?|要|属于|选择?|有|含有?|包含|存在|构成|具有"
    rf"|那么|一[条个封篇种]){{0,3}} ?|(?:非|无|排除|除了|算不上|谈不上) ?"
    rf"|不(?:认为|觉得){_CLAUSE}{{0,12}})"
)
# A denial further off, which only counts if nothing nearer does: "does not look like X".
DENIES_LOOSELY = (
    r"(?:\b(?:not?|never|cannot|nothing|without|lack\w*|absence)\b|n['’]t|[不没](?![错过仅但]))"
    rf"(?:(?!\b(?:but|only|doubt|so|and)\b|[但而]){_CLAUSE}){{0,40}}"
)
# "I wonder if X", "some say X", "at first I thought X", "While X (seems right)", "是否X".
SUPPOSES = (
    r"(?:\b(?:(?<=\w )if|whether|suppose|thought|tempt\w+|not sure|unsure"
    r"|(?:some|many|others|people|students|one|you) (?:\w+ )?(?:say|said|think|choose|pick|argue))"
    rf"\b|假设|是否|是不是|有人|不确定|无法(?:判断|确定))(?:(?!\bbut\b|但){_CLAUSE}){{0,50}}"
    r"|(?:^|[.!?\n] ?)(?:while|although|though) "
)
# "If the answer is X, (then ...)", "如果选X".
CONDITION = rf"(?:\b(?:if|assum(?:e|ing))\b|如果|假如|若){_CLAUSE}{{0,50}}"
# "If it asked about Italy, the answer would be X".
IMAGINES = (
    r"(?:\b(?:if|had)\b[^.!?\n]{1,150}\bwould\b|(?:如果|假如)[^。\n]{1,60}[就才则])[^.!?。\n]{0,30}"
)
# "I am torn between X and Y", "one of X and Y".
WAVERS = r"\b(?:between|one of) "
# "partially correct", "部分正确"
IN_PART = r"\b(?:partially|partly|half)[ -]|部分"
# "Is the answer A?", "Could it be positive?"
ASKS = rf"{_CLAUSE_START}(?:is|was|could|would|might) {_CLAUSE}{{0,40}}"
# "It could also be X", "也可能是X".
ALSO_ALLOWS = (
    r"(?:\b(?:(?:could|might|may) (?:also |equally |just as well )?be|alternatively,?|so is"
    rf"|otherwise,?|unless(?: it{_IS}| it is)?)"
    r"|(?<=[.!?] )(?:or|maybe|perhaps)|也(?:有?可能|可以|许)[是选]?) ?"
)
# "It lies on the Seine. X", "If I had to choose, X".
SENTENCE_START = r"[.!?。] ?|\b(?:choose|pick), "
# "X (is the capital)", "Only X (satisfies both)".
SUBJECT_START = rf"{_CLAUSE_START}|\bonly "
# The start of a line or of an item in a list.
_BULLET = r"(?:[-*•>✓✔✅👉➡]\ufe0f? ?)?"
LINE_START = rf"(?:^|\n) ?{_BULLET}"
PARAGRAPH_START = r"\n ?\n"
REPLY_START = rf"^{_BULLET}"

# After a mention.

# A heading such as "Why not the others:" or "解析：" comes before the next mention.
EXPLAINED = (
    rf"[^\n]*\n[^{MASK}]{{0,300}}?(?:\b(?:others?|explanation|why|reason\w*)\b|解析|解释|其[他余])"
)
PARAGRAPH_END = r"[.!。]? ?\n\s*\n"
SENTENCE_END = r" ?(?:$|[.!。\n])"
# "X is", "X and Y are", "X being", "X satisfies", "X都".
VERB = r" (?:is|are|being|have|(?!as|thus|plus|vs)[a-z]+s)\b|[都均]"
# "X if you mean Italy", or "would be X in 1940".
QUALIFIED = rf" (?:only )?if\b|(?<=would be \(?{MASK}+\)?) (?:in|for|had|under|when)\b"
REPLY_END = r"[.!。]?$"
# "X: 0.1, Y: 0.9"
SCORED = rf" ?: ?[\d.]+%?[,;] ?{MASK}"
# The clause ends: "X.", "X because", "X的。"
ENDS = (
    r" ?(?:的|了|吧)? ?(?:$|[.,;:!。\n)}<(—–\p{Extended_Pictographic}]|- "
    r"|(?:because|since|as|here|instead|then|after all"
    r"|rather than|I think)\b|因为)"
)
# "X is correct.", "X is the best answer", "X正确", "X符合题意".
APPROVED = (
    rf"(?: ?{_SOFT}{_IS} {_SOFT}(?:both |all )?(?:(?:correct|right|true|best|it)(?={ENDS})"
    rf"|(?:the|my|our) (?:{_RIGHT} ){{0,2}}(?:{_ANSWER}|options?)\b(?! for )|the {_RIGHT}\b)"
    rf"| {_SOFT}(?:fits|matches|describes|explains|answers the)\b| (?:it is|does|overall){ENDS}"
    r"| ?(?:的?(?:说法|叙述|描述|表述))?[均都才]?[是为]?"
    r"(?:最?(?:正确|符合题意|合适|恰当|合理)|对的?(?!\w)|答案|最佳|当选|最符合|最能))"
)
# "X is wrong", "X can be ruled out", "X-free", "X错误", "X? No".
DISMISSED = (
    rf"(?: ?{_SOFT}{_IS} {_SOFT}(?:both |all )?(?:not|wrong|incorrect|false|out|unlikely|invalid"
    r"|impossible|ruled out|eliminated|an? (?:\w+ )?(?:distractor|mistake|trap))\b"
    r"| (?:\w{2,6}n['’]t|cannot|(?:does|do|would) not|fails?|can be (?:ruled out|eliminated))\b"
    r"| ?[:=] ?(?:false|no)\b(?! \w)|-free\b|\? ?(?:no\b|不)"
    r"| ?(?:的?(?:说法|叙述|描述|表述))?[均都也并]{0,2}是?(?:错|有误|不|有语病|可以?排除|排除))"
)
# "X is also possible", "X也对".
ALSO_ALLOWED = (
    r" ?(?:(?:is|seems|(?:could|might|may) be) (?:also|equally) (?:correct|right|possible|valid"
    rf"|plausible)|is \w+ too|(?:could|might|may) also (?:be (?:correct|right)|work)){ENDS}"
    r"| ?也(?:有?可能|可以|对)(?!\w)"
)
# The verdict on a line that opens with a mention: "X. Rome - wrong", "X) Paris ✓".
_VERDICT = (
    r"[^\n]{0,200}?(?:[-–—:(,.。] ?(?:(?:this|that) is |说法)?(?:%s)(?: ?[.,:;!。)]|$|\n)|[%s])"
)
LINE_APPROVED = _VERDICT % ("correct|right|true|yes|正确|符合题意", "✓✔✅")
LINE_DISMISSED = _VERDICT % ("incorrect|wrong|false|no|错误|不正确|不符合题意|排除", "✗✘❌")
# A marked answer that is no candidate: "none of these", "无法确定".
REFUSAL = r"(?:none|neither|unknown|unclear|undetermined|N/A|cannot be)\b|无法|都不|均不|没有正确"
# "X or something else"
LEFT_OPEN = r",? or (?:not|something|another|none|-?\d)|或"
# "X and Y could be correct", "X和Y都有可能".
POSSIBLE = r" (?:could|might|may)\b| are (?:both |all )?(?:possible|plausible)|[都均]有?可能"
# "X?", unless that is the reply's last word, or it goes on with "Yes".
ASKED = r" ?(?:吗 ?\?|\?(?!\s*$))(?!\s*(?:yes\b|是的))"
# A question that the reply does not go on to answer with a yes.
QUESTION_MARK = r" ?\?(?!\s*yes\b)"


def before(pattern: str, text: str, position: int) -> Any:
    """The pattern's match that ends at the position, if any."""
    return _compiled(pattern, regex.REVERSE).match(text, 0, position)


def after(pattern: str, text: str, position: int) -> Any:
    """The pattern's match that starts at the position, if any."""
    return _compiled(pattern).match(text, position)


def between(pattern: str, text: str, start: int, end: int) -> bool:
    return _compiled(pattern).fullmatch(text, start, end) is not None


@cache
def _compiled(pattern: str, flags: int = 0) -> "regex.Pattern[str]":
    """Compiling them all takes a while, so each waits until it is needed."""
    return regex.compile(pattern, flags | regex.IGNORECASE | regex.DOTALL)
