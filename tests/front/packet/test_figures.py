"""Clock counts from port to port, and the benchmark that publishes them."""

import pytest
from ascon_hls import DeviceError
from ascon_hls.config import parse
from ascon_hls.explore import measure
from ascon_hls.explore.packet_ports import PacketPorts
from ascon_hls.explore.report import build
from ascon_hls.targets.records import Implementation
from ascon_hls.toolchain.models import native_model
from support import ROOT

from benchmarks import packet_loads
from benchmarks.subjects import packet

AEAD = "Ascon-AEAD128"


@pytest.fixture
def stored():
    return packet.stored(ROOT / "docs/results")


@pytest.mark.parametrize("preset", [packet.SINGLE, packet.RING])
def test_the_published_counts_are_those_of_the_rtl(stored, preset):
    with measure.meter("packet").open(parse(preset)) as device:
        for load in (packet.SHORT, packet.SHORT_WITH_HEADER):
            count = stored.counts[preset][load]
            assert measure.count(device, AEAD, [64], count.header_bytes) == count.clocks_alone
            assert measure.count(device, AEAD, [64] * count.packets, count.header_bytes) == count.clocks


def test_the_docs_show_the_stored_counts():
    text = build.markdown(packet.sections(ROOT / "docs/results"), "results/")
    assert text.strip() in (ROOT / "docs/results.md").read_text(), "`make results ONLY=packet` writes them"


def test_each_target_can_be_missed(stored):
    def missed():
        return {(target.subject, target.figure) for target in packet.targets(stored) if target.missed}

    stored.points[1].implementations = []
    assert missed() == {("packet8", figure) for figure in ("LUTs", "block RAMs of 36 Kbit", "MHz on an ECP5")}
    made = Implementation(stage="synthesis", tool="a tool", part="a part", luts=7900, brams=24.5, mhz=140)
    stored.points[1].implementations = [made, made.model_copy(update={"stage": "routed"})]
    stored.counts["packet8"][packet.WORST].clocks *= 2
    assert missed() == {("packet8", "block RAMs of 36 Kbit"), ("packet8", "worst load, over its own clocks")}


@pytest.mark.parametrize(
    ("header", "period"),
    [(0, [2048]), (0, [2048] + [60] * 65), (14, [1500] + [46] * 260), (0, [2048] * 8 + [60] * 520)],
    ids=["long", "one long among short", "with headers", "long bursts"],
)
def test_no_order_of_sizes_costs_a_clock_once_the_ring_is_full(header, period):
    payloads = period * (40_000 // packet_loads.own_clocks(period, header) // 8 * 8)
    with PacketPorts(native_model("packet8"), "sim") as ports:
        steady = ports.count(AEAD, 2 * payloads, header) - ports.count(AEAD, payloads, header)
    assert steady == pytest.approx(packet_loads.own_clocks(payloads, header), rel=0.005)


def test_the_search_finds_what_small_buffers_lose():
    with PacketPorts(native_model("packet8,buffer_kib=8"), "sim") as ports:
        load = packet_loads.worst(lambda *load: ports.count(AEAD, *load), 2048, trial_clocks=2000, steps=10)
        payloads = load.payloads(20_000)
        assert ports.count(AEAD, payloads, load.header) > 2 * packet_loads.own_clocks(payloads, load.header)


def test_work_over_the_limit_is_left_out_or_refused():
    with PacketPorts(native_model("packet8,algorithms=nist"), "sim") as device:
        single = measure.single_messages(device, "Ascon-XOF128")
        assert list(single) == ["message_clocks"]
        assert single["message_clocks"]["1536"] - single["message_clocks"]["64"] >= 12 * (1536 - 64) / 8
        with pytest.raises(DeviceError, match="refused a packet"):
            device.count(AEAD, [2049])
