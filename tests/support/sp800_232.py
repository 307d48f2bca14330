"""A reference for NIST SP 800-232, on pyascon's permutation. The official vectors check it in turn."""

from ascon._ascon import ascon_permutation

IVS = {
    "Ascon-AEAD128": 0x00001000808C0001,
    "Ascon-Hash256": 0x0000080100CC0002,
    "Ascon-XOF128": 0x0000080000CC0003,
    "Ascon-CXOF128": 0x0000080000CC0004,
}


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=False))


class State:
    """Five words, read and written as 40 little-endian bytes."""

    def __init__(self, variant, rest=b""):
        self.words = [IVS[variant], 0, 0, 0, 0]
        self.add(rest, at=8)
        self.permute(12)

    def add(self, data, at=0):
        value = int.from_bytes(data, "little") << 8 * at
        self.words = [word ^ (value >> 64 * i) % 2**64 for i, word in enumerate(self.words)]

    def read(self, size, at=0):
        return b"".join(word.to_bytes(8, "little") for word in self.words)[at : at + size]

    def permute(self, rounds):
        ascon_permutation(self.words, rounds)

    def absorb(self, data, rate, rounds):
        padded = data + b"\x01"
        for at in range(0, len(padded), rate):
            self.add(padded[at : at + rate])
            self.permute(rounds)


def aead(key, nonce, associated, text, decrypting):
    """The other text, and the full tag."""
    state = State("Ascon-AEAD128", key + nonce)
    state.add(key, at=24)
    if associated:
        state.absorb(associated, 16, 8)
    state.add(b"\x80", at=39)
    output = bytearray()
    for at in range(0, len(text) + 1, 16):
        block = text[at : at + 16]
        other = xor(block, state.read(16))
        output += other
        state.add(other if decrypting else block)
        if len(block) == 16:
            state.permute(8)
        else:
            state.add(b"\x01", at=len(block))
    state.add(key, at=16)
    state.permute(12)
    return bytes(output), xor(state.read(16, at=24), key)


def digest(message, variant, length, customization=b""):
    state = State(variant)
    if variant == "Ascon-CXOF128":
        state.absorb((8 * len(customization)).to_bytes(8, "little") + customization, 8, 12)
    state.absorb(message, 8, 12)
    output = bytearray(state.read(8))
    while len(output) < length:
        state.permute(12)
        output += state.read(8)
    return bytes(output[:length])
