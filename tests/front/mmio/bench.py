"""Drives the peripheral's bus with cocotbext-axi's APB or AXI4-Lite master, which stalls at random."""

import itertools
import logging
import os
import random
from array import array

import cocotb
from ascon_hls.config import parse
from ascon_hls.spec import mmio
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge, with_timeout
from cocotbext.axi import ApbBus, ApbMaster, AxiLiteBus, AxiLiteMaster, AxiResp
from front.mmio.accesses import DECRYPT, SEED, WRITE, flags_of, is_idle, read, words, write
from support.sp800_232 import xor

CONFIG = parse(os.environ["MMIO_CONFIG"])
PATIENCE = 200 if CONFIG.datapath == "implied" else 20_000  # Clocks for one access.
PERIOD = 10


class Bench:
    @classmethod
    async def start(cls, dut):
        """A core fresh from reset."""
        dut.ap_rst_n.value = 0
        bench = cls(dut)
        Clock(dut.ap_clk, PERIOD, "ns").start(start_high=False)
        if CONFIG.masking == "ti":
            cocotb.start_soon(bench._give_fresh_bits())
        await bench.reset()
        return bench

    def __init__(self, dut):
        self.dut = dut
        self.random = random.Random(cocotb.RANDOM_SEED)
        self.spoil_fresh = int  # What reaches the port, given good bits.
        logging.getLogger(f"cocotb.{dut._name}").setLevel(logging.ERROR)
        if CONFIG.bus == "apb":
            self.master = ApbMaster(ApbBus.from_prefix(dut, "s_apb"), dut.ap_clk, dut.ap_rst_n, False)
            channels = [self.master]
        else:
            self.master = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi"), dut.ap_clk, dut.ap_rst_n, False)
            writing, reading = self.master.write_if, self.master.read_if
            channels = [writing.aw_channel, writing.w_channel, writing.b_channel, reading.ar_channel, reading.r_channel]
        for channel in channels:
            channel.set_pause_generator(self.random.random() < 0.3 for _ in itertools.count())

    async def _give_fresh_bits(self):
        while True:
            self.dut.fresh.value = self.spoil_fresh(self.random.getrandbits(len(self.dut.fresh)))
            await RisingEdge(self.dut.ap_clk)

    async def reset(self):
        self.dut.ap_rst_n.value = 0
        await ClockCycles(self.dut.ap_clk, 2)
        self.dut.ap_rst_n.value = 1
        if CONFIG.has_generator:
            assert await self.flags() == {"NEEDS_SEED"}
            await self.do(SEED)

    # ---- Accesses

    async def access(self, address, word, size=4):
        """Whether it is refused, and the word. It ends at the word's end, or the master would make two of it."""
        size = min(size, 4 - address % 4)
        if address & WRITE:
            done = await self.master.write(address - WRITE, word.to_bytes(4, "little")[:size])
        else:
            done = await self.master.read(address, size)
        if done is None:  # A reset has dropped it.
            return True, word
        assert done.resp in (AxiResp.OKAY, AxiResp.SLVERR)
        return done.resp == AxiResp.SLVERR, word if address & WRITE else int.from_bytes(done.data, "little")

    async def attempt(self, accesses):
        """The number of refusals, and the words. Neighbours in one direction are queued, so they come back to back."""
        answers = []
        for _, run in itertools.groupby(accesses, lambda access: access[0] & WRITE):
            for task in [cocotb.start_soon(self.access(*access)) for access in run]:
                answers.append(await with_timeout(task, PATIENCE * PERIOD, "ns"))
        return sum(refused for refused, _ in answers), [word for _, word in answers]

    async def do(self, accesses):
        """The bytes that are read."""
        refused, data = await self.attempt(accesses)
        assert not refused, "an access is refused"
        return array(
            "I", [word for (address, _), word in zip(accesses, data, strict=True) if address < WRITE]
        ).tobytes()

    async def read(self, register):
        return int.from_bytes(await self.do(read(register)), "little")

    async def flags(self):
        """Those of STATUS, once the job is over and its wipe too."""
        for _ in range(PATIENCE):
            if is_idle(status := await self.read(mmio.STATUS)):
                return flags_of(status)
        raise AssertionError("the core is never idle")

    async def irq(self):
        await FallingEdge(self.dut.ap_clk)
        return bool(self.dut.irq.value)

    def leftovers(self):
        """The registers of state, key and output that are not zero. A generator stays, as do the masks it gave."""
        masks = (
            ("data_generator_", "data_crossed_") if CONFIG.masking == "dom" and not CONFIG.guards else "data_generator_"
        )
        registers = [each for each in self.dut if each._name.startswith("data_") and not each._name.startswith(masks)]
        assert sum(len(each) for each in registers) >= 320 + 128
        return [each._name for each in registers if each.value != 0]

    # ---- The accesses of jobs

    def secret(self, register, value):
        if CONFIG.shares == 1:
            return words(register, value)
        mask = self.random.randbytes(16)
        return words(register, mask + xor(mask, value))

    def phase(self, register, last, data, output=False):
        """The bytes past the end are random."""
        whole, rest = divmod(len(data), 4)
        *full, (_, tail) = words(register, data + self.random.randbytes(4 - rest))
        then = read(mmio.OUTPUT) * output
        return [each for word in full[:whole] for each in (word, *then)] + write(last, tail, rest) + then * (rest > 0)

    def aead(self, nonce, associated, text, tag=None, flags=0):
        """With a tag, it decrypts."""
        accesses = write(mmio.START, flags | DECRYPT * bool(tag)) + self.secret(mmio.NONCE, nonce)
        if associated:
            accesses += self.phase(mmio.ASSOCIATED, mmio.ASSOCIATED_LAST, associated)
        accesses += self.phase(mmio.MESSAGE, mmio.MESSAGE_LAST, text, output=True)
        if not tag:
            return accesses + read(mmio.TAG) * 4
        comparing = words(mmio.TAG, tag) if len(tag) == 16 else self.phase(mmio.TAG, mmio.TAG_LAST, tag)
        return accesses + comparing + read(mmio.VERDICT)
