"""Whole calls beside whole calls: "Where offloading pays", and the targets of the array calls."""

import ascon_hls
import pytest
from ascon_hls.explore.report import offload, plots, software
from ascon_hls.explore.report.software import HostRates
from ascon_hls.explore.report.study import Study
from ascon_hls.explore.report.tables import Table
from explore import synthetic

from benchmarks.subjects import arrays

HOST = HostRates(single={16: 5, 64: 20, 1536: 400, 65536: 9000}, batch={16: 900, 64: 4000, 1536: 20000})


def tables(timed):
    study = Study([synthetic.point("compact", *synthetic.CORES["compact"])], [])
    with plots.style():
        blocks = offload.beside_software(study, [], timed, [], 100).blocks
    return {t.name: [dict(zip(t.columns, row, strict=True)) for row in t.rows] for t in blocks if isinstance(t, Table)}


def test_ours_is_the_slower_of_host_and_fabric():
    found = tables(synthetic.SOFTWARE.model_copy(update={"hosts": {"compact": HOST}}))
    rows = {row["Work"]: row for row in found["break-even"]}
    single, batch = rows["64 B single"], rows["64 B batch"]
    assert (single["Slower"], single["Times AES-128-GCM"], single["Pays from, MHz"]) == ("host", 20 / 240, "never")
    fabric = batch["Fabric at 100 MHz, Mbit/s"]
    assert (batch["Slower"], batch["Times AES-128-GCM"]) == ("fabric", fabric / 240)
    assert batch["Pays from, MHz"] == pytest.approx(100 * 240 / fabric)
    assert [row["Mbit/s, 64 B"] for row in found["software"][:2]] == [fabric, 20]


def test_without_the_hosts_time_no_win_is_claimed():
    found = tables(synthetic.SOFTWARE)
    assert "break-even" not in found
    assert "without the host" in found["software"][0]["Source"]


def test_the_hosts_own_time_leaves_out_the_model(monkeypatch):
    class Device:
        core_seconds = 7

    def call():
        clock[0] += 5
        Device.core_seconds += 3

    clock = [0]
    monkeypatch.setattr(software.time, "perf_counter", lambda: clock[0])
    assert (software.own_seconds(call, Device), software.own_seconds(call)) == (2, 5)


def test_a_core_gets_the_host_of_its_kind():
    hosts = {name: HostRates(single={1: n}, batch={}) for n, name in enumerate(software._HOST_PRESETS)}
    timed = synthetic.SOFTWARE.model_copy(update={"hosts": hosts})
    assert [timed.host(ascon_hls.PRESETS[name]).single[1] for name in ("tiny", "line-rate", "ti", "packet")] == [
        0,
        1,
        2,
        3,
    ]


@pytest.mark.parametrize(
    ("short", "other", "missed"),
    [
        ({}, {}, []),
        ({"aesgcm_ns": 199}, {}, ["64 B, times an AESGCM loop's packets per second"]),
        ({"tenth_ns": 9}, {}, ["ten times the packets, times the time"]),
        ({"tenth_mb": 1.8}, {}, ["ten times the packets, times the memory"]),
        ({}, {"memcpy_ns": 30}, ["1,536 B, time over that of one memcpy"]),
        ({}, {"sealing_ns": 11}, ["64 B, seal_many, times an AESGCM loop's packets per second"]),
        ({}, {"cpp_ns": 11}, ["64 B, times Python's speed"]),
        ({}, {"python_ns": 9}, ["64 B, times Python's speed"]),
    ],
)
def test_each_target_of_the_array_calls_can_be_missed(short, other, missed, tmp_path):
    packet8 = {"config": "packet8", "host_ns": 10, "aesgcm_ns": 200, "tenth_ns": 10, "mb": 20, "tenth_mb": 2} | short
    figures = {"full_size_ns": 30, "memcpy_ns": 31, "sealing_ns": 10, "sealing_aesgcm_ns": 150}
    figures |= {"cpp_ns": 10, "python_ns": 10} | other
    measured = arrays.Arrays(machine="made up", packets=100, full_size_packets=10, short=[packet8], **figures)
    assert [target.figure for target in arrays.targets(measured) if target.missed] == missed
    arrays.save(measured, tmp_path)
    assert arrays.sections(tmp_path)[0].blocks == [arrays.tables(measured)["The host's own time"]]
