"""BERTScore on tiny, randomly initialised models of many families, against their hidden states."""

import json
from importlib.util import find_spec

import pytest

import refevals
from tests.support.strategies import score

# Importing these here would make the quick tests wait for them too.
has_extra = all(map(find_spec, ["torch", "transformers"]))
pytestmark = [pytest.mark.models, pytest.mark.skipif(not has_extra, reason="needs [local]")]

OUTPUTS = ["the train left late", "rain", "one two three " * 6]
REFERENCES = ["the train was late today", "it rains", "three two one"]
LAYER = 2
BERT = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2}
BERT |= {"intermediate_size": 32, "initializer_range": 0.2, "pad_token_id": 0}
FAMILIES = {
    "xlnet": {"d_model": 32, "n_layer": 3, "n_head": 2, "d_inner": 32, "initializer_range": 0.2},
    "longformer": BERT | {"attention_window": [4, 8, 4]},
    "deberta": BERT | {"relative_attention": True, "pos_att_type": ["c2p", "p2c"]},
    "deberta-v2": BERT,
    "convbert": BERT | {"embedding_size": 32},
    "albert": BERT,
    "mpnet": BERT,
}


def save(family, folder):
    """Gives the model and its tokenizer, which knows each word of the texts."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *sorted({*" ".join(OUTPUTS + REFERENCES).split()})]
    core = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "[UNK]"))
    core.pre_tokenizer = pre_tokenizers.Whitespace()
    core.post_processor = processors.TemplateProcessing(
        single="$A [SEP] [CLS]" if family == "xlnet" else "[CLS] $A [SEP]",
        special_tokens=[("[CLS]", 2), ("[SEP]", 3)],
    )
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, pad_token="[PAD]", unk_token="[UNK]"
    )
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, vocab_size=len(words), **FAMILIES[family])
    model = transformers.AutoModel.from_config(config).eval()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return model, tokenizer


def bertscore_by_the_paper(model, tokenizer, *texts):
    import torch

    ids = [tokenizer(text, return_tensors="pt")["input_ids"] for text in texts]
    with torch.no_grad():
        states = [model(each, output_hidden_states=True).hidden_states[LAYER][0] for each in ids]
    ours, theirs = (torch.nn.functional.normalize(each, dim=1) for each in states)
    precision = (ours @ theirs.T).amax(1)[ids[0][0] > 3].mean()
    recall = (ours @ theirs.T).amax(0)[ids[1][0] > 3].mean()
    return float(2 * precision * recall / (precision + recall))


@pytest.mark.parametrize(("dtype", "within"), [("float32", 1e-5), ("bfloat16", 0.02)])
@pytest.mark.parametrize("family", FAMILIES)
def test_bertscore_follows_the_paper(family, dtype, within, tmp_path):
    saved = save(family, tmp_path)
    evaluator = refevals.create_bertscore_evaluator(model=str(tmp_path), layer=LAYER, dtype=dtype)
    rows = refevals.MetricSuite([evaluator]).evaluate(OUTPUTS, REFERENCES).rows
    assert [row.errors for row in rows] == [{}] * 3
    for row, *texts in zip(rows, OUTPUTS, REFERENCES, strict=True):
        expected = bertscore_by_the_paper(*saved, *texts)
        assert row.scores["bertscore"] == pytest.approx(expected, abs=within)


@pytest.mark.parametrize(
    "create",
    [
        lambda folder: refevals.create_bertscore_evaluator(model=folder, layer=1),
        lambda folder: refevals.create_entailment_evaluator(model=folder),
        lambda folder: refevals.create_embedding_similarity_evaluator(
            model=f"huggingface:{folder}"
        ),
    ],
)
def test_a_model_with_its_own_code_is_refused_without_a_question(create, tmp_path, monkeypatch):
    classes = {"AutoConfig": "own.Config", "AutoModel": "own.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    monkeypatch.setattr("builtins.input", lambda question: pytest.fail(question))
    with pytest.raises(refevals.ModelError, match="code of its own"):
        score(create(str(tmp_path)), "a", "b")
