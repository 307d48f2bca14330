"""Turns the fields of one test case, under the names that any generator gives them, into jobs and their results."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ascon_hls import text
from ascon_hls.api.jobs import Decrypt, Encrypt, Hash, Job, Mac
from ascon_hls.spec.variants import AEAD_VARIANTS, MAC_VARIANTS

#: A job, with the result that it must give, or None if its tag must fail.
Check = tuple[Job, bytes | None]

# The designers' name comes first, then those of ACVP, Wycheproof, Botan, OpenSSL and the LWC hardware API.
_KEY = ("Key",)
_NONCE = ("Nonce", "IV", "Npub")
_PLAINTEXT = ("PT", "Msg", "In", "Plaintext")
_ASSOCIATED = ("AD", "AAD")
_CIPHERTEXT = ("CT", "Out", "Ciphertext")
_MESSAGE = ("Msg", "In", "Input", "Hash")
_DIGEST = ("MD", "Out", "Output", "Digest", "Hash_tag")
_CUSTOMIZATION = ("Z", "CS")
_MAC = ("Tag", "Mac", "Out", "Output")
_LENGTHS = ("len", "outLen", "csLen", "payloadLen", "adLen", "aadLen", "tagLen")
_FULL_TAG_BYTES = 16


@dataclass(frozen=True)
class Case:
    """One test case."""

    name: str
    checks: tuple[Check, ...]

    @property
    def must_fail(self) -> bool:
        return self.checks[0][1] is None


class Record:
    """The fields of a case, whose names match in any letter case. `place` says where it is, for errors."""

    def __init__(self, name: str, place: str, fields: Mapping[str, Any]) -> None:
        self.name, self.place, self.fields = name, place, fields
        self._spellings = {key.strip().lower(): key for key in fields}

    def has(self, *names: str) -> bool:
        return any(name.lower() in self._spellings for name in names)

    def word(self, name: str) -> str:
        """A field as lower-case text, which is empty if it is missing."""
        value = self.fields.get(self._spellings.get(name.lower(), ""))
        return "" if value is None else str(value).strip().lower()

    def bits(self, name: str) -> int:
        if not re.fullmatch(r"\d{1,18}(\.0)?", self.word(name)):
            raise ValueError(f"{name} must be a number of bits")
        return int(self.word(name).removesuffix(".0"))

    def data(self, names: tuple[str, ...], *lengths: str) -> bytes:
        """The first of these fields that there is. It must agree with its length, if one is given."""
        name = next((self._spellings[name.lower()] for name in names if self.has(name)), None)
        if name is None:
            raise ValueError(f"{names[0]} is missing")
        data = _hex(name, self.fields[name])
        for length in filter(self.has, lengths):
            bits = self.bits(length)
            # Some generators write an empty value as 00.
            if bits == 0 and data == b"\0":
                return b""
            if bits != 8 * len(data):
                raise ValueError(f"{name} has {8 * len(data)} bits, but {length} is {bits}")
        return data

    @property
    def has_whole_bytes(self) -> bool:
        return not any(self.bits(name) % 8 for name in filter(self.has, _LENGTHS))

    @property
    def must_fail(self) -> bool:
        return self.word("TestPassed") in ("false", "0") or bool(re.search("invalid|fail|error", self.word("Result")))


def _hex(name: str, value: object) -> bytes:
    if not isinstance(value, str):
        raise ValueError(f"{name} must be a string of hex digits")
    try:
        return bytes.fromhex(value)
    except ValueError:
        try:
            return text.parse_hex(value)
        except ValueError as error:
            raise ValueError(f"{name} is not hex: {str(error).replace('line 1, ', '')}") from None


def checks(record: Record, variant: str) -> tuple[Check, ...]:
    if variant in AEAD_VARIANTS:
        return _cipher_checks(record, variant)
    if record.must_fail:
        raise ValueError("only a decryption can be a case that must fail")
    message = record.data(_MESSAGE, "len")
    if variant in MAC_VARIANTS:
        tag = record.data(_MAC)
        return ((Mac(record.data(_KEY), message, variant, len(tag)), tag),)
    digest = record.data(_DIGEST, "outLen")
    customization = record.data(_CUSTOMIZATION, "csLen") if variant == "Ascon-CXOF128" else b""
    return ((Hash(message, variant, len(digest), customization), digest),)


def _cipher_checks(record: Record, variant: str) -> tuple[Check, ...]:
    direction = record.word("direction")
    if direction not in ("", "encrypt", "decrypt"):
        raise ValueError("direction must be encrypt or decrypt")
    common = record.data(_KEY), record.data(_NONCE), record.data(_ASSOCIATED, "adLen", "aadLen")
    masked = record.word("secondKey") and record.word("supportsNonceMasking") != "false"
    mask = record.data(("secondKey",)) if masked else None
    if direction:
        record.data(_CIPHERTEXT, "payloadLen")  # In ACVP, that field never holds the tag.
    plaintext = None if record.must_fail and direction != "encrypt" else record.data(_PLAINTEXT, "payloadLen")
    sealed, tag_size = _sealed(record, plaintext)
    decryption = Decrypt(*common, sealed, variant, tag_size, mask), plaintext
    if plaintext is None or direction == "decrypt":
        return (decryption,)
    encryption = Encrypt(*common, plaintext, variant, tag_size, mask), sealed
    return (encryption,) if direction else (encryption, decryption)


def _sealed(record: Record, plaintext: bytes | None) -> tuple[bytes, int]:
    """The ciphertext with its tag, and the tag's size. The designers write them as one field, and others as two."""
    sealed, tag_size = record.data(_CIPHERTEXT), _FULL_TAG_BYTES
    if record.has("Tag"):
        tag = record.data(("Tag",), "tagLen")
        tag_size = len(tag)
        # A few files have the tag in both fields.
        if plaintext is None or sealed[len(plaintext) :] != tag:
            sealed = record.data(_CIPHERTEXT, "payloadLen") + tag
    elif record.has("tagLen"):
        tag_size = record.bits("tagLen") // 8
    if plaintext is not None and len(sealed) != len(plaintext) + tag_size:
        wanted = f"{len(plaintext)} of plaintext and {tag_size} of tag"
        raise ValueError(f"the ciphertext and its tag have {len(sealed)} bytes, which is not {wanted}")
    return sealed, tag_size
