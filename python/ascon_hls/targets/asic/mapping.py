"""Maps Verilog to a library's cells with Yosys, and gates the clocks of registers that have an enable."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ascon_hls.targets import synth
from ascon_hls.targets.asic.library import Cell, Library

#: On each output port, in fF. Each input is driven by the library's smallest buffer.
OUTPUT_LOAD = 2
#: The attribute that tells a register from the wires that copy it.
REGISTER = "is_register"

_FEWEST_GATED = 4  # A clock gate costs as much as two multiplexers, and energy at every clock.
_ABC_SCRIPT = "strash; &get -n; &dch; &nf; &put; topo; buffer -p -N 10; upsize; dnsize"


class Mapped(NamedTuple):
    """One netlist in two forms. In Yosys's JSON, registers keep their names."""

    json: Path
    verilog: Path
    top: str


def _offer(library: Library, suits: Callable[[Cell], object]) -> str:
    """The options that give a pass of Yosys the files with cells that suit it, less the cells that it must not use."""
    files = {path: cells for path, cells in library.files.items() if any(map(suits, cells))}
    offered = (cell for cells in files.values() for cell in cells if cell.outputs)
    unusable = (cell.name for cell in offered if not (cell.allowed and (cell.functions or cell.clock_gate)))
    return " ".join([*(f'-liberty "{path}"' for path in files), *(f"-dont_use {name}" for name in unusable)])


def map_to_cells(files: Sequence[Path], top: str, library: Library, *, timeout: float = synth.TIME_LIMIT) -> Mapped:
    ties = [
        f"{option} {cell.name} {next(iter(cell.functions))}"
        for option, cell in zip(("-hicell", "-locell"), reversed(library.ties), strict=True)
        if cell
    ]
    gates_clocks = any(cell.clock_gate and cell.allowed for cell in library.cells.values())
    commands = [
        *synth.preparation(top, None, mfs=True),
        *(f'read_liberty -lib -ignore_miss_func -ignore_miss_dir -ignore_buses "{path}"' for path in library.files),
        f"hierarchy -top {top}",
        "proc",
        f"setattr -set {REGISTER} 1 t:$dff %x:+[Q] t:* %d",
        "setattr -unset init",  # A chip powers up with any contents.
        f"synth -flatten -noabc -top {top}",
        *[f"clockgate {_offer(library, lambda cell: cell.clock_gate)} -min_net_size {_FEWEST_GATED}"] * gates_clocks,
        f"dfflibmap {_offer(library, lambda cell: cell.clock)}",
        f"write_file abc.constr <<END\nset_driving_cell {library.buffer.name}\nset_load {OUTPUT_LOAD}\nEND",
        f"write_file abc.script <<END\n{_ABC_SCRIPT}\nEND",
        f"abc {_offer(library, lambda cell: cell.functions and not cell.clock)} -constr abc.constr -script abc.script",
        "setundef -zero",
        "opt_clean",
        *[f"hilomap -singleton {' '.join(ties)}"] * bool(ties),
        f"hierarchy -top {top} -purge_lib",
        "design -save named",
        # OpenSTA reads only the plainest Verilog.
        "splitnets; opt_clean -purge; rename -hide w:*; rename -enumerate",
        "write_verilog -noattr -noexpr -simple-lhs netlist.v",
        "design -load named",
    ]
    netlist = synth.yosys(files, commands, timeout=timeout)
    return Mapped(netlist, netlist.with_name("netlist.v"), top)
