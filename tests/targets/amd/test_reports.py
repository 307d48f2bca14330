"""The report parsers, on real files from AMD's tools and on damaged ones."""

import pytest
from ascon_hls.targets.amd import reports
from ascon_hls.targets.amd.reports import Power, ReportError, Timing, Utilization
from support.shared import SHARED, needs_shared

SAMPLES = SHARED / "vendor-reports"
real = needs_shared("vendor-reports")
PARSERS = {"util": reports.utilization, "timing": reports.timing, "power": reports.power, "csynth": reports.csynth}


@real
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("util_2019.2_artix7.rpt", Utilization(1009, 920, 0, 0)),
        ("util_2021.1_kv260_placed.rpt", Utilization(24045, 34160, 89.5, 111)),
        ("util_2023.2_hierarchical.rpt", Utilization(4289, 4567, 96, 133)),
    ],
)
def test_utilization(name, expected):
    assert reports.utilization(SAMPLES / name) == expected


@real
@pytest.mark.parametrize(
    ("name", "slacks", "periods", "failure"),
    [
        ("timing_2023.2_pass.rpt", (0.55, 0, 0.025), [10, 10, 10], None),
        ("timing_2019.2_artix7_fail.rpt", (-3.463, -4.14, 0.097), [5], "setup timing is missed by 3.463 ns"),
        ("timing_2021.1_kv260_no_paths.rpt", (None, None, None), [10, 10], "no path was timed"),
    ],
)
def test_timing(name, slacks, periods, failure):
    timing = reports.timing(SAMPLES / name)
    assert (timing.wns_ns, timing.tns_ns, timing.whs_ns) == slacks
    assert list(timing.periods_ns.values()) == periods
    assert (timing.failure, timing.met) == (failure, failure is None)


@real
def test_registers_without_a_clock_are_read(tmp_path):
    text = (SAMPLES / "timing_2023.2_pass.rpt").read_text()
    (tmp_path / "report").write_text(text.replace("are 0 register/latch pins", "are 12 register/latch pins", 1))
    assert reports.timing(tmp_path / "report").failure == "12 register pins have no clock"


@real
def test_power():
    assert reports.power(SAMPLES / "power_2021.1_kv260.rpt") == Power(4.149, 3.817, 0.332, "Low")


@real
@pytest.mark.parametrize(
    ("name", "estimate", "period", "interval", "loops"),
    [
        ("csynth_2020.1_dataflow.xml", Utilization(2532, 7969, 0, 73), 4.049, 8, {}),
        ("csynth_2022.2_axis_undef_latency.xml", Utilization(218, 149, 0, 0), 6.613, None, {"VITIS_LOOP_31_1": 1}),
        ("csynth_2023.1_combinational.xml", Utilization(0, 0, 0, 0), None, 1, {}),
    ],
)
def test_csynth(name, estimate, period, interval, loops):
    report = reports.csynth(SAMPLES / name)
    assert report.version == name.split("_")[1]
    assert (report.estimate, report.period_ns) == (estimate, period)
    assert (report.interval, report.loop_intervals) == (interval, loops)


@real
def test_reports_from_windows_read_the_same(tmp_path):
    for kind, parse in PARSERS.items():
        for sample in SAMPLES.glob(f"{kind}_*"):
            (tmp_path / "copy").write_bytes(b"\xef\xbb\xbf" + "\r\n".join(sample.read_text().splitlines()).encode())
            assert parse(tmp_path / "copy") == parse(sample)


@pytest.mark.parametrize(
    ("change", "failure"),
    [
        ({}, None),
        ({"wns_ns": -0.001}, "setup timing is missed by 0.001 ns"),
        ({"whs_ns": -0.02}, "hold timing is missed by 0.020 ns"),
        ({"pulse_width_slack_ns": -0.1}, "pulse-width timing is missed by 0.100 ns"),
        ({"wns_ns": -0.0, "failing_endpoints": 2}, "2 endpoints miss timing"),
        ({"whs_ns": None}, "no path was timed"),
        ({"periods_ns": {}}, "the design has no clock"),
    ],
)
def test_what_counts_as_met(change, failure):
    slacks = {"wns_ns": 0.0, "tns_ns": 0.0, "whs_ns": 0.0, "pulse_width_slack_ns": 0.0}
    clean = {**slacks, "failing_endpoints": 0, "unclocked_pins": 0, "periods_ns": {"clk": 4.0}}
    assert Timing(**clean | change).failure == failure


@pytest.mark.parametrize("parse", PARSERS.values())
@pytest.mark.parametrize("data", [b"", b"\xff\x00\xfe", b"<profile/>", b"| Design Timing Summary\n| CLB LUTs | 12 |\n"])
def test_a_damaged_report_is_refused_by_name(tmp_path, parse, data):
    (tmp_path / "damaged.rpt").write_bytes(data)
    with pytest.raises(ReportError, match=r"damaged\.rpt"):
        parse(tmp_path / "damaged.rpt")


@real
def test_each_clock_has_its_own_slack():
    timing = reports.timing(SAMPLES / "timing_2023.2_pass.rpt")
    assert timing.clock_wns_ns == {"clk_out1_system_clk_wiz_0_0_1": 0.55}
    assert (timing.wns_at(99.999), timing.wns_at(250)) == (0.55, None)
