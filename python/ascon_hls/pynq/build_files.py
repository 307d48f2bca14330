"""Makes sure that the bitstream, its .hwh file and what PYNQ remembers of them all belong to one build.

Every overlay of this project is called ascon.bit, and PYNQ keeps two caches that go by a file's name.
"""

from __future__ import annotations

import math
import warnings
from pathlib import Path
from typing import Any

from pynq.pl_server.global_state import clear_global_state
from pynqmetadata.frontends import Metadata

from ascon_hls.errors import SetupError
from ascon_hls.pynq.design import Design, clock_index, cores
from ascon_hls.toolchain import build_record

try:
    from pynq.metadata.runtime_metadata_parser import RuntimeMetadataParser
except ImportError:  # PYNQ 4 moved it.
    from pynqmetadata.views.runtime import RuntimeMetadataParser

_RECORD_TOLERANCE = 0.01  # The record has Vivado's clock, whose period is rounded.


def parse_handoff(bitstream: Path) -> Any:
    """The .hwh file beside a bitstream, read past PYNQ's cache."""
    return RuntimeMetadataParser(Metadata(input=str(bitstream.with_suffix(".hwh"))))


def has_stale_metadata(overlay: Any) -> bool:
    """PYNQ 3.0.1 to 3.1.1 serve the metadata of the last download for whatever file has that path later."""
    bitstream = Path(overlay.bitfile_name)
    if not hasattr(overlay.parser, "_from_cache") or not bitstream.with_suffix(".hwh").is_file():
        return False
    return _essentials(overlay.parser) != _essentials(parse_handoff(bitstream))


def forget_metadata(board: Any) -> None:
    """Only for a cache that is wrong: it also names the shutdown managers that the next download should stop."""
    clear_global_state()
    if getattr(board, "simulated", False):
        board.forget_metadata()


def always_write_firmware(overlay: Any) -> None:
    """PYNQ fills /lib/firmware/<stem>.bin on an overlay's first download only, and later loads whatever is there."""

    def download(*arguments: Any, **keywords: Any) -> None:
        overlay.binfile_name = ""
        type(overlay).download(overlay, *arguments, **keywords)

    overlay.download = download


def check_record(bitstream: Path, design: Design) -> None:
    """Compare the clocks of the .hwh file with the build record, which is tied to the bitstream by its digest."""
    advice = f"copy {bitstream.name} to the board together with the .hwh and .json files of the same build"
    record, path = build_record.read(bitstream), bitstream.with_suffix(".json")
    handoff = bitstream.with_suffix(".hwh")
    if record is None:
        if bitstream.suffix == ".bit" and path.is_file() and build_record.FORMAT.encode() in path.read_bytes():
            warnings.warn(f"{path} does not describe this bitstream, so the clock is unchecked; {advice}", stacklevel=2)
        return
    dma_mhz = record.get("clock_mhz")
    core_mhz = record.get("core_clock_mhz") or dma_mhz
    for part, built, found in (("core", core_mhz, design.clock_mhz), ("DMA", dma_mhz, design.dma_clock.mhz)):
        if isinstance(built, (int, float)) and not math.isclose(built, found, rel_tol=_RECORD_TOLERANCE):
            facts = f"{handoff} runs the {part} at {found:.1f} MHz, but the bitstream was built for {built:.1f}"
            if found > built:
                raise SetupError(f"{facts}; {advice}")
            warnings.warn(f"{facts}; {advice}", stacklevel=2)


def _essentials(parser: Any) -> object:
    """All that the driver and PYNQ's clock setting take from the metadata."""
    blocks = {path: (ip["type"], ip.get("phys_addr"), ip.get("parameters")) for path, ip in parser.ip_dict.items()}
    return blocks, [(core.hierarchy_name, core.vlnv.str, clock_index(core, "ap_clk")) for core in cores(parser)]
