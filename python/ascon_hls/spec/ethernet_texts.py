"""The register map of `ethernet.py` as C++ for the kernel, as C for drivers, and as tables for the manual."""

from __future__ import annotations

from ascon_hls.spec import ethernet

MANUAL = "docs/cores/ethernet-registers.md"

_ORIGIN = "Generated from python/ascon_hls/spec/ethernet.py. Change that, and run `make spec`."
_WINDOWS = {"transmitter": ethernet.TRANSMITTER, "receiver": ethernet.RECEIVER}


def kernel_declarations() -> str:
    numbers = {"magic": ethernet.MAGIC, "version": ethernet.VERSION, "counter_slots": ethernet.COUNTER_SLOTS}
    lines = [f"constexpr uint32_t {name} = {value};" for name, value in numbers.items()]
    lines += ["", "namespace at {"]
    lines += [f"constexpr unsigned {r.name.lower()} = {r.offset:#04x};" for r in ethernet.REGISTERS]
    lines += ["}  // namespace at", "", "// The fields, as masks."]
    lines += [
        f"constexpr uint32_t {r.name.lower()}_{f.name.lower()} = {f.mask:#x};"
        for r in ethernet.REGISTERS
        for f in r.fields
    ]
    lines += ["", "enum class Fate : uint8_t {"]
    lines += [f"    {fate.name.title().replace('_', '')} = {fate.number}," for fate in ethernet.FATES]
    lines += ["};", "", "// Bit n: the direction counts fate n."]
    for name, window in _WINDOWS.items():
        lines.append(f"constexpr uint32_t {name}_fates = {sum(1 << f.number for f in ethernet.fates(window)):#06x};")
    return "\n".join(lines)


def c_header(prefix: str) -> str:
    def comment(text: str) -> str:
        return f"/* {text.replace('`', '')}. */"

    numbers = {"MAGIC": ethernet.MAGIC, "VERSION": ethernet.VERSION, **{k.upper(): v for k, v in _WINDOWS.items()}}
    lines = [f"#define {prefix}_{name} {value:#x}u" for name, value in numbers.items()]
    for register in ethernet.REGISTERS:
        name = f"{prefix}_{register.name}"
        lines += ["", comment(f"{register.access}: {register.meaning}"), f"#define {name} {register.offset:#04x}u"]
        for field in register.fields:
            lines.append(f"#define {name}_{field.name} {field.mask:#010x}u {comment(field.meaning)}")
            lines.append(f"#define {name}_{field.name}_SHIFT {field.shift}")
    lines += [
        f"#define {prefix}_COUNT_{fate.name.upper()} {fate.offset:#04x}u {comment(fate.meaning)}"
        for fate in ethernet.FATES
    ]
    body = "\n".join(lines)
    return f"""\
/* The registers of the Ethernet encryptor: byte offsets, and the masks of their fields. */
/* Add {prefix}_TRANSMITTER or {prefix}_RECEIVER to an offset. Words are little-endian. */
#ifndef {prefix}_REGISTERS_H
#define {prefix}_REGISTERS_H

{body}

#endif
"""


def manual() -> str:
    lines = [f"<!-- {_ORIGIN} -->", "# Registers of the Ethernet encryptor", ""]
    lines += [
        f"[ethernet.md](ethernet.md) says how to use them. The transmitter's start at 0x{ethernet.TRANSMITTER:03X},",
        f"and the receiver's at 0x{ethernet.RECEIVER:03X}. Words have 32 bits and are little-endian.",
        "What cannot be read gives zero.",
        "",
        "| Offset | Register | Access | Bits | Meaning |",
        "|---|---|---|---|---|",
    ]
    for r in ethernet.REGISTERS:
        lines.append(f"| 0x{r.offset:02X} | `{r.name}` | {r.access} || {r.meaning} |")
        for f in r.fields:
            bits = f"{f.shift + f.width - 1}:{f.shift}" if f.width > 1 else f.shift
            lines.append(f"||`{f.name}`||{bits}|{f.meaning}|")
    lines += ["", "| Offset | Fate | Only in the | Meaning |", "|---|---|---|---|"]
    for fate in ethernet.FATES:
        only = "".join(name for name, window in _WINDOWS.items() if fate.windows == (window,))
        lines.append(f"|0x{fate.offset:02X}|`{fate.name}`|{only}|{fate.meaning}|")
    return "\n".join(lines) + "\n"
