"""The register map of the `ethernet` front end. The kernel, the C header, the Python driver and the manual follow it.

Each direction has the same map, in a window of its own.
"""

from __future__ import annotations

from typing import NamedTuple

from ascon_hls.spec.mmio import Field, Register

MAGIC = 0xAE
#: Of this map and of the frame format.
VERSION = 1
TRANSMITTER = 0x000
RECEIVER = 0x100

PORT_BITS = (8, 64, 512)
MAX_FRAMES = range(60, 9216 + 1)
ASSOCIATIONS = 4
SECTAG_TYPE = 0x88E5

ID = Register(
    "ID",
    0x00,
    "r",
    "What was built",
    (
        Field("MAX_FRAME", 0, "`max_frame`", 16),
        Field("PORT", 16, "A beat has 2^`PORT` bytes", 3),
        Field("RECEIVES", 19, "This is the receiver"),
        Field("VERSION", 20, f"{VERSION}", 4),
        Field("MAGIC", 24, f"0x{MAGIC:X}", 8),
    ),
)
STATUS = Register(
    "STATUS",
    0x04,
    "r",
    "The keys",
    (
        Field("KEYS", 0, "A bit for each association that has a key", ASSOCIATIONS),
        Field("STAGED", 4, "A whole key waits for `INSTALL`"),
        Field("SPENT", 5, "The packet numbers are spent"),
        Field("INCOMPLETE", 8, "The last command was refused: a word was missing"),
        Field("SAME_KEY", 9, "It was refused: the transmitter has this key"),
        Field("RUNNING", 31, "1. Without a clock, or in reset, a direction reads as zero"),
    ),
)
COMMAND = Register(
    "COMMAND",
    0x08,
    "w",
    "Each command also wipes the staged key",
    (
        Field("ASSOCIATION", 0, "The association number", 2),
        Field("INSTALL", 4, "Start using the staged key"),
        Field("ERASE", 5, "Erase this association's key, or the transmitter's"),
    ),
)
CLEAR_TYPE = Register(
    "CLEAR_TYPE",
    0x0C,
    "rw",
    "What passes unprotected",
    (Field("TYPE", 0, "An EtherType", 16), Field("ENABLE", 16, "Let it pass")),
)
WHEN_FULL = Register(
    "WHEN_FULL", 0x10, "rw", "Transmitter only", (Field("DROP", 0, "Drop whole frames in place of stalling"),)
)
WINDOW = Register(
    "WINDOW",
    0x14,
    "rw",
    "Receiver only",
    (Field("FRAMES", 0, "So many of the latest packet numbers still pass, even twice", 30),),
)
KEY = Register("KEY", 0x40, "w", "The staged key, 16 bytes")
SALT = Register("SALT", 0x50, "w", "Its salt, 16 bytes")
SCI = Register("SCI", 0x60, "w", "Its channel, 8 bytes")
USED = Register("USED", 0x68, "w", "For a stored key: its highest packet number so far, 64 bits")
COUNTERS = Register("COUNTERS", 0x80, "r", "64 bits for each fate. Reading the low word samples both")

REGISTERS = (ID, STATUS, COMMAND, CLEAR_TYPE, WHEN_FULL, WINDOW, KEY, SALT, SCI, USED, COUNTERS)


class Fate(NamedTuple):
    name: str
    number: int
    meaning: str
    windows: tuple[int, ...] = (TRANSMITTER, RECEIVER)

    @property
    def offset(self) -> int:
        return COUNTERS.offset + 8 * self.number


COUNTER_SLOTS = 16
#: Those from 8 on are found as a frame arrives, and the others as it is about to leave.
FATES = (
    Fate("passed", 0, "Protected, or validated"),
    Fate("clear", 1, "Passed by `CLEAR_TYPE`"),
    Fate("no_key", 2, "There was no key for it"),
    Fate("spent", 3, "No packet number was left", (TRANSMITTER,)),
    Fate("unknown_channel", 4, "Not the key's SCI", (RECEIVER,)),
    Fate("bad_tag", 5, "Forged or damaged", (RECEIVER,)),
    Fate("replayed", 6, "A good tag, behind the window", (RECEIVER,)),
    Fate("bad_frame", 8, "Marked by TUSER"),
    Fate("overflow", 9, "The buffers were full"),
    Fate("too_long", 10, "Over `max_frame` when plain"),
    Fate("malformed", 11, "Under 14 bytes, a hole in TKEEP, or a wrong SecTAG"),
    Fate("untagged", 12, "No SecTAG", (RECEIVER,)),
)


def fates(window: int) -> list[Fate]:
    return [fate for fate in FATES if window in fate.windows]
