import ascon_hls
import pytest

try:
    from hypothesis import settings
except ImportError:
    # The environments that hold PYNQ run no property tests.
    pass
else:
    settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=50)
    settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sim():
    """A native core with every variant."""
    with ascon_hls.open("sim", "all") as device:
        yield device
