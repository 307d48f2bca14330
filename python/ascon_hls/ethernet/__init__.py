"""The Ethernet link encryptor: see docs/cores/ethernet.md.

with ethernet.open("sim", "eth25") as a, ethernet.open("sim", "eth25") as b:
    b.accept(a.new_key())
    a.switch()
    assert b.validate(a.protect(frames)) == frames
"""

from __future__ import annotations

from ascon_hls.config import Config
from ascon_hls.ethernet.encryptor import Counters, Encryptor, Registers
from ascon_hls.ethernet.keys import Key, KeyRefused
from ascon_hls.ethernet.model import Model

__all__ = ["Counters", "Encryptor", "Key", "KeyRefused", "open"]


def open(engine: str | Registers, config: Config | str | None = None) -> Encryptor:
    """One end of a link: a model, "sim" or "rtl", of a configuration, or hardware behind PYNQ's `MMIO` or the like."""
    if not isinstance(engine, str):
        if config is not None:
            raise TypeError("hardware reports its own configuration, so give none")
        return Encryptor(engine)
    if config is None:
        raise TypeError('a model needs a configuration, such as "eth25"')
    return Encryptor(Model(engine, config))
