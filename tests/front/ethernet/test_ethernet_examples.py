"""The programs of examples/ethernet/, and the examples of docs/cores/ethernet.md."""

import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ascon_hls import ethernet
from scapy.layers.inet import IP, UDP
from scapy.layers.l2 import ARP, Ether
from scapy.utils import wrpcap
from support import ROOT

EXAMPLES = ROOT / "examples" / "ethernet"
PAGE = (ROOT / "docs/cores/ethernet.md").read_text()


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=300, **options).stdout


def test_the_pages_python_runs():
    with ethernet.open("sim", "eth25") as board:
        names = {"MMIO": lambda base, size: Window(board.model), "BASE": 0}
        for code in re.findall(r"```python\n(.*?)```", PAGE, re.S):
            exec(code.replace('"rtl"', '"sim"').replace("from pynq import MMIO", ""), names)


class Window:
    """Nothing but the two methods of PYNQ's MMIO."""

    def __init__(self, model):
        self.read, self.write = model.read, model.write


@pytest.mark.slow
def test_the_pages_commands_and_c_run(tmp_path):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    script = re.search(r"```sh\n(ascon-hls rtl.*?)```", PAGE, re.S)[1]
    assert b"PASS" in run("sh", "-ec", script, cwd=tmp_path, env=os.environ | {"PATH": path})

    (tmp_path / "keys.c").write_text(re.search(r"```c\n(.*?)```", PAGE, re.S)[1])
    run("gcc", "-std=c99", "-Wall", "-Werror", "-c", "-Ilink/include", "keys.c", cwd=tmp_path)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("tshark"), reason="tshark is not installed")
def test_tshark_dissects_a_protected_capture(tmp_path):
    addresses = Ether(dst="02:00:00:00:00:02", src="02:00:00:00:00:01")
    datagram = IP(src="192.0.2.1", dst="192.0.2.2") / UDP()
    request = ARP(hwsrc="02:00:00:00:00:01", psrc="192.0.2.1", pdst="192.0.2.2")
    frames = [addresses / request, *(addresses / datagram / (b"secret" * n) for n in (10, 300, 245))]
    wrpcap(str(tmp_path / "plain.pcap"), frames)
    said = run(sys.executable, EXAMPLES / "protect_pcap.py", "plain.pcap", "line.pcap", cwd=tmp_path, text=True)
    assert said == "3 passed, 1 too_long\n" and b"secret" not in (tmp_path / "line.pcap").read_bytes()

    fields = [
        f"-e{name}" for name in ("frame.len", "macsec.TCI.E", "macsec.SL", "macsec.PN", "macsec.SCI.port_identifier")
    ]
    rows = run("tshark", "-nr", tmp_path / "line.pcap", "-Tfields", *fields, text=True).splitlines()
    assert [[int(cell, 0) for cell in row.split()] for row in rows] == [
        [74, 1, 30, 1, 1],
        [134, 1, 0, 2, 1],
        [1544, 1, 0, 3, 1],
    ]


SERVE = """
import socket, sys
with socket.create_server(("192.0.2.2", 5000)) as server:
    print(flush=True)
    sys.stdout.buffer.write(server.accept()[0].makefile("rb").read())
"""
SEND = """
import socket, sys, time
with socket.create_connection(("192.0.2.2", 5000)) as link:
    while part := sys.stdin.buffer.read(50_000):
        link.sendall(part)
        time.sleep(0.05)
"""


@pytest.mark.slow
def test_pings_and_a_file_cross_the_link_while_its_keys_change():
    if os.geteuid() != 0 or not Path("/dev/net/tun").exists() or not shutil.which("ping"):
        pytest.skip("making network namespaces takes root, /dev/net/tun and ping")
    name, data = f"ascon-test-{os.getpid()}", random.Random(1).randbytes(1_000_000)
    a, b = (("ip", "netns", "exec", f"{name}-{side}") for side in "ab")
    command = [sys.executable, EXAMPLES / "tap_link.py", "--name", name, "--key-seconds", "0.1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as link:
        try:
            assert "new keys" in link.stdout.readline()
            assert b" 20 received" in run(*a, "ping", "-n", "-c20", "-i0.05", "-s1472", "192.0.2.2")
            serve = [*b, "timeout", "300", sys.executable, "-c", SERVE]
            with subprocess.Popen(serve, stdout=subprocess.PIPE) as server:
                server.stdout.readline()
                run(*a, sys.executable, "-c", SEND, input=data)
                assert server.stdout.read() == data
        finally:
            link.terminate()
        said = link.stdout.read()
    counts = re.findall(r"'(\w+)': ([1-9]\d*)", said)
    assert said.count("new keys") > 4 and [fate for fate, _ in counts] == ["passed"] * 4
    assert name not in run("ip", "netns", "list", text=True)
