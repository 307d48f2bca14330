"""The report and the benchmark for standard cells, on made-up figures."""

import csv

from ascon_hls.cli import main
from ascon_hls.config import parse
from ascon_hls.explore.report import hardware, plots
from ascon_hls.explore.report.document import Picture
from ascon_hls.explore.report.study import Study
from ascon_hls.targets.records import Implementation
from explore import synthetic

from benchmarks.subjects import asic


def point(name, kge, pj_per_bit=1.0):
    made = synthetic.point(name, target=["asic"])
    figures = {"area": kge, "area_unit": "kGE", "mhz": 1000, "pj_per_bit": pj_per_bit}
    made.implementations = [Implementation(target="asic", stage="before layout", tool="made up", part="toy", **figures)]
    return made


def test_published_designs_are_marked_as_theirs():
    with plots.style():
        blocks = hardware.area(Study([point("compact", 15)], [])).blocks
    pictures = [block for block in blocks if isinstance(block, Picture)]
    assert [picture.name for picture in pictures] == ["throughput-area", "energy-area"]
    for picture in pictures:
        axes = picture.figure.axes[0]
        assert "before layout" in axes.get_title("left") and "before layout" in picture.source
        assert {"compact", "bit-serial", "RECO-HCON"} <= {text.get_text() for text in axes.texts}
        assert "Gross et al.'s figures: 90 nm, routed" in axes.get_legend_handles_labels()[1]


def test_a_serial_core_is_not_drawn_or_counted_as_one_of_whole_rounds():
    with plots.style():
        figure = plots.energy_area(Study([point("mmio-serial", 4), point("mmio-ti-serial", 9)], []).groups[0])
    assert figure.axes[0].get_legend_handles_labels()[1] == ["masked", "ALU or bit-serial"]
    assert [hardware.fresh_bits(parse(name)) for name in ("ti", "mmio-ti-serial")] == [4, "4 in each clock"]


def test_every_table_of_areas_says_before_layout(tmp_path):
    folder = synthetic.save(tmp_path, [point("compact", 15), point("masked1", 50)])
    assert main(["report", str(folder), "--no-software"]) == 0
    tables = tmp_path / "report/tables"
    assert all("before layout" in (tables / f"{name}.tex").read_text() for name in ("points", "masking"))
    rows = {row["Design"]: row for row in csv.DictReader((tables / "published.csv").read_text().splitlines())}
    assert (rows["one round"]["kGE"], rows["one round"]["pJ/bit"]) == ("7.95", "4.125")


def test_the_benchmark_misses_what_is_too_large_or_absent(monkeypatch):
    goals = {"compact": 16, "fast": 20, "tiny": 11}
    monkeypatch.setattr(asic, "GOALS", {name: (kge, asic.published.ALU) for name, kge in goals.items()})
    judged = asic.targets(Study([point("compact", 15), point("fast", 22)], []))
    assert {target.subject: target.verdict for target in judged if "kGE" in target.figure} == {
        "compact": "met",
        "fast": "MISSED",
        "tiny": "MISSED: not measured",
    }
