"""Embedding providers, local models and their caches. Heavy imports wait until first use."""

import re

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def encodable(text: str) -> str:
    """Neither UTF-8 nor a model's tokenizer takes a lone surrogate."""
    return _LONE_SURROGATE.sub("\ufffd", text)
