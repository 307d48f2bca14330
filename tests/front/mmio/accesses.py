"""Lists of bus accesses, each an address and a word. The native model and the cocotb drivers both take them."""

from array import array

from ascon_hls.spec import mmio
from ascon_hls.spec.variants import NIST_VARIANTS

#: Added to an address, for a write.
WRITE = 0x80

STOP, WIPE = (mmio.CONTROL[name].mask for name in ("STOP", "WIPE"))
DECRYPT, FORGET_KEY = (mmio.START[name].mask for name in ("DECRYPT", "FORGET_KEY"))
HASH, XOF, CXOF = 1, 2, 3


def write(register, value=0, count=0):
    return [(register.offset + 4 * count | WRITE, value)]


def read(register):
    return [(register.offset, 0)]


def words(register, data):
    return [(register.offset | WRITE, word) for word in array("I", data)]


def flags_of(status):
    return {field.name for field in mmio.STATUS.fields if field.width == 1 and field.of(status)} - {"READY"}


def is_idle(status):
    return mmio.STATUS["READY"].of(status) and not mmio.STATUS["ACTIVE"].of(status)


END = write(mmio.MESSAGE_LAST)
SEED = words(mmio.SEED, b"not random\0\0")


def misuses(config):
    """By name: the flag, and accesses to a seeded core without a key, of which only the last is wrong."""
    secret_words = 8 if config.shares > 1 else 4
    keyed = write(mmio.KEY) * secret_words
    encrypting = keyed + write(mmio.START) + write(mmio.NONCE) * secret_words
    decrypting = keyed + write(mmio.START, DECRYPT) + write(mmio.NONCE) * secret_words
    customizing = write(mmio.START, CXOF) + write(mmio.CUSTOMIZATION, 5)
    found = {
        "reading the key": ("BAD_ACCESS", keyed + read(mmio.KEY)),
        "writing STATUS": ("BAD_ACCESS", write(mmio.STATUS)),
        "a hole in the map": ("BAD_ACCESS", encrypting + write(mmio.ASSOCIATED, count=2)),
        "an odd address": ("BAD_ACCESS", [*encrypting, (mmio.MESSAGE.offset + 1 | WRITE, 0)]),
        "a read at an odd address": ("BAD_ACCESS", [(mmio.STATUS.offset + 2, 0)]),
        "no key": ("NO_KEY", write(mmio.START)),
        "a word short of a key": ("NO_KEY", keyed[1:] + write(mmio.START)),
        "a word past a key": ("NO_KEY", keyed + keyed[:1] + write(mmio.START)),
        "a wiped key": ("NO_KEY", keyed + write(mmio.CONTROL, WIPE) + write(mmio.START)),
        "a variant that is not built": ("BAD_VALUE", keyed + write(mmio.START, 4)),
        "a reserved bit of START": ("BAD_VALUE", keyed + write(mmio.START, 1 << 31)),
        "a reserved bit of CONTROL": ("BAD_VALUE", write(mmio.CONTROL, 4)),
        "a reserved bit of INTERRUPTS": ("BAD_VALUE", write(mmio.INTERRUPTS, 4)),
        "a message with no job": ("BAD_ORDER", write(mmio.MESSAGE)),
        "a key in a job": ("BAD_ORDER", encrypting + write(mmio.KEY)),
        "a second START": ("BAD_ORDER", encrypting + write(mmio.START)),
        "a short nonce": ("BAD_ORDER", encrypting[:-1] + write(mmio.MESSAGE)),
        "a long nonce": ("BAD_ORDER", encrypting + write(mmio.NONCE)),
        "unfinished associated data": ("BAD_ORDER", encrypting + write(mmio.ASSOCIATED) * 4 + write(mmio.MESSAGE)),
        "associated data twice": ("BAD_ORDER", encrypting + write(mmio.ASSOCIATED_LAST, count=1) * 2),
        "empty associated data": ("BAD_ORDER", encrypting + write(mmio.ASSOCIATED_LAST)),
        "associated data after PEEK": ("BAD_ORDER", encrypting + read(mmio.PEEK) + write(mmio.ASSOCIATED)),
        "output twice": ("BAD_ORDER", encrypting + write(mmio.MESSAGE) + read(mmio.OUTPUT) * 2),
        "an early tag": ("BAD_ORDER", encrypting + read(mmio.TAG)),
        "a message after its end": ("BAD_ORDER", encrypting + END + write(mmio.MESSAGE)),
        "PEEK after the end": ("BAD_ORDER", encrypting + END + read(mmio.PEEK)),
        "a fifth word of the tag": ("BAD_ORDER", encrypting + END + read(mmio.TAG) * 5),
        "comparing while encrypting": ("BAD_ORDER", encrypting + END + write(mmio.TAG)),
        "reading the right tag": ("BAD_ORDER", decrypting + END + read(mmio.TAG)),
        "the tag as a digest": ("BAD_ORDER", decrypting + END + read(mmio.DIGEST)),
        "the tag's difference": ("BAD_ORDER", decrypting + END + write(mmio.TAG) + read(mmio.OUTPUT)),
        "a tag of three bytes": ("BAD_ORDER", decrypting + END + write(mmio.TAG_LAST, count=3)),
        "a verdict on half a tag": ("BAD_ORDER", decrypting + END + write(mmio.TAG) * 2 + read(mmio.VERDICT)),
        "a second verdict": ("BAD_ORDER", decrypting + END + write(mmio.TAG) * 4 + read(mmio.VERDICT) * 2),
        "an unread output": ("LOST_OUTPUT", encrypting + write(mmio.MESSAGE) * 2),
        "an unread last output": ("LOST_OUTPUT", encrypting + write(mmio.MESSAGE_LAST, count=1) + read(mmio.TAG)),
    }
    if config.has_generator:
        found["a seed in a job"] = "BAD_ORDER", encrypting + SEED[:1]
        found["a seed of zeros"] = "BAD_VALUE", words(mmio.SEED, bytes(10) + b"no")
    else:
        found["a seed without a generator"] = "BAD_ACCESS", SEED[:1]
    if config.algorithms != NIST_VARIANTS:
        return found | {"a hash that is not built": ("BAD_VALUE", write(mmio.START, HASH))}
    return found | {
        "decrypting a hash": ("BAD_VALUE", write(mmio.START, HASH | DECRYPT)),
        "a long customization": ("BAD_VALUE", write(mmio.START, CXOF) + write(mmio.CUSTOMIZATION, 257)),
        "associated data for a hash": ("BAD_ORDER", write(mmio.START, HASH) + write(mmio.ASSOCIATED)),
        "PEEK in a hash": ("BAD_ORDER", write(mmio.START, XOF) + read(mmio.PEEK)),
        "a ninth word of Hash256": ("BAD_ORDER", write(mmio.START, HASH) + END + read(mmio.DIGEST) * 9),
        "no customization": ("BAD_ORDER", write(mmio.START, CXOF) + END),
        "a customization past its length": ("BAD_ORDER", customizing + write(mmio.ASSOCIATED) * 2),
        "a customization short of it": ("BAD_ORDER", customizing + write(mmio.ASSOCIATED_LAST, count=1)),
    }
