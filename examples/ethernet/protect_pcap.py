"""Writes what a capture would look like on the protected line, under a fresh key that is then thrown away."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from ascon_hls import Error, ethernet
from scapy.error import Scapy_Exception
from scapy.layers.l2 import Ether
from scapy.utils import rdpcap, wrpcap


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plain", type=Path, help="a pcap or pcapng file of Ethernet frames without their FCS")
    parser.add_argument("protected", type=Path, help="the pcap file to write")
    parser.add_argument("--config", default="eth25")
    options = parser.parse_args()

    packets = []
    with ethernet.open("sim", options.config) as end:
        end.new_key()
        end.switch()
        for captured in rdpcap(str(options.plain)):
            if not isinstance(captured, Ether):
                raise ValueError(f"{options.plain} holds something other than Ethernet frames")
            for frame in end.protect([captured.original]):
                packets.append(Ether(frame))
                packets[-1].time = captured.time
        wrpcap(str(options.protected), packets)
        print(", ".join(f"{count} {fate}" for fate, count in end.counters.transmit.items() if count))


if __name__ == "__main__":
    try:
        main()
    except (Error, OSError, ValueError, Scapy_Exception) as error:
        sys.exit(f"error: {error}")
