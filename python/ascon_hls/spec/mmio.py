"""The register map of the `mmio` front end. The kernel, the C header, the Python driver and the manual follow it."""

from __future__ import annotations

from dataclasses import dataclass

ADDRESS_BITS = 7
MAGIC = 0xA5
#: Of this map. A build that adds to it reports its failures by the error flags that all drivers know.
VERSION = 1
MAX_CUSTOMIZATION = 256


@dataclass(frozen=True)
class Field:
    name: str
    shift: int
    meaning: str
    width: int = 1

    @property
    def mask(self) -> int:
        return (1 << self.width) - 1 << self.shift

    def of(self, word: int) -> int:
        return (word & self.mask) >> self.shift


@dataclass(frozen=True)
class Register:
    name: str
    offset: int
    #: "r", "w" or "rw".
    access: str
    meaning: str
    fields: tuple[Field, ...] = ()
    #: Whether it has four addresses, one for each count of bytes from 0 to 3.
    counted: bool = False

    def __getitem__(self, name: str) -> Field:
        return {field.name: field for field in self.fields}[name]


ERRORS = (
    Field("BAD_ACCESS", 8, "No such register, the wrong direction, or a write of less than a word"),
    Field("BAD_ORDER", 9, "The job does not allow this access now"),
    Field(
        "BAD_VALUE",
        10,
        "A variant that was not built, a reserved bit, a length that is out of range, or a seed of zeros",
    ),
    Field("NO_KEY", 11, "An AEAD job was started without a whole key"),
    Field("LOST_OUTPUT", 12, "The job went on while a word was waiting in `OUTPUT`"),
)

ID = Register(
    "ID",
    0x00,
    "r",
    "What was built",
    (
        Field("ALGORITHMS", 0, "One bit for each variant, at its number in `START`", 16),
        Field("DATAPATH", 16, "0 round-based, 1 ALU, 2 bit-serial", 2),
        Field("MASKED", 18, "Key and nonce are written in two shares"),
        Field("GUARDS", 19, "The build has `guards`"),
        Field("VERSION", 20, f"{VERSION}, the version of this map", 4),
        Field("MAGIC", 24, f"0x{MAGIC:X}", 8),
    ),
)
STATUS = Register(
    "STATUS",
    0x04,
    "r",
    "The state of the core. Reading it never waits",
    (
        Field("READY", 0, "Nothing runs in the background"),
        Field("ACTIVE", 1, "A job has started and not ended"),
        Field("KEY_LOADED", 2, "The core holds a whole key"),
        Field("OUTPUT_WAITING", 3, "`OUTPUT` has to be read next"),
        Field("NEEDS_SEED", 4, "The core has a generator, and no seed since the reset"),
        Field("FRESH_STUCK", 5, "The port `fresh` stood still, so job and key were wiped. It comes with an error flag"),
        *ERRORS,
        Field("ERRORS", ERRORS[0].shift, "All of the error flags", len(ERRORS)),
    ),
)
CONTROL = Register(
    "CONTROL",
    0x08,
    "w",
    "Ends a job",
    (
        Field("STOP", 0, "End any job, wipe the state and clear the errors"),
        Field("WIPE", 1, "The same, and wipe the key"),
    ),
)
INTERRUPTS = Register(
    "INTERRUPTS",
    0x0C,
    "rw",
    "What raises the port `irq`",
    (Field("READY", 0, "`STATUS.READY`"), Field("ERROR", 1, "Any error flag")),
)
KEY = Register("KEY", 0x10, "w", "The key, in four writes between jobs")
START = Register(
    "START",
    0x14,
    "w",
    "Starts a job",
    (
        Field("VARIANT", 0, "0 Ascon-AEAD128, 1 Ascon-Hash256, 2 Ascon-XOF128, 3 Ascon-CXOF128", 4),
        Field("DECRYPT", 4, "Decrypt. Only for Ascon-AEAD128"),
        Field("FORGET_KEY", 5, "Wipe the key when this job ends, however it ends"),
    ),
)
NONCE = Register("NONCE", 0x18, "w", "The nonce, in four writes")
CUSTOMIZATION = Register(
    "CUSTOMIZATION", 0x1C, "w", f"The bytes in Ascon-CXOF128's customization string, 0 to {MAX_CUSTOMIZATION}"
)
ASSOCIATED = Register("ASSOCIATED", 0x20, "w", "A word of associated data, or of the customization string")
SEED = Register("SEED", 0x24, "w", "With a generator: ten random bytes, in three writes between jobs")
ASSOCIATED_LAST = Register("ASSOCIATED_LAST", 0x30, "w", "Its last *n* bytes", counted=True)
MESSAGE = Register("MESSAGE", 0x40, "w", "A word to encrypt, decrypt or hash")
OUTPUT = Register("OUTPUT", 0x44, "r", "That word, encrypted or decrypted. Unused bytes are zero")
PEEK = Register("PEEK", 0x48, "r", "The key stream of the next message word. The job does not move on")
MESSAGE_LAST = Register("MESSAGE_LAST", 0x50, "w", "The message's last *n* bytes", counted=True)
TAG = Register("TAG", 0x60, "rw", "The next word of the tag. Read it to encrypt, and write it to decrypt")
DIGEST = Register("DIGEST", 0x64, "r", "The next word of the digest")
VERDICT = Register("VERDICT", 0x68, "r", "1 if the tag is right, and otherwise 0")
TAG_LAST = Register("TAG_LAST", 0x70, "w", "The last *n* bytes of a tag that is shorter than 16", counted=True)

REGISTERS = tuple(value for value in list(globals().values()) if isinstance(value, Register))
