"""The kinds of answer: what a value is, where a reply has one, and when two are equal."""
