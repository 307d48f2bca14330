"""The models of the five streams: native against Verilated, the rules that they check, and waveforms."""

import random
import re
import struct

import ascon_hls
import pytest
from ascon_hls import DeviceError, DeviceTimeout, Encrypt, SetupError, Stalls, rtl
from ascon_hls.engines.packet_model import PacketIo, PacketModel, Traffic
from ascon_hls.rtl.verilate import rtl_model
from ascon_hls.toolchain.models import native_model
from support import expected, plain, random_jobs

KEY = bytes(range(16))
PORTS = [name for name, _ in PacketIo._fields_]


def stream_packets(library, stalls):
    """Encrypts packets that end in TLAST. Gives each port's progress after every clock, and the output."""
    rng = random.Random(5)
    jobs = [Encrypt(KEY, rng.randbytes(16), rng.randbytes(size % 23), rng.randbytes(size)) for size in range(0, 90, 3)]
    descriptors = [job.nonce + struct.pack("<HBBH10x", 0, 3, 4, len(job.associateddata)) for job in jobs]
    key = Traffic.of([KEY + struct.pack("<QBB6x", 0, 3, 5)])
    inputs = Traffic.of(descriptors), Traffic.of([job.associateddata + job.plaintext for job in jobs])
    output, results = Traffic.room(len(jobs), 4096), Traffic.room(len(jobs), 32 * len(jobs))

    model, progress = PacketModel(library), []
    model.set_stalls(stalls)
    model.io.keys = key.stream
    assert model.run(10_000)
    model.io = PacketIo(model.io.keys, *(port.stream for port in (*inputs, output, results)))
    while not model.run(1):
        progress.append([getattr(model.io, port).done for port in PORTS])
        assert len(progress) < 50_000
    assert output.packets() == [job.associateddata + expected(job) for job in jobs]
    return progress, results.packets()


@pytest.mark.parametrize("config", ["packet", "packet8"])
@pytest.mark.parametrize("stalls", [Stalls(0, 0, 0), Stalls(1, 40, 40), Stalls(2, 0, 90), Stalls(3, 90, 0)], ids=str)
def test_native_and_verilated_agree_clock_for_clock(config, stalls):
    assert stream_packets(native_model(config), stalls) == stream_packets(rtl_model(config), stalls)


def test_stalls_follow_their_seed():
    runs = [stream_packets(native_model("packet"), Stalls(seed, 50, 50))[0] for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize("stalls", [Stalls(0, 100, 0), Stalls(0, 0, 100)], ids=str)
def test_a_core_that_never_moves_times_out(stalls):
    with pytest.raises(DeviceTimeout, match="has not moved a beat"):
        ascon_hls.open("sim", "packet", stalls=stalls)


def test_a_folder_of_verilog_is_known_by_its_ports(tmp_path):
    (tmp_path / "ascon_packet.v").write_text(rtl.verilog("packet").read_text())
    jobs = random_jobs("packet", 20)
    with ascon_hls.open("rtl", verilog=tmp_path) as device:
        assert str(device.config) == "packet"
        assert plain(device.run(jobs)) == list(map(expected, jobs))
    with pytest.raises(SetupError, match="built as packet, not as packet8"):
        ascon_hls.open("rtl", "packet8", verilog=tmp_path)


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
