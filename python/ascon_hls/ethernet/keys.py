"""A key of one direction of a link."""

from __future__ import annotations

import dataclasses
import secrets

from ascon_hls.errors import Error
from ascon_hls.spec.ethernet import ASSOCIATIONS

_SIZES = {"key": 16, "salt": 16, "sci": 8}


class KeyRefused(Error):
    """Using the key like this could repeat a nonce, or let replays pass. Nothing was changed."""


@dataclasses.dataclass(frozen=True)
class Key:
    """All that the receiver needs. `key` and `salt` are secret."""

    key: bytes = dataclasses.field(repr=False)
    salt: bytes = dataclasses.field(repr=False)
    #: The secure channel identifier, which names the sender in every frame.
    sci: bytes
    #: The association number, from 0 to 3, which tells the sender's keys apart.
    an: int

    def __post_init__(self) -> None:
        for name, size in _SIZES.items():
            value = getattr(self, name)
            if not isinstance(value, (bytes, bytearray, memoryview)):
                raise TypeError(f"{name} must be bytes, not {type(value).__name__}")
            object.__setattr__(self, name, value := bytes(value))
            if len(value) != size:
                raise ValueError(f"{name} must have {size} bytes, not {len(value)}")
        check_association(self.an)

    @classmethod
    def generate(cls, sci: bytes, an: int) -> Key:
        return cls(secrets.token_bytes(_SIZES["key"]), secrets.token_bytes(_SIZES["salt"]), sci, an)


def random_channel() -> bytes:
    """A locally administered address, and port 1."""
    return b"\x02" + secrets.token_bytes(5) + b"\x00\x01"


def check_association(an: int) -> None:
    check_number("an association number", an, 0, ASSOCIATIONS - 1)


def check_number(name: str, value: int, least: int, most: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int):
        raise TypeError(f"{name} must be a whole number, not {type(value).__name__}")
    if not least <= value <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
