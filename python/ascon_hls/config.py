"""The kernel's build parameters: their legal combinations, the presets and the generated header.

This module imports nothing from the package, so that CMake can run it as a script.
"""

from __future__ import annotations

import argparse
import dataclasses
import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# In wire order, each with the round counts of its permutations.
_ROUNDS: dict[str, tuple[int, ...]] = {
    "Ascon-AEAD128": (12, 8),
    "Ascon-Hash256": (12,),
    "Ascon-XOF128": (12,),
    "Ascon-CXOF128": (12,),
    "Ascon-128": (12, 6),
    "Ascon-128a": (12, 8),
    "Ascon-80pq": (12, 6),
    "Ascon-Hash": (12,),
    "Ascon-Hasha": (12, 8),
    "Ascon-Xof": (12,),
    "Ascon-Xofa": (12, 8),
    "Ascon-Mac": (12,),
    "Ascon-Prf": (12,),
    "Ascon-PrfShort": (12,),
}
VARIANTS = tuple(_ROUNDS)
NIST_VARIANTS = VARIANTS[:4]
AEAD_VARIANTS = ("Ascon-AEAD128", "Ascon-128", "Ascon-128a", "Ascon-80pq")
ALGORITHM_GROUPS = {"all": VARIANTS, "nist": NIST_VARIANTS, "aead": AEAD_VARIANTS}

PARTITIONS = (1, 2, 4, 8, 16, 32, 64)
INTERLEAVES = (1, 2, 4, 8)
MASKINGS = ("none", "dom", "ti")
MAX_ORDER = 5


class ConfigError(ValueError):
    """A configuration that cannot be read or built."""


@dataclass(frozen=True)
class Config:
    """One legal set of build parameters. `str()` gives text that `parse` reads back."""

    algorithms: tuple[str, ...] = ("Ascon-AEAD128",)
    unroll: int = 1
    partition: int = 1
    interleave: int = 1
    masking: str = "none"
    order: int = 0
    leveled: bool = False
    guards: bool = False
    gadget: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "algorithms", _read_algorithms(self.algorithms))
        _check_ranges(self)
        _check_one_datapath(self)
        _check_masking(self)

    @property
    def shares(self) -> int:
        """Shares that each secret is split into; 1 without masking."""
        return 3 if self.masking == "ti" else self.order + 1

    @property
    def algorithm_mask(self) -> int:
        """One bit per selected variant, at its wire code."""
        return sum(1 << VARIANTS.index(name) for name in self.algorithms)

    @property
    def slug(self) -> str:
        """A name for files, folders and HDL: lower-case letters, digits and underscores."""
        preset, overrides = self._nearest_preset()
        parts = [preset.replace("-", "_")]
        for key, value in overrides.items():
            text = f"{self.algorithm_mask:04x}" if key == "algorithms" else _spell(value)
            parts.append(key + text)
        return "_".join(parts)

    def __str__(self) -> str:
        preset, overrides = self._nearest_preset()
        return ",".join([preset, *(f"{key}={_spell(value)}" for key, value in overrides.items())])

    def _nearest_preset(self) -> tuple[str, dict[str, Any]]:
        def overrides(preset: Config) -> dict[str, Any]:
            return {k: getattr(self, k) for k in PARAMETERS if getattr(self, k) != getattr(preset, k)}

        candidates = ((name, overrides(preset)) for name, preset in PRESETS.items())
        return min(candidates, key=lambda found: (len(found[1]), "algorithms" in found[1]))

    def replace(self, **overrides: object) -> Config:
        """Override parameters, given as values or as text. Masking implies order 1 unless stated."""
        values = {_known(key, PARAMETERS, "parameter"): value for key, value in overrides.items()}
        changes: dict[str, Any] = {key: _read_value(key, value) for key, value in values.items()}
        if changes.get("masking", self.masking) != self.masking:
            changes.setdefault("order", 0 if changes["masking"] == "none" else 1)
        return dataclasses.replace(self, **changes)

    def header(self) -> str:
        """The text of ascon_config.hpp, which the kernel includes."""
        numbers = {
            "unroll": self.unroll,
            "partition": self.partition,
            "interleave": self.interleave,
            "masking": MASKINGS.index(self.masking),
            "order": self.order,
            "shares": self.shares,
        }
        options = {"leveled": self.leveled, "guards": self.guards, "gadget": self.gadget}
        lines = [
            f"// Generated for the configuration {self}.",
            "#pragma once",
            "namespace ascon {",
            "namespace config {",
            f"constexpr unsigned algorithms = 0x{self.algorithm_mask:04x};",
            *(f"constexpr unsigned {name} = {value};" for name, value in numbers.items()),
            *(f"constexpr bool {name} = {_spell(value)};" for name, value in options.items()),
            "}  // namespace config",
            "}  // namespace ascon",
        ]
        return "\n".join(lines) + "\n"


