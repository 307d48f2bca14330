import csv
import dataclasses
import itertools
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from ascon_hls.cli import main
from ascon_hls.explore import sweep
from ascon_hls.explore.report import board, build, hardware, peers, plots, software
from ascon_hls.explore.report.study import Study
from ascon_hls.explore.report.tables import Table, number
from ascon_hls.explore.sweep import views
from ascon_hls.explore.sweep.results import Point
from ascon_hls.targets.records import Task
from explore import synthetic
from support import ROOT

pytestmark = pytest.mark.xdist_group("report")

BUILD_ID = "0123456789abcdef"
MARKUP = '=1+1 <b id="injected">bold</b> | ``` \\input{x} 50% $a_b$'
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


def overlay_points():
    return [
        synthetic.routed("compact", 1500, 250, board="kv260", build_id=BUILD_ID, overlay_luts=6500),
        synthetic.routed("fast", 2500, 250, board="kv260", wns_ns=-0.3, timing_failure=MARKUP),
    ]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    failed = Point(task=Task(config="masked1,order=5"), status="failed", error=MARKUP, log=MARKUP)
    pending = Point(task=Task(config="masked1,order=4"))
    folder = synthetic.save(tmp_path_factory.mktemp("sweep"), [*synthetic.points(), *overlay_points(), failed, pending])
    (folder / "bench.json").write_text(json.dumps(synthetic.bench(BUILD_ID)))
    assert main(["report", str(folder), "--max-luts", "6,000", "--message-bytes", "64", "--order", "1"]) == 0
    return folder / "report"


def table(report, name):
    with (report / "tables" / f"{name}.csv").open() as file:
        return list(csv.DictReader(file))


def test_the_page_loads_nothing_and_the_markdown_has_its_pictures(report):
    page = (report / "report.html").read_text()
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^"]*)"', page)} == {"data:", "#sect"}
    assert "url(" not in page and "@import" not in page
    pictures = re.findall(r"!\[.*?\]\((.*?)\)", (report / "report.md").read_text())
    assert {"throughput-area.svg", "throughput-size.svg", "masking.svg", "software.svg"} <= set(pictures)
    assert all(ElementTree.parse(report / name).getroot().tag.endswith("svg") for name in pictures)
    assert page.count("<figure>") == page.count("<b>Source.</b>") == len(pictures) + page.count("<table")


def test_the_figures_follow_from_the_results(report):
    row = next(row for row in table(report, "points") if row["Configuration"] == "line-rate")
    assert float(row["bit/clock, one long message"]) == pytest.approx(16, rel=0.01)
    assert float(row["bit/clock per 1000 LUTs"]) == pytest.approx(float(row["bit/clock, 1,536 B batch"]) / 6.7, 1e-4)
    (overlay,) = table(report, "points-3")
    assert (overlay["Core LUTs"], overlay["Overlay LUTs"]) == ("1500", "6500")
    assert [row["Timing"][:6] for row in table(report, "runs-1")] == ["met", "MISSED"]
    assert [row["Better"] for row in table(report, "gadget")] == ["separate", "separate"]
    assert r"tiny & 460 & 390 & 5 & 1,025 & 0.125" in (report / "tables" / "points.tex").read_text()


def test_each_speed_beside_software_says_what_it_is(report):
    rows = {(row["Implementation"], row["Source"].split()[0]): row for row in table(report, "software")}
    assert float(rows["compact, one message", "projection:"]["Mbit/s, long"]) == pytest.approx(1600, rel=0.01)
    assert "100 MHz" in rows["compact, one message", "projection:"]["Source"]
    assert float(rows["C Ascon-128a, Cortex-A53", "published:"]["Mbit/s, long"]) == pytest.approx(1200 * 8 / 7.3)
    assert float(rows["AES-128-GCM", "measured:"]["Mbit/s, 64 B"]) > 0
    assert float(rows["pyascon Ascon-128a", "measured:"]["Mbit/s, 64 B"]) > 0
    assert float(rows["compact, one message", "measured"]["Mbit/s, 64 B"]) == pytest.approx(2.557, rel=0.001)


