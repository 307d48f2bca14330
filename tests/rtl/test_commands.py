"""`ascon-hls rtl` and `ascon-hls synth`, and the clock counts that they report."""

import json
import re

import ascon_hls
import pytest
from ascon_hls import rtl
from ascon_hls.cli import main
from ascon_hls.explore import measure
from ascon_hls.targets import ultrascale

KEY, NONCE = bytes(range(16)), bytes(range(16, 32))


def test_rtl_writes_verilog_that_the_rtl_engine_runs(tmp_path, sim):
    folder = tmp_path / "new" / "my rtl"
    assert main(["rtl", "--config", " Compact ", "-o", str(folder)]) == 0
    with ascon_hls.open("rtl", verilog=folder) as device:
        assert str(device.config) == "compact"
        assert device.encrypt(KEY, NONCE, b"a", b"message") == sim.encrypt(KEY, NONCE, b"a", b"message")


def test_an_illegal_configuration_writes_nothing(tmp_path, capsys):
    assert main(["rtl", "--config", "compact,unroll=3", "-o", str(tmp_path / "out")]) != 0
    assert "unroll" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_synth_reports_area_and_clocks_with_their_tools(capsys):
    assert main(["synth", "--config", "compact", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    area, counted = found["area"], found["clocks"]
    aead = counted["variants"]["Ascon-AEAD128"]
    # The round alone takes 640 LUTs, and state and key take 448 flip-flops.
    assert area["luts"] > 640 and area["flip_flops"] > 448 and area["levels"] >= 2
    assert (aead["clocks_per_block"], aead["long_bytes"]) == (8, 65536)
    assert aead["message_clocks"]["64"] - aead["message_clocks"]["16"] == 3 * 8
    assert [(batch["packets"], batch["bytes"]) for batch in counted["batches"].values()] == [
        (256, 256 * 1536),
        (1200, 700 * 64 + 400 * 576 + 100 * 1500),
    ]
    assert found["efficiency"]["long"] == {"bits_per_clock_per_1000_luts": pytest.approx(16000 / area["luts"], 0.005)}

    assert main(["synth", "--config", "compact"]) == 0
    text = capsys.readouterr().out
    assert f"{area['luts']:,} LUTs" in text
    assert re.search(r"Area \(Yosys .*Clocks \(RTL simulation, Verilator \d", text, re.S)


def test_synth_stops_at_its_time_limit(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("ASCON_HLS_CACHE", str(tmp_path))
    assert main(["synth", "--config", "compact", "--timeout", "0.1"]) == 1
    assert "Yosys did not finish in 0.1 seconds" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("variant", "block_bytes", "clocks"), [("Ascon-Hash256", 8, 12), ("Ascon-128", 8, 6), ("Ascon-128a", 16, 8)]
)
def test_a_block_costs_its_rounds(sim, variant, block_bytes, clocks):
    found = measure.single_messages(sim, variant)
    assert (found["block_bytes"], found["clocks_per_block"]) == (block_bytes, clocks)


def test_a_slow_core_gets_less_work_and_says_so():
    with ascon_hls.open("sim", "tiny") as device:
        found = measure.single_messages(device, "Ascon-AEAD128")
        mixes = measure.batches(device, "Ascon-AEAD128", found["long_clocks"] / found["long_bytes"])
    assert 4096 <= found["long_bytes"] < measure.LONG_MESSAGE
    assert mixes["mtu"]["bytes"] == 1536 * mixes["mtu"]["packets"] < 1536 * 256


@pytest.mark.parametrize("config", ["masked1", "leveled1"])
def test_the_generator_cut_finds_its_registers(config):
    pattern = ultrascale.GENERATOR_REGISTERS.replace("*", r"\w*")
    assert re.search(rf"reg \S+ {pattern}", rtl.verilog(config).read_text())
