"""The constants, the constraints and the bench of the `ethernet` front end, after docs/cores/ethernet.md."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ascon_hls.config import Config
from ascon_hls.rtl.export.parts import Beat, Constants, Field, Stream, number, words
from ascon_hls.spec import ethernet, ethernet_texts
from ascon_hls.spec.ethernet import COMMAND, ID, RECEIVER, STATUS, TRANSMITTER

PAGE = "cores/ethernet.md"
BENCH = "ethernet.v.j2"
FILES = {"ethernet.xdc.j2": "constraints/{}.xdc", "ethernet.h.j2": "include/{}.h"}

# The known answer. A test holds it against the reference.
KEY, SALT, SCI, ASSOCIATION = bytes(range(16)), bytes(range(16, 32)), bytes(range(32, 40)), 1
PLAIN = (bytes(range(19)), bytes(range(60)))
LINE = (
    bytes.fromhex(
        "000102030405060708090a0b88e52d0700000001202122232425262701f998420445f5745f4ed90aded4d48383021580ec568a"
        "000000000000000000"
    ),
    bytes.fromhex(
        "000102030405060708090a0b88e52d000000000220212223242526273f91dcad89fb9a5b10239fbd1223325c3f00f3439a91d9"
        "eb2e472f31a8794935ea9ee6824e7cb91971a2f8f7d7bf645588251940fdcfa1967edb1d200b008b25"
    ),
)


class Access(NamedTuple):
    write: bool
    address: int
    #: What is written, or has to be read.
    data: int
    remark: str


def constants(config: Config) -> Constants:
    fields = {
        f"Fields of {r.name}": {f"{r.name}_{f.name}": Field(f.shift, f.width) for f in r.fields}
        for r in ethernet.REGISTERS
        if r.fields
    }
    return {
        "This build": {"MAGIC": ethernet.MAGIC, "VERSION": ethernet.VERSION, "PORT_BITS": config.port_bits},
        "Where each direction's registers start": {"TRANSMITTER": TRANSMITTER, "RECEIVER": RECEIVER},
        "Byte offsets from there": {r.name: r.offset for r in ethernet.REGISTERS},
        **fields,
        "Offsets of the counters": {f"COUNT_{fate.name.upper()}": fate.offset for fate in ethernet.FATES},
    }


def vectors(config: Config) -> dict[str, object]:
    forgery = LINE[1][:-1] + bytes([LINE[1][-1] ^ 0x80])
    received = {"a padded frame": LINE[0], "a forgery": forgery, "a longer frame": LINE[1], "a replay": LINE[0]}

    def stream(port: str, frames: Iterable[tuple[str, bytes]]) -> Stream:
        return Stream(port, [beat for remark, frame in frames for beat in _beats(config, frame, remark)])

    names = ("a short frame", "a longer frame")
    counts = {(TRANSMITTER, "passed"): 2, (RECEIVER, "passed"): 2, (RECEIVER, "bad_tag"): 1, (RECEIVER, "replayed"): 1}
    offsets = {fate.name: fate.offset for fate in ethernet.FATES}
    return {
        "origin": "from scapy's MACsec framing and a reference for Ascon-AEAD128",
        "clock_limit": 20_000,
        "c_header": ethernet_texts.c_header,
        "setup": [*_set_up(config, TRANSMITTER), *_set_up(config, RECEIVER)],
        "checks": [Access(False, at + offsets[fate], count, fate) for (at, fate), count in counts.items()],
        "inputs": {"tx": stream("s_plain", zip(names, PLAIN, strict=True)), "rx": stream("s_line", received.items())},
        "outputs": {
            "tx": stream("m_line", zip(names, LINE, strict=True)),
            "rx": stream("m_plain", zip(names, PLAIN, strict=True)),
        },
    }


def _beats(config: Config, frame: bytes, remark: str) -> Iterator[Beat]:
    width = config.port_bits // 8
    for at in range(0, len(frame), width):
        data = frame[at : at + width]
        yield Beat(number(data), "" if at else remark, (1 << len(data)) - 1, at + width >= len(frame))


def _set_up(config: Config, direction: int) -> Iterator[Access]:
    identity = {
        "MAGIC": ethernet.MAGIC,
        "VERSION": ethernet.VERSION,
        "RECEIVES": direction == RECEIVER,
        "PORT": (config.port_bits // 8).bit_length() - 1,
        "MAX_FRAME": config.max_frame,
    }
    yield Access(False, direction + ID.offset, sum(value << ID[name].shift for name, value in identity.items()), "ID")
    for register, value in (ethernet.KEY, KEY), (ethernet.SALT, SALT), (ethernet.SCI, SCI):
        for index, word in enumerate(words(value)):
            yield Access(True, direction + register.offset + 4 * index, word, register.name)
    yield Access(True, direction + COMMAND.offset, COMMAND["INSTALL"].mask | ASSOCIATION, "COMMAND: install")
    yield Access(False, direction + STATUS.offset, STATUS["RUNNING"].mask | 1 << ASSOCIATION, "STATUS")
