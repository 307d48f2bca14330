"""The kernel's Verilog: lowered from its C++ for a configuration, or found in a folder."""

from __future__ import annotations

import dataclasses
import re
import string
from pathlib import Path

from ascon_hls.config import Config, parse
from ascon_hls.rtl import lower, modules
from ascon_hls.rtl.lower.names import KEYWORDS
from ascon_hls.rtl.lower.writer import DIRECTIVES, without_remarks
from ascon_hls.rtl.modules import top_module
from ascon_hls.text import read_text
from ascon_hls.toolchain import cache, sources, tools

__all__ = ["check_name", "logic_only", "renamed", "top_module", "verilog", "verilog_files", "wrapper"]

MAX_NAME_LENGTH = 100
_MARK = "// Lowered by ascon-hls"
_HEADER = """\
{mark} {version} from {source}. Change the source, not this file.
//
// Configuration: {config}
// Source digest: {digest}
//
// Copyright (c) 2026 The ascon-hls contributors
// SPDX-License-Identifier: MIT

// The design has no delays, so it suits any timescale, or none.
// verilator lint_save
// verilator lint_off TIMESCALEMOD
"""
_FOOTER = "// verilator lint_restore\n"


def verilog(config: Config | str, source_root: Path | None = None) -> Path:
    """The cached Verilog of a configuration. `source_root` holds other copies of hls/, kernels/ or both."""
    config = parse(config)
    if source_root and not any((source_root / name).is_dir() for name in ("hls", "kernels")):
        raise ValueError(f"{source_root} holds neither hls/ nor kernels/")
    hls, kernels = (
        (source_root if source_root and (source_root / name).is_dir() else sources.root()).absolute() / name
        for name in ("hls", "kernels")
    )
    front, version = config.front_end, tools.package_version("ascon-hls")
    top, source = front.top, front.source
    design = config.header(), hls, kernels

    def build(folder: Path) -> None:
        (folder / "ascon_config.hpp").write_text(config.header())
        include, roots = [folder, hls, kernels / "standin"], [folder, hls.parent, kernels.parent]
        texts = [
            lower.lower(kernels.parent / source, function, include=include, roots=roots, trim=True)
            for function in front.wrapped or [top]
        ]
        if front.wrapper:
            texts.insert(0, wrapper(config, kernels.parent))
        facts = {"version": version, "source": source, "config": config, "digest": cache.key(design)}
        (folder / f"{top}.v").write_text(_HEADER.format(mark=_MARK, **facts) + "\n".join(texts) + _FOOTER)

    translator = Path(lower.__file__).parent, Path(__file__), lower.clang_version(), version
    return cache.entry(f"verilog-{config.slug}", (top, *design, *translator), build) / f"{top}.v"


def wrapper(config: Config, root: Path) -> str:
    """The Verilog that joins the tops of a core that has several."""
    template = string.Template((root / str(config.front_end.wrapper)).read_text())
    return template.safe_substitute(dataclasses.asdict(config))


def check_name(name: str) -> None:
    """Refuse what cannot name a module and its file."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) or len(name) > MAX_NAME_LENGTH:
        rule = f"up to {MAX_NAME_LENGTH} letters, digits and underscores, and starts with a letter"
        raise ValueError(f"{name!r} cannot name a module: a name has {rule}")
    if name in KEYWORDS:
        raise ValueError(f"{name!r} cannot name a module: it is a keyword of Verilog")


def renamed(lowered: Path, name: str) -> str:
    """The text of a lowered file, with another name for its modules."""
    check_name(name)
    text = lowered.read_text()
    if re.search(rf"\b(?:wire|reg|integer) (?:\[\S+ )?{name}\b", re.sub(r"//.*", "", text)):
        raise ValueError(f"{name!r} cannot name the module: one of its signals has that name")
    # The name of every module starts with the top's.
    endings = "|".join(module.removeprefix(lowered.stem) for module in modules.ports(text))
    return re.sub(rf"(?<![\w/]){lowered.stem}(?=(?:{endings})\b)", name, text)


def logic_only(file: Path) -> Path:
    """A lowered file without its comments and the names of its wires, and any other file as it is.

    Simulation and synthesis read this form, so an edit of the source that changes no logic rebuilds nothing.
    """
    text = read_text(file)
    # Another directive or a block comment means that someone has edited the file.
    if not text.startswith(_MARK) or set(re.findall("`.*", text)) - set(DIRECTIVES) or "/*" in text:
        return file
    logic = without_remarks(text)
    return cache.entry("logic", [file.name, logic], lambda folder: (folder / file.name).write_text(logic)) / file.name


def verilog_files(design: Config | str | Path) -> list[Path]:
    """The Verilog files of a configuration, or those in a folder (a Path), such as Vitis's syn/verilog."""
    if not isinstance(design, Path):
        return [verilog(design)]
    if not design.is_dir():
        raise ValueError(f"{design} is not a folder")
    files = sorted(path.resolve() for path in design.glob("[!.]*") if path.suffix.lower() in (".v", ".sv"))
    if not files:
        raise ValueError(f"{design} holds no Verilog files")
    return files
