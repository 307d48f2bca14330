"""Made-up results, shaped like the default sweep's. No figure here was measured, and none may be quoted."""

import math

from ascon_hls.config import parse
from ascon_hls.explore.report import peers
from ascon_hls.explore.report.software import Library, Software
from ascon_hls.explore.sweep import results
from ascon_hls.explore.sweep.results import Environment, Load, Point, Results, Skipped
from ascon_hls.targets.records import SIZES, Implementation, Leakage, Task

from benchmarks.subjects.host import Codec, Host

# LUTs, clocks per block, and for some the LUT4s and MHz. Every target is met.
CORES = {
    "compact": (1280, 8, 1750, 190),
    "fast": (1950, 4, 2900, 130),
    "compact,unroll=4": (3150, 2),
    "nist": (1600, 8, 1900, 180),
    "nist,unroll=2": (2600, 4),
    "nist,unroll=4": (3400, 2),
    "all": (2350, 8),
    "all,unroll=2": (3350, 4),
    "compact,interleave=2": (2450, 8),
    "compact,interleave=4": (3900, 8),
    "line-rate": (6700, 8, 8300, 185),
    "nist,interleave=4": (4150, 8),
    **{f"compact,partition={n}": (luts, 16 * n + 1) for n, luts in {2: 1200, 4: 950, 8: 730, 16: 590, 32: 510}.items()},
    "tiny": (460, 1025),
    "masked1": (5000, 16),
    "masked1,interleave=2": (6200, 16),
    "masked2,interleave=2": (12800, 16),
    "masked2": (9700, 16),
    "masked1,order=3": (16000, 16),
    "masked1,guards": (4900, 16),
    "masked1,partition=2": (4700, 41),
    "masked1,partition=4": (3500, 73),
    "masked1,leveled": (6800, 8),
    "masked1,leveled,partition=2": (5900, 8),
    "masked1,leveled,partition=2,gadget": (6200, 8),
    "masked2,leveled,partition=2": (8700, 8),
    "masked2,leveled,partition=2,gadget": (9000, 8),
    "ti": (6100, 8),
}
SOFTWARE = Software(
    machine="a made-up processor",
    libraries=[
        Library(name="pyascon Ascon-128a", version="ascon 0", mbit_per_s={16: 0.4, 64: 1, 1536: 2, 65536: 2}),
        Library(name="AES-128-GCM", version="cryptography 0", mbit_per_s={16: 60, 64: 240, 1536: 5e3, 65536: 3e4}),
    ],
)
HOST = Host(
    software=SOFTWARE,
    sim_mbit_per_s=500,
    pyascon_mbit_per_s=2,
    python_peak_mb=40,
    cpp_peak_mb=12,
    codec=Codec(memcpy_mb_per_s=2e4, plain=0.3, wiped=0.2, interleaved=0.1, bare_copies=0.4),
)


def loads(operation, variant, per_block, block_bytes, slots):
    def load(size, size_bytes, messages, **more):
        one = per_block * (math.ceil(size_bytes / block_bytes) + 3.5)
        clocks = math.ceil(one * messages / min(slots, messages)) + 4
        payload = size_bytes * messages
        return Load(
            operation=operation,
            variant=variant,
            size=size,
            messages=messages,
            payload_bytes=payload,
            clocks=clocks,
            **more,
        )

    short = [load(size, size, messages) for size in SIZES for messages in (1, 256)]
    return [*short, load("long", 65536, 1, clocks_per_block=per_block), load("mix", 354, 1200)]


def point(name, luts=1000, per_block=8, lut4s=None, mhz=None, **task):
    config = parse(name)
    masked = config.shares > 1
    bare = luts * 4 // 5 if masked else None
    made = [
        Implementation(
            stage="synthesis",
            tool=peers.TOOL,
            part="UltraScale+",
            luts=luts,
            flip_flops=luts - 70,
            levels=5,
            luts_without_generator=bare,
        )
    ]
    if mhz:
        made.append(Implementation(stage="routed", tool="a made-up router", part="ECP5", luts=lut4s, mhz=mhz))
    counted = loads("aead", "Ascon-AEAD128", per_block, 16, config.interleave)
    if "Ascon-Hash256" in config.algorithms:
        counted += loads("hash", "Ascon-Hash256", per_block * 1.5, 8, config.interleave)
    return Point(
        task=Task(config=str(config), **task),
        status="ok",
        environment=Environment(kernel="synthetic", flow="synthetic", tools={"made-up": "0"}),
        known_answers=True,
        simulator="a made-up simulator",
        loads=counted,
        leakage=Leakage(passed=True, summary="a made-up verdict") if masked and config.order < 3 else None,
        implementations=made,
    )


def routed(name, luts, mhz, *, wns_ns=0.1, whs_ns=0.02, part="xck26-sfvc784-2LV-c", board=None, **figures):
    """A point of a Vivado back end."""
    found = point(name, backend="bitstream" if board else "vivado", rtl="vitis", part=part, board=board, mhz=mhz)
    stage = "overlay" if board else "out-of-context"
    common = {"tool": "a made-up Vivado", "part": part, "luts": luts, "mhz": mhz, "wns_ns": wns_ns, "whs_ns": whs_ns}
    found.implementations = [Implementation(stage=stage, **common | figures)]
    return found


def points():
    return [point(name, *figures) for name, figures in CORES.items()]


def save(folder, chosen=None):
    skipped = [Skipped(parameters="compact,unroll=3", reason="unroll must be one of 1, 2, 4, not 3")]
    results.write(folder / "results.json", Results(points=points() if chosen is None else chosen, skipped=skipped))
    return folder


def bench(build_id, **changes):
    """What `ascon-hls bench --json` would write on a board."""

    def run(size, batch):
        seconds = 2e-4 + size * batch * 4e-9
        figures = {
            "message_bytes": size,
            "batch": batch,
            "seconds": seconds,
            "mbit_per_s": 8e-6 * size * batch / seconds,
        }
        return {"variant": "Ascon-AEAD128", "operation": "encrypt", **figures}

    return {
        "format": "ascon-hls-bench",
        "version": 1,
        "simulated": False,
        "host": {"board": "a made-up board"},
        "build": {"config": "compact", "build_id": build_id},
        "clock_mhz": 250,
        "known_answers": {"passed": True},
        "throughput": [run(64, 1000), run(1536, 1000), run(65536, 1)],
        "latency": [run(size, 1) for size in SIZES],
        **changes,
    }
