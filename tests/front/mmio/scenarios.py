"""What docs/cores/mmio.md promises, as cocotb tests on either bus. test_mmio_buses.py runs them."""

import cocotb
from ascon_hls.spec import mmio
from ascon_hls.spec.variants import NIST_VARIANTS
from cocotb.triggers import ClockCycles, RisingEdge, with_timeout
from front.mmio.accesses import CXOF, END, FORGET_KEY, HASH, STOP, WIPE, WRITE, XOF, misuses, read, write
from front.mmio.bench import CONFIG, PATIENCE, PERIOD, Bench
from support import sp800_232

KEY, NONCE = bytes(range(1, 17)), bytes(range(17, 33))
ON_READY, ON_ERROR = (mmio.INTERRUPTS[name].mask for name in ("READY", "ERROR"))
# A round of the other datapaths takes up to hundreds of clocks, so they get fewer cases.
FAST = CONFIG.datapath == "implied"


def whole_words(data):
    return data + bytes(-len(data) % 4)


async def keyed(dut):
    bench = await Bench.start(dut)
    await bench.do(bench.secret(mmio.KEY, KEY))
    return bench


async def encrypts(bench, associated=b"", message=b"", flags=0):
    """Checks one job under KEY, and returns its ciphertext and tag."""
    text, tag = sp800_232.aead(KEY, NONCE, associated, message, decrypting=False)
    assert await bench.do(bench.aead(NONCE, associated, message, flags=flags)) == whole_words(text) + tag
    return text, tag


@cocotb.test()
async def every_length_both_ways(dut):
    bench = await keyed(dut)
    for size in range(35) if FAST else [18]:
        associated, message = bench.random.randbytes(size * 11 % 35), bench.random.randbytes(size)
        text, tag = await encrypts(bench, associated, message)
        tag = bytearray(tag[: 16 - size % 13])
        forged = size % 3 == 1
        tag[bench.random.randrange(len(tag))] ^= forged << bench.random.randrange(8)
        opened = await bench.do(bench.aead(NONCE, associated, text, bytes(tag)))
        assert opened == whole_words(message) + bytes([not forged, 0, 0, 0])


@cocotb.test(skip=CONFIG.algorithms != NIST_VARIANTS)
async def hashes_leave_the_key_alone(dut):
    bench = await keyed(dut)
    for size in range(18):
        code, message = (HASH, XOF, CXOF)[size % 3], bench.random.randbytes(size)
        customization, count = bench.random.randbytes(size - 2 if code == CXOF else 0), 8 if code == HASH else size
        accesses = write(mmio.START, code)
        if code == CXOF:
            accesses += write(mmio.CUSTOMIZATION, len(customization))
            accesses += bench.phase(mmio.ASSOCIATED, mmio.ASSOCIATED_LAST, customization)
        accesses += bench.phase(mmio.MESSAGE, mmio.MESSAGE_LAST, message) + read(mmio.DIGEST) * count
        digest = await bench.do(accesses + write(mmio.CONTROL, STOP) * (code != HASH))
        assert digest == sp800_232.digest(message, NIST_VARIANTS[code], 4 * count, customization)
    await encrypts(bench)


@cocotb.test()
async def status_is_read_beside_a_job(dut):
    """On AXI4-Lite these reads race the job's writes."""
    bench = await keyed(dut)
    job, seen = cocotb.start_soon(encrypts(bench, b"associated", bytes(40 if FAST else 4))), set()
    while not job.done():
        seen.add(await bench.read(mmio.STATUS))
    await job
    assert not any(mmio.STATUS["ERRORS"].of(status) for status in seen)
    assert {mmio.STATUS["READY"].of(status) for status in seen} == {0, 1}


async def is_flagged_until_stop(bench, flag, name):
    assert await bench.irq(), f"no interrupt for {name}"
    later = write(mmio.KEY) + write(mmio.START) + END + read(mmio.TAG) + read(mmio.VERDICT) + read(mmio.OUTPUT)
    assert await bench.attempt(later) == (len(later), [0] * len(later)), name
    assert await bench.flags() - {"KEY_LOADED"} == {flag}, name
    await bench.do(write(mmio.CONTROL, WIPE))
    assert not await bench.irq() and not await bench.flags(), name


@cocotb.test(skip=not FAST)
async def every_misuse(dut):
    bench = await Bench.start(dut)
    await bench.do(write(mmio.INTERRUPTS, ON_ERROR))
    for name, (flag, (*before, misuse)) in misuses(CONFIG).items():
        await bench.do(before)
        assert not await bench.irq(), name
        assert await bench.attempt([misuse]) == (1, [misuse[1]]), name
        await is_flagged_until_stop(bench, flag, name)
    await bench.do(bench.secret(mmio.KEY, KEY))
    await encrypts(bench)


@cocotb.test()
async def writes_of_less_than_a_word(dut):
    bench = await Bench.start(dut)
    await bench.do(write(mmio.INTERRUPTS, ON_ERROR))
    for size, register in enumerate((mmio.KEY, mmio.CONTROL, mmio.INTERRUPTS), 1):
        refused, _ = await bench.access(register.offset | WRITE, 0, size)
        assert refused, f"a write of {size} bytes is taken"
        await is_flagged_until_stop(bench, "BAD_ACCESS", register.name)


