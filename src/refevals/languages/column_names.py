"""The names by which columns are known. Each pattern matches a whole name in its plain form."""

import re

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
OPTION_OPENINGS = "", "option_", "选项"
"""What stands before the letter in the name of one option's column."""
IDS = (
    *("example_id", "id", "question_id", "query_id", "qid", "sample_id", "task_id", "doc_id"),
    *("utt_id", "utterance_id", "uid", "编号", "序号"),
)
GROUPS = "inputs", "outputs", "reference", "reference_outputs"
"""LangSmith's `to_pandas()` spreads each of these over columns such as "outputs.answer"."""

# The end of "ref1", "reference_2", "reference.1", "参考答案(2)", "参考答案二" and "ref_b".
NUMBERING = re.compile(r"[_.]?\(?(\d+|[一二三四五六七八九])\)?$|[_.][a-d]$")
