"""Signatures: one line that is equal wherever scores are comparable.

A signature is `chrf|beta:2|refevals:0.3.0`. If a user's function took part, `|code:1a2b3c4d5e`
follows. A difference before the version refuses a comparison; one after it is only noted.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from refevals._version import __version__
from refevals.data.serialise import simplify
from refevals.models.address import read_address
from refevals.scoring.registry import member_of

_VERSION_MARK = "|refevals:"
_CODE_MARK = "|code:"
# The first release showed an address whole, any key included: "|base_url:http://host/sk-abc/v1".
_ADDRESS = re.compile(r"(?<=\|base_url:)https?://[^|]+")
# answer_match's weights, as in "|weights:1a2b3c4d", come with a release. No option changes them.
_SHIPPED_WEIGHTS = re.compile(r"\A(answer_match\b.*?)(\|weights:[\da-f]{8})\b")
_CODE_DIGITS = 10  # Release 0.2 made its digests in another way, and gave them 8.


def sign(name: str, options: Mapping[str, Any]) -> str:
    settings = "".join(f"|{name}:{_spell_option(name, value)}" for name, value in options.items())
    signature = f"{name}{settings}{_VERSION_MARK}{__version__}"
    functions = [value for value in options.values() if callable(value)]
    return with_code(signature, *functions) if functions else signature


def with_code(signature: str, *functions: Any) -> str:
    """The signature, with a digest of what these functions do."""
    from refevals.running.dependencies.walk import Purpose, walk

    digest = walk(functions, Purpose.SIGNATURE, _options_of, simplify).digest
    return signature.partition(_CODE_MARK)[0] + _CODE_MARK + digest[:_CODE_DIGITS]


def without_version(signature: str) -> str:
    """The name and the options alone."""
    options = _SHIPPED_WEIGHTS.sub(r"\1", signature.partition(_VERSION_MARK)[0])
    return _ADDRESS.sub(lambda found: read_address(found[0]).shown, options)


def version_of(signature: str) -> str:
    """The release, with the version of any weights that came with it."""
    weights = _SHIPPED_WEIGHTS.match(signature)
    release = signature.partition(_VERSION_MARK)[2].partition(_CODE_MARK)[0]
    return release + weights[2] if weights else release


def code_of(signature: str) -> str:
    """Empty if no function took part, or if the first release made the signature."""
    return signature.partition(_CODE_MARK)[2]


def code_differs(signatures: Iterable[str]) -> bool:
    """Only digests that were made in the same way, and so are equally long, can tell."""
    codes = {*map(code_of, signatures)}
    return len(codes) > len({*map(len, codes)})


def _spell_option(name: str, value: Any) -> str:
    """A user's `def light(text)` must not pass for normalize="light"."""
    return _spell(value) + ("()" if name == "normalize" and callable(value) else "")


def _spell(value: Any) -> str:
    if isinstance(value, float):
        return str(float(value)).removesuffix(".0")
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        return f"{len(value)}#{_digest(value)[:12]}"
    if isinstance(value, partial):
        return _spell(value.func) + _spell([*value.args, value.keywords])
    if callable(value) or " at 0x" in str(value):
        return str(getattr(value, "__qualname__", type(value).__qualname__))
    return str(value)


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=_spell).encode()).hexdigest()


def _options_of(value: Any) -> str | None:
    """One of our evaluators counts as its signature."""
    member = member_of(value)
    return without_version(member.spec.signature) if member else None
