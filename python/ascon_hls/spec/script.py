"""What CMake and Make ask of this folder, as `python python/ascon_hls/config.py`."""

from __future__ import annotations

import argparse
import operator
from pathlib import Path

from ascon_hls.spec import ethernet_texts, firmware, headers, mmio_texts
from ascon_hls.spec.config import PRESETS, parse
from ascon_hls.spec.fronts import FRONTS
from ascon_hls.spec.names import ConfigError

_FACTS = {"slug": "slug", **{name: f"front_end.{name}" for name in ("top", "source", "native_model")}}


def main() -> None:
    parser = argparse.ArgumentParser(description="Write ascon_config.hpp, or list the presets with a native model.")
    parser.add_argument("config", nargs="?", help="a preset with optional overrides")
    parser.add_argument("folder", nargs="?", type=Path, default=Path(), help="where to write the header")
    parser.add_argument("--show", action="append", default=[], choices=_FACTS, help="also print this fact of it")
    parser.add_argument("--linted", action="store_true", help="list the configurations that `make lint` compiles")
    parser.add_argument("--generate", type=Path, metavar="ROOT", help="write the generated headers under ROOT")
    arguments = parser.parse_args()
    if arguments.generate:
        for language in (headers, firmware):
            for name, text in language.texts().items():
                _write(arguments.generate / language.FOLDER / name, text)
        for registers in (mmio_texts, ethernet_texts):
            _write(arguments.generate / registers.MANUAL, registers.manual())
    elif arguments.linted:
        print(*(name for front in FRONTS.values() for name in front.linted))
    elif arguments.config is None:
        print(";".join(name for name, config in PRESETS.items() if config.front_end.native_model))
    else:
        try:
            config = parse(arguments.config)
        except ConfigError as error:
            parser.error(str(error))
        _write(arguments.folder / "ascon_config.hpp", config.header())
        if arguments.show:
            print(";".join(operator.attrgetter(_FACTS[fact])(config) or "" for fact in arguments.show))


def _write(header: Path, text: str) -> None:
    # An unchanged header keeps its time stamp, so nothing is compiled again.
    if not header.exists() or header.read_text() != text:
        header.parent.mkdir(parents=True, exist_ok=True)
        header.write_text(text)