@cocotb.test()
async def the_interrupt_follows_what_is_enabled(dut):
    bench = await keyed(dut)
    assert await bench.read(mmio.INTERRUPTS) == 0
    await bench.attempt(read(mmio.KEY))
    assert await bench.flags() == {"KEY_LOADED", "BAD_ACCESS"}
    for enabled in (ON_ERROR, 0, ON_READY, ON_READY | ON_ERROR, 0):
        await bench.do(write(mmio.INTERRUPTS, enabled))
        assert (await bench.read(mmio.INTERRUPTS), await bench.irq()) == (enabled, enabled != 0)

    # A driver that sleeps through the rounds.
    await bench.do(write(mmio.CONTROL, STOP) + write(mmio.INTERRUPTS, ON_READY))
    await bench.do(write(mmio.START) + bench.secret(mmio.NONCE, NONCE))
    for then in (END, read(mmio.TAG) * 4):
        assert not await bench.irq(), "irq is high while the rounds run"
        await with_timeout(RisingEdge(dut.irq), PATIENCE * PERIOD, "ns")
        assert mmio.STATUS["READY"].of(await bench.read(mmio.STATUS)) and await bench.irq()
        tag = await bench.do(then)
    assert tag == sp800_232.aead(KEY, NONCE, b"", b"", decrypting=False)[1]

    await bench.reset()
    await bench.flags()
    assert not await bench.irq()


@cocotb.test()
async def a_wipe_leaves_nothing(dut):
    bench = await Bench.start(dut)
    job = bench.secret(mmio.KEY, KEY) + bench.aead(NONCE, b"associated", b"a message of 21 bytes", bytes(16))
    for progress in range(1, len(job) + 1) if FAST else [3, len(job) - 7]:
        await bench.do(job[:progress])
        assert bench.leftovers()
        await bench.do(write(mmio.CONTROL, WIPE))
        assert not await bench.flags()
        assert not bench.leftovers(), f"a wipe after {progress} accesses leaves data"


@cocotb.test()
async def a_jobs_end_leaves_only_the_key(dut):
    bench = await keyed(dut)
    key_registers = bench.leftovers()
    await encrypts(bench, b"", b"text")
    assert await bench.flags() == {"KEY_LOADED"} and bench.leftovers() == key_registers
    await encrypts(bench, b"", b"text", FORGET_KEY)
    assert not await bench.flags() and not bench.leftovers()


@cocotb.test()
async def a_reset_in_any_clock_wipes(dut):
    bench = await Bench.start(dut)
    for clocks in range(1, 200, 7) if FAST else [1500]:
        job = bench.secret(mmio.KEY, KEY) + bench.aead(NONCE, b"associated", bytes(21))
        running = cocotb.start_soon(bench.attempt(job))
        await ClockCycles(dut.ap_clk, clocks)
        running.cancel()
        await bench.reset()
        assert not await bench.flags()
        assert not bench.leftovers(), f"a reset after {clocks} clocks leaves data"
    await bench.do(bench.secret(mmio.KEY, KEY))
    await encrypts(bench)


@cocotb.test(skip=CONFIG.masking != "ti")
async def stuck_randomness_stops_the_core(dut):
    bench = await Bench.start(dut)
    faults = {
        "tied off": lambda bits: 0,
        "stopped": lambda bits: 0b0110,
        "one bit high": lambda bits: bits | 4,
        "two bits on one wire": lambda bits: bits & 7 | (~bits & 1) << 3,
    }
    for name, fault in faults.items():
        await bench.do(bench.secret(mmio.KEY, KEY) + write(mmio.START) + bench.secret(mmio.NONCE, NONCE))
        bench.spoil_fresh = fault
        await ClockCycles(dut.ap_clk, 130)
        assert await bench.attempt(END) == (1, [0]), f"the job goes on with its randomness {name}"
        assert await bench.flags() == {"FRESH_STUCK", "BAD_ORDER"} and not bench.leftovers(), name
        await bench.do(write(mmio.CONTROL, STOP))
        assert await bench.attempt(write(mmio.KEY)) == (1, [0]), name
        bench.spoil_fresh = int
        assert await bench.flags() == {"FRESH_STUCK", "BAD_ORDER"}, name
        await bench.do(write(mmio.CONTROL, STOP))
        assert not await bench.flags(), name
    await bench.do(bench.secret(mmio.KEY, KEY))
    await encrypts(bench)


@cocotb.test(skip=not CONFIG.has_generator)
async def a_kept_key_gets_new_shares_in_every_job(dut):
    bench, seen = await keyed(dut), set()
    for _ in range(4):
        await bench.flags()
        shares = [[int(dut[f"data_key_share_{s}_word_{i}"].value) for i in range(4)] for s in (0, 1)]
        assert b"".join((a ^ b).to_bytes(4, "little") for a, b in zip(*shares, strict=True)) == KEY
        seen |= set(shares[1])
        await encrypts(bench)
    assert len(seen) == 16


@cocotb.test(skip=not CONFIG.has_generator)
async def the_same_seed_again_gives_other_masks(dut):
    bench, seen = await Bench.start(dut), set()
    for _ in range(3):
        await bench.do(write(mmio.KEY) * 8)
        seen.add(int(dut.data_key_share_1_word_0.value))
        await bench.reset()
    assert len(seen) == 3
