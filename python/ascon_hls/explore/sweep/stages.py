"""The steps of one point: known answers and clocks on its RTL, then each of its targets."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import ascon_hls
from ascon_hls import targets
from ascon_hls.api import known_answers
from ascon_hls.config import AEAD_VARIANTS
from ascon_hls.errors import Error
from ascon_hls.explore import leaks, measure
from ascon_hls.explore.sweep import environment
from ascon_hls.explore.sweep.results import LONG, MIX, Load, Operation, Point, Size
from ascon_hls.rtl import verilate
from ascon_hls.spec.variants import variant as facts_of
from ascon_hls.targets.interface import Request
from ascon_hls.targets.records import Leakage, OwnCore

BATCH_MESSAGES = 256
_STATED_BLOCKS = 6000
_BATCH_CLOCKS = 300_000  # A core that would need more gets fewer messages.


def run(point: Point, files: Path) -> Iterator[str]:
    """Fill in the point, and name each step before it starts. What a build leaves goes in `files`."""
    task = point.task
    request = Request(task, files, point.environment.model_dump_json() if point.environment else "")
    yield "known answers and clocks"
    design = targets.load(task.targets[0]).design(request)
    point.logic = environment.logic_digest(design.files)
    if task.core:
        point.loads = list(_stated(task.core))
    elif point.config.front_end.meter:
        with measure.meter(point.config.front).open(point.config, design.folder) as device:
            _simulate(point, device)
    for name in task.targets:
        yield f"the target {name}"
        for found in targets.load(name).measure(design, request):
            if isinstance(found, Leakage):
                point.leakage = found
            else:
                point.implementations.append(found)
                yield f"done: {found.tool}"
    if task.leakage:
        yield "leakage check"
        point.checker = environment.checker_digest()
        netlists = dict.fromkeys(targets.load(name).gates(design, request) for name in task.targets)
        point.leakage = leaks.check_all(point.config, [*netlists], task.leakage)


def _stated(core: OwnCore) -> Iterator[Load]:
    """The user's clocks per block as a long message, with nothing for its start and its end."""
    if per_block := core.clocks_per_block:
        counts = {"payload_bytes": _STATED_BLOCKS * core.block_bytes, "clocks": math.ceil(_STATED_BLOCKS * per_block)}
        yield Load(operation="aead", variant="as stated", size=LONG, messages=1, clocks_per_block=per_block, **counts)


def _simulate(point: Point, device: ascon_hls.Device) -> None:
    # This also seeds a masked core, so that no count below includes the seeding.
    wrong = [variant for variant, right in known_answers.check(device).items() if not right]
    point.known_answers = not wrong
    if wrong:
        raise Error(f"the RTL gives a wrong known answer for {', '.join(wrong)}")
    point.simulator = verilate.verilator_version()
    streaming = [name for name in device.config.algorithms if not facts_of(name).max_message]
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
    for size in (size for size in sizes if measure.fits(device, variant, size)):
        alone = measure.count(device, variant, [size])
        yield load(size, 1, size, alone)
        messages = max(2 * slots, min(BATCH_MESSAGES, _BATCH_CLOCKS * slots // alone))
        yield load(size, messages, messages * size, measure.count(device, variant, [size] * messages))
    long = measure.single_messages(device, variant)
    if "long_bytes" in long:
        yield load(LONG, 1, long["long_bytes"], long["long_clocks"], long["clocks_per_block"])
    if mix := measure.batches(device, variant, measure.pace(device, long), only="imix").get("imix"):
        yield load(MIX, mix["packets"], mix["bytes"], mix["clocks"])
