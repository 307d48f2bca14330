"""Frames for the tests, and what they expect of the counters."""

import random

from ascon_hls.ethernet import Key

IPV4 = 0x0800
EAPOL = 0x888E


def frames_of(sizes, ethertype=IPV4, seed=1):
    dice = random.Random(seed)
    return [(dice.randbytes(12) + ethertype.to_bytes(2, "big") + dice.randbytes(size))[:size] for size in sizes]


def some_key(an=0, seed=1):
    dice = random.Random(f"{an} {seed}")
    return Key(dice.randbytes(16), dice.randbytes(16), dice.randbytes(8), an)


def loop_back(end, key=None, first=1):
    """Gives an end's receiver the key of its own transmitter."""
    key = key or some_key()
    end.load_stored_key(key, first)
    end.accept(key, first)
    end.switch()
    return key


def flipped(frame, byte, bit=0):
    changed = bytearray(frame)
    changed[byte] ^= 1 << bit
    return bytes(changed)


def nonzero(counts):
    return {fate: count for fate, count in counts.items() if count}
