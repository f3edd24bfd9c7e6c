"""Words that mean the same in every row, whatever its language. Stored scores depend on them."""

ARTICLES = "a", "an", "the"
"""What `normalize="answer"` drops, as SQuAD does."""
AFTER_A_LETTER = "and", "or", "is"
"""Before these, "a" is a letter and no article."""

RIGHT = "true", "yes", "y", "right", "correct", "pass", "对", "是", "正确"
"""What people write in a file of labels for a right answer."""
WRONG = "false", "no", "n", "wrong", "incorrect", "fail", "错", "否", "错误"
