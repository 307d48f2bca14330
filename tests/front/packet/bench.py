"""Drives the engine's five ports with cocotbext-axi, and holds every output wire to the contract in every clock."""

import logging
import os
import random
from collections import deque
from dataclasses import replace
from types import SimpleNamespace

import cocotb
from ascon_hls.config import parse
from cocotb.clock import Clock
from cocotb.handle import ArrayObject, LogicArrayObject
from cocotb.triggers import ClockCycles, FallingEdge, RisingEdge
from cocotbext.axi import AxiStreamBus, AxiStreamFrame, AxiStreamSink, AxiStreamSource
from front.packet.contract import Contract
from front.packet.records import BEAT, Beat, KeyWrite, Packet, Result
from support import sp800_232

CONFIG = parse(os.environ["PACKET_CONFIG"])
INPUTS = ("s_key", "s_descriptor", "s_axis")
OUTPUTS = ("m_axis", "m_result")
PATIENCE = 2000 + 4 * CONFIG.max_packet  # Clocks without a handshake. The longest hash and digest take fewer.


class Bench:
    @classmethod
    async def start(cls, dut, stalls=0.25):
        """An engine fresh from power-up. Each port stalls in a share `stalls` of the clocks."""
        bench = cls(dut, stalls)
        Clock(dut.ap_clk, 10, "ns").start(start_high=False)
        await bench.reset()
        # The scenarios share one simulation, and only a power cut clears the counter.
        dut.data_admission_counter_unused.value = dut.data_admission_counter_spent.value = bench.contract.counter = 0
        cocotb.start_soon(bench._watch())
        return bench

    def __init__(self, dut, stalls):
        self.dut = dut
        self.random = random.Random(cocotb.RANDOM_SEED)
        self.stalls = dict.fromkeys(INPUTS + OUTPUTS, stalls)
        self.ports = {}
        for name in self.stalls:
            logging.getLogger(f"cocotb.{dut._name}.{name}").setLevel(logging.ERROR)
            kind = AxiStreamSource if name in INPUTS else AxiStreamSink
            self.ports[name] = kind(AxiStreamBus.from_prefix(dut, name), dut.ap_clk, dut.ap_rst_n, False)
        self.trace = []  # The output wires in each clock since the reset.
        self.clearing = 2 * max(len(dut.keys), len(dut.tasks))  # Clocks after a reset in which nothing is taken.
        self.keys = {}  # The latest that was sent to each slot.
        self._forget()

    def _forget(self):
        # A reset may or may not have let the latest descriptor move the counter.
        counter = int(self.dut.data_admission_counter_unused.value)
        self.contract = Contract(CONFIG, 2**64 if self.dut.data_admission_counter_spent.value else counter)
        self.writes, self.packets, self.answers, self.beats = deque(), deque(), deque(), deque()
        self.beats_reported = 0  # Those of the results taken so far, less those that have left.
        self.quiet = 0
        self.trace.clear()
        for port in self.ports.values():
            port.clear()

    async def reset(self):
        """One clock of reset, for the engine and for all that talks to it."""
        self.dut.ap_rst_n.value = 0
        await RisingEdge(self.dut.ap_clk)
        await FallingEdge(self.dut.ap_clk)
        # For one clock, TDATA may still show the beat that was leaving.
        self.lingering = [int.from_bytes(beat.data, "little") for beat in list(self.beats)[:2]]
        self._forget()
        self.dut.ap_rst_n.value = 1

    async def clocks(self, count):
        await ClockCycles(self.dut.ap_clk, count, rising=False)

    def write_key(self, slot, key=None, **fields):
        """The key takes the descriptors' nonces, unless the fields say otherwise."""
        fields.setdefault("given_nonces", not fields.get("counts"))
        self.keys[slot] = key or self.random.randbytes(16)
        self.writes.append(KeyWrite(slot, self.keys[slot], **fields))
        self.ports["s_key"].send_nowait(self.writes[-1].pack())
        return self.keys[slot]

    async def load_keys(self, slots):
        for slot in slots:
            self.write_key(slot)
        await self.settle()

    def plain(self, header, payload, **fields):
        """A random packet to encrypt, or to hash."""
        label = {"nonce": self.random.randbytes(16), "user": self.random.getrandbits(16)}
        return Packet(self.random.randbytes(header + payload), header_bytes=header, **label | fields)

    def sealed(self, header, payload, **fields):
        """A random packet to decrypt, under the latest key of its slot."""
        packet = self.plain(header, payload, decrypt=True, **fields)
        associated, key = packet.data[:header], self.keys[packet.slot]
        text, tag = sp800_232.aead(key, packet.nonce, associated, packet.data[header:], decrypting=False)
        return replace(packet, data=associated + text + tag[: 16 - packet.tag_cut])

    def send(self, *packets):
        for packet in packets:
            self.packets.append(packet)
            self.ports["s_descriptor"].send_nowait(packet.pack())
            beats = packet.beats()
            # A sized packet ignores TLAST, so it gets one after a random beat too.
            cut = self.random.randrange(len(beats)) if packet.sized else 0
            for part in filter(None, (beats[:cut], beats[cut:])):
                keep = [beat.keep >> lane & 1 for beat in part for lane in range(BEAT)]
                self.ports["s_axis"].send_nowait(AxiStreamFrame(b"".join(beat.data for beat in part), keep))

    async def settle(self):
        """Waits until all that was sent is answered, and gives the results since the last call."""
        while self.writes or self.packets or self.answers or self.beats:
            await self.clocks(4)
        await self.clocks(1)
        assert self.ports["s_axis"].idle(), "a packet was answered before it was consumed"
        sink = self.ports["m_result"]
        # The sink holds a batch back until its TLAST.
        records = b"".join(bytes(sink.recv_nowait().tdata) for _ in range(sink.count()))
        return [Result.unpack(records[at : at + 32]) for at in range(0, len(records), 32)]

    async def run(self, *packets):
        """Sends the packets as a batch, and gives their results."""
        self.send(*packets[:-1], replace(packets[-1], last=True))
        return await self.settle()

    async def verdicts(self, *packets):
        return [result.verdict for result in await self.run(*packets)]

    def holders_of(self, key):
        """The RAMs, registers and wires in which half of the key stands."""
        halves = [f"{int.from_bytes(key[at : at + 8], 'little'):064b}" for at in (0, 8)]
        signals = (signal for signal in self.dut if isinstance(signal, (ArrayObject, LogicArrayObject)))
        inside = (signal for signal in signals if not signal._name.startswith("s_key"))
        return {signal._name for signal in inside if any(half in _bits(signal) for half in halves)}

    async def _watch(self):
        dut, edge = self.dut, RisingEdge(self.dut.ap_clk)
        names = [f"{port}_TREADY" for port in INPUTS] + ["m_axis_TKEEP"]
        names += [f"{port}_{wire}" for port in OUTPUTS for wire in ("TVALID", "TLAST", "TDATA")]
        outputs = {name: dut[name] for name in names}
        while True:
            await edge
            # An unknown bit raises here.
            now = SimpleNamespace(**{name: int(str(wire.value), 2) for name, wire in outputs.items()})
            self._check_packets(now)
            self._check_results(now)
            self.trace.append(now)
            if dut.ap_rst_n.value:
                self._follow_handshakes(now)
            for name, port in self.ports.items():
                port.pause = self.random.random() < self.stalls[name]

    def _check_packets(self, now):
        if not now.m_axis_TVALID:
            lingering = [] if self.trace else self.lingering
            assert now.m_axis_TDATA in (0, *lingering), "TDATA is not zero while TVALID is low"
            return
        beat = Beat(now.m_axis_TDATA.to_bytes(BEAT, "little"), now.m_axis_TKEEP, bool(now.m_axis_TLAST))
        assert self.beats, "a beat that no packet should give"
        assert beat == self.beats[0], "a wrong beat"
        assert self.beats_reported > 0 or now.m_result_TVALID, "a beat before its result"

    def _check_results(self, now):
        if now.m_result_TVALID:
            assert self.answers, "a result without a packet"
            assert Result.unpack(now.m_result_TDATA.to_bytes(32, "little")) in self.answers[0].results, "a wrong result"
            assert now.m_result_TLAST == self.answers[0].last, "a wrong TLAST on a result"

    def _follow_handshakes(self, now):
        dut = self.dut
        offered = {"m_axis": now.m_axis_TVALID, "m_result": now.m_result_TVALID}
        taken = {port for port in OUTPUTS if offered[port] and dut[f"{port}_TREADY"].value}
        taken |= {port for port in INPUTS if getattr(now, f"{port}_TREADY") and dut[f"{port}_TVALID"].value}
        if len(self.trace) > 1:
            assert all(offered[port] for port in self.held), "TVALID fell before its beat was taken"
        self.held = [port for port in OUTPUTS if offered[port] and port not in taken]

        if "s_key" in taken:
            self.contract.write(self.writes.popleft())
        if "s_descriptor" in taken:
            self.answers.append(self.contract.admit(self.packets.popleft()))
            self.beats += self.answers[-1].beats
        if "m_result" in taken:
            self.beats_reported += len(self.answers.popleft().beats)
        if "m_axis" in taken:
            self.beats.popleft()
            self.beats_reported -= 1
        self.quiet = 0 if taken else self.quiet + 1
        assert self.quiet < PATIENCE + self.clearing, "the engine hangs"


def _bits(signal):
    return " ".join(str(word.value) for word in signal) if isinstance(signal, ArrayObject) else str(signal.value)
