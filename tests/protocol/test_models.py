"""The models of the five streams: native against Verilated, the rules that they check, and waveforms."""

import random
import re
import struct

import ascon_hls
import pytest
from ascon_hls import DeviceError, Encrypt, SetupError, Stalls, rtl
from ascon_hls._host import Model
from ascon_hls.rtl.verilate import rtl_model
from ascon_hls.toolchain.models import native_model
from support import expected, plain, random_jobs

KEY = bytes(range(16))
PORTS = "descriptors", "input", "output", "results"


def stream_packets(library, stalls):
    """Encrypts packets that end in TLAST. Gives each port's progress after every clock, and the output."""
    rng = random.Random(5)
    jobs = [Encrypt(KEY, rng.randbytes(16), rng.randbytes(size % 23), rng.randbytes(size)) for size in range(0, 90, 3)]
    descriptors = [job.nonce + struct.pack("<HBBH10x", 0, 3, 4, len(job.associateddata)) for job in jobs]
    model, progress = Model(library), []
    model.set_stalls(stalls)
    model.offer("keys", KEY + struct.pack("<QBB6x", 0, 3, 5))
    assert model.run(10_000)
    model.offer("descriptors", *descriptors)
    model.offer("input", *(job.associateddata + job.plaintext for job in jobs))
    model.expect("output", 4096, len(jobs))
    model.expect("results", 32 * len(jobs), len(jobs))
    while not model.run(1):
        progress.append([model.moved(port) for port in PORTS])
        assert len(progress) < 50_000
    assert model.packets("output") == [job.associateddata + expected(job) for job in jobs]
    return progress, model.packets("results")


@pytest.mark.parametrize("config", ["packet", "packet8"])
@pytest.mark.parametrize("stalls", [Stalls(0, 0, 0), Stalls(1, 40, 40), Stalls(2, 0, 90), Stalls(3, 90, 0)], ids=str)
def test_native_and_verilated_agree_clock_for_clock(config, stalls):
    assert stream_packets(native_model(config), stalls) == stream_packets(rtl_model(config), stalls)


def test_stalls_follow_their_seed():
    runs = [stream_packets(native_model("packet"), Stalls(seed, 50, 50))[0] for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize(("config", "other"), [("compact", "nist"), ("packet", "packet8"), ("mmio", "mmio-alu")])
def test_a_folder_of_verilog_brings_its_own_front_end_and_configuration(config, other):
    folder, jobs = rtl.verilog(config).parent, random_jobs(config, 10)
    with ascon_hls.open("rtl", verilog=str(folder)) as device:
        assert str(device.config) == config
        assert plain(device.run(jobs)) == list(map(expected, jobs))
    with pytest.raises(SetupError, match=f"built as {config}, not as {other}"):
        ascon_hls.open("rtl", other, verilog=folder)


def test_a_broken_stream_rule_is_named(tmp_path):
    pattern = r"(assign m_result_TLAST = \w+);"
    text, edits = re.subn(pattern, r"\1 & m_result_TREADY;", rtl.verilog("packet").read_text())
    assert edits == 1
    (tmp_path / "ascon_packet.v").write_text(text)
    with pytest.raises(DeviceError, match="m_result_TLAST changed before the beat was taken"):
        ascon_hls.open("rtl", verilog=tmp_path, stalls=Stalls(1, 0, 95))


@pytest.mark.parametrize("config", ["packet", "compact"])
def test_a_waveform_shows_the_ports(tmp_path, config):
    file = tmp_path / "a run.vcd"
    with ascon_hls.open("rtl", config, waveform=file) as device:
        sealed = device.encrypt(KEY, bytes(16), None, bytes(16))
        clocks = device.cycles
    text = file.read_text()
    code = re.search(r"\$var wire +128 (\S+) m_axis_TDATA", text)[1]
    assert f"b{int.from_bytes(sealed[:16], 'little'):0128b} {code}\n" in text
    assert int(re.findall(r"^#(\d+)", text, re.M)[-1]) >= 10 * clocks
    assert file.stat().st_mode & 0o077 == 0


def test_a_waveform_that_cannot_be_written_is_an_error_or_a_warning(tmp_path, capfd):
    with pytest.raises(ValueError, match="needs the engine rtl"):
        ascon_hls.open("sim", "packet", waveform=tmp_path / "a.vcd")
    with pytest.raises(FileNotFoundError):
        ascon_hls.open("rtl", "packet", waveform=tmp_path / "missing" / "a.vcd")
    ascon_hls.open("rtl", "packet", waveform="/dev/full").close()
    assert capfd.readouterr().err == "ascon-hls: the waveform is cut short: No space left on device\n"
