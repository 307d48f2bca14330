"""An FPGA accelerator for Ascon.

with ascon_hls.open(engine="sim") as dev:
    ciphertext = dev.encrypt(key, nonce, b"header", b"secret")
"""

from ascon_hls.config import PRESETS, VARIANTS, Config
from ascon_hls.device import Device
from ascon_hls.engines import open_device as open
from ascon_hls.engines.model import Stalls
from ascon_hls.errors import DeviceError, DeviceTimeout, Error, InvalidTag, SetupError
from ascon_hls.jobs import Decrypt, Encrypt, Hash, Mac

__all__ = [
    "PRESETS",
    "VARIANTS",
    "Config",
    "Decrypt",
    "Device",
    "DeviceError",
    "DeviceTimeout",
    "Encrypt",
    "Error",
    "Hash",
    "InvalidTag",
    "Mac",
    "SetupError",
    "Stalls",
    "open",
]
