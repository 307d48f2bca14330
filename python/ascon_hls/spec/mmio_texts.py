"""The register map of `mmio.py` as C++ for the kernel, as C for drivers, and as tables for the manual."""

from __future__ import annotations

from ascon_hls.spec import mmio

MANUAL = "docs/cores/mmio-registers.md"

_ORIGIN = "Generated from python/ascon_hls/spec/mmio.py. Change that, and run `make spec`."
_CONSTANTS = {"MAGIC": mmio.MAGIC, "VERSION": mmio.VERSION, "MAX_CUSTOMIZATION": mmio.MAX_CUSTOMIZATION}


def kernel_declarations() -> str:
    lines = [f"constexpr uint32_t {name.lower()} = {value};" for name, value in _CONSTANTS.items()]
    lines += [f"constexpr unsigned address_bits = {mmio.ADDRESS_BITS};", "", "namespace at {"]
    lines += [f"constexpr uint8_t {r.name.lower()} = {r.offset:#04x};" for r in mmio.REGISTERS]
    lines += ["}  // namespace at", "", "// The fields, as masks."]
    for register in mmio.REGISTERS:
        lines += [
            f"constexpr uint32_t {register.name.lower()}_{f.name.lower()} = {f.mask:#x};" for f in register.fields
        ]
    for verb, letter in (("readable", "r"), ("writable", "w")):
        words = sum((0xF if r.counted else 1) << r.offset // 4 for r in mmio.REGISTERS if letter in r.access)
        lines += ["", f"// Bit n: the word at offset 4n is {verb}.", f"constexpr uint32_t {verb} = {words:#010x};"]
    return "\n".join(lines)


def c_header() -> str:
    lines = [f"#define ASCON_MMIO_{name} {value}u" for name, value in _CONSTANTS.items()]
    lines.append(f"#define ASCON_MMIO_WINDOW_BYTES {1 << mmio.ADDRESS_BITS}u")
    for register in mmio.REGISTERS:
        name = f"ASCON_MMIO_{register.name}"
        meaning = register.meaning.replace("*", "").replace("`", "")
        lines += ["", f"/* {register.access}: {meaning}{'. Add 4n to the offset' * register.counted}. */"]
        lines.append(f"#define {name} {register.offset:#04x}u")
        for field in register.fields:
            lines.append(f"#define {name}_{field.name} {field.mask:#010x}u")
            lines.append(f"#define {name}_{field.name}_SHIFT {field.shift}")
    body = "\n".join(lines)
    return f"""\
/* {_ORIGIN} */
/* The registers of the peripheral ascon_mmio: byte offsets, and the masks of their fields. */
/* clang-format off */
#ifndef ASCON_MMIO_REGISTERS_H
#define ASCON_MMIO_REGISTERS_H

{body}

#endif
"""


def manual() -> str:
    lines = [f"<!-- {_ORIGIN} -->", "# Registers of the peripheral", ""]
    lines += ["[mmio.md](mmio.md) says how to use them. Every register has 32 bits, and *n* is 0 to 3.", ""]
    lines += ["| Offset | Register | Access | Meaning |", "|---|---|---|---|"]
    lines += [
        f"| 0x{r.offset:02X}{' + 4*n*' * r.counted} | `{r.name}` | {r.access} | {r.meaning} |" for r in mmio.REGISTERS
    ]
    for register in filter(lambda r: r.fields, mmio.REGISTERS):
        lines += ["", f"## {register.name}", "", "| Bits | Field | Meaning |", "|---|---|---|"]
        for f in register.fields:
            bits = f"{f.shift + f.width - 1}:{f.shift}" if f.width > 1 else f.shift
            lines.append(f"| {bits} | `{f.name}` | {f.meaning} |")
    return "\n".join(lines) + "\n"
