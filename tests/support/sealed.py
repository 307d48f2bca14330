"""The sealed file, read and written from docs/use/command-line.md alone, on the oracle."""

from ascon_hls import Decrypt, Encrypt

from support.oracle import expected

MAGIC = bytes.fromhex("89 41 53 43 4F 4E 0D 0A")
VARIANTS = {0: "Ascon-AEAD128", 4: "Ascon-128", 5: "Ascon-128a", 6: "Ascon-80pq"}


def _nonce(salt, number, last):
    return (int.from_bytes(salt, "little") ^ number ^ last << 120).to_bytes(16, "little")


def read(key, file, associated=b"", tag=16, mask=None):
    """The plaintext, or None."""
    if len(file) < 32 + tag or file[:9] != MAGIC + b"\2" or file[9] not in VARIANTS:
        return None
    size, salt, options = int.from_bytes(file[12:16], "little"), file[16:32], (VARIANTS[file[9]], tag, mask)
    if (file[10], file[11]) != (tag, mask is not None) or not 16 <= size <= 1 << 20:
        return None
    pieces = [expected(Decrypt(key, salt, file[:16] + associated, file[32 : 32 + tag], *options))]
    body = file[32 + tag :]
    for number, at in enumerate(range(0, len(body) + 1, size + tag), 1):
        chunk = body[at : at + size + tag]
        pieces.append(expected(Decrypt(key, _nonce(salt, number, len(chunk) < size + tag), MAGIC, chunk, *options)))
    return None if None in pieces else b"".join(pieces)


def write(key, plaintext, associated=b"", tag=16, mask=None, *, size=2032, code=0, salt=bytes(range(240, 256))):
    """The header with its tag, and then each chunk."""
    settings = MAGIC + bytes([2, code, tag, mask is not None]) + size.to_bytes(4, "little")
    options = VARIANTS[code], tag, mask
    parts = [settings + salt + expected(Encrypt(key, salt, settings + associated, b"", *options))]
    for number, at in enumerate(range(0, len(plaintext) + 1, size), 1):
        chunk = plaintext[at : at + size]
        parts.append(expected(Encrypt(key, _nonce(salt, number, len(chunk) < size), MAGIC, chunk, *options)))
    return parts


def file_size(plaintext_bytes):
    """Of a file with the default options."""
    return 48 + plaintext_bytes + 16 * (plaintext_bytes // 2032 + 1)