PARAMETERS = tuple(field.name for field in dataclasses.fields(Config))


def _known(name: str, choices: Iterable[str], kind: str) -> str:
    """The choice that `name` spells, in any letter case."""
    by_lower = {choice.lower(): choice for choice in choices}
    wanted = name.strip().lower()
    if wanted in by_lower:
        return by_lower[wanted]
    near = difflib.get_close_matches(wanted, by_lower, n=1)
    hint = f"did you mean {by_lower[near[0]]}?" if near else f"choose from {', '.join(by_lower.values())}"
    raise ConfigError(f"unknown {kind} {name!r}; {hint}")


def variant_name(name: str) -> str:
    """The standard spelling of a variant, given in any letter case and with or without "Ascon-"."""
    short = name.strip()
    if f"ascon-{short.lower()}" in map(str.lower, VARIANTS):
        short = f"Ascon-{short}"
    return _known(short, VARIANTS, "variant")


def _read_algorithms(value: object) -> tuple[str, ...]:
    names = value.split("+") if isinstance(value, str) else value
    if not isinstance(names, (list, tuple)) or not names:
        raise ConfigError(f"algorithms must name at least one variant, not {value!r}")
    chosen: set[str] = set()
    for name in map(str, names):
        chosen.update(ALGORITHM_GROUPS.get(name.strip().lower()) or [variant_name(name)])
    return tuple(name for name in VARIANTS if name in chosen)


def _read_value(key: str, value: object) -> object:
    if key == "algorithms":
        return _read_algorithms(value)
    text = str(value).strip().lower()
    if key == "masking":
        return _known(text, MASKINGS, "masking")
    if isinstance(getattr(Config, key), bool):
        if text not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
            raise ConfigError(f"{key} must be true or false, not {value!r}")
        return text in ("true", "yes", "on", "1")
    if not text.isdecimal():
        raise ConfigError(f"{key} must be a whole number, not {value!r}")
    return int(text)


def _spell(value: object) -> str:
    if isinstance(value, tuple):
        groups = [name for name, members in ALGORITHM_GROUPS.items() if members == value]
        return "+".join(groups or value)
    return str(value).lower()


def _require(holds: bool, reason: str) -> None:
    if not holds:
        raise ConfigError(reason)


def _require_among(key: str, value: object, legal: Iterable[object], why: str = "") -> None:
    _require(value in legal, f"{key} must be one of {', '.join(map(str, legal))}, not {value}{why}")


def _require_algorithms(config: Config, covered: tuple[str, ...], feature: str) -> None:
    others = ", ".join(name for name in config.algorithms if name not in covered)
    _require(not others, f"{feature} covers {', '.join(covered)}, but not {others}")


def _check_ranges(config: Config) -> None:
    counts = sorted({rounds for name in config.algorithms for rounds in _ROUNDS[name]})
    unrolls = [n for n in range(1, 13) if all(rounds % n == 0 for rounds in counts)]
    why = f": it has to divide every selected round count ({', '.join(map(str, counts))})"
    _require_among("unroll", config.unroll, unrolls, why)
    _require_among("partition", config.partition, PARTITIONS)
    _require_among("interleave", config.interleave, INTERLEAVES)
    _require_among("masking", config.masking, MASKINGS)


