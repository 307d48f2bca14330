"""Runs each algorithm on each simulated processor, and counts what it takes."""

from __future__ import annotations

import random
from collections.abc import Iterator

from ascon_hls import Decrypt, Encrypt, Hash
from ascon_hls import open as open_device
from ascon_hls.errors import Error
from ascon_hls.spec.firmware import c_name
from ascon_hls.spec.variants import key_size, variant
from ascon_hls.targets import ultrascale
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from firmware.rig import BACKENDS, Simulated, jobs, peers, simulated
from firmware.rig.cv32e40x import MASKS, UNITS, with_peripheral
from firmware.rig.script import Call, Script

from benchmarks.subjects.processors.rows import (
    AEAD,
    COPROCESSORS,
    HASH,
    LOADED_JOB,
    MASKED,
    SIZES,
    STUDY_JOB,
    Row,
    units_of,
)

_V12 = {"avr": ("Ascon-128a", "Ascon-128", "Ascon-80pq"), "mmio": ()}


def _counts(backend: str, calls: list[Call]) -> dict[str, int | None]:
    """What the back end's simulator counts, for a call and any decryption after it."""
    return {"cycles": None} | {
        prefix + unit: getattr(call, unit)
        for prefix, call in zip(("", "decrypt_"), calls, strict=False)
        for unit in units_of(backend)
    }


def _calls(
    machine: Simulated, cases: list[tuple[jobs.Job, bytes]], peer: str = "", loads_key: bool = False
) -> list[Call]:
    """No figure counts unless its result is right."""
    script = Script(machine)
    script.probe_first()
    if machine.program is MASKS:
        jobs.whole(script, cases[0][0])  # The first job also seeds the peripheral.
    outcomes = [jobs.whole(script, job, in_place=bool(peer), name=peer, loads_key=loads_key) for job, _ in cases]
    script.run()
    if [outcome.result() for outcome in outcomes] != [right for _, right in cases]:
        raise Error(f"{peer or cases[0][0].variant} gave a wrong result on the back end {machine.backend}")
    return [outcome.calls[0] for outcome in outcomes]


def _area(backend: str, name: str) -> ultrascale.Area | None:
    if backend == "mmio":
        return ultrascale.area(backend if name == AEAD else UNITS["peripheral"])
    return ultrascale.area(backend) if backend in (*COPROCESSORS, MASKED) else None


def _ours(backend: str, name: str, associated: int = 0, loads_key: bool = False) -> Iterator[Row]:
    machine = with_peripheral(backend, MASKS) if backend == MASKED else simulated(backend)
    facts, data = variant(name), random.Random(0).randbytes
    inputs = data(key_size(name)), data(16), data(associated)
    prefix = c_name(facts)
    size = machine.footprint([f"{prefix}_encrypt", f"{prefix}_decrypt"] if facts.key_bytes else [prefix])
    area = _area(backend, name)
    with open_device("sim", "all") as reference:
        for message in map(data, SIZES):
            cases: list[tuple[jobs.Job, bytes]]
            if facts.key_bytes:
                cases = [(Encrypt(*inputs, message, name), sealed := reference.encrypt(*inputs, message, name))]
                cases += [(Decrypt(*inputs, sealed), message)] * (name == AEAD)
            else:
                cases = [(Hash(message, name), reference.hash(message, name))]
            calls = _calls(machine, cases, loads_key=loads_key)
            yield Row(
                backend=backend,
                algorithm=STUDY_JOB if associated else LOADED_JOB if loads_key else name,
                bytes=len(message),
                **_counts(backend, calls),
                flash_bytes=size.flash,
                ram_bytes=size.static_ram + max(call.stack for call in calls),
                luts=area.luts if area else None,
                tools="; ".join([machine.versions(), *([area.tool] if area else [])]),
            )


def _aes(backend: str, kind: str) -> Iterator[Row]:
    machine, data = peers.machine_with_aes(backend, kind), random.Random(0).randbytes
    key, nonce, size = data(16), data(16), machine.footprint(["aes_gcm_encrypt"])
    for message in map(data, SIZES):
        sealed = AESGCM(key).encrypt(nonce[:12], message, None)
        [call] = _calls(machine, [(Encrypt(key, nonce, b"", message), sealed)], "aes_gcm")
        yield Row(
            backend=backend,
            algorithm=f"AES-128-GCM, {kind}",
            bytes=len(message),
            **_counts(backend, [call]),
            flash_bytes=size.flash,
            ram_bytes=size.static_ram + call.stack,
            tools=f"{machine.versions()}; BearSSL {peers.bearssl()[0]}",
        )


def measure() -> list[Row]:
    rows: list[Row] = []
    for backend in BACKENDS:
        for name in (AEAD, HASH, *_V12.get(backend, ("Ascon-128a",))):
            rows += _ours(backend, name)
        if backend == "avr":
            rows += _ours(backend, "Ascon-128a", associated=16)
        if backend in ("rv32", "avr"):
            rows += (row for kind in peers.KINDS for row in _aes(backend, kind))
    rows += (*_ours(MASKED, AEAD), *_ours(MASKED, AEAD, loads_key=True))
    return rows
