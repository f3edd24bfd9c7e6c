import random

import pytest

from refevals.text.markdown import without_citations, without_emphasis, without_markdown


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Oslo**, *Oslo*, __Oslo__, _Oslo_, `Oslo`", "Oslo, Oslo, Oslo, Oslo, Oslo"),
        ("***Oslo*** and ___Oslo___ and **_Oslo_**", "Oslo and Oslo and Oslo"),
        ("**the *old* town**", "the old town"),
        ("**`snake_case`**", "snake_case"),
        ("**2*3**", "2*3"),
        ("**Answer:**Oslo", "Answer:Oslo"),
        (
            "答案是**长江**。共30**天**，*下一代*的，是*重点*。",
            "答案是长江。共30天，下一代的，是重点。",
        ),
        ("```python\nprint(1)\n```", "\nprint(1)\n"),
        ("```Oslo```", "Oslo"),
        ("## Oslo\n### Bern", "Oslo\nBern"),
        ("## Oslo ##", "Oslo"),
        ('[Oslo](https://example.org/a_(b) "Title"), ![Bern](map.png)', "Oslo, Bern"),
        ("[Oslo](/cities) <https://example.org>", "Oslo https://example.org"),
    ],
)
def test_markdown_is_removed(text, expected):
    assert without_markdown(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *["2*3*4", "2 * 3 * 4", "2**3**4", "x**2 + y**2", "(a+b)*c*(d+e)", "长*宽*高", "α*β*γ"],
        *["f(*args, **kwargs)", "COUNT(*), SUM(*)", "*.txt, *.py", "src/**/a/**/b", "A* or B*"],
        *["snake_case_name", "__init__", "_a_b", "x_1 + y_2", "(a)_i+b_(j)", "fill ____ in ____"],
        *["C#", "#1", "#hashtag", "f[i](x)", "a < b > c", "***", "* one\n* two", "~~Oslo~~"],
    ],
)
def test_code_and_arithmetic_stay(text):
    assert without_markdown(text) == text


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("Oslo [1][2].", "Oslo."),
        ("Oslo[1], [3]", "Oslo"),
        ("It is the capital.[1] It is cold [2, 3].", "It is the capital. It is cold."),
        ("It is the capital of the country[1][2].", "It is the capital of the country."),
        ("In 1932[1-3]", "In 1932"),
        ("**Oslo**[^1]", "**Oslo**"),
        ("Oslo【4:0†source】", "Oslo"),
        ("长江[1]。黄河【2】。", "长江。黄河。"),
        ("Oslo [Source 2] [doc1] [citation:3]", "Oslo"),
        ("Oslo [1](https://example.org) [[2]](https://example.org)", "Oslo"),
    ],
)
def test_citations_are_dropped(output, expected):
    assert without_citations(output, ["Oslo"]) == expected


@pytest.mark.parametrize(
    "output",
    [
        *["[1]", "[1, 2]", "items[1]", "A[1]", "grid[0][1]", "x = [1, 2]", "The list is [1, 2]."],
        *["Use items[1].", "on [0, 1]", "Smith [2020]", "答案是[1,2]", "[[1], [2]]", "f([1])"],
        *["Answer: **[1]**", "The result:\n[1, 2]", "sorted [1, 2, 3, 4, 5]", "Rating [[5]]"],
    ],
)
def test_values_and_indexes_are_no_citations(output):
    assert without_citations(output, ["Oslo"]) == output


def test_a_mark_that_a_reference_has_stays():
    assert without_citations("Oslo [1][2]", ["Bern", "Oslo [1]"]) == "Oslo [1]"


def test_wrapped_words_come_back_and_nothing_but_marks_is_lost():
    rng = random.Random(0)
    words = ["Oslo", "30 days", "长江", "naïve", "C++", "3.5", "No."]
    for _ in range(2_000):
        chosen = rng.choices(words, k=3)
        marks = rng.choices(["", "*", "**", "***", "_", "__", "`"], k=3)
        text = " ".join(mark + word + mark for mark, word in zip(marks, chosen, strict=True))
        assert without_emphasis(text) == " ".join(chosen)

        noise = "".join(rng.choices("**__`` a1长(.\n", k=12))
        no_marks = str.maketrans("", "", "*_`")
        assert without_emphasis(noise).translate(no_marks) == noise.translate(no_marks)
