"""answer_match. `grade.py` picks a rule for each row, and `metric.py` asks about doubtful ones."""
