"""Which of a few candidates, such as options or labels, a reply commits to."""
