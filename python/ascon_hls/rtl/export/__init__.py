"""What `ascon-hls rtl` writes: a core's Verilog, and all that an integrator needs beside it.

Each front end has a module here under its own name, such as packet.py, with:

    PAGE               the page of docs/ that describes its ports
    constants(config)  numbers and `Field`s under headings, for the macros
    BENCH              a template that extends bench.v.j2; if all ports are AXI streams, streams.v.j2 will do
    vectors(config)    the values for that template, and optionally a `clock_limit` and their `origin`
"""

from __future__ import annotations

import importlib
from pathlib import Path

import jinja2

from ascon_hls import rtl
from ascon_hls.config import Config, parse
from ascon_hls.rtl import modules, registers
from ascon_hls.toolchain import tools
from ascon_hls.toolchain.outputs import Outputs

# Each template, and where it goes. Every path has the name in it, so that several exports can share a folder.
_FILES = {
    "package.core.j2": "{}.core",
    "constants.vh.j2": "include/{}.vh",
    "instance.veo.j2": "template/{}.veo",
    "run.sh.j2": "bench/run_{}.sh",
}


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
        "ports": modules.ports(design)[name],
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
    if config.shares > 1:
        files[Path(f"{name}.v")] = registers.keep_shares_apart(design)
        files[Path(f"constraints/{name}.xdc")] = registers.shares_constraints().read_text()
    facts |= front.vectors(config)
    for each, path in {**_FILES, front.BENCH: "bench/{}_tb.v", **getattr(front, "FILES", {})}.items():
        files[Path(path.format(name))] = templates.get_template(each).render(facts)
    return files


def write(config: Config | str, folder: Path, name: str | None = None) -> Path:
    """Write the deliverable, and return the path of its design."""
    files = deliverable(config, name)
    design = next(iter(files))
    Outputs(folder, f"rtl-{design.stem}").replace_all({str(path): text for path, text in files.items()})
    return folder / design
