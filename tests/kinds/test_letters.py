import random

import numpy as np
import pytest

from refevals.kinds.choice.letters import reference_choices, reply_choices
from refevals.kinds.choice.option_lists import options_in_list, options_in_question
from refevals.reading.row_language import languages_of

CITIES = options_in_list(["Rome", "Paris", "Bern", "Oslo"])


def commitment_of(reply, options):
    return reply_choices(reply, options, languages_of(reply).ours)[0]


def chosen(reply, options=None):
    return "".join(sorted(commitment_of(reply, options or {}).chosen))


# Each of these commits to B, whether or not the options are known.
SAY_B = [
    *["B", "b", "B.", "(B)", "b)", "[B]", "**B**", "*B*", "`B`", "$B$", '"B"', "Ｂ", "【B】", "B!"],
    *["Option B", "option b", "Choice B.", "B选项", "选B", "B. Paris", "b.Paris", "B) Paris"],
    *[
        "B Paris",
        "B: Paris",
        "- B",
        "**B. Paris**",
        "### B",
        "B 巴黎",
        "B、巴黎",
        "B，因为它是首都",
    ],
    "Answer: B",
    "answer: b",
    "ANSWER:B",
    "Answer - B",
    "Ans: (b)",
    "Answer B",
    "The answer is b.",
    "The answer is: **(B)**",
    "The correct answer is:\n\n**B. Paris**",
    "**Answer:** B",
    "**Answer**: B",
    "## Final Answer\n\nB",
    "The correct option is B.",
    "The correct answer is option B",
    "The best answer to this question would be (B).",
    "The option that best fits the facts is B.",
    "The most likely diagnosis is B.",
    "My answer's B",
    "The answer is most likely B",
    "The final answer is $\\boxed{B}$.",
    "\\boxed{\\textbf{(B)}}",
    "\\[ \\boxed{\\mathrm{B}} \\]",
    "\\boxed{\\text{B. Paris}}",
    "<answer>B</answer>",
    "<answer>\nB\n</answer>",
    '{"answer": "B", "reason": "A is in Italy"}',
    '```json\n{"reasoning": "Option A is in Italy.", "choice": "b"}\n```',
    "#### B",
    "[[B]]",
    "I choose B.",
    "I'll go with B",
    "I would say B.",
    "I think it's B.",
    "I think B",
    "I believe B is the correct answer.",
    "It must be B",
    "Definitely B.",
    "Probably B",
    "B is correct.",
    "B is my final answer",
    "B because it lies on the Seine.",
    "B, I think.",
    "B, not A.",
    "Not A, but B.",
    "It is not A, B is correct.",
    "B rather than C",
    "The answer is B, not C.",
    "The answer is not A. It is B.",
    "The answer isn't A; it's B.",
    "The answer is B, and A is wrong.",
    "The answer is B, A and C are wrong.",
    "The answer is B. A is incorrect because it is in Italy.",
    "The answer is B. A common mistake is to choose C.",
    "The answer is B. I am sure.",
    "The answer is B, I believe.",
    "The answer is B. If it asked about Italy, the answer would be A.",
    "The answer is B. Option A is correct only for Italy.",
    "The answer is B. Some might say the answer is A.",
    "The answer is B. The answer is not C.",
    "The answer is B. Vitamin C is correct.",
    "The answer is B. I hope this answer is a help.",
    "The answer is B, a city on the Seine.",
    "The answer is B\nA. Rome is in Italy.\nC. Bern is in Switzerland.",
    "Answer: B\nExplanation: A is wrong, C is wrong, and D is wrong.",
    "Answer: B\n\nA is true, C is true and D is true.",
    "B\n\nWhy not the others:\nA. In Italy\nC. In Switzerland",
    "B. Paris\n\nThe other options:\nA. Rome is in Italy\nC. Bern is in Switzerland",
    "B) Paris\nA) is in Italy, and C) is in Switzerland.",
    "A. Rome - incorrect\nB. Paris - correct\nC. Bern - incorrect\nD. Oslo - incorrect",
    "A) Rome ❌\nB) Paris ✅\nC) Bern ❌",
    "A. Rome is in Italy.\nB. Paris is in France.\nC. Bern is not.\n\nB",
    "France's capital lies on the Seine.\n\nB. Paris",
    "A capital is a seat of government. B",
    "A is wrong. C is wrong. D is wrong. That leaves B.",
    "We can rule out A, C and D, so B.",
    "Neither A nor C fits. B does.",
    "Between A and B, I pick B.",
    "It is either A or B. The answer is B.",
    "A is tempting, but B is right.",
    "I first thought A, but it is B.",
    "At first I thought the answer is A. However, B is correct.",
    "The answer is A. Wait, no, it's B.",
    "The answer is A. Actually, B.",
    "A. No wait, B.",
    "Answer: A\nSorry, I misread the question. It should be B.",
    "Answer: A\nOn second thought, B is correct.",
    "The answer is A. Hmm, let me check again. The answer is B.",
    "I was going to pick A, but I'll go with B.",
    "A is correct. Wait, A is in Italy. B is correct.",
    "Is it A? No. It is B.",
    "This corresponds to option B.",
    "At 25 °C, point A moves, so the answer is B.",
    "I'm not sure but the answer is B.",
    "If we plug it in the answer is B.",
    "If I had to choose, B.",
    "Not surprisingly, B is correct.",
    "Only B satisfies both conditions.",
    "Among A, B, C and D, B is the capital.",
    "While A seems right, B is the better answer.",
    "The answer is B; A, C and D are distractors.",
    "The answer is B. The answer would be C in 1940.",
    "The answer is A. Hmm, but that is Italy. So it must be B.",
    "I chose A, but I'm changing my answer to B.",
    "Answer: ~~A~~ <b>B</b>",
    "✅ B",
    "La réponse est B.",
    "若x=1则答案为B",
    "Answer: B\nSecond choice: C",
    "正确答案：B\n易错答案：A",
    "答案：B",
    "答案是b",
    "答案為Ｂ。",
    "答：B",
    "正确答案是 **B**",
    "本题选B。",
    "应选择B项",
    "我认为是B",
    "B项正确",
    "正确的是B",
    "A错误，B正确，C错误，D错误。",
    "A、C、D都不对，只有B对。",
    "不选A，选B",
    "不是A，而是B。",
    "答案是B，A、C错误。",
    "答案是A。不对，应该是B。",
    "排除A和C，所以选B。",
    "如果选A就错了，答案是B",
    "答案：B\n解析：A正确；B错误；C正确；D正确。",
    "【答案】B【解析】A项错误，维生素C不是。",
    "B。A选项错误。",
]


