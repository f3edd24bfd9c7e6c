"""What all the rules need of one row, worked out once."""

from functools import cached_property, lru_cache

from refevals.kinds.choice.option_lists import Options
from refevals.kinds.facts.passage import Passage
from refevals.kinds.phrase.wording import Wording
from refevals.kinds.quantity.answer import row_languages
from refevals.reading.clean import both_ends, plain_characters, plain_text
from refevals.reading.commitment import final_part
from refevals.reading.lexicon import Lexicon
from refevals.text.markdown import without_citations, without_markdown
from refevals.text.normalize import as_typed
from refevals.text.phrases import has

END = 10_000
"""So many characters are read at each end of a longer reply."""
_SHORTEST_ECHO = 10


class Row:
    def __init__(self, reply: str, references: list[str], question: str, options: Options) -> None:
        self.written = as_typed(both_ends(reply, END, END))
        self.is_cut = len(reply) > 2 * END
        self.reply = without_markdown(without_citations(self.written, references))
        """With its LaTeX, which the readers of numbers and formulas need."""
        self.options, self.asked = options, both_ends(question, END, END)
        self.languages = row_languages(self.reply, references[0], self.asked)
        self.lexicon = self.languages.ours

    @cached_property
    def final(self) -> tuple[str, bool]:
        """The marked answer and True, or else all that counts and False."""
        return final_part(self.reply, self.lexicon)

    @cached_property
    def answer(self) -> Wording:
        """A reply that repeats "Oslo or Bergen?" has not said Oslo by that."""
        text, question = plain_text(self.final[0]), self.question.text
        if len(question) > _SHORTEST_ECHO and question[-1] in "?.。":
            text = text.replace(question, "", 1).strip()
        return Wording(text, self.lexicon)

    @cached_property
    def passage(self) -> Passage:
        return Passage(self.answer.text, self.lexicon, self.lexicon)

    @cached_property
    def question(self) -> Wording:
        return wording_of(self.asked, self.lexicon)

    def asks(self, phrases: str) -> bool:
        return has(phrases, self.question.text)

    @cached_property
    def refuses(self) -> bool:
        text = plain_characters(self.final[0])
        return not text.strip() or has(self.lexicon.replies.refusals, text)


@lru_cache(maxsize=4_096)  # Systems and repeats share their questions and references.
def wording_of(text: str, lexicon: Lexicon) -> Wording:
    return Wording(plain_text(text), lexicon)
