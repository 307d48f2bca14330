"""A test that takes `dev` runs on every front end and engine. One that takes `cipher` runs on more builds."""

import contextlib
import functools

import ascon_hls
import pytest
from ascon_hls.toolchain.models import native_model
from conformance.cores import CIPHER_CORES, CORES

_remembering = functools.cache(functools.cache)  # Keeps one memory for each function, from test to test.


@pytest.fixture(autouse=True)
def _models_are_looked_up_once(monkeypatch):
    """Each look-up reads all of the kernel's sources. The patch ends with each test, so no other suite meets it."""
    monkeypatch.setattr("ascon_hls.api.opening.native_model", _remembering(native_model))
    if CORES[0].engine != "pynq":
        from ascon_hls.rtl import verilate

        monkeypatch.setattr(verilate, "rtl_model", _remembering(verilate.rtl_model))


@contextlib.contextmanager
def _open(core, **options):
    if core.engine != "pynq":
        with ascon_hls.open(core.engine, core.config, **options) as device:
            yield device
        return
    from ascon_hls.simulated_board import SimulatedBoard

    with SimulatedBoard() as board, ascon_hls.open("pynq", bitstream=board.bitstream(core.config), **options) as device:
        yield device


@pytest.fixture(params=CORES, ids=str)
def core(request):
    return request.param


@pytest.fixture
def dev(core):
    """Its buffers are the smallest, so that short inputs take several transfers."""
    with _open(core, buffer_size=512) as device:
        yield device


@pytest.fixture(params=CIPHER_CORES, ids=str)
def cipher(request):
    with _open(request.param, buffer_size=4096) as device:
        yield device


@pytest.fixture
def open_core():
    return _open
