import pytest
from ascon_hls import ethernet
from support import slow

PRESETS = ("eth1", "eth25", "eth100")
MODELS = [
    *(("sim", preset) for preset in PRESETS),
    ("rtl", "eth1"),
    *slow(("rtl", preset) for preset in PRESETS[1:]),
]


@pytest.fixture(params=MODELS, ids="-".join)
def end(request):
    """Its sinks refuse a gap in a frame, and any data on the output's wires that is no part of a frame."""
    with ethernet.open(*request.param) as opened:
        yield opened
