"""The engine "pynq": the overlay on a Zynq UltraScale+ board. This module itself needs no PYNQ."""
