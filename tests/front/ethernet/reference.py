"""Protected frames from scapy's MACsec framing and the tests' own cipher. It shares nothing with the kernel."""

from scapy.contrib.macsec import MACsecSA
from scapy.layers.l2 import Ether
from scapy.packet import Raw
from support import sp800_232

HEADER = 28


def protect(key, number, frame, padded=True):
    association = MACsecSA(key.sci, key.an, number, key=None, icvlen=16, encrypt=1, send_sci=1)
    plain = Ether(dst=frame[:6].hex(":"), src=frame[6:12].hex(":"), type=int.from_bytes(frame[12:14], "big"))
    framed = bytes(association.encap(plain / Raw(frame[14:])))
    nonce = sp800_232.xor(key.sci + number.to_bytes(8, "big"), key.salt)
    ciphertext, tag = sp800_232.aead(key.key, nonce, framed[:HEADER], framed[HEADER:], decrypting=False)
    return (framed[:HEADER] + ciphertext + tag).ljust(60 * padded, b"\0")


def protect_all(key, frames, first=1):
    return [protect(key, number, frame) for number, frame in enumerate(frames, first)]
