"""A cocotb test that draws the timing diagram of docs/cores/packet.md, and fails if the page shows another."""

from pathlib import Path

import cocotb
from cocotb.triggers import RisingEdge
from front.packet.bench import Bench

PAGE = Path(__file__).parents[3] / "docs/cores/packet.md"
HIGH, LOW = "‾‾‾‾‾", "_____"
WIRES = {
    "s_key": ("TVALID", "TREADY"),
    "s_descriptor": ("TVALID", "TREADY"),
    "s_axis": ("TVALID", "TREADY", "TLAST", "TKEEP"),
    "m_result": ("TVALID",),
    "m_axis": ("TVALID", "TLAST", "TKEEP"),
}


def cell(dut, port, wire):
    value, valid = dut[f"{port}_{wire}"].value, dut[f"{port}_TVALID"].value
    if wire in ("TKEEP", "TLAST") and not valid:
        return ""
    return f"{int(value):04x}" if wire == "TKEEP" else HIGH if value else LOW


@cocotb.test()
async def the_page_shows_the_true_timing(dut):
    bench = await Bench.start(dut, stalls=0)
    await bench.clocks(bench.clearing + 2)
    bench.write_key(0)
    bench.send(bench.plain(4, 20))
    await RisingEdge(dut.ap_clk)
    columns = []
    while bench.packets or bench.beats:
        await RisingEdge(dut.ap_clk)
        columns.append([cell(dut, port, wire) for port, wires in WIRES.items() for wire in wires])

    busy = [clock for clock, column in enumerate(columns) if HIGH in column]
    shown = []
    for clock in busy:
        if shown and clock - 1 not in busy:
            shown.append(["", *[" ..."] * len(columns[clock])])
        shown.append([f"{clock:^5}", *columns[clock]])
    names = ["clock", *(f"{port}_{wire}" for port, wires in WIRES.items() for wire in wires)]
    rows = zip(names, *shown, strict=True)
    diagram = "\n".join((name.ljust(21) + "".join(each.ljust(5) for each in cells)).rstrip() for name, *cells in rows)
    assert f"```text\n{diagram}\n```" in PAGE.read_text(encoding="utf-8"), f"the page should show:\n{diagram}\n"
