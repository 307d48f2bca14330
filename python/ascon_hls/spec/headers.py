"""The facts of this folder as C++14. `make spec` writes them to hls/ascon/spec/.

The files are checked in, so that hls/ compiles with nothing but ascon_config.hpp. A test keeps them current.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ascon_hls.spec import ethernet_texts, identity, instructions, known_answers, mmio_texts
from ascon_hls.spec.kinds import Bits
from ascon_hls.spec.variants import FULL_ROUNDS, TABLE, VARIANTS, Mode

FOLDER = "hls/ascon/spec"


def texts() -> dict[str, str]:
    """Each file's name and text."""
    return {
        "variants.hpp": _file("variants", "<stdint.h>", ["ascon"], _variants()),
        "known_answers.hpp": _file("known_answers", '"variants.hpp"', ["ascon", "known"], _known_answers()),
        "identity.hpp": _file("identity", "<stdint.h>", ["ascon", "wire"], _identity()),
        "instructions.hpp": _file("instructions", "<stdint.h>", ["ascon", "cvxif"], _instructions()),
        "mmio.hpp": _file("mmio", "<stdint.h>", ["ascon", "mmio"], mmio_texts.kernel_declarations()),
        "ethernet.hpp": _file("ethernet", "<stdint.h>", ["ascon", "ethernet"], ethernet_texts.kernel_declarations()),
        "built.hpp": _file("parameters", '"ascon_config.hpp"\n#include "identity.hpp"', ["ascon"], _built()),
    }


def _file(origin: str, include: str, namespaces: list[str], body: str) -> str:
    return f"""\
// Generated from python/ascon_hls/spec/{origin}.py. Change that, and run `make spec`.
// clang-format off
#pragma once

#include {include}

{_lines(f"namespace {name} {{" for name in namespaces)}

{body}

{_lines(f"}}  // namespace {name}" for name in reversed(namespaces))}
"""


def _lines(lines: Iterable[str], indent: int = 0) -> str:
    return "\n".join(" " * indent + line for line in lines)


def _variants() -> str:
    rows = (
        f"{f'case {row.code}:' if row.code else 'default:':<8} return {{Mode::{row.mode.value + ',':<10} "
        f"{str(row.big_endian).lower() + ',':<6} {row.key_bytes:2}, {row.rate:2}, {row.rounds:2}, 0x{row.iv:016x}}};"
        f"  // {row.name}"
        for row in TABLE
    )
    return f"""\
enum class Mode : uint8_t {{ {", ".join(mode.value for mode in Mode)} }};

struct Variant {{
    Mode mode;
    bool big_endian;  // v1.2 is big-endian, and SP 800-232 little-endian.
    uint8_t key_bytes;
    uint8_t rate;    // Bytes absorbed per permutation.
    uint8_t rounds;  // Between blocks. Initialization and finalization take `full_rounds`.
    uint64_t iv;
}};

constexpr unsigned variant_count = {len(TABLE)};
constexpr unsigned full_rounds = {FULL_ROUNDS};

// `code` is the variant's number on the wire.
constexpr Variant variant(unsigned code) {{
    switch (code) {{
{_lines(rows, 8)}
    }}
}}

#ifndef __SYNTHESIS__
constexpr const char* variant_names[variant_count] = {{{", ".join(f'"{name}"' for name in VARIANTS)}}};
#endif"""


def _known_answers() -> str:
    def table(case_of: Callable[[str], known_answers.KnownAnswer]) -> str:
        def row(case: known_answers.KnownAnswer) -> str:
            inputs = (f"{{0x{data[:1].hex() or '00'}, {len(data):2}}}" for data in case[1:4])
            return f'{{{", ".join(inputs)}, "{case.answer.hex().upper()}"}},'

        rows = _lines((row(case_of(name)) for name in VARIANTS), 4)
        return f"constexpr KnownAnswer {case_of.__name__}_answers[variant_count] = {{\n{rows}\n}};"

    return f"""\
// `size` bytes that count up from `first`. Every key counts up from zero.
struct Counting {{
    unsigned first;
    unsigned size;
}};

struct KnownAnswer {{
    Counting nonce;
    Counting associated;  // Or the customization string.
    Counting message;
    const char* answer;  // In hex.
}};

// By variant code, from the designers' KAT files (ascon/ascon-c, CC0).
{table(known_answers.short)}

{table(known_answers.long)}"""


def _instructions() -> str:
    return _lines(f"constexpr uint32_t {name} = {value};" for name, value in instructions.constants().items())


def _type(bits: Bits) -> str:
    return bits.enum or ("bool" if bits.width == 1 else "uint8_t" if bits.width <= 8 else "uint16_t")


def _identity() -> str:
    fields = {bits.member or name: bits for name, bits in identity.FIELDS.items()}

    def word(bits: Bits) -> str:
        return "low" if bits.byte < 8 else "high"

    def shift(bits: Bits) -> int:
        return 8 * (bits.byte % 8) + bits.bit

    def packed(half: str) -> str:
        terms = (f"static_cast<uint64_t>(id.{name}) << {shift(b)}" for name, b in fields.items() if word(b) == half)
        return " |\n           ".join(terms)

    first, second = (8 * (byte % 8) for byte in identity.FLAG_BYTES)
    flags = (8 * identity.FLAG_BYTES.index(b.byte) + b.bit for b in fields.values() if b.byte in identity.FLAG_BYTES)
    enums = (
        f"enum class {b.enum} : uint8_t {{ {', '.join(name.title().replace('-', '') for name in b.names)} }};"
        for b in fields.values()
        if b.enum
    )
    unpacked = (f"static_cast<{_type(b)}>({word(b)} >> {shift(b)} & {(1 << b.width) - 1:#x})," for b in fields.values())
    visits = (f'visit("{name}", static_cast<unsigned>(id.{b.member or name}));' for name, b in identity.FIELDS.items())
    return f"""\
{_lines(enums)}

// The build's parameters, which every status beat repeats. Decoding and encoding lose no bit of them.
struct Identity {{
{_lines((f"{_type(bits)} {name}{{}};" for name, bits in fields.items()), 4)}
    uint16_t unknown_flags{{}};  // Bit n is flag n, if that is set and is none of the above.
}};

constexpr uint16_t known_flags = {sum(1 << flag for flag in flags):#06x};

// The identity's bits in the two halves of a status beat.
constexpr uint64_t identity_low(const Identity& id) {{
    return {packed("low")};
}}

constexpr uint64_t identity_high(const Identity& id) {{
    const uint64_t unknown = id.unknown_flags & ~known_flags;
    return {packed("high")} |
           (unknown & 0xff) << {first} | (unknown >> 8) << {second};
}}

constexpr Identity decode_identity(uint64_t low, uint64_t high) {{
    return {{
{_lines(unpacked, 8)}
        static_cast<uint16_t>(((high >> {first} & 0xff) | (high >> {second} & 0xff) << 8) & ~known_flags)}};
}}

// Calls visit(name, number) for each parameter.
template <typename Visit>
void for_each_field(const Identity& id, Visit visit) {{
{_lines(visits, 4)}
}}"""


def _built() -> str:
    members = (
        f"static_cast<wire::{bits.enum}>(config::{name})," if bits.enum else f"config::{name},"
        for name, bits in identity.FIELDS.items()
    )
    return f"""\
constexpr wire::Identity built_identity{{
{_lines(members, 4)}
}};"""