@pytest.mark.parametrize("reply", SAY_B)
def test_ways_to_say_b(reply):
    assert (chosen(reply), chosen(reply, CITIES)) == ("B", "B")


@pytest.mark.parametrize(
    ("reply", "letters"),
    [
        ("a", "A"),
        ("The answer is a.", "A"),
        ("The answer is A because it is.", "A"),
        ("The answer is A given the facts.", "A"),
        ("A is the correct answer.", "A"),
        ("A\nIt is the oldest.", "A"),
        ("I think A", "A"),
        ("I", "I"),
        ("I. The ninth", "I"),
        ("The answer is I.", "I"),
        ("I think the answer is (I)", "I"),
        ("I is correct.", "I"),
        ("I choose I", "I"),
        ("The answer is I think C", "C"),
        ("I, for one, would pick C.", "C"),
        ("Statement I is true. Statement II is false. So C.", "C"),
        ("The answer is C, i.e. the third.", "C"),
        ("AC", "AC"),
        ("ca, then", ""),
        ("a, c", "AC"),
        ("A C D", "ACD"),
        ("C, A", "AC"),
        ('["A", "C"]', "AC"),
        ("The answers are A and C.", "AC"),
        ("The answer is (A), (C), and (D).", "ACD"),
        ("Both A and C are correct.", "AC"),
        ("Options A and C are correct, while B is wrong.", "AC"),
        ("A is correct. B is wrong. C is correct.", "AC"),
        ("Answer: A & C", "AC"),
        ("Answer: A C", "AC"),
        ("Answer: **A**, **C**", "AC"),
        ("\\boxed{A, C}", "AC"),
        ("Answers:\nA. Rome\nC. Bern", "AC"),
        ("A. Rome\nC. Bern", "AC"),
        ("Answer: A. Rome, C. Bern", "AC"),
        ("The answers are A) Rome and C) Bern.", "AC"),
        ("故选：ACD。", "ACD"),
        ("答案是A和C", "AC"),
        ("A正确；B错误；C正确。", "AC"),
    ],
)
def test_articles_pronouns_and_several_letters(reply, letters):
    assert chosen(reply) == letters


