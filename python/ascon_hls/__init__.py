"""An FPGA accelerator for Ascon.

with ascon_hls.open(engine="sim") as dev:
    box = dev.seal(ascon_hls.generate_key(), b"secret")
"""

from typing import TYPE_CHECKING, Any

from ascon_hls.api.device import Device
from ascon_hls.api.jobs import Decrypt, Encrypt, Hash, Mac, borrow, generate_key
from ascon_hls.api.objects import Aead, Hasher
from ascon_hls.api.opening import open_device as open
from ascon_hls.api.stalls import Stalls
from ascon_hls.config import PRESETS, VARIANTS, Config
from ascon_hls.errors import DeviceError, DeviceTimeout, Error, InvalidTag, SetupError

if TYPE_CHECKING:
    from ascon_hls.api.packets import Packets

__all__ = [
    "PRESETS",
    "VARIANTS",
    "Aead",
    "Config",
    "Decrypt",
    "Device",
    "DeviceError",
    "DeviceTimeout",
    "Encrypt",
    "Error",
    "Hash",
    "Hasher",
    "InvalidTag",
    "Mac",
    "Packets",
    "SetupError",
    "Stalls",
    "borrow",
    "generate_key",
    "open",
]


def __getattr__(name: str) -> Any:
    """The names that are slow to load."""
    if name == "__version__":
        from importlib.metadata import version

        return version("ascon-hls")
    if name == "Packets":
        from ascon_hls.api.packets import Packets

        return Packets
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
