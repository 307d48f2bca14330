import re
import shutil
import sys
from pathlib import Path

import pytest
from ascon_hls.errors import Error
from ascon_hls.explore import sweep
from ascon_hls.explore.report.study import Study
from ascon_hls.targets.records import Leakage
from explore import synthetic
from support import ROOT

from benchmarks import __main__ as command
from benchmarks import docs, subjects
from benchmarks.subjects import core, host


def missed(points):
    return {(target.subject, target.figure) for target in core.targets(Study(points, [])) if target.missed}


def changed(name, *figures):
    new = synthetic.point(name, *figures)
    return [new if point.task == new.task else point for point in synthetic.points()]


@pytest.mark.parametrize(
    ("point", "target"),
    [
        (("compact", 1530, 8, 1750, 190), ("compact", "bit/clock per 1000 LUTs")),
        (("compact", 1280, 8, 1750, 180), ("compact", "Mbit/s per LUT4, ECP5")),
        (("compact", 1280, 8), ("compact", "Mbit/s per LUT4, ECP5")),
        (("fast", 2010, 4, 2900, 130), ("fast", "bit/clock per 1000 LUTs")),
        (("all", 2350, 9), ("all", "clocks per block")),
        (("line-rate", 7800, 8, 8300, 185), ("line-rate", "256 x 1,536 B: bit/clock per 1000 LUTs")),
        (("tiny", 460, 1201), ("tiny", "clocks per block")),
        (("compact,partition=8", 950, 129), ("partition=8", "LUTs, against partition=4")),
        (("masked1", 5040, 16), ("masked1", "LUTs")),
        (("masked1,interleave=2", 6500, 16), ("masked1,interleave=2", "a batch of 1,536 B: bit/clock per 1000 LUTs")),
    ],
)
def test_one_worse_figure_misses_one_target(point, target):
    assert missed(changed(*point)) == {target}


def test_a_leak_or_a_missing_check_is_a_miss():
    points = {point.task.config: point for point in synthetic.points()}
    points["ti"].leakage, points["masked2"].leakage = Leakage(passed=False, summary="a leak"), None
    assert missed(list(points.values())) == {(name, "leakage checks failed") for name in ("ti", "masked2")}


def test_nothing_measured_meets_nothing():
    assert all(target.missed for target in core.targets(Study([], [])))


def test_a_batch_figure_has_the_single_message_beside_it():
    batches = [t for t in core.targets(Study(synthetic.points(), [])) if t.subject == "line-rate"]
    assert len(batches) == 4 and all(target.single < target.measured / 4 for target in batches)


@pytest.fixture
def bench(tmp_path, monkeypatch, capsys):
    def run(*options, **figures):
        monkeypatch.setattr(host, "measure", lambda *paths: synthetic.HOST.model_copy(update=figures))
        monkeypatch.setattr(core, "run", lambda options: Study(synthetic.points(), []))
        code = command.main(["--subjects", "core", "host", *options])
        return code, capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    "worse",
    [
        {"sim_mbit_per_s": 399},
        {"python_peak_mb": 200},
        {"cpp_peak_mb": 100},
    ],
)
def test_a_miss_fails_the_command(bench, worse):
    code, printed = bench(**worse)
    assert code == 1 and printed.endswith("Targets missed: 1.\n")


def test_the_docs_are_written_from_the_results(bench, tmp_path):
    readme = Path(shutil.copy(ROOT / "README.md", tmp_path))
    code, printed = bench(
        "--docs", str(tmp_path / "docs"), codec=synthetic.HOST.codec.model_copy(update={"plain": 0.1})
    )
    assert code == 0 and "Every target is met." in printed and "Masked presets" in printed
    page = (tmp_path / "docs" / "results.md").read_text()
    assert re.search("tiny +LUTs +460 +at most 700 +met", printed) and "memcpy" in printed
    assert "| tiny | 460 | 390 |" in page and not re.search("at most 700|Verdict|memcpy", page)
    assert "`tiny` takes 460 LUTs" in readme.read_text()
    links = re.findall(r"\]\((results/.*?)\)", page)
    assert "results/efficiency.svg" in links and all((tmp_path / "docs" / link).exists() for link in links)
    sources = re.findall(r"^\*Source.*", page, re.M)
    assert len(set(sources)) == len(sources)
    assert sweep.load(tmp_path / "docs" / "results").points == synthetic.points()
    assert not any(str(tmp_path) in path.read_text() for path in (tmp_path / "docs").rglob("*.*"))


def test_a_subject_that_runs_alone_rewrites_only_its_own_part(bench, tmp_path):
    page = Path(shutil.copytree(ROOT / "docs", tmp_path / "docs"), "results.md")
    before = page.read_text().partition("<!-- end of core -->")[0]
    code, printed = bench("--docs", str(page.parent), "--subjects", "host")
    assert code == 0 and "Targets of the core" not in printed
    assert page.read_text().startswith(before) and page.read_text().count("## The hosts") == 1
    assert "a made-up processor" in page.read_text()


def test_the_readme_has_the_figures_of_the_stored_results():
    text = (ROOT / "README.md").read_text()
    assert "<!-- make results: core -->" in text
    assert docs.readme(text, ROOT / "docs/results", subjects.names()) == text, "`make results` writes them"


def test_peak_memory_is_the_commands_own():
    ballast = b"x" * 150_000_000
    assert 60 < host.peak_mb([sys.executable, "-c", "b'x' * 60_000_000"]) < len(ballast) / 1e6
    assert host.file_peak_mb([sys.executable, "-m", "ascon_hls"], 1000) > 1
    with pytest.raises(Error, match="broken"):
        host.peak_mb([sys.executable, "-c", "raise SystemExit('broken')"])