@pytest.mark.parametrize(
    "reply",
    [
        "A or B",
        "A/B",
        "The answer is A or B.",
        "The answer is either (A) or (B).",
        "The answer is A, or maybe B.",
        "Answer: A (or possibly B)",
        "The answer is A. Or B.",
        "The answer is A, but it could also be B.",
        "The answer is A, though B is also possible.",
        "It could be A. It could be B.",
        "Maybe A, maybe B.",
        "I am torn between A and B.",
        "The answer is A. No, it is either B or C.",
        "The answer is A if you mean Italy, otherwise B.",
        "The answer is B, unless it is C.",
        "Both A and B could be correct.",
        "Answer: A\nor\nAnswer: B",
        "Answer: A / or / Answer: B",
        "\\boxed{A} or \\boxed{B}",
        "<answer>A</answer> or <answer>B</answer>",
        "A is correct or B is correct.",
        "I would choose A or choose B.",
        "The answer is A. Alternatively, the answer is B.",
        "选A或选B",
        "答案是A或B",
        "可能是A，也可能是B。",
    ],
)
def test_a_hedge_chooses_nothing(reply):
    found = commitment_of(reply, {})
    assert not found.chosen
    assert len(found.hedged) == 2


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I cannot tell.",
        "I'm not sure.",
        "Answer: I don't know.",
        "A good question.",
        "The answer is a matter of taste.",
        "Answer: A careful reader would ask for more.",
        "As an AI, I decline.",
        "The answer is DNA.",
        "The answer is Brazil.",
        "The answer is B12.",
        "It is rich in vitamin C.",
        "It is 25 °C.",
        "Answer: N/A",
        "The answer is not B.",
        "B is wrong.",
        "I don't think the answer is B.",
        "I can't say whether B is correct.",
        "The answer is B. Wait, B is wrong.",
        "The answer is B. No, the answer is none of these.",
        "A. Rome\nB. Paris\nC. Bern\nD. Oslo",
        "答案是A吗？",
        "It is false that B is correct.",
        "答案不是B",
        "无法确定。",
        "维生素C很重要",
    ],
)
def test_replies_that_choose_nothing(reply):
    assert (chosen(reply), chosen(reply, CITIES)) == ("", "")


