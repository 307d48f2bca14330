"""Runs one known answer for every variant of a device."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ascon_hls.api.jobs import Decrypt, Encrypt, Hash, Job, Mac
from ascon_hls.spec import known_answers
from ascon_hls.spec.variants import AEAD_VARIANTS, MAC_VARIANTS

if TYPE_CHECKING:
    from ascon_hls.api.device import Device


def check(device: Device) -> dict[str, bool]:
    """Whether each of the device's variants gives its answer. All of them run as one batch."""
    batch = [(variant, *case) for variant in device.config.algorithms for case in cases(variant)]
    results = device.run([job for _, job, _ in batch], allow_repeated_nonces=True)
    failed = {variant for (variant, _, answer), result in zip(batch, results, strict=True) if result != answer}
    return {variant: variant not in failed for variant in device.config.algorithms}


def cases(variant: str) -> list[tuple[Job, bytes]]:
    """Jobs with their results. A cipher's encryption comes first, then its decryption."""
    key, nonce, associated, message, answer = known_answers.short(variant)
    if variant in AEAD_VARIANTS:
        return [
            (Encrypt(key, nonce, associated, message, variant=variant), answer),
            (Decrypt(key, nonce, associated, answer, variant=variant), message),
        ]
    if variant in MAC_VARIANTS:
        return [(Mac(key, message, variant=variant), answer)]
    return [(Hash(message, variant=variant, customization=associated), answer)]
