"""Proves the assertions of a front end's properties file with ABC's `pdr`: see docs/internals/verification.md."""

import fnmatch
import json
import re
from importlib import resources
from pathlib import Path

from ascon_hls import rtl
from ascon_hls.config import PARAMETERS
from ascon_hls.targets import synth
from ascon_hls.toolchain import cache, tools

SECONDS = 900  # Only ends a proof that would never finish.


def properties_file(config):
    return Path(__file__).with_name(f"{config.front_end.name}.sv")


def labels(config):
    path = properties_file(config)
    return re.findall(r"(\w+): assert\b", path.read_text()) if path.exists() else []


def holds(config, label, *, fault="", source_root=None):
    """Whether an assertion holds for all inputs and for ever. False means that ABC has a counterexample.

    `fault` names a fault of the properties file to plant, and `source_root` holds a changed copy of the kernel.
    """
    folder = _model(config, fault, source_root)
    names = [path[-1].lstrip("\\") for path in json.loads((folder / "map.json").read_text())["asserts"]]
    script = f"read model.aig; fold; &get; &cone -O {names.index(label)} -a; &put; scleanup; dc2; pdr -s -f"
    log = tools.run("ABC", [resources.files("pyosys") / "yosys-abc", "-c", script], cwd=folder, timeout=SECONDS)
    proved, refuted = "Property proved" in log, "was asserted in frame" in log
    if proved == refuted:
        raise tools.ToolError(f"ABC gave no verdict on {label}:\n{log}")
    return proved


def _registers(verilog, properties, directive):
    """The design's registers that match the patterns of a `// directive:` line."""
    patterns = " ".join(re.findall(rf"^// {directive}:(.*)", properties, re.M)).split()
    registers = re.findall(r"^\s*reg\s+(?:\[[^]]*\]\s*)?(\w+)", verilog, re.M)
    return [name for pattern in patterns for name in fnmatch.filter(registers, pattern)]


def _model(config, fault, source_root):
    """A folder with the design and its assertions as an and-inverter graph, which has one output for each."""
    design, top = rtl.verilog(config, source_root), config.front_end.top
    verilog, properties = design.read_text(), properties_file(config).read_text()
    free, counters = (_registers(verilog, properties, directive) for directive in ("free", "counter"))

    values = {name.upper(): getattr(config, name) for name in PARAMETERS if name != "algorithms"} | {"FAULT": fault}
    macros = {name: json.dumps(value if isinstance(value, str) else int(value)) for name, value in values.items()}
    macros |= {"TOP": top, **({"COUNTER": ""} if counters else {})}
    text = "".join(f"`define {name} {value}\n" for name, value in macros.items()) + properties
    checker = cache.entry("properties", [text], lambda folder: (folder / "properties.sv").write_text(text))

    commands = ["proc -noopt"]
    if free:
        commands.append("cutpoint " + " ".join(f"w:{name}" for name in dict.fromkeys(free)))
    if counters:
        commands += [
            f"cd {top}; rename -wire -suffix _cell w:{counters[0]} %ci1 t:$dff %i",
            f"rename {counters[0]}_cell counter; expose -evert -sep _ c:counter; cd",
        ]
    commands += [
        f'read_verilog -sv -formal "{checker / "properties.sv"}"',
        "hierarchy -check -top properties; proc; flatten; opt_clean; memory; async2sync; chformal -lower",
        # An undefined bit may take any value.
        "setundef -undriven -anyseq; opt_expr; opt_clean; dffunmap; techmap; aigmap; opt_clean",
        "write_aiger -zinit -ywmap map.json model.aig; design -reset",
    ]
    return synth.yosys([design], commands).parent
