"""What `ascon-hls rtl` writes: a core's Verilog, and all that an integrator needs beside it.

Each front end has a module here under its own name. docs/build/verilog.md says what that supplies.
"""

from __future__ import annotations

import importlib
import re
from pathlib import Path
from typing import NamedTuple

import jinja2

from ascon_hls import rtl
from ascon_hls.config import Config, parse
from ascon_hls.toolchain import tools

# Each template, and where it goes. Every path has the name in it, so that several exports can share a folder.
_FILES = {
    "package.core.j2": "{}.core",
    "constants.vh.j2": "include/{}.vh",
    "instance.veo.j2": "template/{}.veo",
    "run.sh.j2": "bench/run_{}.sh",
}


class Port(NamedTuple):
    direction: str
    #: Such as "[15:0] ", or empty for one bit.
    range: str
    name: str


def deliverable(config: Config | str, name: str | None = None) -> dict[Path, str]:
    """The text of each file, by its path in the export. The design comes first."""
    config = parse(config)
    lowered = rtl.verilog(config)
    name = lowered.stem if name is None else name
    design = rtl.renamed(lowered, name)
    front = importlib.import_module(f"{__name__}.{config.front}")
    facts = {
        "name": name,
        "config": config,
        "version": tools.package_version("ascon-hls"),
        "page": front.PAGE,
        "ports": [Port(*port) for port in re.findall(r"^ +(input|output) (?:wire|reg) (\[\S+ |)(\w+)", design, re.M)],
        "constants": front.constants(config),
    }
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    files = {Path(f"{name}.v"): design}
    files |= {Path(path.format(name)): templates.get_template(each).render(facts) for each, path in _FILES.items()}
    files[Path(f"bench/{name}_tb.v")] = templates.get_template(front.BENCH).render(facts | front.vectors(config))
    return files
