"""Every build is called ascon.bit, and a new one is copied over the old."""

import json
import shutil
from pathlib import Path

import ascon_hls
import pynq
import pytest
from ascon_hls import DeviceTimeout, SetupError
from ascon_hls.cli import main
from ascon_hls.simulated_board import SimulatedBoard
from pynq.pl_server import embedded_device, global_state
from pynq_driver.samples import KEY, NONCE, assert_works, noise


@pytest.fixture
def install(tmp_path):
    """Copies a build's files over those in one folder, and returns the bitstream's path there."""

    def install(built, suffixes=(".bit", ".hwh", ".json")):
        for suffix in suffixes:
            shutil.copy(Path(built).with_suffix(suffix), tmp_path)
        return str(tmp_path / "ascon.bit")

    return install


def test_a_file_goes_there_and_back_after_the_bitstream_was_replaced(board, install, tmp_path, monkeypatch, sim):
    monkeypatch.chdir(tmp_path)
    message = noise(1_200_000)
    Path("key").write_bytes(KEY)
    Path("plain").write_bytes(message)
    on_board = ["--engine", "pynq", "--bitstream", "ascon.bit", "--key-file", "key"]

    install(board.bitstream("compact", clock_mhz=250))
    assert main(["encrypt", *on_board, "plain", "-o", "by-old"]) == 0
    install(board.bitstream("nist", clock_mhz=100, core_clock_mhz=150))
    assert main(["encrypt", *on_board, "plain", "-o", "by-new"]) == 0
    assert (pynq.Clocks.fclk0_mhz, pynq.Clocks.fclk1_mhz) == pytest.approx((100, 150), abs=0.01)

    for name in ("by-old", "by-new"):
        assert main(["decrypt", *on_board, name, "-o", f"{name}.opened"]) == 0
        assert Path(f"{name}.opened").read_bytes() == message
        sim.decrypt_file(KEY, None, None, name, f"{name}.by-sim")
        assert Path(f"{name}.by-sim").read_bytes() == message


class BoardWithPynqsCache(SimulatedBoard):
    """Has the installed PYNQ's own cache in the place of the simulated one."""

    def get_bitfile_metadata(self, bitfile_name, partial=False):
        self._cached = None
        try:
            return embedded_device.BitfileHandler(bitfile_name)._get_cache()
        except embedded_device.CacheMetadataError:
            return super().get_bitfile_metadata(bitfile_name, partial)

    def download(self, bitstream, parser=None):
        embedded_device.EmbeddedDevice.gen_cache(self, bitstream, parser)
        super().download(bitstream, parser)


@pytest.mark.parametrize("kind", [SimulatedBoard, BoardWithPynqsCache])
def test_each_build_runs_at_its_own_clock(kind, install, tmp_path, monkeypatch):
    monkeypatch.setattr(global_state, "STATE_DIR", str(tmp_path))
    monkeypatch.setattr(embedded_device, "__file__", str(tmp_path / "embedded_device.py"))
    with kind() as board:
        for config, mhz in (("compact", 250), ("nist", 100), ("nist", 100), ("nist", 300)):
            with ascon_hls.open(engine="pynq", bitstream=install(board.bitstream(config, clock_mhz=mhz))) as device:
                assert (str(device.config), device.clock_mhz) == (config, pytest.approx(mhz, abs=0.01))


def test_a_cache_that_is_right_is_kept(board, monkeypatch):
    bitstream = board.bitstream("nist")
    monkeypatch.setattr(board, "forget_metadata", lambda: pytest.fail("the cache was cleared"))
    for _ in range(2):
        ascon_hls.open(engine="pynq", bitstream=bitstream).close()
    assert board.parser._from_cache


