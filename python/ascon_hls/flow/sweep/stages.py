"""The steps of one point: known answers and clocks on its RTL, then its back end."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import ascon_hls
from ascon_hls import known_answers
from ascon_hls.config import AEAD_VARIANTS
from ascon_hls.errors import Error
from ascon_hls.flow import figures, leakage, measure, verilate
from ascon_hls.flow.sweep import vivado
from ascon_hls.flow.sweep.results import LONG, MIX, Implementation, Leakage, Load, Operation, Point, Size

YOSYS_PART = "UltraScale+"
ECP5_PART = "ECP5-85, speed 8"
BATCH_MESSAGES = 256
_BATCH_CLOCKS = 300_000  # A core that would need more gets fewer messages.


def run(point: Point, files: Path) -> Iterator[str]:
    """Fill in the point, and name each step before it starts. What a build leaves goes in `files`."""
    yield "known answers and clocks"
    if point.task.rtl == "vitis":
        device = ascon_hls.open("rtl", point.config, verilog=vivado.vitis_verilog(point))
    else:
        device = ascon_hls.open("rtl", point.config)
    with device:
        _simulate(point, device)
    yield from _open_flow(point) if point.task.backend == "open" else vivado.run(point, files)


def _simulate(point: Point, device: ascon_hls.Device) -> None:
    # This also seeds a masked core, so that no count below includes the seeding.
    wrong = [variant for variant, right in known_answers.check(device).items() if not right]
    point.known_answers = not wrong
    if wrong:
        raise Error(f"the RTL gives a wrong known answer for {', '.join(wrong)}")
    point.simulator = verilate.verilator_version()
    streaming = [name for name in device.config.algorithms if name != "Ascon-PrfShort"]
    ciphers = [name for name in streaming if name in AEAD_VARIANTS]
    hashes = [name for name in streaming if name not in AEAD_VARIANTS]
    sizes = point.task.message_bytes
    point.loads = [
        *(_loads(device, "aead", ciphers[0], sizes) if ciphers else ()),
        *(_loads(device, "hash", hashes[0], sizes) if hashes else ()),
    ]


def _loads(device: ascon_hls.Device, operation: Operation, variant: str, sizes: Sequence[int]) -> Iterator[Load]:
    def load(size: Size, messages: int, payload: int, clocks: int, per_block: float | None = None) -> Load:
        counts = {"messages": messages, "payload_bytes": payload, "clocks": clocks, "clocks_per_block": per_block}
        return Load.model_validate({"operation": operation, "variant": variant, "size": size, **counts})

    slots = device.config.interleave
    for size in sizes:
        alone = measure.count(device, variant, [size])
        yield load(size, 1, size, alone)
        messages = max(2 * slots, min(BATCH_MESSAGES, _BATCH_CLOCKS * slots // alone))
        yield load(size, messages, messages * size, measure.count(device, variant, [size] * messages))
    long = measure.single_messages(device, variant)
    yield load(LONG, 1, long["long_bytes"], long["long_clocks"], long["clocks_per_block"])
    mix = measure.batches(device, variant, long["long_clocks"] / long["long_bytes"] / slots)["imix"]
    yield load(MIX, mix["packets"], mix["bytes"], mix["clocks"])


def _open_flow(point: Point) -> Iterator[str]:
    config, limit = point.config, point.task.time_limit
    yield "synthesis"
    area = figures.area(config, timeout=limit)
    mapped = Implementation(
        stage="synthesis",
        # Skipping one step of ABC does not make another tool, so the figures stay comparable.
        tool=area.tool.partition(",")[0],
        note=area.tool.partition(",")[2].strip() or None,
        part=YOSYS_PART,
        luts=area.luts,
        flip_flops=area.flip_flops,
        levels=area.levels,
    )
    point.implementations.append(mapped)
    if config.shares > 1:
        yield "synthesis without the generator"
        mapped.luts_without_generator = figures.area(config, generator=False, timeout=limit).luts
    if point.task.route:
        yield "routing"
        routed = figures.routed(config, timeout=limit)
        point.implementations.append(
            Implementation(stage="routed", tool=routed.tool, part=ECP5_PART, luts=routed.lut4s, mhz=routed.mhz)
        )
    if point.task.leakage:
        yield "leakage check"
        verdict = leakage.check(config, effort=point.task.leakage)
        method = f"{verdict.method}, {point.task.leakage} effort"
        point.leakage = Leakage(passed=verdict.passed, summary=verdict.summary, method=method)
