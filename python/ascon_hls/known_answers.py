"""One known answer for every variant, from the designers' KAT files (ascon/ascon-c, CC0)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ascon_hls.config import AEAD_VARIANTS
from ascon_hls.jobs import Decrypt, Encrypt, Hash, Job, Mac, key_size

if TYPE_CHECKING:
    from ascon_hls.device import Device

MAC_VARIANTS = ("Ascon-Mac", "Ascon-Prf", "Ascon-PrfShort")

# For a message of 17 bytes (16 for PrfShort), with 3 bytes of associated data or customization.
_ANSWERS = {
    "Ascon-AEAD128": "66D0D52BF401C6DC1C0AD4DACD1D94C4F34845E7276E49BF721C3FC7A2F85F0945",
    "Ascon-Hash256": "F149E99DD0F429599BB89B8079BF3F4DCA3F298EFEFCF9B1EA16FE84F9B8B6E2",
    "Ascon-XOF128": "233AF64F97CA9BD97BAE06270571E57215C5CB5BA4038536C5C128DA1D3A379A",
    "Ascon-CXOF128": "A69D006136F13904614947B7A8164BBA8322CF8FAB64318CF705838E6C8443B7",
    "Ascon-128": "F19D28E0F222B3BFCA11E151534C5CCC0B84A31C4522D2CFDBA1312EA6648511D6",
    "Ascon-128a": "DB7F7C248EE277F2F4D0826A018AF6164FF417A0DACC106D0259066C0B0AD34C3C",
    "Ascon-80pq": "494450185CCE77E07D6B20FE70457DE7D4E48C491115261476441C40DBF4720598",
    "Ascon-Hash": "91407CF08BC734CA4CAD88D6A848BF87045F56EE2DF51563B9BA59D66B489938",
    "Ascon-Hasha": "AC3C9C02679819CFC8A482ED6F57BEC790DC8054C5B4F55EECAC466844DD389B",
    "Ascon-Xof": "604419F916E9EF78D037E624614FD5988185C6C2AA8AD9C4A35C4B9D9E15B360",
    "Ascon-Xofa": "E559CDAF16DDD0C6E52EDE142B38A713A6A0456AE886A7CC10BAD63C554F2557",
    "Ascon-Mac": "14B54FE404E4110951CB0BE8AB07518F",
    "Ascon-Prf": "72AF108017D004477DB3CACA1A9473AC",
    "Ascon-PrfShort": "BD03EA334BEBEFC4D7DDAEF4B1DF1485",
}


def check(device: Device) -> dict[str, bool]:
    """Whether each of the device's variants gives its answer. All of them run as one batch."""
    batch = [(variant, *case) for variant in device.config.algorithms for case in cases(variant)]
    results = device.run([job for _, job, _ in batch])
    failed = {variant for (variant, _, answer), result in zip(batch, results, strict=True) if result != answer}
    return {variant: variant not in failed for variant in device.config.algorithms}


def _counting(first: int, size: int) -> bytes:
    return bytes(range(first, first + size))


def cases(variant: str) -> list[tuple[Job, bytes]]:
    """Jobs with their results. A cipher's encryption comes first, then its decryption."""
    answer = bytes.fromhex(_ANSWERS[variant])
    key = _counting(0, key_size(variant))
    if variant in AEAD_VARIANTS:
        step = 0x10 if variant == "Ascon-AEAD128" else 0  # The files of v1.2 start every input at zero.
        nonce, message, data = _counting(step, 16), _counting(2 * step, 17), _counting(3 * step, 3)
        return [
            (Encrypt(key, nonce, data, message, variant=variant), answer),
            (Decrypt(key, nonce, data, answer, variant=variant), message),
        ]
    if variant in MAC_VARIANTS:
        return [(Mac(key, _counting(0, 16 if variant == "Ascon-PrfShort" else 17), variant=variant), answer)]
    customization = _counting(0x10, 3) if variant == "Ascon-CXOF128" else b""
    return [(Hash(_counting(0, 17), variant=variant, customization=customization), answer)]