def test_software_is_timed_per_call(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(software.time, "process_time", lambda: clock[0])
    calls = [lambda cost=cost: clock.__setitem__(0, clock[0] + cost) for cost in (1e-4, 2)]
    assert software.seconds_per_call(calls) == pytest.approx([1e-4, 2])


def test_text_stays_text(report):
    assert '<b id="injected">' not in (report / "report.html").read_text()
    odd = Table("odd", ["Text", "Slack"], [[MARKUP, -0.5]], "a\nsource")
    assert next(csv.reader(odd.csv().splitlines()[1:])) == [f"'{MARKUP}", "-0.5"]
    assert r"\textbackslash{}input\{x\} 50\% \$a\_b\$" in odd.latex() and odd.latex().startswith("% a source\n")
    assert r"\<b" in odd.markdown() and r" \| \`\`\` " in odd.markdown()
    assert "\n````\n=1+1" in (report / "report.md").read_text()
    assert "'=1+1" in views.as_csv(sweep.load(report.parent))


def test_numbers_keep_three_digits():
    values = (1234, 1234.5, 99.96, 16.0, 0.12345, -0.3, 0.0, None)
    assert [number(value) for value in values] == ["1,234", "1,234", "100", "16.0", "0.123", "-0.300", "0.0", ""]


def pictures(group):
    return {picture.name: picture.figure for picture in hardware.pictures(group)}


def test_presets_and_other_cores_have_labels_that_touch_nothing():
    group = Study(synthetic.points(), []).groups[0]
    with plots.style():
        unmasked, masked = pictures(group)["throughput-area"].axes
        for axes, ours, theirs in ((unmasked, "compact", "GMU r=2"), (masked, "masked1", "hardware-sca d=1")):
            boxes = {text.get_text(): text.get_window_extent() for text in axes.texts}
            assert {ours, theirs} <= set(boxes) and len(boxes) <= 12
            assert not any(first.overlaps(second) for first, second in itertools.combinations(boxes.values(), 2))
            paths = [
                line.get_transform().transform_path(line.get_path())
                for line in axes.lines
                if line.get_label()[0] != "_"
            ]
            assert not any(
                path.intersects_bbox(box, filled=False) for path in paths if len(path) > 1 for box in boxes.values()
            )


def test_the_first_picture_ranks_by_throughput_per_lut_with_the_depth_beside_it():
    mapped, routed = Study(synthetic.points(), []).groups
    with plots.style():
        drawn = pictures(mapped)
        assert next(iter(drawn)) == "efficiency"
        axes = drawn["efficiency"].axes[0]
        assert axes.get_yticklabels()[-1].get_text() == "compact,unroll=4"
        assert axes.patches[-1].get_width() == pytest.approx(64 / 3.15, rel=0.01)
        assert axes.texts[-1].get_text() == "3,150 LUTs, 5 levels"
        ecp5 = pictures(dataclasses.replace(routed, tool=peers.ROUTER))
        assert "bluelight r=2" in [text.get_text() for text in ecp5["throughput-area"].axes[0].texts]


def test_peers_stand_only_beside_their_own_tool():
    point = synthetic.point("nist,algorithms=Hash256")
    point.loads = [load for load in point.loads if load.operation == "hash"]
    other = synthetic.point("compact")
    other.implementations[0].tool = "another Yosys"
    for lonely in (point, other):
        assert "bluelight" not in build.markdown(build.compose(build.Report(Study([lonely], []))).sections)


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({}, None),
        ({"simulated": True}, "from a simulation"),
        ({"known_answers": {"passed": False}}, "wrong known answer"),
        ({"build": {"config": "compact", "build_id": "f" * 16}}, "build identity"),
        ({"build": {"config": "fast", "build_id": None}}, "build identity"),
    ],
)
def test_a_board_result_is_merged_by_build_identity_only(tmp_path, changes, refusal):
    (tmp_path / "b.json").write_text(json.dumps(synthetic.bench(BUILD_ID, **changes)), encoding="utf-16")
    run = board.read(tmp_path / "b.json", Study(overlay_points(), []))
    assert refusal in run.refusal and not run.measurements if refusal else run.made.overlay_luts == 6500


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "there are no results"),
        ('{"format": "ascon-hls-sw', "is not JSON"),
        ("[]", "not in the format"),
        ('{"format": "ascon-hls-sweep", "version": 2}', "has version 2"),
        ('{"format": "ascon-hls-sweep", "version": 1, "points": [{"task": {"config": "x"}}]}', "points.0.task.config"),
    ],
)
def test_bad_results_are_named(tmp_path, capsys, content, message):
    if content:
        (tmp_path / "results.json").write_text(content)
    assert main(["report", str(tmp_path)]) == 1
    assert message in capsys.readouterr().err


