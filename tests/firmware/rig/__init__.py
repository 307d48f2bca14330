"""Builds the C library of host/firmware/ for each processor, and runs it there. Tests and benchmarks share this."""

from __future__ import annotations

import functools

from firmware.rig.atmega import Atmega
from firmware.rig.cortex_m3 import CortexM3
from firmware.rig.cv32e40x import Cv32e40x
from firmware.rig.machine import Machine
from firmware.rig.native import Native

#: As build/processors.json names them.
BACKENDS = ("avr", "cortex-m3", "rv32", "cvxif-bru", "cvxif", "mmio")

Simulated = Atmega | CortexM3 | Cv32e40x


@functools.cache
def machine_for(backend: str) -> Machine:
    """One of BACKENDS, or `native` for the portable back end on this computer."""
    return Native("portable") if backend == "native" else simulated(backend)


def simulated(backend: str) -> Simulated:
    return Atmega(backend) if backend == "avr" else CortexM3(backend) if backend == "cortex-m3" else Cv32e40x(backend)
