"""A simulated Zynq UltraScale+ board, on which the real `pynq` package and the overlay's driver run unchanged."""

from ascon_hls.simulated_board.board import SimulatedBoard
from ascon_hls.simulated_board.hardware import Activity
from ascon_hls.simulated_board.logic import FAULTS

__all__ = ["FAULTS", "Activity", "SimulatedBoard"]