def _check_one_datapath(config: Config) -> None:
    _require(
        config.masking == "none" or config.unroll == 1,
        "a masked datapath cannot be unrolled: with no register between rounds, glitches join the shares",
    )
    keys = ("unroll", "partition", "interleave", "masking")
    changed = [key for key in keys if getattr(config, key) != getattr(Config, key)]
    _require(
        len(changed) <= 1 or (changed == ["partition", "masking"] and config.masking == "dom"),
        f"{' and '.join(changed)} cannot be combined: each selects its own datapath "
        "(masking=dom with partition is the one exception)",
    )
    if config.interleave > 1:
        _require_algorithms(config, NIST_VARIANTS, "interleave")


def _check_masking(config: Config) -> None:
    for option in ("leveled", "guards", "gadget"):
        _require(config.masking == "dom" or not getattr(config, option), f"{option} needs masking=dom")
    if config.masking == "none":
        _require(config.order == 0, "order needs masking=dom or masking=ti")
        return
    _require_algorithms(config, AEAD_VARIANTS, "masking")
    _require_among("order", config.order, range(1, MAX_ORDER + 1))
    _require(config.masking != "ti" or config.order == 1, "masking=ti has three shares, which give order 1 only")
    if config.guards:
        _require(
            config.order == 1,
            "guards work at order 1 only: no choice of guards for higher orders has been verified here",
        )
        _require(
            config.partition == 1 and not config.leveled,
            "guards come from other columns of a uniformly shared state, "
            "so they cannot be combined with partition or leveled",
        )
    if config.gadget:
        _require(config.leveled, "gadget needs leveled=true: its lanes serve the unmasked bulk")
        _require(
            1 < config.partition <= config.shares,
            f"gadget needs a partition from 2 up to the number of shares ({config.shares}), "
            "so that its lanes cover all 64 columns",
        )


PRESETS: Mapping[str, Config] = {
    "compact": Config(),
    "fast": Config(unroll=2),
    "nist": Config(algorithms=NIST_VARIANTS),
    "all": Config(algorithms=VARIANTS),
    "line-rate": Config(interleave=8),
    "tiny": Config(partition=64),
    "masked1": Config(masking="dom", order=1),
    "masked2": Config(masking="dom", order=2),
    "leveled1": Config(masking="dom", order=1, leveled=True, partition=2),
    "ti": Config(masking="ti", order=1),
}
DEFAULT = "all"


def parse(text: str | Config) -> Config:
    """Read a preset with optional overrides, such as "compact" or "nist,unroll=2"."""
    if isinstance(text, Config):
        return text
    if not isinstance(text, str):
        raise TypeError(f"a configuration is text or a Config, not {type(text).__name__}")
    preset, *items = (item.strip() for item in text.split(","))
    if "=" in preset:
        raise ConfigError(f"a configuration starts with a preset, as in compact,{preset}")
    overrides: dict[str, str] = {}
    for item in filter(None, items):
        name, equals, value = item.partition("=")
        key = _known(name, PARAMETERS, "parameter")
        _require(key not in overrides, f"{key} is given twice")
        overrides[key] = value if equals else "true"
    return PRESETS[_known(preset, PRESETS, "preset")].replace(**overrides)


def _main() -> None:
    parser = argparse.ArgumentParser(description="Write ascon_config.hpp, or list the presets.")
    parser.add_argument("config", nargs="?", help="a preset with optional overrides")
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), help="where to write the header")
    arguments = parser.parse_args()
    if arguments.config is None:
        print(";".join(PRESETS))
        return
    try:
        text = parse(arguments.config).header()
    except ConfigError as error:
        parser.error(str(error))
    header = arguments.folder / "ascon_config.hpp"
    # An unchanged header keeps its time stamp, so nothing is compiled again.
    if not header.exists() or header.read_text() != text:
        arguments.folder.mkdir(parents=True, exist_ok=True)
        header.write_text(text)


if __name__ == "__main__":
    _main()
