"""The cores on which every promise of the API is tested, and inputs for them."""

from importlib.util import find_spec
from typing import NamedTuple

import numpy as np
from ascon_hls import Encrypt, Packets
from support import expected

KEY, NONCE = bytes(range(16)), bytes(range(16, 32))
SIZES = [0, 1, 15, 16, 17, 64, 0, 700, 33, 8, 100]

#: For each front end, a build with the four variants of SP 800-232.
FRONTS = {"frames": "all", "packet": "packet8,algorithms=nist", "mmio": "mmio,algorithms=nist"}
#: Builds for which a protocol takes another path. They only encrypt.
CIPHERS = ("line-rate", "masked1", "packet", "mmio-ti-serial", "mmio-masked1")


class Core(NamedTuple):
    config: str
    engine: str

    def __str__(self):
        return f"{self.config}-{self.engine}"


# PYNQ has environments of its own, without the open flow: see `make test-pynq`.
if find_spec("pynq"):
    CORES = [Core(FRONTS[front], "pynq") for front in ("frames", "packet")]
    CIPHER_CORES = [*CORES, Core("masked1", "pynq")]
else:
    CORES = [Core(config, engine) for config in FRONTS.values() for engine in ("sim", "rtl")]
    CIPHER_CORES = [*CORES, *(Core(config, "sim") for config in CIPHERS)]


def noise(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).integers(0, 256, shape, np.uint8)


def mixed(sizes=SIZES, seed=0):
    return Packets.from_list([noise(size, seed=seed + index) for index, size in enumerate(sizes)])


def listed(rows):
    return [bytes(row) for row in rows]


def sealed_by_oracle(keys, nonces, headers, plaintexts, **options):
    def each(rows):
        return [rows] * len(plaintexts) if rows is None or isinstance(rows, bytes) else listed(rows)

    return [
        expected(Encrypt(*row, **options)) for row in zip(*map(each, (keys, nonces, headers, plaintexts)), strict=True)
    ]
