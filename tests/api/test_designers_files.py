"""The designers' KAT files, written again by the core and compared with the official ones by their SHA-256.

Their inputs only count upwards, so a plain clone checks every case without holding the files. The digests are those of
the files in ascon/ascon-c (CC0): commit 446347f for SP 800-232, and tag v1.2.8 for the rest.
"""

import hashlib
import itertools

import pytest
from ascon_hls import VARIANTS, Decrypt, Encrypt, Hash, Mac
from ascon_hls.config import AEAD_VARIANTS

OFFICIAL_SHA256 = {
    "Ascon-AEAD128": "bbbc34692fe05e5fda0a3b025585622ab3e3747495e5e3655b29aae8c2a4bd33",
    "Ascon-Hash256": "b7d6fbc51362f0d62bc7e57b21f3e83242983434a7c92320a4956d915749df17",
    "Ascon-XOF128": "d7f5a23f37fc969896e48246700bc859fa324f2d309164043361376068e30852",
    "Ascon-CXOF128": "abcbb0cc851a7f9cfc5ea2bcaf3eba5b2056e37fcb8ce541ceda1d1b960fc9dc",
    "Ascon-128": "6d616b2ab817f391030ab3ba15dff37fad20433f7a7ac925aadcba550b12e3b0",
    "Ascon-128a": "d453a54fd663316a6223734013dcd2d732e2b1dee0c85391cf6f818000322fd9",
    "Ascon-80pq": "f09109d124b4939499f5010718e30e448ced6780a4f66b7cb8c2b544d51a208b",
    "Ascon-Hash": "d2bcd84caf152a643eb6e7615bd39b7f18a3d2465d5936d1b76aef7a173975ca",
    "Ascon-Hasha": "e6171afe21eb844f552ab95a62ad7659ba5ff7180741e861c7b17d80e8e37ea2",
    "Ascon-Xof": "017fe60debee986b092ffd43bc5b6deb2075979ccf8d884998f542c0077245cd",
    "Ascon-Xofa": "eea976d7a7726feb22f16e71ba9b6139d7f9f929f5d8592dbaf866c90fe2435f",
    "Ascon-Mac": "343b5c330b3152c49f06b869578bd3ac20a70d37cb557f11633aa9a4ce93d443",
    "Ascon-Prf": "984624c97fd17631bbdcd3adb8177a432f551f6644d59a1f68b76aec96c2f444",
    "Ascon-PrfShort": "5b5783679ddd1aca09c3697aa0eeb40624acf1fd55332064c7dde2c5abca5bc4",
}


def counting(first, size):
    return bytes((first + index) % 256 for index in range(size))


def cases(variant):
    """Each case's input fields, its job, and the name of its result's field."""
    key = counting(0, 20 if variant == "Ascon-80pq" else 16)
    two_lengths = itertools.product(range(33), repeat=2)
    if variant in AEAD_VARIANTS:
        step = 0x10 if variant == "Ascon-AEAD128" else 0
        for message_size, data_size in two_lengths:
            nonce, message, data = counting(step, 16), counting(2 * step, message_size), counting(3 * step, data_size)
            fields = {"Key": key, "Nonce": nonce, "PT": message, "AD": data}
            yield fields, Encrypt(key, nonce, data, message, variant), "CT"
    elif variant == "Ascon-CXOF128":
        for message_size, label_size in two_lengths:
            message, label = counting(0, message_size), counting(0x10, label_size)
            yield {"Msg": message, "Z": label}, Hash(message, variant, 64, label), "MD"
    else:
        longest = counting(0, 16 if variant == "Ascon-PrfShort" else 1024)
        for message in (longest[:size] for size in range(len(longest) + 1)):
            if variant in ("Ascon-Mac", "Ascon-Prf", "Ascon-PrfShort"):
                yield {"Key": key, "Msg": message}, Mac(key, message, variant), "Tag"
            else:
                yield {"Msg": message}, Hash(message, variant, 64 if variant == "Ascon-XOF128" else 32), "MD"


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_core_writes_the_official_file(sim, variant):
    inputs, jobs, labels = zip(*cases(variant), strict=True)
    results = sim.run(jobs, allow_repeated_nonces=True)
    lines = []
    for count, (fields, label, result) in enumerate(zip(inputs, labels, results, strict=True), 1):
        values = (f"{name} = {value.hex().upper()}\n" for name, value in (fields | {label: result}).items())
        lines += [f"Count = {count}\n", *values, "\n"]
    assert hashlib.sha256("".join(lines).encode()).hexdigest() == OFFICIAL_SHA256[variant]

    if variant in AEAD_VARIANTS:
        pairs = zip(jobs, results, strict=True)
        opened = sim.run(Decrypt(job.key, job.nonce, job.associateddata, sealed, variant) for job, sealed in pairs)
        assert opened == [job.plaintext for job in jobs]
