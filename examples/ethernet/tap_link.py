"""Joins two new network namespaces with a link that has a simulated encryptor at each end. Run it as root.

    NAME-a (192.0.2.1) -- TAP -- encryptor == line == encryptor -- TAP -- NAME-b (192.0.2.2)

It runs until it is interrupted, and changes both keys as it goes.
"""

from __future__ import annotations

import argparse
import contextlib
import fcntl
import os
import select
import signal
import struct
import subprocess
import sys
import time
from collections.abc import Iterator

from ascon_hls import Error, ethernet

# From linux/if_tun.h.
TUNSETIFF, IFF_TAP, IFF_NO_PI = 0x400454CA, 0x0002, 0x1000


def ip(*arguments: str) -> None:
    subprocess.run(["ip", *arguments], check=True)


@contextlib.contextmanager
def host(name: str, address: str) -> Iterator[int]:
    """A namespace whose only way out is the TAP device with this file descriptor."""
    ip("netns", "add", name)
    with contextlib.ExitStack() as undo:
        undo.callback(ip, "netns", "delete", name)
        tap = os.open("/dev/net/tun", os.O_RDWR | os.O_NONBLOCK)
        undo.callback(os.close, tap)
        request = fcntl.ioctl(tap, TUNSETIFF, struct.pack("16sH22x", b"ascon%d", IFF_TAP | IFF_NO_PI))
        device = request[:16].rstrip(b"\0").decode()
        ip("link", "set", device, "netns", name)
        ip("-n", name, "address", "add", address, "dev", device)
        ip("-n", name, "link", "set", device, "up")
        yield tap


def waiting_frames(tap: int) -> list[bytes]:
    frames: list[bytes] = []
    with contextlib.suppress(BlockingIOError):
        while len(frames) < 64:
            frames.append(os.read(tap, 65536))
    return frames


def carry(ends: list[ethernet.Encryptor], taps: list[int], key_seconds: float) -> None:
    directions = list(zip(taps, ends, reversed(ends), reversed(taps), strict=True))
    while True:
        for _, sender, receiver, _ in directions:
            receiver.accept(sender.new_key())  # Between real machines, the key goes over a channel of your own.
            sender.switch()
        print("The link has new keys.", flush=True)
        due = time.monotonic() + key_seconds
        while (left := due - time.monotonic()) > 0:
            select.select(taps, [], [], left)
            for source, sender, receiver, sink in directions:
                for frame in receiver.validate(sender.protect(waiting_frames(source))):
                    os.write(sink, frame)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--name", default="ascon", help="of the namespaces (default: ascon)")
    parser.add_argument("--engine", choices=("sim", "rtl"), default="sim")
    parser.add_argument("--configs", nargs=2, default=("eth100", "eth25"), help="of the two ends")
    parser.add_argument("--key-seconds", type=float, default=1, help="between changes of key (default: 1)")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.ExitStack() as stack:
        ends = [stack.enter_context(ethernet.open(options.engine, config)) for config in options.configs]
        taps = [
            stack.enter_context(host(f"{options.name}-{side}", f"192.0.2.{n}/24")) for n, side in enumerate("ab", 1)
        ]
        with contextlib.suppress(KeyboardInterrupt):
            carry(ends, taps, options.key_seconds)
        for side, end in zip("ab", ends, strict=True):
            print(side, end.counters)


if __name__ == "__main__":
    try:
        main()
    except (Error, OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
