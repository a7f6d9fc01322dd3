"""A Cq as instruments and people write it. "Not detected" and "not run" are kept apart."""

import math
import re

from mbdesk.readers.headings import plain
from mbdesk.readers.numbers import MISSING, small_number

# N/A and NaN are how Bio-Rad's software writes a well that did not amplify.
_UNDETERMINED = re.compile(
    r"und(et\w*)?\.?|no ?(c[tqp]|amp\w*)|n/a|nan|n\.?/?d\.?|not detected|neg(ative)?|"
    r">=? ?\d\d([.,]\d*)?",
    re.I,
)
_NOT_RUN = {"notrun", "notdone", "nottested", "notmeasured", "omitted", "empty"}


def is_undetermined(text: str) -> bool:
    return _UNDETERMINED.fullmatch(text) is not None


def parse_cq(text: str) -> float | None:
    """None for a reaction that did not amplify, NaN for one that was not run."""
    text = " ".join(text.split())
    if is_undetermined(text):
        return None
    if text.lower() in MISSING or plain(text) in _NOT_RUN:
        return math.nan
    value = small_number(text)
    if math.isinf(value):
        raise ValueError(text)
    return value