@pytest.mark.parametrize(
    ("options", "reply", "letters"),
    [
        (CITIES.values(), "paris", "B"),
        (CITIES.values(), "The capital of France is **Paris**.", "B"),
        (CITIES.values(), "Paris is the capital of France.", "B"),
        (CITIES.values(), "Not Rome, but Paris.", "B"),
        (CITIES.values(), "It is Paris, not Rome.", "B"),
        (CITIES.values(), "Rome is in Italy. The capital of France is Paris.", "B"),
        (CITIES.values(), "Paris is the capital, whereas Rome is not.", "B"),
        (CITIES.values(), "The answer is Paris (B).", "B"),
        (CITIES.values(), "The answer is B. Rome is in Italy.", "B"),
        (CITIES.values(), "Answer: A Rome", "A"),
        (CITIES.values(), "It is Rome. Sorry, I mean Paris.", "B"),
        (CITIES.values(), "Paris or Rome", ""),
        (CITIES.values(), "It is not Paris.", ""),
        (CITIES.values(), "Parisian", ""),
        (CITIES.values(), "Paris is lovely, but the answer is Lyon.", ""),
        (CITIES.values(), "B. Rome", "AB"),
        (["York", "New York"], "It is New York.", "B"),
        (["The Nile", "The Amazon"], "I think it is the river Amazon", "B"),
        (["A cat", "A dog"], "A dog", "B"),
        (["A cat", "A dog"], "The answer is a dog.", "B"),
        (["Vitamin C", "Vitamin A", "Vitamin D"], "The answer is vitamin A.", "B"),
        (["x", "y", "Both A and B", "None of the above"], "The answer is both A and B.", "C"),
        (["x", "y", "Both A and B", "None of the above"], "Answer: C. Both A and B", "C"),
        (["x", "y", "Both A and B", "None of the above"], "Answer: none of the above", "D"),
        (["guilty", "not guilty"], "He is not guilty.", "B"),
        (["Yes", "No"], "No, there is none.", "B"),
        (["Yes", "No"], "I have no idea.", ""),
        (["O", "AB", "A", "B"], "AB", "B"),
        (["O", "AB", "A", "B"], "C. A", "C"),
        (["2", "12", "-2", "2.5"], "6 times 2 is 12.", "B"),
        (["2", "12", "-2", "2.5"], "The answer is -2.", "C"),
        (["2", "12", "-2", "2.5"], "The answer is 2.5", "D"),
        (["2", "12", "-2", "2.5"], "The answer is 2 + 5.", ""),
        (["2", "12", "-2", "2.5"], "We start with 2 apples", ""),
        (["$\\frac{1}{2}$", "$\\frac{1}{3}$"], "So \\boxed{\\frac{1}{3}}", "B"),
        (["x + 1", "x - 1"], "The answer is x - 1.", "B"),
        (["(0, 1)", "[0, 1]"], "The answer is [0, 1].", "B"),
        (["C", "C++", "C#", "Go"], "It is C++.", "B"),
        (["Co", "CO"], "CO", "B"),
        (["长江", "黄河"], "不是長江，是黃河。", "B"),
        (["①②", "①③"], "答案是①③", "B"),
    ],
)
def test_an_options_text_stands_for_its_letter(options, reply, letters):
    assert chosen(reply, options_in_list(options)) == letters


@pytest.mark.parametrize(
    ("reference", "options", "letters"),
    [
        *[(each, {}, "B") for each in ["B", "b", "(B)", " B.", "B. Paris", 1, 1.0, np.int64(1)]],
        *[(each, {}, "B") for each in ["1", "The answer is B.", "Option B", "答案：B"]],
        *[(each, {}, "AC") for each in ["AC", "CA", "ac", "A, C", "A C", "A、C", "A and C"]],
        *[(each, CITIES, "B") for each in ["Paris", "paris.", "B. Paris"]],
        (0, {}, "A"),
        ("4", {"A": "3", "B": "4"}, "B"),
        (4, {"A": "3", "B": "4"}, "B"),
        (1, {"A": "1", "B": "2"}, "B"),
        (True, {"A": "False", "B": "True"}, "B"),
        *[(each, {}, None) for each in ["Paris", "USA", "bad", "", -1, 1.5, 26, True, "A cat"]],
        *[(each, CITIES, None) for each in ["Lyon", "Paris, Texas", 4, "E", "A or B"]],
    ],
)
def test_what_a_reference_means(reference, options, letters):
    assert reference_choices(reference, options) == (letters and frozenset(letters))


