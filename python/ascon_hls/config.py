"""Configurations, presets and variant names: the public face of spec/.

Builds run this file as a script to write ascon_config.hpp.
"""

import sys
from pathlib import Path
from types import ModuleType

if not __package__:
    # The package may not be built yet. This stand-in lets spec/ load without the package's __init__.py.
    sys.modules.setdefault("ascon_hls", ModuleType("ascon_hls")).__dict__.setdefault(
        "__path__", [str(Path(__file__).resolve().parent)]
    )

from ascon_hls.spec.config import DEFAULT, PRESETS, Config, parse, presets_of
from ascon_hls.spec.names import ConfigError
from ascon_hls.spec.parameters import INTERLEAVES, MASKINGS, MAX_ORDER, PARAMETERS, PARTITIONS
from ascon_hls.spec.variants import AEAD_VARIANTS, ALGORITHM_GROUPS, NIST_VARIANTS, VARIANTS, variant_name

__all__ = [
    "AEAD_VARIANTS",
    "ALGORITHM_GROUPS",
    "DEFAULT",
    "INTERLEAVES",
    "MASKINGS",
    "MAX_ORDER",
    "NIST_VARIANTS",
    "PARAMETERS",
    "PARTITIONS",
    "PRESETS",
    "VARIANTS",
    "Config",
    "ConfigError",
    "parse",
    "presets_of",
    "variant_name",
]

if __name__ == "__main__":
    from ascon_hls.spec import script

    script.main()
