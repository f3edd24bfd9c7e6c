"""Whether a reply to a multiple-choice question chooses the right options."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from refevals._errors import InputError
from refevals.data.case import Pair
from refevals.data.choice_options import listed_options, options_of
from refevals.data.selection import Selector, select
from refevals.data.unwrap import unwrap
from refevals.kinds.choice.letters import indexed, reference_choices, reply_choices
from refevals.kinds.choice.mentions import denial_in_an_unread_row, with_what_was_not_read
from refevals.kinds.choice.option_lists import Options
from refevals.reading.clean import Span, traced
from refevals.reading.commitment import Commitment
from refevals.reading.row_language import languages_of
from refevals.scoring.explain import quote
from refevals.scoring.metric import Measurement, Metric


@dataclass(frozen=True, kw_only=True)
class ChoiceMatch(Metric):
    """Whether the option or options that the reply commits to are the reference's.

    The reference is a letter, several letters or a zero-based integer. If `inputs` has the
    options, as a `choices` or `options` list or as lettered lines in the question, an option's
    text serves on either side. The last commitment counts, and a reply that hedges fails.
    """

    name = "choice_match"
    best, worst = True, False

    def measure_pair(self, pair: Pair[str]) -> Measurement:
        measured = self._measure(pair)
        return measured._replace(comment=with_what_was_not_read(measured.comment, pair.output))

    def _measure(self, pair: Pair[str]) -> Measurement:
        options, expected = self._expected(pair)
        found, span = self._commitment(pair, options)
        if found.hedged:
            return Measurement((False,), f"The reply hedges on {_listed(found.hedged)}.", span=span)
        if not found.chosen:
            hint = "" if options else " To match an option's text, give the options in inputs."
            return Measurement((False,), f"The reply commits to no option.{hint}")
        if unread := denial_in_an_unread_row(pair.output, span, pair.question or ""):
            return Measurement((False,), unread, span=span)
        comment = None
        if found.chosen not in expected and found.chosen == frozenset().union(*expected):
            joined = "".join(sorted(found.chosen))
            comment = f"A list of references means alternatives. To ask for all, write {joined!r}."
        is_right = found.chosen in expected
        at = expected.index(found.chosen) if is_right else None
        return Measurement((is_right,), comment, _listed(found.chosen), span=span, reference=at)

    def explanation(self, pair: Pair[str]) -> str:
        chosen = self.measure_pair(pair).answer
        reference = f"The reference is {' or '.join(map(_listed, self._expected(pair)[1]))}."
        return f"The reply chooses {chosen}. {reference}" if chosen else reference

    def _expected(self, pair: Pair[str]) -> tuple[Options, list[frozenset[str]]]:
        """The options, and the letters of each alternative reference."""
        options, references = options_of(pair.case.inputs), self._references(pair)
        expected = []
        for reference in references:
            letters = reference_choices(reference, options)
            if not letters and str(reference).isalpha() and not listed_options(pair.case.inputs):
                # What looked like options in the question may be only some of them, or no options.
                letters = reference_choices(reference, {})
                options = {} if letters else options
            if not letters:
                raise InputError(_not_a_choice(reference, options))
            expected.append(letters)
        return options, expected

    def _references(self, pair: Pair[str]) -> Iterable[object]:
        if pair.reference_value is not None:
            return [pair.reference_value]
        if pair.references[0].startswith("["):
            given = _as_given(pair.case.reference_outputs, self.reference_key)
            if isinstance(given, list) and all(type(each) is int for each in given):
                return given
        return pair.references

    def _commitment(self, pair: Pair[str], options: Options) -> tuple[Commitment, Span | None]:
        lexicon = languages_of(pair.output, question=pair.question or "").ours
        found, read = reply_choices(pair.output, options, lexicon)
        number = pair.output.strip()
        if number.isdecimal() and len(number) <= 2:
            # As text, a number is an index only if it is no option and the reference is one too.
            is_index = type(_as_given(pair.case.outputs, self.output_key)) is int or (
                not found.chosen
                and (pair.reference_value is not None or pair.references[0].isdecimal())
            )
            if is_index and (letters := indexed(int(number), options)):
                return Commitment(letters), None
        return found, traced(found.span, read, pair.output)


def _as_given(value: Any, selector: Selector) -> Any:
    """A side's answer before it became text."""
    return unwrap(select(value, selector, "The key"), "")[0]


def _listed(letters: frozenset[str]) -> str:
    return ", ".join(sorted(letters))


def _not_a_choice(reference: object, options: Options) -> str:
    if options:
        return (
            f"The reference {quote(str(reference))} is none of the {len(options)} options. Give a "
            f"letter up to {max(options)}, an index from 0 to {len(options) - 1}, "
            "or an option's text."
        )
    return (
        f"The reference {quote(str(reference))} is not a letter or a zero-based index. "
        "To use an option's text, give the options in inputs, as a list under 'choices'."
    )
