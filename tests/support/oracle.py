"""The right result of any job: from pyascon for v1.2, and from the reference for SP 800-232."""

import ascon
from ascon_hls import Decrypt, Encrypt, Hash, InvalidTag

from support import sp800_232


def expected(job):
    """The job's result, or None if its tag must fail."""
    if isinstance(job, (Encrypt, Decrypt)):
        return _aead(job)
    if not isinstance(job, Hash):
        return ascon.mac(bytes(job.key), bytes(job.message), job.variant, job.taglength)
    if job.variant in sp800_232.IVS:
        return sp800_232.digest(bytes(job.message), job.variant, job.hashlength, bytes(job.customization))
    return ascon.hash(bytes(job.message), job.variant, job.hashlength)


def plain(results):
    """The results of `Device.run`, with None for a failed tag, to compare with `expected`."""
    return [None if isinstance(result, InvalidTag) else result for result in results]


def _aead(job):
    key, nonce, associated = bytes(job.key), bytes(job.nonce), bytes(job.associateddata or b"")
    if job.noncemask is not None:
        nonce = sp800_232.xor(nonce, bytes(job.noncemask))
    standard = job.variant == "Ascon-AEAD128"
    if isinstance(job, Encrypt):
        if not standard:
            return ascon.encrypt(key, nonce, associated, bytes(job.plaintext), job.variant)
        ciphertext, tag = sp800_232.aead(key, nonce, associated, bytes(job.plaintext), decrypting=False)
        return ciphertext + tag[: job.taglength]
    received = bytes(job.ciphertext)
    if len(received) < job.taglength:
        return None
    if not standard:
        return ascon.decrypt(key, nonce, associated, received, job.variant)
    plaintext, tag = sp800_232.aead(key, nonce, associated, received[: -job.taglength], decrypting=True)
    return plaintext if tag[: job.taglength] == received[-job.taglength :] else None