def test_a_new_report_drops_only_its_own_old_files(report, tmp_path):
    shutil.copytree(report, tmp_path / "report")
    (tmp_path / "report" / "mine.svg").touch()
    synthetic.save(tmp_path, [Point(task=Task(config="compact"))])
    assert main(["report", str(tmp_path), "--no-software", "--max-luts", "3000"]) == 1
    assert [path.name for path in (tmp_path / "report").glob("*.svg")] == ["mine.svg"]
    assert "Pending: 1." in (tmp_path / "report" / "report.md").read_text()


PROBE = """<script>
addEventListener("load", () => {
  const table = document.getElementById("points");
  const sortedBy = (column) => {
    table.tHead.rows[0].cells[column].querySelector("button").click();
    return [...table.tBodies[0].rows].map((row) => row.cells[column].textContent);
  };
  const filtered = (words) => {
    const input = table.closest("figure").querySelector("input");
    input.value = words;
    input.dispatchEvent(new Event("input"));
    return [...table.tBodies[0].rows].filter((row) => row.offsetHeight).map((row) => row.cells[0].textContent);
  };
  document.body.textContent = JSON.stringify({
    filtered: [filtered("Partition luts <= 590"), filtered("masked -leveled LUTs>12,000"), filtered("").length],
    names: sortedBy(0), ascending: sortedBy(1), descending: sortedBy(1),
    pictures: [...document.images].map((image) => image.naturalWidth),
    injected: !!document.getElementById("injected"),
    overflows: document.documentElement.scrollWidth > innerWidth,
  });
});
</script>"""


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_the_page_in_a_browser(report, tmp_path):
    page = tmp_path / "alone.html"
    page.write_text((report / "report.html").read_text() + PROBE)
    quiet = ["gpu", "quic", "background-networking", "component-update", "sync"]
    options = ["--headless", "--no-first-run", *(f"--disable-{feature}" for feature in quiet)]
    options += [f"--user-data-dir={tmp_path / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
    command = [CHROMIUM, *options, "--window-size=600,900", "--dump-dom", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    seen = json.loads(re.search(r"<body>(.*)</body>", dom, re.DOTALL)[1])
    luts = [f"{luts:,}" for luts in sorted(figures[0] for figures in synthetic.CORES.values())]
    assert seen["ascending"] == luts and seen["descending"] == luts[::-1]
    assert seen["names"].index("compact,partition=8") < seen["names"].index("compact,partition=16")
    assert seen["filtered"] == [
        ["compact,partition=32", "compact,partition=16"],
        ["masked2,interleave=2", "masked1,order=3"],
        len(synthetic.CORES),
    ]
    assert len(seen["pictures"]) == 7 and all(seen["pictures"])
    assert not seen["injected"] and not seen["overflows"]


def test_the_notebook_runs(report, monkeypatch, capsys):
    monkeypatch.setenv("ASCON_HLS_SWEEP", str(report.parent))
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = {}
    for cell in json.loads((ROOT / "docs" / "sweep.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert len(names["cores"]) == len(synthetic.CORES)
    assert "$ make overlay CONFIG=leveled1" in capsys.readouterr().out


def test_a_report_neither_replaces_nor_removes_its_input(tmp_path, capsys):
    stored = synthetic.save(tmp_path, [Point(task=Task(config="compact"))]) / "results.json"
    (tmp_path / ".files").write_text("results.json\n")
    command = ["report", "-o", str(tmp_path), "--no-software"]
    assert main([*command, str(tmp_path)]) == 0
    before = stored.read_text()
    stored.replace(tmp_path / "report.md")
    assert main([*command, str(tmp_path / "report.md")]) == 1
    assert "is also the input" in capsys.readouterr().err and (tmp_path / "report.md").read_text() == before
