"""Runs a netlist: the known answers from random power-up contents, then the energy of its messages."""

from __future__ import annotations

import json
import random
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ascon_hls.api import known_answers
from ascon_hls.api.jobs import Decrypt, Encrypt, Hash, Job, Mac
from ascon_hls.config import Config
from ascon_hls.errors import DeviceError, Error
from ascon_hls.spec import variants
from ascon_hls.targets.asic import simulation
from ascon_hls.targets.asic.circuit import Circuit
from ascon_hls.targets.asic.functions import STATE
from ascon_hls.targets.asic.library import Library
from ascon_hls.targets.asic.mapping import OUTPUT_LOAD, Mapped
from ascon_hls.toolchain import cache

MESSAGE_BYTES = 1536
POWER_UPS = 4


def per_change(circuit: Circuit, library: Library) -> NDArray[np.float64]:
    """By net, in fJ: CV²/2 for its pins and wire, and the cells' own energy at those pins."""
    loads, fanouts = np.zeros(circuit.nets), Counter[int]()
    sinks = [(nets[name], pin.capacitance) for cell, nets in circuit.instances for name, pin in cell.inputs.items()]
    for net, capacitance in (*sinks, *((net, OUTPUT_LOAD) for nets in circuit.outputs.values() for net in nets)):
        loads[net] += capacitance
        fanouts[net] += 1
    for net, fanout in fanouts.items():
        loads[net] += library.wire.at(fanout)
    energies = loads * library.volts**2 / 2
    for cell, nets in circuit.instances:
        for name, pin in (*cell.inputs.items(), *cell.outputs.items()):
            # A flip-flop's inverted output changes with its state, and is simulated only if something reads it.
            net = nets[STATE] if cell.clock and name in cell.outputs else nets[name]
            energies[net] += pin.energy(loads[nets[name]])
    return energies


def check_known_answers(circuit: Circuit, config: Config) -> None:
    for seed in range(POWER_UPS):
        try:
            with simulation.power_up(circuit, config.front, seed) as chip:
                wrong = [variant for variant, right in known_answers.check(chip.device).items() if not right]
        except Error as error:
            raise DeviceError(f"from random power-up contents, the gates do not work: {error}") from None
        if wrong:
            raise DeviceError(f"from random power-up contents, the gates give a wrong answer for {', '.join(wrong)}")


def _job(variant: variants.Variant, size: int, dice: random.Random) -> Job:
    key, message = dice.randbytes(variant.key_bytes), dice.randbytes(size)
    if variant.name in variants.AEAD_VARIANTS:
        return Encrypt(key, dice.randbytes(16), b"", message, variant.name)
    return Mac(key, message, variant.name) if key else Hash(message, variant.name)


def _measure(circuit: Circuit, library: Library, config: Config) -> dict[str, Any]:
    """Whole jobs, each with its own key: one for each slot of the core. An AEAD's figure is its worse direction."""
    name = next((name for name in config.algorithms if name in variants.AEAD_VARIANTS), config.algorithms[0])
    variant, dice = variants.variant(name), random.Random(0)
    size = variant.max_message or MESSAGE_BYTES
    jobs = [_job(variant, size, dice) for _ in range(config.interleave)]
    weights, runs = per_change(circuit, library), []
    with simulation.power_up(circuit, config.front, POWER_UPS) as (device, changes):

        def run(batch: list[Job]) -> list[Any]:
            changes[:], start = 0, device.cycles or 0
            results = device.run(batch)
            runs.append((float(weights @ changes), (device.cycles or 0) - start))
            return results

        device.run([_job(variant, 0, dice)])  # A masked core is seeded before its first job.
        sealed = [(job, text) for job, text in zip(jobs, run(jobs), strict=True) if isinstance(job, Encrypt)]
        opening: list[Job] = [Decrypt(job.key, job.nonce, b"", text, name) for job, text in sealed]
        if opening and run(opening) != [job.plaintext for job, _ in sealed]:
            raise DeviceError(f"the gates do not decrypt their own {name} ciphertext")
    femtojoules, clocks = max(runs)
    return {
        "pj_per_bit": float(f"{femtojoules / 1000 / (8 * size * len(jobs)):.3g}"),
        "variant": name,
        "message_bytes": size,
        "messages": len(jobs),
        "clocks": clocks,
        "known_answers": True,
        "power_ups": POWER_UPS,
    }


def simulate(mapped: Mapped, circuit: Circuit, library: Library, config: Config) -> dict[str, Any]:
    """The cached figures of a netlist. One that gives a wrong answer is an error."""

    def build(folder: Path) -> None:
        check_known_answers(circuit, config)
        (folder / "energy.json").write_text(json.dumps(_measure(circuit, library, config)))

    code = Path(__file__).parent, Path(known_answers.__file__).parent, simulation.driver_of(config.front).parent
    folder = cache.entry("energy", [mapped.json, *library.files, str(config), *code], build)
    return dict(json.loads((folder / "energy.json").read_text()))
