"""BERTScore: greedy matching of tokens by their contextual embeddings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from refevals._errors import require
from refevals.metrics import bertscore_tables as tables
from refevals.models.local import Dtype, load_once
from refevals.models.token_encoder import TokenEncoder, TokenVectors, best_similarities
from refevals.scoring import explain
from refevals.scoring.formulas import Floats
from refevals.scoring.metric import Measurement, Outcomes
from refevals.scoring.model_metric import (
    ModelMetric,
    Question,
    distinct_texts,
    model_text,
    split_comment,
)
from refevals.scoring.options import UNSIGNED

_NOTABLE_UNKNOWN_SHARE = 0.2
_EXPLAINED_TOKENS = 5


@dataclass(frozen=True, kw_only=True)
class BertScore(ModelMetric):
    """BERTScore's F1, with precision and recall in the metadata. Needs the extra [local].

    Options:
        model: A hub name or a folder. The default is bert-base-multilingual-cased.
        lang: "en" picks roberta-large and "zh" bert-base-chinese. It also picks the baseline.
        layer: The layer to read. The default is the one tuned for the model.
        idf: Texts, usually all the references, from which to weigh rare tokens more.
        rescale: Map the score of unrelated sentences to 0, so that scores spread out.
        device: A torch device. The default is a GPU if there is one.
        dtype: "bfloat16" is faster where the processor has it, and moves scores slightly.
    """

    name = "bertscore"
    scores_unfinished = True  # A reply that was cut off is scored as far as it goes.
    parts = ("precision", "recall")

    model: str | None = None
    lang: str | None = None
    layer: int | None = None
    idf: Sequence[str] | None = field(default=None, repr=False)
    rescale: bool = False
    device: str | None = field(default=None, metadata=UNSIGNED)
    dtype: Dtype = "float32"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.idf is not None:
            object.__setattr__(self, "idf", texts := tuple(self.idf))
            require(
                texts and all(isinstance(t, str) for t in texts), "idf must be a list of texts."
            )
        require(
            self.layer is not None or self._hub_name in tables.LAYERS,
            f"No tuned layer is known for {self._hub_name!r}. Pass layer, often about three "
            "quarters of the model's depth.",
        )
        require(self._layer >= 0, "layer must not be negative.")
        _ = self._baseline  # Fails now if there is none.

    @property
    def _language(self) -> str:
        return (self.lang or "").lower().replace("_", "-").partition("-")[0]

    @property
    def _hub_name(self) -> str:
        name = self.model or tables.MODEL_FOR_LANGUAGE.get(self._language, tables.DEFAULT_MODEL)
        return tables.HUB_NAMES.get(name, name)

    @property
    def _layer(self) -> int:
        return tables.LAYERS[self._hub_name] if self.layer is None else self.layer

    @cached_property
    def _baseline(self) -> Floats:
        """For F1, precision and recall."""
        if not self.rescale:
            return np.zeros(3)
        known = tables.BASELINES.get(self._hub_name, {})
        require(
            known and self._layer == tables.LAYERS[self._hub_name],
            f"No baseline is known for {self._hub_name!r} at layer {self._layer}. Leave rescale "
            f"out, or use the tuned layer of one of {list(tables.BASELINES)}.",
        )
        language = self._language or (next(iter(known)) if len(known) == 1 else "")
        require(language in known, f"To rescale this model, set lang to one of {list(known)}.")
        return np.roll(known[language], 1)

    @property
    def _encoder(self) -> TokenEncoder:
        return load_once(TokenEncoder, self._hub_name, self._layer, self.device, self.dtype)

    @cached_property
    def _document_counts(self) -> Counter[int]:
        documents = self._encoder.ids_of(list(map(model_text, self.idf or ())))
        return Counter(token for ids in documents for token in set(ids))

    def settings(self) -> dict[str, Any]:
        lang = self._language if self.rescale else None
        return super().settings() | {"model": self._hub_name, "layer": self._layer, "lang": lang}

    def revision(self) -> str:
        return self._encoder.revision

    def without_asking(self, score: float) -> Measurement:
        return Measurement(self._rescaled([score] * 3))

    def _rescaled(self, values: list[float]) -> list[float]:
        return list(((np.array(values) - self._baseline) / (1 - self._baseline)).tolist())

    def ask(self, questions: list[Question]) -> Outcomes:
        texts = distinct_texts(questions)
        encoded = self._encoder.encode(texts, keep={question[1] for question in questions})
        return [
            self._match(encoded[output], encoded[reference])
            if output in encoded and reference in encoded
            else self._of_empty(output, reference)
            for output, reference, _ in questions
        ]

    def _match(self, output: TokenVectors, reference: TokenVectors) -> Measurement:
        similarities = best_similarities(output, reference)
        precision, recall = map(self._weighted_mean, (output, reference), similarities)
        f1 = 2 * precision * recall / (precision + recall) if min(precision, recall) > 0 else 0.0
        notes = [
            split_comment(output.windows, reference.windows, "windows"),
            self._unknown_comment(output, reference),
            self._least_matched(reference, similarities[1]) if self.explain else None,
        ]
        # Rounding must not keep identical texts from 1.
        values = [1.0] * 3 if output is reference else [f1, precision, recall]
        return Measurement(self._rescaled(values), " ".join(filter(None, notes)))

    def _weighted_mean(self, tokens: TokenVectors, similarities: Floats) -> float:
        weights = tokens.is_text.astype(float)
        if self.idf:
            counts = np.array([self._document_counts[token] for token in tokens.ids.tolist()])
            rarity = weights * np.log((len(self.idf) + 1) / (counts + 1))
            # Tokens that are in every document weigh nothing, and a text may have no others.
            weights = rarity if rarity.any() else weights
        return float(weights @ similarities / weights.sum())

    def _unknown_comment(self, *texts: TokenVectors) -> str | None:
        unknown = self._encoder.tokenizer.unk_token_id
        share = max(np.mean(text.ids[text.is_text] == unknown) for text in texts)
        if share <= _NOTABLE_UNKNOWN_SHARE:
            return None
        return f"The model does not know {share:.0%} of a text's tokens. Use one for its language."

    def _least_matched(self, reference: TokenVectors, similarities: Floats) -> str:
        order = [at for at in np.argsort(similarities) if reference.is_text[at]]
        tokens = (
            f"{explain.quote(self._encoder.spell(reference.ids[at]))} ({similarities[at]:.2f})"
            for at in order[:_EXPLAINED_TOKENS]
        )
        return f"Least matched reference tokens: {explain.listing(tokens)}."
