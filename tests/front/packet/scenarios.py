"""The cocotb tests. The bench checks every beat and result, so a scenario asserts only what it set out to provoke."""

import itertools
import os
import random
from dataclasses import replace

import cocotb
from front.packet.bench import CONFIG, Bench
from front.packet.records import CXOF, FULL, HASH, RESERVED_BITS, XOF, Packet, Verdict

THOROUGH = bool(os.environ.get("PACKET_THOROUGH"))
MOST = CONFIG.max_packet
SLOTS = sorted({0, CONFIG.key_slots // 2, CONFIG.key_slots - 1})
OK = Verdict.OK


async def keyed(dut, **options):
    bench = await Bench.start(dut, **options)
    await bench.load_keys(SLOTS)
    return bench


def flipped(data, bit):
    return (int.from_bytes(data, "little") ^ 1 << bit % (8 * len(data))).to_bytes(len(data), "little")


def forged(packet, bit):
    return replace(packet, data=flipped(packet.data, bit))


async def among_good_packets(bench, cases):
    """Each (packet, verdict) must get that verdict, with a good packet before and after it."""
    good = itertools.cycle((bench.sealed(3, 14), bench.plain(0, 5)))
    packets = [each for packet, _ in cases for each in (next(good), packet)]
    assert await bench.verdicts(*packets, next(good)) == [v for _, verdict in cases for v in (OK, verdict)] + [OK]


@cocotb.test()
async def every_length(dut):
    """Headers and payloads of up to three beats. All pairs if thorough, and otherwise each length in each direction."""
    bench = await keyed(dut)
    lengths = range(min(49, MOST // 2) + 1)
    packets = []
    for make in (bench.plain, bench.sealed):
        shuffled = bench.random.sample(lengths, len(lengths))
        pairs = itertools.product(lengths, lengths) if THOROUGH else [(0, 0), *zip(lengths, shuffled, strict=True)]
        packets += [make(header, payload, slot=bench.random.choice(SLOTS)) for header, payload in pairs]
    bench.random.shuffle(packets)
    assert await bench.verdicts(*packets) == [OK] * len(packets)


@cocotb.test()
async def short_tags(dut):
    bench = await keyed(dut)
    cases = []
    for cut in range(13):
        shape = bench.random.randrange(8), bench.random.randrange(24)
        sealed = bench.sealed(*shape, tag_cut=cut)
        cases += [(bench.plain(*shape, tag_cut=cut), OK), (sealed, OK), (forged(sealed, -1), Verdict.BAD_TAG)]
    cases += [(bench.plain(0, 20, tag_cut=cut, decrypt=cut == 14), Verdict.MALFORMED) for cut in (13, 14, 15)]
    assert await bench.verdicts(*(packet for packet, _ in cases)) == [verdict for _, verdict in cases]


@cocotb.test()
async def forgeries(dut):
    """A change to any byte of the tag, or to the header, the ciphertext, the nonce or where the header ends."""
    bench = await keyed(dut)
    packet = bench.sealed(5, 18)
    bits = [0, 39, 40, 183, *(-8 * byte - 1 - byte % 8 for byte in range(16))]
    changed = [forged(packet, bit) for bit in (range(8 * len(packet.data)) if THOROUGH else bits)]
    assert await bench.verdicts(*changed) == [Verdict.BAD_TAG] * len(changed)
    others = [replace(packet, nonce=flipped(packet.nonce, bit)) for bit in (0, 127)]
    others += [replace(packet, header_bytes=4), replace(packet, data=packet.data[:-1])]
    others += [replace(packet, slot=slot) for slot in SLOTS[1:]]
    await among_good_packets(bench, [(other, Verdict.BAD_TAG) for other in others])


@cocotb.test()
async def runts_and_gaps(dut):
    bench = await keyed(dut)
    short, malformed = Verdict.TOO_SHORT, Verdict.MALFORMED
    sealed, plain = bench.sealed(16, 0), bench.plain(0, 32)
    cases = [
        (Packet(b"", decrypt=True), short),
        (Packet(bytes(15), decrypt=True), short),
        (Packet(bytes(3), decrypt=True, tag_cut=12), short),
        (replace(sealed, data=sealed.data[:-1]), short),
        (replace(plain, header_bytes=33), short),
        (replace(plain, header_bytes=0x8000), short),
        (replace(plain, header_bytes=0xFFFF), short),
        (replace(plain, keeps=(0x7FFF, FULL)), malformed),
        (replace(plain, keeps=(0, FULL)), malformed),
        (replace(plain, keeps=(FULL, 0xFFFE)), malformed),
        (replace(sealed, keeps=(0xFEFF, FULL)), malformed),
        (replace(plain, keeps=(FULL, FULL, 0)), OK),
        (replace(sealed, keeps=(FULL, FULL, 0)), OK),
    ]
    absent = [code for code in range(16) if code not in bench.contract.variants]
    cases += [(Packet(b"", variant=code), Verdict.UNSUPPORTED) for code in (absent[0], 4, 8, 15)]
    await among_good_packets(bench, cases)


@cocotb.test()
async def longest_packets(dut):
    bench = await keyed(dut, stalls=0.1)
    too_long = Verdict.TOO_LONG
    cases = [
        (bench.plain(7, MOST - 7), OK),
        (bench.plain(7, MOST - 6), too_long),
        (bench.sealed(MOST - 1, 1), OK),
        (bench.sealed(0, MOST + 1), too_long),
        (bench.plain(0, 16 * len(dut.inbox) + 20), too_long),
    ]
    if THOROUGH:
        # The engine's count of bytes wraps round in the first of these.
        cases += [(bench.plain(0, 2**16 + 20), too_long), (bench.plain(0, 2**16 - 1, sized=True), too_long)]
        cases += [(bench.sealed(MOST, 0, tag_cut=12), OK), (bench.sealed(MOST, 1, tag_cut=12), too_long)]
    await among_good_packets(bench, cases)


@cocotb.test()
async def sized_packets(dut):
    """Failures come out as zeros of the size that a success has."""
    bench = await keyed(dut)
    cases = [(make(3, size), OK) for make in (bench.plain, bench.sealed) for size in (12, 13, 14)]
    cases += [
        (replace(bench.plain(0, 0), keeps=(FULL,)), OK),
        (replace(bench.sealed(0, 0), last=True), OK),
        (replace(bench.sealed(2, 17), keeps=(FULL,) * 3), OK),
        (replace(bench.plain(2, 17), keeps=(FULL, 3)), Verdict.MALFORMED),
        (replace(forged(bench.sealed(9, 23), 100), last=True), Verdict.BAD_TAG),
        (bench.plain(0, 7, decrypt=True), Verdict.TOO_SHORT),
        (bench.plain(0, 17, slot=SLOTS[-1], variant=15, tag_cut=1), Verdict.UNSUPPORTED),
        (bench.plain(0, MOST + 40), Verdict.TOO_LONG),
    ]
    await among_good_packets(bench, [(replace(packet, sized=True), verdict) for packet, verdict in cases])


@cocotb.test()
async def key_table(dut):
    bench = await Bench.start(dut)
    slots = range(CONFIG.key_slots)
    assert await bench.verdicts(bench.plain(0, 1)) == [Verdict.NO_KEY]
    await bench.load_keys(slots)
    absent = [slot for slot in (CONFIG.key_slots, 128 + SLOTS[-1], 255) if CONFIG.key_slots <= slot < 256]
    await bench.load_keys(absent)
    verdicts = await bench.verdicts(*(bench.sealed(0, 1, slot=slot) for slot in (*slots, *absent)))
    assert verdicts == [OK] * len(slots) + [Verdict.NO_KEY] * len(absent)

    # A key write goes before a descriptor that waits with it.
    bench.stalls |= {"s_key": 0, "s_descriptor": 0}
    await bench.clocks(2)
    bench.write_key(0)
    assert await bench.verdicts(bench.sealed(1, 1)) == [OK]
    bench.write_key(0, bench.keys[0], store=False)
    assert await bench.verdicts(bench.sealed(1, 1), bench.plain(1, 1)) == [Verdict.NO_KEY] * 2


@cocotb.test()
async def key_rewritten_in_flight(dut):
    """The write comes ever later after the descriptor is taken: before the packet's bytes, or while it is worked on."""
    bench = await keyed(dut, stalls=0)
    for delay in range(0, 40, 1 if THOROUGH else 7):
        bench.stalls["s_axis"] = 0.8 * (delay % 2)
        bench.send(bench.sealed(2, 20, last=True))
        while bench.packets:
            await bench.clocks(1)
        await bench.clocks(delay)
        bench.write_key(0, store=False)
        bench.write_key(0)
        assert [result.verdict for result in await bench.settle()] == [OK]


@cocotb.test()
async def reserved_bits(dut):
    bench = await keyed(dut)
    bits = RESERVED_BITS if THOROUGH else RESERVED_BITS[::4]
    packets = [bench.plain(0, 1, reserved=1 << bit, sized=bit % 3 == 0) for bit in bits]
    assert await bench.verdicts(*packets, bench.plain(0, 1)) == [Verdict.MALFORMED] * len(bits) + [OK]


@cocotb.test()
async def a_key_with_no_other_bit_only_decrypts(dut):
    bench = await keyed(dut)
    bench.write_key(0, given_nonces=False)
    await bench.settle()
    packets = Packet(b"all fields zero"), bench.sealed(3, 20), bench.plain(3, 20, sized=True)
    assert await bench.verdicts(*packets) == [Verdict.NOT_ALLOWED, OK, Verdict.NOT_ALLOWED]


async def counts(bench, *packets):
    await bench.settle()
    return [(result.verdict, int.from_bytes(result.nonce[:8], "little")) for result in await bench.run(*packets)]


@cocotb.test()
async def counting_slots(dut):
    bench = await Bench.start(dut)
    plain = bench.plain(1, 2, nonce=b"\x07" + bytes(7) + b"a sender")
    bench.write_key(0, counts=True, counter=2**32 - 1)
    runt, malformed = replace(plain, header_bytes=4), replace(plain, tag_cut=13)
    assert await counts(bench, plain, bench.sealed(1, 2, nonce=plain.nonce), plain, runt, malformed, plain) == [
        (OK, 2**32 - 1),
        (OK, 7),
        (OK, 2**32),
        (Verdict.TOO_SHORT, 2**32 + 1),
        (Verdict.MALFORMED, 7),
        (OK, 2**32 + 2),
    ]
    bench.write_key(0, counts=True, given_nonces=True, counter=2**64 - 2)
    spent = (Verdict.NONCE_SPENT, 7)
    sealed = bench.sealed(1, 2, nonce=plain.nonce)
    assert await counts(bench, plain, plain, plain, sealed, replace(plain, sized=True)) == [
        (OK, 2**64 - 2),
        (OK, 2**64 - 1),
        spent,
        (OK, 7),
        spent,
    ]
    await bench.reset()
    bench.write_key(0, counts=True, counter=5)
    assert await counts(bench, plain) == [spent]
    bench.write_key(0)
    assert await counts(bench, plain) == [(OK, 7)]


@cocotb.test()
async def no_write_or_reset_rewinds_the_counter(dut):
    bench = await Bench.start(dut)
    plain, key = bench.plain(0, 1), bench.write_key(0, counts=True, counter=100)
    assert await counts(bench, plain) == [(OK, 100)]
    bench.write_key(0, key, counts=True, counter=100)
    assert await counts(bench, plain) == [(OK, 101)]
    bench.write_key(0, store=False)
    bench.write_key(SLOTS[-1], key, counts=True)
    assert await counts(bench, replace(plain, slot=SLOTS[-1])) == [(OK, 102)]
    await bench.reset()
    # Only a counting key that is stored raises it.
    bench.write_key(0, counter=2**64 - 1)
    bench.write_key(0, counts=True, counter=2**64 - 1, store=False)
    if CONFIG.key_slots < 256:
        bench.write_key(255, counts=True, counter=2**64 - 1)
    bench.write_key(0, key, counts=True)
    assert await counts(bench, plain) == [(OK, 103)]


@cocotb.test()
async def full_buffers(dut):
    """With one output stopped, the queue fills with short packets and the buffers with long ones. Nothing is lost."""
    bench = await keyed(dut, stalls=0)
    size = min(MOST, 16 * len(dut.inbox) // 4)
    for port, packets in (
        ("m_result", [bench.plain(0, 1) for _ in range(len(dut.tasks) + 4)]),
        ("m_axis", [bench.plain(1, size - 1) for _ in range(16 * len(dut.inbox) // size + 1)]),
    ):
        bench.stalls[port] = 1
        await bench.clocks(2)
        bench.send(*packets[:-1], replace(packets[-1], last=True))
        await bench.clocks(8)
        while bench.quiet < 100 + max(len(packet.data) for packet in packets) // 2:
            await bench.clocks(8)
        assert not bench.ports["s_axis"].idle(), "the engine never filled up"
        # The other output has gone on.
        assert bench.beats_reported < 0 if port == "m_result" else bench.beats_reported > 0
        bench.stalls[port] = 0.1
        assert [result.verdict for result in await bench.settle()] == [OK] * len(packets)


@cocotb.test()
async def random_traffic(dut):
    """All kinds of packet at once, while keys change and the stalls come and go."""
    bench = await keyed(dut)
    pick = bench.random
    for _ in range(40 if THOROUGH else 3):
        bench.stalls = {port: pick.choice((0, 0, 0.3, 0.8)) for port in bench.stalls}
        for _ in range(16):
            shape = pick.choice((0, 14, 16, pick.randrange(40))), pick.choice((0, 64, pick.randrange(200)))
            fields = {"slot": pick.choice(SLOTS), "sized": pick.random() < 0.3, "last": pick.random() < 0.3}
            packet = pick.choice((bench.plain, bench.sealed))(*shape, tag_cut=pick.choice((0, 0, 5, 12)), **fields)
            if pick.random() < 0.3:
                variant = pick.choice((HASH, XOF, CXOF))
                fields |= {"variant": variant, "digest_bytes": pick.randrange(70)}
                packet = bench.plain(shape[0] * (variant == CXOF), shape[1] // 4, **fields)
            bench.send(forged(packet, pick.getrandbits(16)) if packet.data and pick.random() < 0.2 else packet)
        for _ in range(3):
            await bench.clocks(pick.randrange(60))
            rights = {"store": pick.random() < 0.8, "counts": pick.random() < 0.5, "given_nonces": pick.random() < 0.7}
            bench.write_key(pick.choice(SLOTS), counter=pick.getrandbits(pick.choice((4, 64))), **rights)
        await bench.settle()


@cocotb.test(skip=len(CONFIG.algorithms) < 4)
async def hashes(dut):
    bench = await Bench.start(dut)
    packets = [bench.plain(0, size, variant=HASH, digest_bytes=size) for size in (0, 7, 8, 17, 32)]
    packets += [bench.plain(0, 3, variant=XOF, digest_bytes=size, slot=255) for size in (1, 8, 15, 16, 17, 32)]
    packets += [bench.plain(size, 9, variant=CXOF, digest_bytes=20) for size in (0, 1, 8, 21)]
    packets += [bench.plain(0, 0, variant=XOF, digest_bytes=MOST if THOROUGH else 100)]
    packets += [bench.plain(min(256, MOST), 0, variant=CXOF, digest_bytes=9, sized=True)]
    assert await bench.verdicts(*packets) == [OK] * len(packets)

    await bench.load_keys([0])
    malformed = [
        bench.plain(0, 20, variant=HASH, decrypt=True),
        bench.plain(0, 1, variant=HASH, tag_cut=1, sized=True),
        bench.plain(1, 1, variant=XOF, digest_bytes=8),
        bench.plain(0, 1, variant=XOF, sized=True),
        bench.plain(257, 0, variant=CXOF, digest_bytes=8),
    ]
    cases = [(packet, Verdict.MALFORMED) for packet in malformed] + [
        (bench.plain(0, 1, variant=XOF, digest_bytes=MOST + 1, sized=True), Verdict.TOO_LONG),
        (bench.plain(0, MOST + 1, variant=HASH), Verdict.TOO_LONG),
        (Packet(b"abc", variant=CXOF, header_bytes=4, digest_bytes=8), Verdict.TOO_SHORT),
    ]
    await among_good_packets(bench, cases)


@cocotb.test()
async def reset_at_any_clock(dut):
    """Each round is cut short a clock later than the last, and begins by showing that the last one left nothing."""
    bench = await keyed(dut)
    for cut in itertools.count(0, 1 if THOROUGH else 23):
        bench.send(bench.sealed(3, 40), forged(bench.sealed(0, 17), 5), bench.plain(2, 3, last=True))
        bench.write_key(SLOTS[-1] or 255)
        await bench.clocks(cut)
        finished = not (bench.packets or bench.answers or bench.beats)
        await bench.reset()
        assert await bench.verdicts(bench.plain(0, 0), bench.plain(0, 0, slot=SLOTS[-1])) == [Verdict.NO_KEY] * 2
        assert not any(now.s_descriptor_TREADY or now.s_axis_TREADY for now in bench.trace[: bench.clearing])
        if finished:
            break
        await bench.load_keys([0])


@cocotb.test()
async def keys_leave_no_copy(dut):
    """After an erasure, and after a reset in mid-packet, no RAM or register holds the key."""
    bench = await Bench.start(dut)
    key = bench.write_key(0)
    await bench.settle()
    await bench.run(bench.plain(3, 20), forged(bench.sealed(0, 1), 0), Packet(b"", decrypt=True))
    assert {"keys"} <= bench.holders_of(key)
    bench.write_key(0, key, store=False)
    await bench.settle()
    await bench.clocks(32)
    assert not bench.holders_of(key)

    for cut in range(12, 80, 1 if THOROUGH else 40):
        key = bench.write_key(SLOTS[-1])
        await bench.settle()
        bench.send(*(bench.plain(3, 20, slot=SLOTS[-1]) for _ in range(12)))
        await bench.clocks(cut)
        assert {"keys", "job_keys"} <= bench.holders_of(key)
        await bench.reset()
        await bench.clocks(bench.clearing + 1)
        assert not bench.holders_of(key)


async def wires_of(bench, secret_seed, traffic):
    """Every output wire in every clock. The stalls and the nonces are the same each time, and the secrets are not."""
    bench.random = random.Random(secret_seed)
    await bench.reset()
    bench.write_key(0)
    packets = [Packet(b"", variant=15), *traffic()]
    bench.random = random.Random(0)
    await bench.run(*packets)
    # Until the first result, TDATA still shows the last one from before the reset.
    first = next(clock for clock, now in enumerate(bench.trace) if now.m_result_TVALID)
    return first, [vars(now) for now in bench.trace[first:]]


@cocotb.test()
async def forged_plaintext_reaches_no_wire(dut):
    """Valid or not, no output differs between forged packets of other keys and contents."""
    bench = await Bench.start(dut)

    def traffic():
        shapes = [(0, 1, False), (5, 70, False), (16, 32, True), (3, 9, True)]
        return [forged(bench.sealed(h, p, sized=sized, nonce=bytes(16), user=0), -1) for h, p, sized in shapes]

    assert await wires_of(bench, 1, traffic) == await wires_of(bench, 2, traffic)


@cocotb.test()
async def clocks_depend_on_no_secret(dut):
    """Nor on the verdict, if the packet is sized."""
    bench = await Bench.start(dut)

    async def handshakes(seed):
        def traffic():
            sized = bench.sealed(4, 33, sized=True)
            others = bench.plain(14, 50), bench.sealed(0, 64), forged(bench.sealed(1, 1), 77 * seed)
            return [forged(sized, 0) if seed == 1 else sized, *others]

        first, wires = await wires_of(bench, seed, traffic)
        return first, [{name: now[name] for name in now if name.endswith(("TVALID", "TREADY"))} for now in wires]

    assert await handshakes(1) == await handshakes(2)
