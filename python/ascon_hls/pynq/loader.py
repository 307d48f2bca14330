"""Programs the FPGA, once it is locked and the bitstream is known to hold the core."""

from __future__ import annotations

import asyncio
import warnings
from pathlib import Path
from typing import Any

import pynq

from ascon_hls.errors import Error, SetupError
from ascon_hls.pynq import build_files, clock
from ascon_hls.pynq.design import find_design
from ascon_hls.pynq.device import PynqDevice
from ascon_hls.pynq.lock import Claim, guard
from ascon_hls.text import user_path


def load(bitstream: str, **options: Any) -> PynqDevice:
    board = _active_board()
    claim = Claim(board, None)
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
    with guard():
        try:
            return vars(pynq.Device).get("_active_device") or _probe()
        except (OSError, RuntimeError) as error:
            # PYNQ would take the empty list that a failed search leaves for the answer, from now on.
            if vars(pynq.Device).get("_devices") == []:
                del pynq.Device._devices
            raise SetupError(
                f"PYNQ finds no board ({error}). On one, run as root after `source /etc/profile.d/pynq_venv.sh`; "
                "elsewhere, make an ascon_hls.simulated_board.SimulatedBoard first"
            ) from error


def _probe() -> Any:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "No devices found|There is no current event loop")
        # PYNQ's board asks for the thread's event loop. A worker has none, nor has any thread after asyncio.run.
        try:
            asyncio.get_event_loop()
        except RuntimeError:
            asyncio.set_event_loop(asyncio.new_event_loop())
        return pynq.Device.active_device


def _current_overlay(path: Path, board: Any) -> Any:
    """An overlay with the metadata of its own .hwh file, whatever PYNQ has cached."""
    try:
        overlay = pynq.Overlay(str(path), download=False, device=board)
        if not build_files.has_stale_metadata(overlay):
            return overlay
    except RuntimeError:
        pass  # PYNQ 3.0.1 cannot read its cache once the last bitstream that it loaded is gone.
    build_files.forget_metadata(board)
    return pynq.Overlay(str(path), download=False, device=board)


def _read(bitstream: str, board: Any) -> Any:
    path = user_path(bitstream)
    handoff = path.with_suffix(".hwh") if path.name else path
    if path.is_file() and path.suffix != ".xsa":
        if path.suffix not in (".bit", ".bin"):
            raise SetupError(f"{path} is not a bitstream: name the .bit file")
        if not handoff.is_file():
            raise SetupError(f"{handoff} is missing: copy it to the board together with {path.name}")
    try:
        return _current_overlay(path, board)
    except (Error, OSError):
        raise
    except Exception as error:  # PYNQ's parsers have no common error type.
        raise SetupError(f"PYNQ cannot read {path} with {handoff.name}: {error}") from error
