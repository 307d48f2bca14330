"""A configuration: one legal set of build parameters, with its names."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any

from ascon_hls.spec import rules
from ascon_hls.spec.fronts import FRONTS
from ascon_hls.spec.names import ConfigError, known
from ascon_hls.spec.parameters import PARAMETERS, SPECS, Parameters


@dataclasses.dataclass(frozen=True)
class Config(Parameters):
    """One legal set of build parameters. `str()` gives text that `parse` reads back."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "algorithms", SPECS["algorithms"].read(self.algorithms))
        rules.check(self)

    @property
    def slug(self) -> str:
        """A name for files, folders and HDL: lower-case letters, digits and underscores."""
        preset, overrides = self._nearest_preset()
        if "algorithms" in overrides:
            overrides["algorithms"] = f"{self.algorithm_mask:04x}"
        return "_".join([preset, *(key + text for key, text in overrides.items())]).replace("-", "_")

    @property
    def as_reported(self) -> Config:
        """What a core that was built like this says of itself. It does not tell the size of its buffers."""
        return dataclasses.replace(self, buffer_kib=0)

    def __str__(self) -> str:
        preset, overrides = self._nearest_preset()
        return ",".join([preset, *(f"{key}={text}" for key, text in overrides.items())])

    def _nearest_preset(self) -> tuple[str, dict[str, str]]:
        # Only the same front end's presets count, so a new front end renames no build.
        candidates = ((name, self.differences(PRESETS[name])) for name in self.front_end.presets)
        name, overrides = min(candidates, key=lambda found: (len(found[1]), "algorithms" in found[1]))
        return name, {key: SPECS[key].spell(value) for key, value in overrides.items()}

    def replace(self, **overrides: object) -> Config:
        """Override parameters, given as values or as text. Masking implies order 1 unless stated."""
        changes = _read(overrides)
        if changes.get("masking", self.masking) != self.masking:
            changes.setdefault("order", 0 if changes["masking"] == "none" else 1)
        return dataclasses.replace(self, **changes)

    def header(self) -> str:
        """The text of ascon_config.hpp, which the kernel includes."""
        lines = [
            f"// Generated for the configuration {self}.",
            "#pragma once",
            *(f"#define {name}" for name in self.port_macros),
            "namespace ascon {",
            "namespace config {",
            *(spec.declaration(getattr(self, name)) for name, spec in SPECS.items()),
            f"constexpr unsigned shares = {self.shares};",
            "}  // namespace config",
            "}  // namespace ascon",
        ]
        return "\n".join(lines) + "\n"


def _read(overrides: Mapping[str, object]) -> dict[str, Any]:
    values = {known(key, PARAMETERS, "parameter"): value for key, value in overrides.items()}
    return {key: SPECS[key].read(value) for key, value in values.items()}


#: The presets of every front end.
PRESETS: Mapping[str, Config] = {
    name: Config(front=front.name, **_read(changes))
    for front in FRONTS.values()
    for name, changes in front.presets.items()
}


def presets_of(front: str) -> Mapping[str, Config]:
    return {name: PRESETS[name] for name in FRONTS[front].presets}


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
        key = known(name, PARAMETERS, "parameter")
        if key in overrides:
            raise ConfigError(f"{key} is given twice")
        overrides[key] = value if equals else "true"
    return PRESETS[known(preset, PRESETS, "preset")].replace(**overrides)