def test_an_overlay_with_stale_metadata_is_refused_and_the_next_is_right(board, install):
    pynq.Overlay(install(board.bitstream("compact", clock_mhz=250)))
    bitstream = install(board.bitstream("nist", clock_mhz=100))
    overlay = pynq.Overlay(bitstream)
    assert pynq.Clocks.fclk0_mhz == pytest.approx(250, abs=0.01)
    with pytest.raises(SetupError, match="of an earlier build"):
        _ = overlay.ascon
    with pynq.Overlay(bitstream).ascon as device:
        assert device.clock_mhz == pytest.approx(100, abs=0.01)


def test_the_last_bitstream_may_be_deleted(board, install):
    earlier = install(board.bitstream("compact"))
    pynq.Overlay(earlier)
    Path(earlier).unlink()
    with ascon_hls.open(engine="pynq", bitstream=board.bitstream("nist")) as device:
        assert_works(device)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ({"clock_mhz": 250}, {"clock_mhz": 100}, r"core at 250\.0 MHz, but .* built for 100\.0"),
        ({}, {"core_clock_mhz": 100}, r"core at 250\.0 MHz, but .* built for 100\.0"),
        ({"core_clock_mhz": 500}, {"clock_mhz": 100, "core_clock_mhz": 500}, r"DMA at 250\.0 MHz"),
    ],
)
def test_the_handoff_of_another_build_is_refused(board, install, old, new, message):
    install(board.bitstream("nist", **old))
    bitstream = install(board.bitstream("nist", **new), (".bit", ".json"))
    with pytest.raises(SetupError, match=message):
        ascon_hls.open(engine="pynq", bitstream=bitstream)
    assert board.activity.downloads == 0


def test_the_handoff_of_a_slower_build_gets_a_warning(board, install):
    install(board.bitstream("nist", clock_mhz=100))
    bitstream = install(board.bitstream("nist", clock_mhz=250), (".bit", ".json"))
    with pytest.warns(UserWarning, match=r"at 100\.0 MHz, but .* built for 250\.0"):
        ascon_hls.open(engine="pynq", bitstream=bitstream).close()


def test_a_bitstream_that_was_copied_alone_gets_a_warning(board, install):
    install(board.bitstream("nist", clock_mhz=250))
    bitstream = install(board.bitstream("nist", clock_mhz=100), (".bit",))
    # Only the simulated board needs the record to go on.
    with pytest.warns(UserWarning, match="does not describe this bitstream"), pytest.raises(SetupError):
        ascon_hls.open(engine="pynq", bitstream=bitstream)


@pytest.mark.parametrize("missing", [["core_clock_mhz"], ["core_clock_mhz", "clock_mhz"]])
def test_the_record_of_an_earlier_release_is_accepted(board, missing):
    path = Path(board.bitstream("nist")).with_suffix(".json")
    path.write_text(
        json.dumps({key: value for key, value in json.loads(path.read_text()).items() if key not in missing})
    )
    with ascon_hls.open(engine="pynq", bitstream=path.with_suffix(".bit")) as device:
        assert_works(device)


def test_pynq_alone_mixes_up_two_bitstreams_of_one_name(board):
    first = pynq.Overlay(board.bitstream("nist"))
    pynq.Overlay(board.bitstream("compact"))
    first.download()
    with first.ascon as device:
        assert str(device.config) == "compact"


def test_an_overlay_that_has_the_driver_loads_its_own_bits_again(board):
    first = pynq.Overlay(board.bitstream("nist"))
    first.ascon.close()
    for _ in range(2):
        pynq.Overlay(board.bitstream("compact"))
        first.download()
        with first.ascon as device:
            assert str(device.config) == "nist"


def test_the_reload_after_a_time_out_brings_back_the_build_that_was_opened(board, install):
    with ascon_hls.open(engine="pynq", bitstream=install(board.bitstream("nist")), timeout=0.1) as device:
        install(board.bitstream("compact"))
        board._firmware["ascon.bin"] = {"config": "compact"}  # As a download by another process leaves it.
        board.inject("stalled-core")
        with pytest.raises(DeviceTimeout):
            device.encrypt(KEY, NONCE, b"", b"")
        assert device.hash(b"").hex().startswith("0b3be585")
