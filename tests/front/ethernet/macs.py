"""cocotb scenarios: the whole Verilog between cocotbext-eth's MAC models, on three unrelated clocks."""

import logging
import os

import cocotb
import pytest
from ascon_hls import DeviceError, ethernet
from ascon_hls.spec.ethernet import COUNTER_SLOTS, FATES, RECEIVER, WINDOW
from cocotb.clock import Clock
from cocotb.handle import ArrayObject, LogicArrayObject, PackedObject
from cocotb.task import bridge, resume
from cocotb.triggers import ClockCycles
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp, AxiStreamBus, AxiStreamFrame, AxiStreamSource
from cocotbext.eth.eth_mac import EthMacRx, EthMacTx
from front.ethernet import reference
from front.ethernet.traffic import flipped, frames_of, nonzero, some_key

# The line's bits per second, and the picoseconds of the clock that it needs.
LINES = {8: (10**9, 8000), 64: (25 * 10**9, 2560), 512: (100 * 10**9, 3102)}
GAP = 16  # These models leave the FCS to their user, so its time is added to the gap.
THOROUGH = bool(os.environ.get("ETHERNET_THOROUGH"))


class Bench:
    """A bump in the wire: all four streams end at MACs. The Python driver runs on it as on a board."""

    def __init__(self, dut):
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.WARNING)
        self.dut = dut
        speed, period = LINES[len(dut.s_plain_TDATA)]
        periods = {"s_axi_aclk": 4130, "tx_clk": period, "rx_clk": period - 2}
        self.clocks = {name: Clock(getattr(dut, name), time, "ps") for name, time in periods.items()}
        self.bus = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi"), dut.s_axi_aclk, dut.s_axi_aresetn, False)

        def mac(kind, port, clock):
            return kind(AxiStreamBus.from_prefix(dut, port), clock, ifg=GAP, speed=speed)

        self.macs = lambda: (
            mac(EthMacRx, "s_plain", dut.tx_clk),
            mac(EthMacTx, "m_line", dut.tx_clk),
            mac(EthMacRx, "s_line", dut.rx_clk),
            mac(EthMacTx, "m_plain", dut.rx_clk),
        )

    async def start(self):
        self.dut.tx_rst_n.value = self.dut.rx_rst_n.value = 1
        self.dut.s_plain_TVALID.value = self.dut.s_line_TVALID.value = 0
        for clock in self.clocks.values():
            clock.start()
        await self.reset()
        self.plain_in, self.line_out, self.line_in, self.plain_out = self.macs()
        self.end = await bridge(ethernet.open)(self)
        return self

    async def reset(self):
        self.dut.s_axi_aresetn.value = 0
        await ClockCycles(self.dut.s_axi_aclk, 4)
        self.dut.s_axi_aresetn.value = 1
        await ClockCycles(self.dut.s_axi_aclk, 16)

    @resume
    async def read(self, offset):
        return await self.bus.read_dword(offset)

    @resume
    async def write(self, offset, value):
        await self.bus.write_dword(offset, value)


@bridge
def call(action):
    return action()


async def receive(mac, count):
    return [bytes(await mac.recv()) for _ in range(count)]


