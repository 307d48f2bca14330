"""The native model of a configuration: a shared library with the C interface of host/model/model.h."""

from __future__ import annotations

from pathlib import Path

from ascon_hls.config import Config, ConfigError, parse
from ascon_hls.toolchain import cache, sources, tools

# Hidden symbols let models of different configurations live in one process.
LIBRARY_OPTIONS = ("-fPIC", "-fvisibility=hidden", "-fvisibility-inlines-hidden")
_OPTIONS = ("-std=c++14", "-O3", "-shared", *LIBRARY_OPTIONS)


def native_model(config: Config | str, source: str | None = None) -> Path:
    """The library that ships for a preset, or one that is compiled on first use and cached.

    In a checkout every library follows the sources as they are now. `source` is a model with another interface.
    """
    config = parse(config)
    source = source or config.front_end.native_model
    if source is None:
        raise ConfigError(f"the front end {config.front} has no native model")
    name = f"lib{config.slug}.so"
    shipped = Path(__file__).parents[1] / "models" / name
    if not sources.in_checkout() and shipped.is_file():
        return shipped
    compiler = tools.compiler()
    hls, model = sources.root() / "hls", sources.root() / source

    def build(folder: Path) -> None:
        (folder / "ascon_config.hpp").write_text(config.header())
        command = [*compiler, *_OPTIONS, f"-I{folder}", f"-I{hls}", str(model), "-o", name]
        tools.run("the C++ compiler", command, cwd=folder)

    inputs = config.header(), hls, model.parent, tools.identity(compiler), *_OPTIONS
    return cache.entry(f"native-{config.slug}", inputs, build) / name
