"""A real Dask cluster on loopback. Each worker has its own folders, and only the workers have a Vivado."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
from unittest import mock

import distributed
import pytest
from ascon_hls.explore.sweep import environment, pools
from explore.waiting import wait_for
from targets.amd import amd_tools

pytestmark = pytest.mark.xdist_group("cluster")

SPACE = 'backend = "bitstream"\nboard = "kv260"\nrtl = "open"\nmhz = [100, 250]'
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextlib.contextmanager
def dask(program, *arguments, **options):
    command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments, *LOOPBACK]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield
        finally:
            process.kill()


@pytest.fixture(scope="module")
def machines(tmp_path_factory):
    return [tmp_path_factory.mktemp("worker") for _ in range(2)]


@pytest.fixture(scope="module")
def address(tmp_path_factory, machines, new_cache):
    card = tmp_path_factory.mktemp("scheduler") / "scheduler.json"
    with contextlib.ExitStack() as running:
        running.enter_context(dask("scheduler", "--port", "0", "--scheduler-file", card))
        wait_for(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        found = json.loads(card.read_text())["address"]
        for disk in machines:
            own = {"PATH": amd_tools.install(disk / "bin"), "ASCON_HLS_CACHE": str(new_cache(disk / "cache"))}
            variables = {**os.environ, **own, "TMPDIR": str(disk)}
            running.enter_context(dask("worker", found, "--nthreads", "1", "--no-nanny", cwd=disk, env=variables))
        with distributed.Client(found, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield found


def test_points_run_on_the_workers_and_their_files_come_back(address, machines, run_sweep, tmp_path):
    points, _ = run_sweep(SPACE, "--scheduler", address)
    assert [point.environment.tools["vivado"] for point in points] == [amd_tools.VERSION] * 2
    built = [list(disk.glob("cache/vivado-*/kept/ascon.bit")) for disk in machines]
    assert list(map(len, built)) == [1, 1]
    returned = (tmp_path / "out").glob("builds/*/*/ascon.bit")
    assert sorted(path.read_bytes() for path in returned) == sorted(path.read_bytes() for (path,) in built)

    for (path,) in built:
        shutil.rmtree(path.parents[1])
    again, printed = run_sweep(SPACE, "--scheduler", address)
    assert again == points and "0 to run" in printed


def test_workers_with_other_sources_are_refused(address, run_sweep, monkeypatch):
    monkeypatch.setattr(environment, "kernel_digest", lambda: "edited here")
    assert "has other kernel sources" in run_sweep(SPACE, "--scheduler", address, code=1)[1]


@pytest.mark.parametrize(
    ("script", "message"), [("echo vivado v2023.2", "differs from"), ("exit 3", "cannot run this sweep")]
)
def test_a_worker_with_another_or_a_broken_tool_is_named(address, machines, run_sweep, script, message):
    (machines[1] / "bin" / "vivado").write_text(f"#!/bin/sh\n{script}\n")
    try:
        assert message in run_sweep(SPACE, "--scheduler", address, code=1)[1]
    finally:
        amd_tools.install(machines[1] / "bin")


def test_a_scheduler_that_is_not_there(run_sweep, monkeypatch):
    monkeypatch.setattr(pools, "CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        _, printed = run_sweep(SPACE, "--scheduler", f"127.0.0.1:{reserved.getsockname()[1]}", code=1)
    assert "cannot reach a Dask scheduler" in printed


def test_a_cluster_without_workers_under_python_3_10(run_sweep, monkeypatch):
    class OwnTimeout(Exception):
        """Before Python 3.11, asyncio's time-out is not the built-in one."""

    client = mock.MagicMock(**{"wait_for_workers.side_effect": OwnTimeout, "__exit__.return_value": False})
    monkeypatch.setattr(pools.asyncio, "TimeoutError", OwnTimeout)
    monkeypatch.setattr(distributed, "Client", lambda *arguments, **options: client)
    assert "no worker joined" in run_sweep(SPACE, "--scheduler", "a stand-in", code=1)[1]
