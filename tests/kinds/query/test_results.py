"""When two lists of rows are the same result."""

from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refevals.kinds.query.results import fits, in_any_order, in_this_order

ROWS = st.lists(st.tuples(*[st.sampled_from([0, 1, None])] * 3), min_size=1, max_size=4)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(ROWS, ROWS, st.permutations(range(3)), st.randoms(use_true_random=False))
def test_it_agrees_with_trying_every_order_of_columns(expected, other, order, random):
    moved = [tuple(row[at] for at in order) for row in expected]
    random.shuffle(moved)
    for rows in other, moved, [other[0], *moved[1:]]:
        tries = [[tuple(row[at] for at in each) for row in rows] for each in permutations(range(3))]
        assert fits(rows, in_this_order(expected)) == (expected in tries)
        assert fits(rows, in_any_order(expected)) == (Counter(expected) in map(Counter, tries))


@pytest.mark.parametrize(
    ("ours", "theirs", "same"),
    [
        (0.1 + 0.2, 0.3, True),
        (0.1 + 0.2 - 0.3, 0, True),
        (4.0, 4, True),
        (1e20 / 3 * 3.0000000000000004, 1e20, True),
        (1e-15, 4e-15, False),
        (12345678.91, 12345678.92, False),
        (10**15, 10**15 + 1, False),
        (0.3333, 1 / 3, False),
        ("5", 5, False),
        (None, 0, False),
    ],
)
def test_numbers_are_equal_but_for_noise(ours, theirs, same):
    assert fits([(ours, 0.5), (-1, 2)], in_any_order([(-1, 2), (theirs, 0.5)])) is same


def test_many_rows_are_judged_as_few_are():
    expected = [
        (n, n / 10, None if n % 7 else f"x{n}", 999 - n, n % 2 or None) for n in range(1_000)
    ]
    moved = [(d, c, n * 0.1, a, e) for n, (a, _, c, d, e) in enumerate(expected)][::-1]
    assert fits(moved, in_any_order(expected))
    assert not fits(moved, in_this_order(expected))
    assert not fits([moved[1], *moved[1:]], in_any_order(expected))
    swapped = [(*moved[0][:2], *moved[1][2:]), (*moved[1][:2], *moved[0][2:]), *moved[2:]]
    assert not fits(swapped, in_any_order(expected))
