"""The command choose."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import click

from ascon_hls.cli import options
from ascon_hls.cli.sweep import MESSAGE_SIZE
from ascon_hls.config import MAX_ORDER
from ascon_hls.explore.choose import answer, candidates
from ascon_hls.explore.choose.wishes import ASSUMED_MHZ, WEAKER_MASKING, Wishes
from ascon_hls.spec.fronts import FRONTS
from ascon_hls.spec.parameters import SPECS
from ascon_hls.targets import TARGETS

_BUDGET = options.Count(1, 10**9)


def _above_zero(unit: str) -> options.Amount:
    return options.Amount(unit, 0, 1e12, min_open=True)


@options.command("choose")
@click.argument("results", nargs=-1, type=options.PATH, metavar="[DIR]...")
@click.option("--min-mbit", type=_above_zero("Mbit/s"), metavar="N", help="The least payload rate, in Mbit/s.")
@click.option("--min-packets", type=_above_zero("packets/s"), metavar="N", help="The least packets a second.")
@click.option(
    "--mhz",
    type=options.Amount("MHz", 0.001, 10_000),
    metavar="F",
    help=f"Your clock.  [default: the routed one, or else {ASSUMED_MHZ}]",
)
@click.option("--message-bytes", type=MESSAGE_SIZE, default="1536", help="A number of bytes, long or mix.")
@click.option("--single", is_flag=True, help="One message at a time, not batches.")
@click.option("--max-luts", type=_BUDGET, metavar="N", help="The budget of LUTs.")
@click.option("--max-flip-flops", type=_BUDGET, metavar="N", help="The budget of flip-flops.")
@click.option("--max-brams", type=options.Amount("blocks", 0, 1e6), metavar="N", help="The budget of block RAMs.")
@click.option("--max-kge", type=_above_zero("kGE"), metavar="N", help="The budget in standard cells.")
@click.option(
    "--algorithms",
    type=options.Parsed("names", SPECS["algorithms"].read),
    default="AEAD128",
    help="Variants joined by +, or nist, aead or all. The rate is the first AEAD's.",
)
@click.option("--order", type=options.Count(0, MAX_ORDER), default=0, metavar="D", help="The least masking order.")
@click.option(
    "--allow", multiple=True, type=options.choice(*WEAKER_MASKING), help="A weaker masking that may count as well."
)
@click.option("--front", type=options.choice(*FRONTS), help="The front end.  [default: any but the coprocessor]")
@click.option("--target", type=options.choice(*TARGETS), help="Whose figures to rank.  [default: the first with any]")
@click.option("--part", help="The same for a part, if a sweep has several.")
@click.option("--json", "as_json", is_flag=True, help='Print JSON, in which "config" is the answer.')
def _choose(results: tuple[Path, ...], target: str | None, part: str | None, as_json: bool, **given: Any) -> int:
    """Name the smallest core that does what you need.

    It answers from the published results, or from the sweeps in DIR. If nothing fits, it says which wish to relax and
    exits with 1.
    """
    options.at_most_one(max_luts=given["max_luts"], max_kge=given["max_kge"])
    wishes = Wishes(**given)
    if wishes.single and wishes.message_bytes == "mix":
        raise click.UsageError("the mix of packet sizes is a batch, so it does not go with --single")
    found = answer.choose(candidates.swept(results) if results else candidates.published(), wishes, target, part)
    print(json.dumps(found.as_json(), indent=2) if as_json else found.describe())
    return 0 if found.fitting else 1
