"""Programs the FPGA, once it is locked and the bitstream is known to hold the core."""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import Any

import pynq

from ascon_hls.engines.pynq import clock
from ascon_hls.engines.pynq.design import find_design
from ascon_hls.engines.pynq.device import PynqDevice
from ascon_hls.engines.pynq.lock import Claim, lock_path
from ascon_hls.errors import Error, SetupError


def load(bitstream: str, **options: Any) -> PynqDevice:
    board = _active_board()
    claim = Claim(lock_path(board), None)
    try:
        overlay = _read(bitstream, board)
        design = find_design(overlay.parser, overlay.bitfile_name)

        def program() -> None:
            try:
                overlay.download()
            except (OSError, RuntimeError) as error:
                raise SetupError(f"cannot program the FPGA with {overlay.bitfile_name}: {error}") from error
            clock.correct(design)

        return PynqDevice(overlay, design, claim, program=program, **options)
    except BaseException:
        claim.release()
        raise


def _active_board() -> Any:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "No devices found")
            return pynq.Device.active_device
    except RuntimeError as error:
        raise SetupError(
            "PYNQ finds no board. On one, run as root after `source /etc/profile.d/pynq_venv.sh`; "
            "elsewhere, make an ascon_hls.simulated_board.SimulatedBoard first"
        ) from error


def _read(bitstream: str, board: Any) -> Any:
    path = Path(bitstream).expanduser()
    handoff = path.with_suffix(".hwh") if path.name else path
    if path.is_file() and path.suffix != ".xsa":
        if path.suffix not in (".bit", ".bin"):
            raise SetupError(f"{path} is not a bitstream: name the .bit file")
        if not handoff.is_file():
            raise SetupError(f"{handoff} is missing: copy it to the board together with {path.name}")
    try:
        return pynq.Overlay(str(path), download=False, device=board)
    except (Error, OSError):
        raise
    except Exception as error:  # PYNQ's parsers have no common error type.
        raise SetupError(f"PYNQ cannot read {path} with {handoff.name}: {error}") from error
