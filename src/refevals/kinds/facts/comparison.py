"""A reply beside a reference: the verdict on each fact, and the statements that are extra."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple, TypeVar

from refevals._errors import require
from refevals.kinds.facts.conflict import Conflict
from refevals.kinds.facts.passage import Passage
from refevals.kinds.facts.statements import Statement, keys_of, sentences_of, stems_of
from refevals.kinds.facts.support import Support, Verdict, could_be_stated, support
from refevals.kinds.facts.values import lacking_values
from refevals.kinds.facts.written import Written, lines_of
from refevals.kinds.phrase.wording import Wording
from refevals.kinds.quantity.answer import row_languages
from refevals.reading.clean import both_ends, plain_text

Item = TypeVar("Item")

MOST_FACTS = 1_000
_TOO_MANY = f"The reference has over {MOST_FACTS:,} facts. Split it, and score each part as a row."
_SENTENCES_FOR_A_MODEL, _SPARE_STATEMENTS = 2, 30
_QUESTION_READ = 1_000
# Each verdict, and whether it is doubtful.
_FROM_THE_WORST = (
    *((Verdict.CONTRADICTED, False), (Verdict.CONTRADICTED, True)),
    *((Verdict.MISSING, False), (Verdict.MISSING, True)),
    *((Verdict.STATED, True), (Verdict.STATED, False)),
)


class Fact(NamedTuple):
    text: str
    """As the reference has it."""
    clauses: tuple[Statement, ...]
    """An item of a list is one fact, however many clauses it has."""


class Comparison:
    def __init__(self, reply: str, reference: str | list[str], question: str) -> None:
        is_a_list = isinstance(reference, list)
        self._reference = _written(reference)
        self.reply = Written(reply, list(lines_of(reply)))
        question = plain_text(both_ends(question, _QUESTION_READ, _QUESTION_READ))
        languages = row_languages(self.reply.plain, self._reference.plain, question)
        lexicon, text = languages.ours, self._reference.plain
        spans = self._reference.plain_parts() if is_a_list else sentences_of(text, lexicon)
        self._theirs = Passage(text, lexicon, languages.theirs, _within_the_limit(spans))
        facts = [] if is_a_list else self._clauses()
        facts = facts or self._items()  # It may have nothing but a greeting, a question or a yes.

        self._ours = Passage(self.reply.plain, lexicon, lexicon)
        self._question = Wording(question, lexicon)
        self._asked = keys_of(stems_of(self._question))
        self._found = {each: self._support(each) for fact in facts for each in fact.clauses}
        self._weigh_yes_and_no()
        self._settle_what_is_missing()
        self.facts = [(fact, self._of_whole(fact, languages.is_known)) for fact in facts]

    def _items(self) -> list[Fact]:
        facts = []
        for item in self._theirs.sentences:
            clauses = [each for each in item.statements if each.has_content] or [item.whole]
            facts.append(Fact(self._reference.quoted(item.span), tuple(clauses)))
        return facts

    def _clauses(self) -> list[Fact]:
        clauses = (each for sentence in self._theirs.sentences for each in sentence.statements)
        distinct: dict[object, Statement] = {}
        for each in _within_the_limit(clauses):
            if _is_a_claim(each, self._reference):
                distinct.setdefault(each.identity, each)
        return [Fact(self._reference.quoted(each.span), (each,)) for each in distinct.values()]

    def _support(self, fact: Statement) -> Support:
        if fact.has_content and not fact.text.endswith("?"):
            return support(fact, self._theirs, self._ours, self._asked)
        for at, sentence in enumerate(self._ours.sentences):
            if sentence.wording.tokens[: len(fact.wording.tokens)] == fact.wording.tokens:
                return Support(Verdict.STATED, 1, False, sentence.whole, None, (at,))
        first = self._ours.opening_of(0)
        is_open = bool(first and not first.refuses)
        return Support(Verdict.MISSING, 0, is_open, first, None, (0,) * is_open)

    def _weigh_yes_and_no(self) -> None:
        """A yes or a no at the start belongs to the first fact."""
        theirs, ours = self._theirs.opening_of(0), self._ours.opening_of(0)
        if not (theirs and ours and self._found) or None in (theirs.says_yes, ours.says_yes):
            return
        fact, found = next(iter(self._found.items()))
        if theirs.says_yes == ours.says_yes and not fact.has_content:
            self._found[fact] = Support(Verdict.STATED, 1, False, ours, None, (0,))
        elif theirs.says_yes != ours.says_yes and found.verdict is not Verdict.CONTRADICTED:
            sentences = 0, *found.sentences
            self._found[fact] = Support(
                Verdict.CONTRADICTED, 0, fact.has_content, ours, Conflict.OPPOSITE, sentences
            )

    def _settle_what_is_missing(self) -> None:
        """Only a statement that is more than a copy of other facts could state a missing one."""
        copied: dict[object, set[str]] = defaultdict(set)
        for fact, found in self._found.items():
            if found.said and not found.is_doubtful:
                copied[found.said.identity] |= fact.words
        claims = (each for each in self._ours.statements if each.is_a_claim and not each.refuses)
        spare = dict.fromkeys(
            s for s in claims if s.identity not in copied or s.words - copied[s.identity]
        )
        waiting = list(islice(spare, _SPARE_STATEMENTS))
        for fact, found in self._found.items():
            if found.verdict is not Verdict.MISSING or not fact.has_content:
                continue
            if not spare:
                self._found[fact] = found._replace(is_doubtful=False)
            elif found.said and not (found.said in spare and found.said.keys & fact.keys):
                # If a model or a judge finds the fact after all, this statement gets the credit.
                said = max(
                    waiting,
                    key=lambda each: (len(each.keys & fact.keys), each.identity not in copied),
                )
                waiting.append(waiting.pop(waiting.index(said)))
                self._found[fact] = found._replace(said=said)

    def _of_whole(self, fact: Fact, is_read: bool) -> Support:
        """A fact is as well stated as the worst of its clauses."""
        parts = [self._found[each] for each in fact.clauses]
        worst = min(parts, key=lambda each: _FROM_THE_WORST.index((each.verdict, each.is_doubtful)))
        firsts = (at for each in parts for at in each.sentences[:1])
        is_verbatim = worst.said is None or worst.said.text == fact.clauses[0].text
        return worst._replace(
            sentences=tuple(dict.fromkeys((*firsts, *worst.sentences))),
            is_doubtful=worst.is_doubtful or not (is_read or is_verbatim),
        )

    def evidence(self, fact: Fact, found: Support) -> str:
        """The sentences that bear on a fact, as they were written and in their order."""
        sentences = self._ours.sentences
        words = {word for each in fact.clauses for word in each.search_words}
        sharing = [at for at in found.sentences if not words.isdisjoint(sentences[at].keys)]
        chosen = [*dict.fromkeys((*sharing, *self._unused, *found.sentences))]
        # Beside a near copy, another sentence would only lend the model the word that differs.
        is_a_near_copy = found.conflict not in (None, Conflict.PART)
        chosen = chosen[: max(1 if is_a_near_copy else _SENTENCES_FOR_A_MODEL, len(fact.clauses))]
        return " ".join(self.reply.quoted(sentences[at].span) for at in sorted(chosen))

    @cached_property
    def _unused(self) -> list[int]:
        """The first sentences that state no fact in its words, and so may do it in others."""
        stated = (each for each in self._found.values() if each.verdict is Verdict.STATED)
        used = {each.sentences[0] for each in stated}
        unused = (
            at
            for at, sentence in enumerate(self._ours.sentences)
            if at not in used and any(each.is_a_claim for each in sentence.statements)
        )
        return list(islice(unused, _SENTENCES_FOR_A_MODEL))

    def statements(self, verdicts: Mapping[Fact, Verdict]) -> tuple[int, list[Statement]]:
        """How many of the reply's statements are supported, and those that are extra."""
        decided: dict[Statement, bool] = {}
        for fact, whole in self.facts:
            if verdicts[fact] is Verdict.CONTRADICTED and whole.said:
                decided[whole.said] = False
            elif verdicts[fact] is Verdict.STATED:
                for said in filter(None, (self._found[each].said for each in fact.clauses)):
                    decided.setdefault(said, True)
        # Those that decided a fact come first, so that the others are the repeats.
        distinct: dict[object, Statement] = {}
        for each in *decided, *self._ours.statements:
            distinct.setdefault(each.identity, each)
        judged = {
            each: decided[each] if each in decided else self._is_supported(each, decided)
            for each in distinct.values()
        }
        extra = [each for each, is_supported in judged.items() if is_supported is False]
        return [*judged.values()].count(True), sorted(extra, key=lambda each: each.span)

    def _is_supported(self, said: Statement, decided: Mapping[Statement, bool]) -> bool | None:
        """None if it does not count, because it is no statement or repeats one in other words."""
        if not said.has_content or said.refuses:
            return None
        has_a_chance = said.values or could_be_stated(said, self._theirs)
        found = has_a_chance and support(said, self._ours, self._theirs, self._asked)
        if not found or found.verdict is not Verdict.STATED or not found.said:
            return False if _is_a_claim(said, self.reply) and not self._is_an_echo(said) else None
        earlier = self._found[found.said].said if found.said in self._found else None
        is_a_repeat = (
            earlier
            and decided.get(earlier)
            and (
                earlier.words >= said.words & found.said.words
                and not lacking_values(said, [earlier])
            )
        )
        return None if is_a_repeat else True

    def _is_an_echo(self, said: Statement) -> bool:
        is_as_asked = said.wording.is_negative == self._question.is_negative
        return is_as_asked and self._asked.issuperset(said.search_words)


def _written(reference: str | list[str]) -> Written:
    if isinstance(reference, str):
        return Written(reference, _within_the_limit(lines_of(reference)))
    ends = accumulate(map(len, _within_the_limit(reference)))
    spans = [(end - len(item), end) for item, end in zip(reference, ends, strict=True)]
    return Written("".join(reference), spans)


def _within_the_limit(items: Iterable[Item]) -> list[Item]:
    first = list(islice(items, MOST_FACTS + 1))
    require(len(first) <= MOST_FACTS, _TOO_MANY)
    return first


def _is_a_claim(statement: Statement, text: Written) -> bool:
    return statement.is_a_claim and (
        bool(statement.values) or not text.is_a_heading(statement.span)
    )
