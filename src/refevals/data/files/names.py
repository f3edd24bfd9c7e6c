"""The names by which columns are known. Each pattern matches a whole name in its plain form."""

import re
import unicodedata
from collections.abc import Iterable

from refevals.data.files.file_options import FileOptions

# Where a role has several patterns, a later one counts only if no column fits an earlier one.
OUTPUT = (
    # "prediction", "model_output", "generated_text", "模型输出"
    re.compile(
        r"((model|llm|actual|generated|predicted|system)_?)?"
        r"(output|prediction|response|completion)s?"
        r"|(model|llm|actual|generated|predicted)_?(answer|text)|pred|predicted|actual|generated"
        r"|generation|hypothesis|hyp|candidate|(模型)?(输出|回答)|预测"
    ),
    # "predict", "pred_label", "mt", "模型答案", "预测结果"
    re.compile(
        r"predict|preds|hyps|hypotheses|pred(icted)?_(label|answer|text)|mt|machine_translation"
        r"|(模型|预测|生成|实际)(答案|结果|输出|回答|回复|标签)|(输出|识别)结果|机器译文"
    ),
)
REFERENCE = (
    # "ref", "ground_truth", "expected_output", "reference_outputs", "参考答案"
    re.compile(
        r"(references?|refs?|expected|gold|ground_?truths?|target)"
        r"(_?(outputs?|answers?|responses?|text))?|correct_?answer|参考(答案|译文)?|标准答案"
    ),
    # "golden_answers", "true_label", "正确答案", "期望输出"
    re.compile(
        r"(gold|golden|true|correct|expected|reference)_(answer|label|translation)s?|targets|gt|tgt"
        r"|(正确|期望|预期|标准|参考|真实)(答案|结果|输出|回答|回复|标签)"
    ),
)
ANSWER = re.compile("answers?|答案")
"""It can be the model's answer or the right one."""
LABEL = re.compile("labels?|标签")
"""It can be the reference, or a verdict on the output."""
TEXT = re.compile("text|sentence|transcript|transcription|translation|文本")
EXPORTED_INPUTS = re.compile(r"inputs|input_(?!tokens).+")
EXPORTED_OUTPUTS = re.compile(r"outputs|output_(answer|output|response|result|text)")
"""In LangSmith's export of an experiment these are outputs, and in that of a dataset references."""

QUESTIONS = (
    *("question", "query", "input", "inputs", "prompt", "问题"),
    *("input_question", "input_query", "input_input", "input_prompt", "input_text"),
    *("instruction", "problem", "src", "题目", "输入", "原文"),
)
CHOICES = "choices", "options", "选项"
IDS = (
    *("example_id", "id", "question_id", "query_id", "qid", "sample_id", "task_id", "doc_id"),
    *("utt_id", "utterance_id", "uid", "编号", "序号"),
)
GROUPS = "inputs", "outputs", "reference", "reference_outputs"
"""LangSmith's `to_pandas()` spreads each of these over columns such as "outputs.answer"."""

_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")
# The end of "ref1", "reference_2", "reference.1", "参考答案(2)", "参考答案二" and "ref_b".
_NUMBERING = re.compile(r"[_.]?\(?(\d+|[一二三四五六七八九])\)?$|[_.][a-d]$")


def plain_name(name: str) -> str:
    """A column's name without its case, padding or invisible characters."""
    visible = _INVISIBLE.sub("", unicodedata.normalize("NFKC", name))
    return "_".join(visible.lower().replace("_", " ").replace("-", " ").split())


def unnumbered(name: str) -> str:
    return _NUMBERING.sub("", name)


def count_scored(names: Iterable[str], options: FileOptions) -> int:
    """How many of these names could be a column of outputs or references."""
    given = {plain_name(key) for key in (options.output_key, *options.reference_keys) if key}
    patterns = *OUTPUT, *REFERENCE, ANSWER, LABEL, EXPORTED_OUTPUTS
    return sum(
        name in given or any(p.fullmatch(unnumbered(name.partition(".")[0])) for p in patterns)
        for name in map(plain_name, names)
    )


def header_merit(cells: Iterable[str], options: FileOptions) -> int:
    """How much a row looks like the header, from 0 to 2. It is the first row of the most merit."""
    names = [cell for cell in cells if len(cell) < 200]
    known = {*IDS, *QUESTIONS, "text", plain_name(options.id_key or "id")}
    return min(2, count_scored(names, options) + len(known & set(map(plain_name, names))))
