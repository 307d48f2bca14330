"""Seeded random jobs that a configuration can run."""

import random

from ascon_hls import Decrypt, Encrypt, Hash, Mac
from ascon_hls.config import AEAD_VARIANTS, parse
from ascon_hls.spec.variants import key_size

from support.oracle import expected


def random_jobs(config, count, seed=0, max_length=80):
    """Jobs of every variant that the build has, in turn and then shuffled."""
    rng = random.Random(seed)
    variants = parse(config).algorithms
    jobs = [random_job(rng, variants[index % len(variants)], max_length) for index in range(count)]
    rng.shuffle(jobs)
    return jobs


def random_job(rng, variant, max_length=80):
    """One job. Half of the AEAD jobs decrypt, and a third of those have one bit flipped."""

    def length():
        # Half of the lengths lie at the edge of a block.
        near_edge = max(0, 8 * rng.randint(0, min(max_length // 8, 6)) + rng.randint(-1, 1))
        return min(max_length, rng.choice([near_edge, rng.randint(0, max_length)]))

    key = rng.randbytes(key_size(variant))
    message = rng.randbytes(length())
    if variant in AEAD_VARIANTS:
        return _aead_job(rng, variant, key, rng.randbytes(rng.choice([0, length(), length()])), message)
    if variant == "Ascon-PrfShort":
        return Mac(key, rng.randbytes(rng.randint(0, 16)), variant)
    if variant == "Ascon-Mac":
        return Mac(key, message, variant, rng.choice([16, rng.randint(1, 16)]))
    if variant == "Ascon-Prf":
        return Mac(key, message, variant, max(1, length()))
    if "Hash" in variant:
        return Hash(message, variant)
    customization = rng.randbytes(min(256, length())) if variant == "Ascon-CXOF128" else b""
    return Hash(message, variant, max(1, length()), customization)


def _aead_job(rng, variant, key, associated, message):
    nonce = rng.randbytes(16)
    options = (variant, 16, None)
    if variant == "Ascon-AEAD128":
        options = (variant, rng.choice([16, rng.randint(4, 16)]), rng.choice([None, None, rng.randbytes(16)]))
    job = Encrypt(key, nonce, associated, message, *options)
    if rng.random() < 1 / 2:
        return job
    ciphertext = bytearray(expected(job))
    if rng.random() < 1 / 3:
        ciphertext[rng.randrange(len(ciphertext))] ^= 1 << rng.randrange(8)
    return Decrypt(key, nonce, associated, bytes(ciphertext), *options)