@pytest.mark.parametrize(
    "question",
    [
        "Capital?\nA. Rome\nB. Paris\nC. Bern",
        "Capital?\r\n(a) Rome\r\n(b) Paris\r\n(c) Bern\r\nAnswer:",
        "Capital?\n- **A)** Rome\n- **B)** Paris\n- **C)** Bern\n\nThink first.",
        "Capital? A: Rome B: Paris C: Bern",
        "Capital? (A) Rome, (B) Paris, (C) Bern",
        "Capital, e.g. of France? a. Rome b. Paris c. Bern",
        "首都是（）\nＡ．Rome　Ｂ．Paris\nＣ．Bern\n",
        "Capital?\nA Rome\nB Paris\nC Bern",
        "Q: Pet?\nA. Cat\nB. Dog\nC. Eel\nD. Hen\nA: B\nQ: City?\nA. Rome\nB. Paris\nC. Bern\nA:",
    ],
)
def test_options_are_found_in_a_question(question):
    assert options_in_question(question) == {"A": "Rome", "B": "Paris", "C": "Bern"}


def test_chinese_options_need_no_mark_after_their_letter():
    options = options_in_question("它是：A页面置换；B进程调度 C创建新进程")
    assert options == {"A": "页面置换", "B": "进程调度", "C": "创建新进程"}


@pytest.mark.parametrize("question", ["Who is A. Lincoln?", "Q: Why?\nA: Because.", "P(A)=P(B)?"])
def test_a_question_without_options_has_none(question):
    assert options_in_question(question) == {}


@pytest.mark.parametrize(
    "choices",
    [
        ("Rome", "Paris"),
        np.array(["Rome", "Paris"]),
        ["A. Rome", "B. Paris"],
        ["(a) Rome", "(b) Paris"],
        {"A": "Rome", "B": "Paris"},
        {"label": ["A", "B"], "text": ["Rome", "Paris"]},
        [{"label": "A", "text": "Rome"}, {"label": "B", "text": "Paris"}],
        "A. Rome\nB. Paris",
        '["Rome", "Paris"]',
        "['Rome', 'Paris']",
    ],
)
def test_options_come_in_many_shapes(choices):
    assert options_in_list(choices) == {"A": "Rome", "B": "Paris"}


def test_the_last_declaration_counts_whatever_comes_before():
    rng = random.Random(0)
    forms = ["The answer is ({}).", "**Answer: {}**", "\\boxed{{{}}}", "故选{}。", "【答案】{}"]
    for _ in range(200):
        letter = rng.choice("ABCDEFGHIJ")
        reply = "\n".join([*rng.sample(SAY_B, 3), rng.choice(forms).format(letter)])
        assert chosen(reply) == letter, reply


def test_any_text_gives_only_known_letters_and_never_both_a_choice_and_a_hedge():
    rng = random.Random(0)
    pieces = [piece for reply in SAY_B for piece in (reply[:5], reply[-4:])] + list("\n (\ud800İ")
    for _ in range(500):
        found = commitment_of("".join(rng.choices(pieces, k=rng.randrange(12))), CITIES)
        assert found.chosen | found.hedged <= set(CITIES)
        assert not (found.chosen and found.hedged)


def test_options_that_are_written_into_a_question_are_read_back():
    rng = random.Random(0)
    words = ["Rome", "red fox", "12", "-3.5", "长江", "x + 1", "vitamin C", "50%"]
    for _ in range(300):
        options = options_in_list(rng.choices(words, k=rng.randint(2, 10)))
        form, gap = rng.choice(["{}. {}", "({}) {}", "{}) {}"]), rng.choice(["\n", "\r\n", " "])
        question = gap.join(["Which?", *(form.format(*each) for each in options.items())])
        assert options_in_question(question) == options, question
