"""Which combinations of parameters are legal, and why the others are not."""

from __future__ import annotations

from collections.abc import Iterable

from ascon_hls.spec.ethernet import MAX_FRAMES
from ascon_hls.spec.names import ConfigError
from ascon_hls.spec.parameters import KEY_SLOTS, MAX_ORDER, MAX_PACKETS, SPECS, Parameters
from ascon_hls.spec.variants import AEAD_VARIANTS, FULL_ROUNDS, NIST_VARIANTS, variant


def check(config: Parameters) -> None:
    """Raise a ConfigError with the reason, unless the kernel can be built like this."""
    _check_ranges(config)
    _check_front_end(config)
    _check_packet_engine(config)
    _check_peripheral(config)
    _check_one_datapath(config)
    _check_masking(config)


def _require(holds: bool, reason: str) -> None:
    if not holds:
        raise ConfigError(reason)


def _require_among(key: str, value: object, legal: Iterable[object], why: str = "") -> None:
    _require(value in legal, f"{key} must be one of {', '.join(map(str, legal))}, not {value}{why}")


def _require_algorithms(config: Parameters, covered: tuple[str, ...], feature: str) -> None:
    others = ", ".join(name for name in config.algorithms if name not in covered)
    _require(not others, f"{feature} covers {', '.join(covered)}, but not {others}")


def _check_ranges(config: Parameters) -> None:
    counts = sorted({FULL_ROUNDS, *(variant(name).rounds for name in config.algorithms)})
    unrolls = [n for n in range(1, FULL_ROUNDS + 1) if all(rounds % n == 0 for rounds in counts)]
    why = f": it has to divide every selected round count ({', '.join(map(str, counts))})"
    _require_among("unroll", config.unroll, unrolls, why)
    for name, spec in SPECS.items():
        if spec.values is not None:
            _require_among(name, getattr(config, name), spec.values)
    frames = f"from {MAX_FRAMES[0]} to {MAX_FRAMES[-1]}"
    _require(config.max_frame in MAX_FRAMES, f"max_frame must be {frames}, not {config.max_frame}")


def _check_front_end(config: Parameters) -> None:
    taken = config.front_end.parameters
    for name in config.differences(Parameters(front=config.front)):
        _require(name in taken, f"the front end {config.front} has no parameter {name}; it takes {', '.join(taken)}")


def _check_packet_engine(config: Parameters) -> None:
    if config.front != "packet":
        return
    _require_algorithms(config, NIST_VARIANTS, "the packet engine")
    _require(NIST_VARIANTS[0] in config.algorithms, f"the packet engine always has {NIST_VARIANTS[0]}")
    for name, legal in (("max_packet", MAX_PACKETS), ("key_slots", KEY_SLOTS)):
        value = getattr(config, name)
        _require(value in legal, f"{name} must be from {legal[0]} to {legal[-1]}, not {value}")
    # The tag, and the words that arrive before the input can be stopped.
    least = config.max_packet + 224
    _require(
        config.buffer_kib == 0 or 1024 * config.buffer_kib >= least,
        f"buffer_kib={config.buffer_kib} is too small: max_packet={config.max_packet} needs {least} bytes",
    )


def _check_peripheral(config: Parameters) -> None:
    if config.front != "mmio":
        return
    _require_algorithms(config, NIST_VARIANTS, "the front end mmio")
    _require(
        config.masking == "none"
        or (config.masking, config.order, config.datapath) in (("dom", 1, "implied"), ("ti", 1, "serial")),
        "the masked forms of the front end mmio are masking=dom at order 1, and masking=ti with datapath=serial",
    )


def _check_one_datapath(config: Parameters) -> None:
    _require(
        config.masking == "none" or config.unroll == 1,
        "a masked datapath cannot be unrolled: with no register between rounds, glitches join the shares",
    )
    keys = ("unroll", "partition", "interleave", "masking")
    changed = [key for key in keys if getattr(config, key) != SPECS[key].default]
    _require(
        len(changed) <= 1 or (len(changed) == 2 and config.masking == "dom"),
        f"{' and '.join(changed)} cannot be combined: each selects its own datapath "
        "(masking=dom with either partition or interleave is the exception)",
    )
    if config.interleave > 1:
        _require_algorithms(config, NIST_VARIANTS, "interleave")


def _check_masking(config: Parameters) -> None:
    for option in ("leveled", "guards", "gadget"):
        _require(config.masking == "dom" or not getattr(config, option), f"{option} needs masking=dom")
    if config.masking == "none":
        _require(config.order == 0, "order needs masking=dom or masking=ti")
        return
    _require_algorithms(config, AEAD_VARIANTS, "masking")
    _require_among("order", config.order, range(1, MAX_ORDER + 1))
    _require(config.masking != "ti" or config.order == 1, "masking=ti has three shares, which give order 1 only")
    if config.interleave > 1:
        _require(config.interleave == 2, "a masked core takes only interleave=2: DOM has two registers for messages")
        _require(
            not config.leveled and not config.guards,
            "interleave cannot be combined with leveled or guards: both messages take fresh masks in every round",
        )
    if config.guards:
        _require(
            config.order <= 2,
            "guards work at orders 1 and 2 only: no choice of guards for higher orders has been verified here",
        )
        _require(
            (config.partition == 1 and not config.leveled)
            or (config.partition, config.leveled, config.order, config.gadget) == (2, True, 1, False),
            "guards come from other columns of a uniformly shared state: "
            "with partition or leveled, only leveled1,guards has been verified",
        )
    if config.gadget:
        _require(config.leveled, "gadget needs leveled=true: its lanes serve the unmasked bulk")
        _require(
            1 < config.partition <= config.shares,
            f"gadget needs a partition from 2 up to the number of shares ({config.shares}), "
            "so that its lanes cover all 64 columns",
        )
