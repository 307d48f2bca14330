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

from benchmarks.subjects import packet

AEAD = "Ascon-AEAD128"


@pytest.fixture
def stored():
    return packet.Measured.model_validate_json((ROOT / "docs/results" / packet.FILE_NAME).read_text())


@pytest.mark.parametrize("preset", packet.PAIRS)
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

    stored.built = {}
    assert ("packet8", "MHz on an ECP5") in missed()
    made = Implementation(stage="any", tool="a tool", part="a part", luts=2400, brams=16, mhz=140)
    stored.built = {preset: {"synthesis": made, "routed": made} for preset in packet.PAIRS}
    before = missed()
    made.brams = 16.5
    stored.counts["packet8"][packet.MIX].clocks *= 2
    assert missed() - before == {("packet8", "block RAMs of 36 Kbit"), ("packet8", "7:4:1 mix: bit/clock")}


def test_the_projection_for_ethernet():
    # The shortest frame has 64 bytes with its check sequence, and 14.88 million of them fill 10 Gbit/s.
    count = packet.Count(packets=1, header_bytes=14, payload_bytes=30, clocks=10)
    assert count.mhz_for_ethernet(10) == pytest.approx(148.8, abs=0.05)


def test_work_over_the_limit_is_left_out_or_refused():
    with PacketPorts(native_model("packet8,algorithms=nist"), "sim") as device:
        single = measure.single_messages(device, "Ascon-XOF128")
        assert list(single) == ["message_clocks"]
        assert single["message_clocks"]["1536"] - single["message_clocks"]["64"] >= 12 * (1536 - 64) / 8
        with pytest.raises(DeviceError, match="refused a packet"):
            device.count(AEAD, [2049])