@cocotb.test(timeout_time=2, timeout_unit="ms")
async def frames_cross_at_the_line_rate(dut):
    bench = await Bench(dut).start()
    end, key = bench.end, some_key()
    await call(lambda: (end.load_stored_key(key, 1), end.accept(key), end.switch()))
    frames = frames_of([14, 27, 28, 60, 76, 200] + [*range(14, 150), 1518, *[14] * 60] * THOROUGH)
    line = reference.protect_all(key, frames)
    for frame in frames:
        bench.plain_in.send_nowait(frame)
    for frame in [flipped(line[3], 40), *line, line[0]]:
        bench.line_in.send_nowait(frame)
    sent = [await bench.line_out.recv() for _ in frames]
    assert [bytes(frame) for frame in sent] == line
    assert await receive(bench.plain_out, len(frames)) == frames
    if THOROUGH:
        # The frames behind the longest have had to wait, so nothing but the MAC's own gap lies between them.
        gaps = {
            after.sim_time_start - before.sim_time_end for before, after in zip(sent[-40:], sent[-39:], strict=False)
        }
        assert gaps == {GAP * 8 * 10**12 // bench.line_out.speed}
    counters = await call(lambda: end.counters)
    assert nonzero(counters.transmit) == {"passed": len(frames)}
    assert nonzero(counters.receive) == {"passed": len(frames), "bad_tag": 1, "replayed": 1}


@cocotb.test(timeout_time=2, timeout_unit="ms")
async def each_reset_erases_its_keys(dut):
    bench = await Bench(dut).start()
    end = bench.end
    await call(lambda: end.accept(some_key(an=1)))
    dut.rx_rst_n.value = 0
    with pytest.raises(DeviceError, match="receiver does not answer"):
        await call(lambda: end.accept(some_key(an=2)))
    dut.rx_rst_n.value = 1
    await call(lambda: end.accept(some_key(an=3)))
    assert await call(lambda: end.receive_keys) == [3]
    await bench.reset()
    assert await call(lambda: end.receive_keys) == []


def words_within(module):
    """The value of every register, wire and word of RAM, as bytes."""
    for signal in module:
        if isinstance(signal, (LogicArrayObject, PackedObject, ArrayObject)):
            for word in signal if isinstance(signal, ArrayObject) else [signal]:
                yield int(word.value.resolve("zeros")).to_bytes(len(word) // 8 + 1, "little")


@cocotb.test(timeout_time=2, timeout_unit="ms", skip=not THOROUGH)
async def a_reset_leaves_no_word_of_a_key_inside(dut):
    bench = await Bench(dut).start()
    end, key = bench.end, some_key(an=2)
    staged = await call(lambda: (end.load_stored_key(key, 1), end.accept(key), end.switch(), end.new_key())[-1])
    secrets = key.key + key.salt + staged.key + staged.salt

    def holders():
        parts = [secrets[at : at + 4] for at in range(0, len(secrets), 4)]
        modules = dut, dut.tx, dut.rx, dut.tx_crossing, dut.rx_crossing
        return [m._name for m in modules if any(part in word for word in words_within(m) for part in parts)]

    bench.plain_in.send_nowait(*frames_of([300]))
    bench.line_in.send_nowait(*reference.protect_all(key, frames_of([300])))
    await ClockCycles(dut.tx_clk, 400)
    assert holders() == ["tx", "rx"]
    await bench.reset()
    await ClockCycles(dut.tx_clk, 60)
    assert holders() == []


@cocotb.test(timeout_time=2, timeout_unit="ms", skip=not THOROUGH)
async def a_counter_is_read_whole_across_a_carry(dut):
    bench = await Bench(dut).start()
    (totals,) = (ram for ram in dut.tx if isinstance(ram, ArrayObject) and len(ram) == COUNTER_SLOTS)
    (fate,) = (fate for fate in FATES if fate.name == "no_key")
    for _ in range(4):  # For longer than it takes to write an old total back.
        totals[fate.number].value = 2**32 - 32
        await ClockCycles(dut.tx_clk, 1)
    assert await bench.bus.read_dword(fate.offset) == 2**32 - 32
    for frame in frames_of([14] * 40):
        bench.plain_in.send_nowait(frame)
    await ClockCycles(dut.tx_clk, 2000)
    assert await bench.bus.read_dword(fate.offset + 4) == 0
    assert (await call(lambda: bench.end.counters)).transmit["no_key"] == 2**32 + 8


@cocotb.test(timeout_time=2, timeout_unit="ms", skip=not THOROUGH)
async def frames_with_a_hole_in_tkeep_are_dropped(dut):
    bench = await Bench(dut).start()
    (frame,) = frames_of([127])
    # The last beat of an 8-bit port cannot have a hole.
    holes = [0, 20, 63, 125][: 3 if len(dut.s_plain_TKEEP) == 1 else 4]
    source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_plain"), dut.tx_clk)
    for hole in [*holes, None]:
        await source.send(AxiStreamFrame(frame, tkeep=[int(at != hole) for at in range(len(frame))]))
    await source.wait()
    await ClockCycles(dut.tx_clk, 200)
    assert nonzero((await call(lambda: bench.end.counters)).transmit) == {"malformed": len(holes), "no_key": 1}


@cocotb.test(timeout_time=2, timeout_unit="ms")
async def part_of_a_word_is_refused(dut):
    bench = await Bench(dut).start()
    assert (await bench.bus.write(RECEIVER + WINDOW.offset, b"\x05")).resp == AxiResp.SLVERR
    assert await call(lambda: bench.end.window) == 0


@cocotb.test(timeout_time=2, timeout_unit="ms", skip=not THOROUGH)
async def a_stopped_clock_does_not_hang_the_bus(dut):
    bench = await Bench(dut).start()
    end = bench.end
    await call(lambda: end.accept(some_key(an=1)))
    for name in "tx_clk", "rx_clk":
        bench.clocks[name].stop()
    with pytest.raises(DeviceError, match="no clock"):
        await call(lambda: end.receive_keys)
    for name in "tx_clk", "rx_clk":
        bench.clocks[name].start()
    assert await call(lambda: (end.window, end.receive_keys)) == (0, [1])
