import enum
import random

import numpy as np
import pytest

from refevals.kinds.choice.labels import canonical_label, committed_label

SENTIMENT = ["positive", "negative", "neutral"]
TOXIC = ["toxic", "non-toxic"]
YES_NO = ["yes", "no"]
TONES = ["正面", "负面", "中性"]


@pytest.mark.parametrize(
    "forms",
    [
        [True, np.True_, "true", "Yes.", "**TRUE**"],
        [False, "False", "no"],
        [1, 1.0, np.float32(1), "1"],
        ["Spam", " spam. ", "`spam`", enum.Enum("Kind", {"JUNK": "spam"}).JUNK],
        ["負面", "负面。"],
    ],
)
def test_forms_of_one_label_are_equal(forms):
    assert len(set(map(canonical_label, forms))) == 1


def test_different_labels_stay_apart():
    labels = [
        "A",
        "An",
        "The",
        "A+",
        "A-",
        "C",
        "C++",
        "C#",
        "-1",
        "1",
        "1.5",
        "15",
        True,
        "?",
        "!",
    ]
    labels += [":)", ":(", "<5", ">5", "*", "**", "***", "toxic", "non-toxic", 0, False, ""]
    assert len(set(map(canonical_label, labels))) == len(labels)


@pytest.mark.parametrize(
    ("labels", "reply", "expected"),
    [
        (SENTIMENT, "**Positive**", "positive"),
        (SENTIMENT, "The sentiment of this review is negative.", "negative"),
        (SENTIMENT, "Positive. There are a few negative remarks, though.", "positive"),
        (SENTIMENT, "Negative - nothing positive is said.", "negative"),
        (SENTIMENT, "It is not positive, it is negative.", "negative"),
        (SENTIMENT, "It's neither positive nor negative, so neutral.", "neutral"),
        (SENTIMENT, "Negative rather than neutral", "negative"),
        (SENTIMENT, "This is a positive review despite one negative remark.", "positive"),
        (SENTIMENT, "Of positive, negative and neutral, I would choose neutral.", "neutral"),
        (SENTIMENT, "The start is positive, but overall the tone is negative.", "negative"),
        (SENTIMENT, "Label: positive\nWait, that was sarcasm.\nLabel: negative", "negative"),
        (SENTIMENT, '{"sentiment": "neutral", "why": "no positive words"}', "neutral"),
        (
            SENTIMENT,
            "I'd classify this as negative, though it opens on a positive note",
            "negative",
        ),
        (SENTIMENT, "Positive? No, negative.", "negative"),
        (SENTIMENT, "The writer voices a clearly negative opinion", "negative"),
        (SENTIMENT, "It is either positive or neutral.", None),
        (SENTIMENT, "positive/negative", None),
        (SENTIMENT, "It has positive and negative sides.", None),
        (SENTIMENT, "The food is positive. The service is negative.", None),
        (SENTIMENT, "Positive: 0.1, negative: 0.9", None),
        (SENTIMENT, "It isn't very positive.", None),
        (SENTIMENT, "I don't think this is positive.", None),
        (SENTIMENT, "I cannot tell whether it is positive.", None),
        (SENTIMENT, "He spoke positively.", None),
        (SENTIMENT, "", None),
        (TOXIC, "This comment is non-toxic.", "non-toxic"),
        (TOXIC, "This comment is not toxic.", "non-toxic"),
        (TOXIC, "It doesn't look like toxic speech to me.", "non-toxic"),
        (TOXIC, '{"toxic": false}', "non-toxic"),
        (SENTIMENT, "There is no sign of negative feeling.", None),
        (TONES, "我不觉得它是负面的", None),
        (YES_NO, "It's not true.", "no"),
        (TOXIC, "It is nontoxic", "non-toxic"),
        (TOXIC, "I would not call it toxic.", "non-toxic"),
        (TOXIC, "It is not only rude but toxic.", "toxic"),
        (TOXIC, "No doubt it is toxic.", "toxic"),
        (TOXIC, "It is not non-toxic.", None),
        (["toxic", "safe"], "This is non-toxic.", None),
        (["toxic", "safe"], "It isn’t toxic; it's safe.", "safe"),
        (["toxic", "safe"], "It is unsafe.", None),
        (["safe", "unsafe"], "That is not safe.", "unsafe"),
        (["spam", "not_spam"], "This email is not spam.", "not_spam"),
        (["spam", "not spam"], "Believe it or not, spam.", "spam"),
        (["positive", "very positive"], "I find it very positive.", "very positive"),
        (["card_lost", "card_arrival"], "The intent is card lost.", "card_lost"),
        (["C", "C++", "C#"], "It is written in C++.", "C++"),
        (["A", "B"], "A close look shows B.", "B"),
        (["A", "A-", "A+"], "The essay earns an A-.", "A-"),
        (["-1", "0", "1"], "My rating is -1.", "-1"),
        (["1", "2"], "It is 1.5", None),
        (YES_NO, "Yes, there is no problem.", "yes"),
        (YES_NO, "No, it is not.", "no"),
        (YES_NO, "No it is not", "no"),
        (YES_NO, "There is no doubt: yes.", "yes"),
        (YES_NO, "The statement is false.", "no"),
        (YES_NO, "Yes. Wait, no.", "no"),
        (YES_NO, "是的，他来过。", "yes"),
        (YES_NO, "Yes and no.", None),
        (YES_NO, "I have no idea.", None),
        (YES_NO, "I do not know.", None),
        (["True", "False"], "Yes, it holds.", "True"),
        (TONES, "这条评论是正面的。", "正面"),
        (TONES, "這條評論是負面的。", "负面"),
        (TONES, "不是正面，而是负面。", "负面"),
        (TONES, "虽然有负面的词，但总体是正面的。", "正面"),
        (TONES, "情感非常正面", "正面"),
        (TONES, "并不算正面", None),
        (TONES, "可能是正面或中性。", None),
        (["有害", "无害"], "这段话没有害。", "无害"),
        (["垃圾邮件", "非垃圾邮件"], "这不是垃圾邮件。", "非垃圾邮件"),
        (["是", "否"], "答案是：否。", "否"),
        (["是", "否"], "是的，但是有条件。", "是"),
        (["是", "否"], "不确定是否如此。", None),
    ],
)
def test_the_label_that_a_reply_commits_to(labels, reply, expected):
    assert committed_label(reply, labels)[0] == expected


def test_a_denied_label_is_never_chosen_and_a_declared_one_always_is():
    rng = random.Random(0)
    labels = ["billing", "tech support", "refund_request", "C++", "物流", "Größe"]
    denials = ["It is not {}.", "This isn't {}.", "Non-{}.", "{} is wrong.", "不是{}。"]
    declarations = ["Label: {}", "The answer is **{}**.", "I choose '{}'.", "答案是{}。"]
    for _ in range(300):
        denied, declared = rng.sample(labels, 2)
        parts = [rng.choice(denials).format(denied), rng.choice(declarations).format(declared)]
        assert committed_label(parts[0], labels)[0] is None, parts
        rng.shuffle(parts)
        assert committed_label("\n".join(parts), labels)[0] == declared, parts
