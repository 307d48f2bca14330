"""These tests need the real pynq package: `make test-pynq` makes environments that have it."""

import gc
from importlib.util import find_spec

import ascon_hls
import pytest

if find_spec("pynq") is None:
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture(scope="session", autouse=True)
def _quick_collections():
    """Each test collects garbage, which need not walk through PYNQ's modules again."""
    gc.freeze()


@pytest.fixture
def board():
    """A board on which every buffer must end up wiped, and freed with the DMA stopped."""
    from ascon_hls.simulated_board import SimulatedBoard

    with SimulatedBoard() as board:
        yield board
        gc.collect()
        assert board.activity.unsafe_frees == 0


@pytest.fixture
def open_device(board):
    """Opens a configuration with `ascon_hls.open`, and closes it after the test."""
    devices = []

    def open_device(config="nist", length_width=26, **options):
        bitstream = board.bitstream(config, length_width=length_width)
        devices.append(ascon_hls.open(engine="pynq", bitstream=bitstream, **options))
        return devices[-1]

    yield open_device
    for device in devices:
        device.close()
    assert board.activity.dirty_frees == 0
