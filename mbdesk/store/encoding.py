"""Values as bytes. MessagePack, since JSON has no NaN; fields go by name, so more can be added."""

import secrets
import unicodedata
import zlib
from datetime import datetime
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")

# Crockford's alphabet: no letter that is misread as a digit.
ID_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


def encode(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=_plain_number)


def decode(content: bytes, shape: type[T]) -> T:
    return msgspec.msgpack.decode(content, type=shape)


def compress(value: object) -> bytes:
    return zlib.compress(encode(value), 1)


def expand(content: bytes, shape: type[T]) -> T:
    return decode(zlib.decompress(content), shape)


def _plain_number(value: Any) -> object:
    """A numpy scalar as Python's own."""
    return value.item()


def new_id() -> str:
    """Random, so it says nothing of the patient and holds on any PC. Short enough to quote."""
    bits = secrets.randbits(50)
    letters = "".join(ID_ALPHABET[bits >> shift & 31] for shift in range(0, 50, 5))
    return f"{letters[:5]}-{letters[5:]}"


def now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


def folded(text: str) -> str:
    """Without letter case, accents or runs of spaces."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(text.casefold().split())


def number_key(number: str) -> str | None:
    """A record or accession number, however it was spaced or capitalised."""
    return "".join(unicodedata.normalize("NFKC", number).casefold().split()) or None
